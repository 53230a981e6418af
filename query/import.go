package query

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/store"
	"github.com/cluedb/cluedb/store/vecfile"
)

var importStatement = statement{
	verb: "IMPORT", parse: parseImport,
	help: help{
		summary: "Load a file of vectors as a model, and use it.",
		syntax:  "IMPORT 'file'|STDIN AS name [LIMIT n] [MEMBER 'x'] [LANGUAGE en] [NO INDEX] [REPLACE]",
		about: "The format is told from the content: word2vec, GloVe, fastText, CSV, JSON Lines, NumPy, safetensors or a " +
			"coder/hnsw graph, plain or compressed. `LIMIT` keeps the first rows. `MEMBER` picks a file in an archive. " +
			"`LANGUAGE` keeps one language of a ConceptNet file. `NO INDEX` skips the graph, which takes most of the time. " +
			"The model appears whole or not at all.",
		examples: []string{"IMPORT 'vectors.txt' AS mine", "IMPORT 'vectors.txt' AS mine LIMIT 2 NO INDEX REPLACE"},
		fields:   "No rows. Summary: `model`, `words`, `dimensions`, `format`, `duplicates`, `zero_vectors`.",
	},
}

// An importer holds the clauses that IMPORT and PULL share.
type importer struct {
	name, member, language syntax.Word
	limit                  int
	noIndex, replace       bool
}

func (im *importer) parseClauses(p *syntax.Parser) {
	p.Clauses(wordClause(p, "AS", "a name", &im.name), countClause(p, "LIMIT", 1, &im.limit),
		wordClause(p, "MEMBER", "a member's name", &im.member), wordClause(p, "LANGUAGE", "a language such as en", &im.language),
		flagClause("NO INDEX", &im.noIndex), flagClause("REPLACE", &im.replace))
}

// import = input { "AS" name | "LIMIT" count | "MEMBER" name | "LANGUAGE" code | "NO INDEX" | "REPLACE" }
func parseImport(p *syntax.Parser) action {
	in, im := parseInput(p), new(importer)
	if im.parseClauses(p); im.name.Text == "" {
		p.Lacks("IMPORT needs a name for the model: add AS and one")
	}
	if strings.Contains(in.Text, "://") || strings.HasPrefix(in.Text, "hf:") {
		p.FailAt(in.Span, "IMPORT reads files; PULL downloads from an address")
	}
	return func(c *call) (*Result, error) { return im.load(c, in) }
}

func (im *importer) open(c *call, in input) (*vecfile.Reader, error) {
	opts := vecfile.Options{Member: im.member.Text, Language: im.language.Text, Limit: im.limit, Progress: c.progress("reading", true)}
	if !in.stdin {
		return vecfile.Open(c.ctx, expandHome(in.Text), opts)
	}
	stdin, err := c.stdin(in)
	if err != nil {
		return nil, err
	}
	return vecfile.NewReader(c.ctx, stdin, opts)
}

// A blamedReader tells the faults of a file from those of the store.
type blamedReader struct {
	*vecfile.Reader
	file syntax.Word
}

func (r blamedReader) Read() (string, []float32, error) {
	word, vector, err := r.Reader.Read()
	if err != nil && !errors.Is(err, io.EOF) {
		err = fileError(r.file, err)
	}
	return word, vector, err
}

func (im *importer) load(c *call, in input) (*Result, error) {
	reader, err := im.open(c, in)
	if err != nil {
		return nil, fileError(in.Word, err)
	}
	defer reader.Close()
	imported, err := im.write(c, blamedReader{reader, in.Word})
	if err != nil {
		return nil, err
	}
	c.warnings = append(c.warnings, reader.Warnings()...)
	if imported.Duplicates > 0 {
		c.warn("skipped %s of words that came before", counted(imported.Duplicates, "duplicate"))
	}
	if imported.ZeroVectors > 0 {
		c.warn("kept %s, which no search finds", counted(imported.ZeroVectors, "zero vector"))
	}
	if imported.Alphabetical {
		c.warn("the words are in alphabetical order, so rank does not mean frequency")
	}
	result := c.use("Imported", imported.Info)
	result.note("format", string(reader.Format()))
	result.note("duplicates", imported.Duplicates)
	result.note("zero_vectors", imported.ZeroVectors)
	return result, nil
}

// write makes the model of some rows.
func (im *importer) write(c *call, rows store.Source) (store.ImportReport, error) {
	imported, err := c.store.Import(c.ctx, im.name.Text, rows,
		store.ImportOptions{Replace: im.replace, NoIndex: im.noIndex, Progress: c.counter("indexing")})
	if errors.Is(err, store.ErrModelExists) {
		err = im.taken()
	}
	return imported, err
}

func (im *importer) taken() error {
	message := fmt.Sprintf("model %q already exists; add REPLACE, or pick another name with AS", im.name.Text)
	return (&Error{Code: CodeModelExists, Message: message, Err: store.ErrModelExists}).at(im.name.Span)
}
