package query

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestBoardLimits(t *testing.T) {
	inScratchFolder(t)
	s := toySession(t)
	if err := os.WriteFile("large.txt", []byte(strings.Repeat("cat\n", 1<<20)), 0o666); err != nil {
		t.Fatal(err)
	}
	for _, statement := range []string{
		"BOARD CARDS (" + strings.Repeat("cat, ", 101) + ")", "BOARD CARDS (" + strings.Repeat("a", 101) + ")",
		"REVEAL cat" + strings.Repeat(", cat", 100), "BOARD FROM 'large.txt'",
	} {
		_ = mustFail(t, s, statement, CodeLimit)
	}
	_ = mustFail(t, s, "BOARD CARDS (cat, 'd\xffg')", CodeInvalid)
}

func TestBoardFromItsOwnRows(t *testing.T) {
	inScratchFolder(t)
	s := toySession(t)
	for _, script := range []string{"BOARD CARDS (cat, dog, king); REVEAL dog AS OPPONENT", "BOARD TEAM (cat, dog) ASSASSIN (king); REVEAL dog"} {
		board, text := exec(t, s, script+"; SHOW BOARD"), "word,side,revealed\n"
		for _, card := range board.Board {
			text += fmt.Sprintf("%s,%s,%v\n", card.Word, card.Side, card.Revealed)
		}
		if err := os.WriteFile("saved.csv", []byte("Friday\n"+text), 0o666); err != nil {
			t.Fatal(err)
		}
		if again := exec(t, s, "BOARD FROM 'saved.csv'"); !slices.Equal(again.Board, board.Board) || !warned(again, "Friday") {
			t.Errorf("%v came back as %v, with %v", board.Board, again.Board, again.Warnings)
		}
	}
}

func TestAnOutsizeGridIsPointedOut(t *testing.T) {
	inScratchFolder(t)
	text := "cat,dog\n"
	for i := range 12 {
		text += fmt.Sprintf("card%d,remark%d\n", i, i)
	}
	if err := os.WriteFile("wide.csv", []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	if r := exec(t, toySession(t), "BOARD FROM 'wide.csv'"); !warned(r, "26 cards, not the usual 25") {
		t.Errorf("warned of %v", r.Warnings)
	}
}

func TestCompleteCards(t *testing.T) {
	s := toySession(t)
	if _, got := s.Complete(t.Context(), "REVEAL c"); got != nil {
		t.Errorf("with no board: %v", got)
	}
	exec(t, s, "BOARD TEAM (cat, café) OPPONENT (ice cream, king) NEUTRAL (jack-in-the-box); REVEAL cat")
	for before, want := range map[string]string{
		"REVEAL ":            "[{café team} {'ice cream' opponent} {king opponent} {jack-in-the-box neutral}]",
		"REVEAL king, CA":    "[{café team} {cat team, covered}]",
		"MOVE i":             "[{'ice cream' opponent}]",
		"RENAME jack-in":     "[{jack-in-the-box neutral}]",
		"REVEAL king AS NEU": "[{NEUTRAL }]",
	} {
		if _, got := s.Complete(t.Context(), before); fmt.Sprint(got) != want {
			t.Errorf("%q: got %v, want %s", before, got, want)
		}
	}
}

func TestTheTeamKeepsACard(t *testing.T) {
	s := toySession(t)
	exec(t, s, "BOARD TEAM (cat) OPPONENT (dog)")
	for _, statement := range []string{"MOVE cat TO NEUTRAL", "REVEAL cat AS OPPONENT"} {
		_ = mustFail(t, s, statement, CodeInvalid)
	}
}

func TestAvoidFindsCardsAsRevealDoes(t *testing.T) {
	r := exec(t, toySession(t), "BOARD TEAM (café, cat) OPPONENT (king); CLUE AVOID (cafe)")
	if targetsAmong(t, r, "cat"); len(r.Row(0).Get("similarities").(Fields)) != 3 {
		t.Errorf("a card is counted twice: %v", r.Row(0))
	}
}
