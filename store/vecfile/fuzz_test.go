package vecfile

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/cluedb/cluedb/store/vecfile/internal/base"
	"github.com/cluedb/cluedb/store/vecfile/internal/stream"
	"github.com/cluedb/cluedb/store/vecfile/internal/text"
)

// checkContract reads a file from memory, with one companion under every name.
// Whatever it holds, the rows must be sound and any error must have a class.
func checkContract(t *testing.T, file, companion []byte) {
	got := drain(newReader(t.Context(), Options{Limit: 10_000}, func(j *base.Job) (Format, base.Decoder, error) {
		return stream.Decode(j, &base.Input{
			Stream:        bytes.NewReader(file),
			File:          io.NewSectionReader(bytes.NewReader(file), 0, int64(len(file))),
			Name:          "fuzz",
			ReadCompanion: func(string) ([]byte, error) { return companion, nil },
		})
	}))
	classes := []error{ErrFormat, ErrMalformed, ErrLimit, ErrMember, ErrEmpty, fs.ErrNotExist}
	if got.err != nil && !slices.ContainsFunc(classes, func(class error) bool { return errors.Is(got.err, class) }) {
		t.Errorf("unclassified error: %v", got.err)
	}
	if got.err == nil && len(got.rows) == 0 {
		t.Error("no rows and no error")
	}
	for _, r := range got.rows {
		if err := errors.Join(checkRow(r.word, r.vector), base.CheckDimensions(int64(len(r.vector)))); err != nil ||
			len(r.vector) != got.rows.Dimensions() {
			t.Fatalf("unsound row %v: %v", r, err)
		}
	}
}

func fuzzFile(f *testing.F, seeds ...string) {
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, file []byte) { checkContract(t, file, nil) })
}

func textSeeds(json bool) (seeds []string) {
	for _, test := range spellings {
		seeds = append(seeds, test.content)
	}
	for _, test := range badTexts {
		seeds = append(seeds, test.content)
	}
	return slices.DeleteFunc(seeds, func(seed string) bool {
		return len(seed) > 2000 || text.IsJSONStart([]byte(seed)) != json
	})
}

func FuzzText(f *testing.F) { fuzzFile(f, textSeeds(false)...) }

func FuzzJSONLines(f *testing.F) { fuzzFile(f, textSeeds(true)...) }

func FuzzWord2VecBinary(f *testing.F) {
	fuzzFile(f, petsBinary, packed("2 3\nice cream ", pets[0].vector, "dog ", pets[1].vector))
}

func FuzzFastText(f *testing.F) { fuzzFile(f, fastTextFile(3, false, "</s>", "café")) }

func FuzzContainers(f *testing.F) {
	fuzzFile(f, gzipped(petsGraph), zstdCompressed(petsBinary), string(petsBzip2), petsGraph,
		files{"README": "pets", "v.gz": gzipped(petsText)}.zipped(), files{"v.npy": petsNpy,
			"v.txt": "cat\ndog"}.zipped())
}

func FuzzArrays(f *testing.F) {
	for _, list := range wordLists {
		f.Add([]byte(petsNpy), []byte(list))
	}
	f.Add([]byte(npyFile(">f2", "2, 2", true, "12345678")), []byte(wordLists[0]))
	for _, tokenizer := range tokenizers {
		f.Add([]byte(safetensorsFile(`{"embeddings":{"dtype":"I8","shape":[4,1],"data_offsets":[0,4]},`+
			`"mapping":{"dtype":"I8","shape":[4],"data_offsets":[0,4]}}`, "\x00\x01\x02\x03")), []byte(tokenizer))
	}
	f.Fuzz(checkContract)
}

// FuzzRoundTrip puts a word after the rows that WriteFile reads back to check.
func FuzzRoundTrip(f *testing.F) {
	for _, word := range awkwardWords {
		f.Add(word)
	}
	f.Fuzz(func(t *testing.T, word string) {
		m := append(slices.Repeat(pets, text.SampleLines/2), row{word, pets[0].vector}, pets[1])
		for _, format := range []Format{Word2Vec, Word2VecBinary, GloVe, CSV, JSONLines} {
			var file strings.Builder
			if err := writeRows(t.Context(), &file, format, newSource(format, m)); errors.Is(err, ErrUnwritable) {
				continue
			}
			if got := read(t, file.String(), Options{}); got.err != nil || got.rows.String() != m.String() {
				t.Errorf("%s: %q read back as %v, %v",
					format, word, got.rows[min(text.SampleLines, len(got.rows)):], got.err)
			}
		}
	})
}
