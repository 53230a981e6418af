package modelcmd

import (
	"cmp"
	"context"
	"errors"
	"io"
	"maps"

	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/store"
)

// embedBatch is how many texts an embedder gets at once.
const embedBatch = 256

// embedding returns the rows of a file, with vectors made of their texts.
func (im *importer) embedding(c *stmt.Call, file blamedReader) (*embeddedRows, error) {
	target, _ := findModel(c, im.name.Text)
	rows := &embeddedRows{ctx: c.Ctx, file: file, appending: im.append && target.Words > 0}
	name, using := c.Model(), im.using
	switch {
	case rows.appending && using.Text != "" && target.TextModel != "" && using.Text != target.TextModel:
		return nil, errs.InvalidAt(using.Span, "the texts of %s were embedded with %s", target.Name, target.TextModel)
	case rows.appending:
		name = target.Name // New vectors must be comparable with the old.
	case using.Text != "":
		name = using.Text
	case c.Embedder != nil:
		rows.TextEmbedder = c.OwnEmbedder()
		return rows, nil
	}
	v, err := c.View(name)
	// An import leaves its model in use, so a script's second run starts from a model of records.
	if err == nil && !rows.appending && using.Text == "" && v.Info().TextModel == "" && !v.HasWords() {
		v, err = c.View(stmt.Starter)
	}
	if err != nil {
		return nil, errs.Blame(using.Span, err)
	}
	rows.TextEmbedder, err = c.EmbedderFor(v, using)
	if err == nil && rows.wordModel() == im.name.Text && im.replace {
		return nil, errs.InvalidAt(im.name.Span, "%s would replace the word model that embeds it", im.name.Text)
	}
	return rows, err
}

// wordModel names the model that embeds the texts, or none for the program's embedder.
func (r *embeddedRows) wordModel() string {
	if r.Words == nil {
		return ""
	}
	return r.Words.Info().Name
}

// warnOfDependents tells which models' texts were embedded with one that has just been replaced or dropped.
func warnOfDependents(c *stmt.Call, name string) {
	models, _ := c.ListModels() // The statement has succeeded, with or without this.
	for _, m := range models {
		if m.TextModel == name && m.Name != name {
			c.Warn("the texts of %s were embedded with %s; unless that gets the same vectors again, import them "+
				"again before you search them with TEXT", m.Name, name)
		}
	}
}

// embeddedRows is a source that embeds texts in batches, as an embedder may send a request for each.
type embeddedRows struct {
	stmt.TextEmbedder
	ctx   context.Context
	file  blamedReader
	batch []store.Record
	last  store.Record

	appending        bool // to a model that has records
	read, understood bool // any text so far
}

func (r *embeddedRows) Read() (string, []float32, error) {
	if len(r.batch) == 0 {
		if err := r.fill(); err != nil {
			return "", nil, err
		}
	}
	r.last, r.batch = r.batch[0], r.batch[1:]
	return r.last.Key, r.last.Vector, nil
}

func (r *embeddedRows) fill() error {
	var texts []string
	for len(texts) < embedBatch {
		key, _, err := r.file.Read()
		ended := errors.Is(err, io.EOF)
		if ended && len(texts) > 0 {
			break
		}
		switch {
		case ended && r.read && !r.understood:
			return errs.Invalid("%s knows no word of any text; USING names another word model",
				cmp.Or(r.wordModel(), "the embedder"))
		case err != nil:
			return err
		case r.appending && r.file.NumbersRows():
			return errs.Invalid("the file has no column of ids, and its rows' numbers as keys would overwrite other " +
				"records; choose a column with KEY")
		}
		texts = append(texts, r.file.Text())
		r.batch = append(r.batch, store.Record{Key: key, Fields: maps.Clone(r.file.Fields())})
	}
	vectors, err := r.Embed(r.ctx, texts)
	if err != nil {
		return err
	}
	for i, vector := range vectors {
		r.batch[i].Vector = vector
		r.read, r.understood = true, r.understood || solve.Length(vector) > 0
	}
	return nil
}

func (r *embeddedRows) Fields() map[string]any { return r.last.Fields }

func (r *embeddedRows) FieldNames() []string { return r.file.FieldNames() }
