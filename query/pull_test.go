package query

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"testing"
)

func TestPull(t *testing.T) {
	server := httptest.NewServer(http.FileServer(http.Dir(sampleFiles)))
	defer server.Close()
	pull := func(file, clauses string) string { return "PULL '" + server.URL + "/" + file + "' " + clauses }
	for name, dir := range map[string]string{"keeping downloads": t.TempDir(), "keeping none": ""} {
		t.Run(name, func(t *testing.T) {
			var tasks []string
			s := newSession(t, Options{DataDir: dir, Progress: func(p Progress) { tasks = append(tasks, p.Task) }})
			if r := exec(t, s, pull("vectors.txt", "")); s.Model() != "vectors" || r.Summary.Get("words") != 18 {
				t.Errorf("using %s after %v", s.Model(), r.Summary)
			}
			if !slices.Contains(tasks, "downloading") {
				t.Errorf("the progress was of %v", tasks)
			}
			if left := must(filepath.Glob(filepath.Join(dir, "downloads", "*", "vectors*"))); len(left) > 0 {
				t.Errorf("%v is left", left)
			}
			if r := exec(t, s, pull("vectors.txt", "AS few LIMIT 2; SELECT word")); !slices.Equal(column(r, "word"), []string{"king", "man"}) {
				t.Errorf("got %v", r.Rows)
			}
			for statement, code := range map[string]string{
				pull("vectors.txt", ""):              CodeModelExists,
				pull("missing.txt", "AS few"):        CodeModelExists,
				pull("missing.txt", "AS other"):      CodeNetwork,
				pull("ragged.txt", "AS few REPLACE"): CodeFile,
			} {
				_ = mustFail(t, s, statement, code)
			}
			if words := column(exec(t, s, "SHOW MODELS"), "words"); !slices.Equal(words, []string{"2", "18"}) {
				t.Errorf("after the failures the models have %v words", words)
			}
		})
	}
}

func TestPullStarterAsACopy(t *testing.T) {
	s := newSession(t, Options{Starter: installToy})
	const everything = "; SELECT *, vector"
	shipped := fmt.Sprint(exec(t, s, everything).Rows)
	if got := fmt.Sprint(exec(t, s, "DELETE cat; PULL starter AS mine"+everything).Rows); got != shipped || s.Model() != "mine" {
		t.Errorf("%s holds %s", s.Model(), got)
	}
	for statement, code := range map[string]string{
		"PULL starter AS mine": CodeModelExists, "PULL starter LIMIT 2": CodeModelExists, "PULL starter AS other LANGUAGE de": CodeInvalid,
	} {
		_ = mustFail(t, s, statement, code)
	}
	exec(t, s, "PULL starter AS few LIMIT 5; PULL starter AS few LIMIT 2 NO INDEX REPLACE")
	if got := fmt.Sprint(exec(t, s, "SHOW MODELS").Rows); got != "[[few 2 5 false true] [mine 18 5 true true] [starter 17 5 true true]]" {
		t.Errorf("the models are %s", got)
	}
}
