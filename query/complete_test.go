package query

import (
	"io"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/cluedb/cluedb/store"
)

func TestComplete(t *testing.T) {
	inScratchFolder(t)
	if err := os.CopyFS("more files", os.DirFS(sampleFiles)); err != nil {
		t.Fatal(err)
	}
	s := toySession(t)
	exec(t, s, "CREATE MODEL toy-2 DIMENSIONS 1; USE toy; INSERT 'ice age' AS ice, Öl AS ice")
	// Each is the text before the cursor, with a bar where the completions start.
	for typed, want := range map[string]string{
		"|sel":                             "SELECT",
		"show |mo":                         "MODELS",
		"NEAR |ca":                         "cat, cats, café",
		"NEAR |PA":                         "Paris",
		"NEAR |öL":                         "Öl",
		"NEAR king-|m":                     "man",
		"NEAR (king+|wo":                   "woman",
		"NEAR |'ice":                       "ice_cream, ice, 'ice age'",
		"NEAR cat |":                       "FROM, WHERE, THRESHOLD, LIMIT, EXACT",
		"NEAR cat LIMIT 3 |l":              "",
		"NEAR cat\n|clus":                  "CLUSTER",
		"GET cat; GET |d":                  "dog",
		"CLUSTER (cat, |tr":                "tree",
		"SELECT |ra":                       "rank",
		"SELECT word WHERE word = |qu":     "queen",
		"SELECT sim(|thr":                  "throne",
		"SELECT word ORDER |":              "BY",
		"USE |t":                           "toy, toy-2",
		"USE |toy-":                        "toy-2",
		"IMPORT |vec":                      "'vectors.txt'",
		"IMPORT |'mo":                      "'more files/",
		"IMPORT |'more files/rag":          "'more files/ragged.txt'",
		"IMPORT 'x' AS y |n":               "NO INDEX",
		"SET |eng":                         "engine",
		"SET engine |s":                    "scan",
		"EXPORT toy TO 'x' FORMAT |np":     "npy",
		"PULL |glove-wiki-gigaword-5":      "glove-wiki-gigaword-50",
		"HELP |expr":                       "EXPRESSIONS",
		"NEAR -- ca|":                      "",
		"NEAR 'cat'|":                      "",
		"NEER ca|":                         "",
		"PLOT CLUSTER (cat, dog) |t":       "TO",
		"EXPLAIN NEAR cat WHERE rank |bet": "BETWEEN",
	} {
		start, completions := s.Complete(t.Context(), strings.Replace(typed, "|", "", 1))
		var texts []string
		for _, c := range completions {
			texts = append(texts, c.Text)
		}
		if got := strings.Join(texts, ", "); got != want || start != strings.Index(typed, "|") {
			t.Errorf("%q: got %q from byte %d, want %q", typed, got, start, want)
		}
	}
}

// randomRows is a model of made-up words, whose vectors lie around some topics.
type randomRows struct {
	rng    *rand.Rand
	left   int
	topics [][]float32
}

func importRandom(t testing.TB, s *Session, words, dims int, opts store.ImportOptions) {
	rows := &randomRows{rng: rand.New(rand.NewPCG(1, 2)), left: words}
	for range 50 {
		rows.topics = append(rows.topics, rows.around(make([]float32, dims)))
	}
	must(storeOf(s).Import(t.Context(), "random", rows, opts))
	exec(t, s, "USE random")
}

func (r *randomRows) around(centre []float32) (vector []float32) {
	for _, x := range centre {
		vector = append(vector, x+float32(r.rng.NormFloat64()))
	}
	return vector
}

func (r *randomRows) Read() (string, []float32, error) {
	if r.left--; r.left < 0 {
		return "", nil, io.EOF
	}
	word := make([]byte, 9)
	for i := range word {
		word[i] = byte('a' + r.rng.IntN(26))
	}
	return string(word), r.around(r.topics[r.rng.IntN(len(r.topics))]), nil
}

func TestCompleteFollowsTheModel(t *testing.T) {
	s := toySession(t)
	for i, change := range []string{"DELETE dog", "INSERT dove AS cat", "INSERT Dodo AS cat"} {
		exec(t, s, change)
		if _, got := s.Complete(t.Context(), "NEAR do"); len(got) != i {
			t.Errorf("after %s: %v", change, got)
		}
	}
}

func BenchmarkComplete(b *testing.B) {
	s := newSession(b, Options{})
	importRandom(b, s, 400_000, 2, store.ImportOptions{NoIndex: true})
	for name, typed := range map[string]string{"common": "NEAR a", "rare": "NEAR abc", "none": "NEAR abcdefgh", "accented": "NEAR éa"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				s.Complete(b.Context(), typed)
			}
		})
	}
}

// The first word that is completed with each letter costs a pass over the model.
func BenchmarkCompleteFirst(b *testing.B) {
	s := newSession(b, Options{})
	importRandom(b, s, 400_000, 2, store.ImportOptions{NoIndex: true})
	for b.Loop() {
		s.models.Forget(s.Model())
		s.Complete(b.Context(), "NEAR abc")
	}
}
