// Package query runs cluedb's language: text in, typed results out.
//
// A [Session] runs statements against a store and remembers the model in use,
// the settings and the games. A [Script] splits a stream into statements. The
// package prints nothing.
//
// Neither is safe for concurrent use, but any number of sessions can share a store.
// To run statements that you do not trust, see [Options.Restricted].
package query

import (
	"context"
	"errors"
	"fmt"
	"maps"

	"github.com/dustin/go-humanize"

	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/host"
	"github.com/cluedb/cluedb/query/internal/saves"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/store"
)

// A Session runs one statement at a time. For concurrent use, give each goroutine
// its own; they can share a store.
type Session struct {
	*state
	params Params
}

// state is what a session shares with those that [Session.With] makes of it.
type state struct {
	opts     Options
	host     host.Host
	models   *stmt.Models
	settings stmt.Settings
	games    saves.Games
	play     stmt.Play
}

// NewSession returns a session on st, which stays the caller's to close.
func NewSession(st *store.Store, opts Options) *Session {
	opts = opts.withDefaults()
	h := host.Host{NoFiles: opts.NoFiles, NoNetwork: opts.NoNetwork, DataDir: opts.DataDir}
	h.Stdin, h.Stdout = opts.Stdin, opts.Stdout
	return &Session{params: opts.Params, state: &state{
		opts:     opts,
		host:     h,
		models:   stmt.NewModels(st, opts.Model, opts.Starter, opts.NoWrites),
		settings: stmt.Settings{formatSetting.Name: opts.Format},
		games:    saves.Games{File: h.GameFile(opts.Game), BestEffort: opts.Interactive},
	}}
}

// Params are the values of parameters, by name. In a statement "$name" then stands for its value,
// which is never read as syntax. A string is text or a word, a number and a bool are themselves,
// nil is NULL, a slice of floats is a vector, and any other slice is a list with its parentheses.
type Params map[string]any

// With returns the same session with more parameters:
//
//	session.With(query.Params{"word": word, "n": 3}).Exec(ctx, "NEAR $word LIMIT $n")
func (s *Session) With(params Params) *Session {
	all := Params{}
	maps.Copy(all, s.params)
	maps.Copy(all, params)
	return &Session{s.state, all}
}

// Close releases what the session holds.
func (s *Session) Close() error { return s.models.Close() }

// Model returns the name of the model in use.
func (s *Session) Model() string { return s.models.Model() }

// Format returns the setting "format": one of [Formats].
func (s *Session) Format() string { return s.settings[formatSetting.Name].(string) }

// Quote returns word as it must be written in a statement to be read as one word, whatever
// it holds. No statement can hold a word with a line break: it is a syntax error.
func Quote(word string) string { return syntax.Quote(word) }

// Exec runs one statement. Its error is an [*Error].
func (s *Session) Exec(ctx context.Context, text string) (*Result, error) {
	return s.Run(ctx, Source{Text: text, Line: 1, Column: 1})
}

// Run is [Session.Exec] for a statement of a script, whose errors are placed by
// the script's lines.
func (s *Session) Run(ctx context.Context, src Source) (*Result, error) {
	return s.Stream(ctx, src, nil)
}

// Stream is [Session.Run] for results that may be too large to hold. It calls emit on each
// row, and returns the result without its rows. SELECT computes a row only when emit has
// taken the one before, so a statement can fail after some rows. An error from emit ends it,
// and is the cause of the one returned. emit may keep its row, but must not use the session.
//
// The result keeps its rows if emit is nil, and under PLOT, which the caller has yet to draw.
// Under [Options.MaxResultBytes] the rows are gathered first, so that too many are refused whole.
func (s *Session) Stream(ctx context.Context, src Source, emit func(Fields) error) (result *Result, err error) {
	defer func() {
		// A bug in one statement should not end the host program or a person's game.
		if cause := recover(); cause != nil {
			message := fmt.Sprint("internal error, please report it: ", cause)
			result, err = nil, &Error{Code: CodeInternal, Message: message}
		}
	}()
	c, done := s.begin(ctx)
	defer done()
	result, err = s.run(ctx, c, src.Text, emit)
	if err == nil {
		return result, nil
	}
	if errors.Is(context.Cause(c.Ctx), errTimeout) {
		err = errs.Limit("this session stops a statement after %v", s.opts.Timeout)
	}
	return nil, src.locate(Classify(err))
}

var errTimeout = errors.New("out of time")

// begin returns a call under the session's time limit.
func (s *Session) begin(ctx context.Context) (c *stmt.Call, done func()) {
	if s.opts.Timeout <= 0 {
		return s.newCall(ctx), func() {}
	}
	ctx, cancel := context.WithCancelCause(ctx)
	c = s.newCall(ctx)
	stop := c.LimitTime(s.opts.Timeout, func() { cancel(errTimeout) })
	return c, func() {
		stop()
		cancel(nil)
	}
}

func (s *Session) newCall(ctx context.Context) *stmt.Call {
	c := &stmt.Call{
		Ctx: ctx, Models: s.models, Settings: s.settings, Host: s.host,
		Interactive: s.opts.Interactive, Progress: s.opts.Progress, Embedder: s.opts.Embedder,
	}
	c.Games = s.games.Begin(ctx, c.Warn)
	return c
}

func (s *Session) run(ctx context.Context, c *stmt.Call, text string, emit func(Fields) error) (*Result, error) {
	action, err := lang.parse(text, s.params)
	if err != nil {
		return nil, err
	}
	if err := c.Ctx.Err(); err != nil {
		return nil, err
	}
	answer, err := action(c)
	if err != nil {
		return nil, err
	}
	if c.Play != nil {
		s.play = c.Play
	}
	most := s.opts.MaxResultBytes
	if c.Changed() {
		// Failing now would tell the caller that nothing has changed.
		ctx, most = context.WithoutCancel(ctx), 0
	}
	keep := emit == nil || answer.Plot != nil
	if keep || most > 0 {
		if err := gather(answer, most); err != nil {
			return nil, err
		}
	}
	if !keep {
		err := answer.EachRow(func(row []any) error {
			if err := ctx.Err(); err != nil {
				return err
			}
			return emit(stmt.NameRow(answer.Columns, row))
		})
		if err != nil {
			return nil, err
		}
		answer.Rows = nil
	}
	result := publish(answer)
	result.Warnings = c.Warnings
	return result, nil
}

// gather puts all of a result's rows into its Rows. If most is positive, it refuses more
// than that many bytes of them in JSON.
func gather(r *stmt.Result, most int) error {
	var rows [][]any
	size := 0
	err := r.EachRow(func(row []any) error {
		rows = append(rows, row)
		if most <= 0 {
			return nil
		}
		encoded, err := stmt.NameRow(r.Columns, row).MarshalJSON()
		size += len(encoded) + len(",")
		if size > most {
			return errs.Limit("this session returns at most %s of rows; ask for fewer with LIMIT",
				humanize.IBytes(uint64(most)))
		}
		return err
	})
	r.Rows, r.Stream = rows, nil
	return err
}
