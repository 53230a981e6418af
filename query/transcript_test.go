package query

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/store"
)

var update = flag.Bool("update", false, "rewrite the transcripts and docs/language.md")

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// skipIfShort spares the run under the race detector a slow test, where quicker ones start the same goroutines.
func skipIfShort(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("slow")
	}
}

var sampleFiles = must(filepath.Abs("testdata/files"))

// inScratchFolder moves the test to a folder with the sample files.
func inScratchFolder(t testing.TB) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(sampleFiles)); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
}

func newSession(t testing.TB, opts Options) *Session { return sessionIn(t, store.Memory, opts) }

func sessionIn(t testing.TB, dir string, opts Options) *Session {
	st := must(store.Open(dir, store.Options{}))
	s := NewSession(st, opts)
	t.Cleanup(func() {
		if err := errors.Join(s.Close(), st.Close()); err != nil {
			t.Error(err)
		}
	})
	return s
}

func storeOf(s *Session) (st *store.Store) {
	must(stmt.Writing(func(_ *stmt.Call, its *store.Store) (*stmt.Result, error) {
		st = its
		return nil, nil
	})(s.newCall(context.Background())))
	return st
}

func toySession(t testing.TB) *Session {
	s := newSession(t, Options{})
	exec(t, s, fmt.Sprintf("IMPORT '%s' AS toy", filepath.Join(sampleFiles, "vectors.txt")))
	return s
}

// exec runs a script that must succeed, and returns its last result.
func exec(t testing.TB, s *Session, script string) (result *Result) {
	t.Helper()
	for statements := NewScript(strings.NewReader(script)); ; {
		src, err := statements.Next()
		if err != nil {
			return result
		}
		if result, err = s.Run(t.Context(), src); err != nil {
			t.Fatalf("%s: %v", src.Text, err)
		}
	}
}

func column(r *Result, name string) (values []string) {
	for i := range r.Rows {
		values = append(values, fmt.Sprint(r.Row(i).Get(name)))
	}
	return values
}

func show(f Field) string {
	switch value := f.Value.(type) {
	case nil:
		return "null"
	case float32, float64:
		if strings.HasSuffix(f.Name, "ms") {
			return "…"
		}
		return fmt.Sprintf("%.4f", value)
	case Fields:
		return "{" + showAll(value, "=", " ") + "}"
	}
	return fmt.Sprint(f.Value)
}

func showAll(fields Fields, equals, between string) string {
	var parts []string
	for _, f := range fields {
		if equals != "" {
			parts = append(parts, f.Name+equals+show(f))
		} else {
			parts = append(parts, show(f))
		}
	}
	return strings.Join(parts, between)
}

func transcribe(r *Result, err error) (lines []string) {
	add := func(when bool, format string, args ...any) {
		if when {
			lines = append(lines, fmt.Sprintf(format, args...))
		}
	}
	if e, ok := errors.AsType[*Error](err); ok {
		add(e.SourceLine != "", "%s", strings.Repeat(" ", e.Column+1)+strings.Repeat("^", max(e.Length, 1)))
		add(true, "error %s: %s", e.Code, e.Message)
		add(e.Suggestions != nil, "suggestions: %v", e.Suggestions)
		return lines
	}
	add(r.Text != "", "%s", r.Text)
	var names []string
	for _, column := range r.Columns {
		names = append(names, column.Name)
	}
	add(r.Text == "" && names != nil, "%s", strings.Join(names, " | "))
	for i := range r.Rows {
		add(r.Text == "", "%s", showAll(r.Row(i), "", " | "))
	}
	add(r.Message != "", "%s", r.Message)
	add(r.Summary != nil, "summary: %s", showAll(r.Summary, "=", " "))
	for _, warning := range r.Warnings {
		add(true, "warning: %s", warning)
	}
	if r.Plot != nil {
		add(true, "plot %s to %q: %T", r.Plot.Name, r.Plot.File, r.Plot.Figures[0])
	}
	add(r.Quit, "quit")
	return lines
}

// golden compares a file with what it should hold, or rewrites it under -update.
func golden(t *testing.T, path, got string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	gotLines, wantLines := strings.Split(got+"\x00", "\n"), strings.Split(string(must(os.ReadFile(path)))+"\x00", "\n")
	for i := range min(len(gotLines), len(wantLines)) {
		if gotLines[i] != wantLines[i] {
			t.Fatalf("%s:%d:\n got %s\nwant %s\n(go test -update rewrites it)", path, i+1, gotLines[i], wantLines[i])
		}
	}
}

func transcriptFiles() []string {
	return must(filepath.Glob(must(filepath.Abs("testdata/transcripts/*.txt"))))
}

func statementsIn(path string) (statements []string) {
	for line := range strings.Lines(string(must(os.ReadFile(path)))) {
		if statement, ok := strings.CutPrefix(line, "> "); ok {
			statements = append(statements, strings.TrimSuffix(statement, "\n"))
		}
	}
	return statements
}

func TestEveryStatementHasATranscript(t *testing.T) {
	// A game needs a real vocabulary, and so has tests of its own.
	seen := map[*stmt.Statement]bool{}
	for _, chapter := range lang.Chapters {
		for _, s := range chapter.Statements {
			seen[s] = slices.Contains([]string{"Codenames", "Semantle", "Both games"}, chapter.Title)
		}
	}
	for _, path := range transcriptFiles() {
		for _, text := range statementsIn(path) {
			if i := syntax.NewParser(text).AcceptOne(lang.verbs...); i >= 0 {
				seen[lang.byVerb[lang.verbs[i]]] = true
			}
		}
	}
	for verb, s := range lang.byVerb {
		if !seen[s] && verb == s.Verb {
			t.Errorf("no transcript has %s", verb)
		}
	}
}

// A transcript is statements, each after "> ", and what they answer on a small model.
func TestTranscripts(t *testing.T) {
	for _, path := range transcriptFiles() {
		t.Run(filepath.Base(path), func(t *testing.T) {
			inScratchFolder(t)
			s := toySession(t)
			var blocks []string
			for _, statement := range statementsIn(path) {
				lines := slices.Insert(transcribe(s.Exec(t.Context(), statement)), 0, "> "+statement)
				blocks = append(blocks, strings.Join(lines, "\n")+"\n")
			}
			golden(t, path, strings.Join(blocks, "\n"))
		})
	}
}
