//go:build eval

package query

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/store/starter"
)

// measuredModels are those of the store that make eval prepares, with their files.
var measuredModels = map[string]string{
	"glove": "glove-6b-50d.bin.gz", "numberbatch": "numberbatch-41k.bin.gz", "googlenews": "googlenews-8k.bin.gz",
}

func evalVariable(t *testing.T, name string) string {
	if os.Getenv(name) == "" {
		t.Fatalf("%s is not set; run make eval", name)
	}
	return os.Getenv(name)
}

func dataFile(t *testing.T, folder, name string) string {
	return filepath.Join(evalVariable(t, "CLUEDB_DATA"), folder, name)
}

func measuredSession(t *testing.T, model string) *Session {
	return sessionIn(t, evalVariable(t, "CLUEDB_EVAL_DB"), Options{Model: model})
}

// numbers returns some columns of a result, row by row.
func numbers(r *Result, columns ...string) (values []float64) {
	for i := range r.Rows {
		for _, name := range columns {
			values = append(values, must(strconv.ParseFloat(fmt.Sprint(r.Row(i).Get(name)), 64)))
		}
	}
	return values
}

func TestEvalGraphRecall(t *testing.T) {
	for model := range measuredModels {
		s := measuredSession(t, model)
		for _, filter := range []string{"true", "rank % 10 = 0", "rank % 1000 = 0"} {
			queries := map[bool]int{true: 500, false: 50}[filter == "true"]
			r := exec(t, s, fmt.Sprintf("SET engine hnsw; EVALUATE INDEX QUERIES %d WHERE %s", queries, filter))
			recall := numbers(r, "recall")[0]
			t.Logf("%s, where %s: recall@10 %.4f", model, filter, recall)
			if floor := map[bool]float64{true: 0.995, false: 0.985}[filter == "true"]; recall < floor {
				t.Errorf("that is below %v", floor)
			}
		}
	}
}

func TestEvalStarterOnMEN(t *testing.T) {
	s := newSession(t, Options{Starter: starter.Install})
	r := numbers(exec(t, s, "EVALUATE SIMILARITY "+syntax.QuoteIfNeeded(dataFile(t, "human", "men-tr-3k.tsv"))), "spearman", "coverage")
	t.Logf("Spearman %.4f, coverage %.4f", r[0], r[1])
	if r[0] < 0.86 || r[1] < 0.99 {
		t.Error("want 0.86 and 0.99")
	}
}

func TestEvalFormats(t *testing.T) {
	s := newSession(t, Options{})
	load := func(name, clauses string) string {
		return fmt.Sprintf("IMPORT %s AS m REPLACE %s", syntax.QuoteIfNeeded(dataFile(t, "formats", name)), clauses)
	}
	near := func(sum string) string { return strings.Join(column(exec(t, s, "NEAR "+sum), "word"), " ") }
	for _, name := range []string{
		"similarity.bin", "similarity.txt", "similarity.nodims", "similarity.bin.gz", "similarity.txt.gz", "similarity.txt.bz2", "one-member.zip",
	} {
		size := exec(t, s, load(name, "")).Message
		if got := near("Berlin LIMIT 3"); got != "Potsdam Hamburg Leipzig" || !strings.Contains(size, "41 words, 100 dimensions") {
			t.Errorf("%s: %s Near Berlin are %s", name, size, got)
		}
	}
	if exec(t, s, load("analogy.bin", "")); near("Frankreich - Paris + Berlin LIMIT 1") != "Deutschland" {
		t.Error("analogy.bin does not give Deutschland")
	}
	if size := exec(t, s, load("fasttext.bin", "")).Message; !strings.Contains(size, "157 words, 50 dimensions") {
		t.Errorf("fasttext.bin: %s", size)
	}
	for _, name := range []string{"utf8-incomplete.bin", "utf8-incomplete.dims", "utf8-incomplete.txt"} {
		warnings := exec(t, s, load(name, "")).Warnings
		if len(slices.DeleteFunc(warnings, func(w string) bool { return !strings.Contains(w, "UTF-8") })) != 1 {
			t.Errorf("%s: the warnings are %q", name, warnings)
		}
	}
	if e := mustFail(t, s, load("similarity.fifu", ""), CodeFile); !strings.Contains(e.Message, "finalfusion") {
		t.Errorf("similarity.fifu: %s", e.Message)
	}
	var widths []int
	for i, member := range strings.Split(mustFail(t, s, load("two-members.zip", ""), CodeFile).Message, `"`) {
		if i%2 == 1 {
			widths = append(widths, exec(t, s, load("two-members.zip", "MEMBER "+syntax.QuoteIfNeeded(member))).Summary.Get("dimensions").(int))
		}
	}
	if slices.Sort(widths); !slices.Equal(widths, []int{50, 100}) {
		t.Errorf("the members of two-members.zip have %v dimensions", widths)
	}
}
