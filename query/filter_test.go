package query

import (
	"fmt"
	"slices"
	"testing"

	"github.com/cluedb/cluedb/store"
)

// Whatever share of the words a filter passes, each engine fills the limit and
// agrees with the scan.
func TestEnginesAgreeUnderFilters(t *testing.T) {
	skipIfShort(t)
	const words, limit = 10_000, 10
	s := newSession(t, Options{})
	importRandom(t, s, words, 16, store.ImportOptions{})
	queries := column(exec(t, s, "SELECT word WHERE rank % 500 = 1"), "word")

	filters := []string{"word LIKE 'a%'", "word LIKE 'ab%'", "rank > 9000", fmt.Sprintf("sim(%s) < -0.4", queries[0])}
	for _, oneIn := range []int{10_000, 1000, 100, 10, 2, 1} {
		filters = append(filters, fmt.Sprintf("rank %% %d = 0", oneIn))
	}
	for _, filter := range filters {
		passing := column(exec(t, s, "SELECT word WHERE "+filter), "word")
		for _, form := range []string{"NEAR %[1]s WHERE %[2]s LIMIT %[3]d", "SELECT word WHERE %[2]s ORDER BY sim(%[1]s) DESC LIMIT %[3]d"} {
			for _, engine := range []string{"auto", "hnsw"} {
				exec(t, s, "SET engine "+engine)
				found, wanted := 0, 0
				for _, query := range queries {
					statement := fmt.Sprintf(form, query, filter, limit)
					got, exact := column(exec(t, s, statement), "word"), column(exec(t, s, statement+" EXACT"), "word")
					if len(got) != len(exact) || len(got) < min(limit, len(passing)-1) {
						t.Fatalf("%s with %s: %d rows, and exactly %d, of %d that pass", statement, engine, len(got), len(exact), len(passing))
					}
					for _, word := range got {
						if wanted++; slices.Contains(exact, word) {
							found++
						} else if !slices.Contains(passing, word) {
							t.Fatalf("%s with %s: %s does not pass", statement, engine, word)
						}
					}
				}
				if wanted == 0 || float64(found) < 0.95*float64(wanted) {
					t.Errorf("%s with %s: found %d of %d", fmt.Sprintf(form, "…", filter, limit), engine, found, wanted)
				}
			}
		}
	}
}

func TestExplainNamesTheEngine(t *testing.T) {
	s := newSession(t, Options{})
	importRandom(t, s, 2000, 4, store.ImportOptions{})
	for script, want := range map[string]string{
		"SET engine hnsw; EXPLAIN NEAR [1 0 0 0]":                                   "hnsw",
		"SET engine hnsw; EXPLAIN NEAR [1 0 0 0] EXACT":                             "scan",
		"SET engine hnsw; EXPLAIN SELECT word ORDER BY sim([1 0 0 0]) DESC LIMIT 3": "hnsw",
		"SET engine hnsw; EXPLAIN SELECT word ORDER BY sim([1 0 0 0]) LIMIT 3":      "scan",
		"SET engine auto; EXPLAIN ANALYZE NEAR [1 0 0 0] WHERE rank < 20":           "scan",
	} {
		summary := exec(t, s, script).Summary
		if visited := summary.Get("visited").(int); summary.Get("engine") != want || visited == 0 || want == "hnsw" && visited >= 2000 {
			t.Errorf("%s: got %v, want %s", script, summary, want)
		}
	}
}
