package codenamescmd

import (
	"context"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/host"
	"github.com/cluedb/cluedb/query/internal/prose"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/codenames"
	"github.com/cluedb/cluedb/solve/llm"
)

func parseEndpoint(p *syntax.Parser) any {
	word := p.Word("an address")
	switch address, err := url.Parse(word.Text); {
	case word.Text == "":
	case err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https":
		p.FailAt(word.Span, "llm_url must be an address that starts with http:// or https://")
	case address.User != nil:
		p.FailAt(word.Span, "llm_url takes no name or password, as settings are shown; put the key in %s",
			host.LLMKeyVariable)
	}
	return word.Text
}

func languageModel(c *stmt.Call) (codenames.Strategy, error) {
	model, err := c.Host.LanguageModel(llmURLSetting.In(c))
	if err != nil {
		return nil, err
	}
	if model.URL == "" {
		return nil, errs.Because(llm.ErrNotConfigured, errs.Invalid("the llm strategy needs an endpoint: "+
			"SET llm_url 'http://…' and SET llm_model, with any key in %s", host.LLMKeyVariable))
	}
	model.Model, model.Attempts = llmModelSetting.In(c), llmAttemptsSetting.In(c)
	model.Timeout = time.Duration(llmTimeoutSetting.In(c) * float64(time.Second))
	model.Fallback, model.Warn = newHuman(c), func(warning string) { c.Warn("%s", warning) }
	return model, nil
}

// fallbacks counts the turns that another strategy played for the language model,
// which a measurement would otherwise credit to that model.
type fallbacks struct{ atomic.Int64 }

// strategy is [newStrategy] for turns that run concurrently.
func (f *fallbacks) strategy(c *stmt.Call, name string) (codenames.Strategy, error) {
	strategy, err := newStrategy(c, name)
	if model, ok := strategy.(llm.Strategy); ok {
		model.Fallback, model.Warn = countingFallback{model.Fallback, f}, nil
		return model, nil
	}
	return strategy, err
}

func (f *fallbacks) report(c *stmt.Call, result *stmt.Result) {
	n := int(f.Load())
	result.Note("llm_fallbacks", n)
	if n > 0 {
		c.Warn("the language model gave no usable answer %s, and the figures include what human did in its place",
			prose.Count(n, "time"))
	}
}

type countingFallback struct {
	strategy codenames.Strategy
	count    *fallbacks
}

func (s countingFallback) Clues(
	ctx context.Context, space *solve.Space, req codenames.Request,
) ([]codenames.Clue, error) {
	s.count.Add(1)
	return s.strategy.Clues(ctx, space, req)
}

func (s countingFallback) Guess(
	ctx context.Context, space *solve.Space, turn codenames.Turn,
) ([]codenames.Guess, error) {
	s.count.Add(1)
	return s.strategy.Guess(ctx, space, turn)
}
