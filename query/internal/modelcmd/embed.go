package modelcmd

import (
	"context"
	"errors"
	"io"
	"maps"

	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/store"
)

// embedding returns the rows of a file, with vectors made of their texts.
func (im *importer) embedding(c *stmt.Call, file blamedReader) (*embeddedRows, error) {
	// New texts must be embedded as those of the model were, or their vectors would not be comparable.
	like, exists := findModel(c, im.name.Text)
	switch appending := exists && im.append; {
	case appending && im.using.Text != "" && like.TextModel != "" && im.using.Text != like.TextModel:
		return nil, errs.InvalidAt(im.using.Span, "the texts of %s were embedded with %s", like.Name, like.TextModel)
	case !appending:
		// An import leaves its model in use, so the second run of a script starts from that one.
		like, exists = findModel(c, c.Model())
		if !exists || like.TextModel == "" && (like.ExactKeys || like.Words == 0) {
			like = store.Info{Name: stmt.Starter, Words: 1}
		}
	}
	embedder, err := c.EmbedderFor(like, im.using)
	if err != nil {
		return nil, err
	}
	if embedder.Words != nil && embedder.Words.Info().Name == im.name.Text && im.replace {
		return nil, errs.InvalidAt(im.name.Span, "%s would replace the word model that embeds it", im.name.Text)
	}
	return &embeddedRows{TextEmbedder: embedder, ctx: c.Ctx, file: file}, nil
}

// embeddedRows is a source that embeds texts in batches, as an embedder may send a request for each.
type embeddedRows struct {
	stmt.TextEmbedder
	ctx   context.Context
	file  blamedReader
	batch []store.Record
	last  store.Record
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
	const batchSize = 256
	var texts []string
	for len(texts) < batchSize {
		key, _, err := r.file.Read()
		if errors.Is(err, io.EOF) && len(texts) > 0 {
			break
		} else if err != nil {
			return err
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
	}
	return nil
}

func (r *embeddedRows) Fields() map[string]any { return r.last.Fields }

func (r *embeddedRows) FieldNames() []string { return r.file.FieldNames() }
