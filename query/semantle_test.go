package query

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// toyTable has the scores of a game on the toy model whose secret is dog.
const toyTable = "#\tGuess\tSimilarity\tGetting close?\n2\ttree\t52.72\t995/1000\n\t\t\t\n1\tking\t14.71\t(cold)\n"

func TestSemantlePaste(t *testing.T) {
	for _, script := range []string{
		"SEMANTLE PASTE\n" + toyTable,
		"SEMANTLE PASTE LIMIT 2\n\n" + toyTable + "\nSUGGEST",
		"semantle limit 2 paste;\n" + toyTable + ";\nSUGGEST",
		strings.ReplaceAll("HINT PASTE\n"+toyTable+"\nSUGGEST", "\n", "\r\n"),
		strings.ReplaceAll("SEMANTLE PASTE\n"+toyTable+"\nSUGGEST", "\n", "\r"),
		"SEMANTLE PASTE\n\ntree 52,72\nking 1,00\n\nSCORE king 14.71",
		"SEMANTLE PASTE\ntree 52.72\n\n-- 1.5\nSCORE king 14.71",
		"SEMANTLE (tree 52.72\nking 14.71)",
		"SEMANTLE (tree 52.72 995/1000, king 14.71 (cold), ice cream 3)\nSKIP ice cream LIMIT 1",
		"SEMANTLE (tree 52.72, king 14.71, big hot-dog 3)\nSKIP big hot-dog",
		"PLAY SEMANTLE\nNEW SEMANTLE\nSCORE tree 52.72\nSCORE king 14.71\nSKIP paste\nSUGGEST",
	} {
		result := exec(t, toySession(t), script)
		if got := column(result, "word")[0]; got != "dog" || result.Summary.Get("guesses") != 2 {
			t.Errorf("%q: %s, %v", script, got, result.Summary)
		}
	}
}

func keepingSession(t *testing.T, dir string) *Session {
	s := newSession(t, Options{DataDir: dir, Interactive: true})
	exec(t, s, fmt.Sprintf("IMPORT '%s' AS toy", filepath.Join(sampleFiles, "vectors.txt")))
	return s
}

func TestBothSemantlesAreKept(t *testing.T) {
	dir := t.TempDir()
	exec(t, keepingSession(t, dir), "SEMANTLE (tree 52.72, king 14.71) WHERE word <> 'dog'; PLAY SEMANTLE SEED 3; TRY limit")
	s := keepingSession(t, dir)
	if result := exec(t, s, "SUGGEST LIMIT 100"); result.Summary.Get("guesses") != 2 || slices.Contains(column(result, "word"), "dog") {
		t.Errorf("the page's game: %v, %v", result.Rows, result.Summary)
	}
	if result := exec(t, s, "PLAY SEMANTLE"); result.Summary.Get("resumed") != true || s.Playing(t.Context()) != "guess 2" {
		t.Errorf("the played game: %v", result.Summary)
	}
}

// Every release must open this file, so it is never rewritten.
func TestSemantleOfFormat1(t *testing.T) {
	start, dir := keepingGames(t)
	keepAs(t, dir, "old", must(os.ReadFile("testdata/semantle-format1.json")))
	s := start(Options{Game: "old"})
	for _, step := range []struct{ script, want string }{
		{"SHOW GUESSES", "[[2 queen 72.71 998/1000 hint 998] [1 limit 23.19 995/1000 you 995] [3 tree -4.68 985/1000 agent 985]]"},
		{"SUGGEST USING cohort; SHOW GUESSES", "[[1 tree 52.72 995/1000 you 995] [3 ice cream 19.17 <nil> you <nil>] [2 king 14.71 cold you <nil>]]"},
	} {
		if got := fmt.Sprint(exec(t, s, step.script).Rows); got != step.want {
			t.Errorf("%s: got %s, want %s", step.script, got, step.want)
		}
	}
	if secret := exec(t, s, "UNDO; UNDO; RESIGN").Summary.Get("secret"); secret != "throne" {
		t.Errorf("the secret is %v", secret)
	}
	result := exec(t, s, "SUGGEST LIMIT 100")
	words := column(result, "word")
	if result.Summary.Get("strategy") != "gradient" || len(words) == 0 || slices.Contains(words, "dog") || slices.Contains(words, "cat") {
		t.Errorf("USING, WHERE or SKIP is lost: %v, %v", words, result.Summary)
	}
}

func TestACorrectedScoreKeepsItsRank(t *testing.T) {
	result := exec(t, toySession(t), "SCORE tree 5.27 RANK 995; SCORE tree 52.7; SHOW GUESSES")
	if got := fmt.Sprint(result.Brief.Rows); got != "[[1 tree  52.70 995/1000 you]]" {
		t.Errorf("got %s", got)
	}
}

func TestAKeptWhereThatFailsCanBeReplaced(t *testing.T) {
	inScratchFolder(t)
	s := toySession(t)
	exec(t, s, "SEMANTLE (tree 52.72, king 14.71) WHERE word IN FILE 'words.txt'")
	if err := os.Remove("words.txt"); err != nil {
		t.Fatal(err)
	}
	if _, err := s.Exec(t.Context(), "SUGGEST"); err == nil || Classify(err).Code != CodeFile {
		t.Errorf("got %v", err)
	}
	if got := column(exec(t, s, "SUGGEST WHERE length = 3"), "word")[0]; got != "dog" {
		t.Errorf("got %s", got)
	}
}

func TestTheSecretNeverShows(t *testing.T) {
	inScratchFolder(t)
	dir := t.TempDir()
	s := keepingSession(t, dir)
	if err := os.WriteFile("secret.txt", []byte("throne"), 0o666); err != nil {
		t.Fatal(err)
	}
	for _, line := range []string{
		"PLAY SEMANTLE WORDS 'secret.txt'", "thron", "hint", "help", "it's; RESIGN", "dog", "/hint", "/HINT", "/hint", "/hint", "/hint",
		"/guesses", "/SUGGEST", "/UNDO", "/PLAY SEMANTLE", "/DELETE throne", "cat", "/agent bayes",
	} {
		output := fmt.Sprint(transcribe(s.Exec(t.Context(), s.Move(t.Context(), line))))
		output += string(must(os.ReadFile(filepath.Join(dir, "games", "prompt.json"))))
		if strings.Contains(output, "throne") && line != "/DELETE throne" || s.Playing(t.Context()) == "" {
			t.Fatalf("%s: %s", line, output)
		}
	}
	if result := exec(t, s, s.Move(t.Context(), "/giveup")); result.Summary.Get("secret") != "throne" || s.Playing(t.Context()) != "" {
		t.Errorf("%v", result.Summary)
	}
}

func TestScoresTakeThePagesMarks(t *testing.T) {
	s := toySession(t)
	r := exec(t, s, "SEMANTLE (cat 12.5\ncold -3\nfound 4 (tepid)\ndog 7\nCOLD); SCORE king 100 FOUND!; SHOW GUESSES")
	if got, want := column(r, "word"), []string{"king", "cat", "dog", "found", "cold"}; !slices.Equal(got, want) {
		t.Errorf("the guesses are %v, want %v", got, want)
	}
	if got := column(r, "closeness"); got[0] != "found" || got[2] != "cold" || got[3] != "cold" || got[4] == "cold" {
		t.Errorf("their marks are %v", got)
	}
}
