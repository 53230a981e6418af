package modelcmd

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/prose"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/store"
	"github.com/cluedb/cluedb/store/vecfile"
)

var importStatement = stmt.Statement{
	Verb: "IMPORT", Parse: parseImport,
	Help: stmt.Help{
		Summary: "Load a file of vectors as a model, and use it.",
		Syntax:  "IMPORT 'file'|STDIN AS name [LIMIT n] [MEMBER 'x'] [LANGUAGE en] [NO INDEX] [REPLACE]",
		About: "The format is told from the content: word2vec, GloVe, fastText, CSV, JSON Lines, NumPy, safetensors " +
			"or a coder/hnsw graph, plain or compressed. `LIMIT` keeps the first rows. `MEMBER` picks a file in an " +
			"archive. `LANGUAGE` keeps one language of a ConceptNet file. `NO INDEX` skips the graph, which takes " +
			"most of the time. The model appears whole or not at all.",
		Examples: []string{"IMPORT 'vectors.txt' AS mine", "IMPORT 'vectors.txt' AS mine LIMIT 2 NO INDEX REPLACE"},
		Fields:   "No rows. Summary: `model`, `words`, `dimensions`, `format`, `duplicates`, `zero_vectors`.",
	},
}

// An importer holds the clauses that IMPORT and PULL share.
type importer struct {
	name, member, language syntax.Word
	limit                  int
	noIndex, replace       bool
}

func (im *importer) parseClauses(p *syntax.Parser) {
	p.Clauses(stmt.WordClause(p, "AS", "a name", &im.name), stmt.CountClause(p, "LIMIT", 1, &im.limit),
		stmt.WordClause(p, "MEMBER", "a member's name", &im.member),
		stmt.WordClause(p, "LANGUAGE", "a language such as en", &im.language),
		stmt.FlagClause("NO INDEX", &im.noIndex), stmt.FlagClause("REPLACE", &im.replace))
}

// import = input { "AS" name | "LIMIT" count | "MEMBER" name | "LANGUAGE" code | "NO INDEX" | "REPLACE" }
func parseImport(p *syntax.Parser) stmt.Action {
	in, im := stmt.ParseInput(p), new(importer)
	im.parseClauses(p)
	if im.name.Text == "" {
		p.Lacks("IMPORT needs a name for the model: add AS and one")
	}
	if strings.Contains(in.Text, "://") || strings.HasPrefix(in.Text, "hf:") {
		p.FailAt(in.Span, "IMPORT reads files; PULL downloads from an address")
	}
	return stmt.Writing(func(c *stmt.Call, st *store.Store) (*stmt.Result, error) {
		return im.load(c, st, in.Word, func(opts vecfile.Options) (*vecfile.Reader, error) {
			return c.Host.OpenVectors(c.Ctx, in, opts)
		})
	})
}

type opener = func(vecfile.Options) (*vecfile.Reader, error)

// A blamedReader blames the file for its errors, to tell them from the store's.
type blamedReader struct {
	*vecfile.Reader
	file syntax.Word
}

func (r blamedReader) Read() (string, []float32, error) {
	word, vector, err := r.Reader.Read()
	if err != nil && !errors.Is(err, io.EOF) {
		err = errs.InFile(r.file, err)
	}
	return word, vector, err
}

func (im *importer) load(c *stmt.Call, st *store.Store, file syntax.Word, open opener) (*stmt.Result, error) {
	reader, err := open(vecfile.Options{
		Member: im.member.Text, Language: im.language.Text, Limit: im.limit, Progress: c.ByteCounter("reading"),
	})
	if err != nil {
		return nil, errs.InFile(file, err)
	}
	defer reader.Close()
	imported, err := im.write(c, st, blamedReader{reader, file})
	if err != nil {
		return nil, err
	}
	c.Warnings = append(c.Warnings, reader.Warnings()...)
	if imported.Duplicates > 0 {
		c.Warn("skipped %s of words that came before", prose.Count(imported.Duplicates, "duplicate"))
	}
	if imported.ZeroVectors > 0 {
		c.Warn("kept %s, which no search finds", prose.Count(imported.ZeroVectors, "zero vector"))
	}
	if imported.Alphabetical {
		c.Warn("the words are in alphabetical order, so rank does not mean frequency")
	}
	result := useModel(c, "Imported", imported.Info)
	result.Note("format", string(reader.Format()), "duplicates", imported.Duplicates,
		"zero_vectors", imported.ZeroVectors)
	return result, nil
}

// write makes the model of some rows.
func (im *importer) write(c *stmt.Call, st *store.Store, rows store.Source) (store.ImportReport, error) {
	imported, err := st.Import(c.Ctx, im.name.Text, rows,
		store.ImportOptions{Replace: im.replace, NoIndex: im.noIndex, Progress: c.Counter("indexing")})
	if errors.Is(err, store.ErrModelExists) {
		err = im.taken()
	}
	return imported, err
}

func (im *importer) taken() error {
	message := fmt.Sprintf("model %q already exists; add REPLACE, or pick another name with AS", im.name.Text)
	return errs.At(im.name.Span, &errs.Error{Code: errs.CodeModelExists, Message: message, Err: store.ErrModelExists})
}
