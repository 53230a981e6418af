package query

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cluedb/cluedb/store"
)

// restrictedSession starts a session on a store that holds the small model.
func restrictedSession(t *testing.T, opts Options) *Session {
	opts.Model = "toy"
	return NewSession(storeOf(toySession(t)), opts)
}

// reaching lists every way to a file, the network or a write. FILE and URL are filled in.
var reaching = map[string][]string{
	"files": {
		"SELECT word WHERE word IN FILE 'FILE'", "NEAR cat WHERE word IN FILE 'FILE'", "CLUE FOR (cat) WHERE word IN FILE 'FILE'",
		"EXPLAIN SELECT word IN FILE 'FILE'", "EVALUATE INDEX WHERE word IN FILE 'FILE'", "NEW SEMANTLE WHERE word IN FILE 'FILE'",
		"BOARD FROM 'FILE'", "DEAL WORDS 'FILE'", "PLAY CODENAMES WORDS 'FILE'", "SIMULATE CODENAMES WORDS 'FILE'",
		"SEMANTLE FROM 'FILE'", "HINT FROM 'FILE'", "PLAY SEMANTLE WORDS 'FILE'", "SIMULATE SEMANTLE WORDS 'FILE'",
		"EVALUATE SIMILARITY 'FILE'", "EVALUATE ANALOGIES 'FILE'", "EVALUATE GUESSES 'FILE'",
		"IMPORT 'FILE' AS other", "RESTORE FROM 'FILE'", "EXPORT toy TO 'FILE'", "BACKUP TO 'FILE'",
		"PLOT NEAR cat TO 'FILE'", "PLOT NEAR cat", "EXPORT toy TO STDOUT", "NEAR EACH IN FILE 'FILE'",
	},
	"network": {"PULL 'URL' AS other", "SET llm_url 'URL'", "CLUE FOR (cat) USING llm", "PLAY CODENAMES AGAINST llm"},
	"writes": {
		"IMPORT 'FILE' AS other", "PULL 'URL' AS other", "PULL starter", "RESTORE FROM 'FILE'", "CREATE MODEL other DIMENSIONS 2",
		"CREATE MODEL other FROM HASH OF toy", "DROP MODEL toy", "DROP MODEL IF EXISTS other", "INSERT pet AS cat", "DELETE cat",
		"REINDEX", "COMPACT", "UPDATE SET n = 1", "DELETE WHERE true", "RENAME MODEL toy TO other",
	},
}

func TestEachSwitchRefusesItsOwn(t *testing.T) {
	skipIfShort(t)
	inScratchFolder(t)
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	fill := strings.NewReplacer("'FILE'", "'missing/words.txt'", "URL", server.URL)
	for name, opts := range map[string]Options{"files": {NoFiles: true}, "network": {NoNetwork: true}, "writes": {NoWrites: true}} {
		for _, statement := range slices.Concat(slices.Collect(maps.Values(reaching))...) {
			_, err := restrictedSession(t, opts).Exec(t.Context(), fill.Replace(statement))
			if refused := err != nil && Classify(err).Code == CodeRestricted; refused != slices.Contains(reaching[name], statement) {
				t.Errorf("without %s, %s: %v", name, statement, err)
			}
		}
	}
}

func TestARefusalTellsAndChangesNothing(t *testing.T) {
	inScratchFolder(t)
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a request was sent") }))
	defer server.Close()
	s := restrictedSession(t, Options{}.Restricted())
	state := func() string {
		return fmt.Sprint(must(os.ReadDir(".")), string(must(os.ReadFile("words.txt"))), exec(t, s, "SELECT word, vector").Rows,
			exec(t, s, "SHOW MODELS").Rows, exec(t, s, "SHOW SETTINGS").Rows)
	}
	before := state()
	for _, statement := range slices.Concat(slices.Collect(maps.Values(reaching))...) {
		answers := map[string]bool{}
		for _, file := range []string{"words.txt", "wordz.txt", "././././.", "~/abc.svg"} {
			e := mustFail(t, s, strings.NewReplacer("'FILE'", Quote(file), "URL", server.URL).Replace(statement), CodeRestricted)
			answers[fmt.Sprint(e.Message, e.Suggestions, e.Err, e.Column, e.Length)] = true
		}
		if len(answers) != 1 {
			t.Errorf("%s depends on the file: %v", statement, answers)
		}
	}
	if state() != before {
		t.Error("something has changed")
	}
	for _, typed := range []string{"BOARD FROM ", "BOARD FROM 'wo", "SELECT word WHERE word IN FILE '/"} {
		_, completions := s.Complete(t.Context(), typed)
		if completions = slices.DeleteFunc(completions, func(c Completion) bool { return c.Text == "STDIN" }); len(completions) > 0 {
			t.Errorf("after %q come %v", typed, completions)
		}
	}
}

func TestASavedConditionCannotReadAFileEither(t *testing.T) {
	inScratchFolder(t)
	start, _ := keepingGames(t)
	exec(t, start(Options{Game: "ours"}), "NEW SEMANTLE WHERE word IN FILE 'words.txt'")
	_ = mustFail(t, start(Options{Game: "ours"}.Restricted()), "SUGGEST", CodeRestricted)
}

