package modelcmd

import (
	"errors"
	"fmt"
	"io"
	"slices"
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
		Syntax: "IMPORT 'file'|STDIN AS name [LIMIT n] [MEMBER 'x'] [LANGUAGE en] [NO INDEX]\n" +
			"       [KEY column] [VECTOR (column, …) | TEXT column [USING model]] [FIELDS (column, …)]\n" +
			"       [REPLACE | APPEND | IF NOT EXISTS]",
		About: "The format is told from the content: word2vec, GloVe, fastText, CSV, JSON Lines, NumPy, safetensors " +
			"or a coder/hnsw graph, plain or compressed. `LIMIT` keeps the first rows. `MEMBER` picks a file in an " +
			"archive. `LANGUAGE` keeps one language of a ConceptNet file. `NO INDEX` skips the graph, which takes " +
			"most of the time. The model appears whole or not at all.\n\n" +
			"In CSV and JSON Lines, `KEY` and `VECTOR` choose those columns, and the others become fields unless " +
			"`FIELDS` lists the ones to keep. `TEXT` makes the vectors by embedding a column, with the word model " +
			"that `USING` names or else the one in use. After `KEY` or `TEXT`, searches look keys up exactly.\n\n" +
			"If the model exists, `REPLACE` replaces it, `APPEND` adds the rows and overwrites those with the same " +
			"keys, and `IF NOT EXISTS` just uses it.",
		Examples: []string{
			"IMPORT 'notes.csv' AS notes TEXT body; NEAR TEXT 'a sick pet' LIMIT 1",
			"IMPORT 'films.csv' AS films KEY id VECTOR (x, y, z) FIELDS (title, year) APPEND",
			"IMPORT 'vectors.txt' AS mine", "IMPORT 'vectors.txt' AS mine LIMIT 2 NO INDEX REPLACE",
		},
		Fields: "No rows. Summary: `model`, `words`, `dimensions`, `format`, `duplicates`, `zero_vectors`; under " +
			"`APPEND` also `inserted` and `overwritten`. If `IF NOT EXISTS` finds the model: as for `USE`, with " +
			"`existed`.",
	},
}

// An importer holds the clauses that IMPORT and PULL share.
type importer struct {
	name, member, language syntax.Word
	key, text, using       syntax.Word
	vector, fields         *[]string // nil without their clauses
	limit                  int
	noIndex                bool
	// At most one of these says what to do if the model exists.
	replace, append, ifNew bool
}

func (im *importer) parseClauses(p *syntax.Parser) {
	columns := func(keyword string, names **[]string) syntax.Clause {
		return syntax.Clause{Keywords: keyword, Parse: func() {
			if p.Peek().Is("(") {
				*names = new(syntax.Texts(p.List("a column")))
			} else {
				*names = &[]string{p.Word("a column").Text}
			}
		}}
	}
	start := p.Peek().Start
	p.Clauses(stmt.WordClause(p, "AS", "a name", &im.name), stmt.CountClause(p, "LIMIT", 1, &im.limit),
		stmt.WordClause(p, "MEMBER", "a member's name", &im.member),
		stmt.WordClause(p, "LANGUAGE", "a language such as en", &im.language),
		stmt.FlagClause("NO INDEX", &im.noIndex), stmt.FlagClause("REPLACE", &im.replace),
		stmt.FlagClause("APPEND", &im.append), stmt.FlagClause("IF NOT EXISTS", &im.ifNew),
		stmt.WordClause(p, "KEY", "a column", &im.key), columns("VECTOR", &im.vector), columns("FIELDS", &im.fields),
		stmt.WordClause(p, "TEXT", "a column", &im.text), stmt.WordClause(p, "USING", syntax.ModelSlot, &im.using))
	switch {
	case im.replace && (im.append || im.ifNew) || im.append && im.ifNew:
		p.FailAt(p.Since(start), "give only one of REPLACE, APPEND and IF NOT EXISTS")
	case im.text.Text != "" && im.vector != nil:
		p.FailAt(im.text.Span, "the vectors come from VECTOR or from TEXT, not from both")
	case im.text.Text == "" && im.using.Text != "":
		p.Lacks("USING names the word model that embeds a column, so it needs TEXT and that column")
	}
}

// orExisting wraps an import, which IF NOT EXISTS skips if the model is there.
func (im *importer) orExisting(load func(*stmt.Call, *store.Store) (*stmt.Result, error)) stmt.Action {
	return stmt.Writing(func(c *stmt.Call, st *store.Store) (*stmt.Result, error) {
		if im.ifNew && im.exists(c) {
			return useExisting(c, im.name.Text)
		}
		result, err := load(c, st)
		if im.ifNew && errors.Is(err, store.ErrModelExists) {
			return useExisting(c, im.name.Text) // The name came from the source, or another process was quicker.
		}
		return result, err
	})
}

