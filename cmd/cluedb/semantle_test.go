//go:build unix

package main

import (
	"os"
	"strings"
	"testing"
)

func TestSemantlePasteAtThePrompt(t *testing.T) {
	const table = "#\tGuess\tSimilarity\tGetting close?\r2\tking\t50.00\t998/1000   \r1\tkitten\t-63.25\t(cold)\r"
	const answer = `{"rows":[{"word":"queen"`
	h := newHome(t)
	s := h.prompt()
	s.press("SEMANTLE PASTE\r", ready, "...> ")
	s.press(pasted(table), ready, "...> ")
	s.press("\r", answer, `"guesses":2`, ready, "tiny> ")
	s.press(pasted("SEMANTLE PASTE\r"+table+"\r"), answer, ready, "tiny> ")
	// A page has blank lines above its table, and under the latest guess.
	page := "Game 12\r\rGuess\r\r" + strings.Replace(table, "   \r", "\r\r", 1)
	s.press("SEMANTLE PASTE\r", ready, "...> ")
	s.press(pasted(page+"\r"), answer, `"guesses":2`, ready, "tiny> ")
	// In a pasted script, a blank line still ends the table.
	s.press(pasted("SEMANTLE PASTE\r"+table+"\rSHOW GUESSES\r"), answer, `{"rows":[{"guess":`, ready, "tiny> ")
	// A terminal sends each half of a CRLF as Enter.
	doubled := strings.ReplaceAll("SEMANTLE PASTE\r"+table+"\r", "\r", "\r\r")
	s.press(pasted(doubled), answer, `"guesses":2`, ready, "tiny> ")
	s.leave()

	dumb := h.command("--format", "json")
	dumb.Env = append(dumb.Env, "TERM=dumb")
	s = inTerminal(t, dumb, window)
	s.expect("tiny> ")
	s.press(doubled, answer, `"guesses":2`, "tiny> ")
	s.press("SEMANTLE PASTE\r", "...> ")
	s.press(page+"\r", answer, `"guesses":2`, "tiny> ")
	s.leave()

	s = h.prompt()
	s.press("SUGGEST\r", answer, ready)
	s.leave()
}

func TestPlaySemantleAtThePrompt(t *testing.T) {
	h := newHome(t)
	must(t, os.WriteFile(h.path("secret.txt"), []byte("queen"), 0o644))
	s := h.prompt()
	s.press("PLAY SEMANTLE WORDS 'secret.txt'\r", `"secret":null`, ready, "guess 1> ")
	s.press("help\r", `"unknown_word"`, ready, "guess 1> ")
	s.press("kitten\r", `"score":-63.25`, ready, "guess 2> ")
	s.press("/hint\r", `"by":"hint"`, ready, "guess 3> ")
	s.press("/quit\r", ready, "tiny> ")
	s.leave()
	if strings.Contains(s.all, "queen") {
		t.Errorf("the secret shows in %q", s.all)
	}

	s = h.prompt()
	s.press("PLAY SEMANTLE\r", `"resumed":true`, ready, "guess 3> ")
	s.press("/agent bayes\r", `"solved":true,"secret":"queen"`, ready, "tiny> ")
	s.leave()
}
