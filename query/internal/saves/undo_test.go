package saves

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/cluedb/cluedb/query/internal/host"
)

func TestUndoRetracesAnyMoves(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	file, slots := host.Host{DataDir: t.TempDir()}.GameFile("ours"), []Slot[[]string]{"one", "other"}
	begin := func() *Tx { return (&Games{File: file}).Begin(t.Context(), t.Errorf) }
	load := func(slot Slot[[]string]) (words []string) {
		state, err := slot.Load(begin())
		if err != nil {
			t.Fatal(err)
		}
		return *cmp.Or(state, &words)
	}
	var history []string
	for range 200 {
		now, slot := fmt.Sprint(load(slots[0]), load(slots[1])), slots[random.IntN(8)/7]
		if len(history) == 0 || random.IntN(5) < 3 {
			state := new(append(load(slot), []string{"é", "è", "<", ""}[random.IntN(4)]))
			if random.IntN(20) == 0 {
				state = nil
			}
			history = append(history, now)
			if err := slot.Save(begin(), state, "a move"); err != nil {
				t.Fatal(err)
			}
			continue
		}
		_, err := begin().Undo()
		if got, want := fmt.Sprint(load(slots[0]), load(slots[1])), history[len(history)-1]; err != nil || got != want {
			t.Fatalf("got %s and %v, want %s", got, err, want)
		}
		history = history[:len(history)-1]
	}
}

func TestALongGameIsSavedAboutTwice(t *testing.T) {
	var (
		games Games
		moves []string
	)
	for range 2 * UndoDepth {
		moves = append(moves, strings.Repeat("x", 100))
		if err := Slot[[]string]("one").Save(games.Begin(t.Context(), t.Errorf), &moves, "a move"); err != nil {
			t.Fatal(err)
		}
	}
	if saved, _ := json.Marshal(games.contents); len(saved) > 3*100*len(moves) {
		t.Errorf("%d moves take %d bytes", len(moves), len(saved))
	}
}
