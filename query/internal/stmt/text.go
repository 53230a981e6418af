package stmt

import (
	"cmp"
	"context"
	"fmt"

	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/prose"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/store"
)

// A TextEmbedder embeds text for one model.
type TextEmbedder struct {
	Embed solve.Embedder
	// Words is the word model that does it, or nil if the program's own embedder does.
	Words *View
}

// HasWords reports whether a model's keys seem to be words, as opposed to the ids of records.
func (v *View) HasWords() bool {
	info := v.Info()
	return info.Words > 0 && !info.ExactKeys && (info.ByFrequency || len(v.Snapshot.Columns()) == 0)
}

// EmbedderFor returns what embeds text for a model: the word model that using names or that
// embedded the model, else the program's embedder, else the model's own words.
func (c *Call) EmbedderFor(of *View, using syntax.Word) (TextEmbedder, error) {
	model := of.Info()
	name := cmp.Or(using.Text, model.TextModel)
	switch {
	case name == "" && c.Embedder != nil:
		return c.OwnEmbedder(), nil
	case name == "" && !of.HasWords():
		return TextEmbedder{}, errs.Invalid("model %s has no words to embed a text with; if its vectors come from a "+
			"word model, name that with USING, as in TEXT … USING starter", model.Name)
	}
	v, err := c.View(cmp.Or(name, model.Name))
	if err != nil {
		e := errs.At(using.Span, errs.Classify(err))
		if using.Text == "" && name != "" {
			e.Message = fmt.Sprintf("the texts of %s were embedded with %s: %s", model.Name, name, e.Message)
		}
		return TextEmbedder{}, e
	}
	return TextEmbedder{v.EmbedAll, v}, nil
}

// OwnEmbedder returns the program's embedder, which it must have.
func (c *Call) OwnEmbedder() TextEmbedder { return TextEmbedder{Embed: c.checkedEmbedder} }

func (c *Call) checkedEmbedder(ctx context.Context, texts []string) ([][]float32, error) {
	vectors, err := c.Embedder(ctx, texts)
	if err != nil {
		return nil, fmt.Errorf("the embedder failed: %w", err)
	}
	if len(vectors) != len(texts) {
		return nil, fmt.Errorf("the embedder gave %d vectors for %s", len(vectors), prose.Count(len(texts), "text"))
	}
	return vectors, nil
}

// Embed returns the vector of a TEXT term. If the model's own words made it, those are its keys.
func (c *Call) Embed(v *View, text syntax.Term) (solve.Term, error) {
	embedder, err := c.EmbedderFor(v, text.Using)
	if err != nil {
		return solve.Term{}, errs.Blame(text.Span, err)
	}
	term := solve.Term{Typed: text.Text}
	if embedder.Words != nil && embedder.Words.Info().Name == v.Info().Name {
		term = v.Embed(text.Text)
	} else {
		vectors, err := embedder.Embed(c.Ctx, []string{text.Text})
		if err != nil {
			return term, errs.Blame(text.Span, err)
		}
		term.Vector = vectors[0]
	}
	if solve.Length(term.Vector) == 0 {
		knower := "the embedder"
		if embedder.Words != nil {
			knower = "model " + embedder.Words.Info().Name
		}
		message := fmt.Sprintf("%s knows no word of %.60q", knower, text.Text)
		return term, errs.At(text.Span,
			&errs.Error{Code: errs.CodeUnknownWord, Err: store.ErrNotFound, Message: message})
	}
	return term, v.CheckWidth(term.Vector, text.Span)
}
