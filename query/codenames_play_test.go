package query

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/cluedb/cluedb/query/internal/saves"
)

// quickPlay keeps the computer's clues cheap.
const quickPlay = "SET strategy cipher; SET cipher_words 500; "

func testPlayAsSpymaster(t *testing.T, s *Session) {
	exec(t, s, smallBoard+"; PLAY CODENAMES AS SPYMASTER ON BOARD USING naive AGAINST cluster")
	for statement, code := range map[string]string{
		"GIVE ships 1": CodeInvalid, "GIVE xqzzyv 1": CodeUnknownWord, "GIVE lion 1 AS OPPONENT": CodeInvalid,
		"REVEAL drama": CodeInvalid, "MOVE bear TO TEAM": CodeInvalid,
	} {
		_ = mustFail(t, s, statement, code)
	}
	r := exec(t, s, "GIVE theatre 2")
	revealed := r.Summary.Get("revealed").(Fields)
	if revealed.Get("drama") != "team" || revealed.Get("musical") != "team" || len(revealed) < 3 || r.Board == nil {
		t.Errorf("both teams should have played: %v\n%s", r.Summary, r.Message)
	}
	if left := exec(t, s, "UNDO; SHOW BOARD").Summary; left.Get("team_left") != 5 || left.Get("opponent_left") != 3 {
		t.Errorf("UNDO should take the replies back too: %v", left)
	}
	if r = exec(t, s, "GIVE evening 1"); r.Summary.Get("winner") != "opponent" || s.Playing(t.Context()) != "" {
		t.Errorf("the assassin should end the game: %v", r.Summary)
	}

	r = exec(t, s, "PLAY CODENAMES AS SPYMASTER SEED 3")
	for turns := 0; r.Summary.Get("winner") == nil; turns++ {
		if turns == 25 {
			t.Fatalf("the game does not end: %s", r.Message)
		}
		clue := exec(t, s, "CLUE LIMIT 1").Row(0)
		r = exec(t, s, fmt.Sprintf("GIVE %q %d", clue.Get("clue"), clue.Get("n")))
	}
	_ = mustFail(t, s, "PASS", CodeInvalid)
}

func testPlayAsOperative(t *testing.T, s *Session) {
	key := exec(t, s, quickPlay+"DEAL SEED 3")
	team, neutral := cardsOn(key, "team"), cardsOn(key, "neutral")
	first := exec(t, s, "PLAY CODENAMES SEED 3").Summary
	if first.Get("role") != "operative" || first.Get("guesses_left") != first.Get("n").(int)+1 {
		t.Fatalf("the game starts with %v", first)
	}
	r := exec(t, s, fmt.Sprintf("REVEAL %s, %s, %s", team[0], neutral[0], team[1]))
	revealed := r.Summary.Get("revealed").(Fields)
	if revealed.Get(team[1]) != nil || !warned(r, team[1]) || r.Summary.Get("opponent_left") == 8 || r.Summary.Get("clue") == first.Get("clue") {
		t.Errorf("a neutral card should end the turn: %v, %v", r.Summary, r.Warnings)
	}
	if resumed := exec(t, s, "PLAY CODENAMES"); !slices.Equal(resumed.Board, r.Board) {
		t.Errorf("resumed %v as %v", r.Board, resumed.Board)
	}
	if e := mustFail(t, s, "REVEAL "+team[1]+"x", CodeUnknownWord); !slices.Contains(e.Suggestions, team[1]) {
		t.Errorf("suggested %v", e.Suggestions)
	}

	exec(t, s, "IMPORT 'vectors.txt' AS toy")
	if e := mustFail(t, s, "REVEAL "+team[1], CodeUnknownWord); !strings.Contains(e.Message, "USE starter") {
		t.Errorf("with a model that lacks the cards: %v", e)
	}
	exec(t, s, "DROP MODEL toy")
	for r.Summary.Get("winner") == nil {
		r = exec(t, s, "PASS")
	}
	if r.Summary.Get("winner") != "opponent" || r.Summary.Get("seed") != 3 || len(cardsOn(r, "team")) > 0 {
		t.Errorf("the game ends with %v and %v", r.Summary, r.Rows)
	}
}

// savedKey is a saved game of Codenames, for the tests that need to see or change the key.
type (
	savedKey struct {
		Cards       []savedCard
		Seed        *int
		Moves, Play json.RawMessage
	}
	savedCard struct{ Word, Side string }
)

const codenamesGame saves.Slot[savedKey] = "codenames"

func loadKey(t *testing.T, s *Session) *savedKey {
	return must(codenamesGame.Load(s.newCall(t.Context()).Games))
}