func TestARestrictedSessionPlaysAndKeepsGames(t *testing.T) {
	opts := Options{Starter: installToy, Game: "ours", DataDir: t.TempDir()}.Restricted()
	st := storeOf(newSession(t, Options{}))
	exec(t, NewSession(st, opts), toyBoard+"; CLUE; REVEAL cat; CHECK")
	if got := exec(t, NewSession(st, opts), "REVEAL dog").Summary.Get("winner"); got != "team" {
		t.Errorf("the winner is %v", got)
	}
}

func TestTheSizeCapIsExact(t *testing.T) {
	const statement = "SELECT word, vector LIMIT 3"
	rows := exec(t, toySession(t), statement)
	size := len(must(json.Marshal([]Fields{rows.Row(0), rows.Row(1), rows.Row(2)}))) - len("]")
	exec(t, restrictedSession(t, Options{MaxResultBytes: size}), statement)
	s := restrictedSession(t, Options{MaxResultBytes: size - 1})
	_ = mustFail(t, s, statement, CodeLimit)
	_, err := s.Stream(t.Context(), Source{Text: statement}, func(Fields) error { return errors.New("a row came") })
	if Classify(err).Code != CodeLimit {
		t.Errorf("streaming: %v", err)
	}
}

func TestCapsDefaultOnlyWhenRestricted(t *testing.T) {
	skipIfShort(t)
	// A long name makes a large result of a few rows.
	large := "SELECT word AS " + strings.Repeat("w", DefaultMaxResultBytes/8)
	exec(t, toySession(t), large)
	exec(t, restrictedSession(t, Options{NoFiles: true, MaxResultBytes: -1}), large)
	_ = mustFail(t, restrictedSession(t, Options{NoFiles: true}), large, CodeLimit)
	if got := (Options{NoWrites: true}).withDefaults().Timeout; got != DefaultTimeout {
		t.Errorf("the timeout is %v", got)
	}
}

func TestTimeout(t *testing.T) {
	const limit = 250 * time.Millisecond
	slowStarter := func(ctx context.Context, st *store.Store, replace bool) error {
		time.Sleep(2 * limit)
		return installToy(ctx, st, replace)
	}
	s := newSession(t, Options{Starter: slowStarter, Timeout: limit})
	if e := mustFail(t, s, "SIMULATE SEMANTLE GAMES 100000 WORDS "+Quote(sampleFiles+"/words.txt"), CodeLimit); !strings.Contains(e.Message, "250ms") {
		t.Errorf("the message is %q", e.Message)
	}
	if models := must(storeOf(s).Models(t.Context())); len(models) != 1 {
		t.Errorf("the time to install the model counted, and the store has %v", models)
	}
}

func TestAMoveThatIsSavedIsAnswered(t *testing.T) {
	s := restrictedSession(t, Options{MaxResultBytes: 1})
	exec(t, s, toyBoard+"; REVEAL cat; INSERT pet AS cat")
	_ = mustFail(t, s, "SHOW BOARD", CodeLimit)
}

func TestWorkForOneRowIsBounded(t *testing.T) {
	doubled := "SELECT word || '" + strings.Repeat("a", 60) + "' AS a0"
	for i := range 9 {
		doubled += fmt.Sprintf(", a%d || a%[1]d AS a%d", i, i+1)
	}
	for _, statement := range []string{
		doubled + " WHERE a9 REGEXP '" + strings.Repeat("(.?){1000}", 20) + "x'", // hours, if it is not stopped
		"SELECT word WHERE word REGEXP '" + strings.Repeat(".{1000}", 200) + "'",
		"SELECT '" + strings.Repeat("a", 1<<20) + "'" + strings.Repeat(" || word", 5000),
	} {
		_ = mustFail(t, restrictedSession(t, Options{Timeout: 100 * time.Millisecond}), statement, CodeLimit)
	}
	s := restrictedSession(t, Options{})
	exec(t, s, "UPDATE SET body = word, seen = true")
	for _, nesting := range [][3]string{
		{"(", "seen", " OR seen) IS NULL"}, {"length(substr(body, ", "1", "))"}, {"coalesce(", "body", ", body)"},
		{"(", "seen", " = seen)"}, {"", "body", strings.Repeat(" || body", 100)},
	} {
		nested := func(depth int) string {
			return "SELECT " + strings.Repeat(nesting[0], depth) + nesting[1] + strings.Repeat(nesting[2], depth)
		}
		_ = mustFail(t, s, nested(40), CodeLimit)
		if nesting[0] != "" {
			exec(t, s, nested(3))
		}
	}
	long := "SELECT '" + strings.Repeat("é", 100) + "b' REGEXP '^é+b$' AS found"
	if got := exec(t, toySession(t), long).Row(0).Get("found"); got != true {
		t.Errorf("a long text matches: %v", got)
	}
}
