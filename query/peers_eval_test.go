//go:build eval

package query

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"math"
	"os"
	osexec "os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/store/vecfile"
)

// askPeer runs testdata/peers/peer.py, and decodes its answer.
func askPeer[T any](t *testing.T, args ...string) (answer T) {
	t.Helper()
	cmd := osexec.CommandContext(t.Context(), cmp.Or(os.Getenv("CLUEDB_PYTHON"), "python3"), append([]string{"testdata/peers/peer.py"}, args...)...)
	cmd.Stderr = t.Output()
	out, err := cmd.Output()
	if err == nil {
		err = json.Unmarshal(out, &answer)
	}
	if err != nil {
		t.Fatalf("the peer needs $CLUEDB_PYTHON with gensim and SciPy: %v", err)
	}
	return answer
}

// A question is put to the peer and to us. The columns of our answer must match its numbers.
type question struct {
	peer      []string
	statement string
	columns   []string
	tolerance float64
}

func questionsFor(t *testing.T, s *Session) (questions []question) {
	words := column(exec(t, s, "SELECT word WHERE rank % 37 = 0 AND word REGEXP '^[a-z]+$' LIMIT 90"), "word")
	for i, three := range slices.Collect(slices.Chunk(words, 3)) {
		terms := []string{"+" + three[0], "-" + three[1], "+" + three[2]}[:1+i%3]
		questions = append(questions, question{
			append([]string{"near"}, terms...), "NEAR " + strings.Join(terms, " ") + " EXACT", []string{"similarity"}, 1e-5,
		})
	}
	for _, name := range []string{"men-tr-3k.tsv", "simlex-999.tsv", "ws-353-all.tsv"} {
		file := dataFile(t, "human", name)
		questions = append(questions, question{
			[]string{"similarity", file}, "EVALUATE SIMILARITY " + syntax.QuoteIfNeeded(file), []string{"spearman", "pearson", "coverage"}, 1e-4,
		})
	}
	// A small vocabulary keeps gensim's part to seconds. A near tie may fall either way.
	file := dataFile(t, "human", "questions-words.txt")
	return append(questions,
		question{[]string{"analogies", file, "15000"}, "EVALUATE ANALOGIES " + syntax.QuoteIfNeeded(file) + " LIMIT 15000", []string{"correct", "covered"}, 1},
		question{append([]string{"cluster"}, words...), "CLUSTER (" + strings.Join(words, ", ") + ")", []string{"distance", "size"}, 1e-5})
}

func TestEvalAgreesWithGensimAndSciPy(t *testing.T) {
	for model, file := range measuredModels {
		t.Run(model, func(t *testing.T) {
			s := measuredSession(t, model)
			questions, args := questionsFor(t, s), []string{"ask", dataFile(t, "vectors", file)}
			for _, q := range questions {
				args = append(args, strings.Join(q.peer, "\t"))
			}
			gaps := map[string]float64{}
			for i, want := range askPeer[[]struct {
				Words   []string
				Numbers []float64
			}](t, args...) {
				q := questions[i]
				r := exec(t, s, q.statement)
				got := numbers(r, q.columns...)
				if len(got) != len(want.Numbers) || want.Words != nil && !slices.Equal(column(r, "word"), want.Words) {
					t.Fatalf("%s: got %v, want %v", q.statement, r.Rows, want)
				}
				for j := range got {
					gap := math.Abs(got[j] - want.Numbers[j])
					if gaps[q.peer[0]] = max(gaps[q.peer[0]], gap); !(gap <= q.tolerance) {
						t.Errorf("%s: number %d is %v, want %v", q.statement, j, got[j], want.Numbers[j])
					}
				}
			}
			t.Logf("the widest gaps in %d answers: %v", len(questions), gaps)
		})
	}
}

// digest hashes the words of the model in use and the bits of its floats, in order.
func digest(t *testing.T, s *Session) string {
	hash := sha256.New()
	for _, row := range exec(t, s, "SELECT word, vector").Rows {
		hash.Write(must(binary.Append([]byte(row[0].(string)), binary.LittleEndian, row[1])))
	}
	return hex.EncodeToString(hash.Sum(nil))
}

func TestEvalExportsAreReadBitForBit(t *testing.T) {
	source, s := dataFile(t, "vectors", measuredModels["googlenews"]), newSession(t, Options{})
	want := askPeer[string](t, "digest", source, "word2vec-binary")
	exec(t, s, fmt.Sprintf("IMPORT %s AS source", syntax.QuoteIfNeeded(source)))
	for _, format := range vecfile.WritableFormats() {
		file := filepath.Join(t.TempDir(), "out."+string(format))
		exec(t, s, fmt.Sprintf("EXPORT source TO %[1]s FORMAT %s; IMPORT %[1]s AS back NO INDEX REPLACE", syntax.QuoteIfNeeded(file), format))
		if digest(t, s) != want {
			t.Errorf("%s: we read back other words or floats", format)
		}
		if format != "coder" && askPeer[string](t, "digest", file, string(format)) != want {
			t.Errorf("%s: Python reads other words or floats", format)
		}
	}
	t.Logf("compared %v", vecfile.WritableFormats())
}
