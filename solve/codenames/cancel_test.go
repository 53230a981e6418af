package codenames

import (
	"context"
	"errors"
	"runtime"
	"testing"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/internal/solvetest"
)

// Allocation stands in for time here, since every group of cards and every row of distances allocates.
func TestACancelledSpymasterDoesNoWorkPerGroup(t *testing.T) {
	space := solvetest.Starter(t)
	req := Request{MaxTargets: MaxTargets}
	for word, rank := range space.Words() {
		if entry, _ := space.Get(word); rank > 1000 && rank <= 1600 {
			req.Cards = append(req.Cards, Card{solve.Term{Typed: word, Vector: entry.Vector}, Team})
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	allocated := func(s Spymaster) uint64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		if _, err := s.Clues(ctx, space, req); !errors.Is(err, context.Canceled) {
			t.Errorf("%T: got %v, want a cancellation", s, err)
		}
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	for _, s := range []Spymaster{Human{}, Naive{}, Centroid{}, Cluster{}} {
		allocated(s) // The first call also loads the word lists.
		// Cipher only checks the request before it scans, which is the least that any strategy does.
		if got, least := allocated(s), allocated(Cipher{}); got > least+least/4 {
			t.Errorf("%T allocated %d bytes after it was cancelled, want about %d", s, got, least)
		}
	}
}
