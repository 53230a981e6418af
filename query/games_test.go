package query

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/cluedb/cluedb/query/internal/saves"
	"github.com/cluedb/cluedb/store"
)

// keepingGames returns a way to start sessions on one small model and one folder.
func keepingGames(t *testing.T) (start func(Options) *Session, dir string) {
	st, dir := storeOf(toySession(t)), t.TempDir()
	return func(opts Options) *Session {
		opts.Model, opts.DataDir = "toy", dir
		return NewSession(st, opts)
	}, dir
}

const toyBoard = "BOARD TEAM (cat, dog) OPPONENT (king)"

func TestGamesAreKeptByName(t *testing.T) {
	start, dir := keepingGames(t)
	kinds := []Options{{}, {Interactive: true}, {Game: "a"}, {Game: "A"}, {Game: "../a"}}
	for _, opts := range kinds {
		_ = mustFail(t, start(opts), "SHOW BOARD", CodeInvalid)
		exec(t, start(opts), toyBoard+"; REVEAL cat")
	}
	_ = mustFail(t, start(Options{}), "SHOW BOARD", CodeInvalid)
	for _, opts := range kinds[1:] {
		if got := cardsOn(exec(t, start(opts), "SHOW BOARD"), "team"); !slices.Equal(got, []string{"dog"}) {
			t.Errorf("%+v kept %v", opts, got)
		}
		if got := cardsOn(exec(t, start(opts), "UNDO; SHOW BOARD"), "team"); len(got) != 2 {
			t.Errorf("%+v: UNDO left %v", opts, got)
		}
	}
	if files := must(filepath.Glob(filepath.Join(dir, "games", "*.json"))); len(files) != len(kinds)-1 {
		t.Errorf("the files are %v", files)
	}
}

func TestSessionsShareAGame(t *testing.T) {
	start, _ := keepingGames(t)
	one, other := start(Options{Game: "ours"}), start(Options{Game: "ours"})
	exec(t, one, toyBoard)
	exec(t, other, "REVEAL cat")
	if got := exec(t, one, "REVEAL dog").Summary.Get("winner"); got != "team" {
		t.Errorf("the winner is %v", got)
	}
}

func TestAMoveOnAStaleGameFails(t *testing.T) {
	start, _ := keepingGames(t)
	slow, quick := start(Options{Game: "ours"}).newCall(t.Context()).Games, start(Options{Game: "ours"})
	exec(t, quick, toyBoard)
	stale := must(codenamesGame.Load(slow))
	exec(t, quick, "REVEAL cat")
	must(codenamesGame.Load(slow))
	if err := codenamesGame.Save(slow, stale, "PASS"); !errors.Is(err, store.ErrBusy) {
		t.Errorf("saved over another's move: %v", err)
	}
	if got := exec(t, quick, "UNDO").Summary.Get("undone"); got != "REVEAL cat" {
		t.Errorf("the last move is %v", got)
	}
}

