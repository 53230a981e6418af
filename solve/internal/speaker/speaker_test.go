package speaker

import (
	"maps"
	"slices"
	"testing"

	"github.com/cluedb/cluedb/solve/internal/listener"
	"github.com/cluedb/cluedb/solve/internal/solvetest"
)

func TestEveryMeasureIsFitted(t *testing.T) {
	for _, heard := range []*listener.Weights{listener.WeightsFor(solvetest.Starter(t)), listener.CosineWeights()} {
		got, want := slices.Sorted(maps.Keys(fitted()[heard.Name()])), slices.Sorted(slices.Values(Names(heard)))
		if !slices.Equal(got, want) {
			t.Errorf("%s has weights for %v, but the measures are %v; run make fit", heard.Name(), got, want)
		}
	}
}
