package query

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/cluedb/cluedb/query/figure"
)

const smallBoard = "BOARD TEAM (drama, musical, whale, ship, lemon) OPPONENT (bear, tiger, horse) NEUTRAL (money) ASSASSIN (afternoon)"

// TestCodenamesOnStarter shares one copy of the built-in model among the tests that need real words.
func TestCodenamesOnStarter(t *testing.T) {
	st := storeOf(sessionIn(t, starterStore(t), Options{}))
	inScratchFolder(t)
	for name, test := range map[string]func(*testing.T, *Session){
		"clues follow the game": testCluesFollowTheGame, "clues explain themselves": testCluesExplainThemselves,
		"give rates": testGiveRates, "guess remembers": testGuessRemembers, "deal": testDeal, "settings": testStrategySettings,
		"simulate": testSimulateCodenames, "spymaster": testPlayAsSpymaster, "operative": testPlayAsOperative,
		"key stays hidden": testKeyStaysHidden, "order hides the key": testOrderHidesTheKey, "moves": testCodenamesMoves,
		"llm": testLanguageModel,
	} {
		t.Run(name, func(t *testing.T) { test(t, NewSession(st, Options{})) })
	}
}

func warned(r *Result, text string) bool {
	return slices.ContainsFunc(r.Warnings, func(warning string) bool { return strings.Contains(warning, text) })
}

// cardsOn returns a side's cards that are not covered, of a result like SHOW BOARD's.
func cardsOn(board *Result, side string) (words []string) {
	for i := range board.Rows {
		if row := board.Row(i); row.Get("side") == side && row.Get("revealed") == false {
			words = append(words, row.Get("word").(string))
		}
	}
	return words
}

func targetsAmong(t *testing.T, clues *Result, cards ...string) {
	t.Helper()
	if len(clues.Rows) == 0 {
		t.Fatalf("no clues: %v", clues.Warnings)
	}
	for i := range clues.Rows {
		for _, target := range clues.Row(i).Get("targets").([]string) {
			if !slices.Contains(cards, target) {
				t.Errorf("%v is for %s, which is not among %v", clues.Row(i).Get("clue"), target, cards)
			}
		}
	}
}

func testCluesFollowTheGame(t *testing.T, s *Session) {
	exec(t, s, smallBoard)
	first := column(exec(t, s, "CLUE"), "clue")[0]
	if again := column(exec(t, s, "GIVE "+first+" 2; PASS; CLUE LIMIT 20"), "clue"); slices.Contains(again, first) {
		t.Errorf("%s is offered again: %v", first, again)
	}
	targetsAmong(t, exec(t, s, "REVEAL drama, bear; CLUE"), "musical", "whale", "ship", "lemon")
	targetsAmong(t, exec(t, s, "CLUE AS OPPONENT"), "tiger", "horse")
	targetsAmong(t, exec(t, s, "CLUE AVOID (whale, submarine)"), "musical", "ship", "lemon")

	row := exec(t, s, "CLUE FOR (Whale, ship) ON BOARD").Row(0)
	rated := row.Get("similarities").(Fields)
	if row.Get("n") != 2 || rated.Get("afternoon") == nil || rated.Get("bear") != nil || rated.Get("lemon") != nil {
		t.Errorf("ON BOARD should avoid just the other sides' cards in play: %v", row)
	}
	if r := exec(t, s, "CLUE FOR (whale, ship) ON BOARD WHERE word IN (lemon, lemons)"); len(r.Rows) > 0 {
		t.Errorf("a card of the team's is offered as a clue: %v", r.Rows)
	}
	for _, s.opts.Interactive = range []bool{false, true} {
		r := exec(t, s, "CLUE FOR (whale, ship)")
		if r.Row(0).Get("danger") != nil || warned(r, "ignores the game") != s.opts.Interactive {
			t.Errorf("CLUE FOR, at the prompt %v: %v, %v", s.opts.Interactive, r.Row(0), r.Warnings)
		}
	}
	if r := exec(t, s, "DEAL"); !warned(r, "replaces a game") {
		t.Errorf("a new board gave the warnings %v", r.Warnings)
	}
}

