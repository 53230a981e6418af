// Package starter holds the built-in English model. Importing it adds about 17 MB to a program.
//
// Its functions are safe for concurrent use.
package starter

//go:generate go test -run TestGraphFitsTheVectors -update .

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"strings"

	"github.com/klauspost/compress/zstd"

	"github.com/cluedb/cluedb/store"
)

// Name is the model's name in a store.
const Name = "starter"

// Notice says what the model is made from, and under which licence it comes.
const Notice = `cluedb's code is under the MIT licence. Its built-in model "starter" and its
English lexicon are under CC BY-SA 4.0. They are derived from wordfreq (Robyn
Speer, CC BY-SA 4.0), WordNet (Princeton University), SCOWL (Kevin Atkinson),
all-mpnet-base-v2, all-MiniLM-L6-v2 and Flan-T5 (Apache-2.0), and BART and GPT-2
(MIT).`

var (
	//go:embed vectors.bin
	vectorsFile string
	//go:embed graph.zst
	graphFile []byte
)

// Install copies the model into a store. Unless replace is set, a model of that
// name is left alone, with whatever its user has added.
func Install(ctx context.Context, s *store.Store, replace bool) error {
	graph, err := zstd.NewReader(bytes.NewReader(graphFile))
	if err != nil {
		return err
	}
	defer graph.Close()
	_, err = s.Import(ctx, Name, newSource(), store.ImportOptions{Replace: replace, Graph: graph})
	if errors.Is(err, store.ErrModelExists) {
		return nil
	}
	return err
}

// Snapshot returns the store's copy of the model, which it installs if there is none.
func Snapshot(ctx context.Context, s *store.Store) (*store.Snapshot, error) {
	if err := Install(ctx, s, false); err != nil {
		return nil, err
	}
	return s.Model(Name).Snapshot(ctx)
}

// A source holds what is left to read of each part of the file.
type source struct {
	words, scales, codes string
	vector               []float32
}

func newSource() *source {
	const magic = "CLUEVEC1"
	rest := vectorsFile[len(magic):]
	rows, dims, wordBytes := uint32At(rest), uint32At(rest[4:]), uint32At(rest[8:])
	words, rest := rest[12:12+wordBytes], rest[12+wordBytes:]
	return &source{words: words, scales: rest[:4*rows], codes: rest[4*rows:], vector: make([]float32, dims)}
}

func uint32At(data string) uint32 { return binary.LittleEndian.Uint32([]byte(data[:4])) }

func (s *source) ByFrequency() bool { return true }

func (s *source) Read() (word string, vector []float32, err error) {
	if s.scales == "" {
		return "", nil, io.EOF
	}
	word, s.words, _ = strings.Cut(s.words, "\n")
	scale := math.Float32frombits(uint32At(s.scales))
	for i := range s.vector {
		s.vector[i] = float32(int8(s.codes[i])) * scale
	}
	s.scales, s.codes = s.scales[4:], s.codes[len(s.vector):]
	return word, s.vector, nil
}