// Two games that differ only in the sides of hidden cards must answer alike.
func testKeyStaysHidden(t *testing.T, s *Session) {
	exec(t, s, quickPlay+"PLAY CODENAMES AS OPERATIVE SEED 4; PASS")
	saved, other := loadKey(t, s), loadKey(t, s)
	var hidden []int
	for i, card := range exec(t, s, "SHOW BOARD").Board {
		if !card.Revealed {
			hidden = append(hidden, i)
		}
	}
	for i, card := range hidden {
		other.Cards[card].Side = saved.Cards[hidden[(i+1)%len(hidden)]].Side
	}
	other.Seed = new(5)
	card := saved.Cards[hidden[0]].Word
	answers := func(game *savedKey) (lines []string) {
		for _, statement := range []string{
			"SHOW BOARD", "PLAY CODENAMES", "CLUE", "CLUE AS OPPONENT", "PLOT CLUE", "EXPLAIN CLUE", "CLUE FOR (CARD) ON BOARD",
			"CLUE FOR (CARD) AS OPPONENT", "CLUE FOR (CARD)", "GIVE ocean 2", "GIVE ocean 2 AS OPPONENT", "GUESS", "GUESS ocean 2 USING human",
			"GUESS ocean 2 AS OPPONENT", "MOVE CARD TO TEAM", "MOVE CARD TO ASSASSIN", "RENAME CARD TO ocean", "REVEAL CARD AS TEAM",
			"REVEAL CARD, CARD", "REVEAL CARD, xqzzyv", "PLAY CODENAMES AS SPYMASTER ON BOARD", "SHOW SETTINGS", "DROP BOARD",
		} {
			if err := codenamesGame.Amend(s.newCall(t.Context()).Games, game); err != nil {
				t.Fatal(err)
			}
			statement = strings.ReplaceAll(statement, "CARD", card)
			_, completions := s.Complete(t.Context(), "REVEAL ")
			_, moves := s.Complete(t.Context(), "")
			seen := fmt.Sprint(statement, completions, moves, s.Playing(t.Context()))
			r, err := s.Exec(t.Context(), statement)
			if seen += fmt.Sprint(transcribe(r, err)); err == nil {
				seen += fmt.Sprint(r.Board, r.Plot)
			}
			lines = append(lines, seen)
		}
		return lines
	}
	want := answers(saved)
	for i, got := range answers(other) {
		if got != want[i] {
			t.Errorf("the key shows:\n%s\n%s", got, want[i])
		}
	}
}

func testOrderHidesTheKey(t *testing.T, s *Session) {
	exec(t, s, quickPlay)
	for _, start := range []string{"PLAY CODENAMES AS OPERATIVE", smallBoard + "; PLAY CODENAMES AS OPERATIVE ON BOARD"} {
		places := map[int]bool{}
		for range 20 {
			exec(t, s, start)
			cards := loadKey(t, s).Cards
			places[slices.IndexFunc(cards, func(c savedCard) bool { return c.Side == "assassin" })] = true
		}
		// By chance, this happens less than once in a hundred million runs.
		if len(places) <= 3 {
			t.Errorf("%s: the assassin is always at %v", start, places)
		}
	}
}

func testCodenamesMoves(t *testing.T, s *Session) {
	const board = quickPlay + "BOARD TEAM (pass, check, ice cream) OPPONENT (bear, tiger, horse) ASSASSIN (ship); PLAY CODENAMES ON BOARD AS "
	for role, moves := range map[string]map[string]string{
		"OPERATIVE": {
			" BEAR ": "REVEAL bear", "Ice  Cream": "REVEAL 'ice cream'", "pass": "REVEAL pass", "/pass": "PASS", "check": "REVEAL check",
			"check, 'ice cream',": "REVEAL check, 'ice cream'", "baer": "REVEAL baer", "it's; DROP BOARD": "REVEAL 'it''s; DROP BOARD'",
			"/hint": "GUESS", "undo": "UNDO", "near bear": "near bear", "/check": "check", "": "", "-- a note": "-- a note",
		},
		"SPYMASTER": {
			"ocean 2": "GIVE ocean 2", "Ocean, unlimited": "GIVE Ocean unlimited", "play 2": "GIVE play 2", "deal 0;": "GIVE deal 0",
			"ice age 1": "GIVE 'ice age' 1", "ocean": "GIVE ocean", "pass": "PASS", "/HINT": "CLUE", "clue n 2": "clue n 2", "give sea 2": "give sea 2",
		},
	} {
		exec(t, s, board+role)
		for line, want := range moves {
			if got := s.Move(t.Context(), line); got != want {
				t.Errorf("%s: %q stands for %q, want %q", role, line, got, want)
			}
		}
	}
	exec(t, s, board+"OPERATIVE")
	for before, want := range map[string]string{"b": "0 bear", "bear, ice c": "6 ice cream", "/bo": "0 /board", "/SHOW SE": "6 SETTINGS"} {
		if start, got := s.Complete(t.Context(), before); len(got) != 1 || fmt.Sprint(start, " ", got[0].Text) != want {
			t.Errorf("%q is completed from %d by %v, want %s", before, start, got, want)
		}
	}
	if s.Playing(t.Context()) == "" || s.Move(t.Context(), "/QUIT") != "" || s.Playing(t.Context()) != "" || s.Move(t.Context(), "bear") != "bear" {
		t.Error("/quit should end the moves")
	}
	if _, got := s.Complete(t.Context(), "REVE"); len(got) != 1 || got[0].Text != "REVEAL" {
		t.Errorf("outside a game, completed %v", got)
	}
}

func TestComputerWithNoClue(t *testing.T) {
	s := newSession(t, Options{})
	exec(t, s, "CREATE MODEL bare DIMENSIONS 2; INSERT cat [1, 0], dog [0, 1]; BOARD TEAM (cat) OPPONENT (dog)")
	_ = mustFail(t, s, "PLAY CODENAMES AS OPERATIVE ON BOARD", CodeInvalid)
	if r := exec(t, s, "PLAY CODENAMES AS SPYMASTER ON BOARD; PASS"); !strings.Contains(r.Message, "has no clue") || r.Summary.Get("turn") != "team" {
		t.Errorf("got %s", r.Message)
	}
}

func TestSlashCommandsOutliveTheGame(t *testing.T) {
	s := toySession(t)
	for line, want := range map[string]string{
		"/Board": "SHOW BOARD", " /guesses ": "SHOW GUESSES", "/undo": "undo", "/quit": "quit", "/NEAR cat": "NEAR cat",
		"/* a comment */ HELP": "/* a comment */ HELP",
	} {
		if got := s.Move(t.Context(), line); got != want {
			t.Errorf("%q stands for %q, want %q", line, got, want)
		}
	}
}