func testCluesExplainThemselves(t *testing.T, s *Session) {
	exec(t, s, smallBoard)
	for _, strategy := range []string{"human", "naive", "centroid", "cluster", "cipher"} {
		r := exec(t, s, "CLUE N 2 USING "+strategy)
		row, brief := r.Row(0), r.Brief.Row(0)
		rated, targets, danger := row.Get("similarities").(Fields), row.Get("targets").([]string), row.Get("danger").(string)
		if want := rated.Get(targets[1]).(float32) - rated.Get(danger).(float32); row.Get("margin") != want {
			t.Errorf("%s: the margin is %v, not %v", strategy, row.Get("margin"), want)
		}
		if !slices.Contains(cardsOn(exec(t, s, "SHOW BOARD"), row.Get("danger_side").(string)), danger) {
			t.Errorf("%s: %s is not %v", strategy, danger, row.Get("danger_side"))
		}
		want := fmt.Sprintf("%s %.2f", targets[0], rated.Get(targets[0]))
		if reasons, ok := row.Get("reasons").(Fields); ok {
			want = fmt.Sprintf("%s (%s)", targets[0], reasons.Get(targets[0]))
		}
		if brief.Get("targets").([]string)[0] != want {
			t.Errorf("%s: a person sees %v, not %s", strategy, brief, want)
		}
		if human := strategy == "human"; (row.Get("chance") != nil) != human || (row.Get("reasons") != nil) != human ||
			(row.Get("assassin_distance") != nil) != (strategy == "naive") {
			t.Errorf("%s has the columns %v", strategy, r.Columns)
		}
	}
	plot := exec(t, s, "PLOT CLUE N 2 LIMIT 3")
	if m := plot.Plot.Figures[0].(figure.Map); len(m.Points) != 10+3 || len(m.Links) != 2 || m.Points[m.Links[0].From].Label != plot.Rows[0][0] {
		t.Errorf("drew %v for %v", m, plot.Rows)
	}
	if r := exec(t, s, "CLUE FOR (horse, lion) AVOID (zebra, tiger) USING cluster"); !warned(r, "dangerous") {
		t.Errorf("a strategy's warning is lost: %v", r.Warnings)
	}
}

func testGiveRates(t *testing.T, s *Session) {
	exec(t, s, smallBoard)
	for clue, warning := range map[string]string{
		"theatre 2": "", "evening 1": "afternoon (assassin", "lion 1": "(opponent", "ships 1": "illegal", "bear 0": "illegal",
		"ocean 6": "only 5 left", "theatr 2": "reading it as", "xqzzyv 1": "cannot be rated", "stallion 1 AS OPPONENT": "",
	} {
		r := exec(t, s, "GIVE "+clue)
		if warning == "" && r.Warnings != nil || warning != "" && !warned(r, warning) || (r.Summary.Get("illegal") != nil) != (warning == "illegal") {
			t.Errorf("GIVE %s: %v, %v; want %q", clue, r.Summary, r.Warnings, warning)
		}
		exec(t, s, "UNDO")
	}
	good := exec(t, s, "GIVE theatre 2")
	targetsAmong(t, good, "drama", "musical")
	if bad := exec(t, s, "GIVE carpet 2"); bad.Row(0).Get("chance").(float64) >= good.Row(0).Get("chance").(float64) {
		t.Errorf("%v is rated above %v", bad.Row(0), good.Row(0))
	}
	if r := exec(t, s, "GIVE theatres 1"); !warned(r, "given already") {
		t.Errorf("a repeated clue gave %v", r.Warnings)
	}
}

func picked(r *Result) (words []string) {
	for i := range r.Rows {
		if row := r.Row(i); row.Get("pick") == true {
			words = append(words, row.Get("word").(string))
		}
	}
	slices.Sort(words)
	return words
}

