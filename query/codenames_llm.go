package query

import (
	"context"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/codenames"
	"github.com/cluedb/cluedb/solve/llm"
)

const llmKeyVariable = "CLUEDB_LLM_KEY"

func parseEndpoint(p *syntax.Parser) any {
	word := p.Word("an address")
	switch address, err := url.Parse(word.Text); {
	case word.Text == "":
	case err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https":
		p.FailAt(word.Span, "llm_url must be an address that starts with http:// or https://")
	case address.User != nil:
		p.FailAt(word.Span, "llm_url takes no name or password, as settings are shown; put the key in %s", llmKeyVariable)
	}
	return word.Text
}

func (c *call) languageModel() (codenames.Strategy, error) {
	address := llmURLSetting.in(c.Session)
	if address == "" {
		return nil, invalid("the llm strategy needs an endpoint: SET llm_url 'http://…' and SET llm_model, with any key in %s", llmKeyVariable).because(llm.ErrNotConfigured)
	}
	return llm.Strategy{
		URL: address, Model: llmModelSetting.in(c.Session), Key: llmKey(address),
		Timeout:  time.Duration(llmTimeoutSetting.in(c.Session) * float64(time.Second)),
		Attempts: llmAttemptsSetting.in(c.Session), Fallback: c.human(),
		Warn: func(warning string) { c.warn("%s", warning) },
	}, nil
}

// llmKey returns the key for an endpoint. OpenAI's variable is often set for other
// programs, so its key goes to no one else.
func llmKey(address string) string {
	key := os.Getenv(llmKeyVariable)
	if u, err := url.Parse(address); key == "" && err == nil && u.Scheme == "https" && strings.EqualFold(u.Hostname(), "api.openai.com") {
		key = os.Getenv("OPENAI_API_KEY")
	}
	return strings.TrimSpace(key)
}

// fallbacks counts the turns that another strategy played for the language model,
// which a measurement would otherwise put down to that model.
type fallbacks struct{ atomic.Int64 }

// strategy is [call.strategy] for turns that run side by side.
func (f *fallbacks) strategy(c *call, name string) (codenames.Strategy, error) {
	strategy, err := c.strategy(name)
	if model, ok := strategy.(llm.Strategy); ok {
		model.Fallback, model.Warn = standIn{model.Fallback, f}, nil
		return model, nil
	}
	return strategy, err
}

func (f *fallbacks) report(c *call, result *Result) {
	n := int(f.Load())
	if result.note("llm_fallbacks", n); n > 0 {
		c.warn("the language model gave no usable answer %s, and the figures include what human did in its place", counted(n, "time"))
	}
}

type standIn struct {
	strategy codenames.Strategy
	count    *fallbacks
}

func (s standIn) Clues(ctx context.Context, space *solve.Space, req codenames.Request) ([]codenames.Clue, error) {
	s.count.Add(1)
	return s.strategy.Clues(ctx, space, req)
}

func (s standIn) Guess(ctx context.Context, space *solve.Space, turn codenames.Turn) ([]codenames.Guess, error) {
	s.count.Add(1)
	return s.strategy.Guess(ctx, space, turn)
}
