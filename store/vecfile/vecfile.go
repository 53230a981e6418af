// Package vecfile reads and writes files of word vectors.
//
// [Open] and [NewReader] recognise a file by its content, unpack it if it is compressed, and return a [Reader] that
// yields one word and vector at a time. They read word2vec text and binary, GloVe text, CSV and TSV, JSON Lines,
// fastText models, NumPy arrays with a word list, safetensors token tables and coder/hnsw graphs. [WriteFile] writes a
// [Model] so that it reads back bit for bit. CSV and JSON Lines also hold fields; see [Reader.Fields] and [Options].
//
// Input is not trusted. No size in a header is allocated until the data is seen, and a file that could be read in two
// ways gives an error or a warning. Duplicate words and zero vectors are passed on as they are.
//
// The functions are safe for concurrent use. A Reader is for one goroutine.
package vecfile

import (
	"path/filepath"
	"strings"

	"github.com/cluedb/cluedb/store/vecfile/internal/base"
)

// The classes of error, for errors.Is. Failures of the underlying file or
// reader, and of the context, are passed on as they are.
var (
	// ErrFormat means that the input is not a kind of file that this package reads, or that a format's name is unknown.
	ErrFormat = base.ErrFormat
	// ErrMalformed means that the input is damaged, cut short or ambiguous.
	ErrMalformed = base.ErrMalformed
	// ErrLimit means that the input exceeds one of the package's limits.
	ErrLimit = base.ErrLimit
	// ErrMember means that a member, word list, tokenizer or tensor is missing,
	// or that there are several and Options.Member must choose.
	ErrMember = base.ErrMember
	// ErrEmpty means that the input has no vectors, or none in Options.Language.
	ErrEmpty = base.ErrEmpty
	// ErrUnwritable means that the chosen format cannot hold the model.
	ErrUnwritable = base.ErrUnwritable
)

// Format is a string that names a layout of vectors in a file, whatever its compression.
// Its method HoldsFields reports whether the format keeps a record's fields.
type Format = base.Format

// The formats. All can be read, and all but FastText and Safetensors can be written.
const (
	Word2Vec       = base.Word2Vec // text under a "rows dimensions" line
	Word2VecBinary = base.Word2VecBinary
	GloVe          = base.GloVe // text with no header
	CSV            = base.CSV   // when read, also TSV and other delimiters
	JSONLines      = base.JSONLines
	NumPy          = base.NumPy
	Coder          = base.Coder // a graph saved by github.com/coder/hnsw
	FastText       = base.FastText
	Safetensors    = base.Safetensors
)

var formatsByName = map[string]Format{
	"word2vec": Word2Vec, "word2vectext": Word2Vec, "w2v": Word2Vec, "text": Word2Vec, "txt": Word2Vec, "vec": Word2Vec,
	"word2vecbinary": Word2VecBinary, "word2vecbin": Word2VecBinary, "w2vbin": Word2VecBinary,
	"binary": Word2VecBinary, "bin": Word2VecBinary,
	"glove": GloVe, "glovetext": GloVe,
	"csv":   CSV,
	"jsonl": JSONLines, "jsonlines": JSONLines, "ndjson": JSONLines, "json": JSONLines,
	"npy": NumPy, "numpy": NumPy,
	"coder": Coder, "coderhnsw": Coder, "hnsw": Coder, "graph": Coder,
}

var formatsByExtension = map[string]Format{
	".txt": Word2Vec, ".vec": Word2Vec, ".w2v": Word2Vec,
	".bin":   Word2VecBinary,
	".glove": GloVe,
	".csv":   CSV,
	".jsonl": JSONLines, ".ndjson": JSONLines,
	".npy":   NumPy,
	".coder": Coder, ".hnsw": Coder, ".graph": Coder,
}

// WritableFormats lists the formats that WriteFile accepts.
func WritableFormats() []Format {
	return []Format{Word2Vec, Word2VecBinary, GloVe, CSV, JSONLines, NumPy, Coder}
}

// ParseFormat returns the writable format called name. It ignores case and
// punctuation, and knows aliases such as "bin", "ndjson" and "numpy".
func ParseFormat(name string) (Format, error) {
	plain := strings.NewReplacer("-", "", "_", "", " ", "", ".", "", "/", "").Replace(strings.ToLower(name))
	if format, ok := formatsByName[plain]; ok {
		return format, nil
	}
	return "", unwritableFormatError(name)
}

// FormatForPath returns the writable format that path's extension suggests, looking past a final ".gz" or ".zst".
func FormatForPath(path string) (Format, bool) {
	format, ok := formatsByExtension[strings.ToLower(filepath.Ext(base.TrimCompression(path)))]
	return format, ok
}

func unwritableFormatError(name string) error {
	var names []string
	for _, format := range WritableFormats() {
		names = append(names, string(format))
	}
	return base.Errorf(ErrFormat, "cannot write the format %q; choose one of %s", name, strings.Join(names, ", "))
}