func TestMovesAtOnceAreNotLost(t *testing.T) {
	start, _ := keepingGames(t)
	cards := []string{"cat", "dog", "king", "queen", "man", "woman", "tree", "run"}
	exec(t, start(Options{Game: "ours"}), "BOARD TEAM (ice) NEUTRAL ("+strings.Join(cards, ", ")+")")
	var players sync.WaitGroup
	for _, card := range cards {
		players.Go(func() {
			s, err := start(Options{Game: "ours"}), store.ErrBusy
			for errors.Is(err, store.ErrBusy) {
				_, err = s.Exec(t.Context(), "REVEAL "+card)
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	players.Wait()
	if lost := cardsOn(exec(t, start(Options{Game: "ours"}), "SHOW BOARD"), "neutral"); lost != nil {
		t.Errorf("these moves were lost: %v", lost)
	}
}

func TestUndoGoesBackSoFar(t *testing.T) {
	s := toySession(t)
	exec(t, s, toyBoard)
	for _, statement := range []string{"PASS", "UNDO"} {
		for range saves.UndoDepth {
			exec(t, s, statement)
		}
	}
	_ = mustFail(t, s, "UNDO", CodeInvalid)
	if got := exec(t, s, "SHOW BOARD").Summary.Get("turn"); got != "team" {
		t.Errorf("it is the turn of %v", got)
	}
}

func keepAs(t *testing.T, dir, name string, data []byte) string {
	path := filepath.Join(dir, "games", name+".json")
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, data, 0o666)); err != nil {
		t.Fatal(err)
	}
	return path
}

// Every release must open this file, so it is never rewritten.
func TestGamesOfFormat1(t *testing.T) {
	start, dir := keepingGames(t)
	keepAs(t, dir, "old", must(os.ReadFile("testdata/games-format1.json")))
	s := start(Options{Game: "old"})
	for _, want := range []string{
		"[{cat  false} {king team true} {dog  false} {queen  false} {man opponent true}] turn=team clue=pet n=2 role=operative",
		"[{cat team true} {dog  false} {ice cream  false}] turn=team clue=pet n=-1 role=<nil>",
		"[{cat team true} {dog team false} {king opponent false} {tree neutral true} {run assassin false}] turn=opponent clue=<nil> n=<nil> role=<nil>",
	} {
		r := exec(t, s, "SHOW BOARD")
		var cards []string
		for _, card := range r.Board {
			cards = append(cards, fmt.Sprintf("{%s %s %v}", card.Word, card.Side, card.Revealed))
		}
		get := r.Summary.Get
		if got := fmt.Sprintf("%v turn=%v clue=%v n=%v role=%v", cards, get("turn"), get("clue"), get("n"), get("role")); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
		exec(t, s, "UNDO")
	}
	_ = mustFail(t, s, "SHOW BOARD", CodeInvalid)
}

func TestDamagedGamesAreLeftAlone(t *testing.T) {
	start, dir := keepingGames(t)
	board := func(fields string) string {
		return `{"format": 1, "states": {"codenames": {"cards": [{"word": "cat", "side": "team"}]` + fields + `}}}`
	}
	for _, text := range []string{
		"", `{"format": 1, "sta`, `{"format": 2}`, `{"format": 1, "states": {"codenames": 7}}`, board(`, "cards": []`),
		board(`, "cards": [{"word": "cat", "side": "purple"}]`), board(`, "moves": [{"do": "reveal", "by": "team", "card": 2}]`),
		board(`, "moves": [{"do": "dance", "by": "team"}]`), board(`, "play": {"role": "judge"}`),
	} {
		path := keepAs(t, dir, "prompt", []byte(text))
		s := start(Options{Interactive: true})
		for _, statement := range []string{"SHOW BOARD", "PASS", "CLUE", "GUESS"} {
			if e := mustFail(t, s, statement, CodeCorrupt); !errors.Is(e, store.ErrCorrupt) && !errors.Is(e, store.ErrNewerFormat) {
				t.Errorf("%s: %v", text, e)
			}
		}
		if exec(t, s, "CLUE FOR (cat)"); string(must(os.ReadFile(path))) != text {
			t.Errorf("%s was overwritten", text)
		}
	}
}

func TestGamesThatCannotBeKept(t *testing.T) {
	start, dir := keepingGames(t)
	// A dangling link has no file to read, and no folder can be made in its place.
	if err := os.Symlink(filepath.Join(dir, "missing"), filepath.Join(dir, "games")); err != nil {
		t.Skip(err)
	}
	_ = mustFail(t, start(Options{Game: "script"}), toyBoard, CodeFile)
	s := start(Options{Interactive: true})
	if r := exec(t, s, toyBoard); !warned(r, "will not be kept") {
		t.Errorf("warned of %v", r.Warnings)
	}
	if got := exec(t, s, "REVEAL cat, dog").Summary.Get("winner"); got != "team" {
		t.Errorf("a person should play on, but the winner is %v", got)
	}
}