func (im *importer) exists(c *stmt.Call) bool {
	_, ok := findModel(c, im.name.Text)
	return ok
}

// findModel takes a store that cannot be read for one without the model, as the write will report it.
func findModel(c *stmt.Call, name string) (store.Info, bool) {
	models, _ := c.ListModels()
	if i := slices.IndexFunc(models, func(m store.Info) bool { return m.Name == name }); i >= 0 {
		return models[i], true
	}
	return store.Info{}, false
}

// import = input { "AS" name | "LIMIT" count | "MEMBER" name | "LANGUAGE" code | "KEY" column | … }
func parseImport(p *syntax.Parser) stmt.Action {
	in, im := stmt.ParseInput(p), new(importer)
	im.parseClauses(p)
	if im.name.Text == "" {
		p.Lacks("IMPORT needs a name for the model: add AS and one")
	}
	if strings.Contains(in.Text, "://") || strings.HasPrefix(in.Text, "hf:") {
		p.FailAt(in.Span, "IMPORT reads files; PULL downloads from an address")
	}
	return im.orExisting(func(c *stmt.Call, st *store.Store) (*stmt.Result, error) {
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
	opts := vecfile.Options{
		Member: im.member.Text, Language: im.language.Text, Limit: im.limit, Progress: c.ByteCounter("reading"),
		Key: im.key.Text, Text: im.text.Text,
	}
	if im.vector != nil {
		opts.Vector = *im.vector
	}
	if im.fields != nil {
		opts.Fields = *im.fields
	}
	if im.append && im.exists(c) {
		// A title such as 1984 is text like the model's others, even if it is alone in its file.
		v, err := c.View(im.name.Text)
		if err != nil {
			return nil, err
		}
		for _, column := range v.Snapshot.Columns() {
			if column.Kind == store.Text {
				opts.AsText = append(opts.AsText, column.Name)
			}
		}
	}
	reader, err := open(opts)
	if err != nil {
		return nil, errs.InFile(file, err)
	}
	defer reader.Close()
	var rows store.Source = blamedReader{reader, file}
	if im.text.Text != "" {
		rows, err = im.embedding(c, blamedReader{reader, file})
		if err != nil {
			return nil, err
		}
	}
	imported, err := im.write(c, st, rows)
	if err != nil {
		return nil, err
	}
	c.Warnings = append(c.Warnings, reader.Warnings()...)
	if imported.Duplicates > 0 {
		c.Warn("skipped %s of words that came before", prose.Count(imported.Duplicates, "duplicate"))
	}
	if imported.ZeroVectors > 0 && im.text.Text != "" {
		c.Warn("kept %s with no known word, which no search finds", prose.Count(imported.ZeroVectors, "text"))
	} else if imported.ZeroVectors > 0 {
		c.Warn("kept %s, which no search finds", prose.Count(imported.ZeroVectors, "zero vector"))
	}
	if imported.Alphabetical && !imported.ExactKeys {
		c.Warn("the words are in alphabetical order, so rank does not mean frequency")
	}
	if im.replace {
		warnOfDependents(c, imported.Name)
	}
	result := useModel(c, "Imported", imported.Info)
	result.Note("format", string(reader.Format()), "duplicates", imported.Duplicates,
		"zero_vectors", imported.ZeroVectors)
	if inserted := imported.Rows - imported.Overwritten; im.append {
		result.Note("inserted", inserted, "overwritten", imported.Overwritten)
		result.Message = fmt.Sprintf("Added %s to %s and overwrote %d; it has %s.", prose.Count(inserted, "new word"),
			imported.Name, imported.Overwritten, prose.Count(imported.Words, "word"))
	}
	if texts, ok := rows.(*embeddedRows); ok && texts.wordModel() != "" {
		result.Message += " The texts were embedded with " + texts.wordModel() + "."
	}
	return result, nil
}

// write makes the model of some rows.
func (im *importer) write(c *stmt.Call, st *store.Store, rows store.Source) (store.ImportReport, error) {
	opts := store.ImportOptions{
		Replace: im.replace, Append: im.append, NoIndex: im.noIndex, Progress: c.Counter("indexing"),
		ExactKeys: im.key.Text != "" || im.text.Text != "",
	}
	if texts, ok := rows.(*embeddedRows); ok {
		opts.TextModel = texts.wordModel()
	}
	imported, err := st.Import(c.Ctx, im.name.Text, rows, opts)
	if errors.Is(err, store.ErrModelExists) {
		err = im.taken()
	}
	return imported, err
}

func (im *importer) taken() error {
	message := fmt.Sprintf("model %q already exists; add REPLACE, or pick another name with AS", im.name.Text)
	return errs.At(im.name.Span, &errs.Error{Code: errs.CodeModelExists, Message: message, Err: store.ErrModelExists})
}
