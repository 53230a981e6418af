package solve_test

import (
	"slices"
	"testing"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/internal/solvetest"
	"github.com/cluedb/cluedb/store"
)

func TestEmbed(t *testing.T) {
	space := solvetest.Starter(t)
	similarity := func(a, b string) float32 { return store.Cosine(space.Embed(a).Vector, space.Embed(b).Vector) }
	if got := space.Embed("“Zxqv”, the volcano’s ICE cream?").Keys; !slices.Equal(got, []string{"the", "volcano", "ice_cream"}) {
		t.Errorf("the words are %q", got)
	}
	if rare, common := similarity("of the volcano", "volcano"), similarity("of the volcano", "the"); rare < 0.99 || common > 0.5 {
		t.Errorf("the text is %v like its rare word, and %v like a common one", rare, common)
	}
	if near, far := similarity("how do you cook rice?", "Boil the grains in water."), similarity("how do you cook rice?", "How do you fix a car?"); near <= far {
		t.Errorf("%v for the same topic, and %v for the same form", near, far)
	}
	if empty := space.Embed("?! zxqv"); solve.Length(empty.Vector) != 0 || len(empty.Vector) != space.Info().Dimensions {
		t.Errorf("got %+v", empty)
	}
}
