package prompt

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func TestStrokes(t *testing.T) {
	for typed, want := range map[string][]keystroke{
		"né\t\t\r":                   {{text: "né"}, {text: "\t"}, {text: "\t"}, {text: "\r"}},
		"a\x1b[D\x1bOAb\x03":         {{text: "a"}, {text: "\x1b[D"}, {text: "\x1bOA"}, {text: "b"}, {text: "\x03"}},
		"\x1b\x1bb\x1b[1;5C\x1b":     {{text: "\x1b"}, {text: "\x1bb"}, {text: "\x1b[1;5C"}, {text: "\x1b"}},
		"dog\t12\r\rcat\x04":         {{text: "dog\t12\r\rcat", pasted: true}, {text: "\x04"}},
		"x\x1b[200~\t\x03\x1b[201~y": {{text: "x"}, {text: "\t\x03", pasted: true}, {text: "y"}},
		"\x1b[200~cut short":         {{text: "cut short", pasted: true}},
	} {
		in := input{r: strings.NewReader(typed)}
		var got []keystroke
		for s, err := in.next(t.Context()); err == nil; s, err = in.next(t.Context()) {
			got = append(got, s)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q: got %#v", typed, got)
		}
	}
}

func TestPastedLineBreaks(t *testing.T) {
	for pasted, want := range map[string]string{
		"a\rb\r": "a|b|", "a\r\rb\rc\r": "a||b|c|", "a\r\r": "a||", "a\r\n\r\nb\r\n": "a||b|",
		"a\r\rb": "a|b", "a\r\rb\r\r\r\rc\r\r": "a|b||c|", "a\n\nb\n\n\n": "a|b||",
	} {
		if got := strings.ReplaceAll(normaliseNewlines(pasted), "\n", "|"); got != want {
			t.Errorf("%q became %s, want %s", pasted, got, want)
		}
	}
}

func TestOnlyAnEarlyNULIsCtrlD(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		k := keyboard{started: time.Now()}
		for _, want := range []string{keyEOF, "\x00"} {
			if got := k.translate(keystroke{text: "\x00"}, nil); !slices.Equal(got, []string{want}) {
				t.Errorf("got %q, want %q", got, want)
			}
			time.Sleep(typedAhead)
		}
	})
}

func TestBufferHoldsControlCharacters(t *testing.T) {
	const text = "a\tb\n\x1b[2J\x7f\u202e東"
	held := toBuffer(text)
	if got := fromBuffer(held); got != text {
		t.Errorf("came back as %q", got)
	}
	if got := visible(held); got != "a b↵␛[2J␡東" {
		t.Errorf("drawn as %q", got)
	}
}

func TestAdapt(t *testing.T) {
	for _, test := range []struct{ kept, typed, choice string }{
		{"", "ne", "NEAR"},
		{"", "SHOW mo", "SHOW MODELS"},
		{"NEAR ", "", "king"},
		{"CLUE FOR (a,", "dr", "drama"},
		{"CLUE FOR (a, ", "ice cr", "ice cream"},
		{"NEAR ", "new", "'new york'"},
		{"NEAR “", "東", "東京”"},
		{"IMPORT '", "my dir/a", "my dir/a.txt'"},
	} {
		before := test.kept + test.typed
		separator, suggestions := toSuggestions(before, len(test.kept), []Choice{{Text: test.choice}, {Text: test.typed + "\xff"}})
		if len(suggestions) != 1 {
			t.Fatalf("%q: offered %q", before, suggestions)
		}
		if got := before[:strings.LastIndexAny(before, separator)+1] + suggestions[0].Text; got != test.kept+test.choice {
			t.Errorf("%q becomes %q", before, got)
		}
	}
}

func TestPlainReader(t *testing.T) {
	var screen strings.Builder
	lines := NewPlain(strings.NewReader("one\r\n\nlast"), &screen)
	for _, want := range []Line{{"one", true}, {"", true}, {"last", false}} {
		if got, err := lines.ReadLine(t.Context(), Request{Prompt: "> "}); got != want || err != nil {
			t.Errorf("got %v, %v, want %v", got, err, want)
		}
	}
	if _, err := lines.ReadLine(t.Context(), Request{Prompt: "> "}); !errors.Is(err, io.EOF) {
		t.Errorf("at the end: %v", err)
	}
}

func loadHistory(t *testing.T, path string) *History {
	t.Helper()
	h, err := LoadHistory(path)
	if err != nil {
		t.Fatal(err)
	}
	return h
}

func TestHistoryKeepsTheLatestEntries(t *testing.T) {
	path := filepath.Join(t.TempDir(), "history")
	if err := os.WriteFile(path, []byte(strings.Repeat("\"old\"\n", historyEntries)+"damaged\x00\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	h := loadHistory(t, path)
	for _, entry := range []string{"NEAR a", "NEAR a", " ", strings.Repeat("x", maxEntryBytes+1), "CLUE -- why\nFOR (\"b\")"} {
		if err := h.Add(entry); err != nil {
			t.Fatal(err)
		}
	}
	got := loadHistory(t, path).Entries()
	if want := []string{"old", "NEAR a", "CLUE -- why\nFOR (\"b\")"}; len(got) != historyEntries || !slices.Equal(got[len(got)-3:], want) {
		t.Errorf("%d entries, ending %q", len(got), got[len(got)-3:])
	}
}

func TestPromptsShareAHistory(t *testing.T) {
	path := filepath.Join(t.TempDir(), "history")
	var prompts sync.WaitGroup
	for prompt := range 3 {
		h := loadHistory(t, path)
		prompts.Go(func() {
			for i := range 10 {
				if err := h.Add(fmt.Sprint(prompt, i)); err != nil {
					t.Error(err)
				}
			}
		})
	}
	prompts.Wait()
	if got := loadHistory(t, path).Entries(); len(got) != 30 {
		t.Errorf("kept %q", got)
	}
}

func TestHistoryOutlivesItsFile(t *testing.T) {
	h := loadHistory(t, filepath.Join(t.TempDir(), "missing", "history"))
	first, second := h.Add("a"), h.Add("b")
	if first == nil || second != nil || len(h.Entries()) != 2 {
		t.Errorf("errors %v and %v, entries %q", first, second, h.Entries())
	}
}

func TestHistoryIsPrivate(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs Unix modes")
	}
	path := filepath.Join(t.TempDir(), "history")
	if err := loadHistory(t, path).Add("NEAR a"); err != nil {
		t.Fatal(err)
	}
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("got %v, %v", info, err)
	}
}