func testGuessRemembers(t *testing.T, s *Session) {
	r := exec(t, s, "BOARD CARDS (drama, musical, whale, ship, money, loch nessie); GUESS carpet 2; GUESS theatre 2")
	if got := picked(r); !slices.Equal(got, []string{"drama", "musical"}) || len(r.Rows) != 6 || r.Row(5).Get("similarity") != nil {
		t.Errorf("picked %v of %v", got, r.Rows)
	}
	if got := picked(exec(t, s, "REVEAL drama AS TEAM; GUESS Theatre 2")); !slices.Equal(got, []string{"musical"}) {
		t.Errorf("with one card found, picked %v", got)
	}
	r = exec(t, s, "REVEAL money AS NEUTRAL; GUESS ocean 2")
	if got := r.Summary.Get("unfinished"); !slices.Equal(got.(Fields), Fields{{Name: "theatre", Value: 1}}) {
		t.Errorf("the unfinished clues are %v", got)
	}
	r = exec(t, s, "GUESS USING naive")
	told := fmt.Sprintf("Touch %s, then %s.", r.Rows[0][0], r.Rows[1][0])
	if got := picked(r); !slices.Equal(got, []string{"ship", "whale"}) || !strings.HasPrefix(r.Message, told) {
		t.Errorf("naive picked %v, and says %s", got, r.Message)
	}
	if got := exec(t, s, "UNDO").Summary.Get("undone"); got != "REVEAL money" {
		t.Errorf("GUESS is no step of its own, but UNDO took back %v", got)
	}
	if r := exec(t, s, "BOARD CARDS (drama, ship); GUESS theatre 1; GIVE theatre 1"); r.Warnings != nil {
		t.Errorf("GIVE should take the place of the noted clue: %v", r.Warnings)
	}
	// With the key, GUESS is a trial, and it does not depend on the key.
	ours := exec(t, s, "BOARD TEAM (drama, ship) OPPONENT (musical, whale); GUESS theatre 2")
	if clue := exec(t, s, "SHOW BOARD").Summary.Get("clue"); clue != nil {
		t.Errorf("the trial was kept as %v", clue)
	}
	if theirs := exec(t, s, "BOARD TEAM (whale, musical) OPPONENT (ship, drama); GUESS theatre 2"); !slices.Equal(column(ours, "word"), column(theirs, "word")) {
		t.Errorf("the key changed %v to %v", ours.Rows, theirs.Rows)
	}
	if got := exec(t, s, "GUESS using 1 FROM (tool, lemon)").Summary.Get("clue"); got != "using" {
		t.Errorf("the clue was read as %v", got)
	}
}

func testDeal(t *testing.T, s *Session) {
	board := exec(t, s, "DEAL")
	for side, want := range map[string]int{"team": 9, "opponent": 8, "neutral": 7, "assassin": 1} {
		if got := cardsOn(board, side); len(got) != want {
			t.Errorf("%s has %v", side, got)
		}
	}
	seed := board.Summary.Get("seed").(int)
	if again := exec(t, s, fmt.Sprint("DEAL SEED ", seed)); !slices.Equal(again.Board, board.Board) {
		t.Errorf("seed %d dealt %v, then %v", seed, board.Board, again.Board)
	}
	if one, two := exec(t, s, "DEAL SEED 1"), exec(t, s, "DEAL SEED 2"); slices.Equal(one.Board, two.Board) {
		t.Error("two seeds dealt one board")
	}
	deck := string(must(os.ReadFile("deck.txt"))) + "xqzzyv\n"
	if err := os.WriteFile("mine.txt", []byte(deck), 0o666); err != nil {
		t.Fatal(err)
	}
	board = exec(t, s, "DEAL WORDS 'mine.txt' CARDS 19")
	foreign := slices.ContainsFunc(column(board, "word"), func(word string) bool { return !strings.Contains(deck, word) })
	if foreign || len(board.Rows) != 19 || !warned(board, "xqzzyv") {
		t.Errorf("dealt %v with %v", board.Rows, board.Warnings)
	}
}

func testStrategySettings(t *testing.T, s *Session) {
	if got := exec(t, s, "SET strategy cipher; CLUE FOR (cat, dog)").Summary.Get("strategy"); got != "cipher" {
		t.Errorf("CLUE used %v", got)
	}
}
