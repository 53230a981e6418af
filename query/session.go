// Package query runs cluedb's language: text in, typed results out.
//
// A [Session] runs statements against a store and remembers the model in use,
// the settings and the games. A [Script] splits a stream into statements. The
// package prints nothing.
//
// Neither is safe for concurrent use, but any number of sessions can share a store.
package query

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"time"

	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/store"
)

// Options configure a [Session]. The zero value works on the store's own models.
type Options struct {
	// Model is the model to start with. Empty means "starter".
	Model string
	// Starter, unless nil, installs the model "starter" when it is first needed.
	Starter Installer
	// Format is the first value of the setting "format". Empty means "table".
	Format string
	// Game is the name to keep games under, in DataDir. With none, only an
	// interactive session keeps its games.
	Game string
	// Interactive says that a person types the statements.
	Interactive bool
	// Stdin, unless nil, is what STDIN stands for.
	Stdin io.Reader
	// DataDir is the folder for unfinished downloads and for games, usually the
	// store's. If it is empty they are not kept.
	DataDir string
	// Progress, unless nil, is told how long statements are getting on, by one
	// goroutine at a time.
	Progress func(Progress)
}

// Progress is the state of one task of a statement.
type Progress struct {
	Task        string
	Done, Total int64 // Total is -1 if unknown
	Bytes       bool  // whether they count bytes
}

// A Session runs one statement at a time. For concurrent use, give each goroutine
// its own; they can share a store.
type Session struct {
	store    *store.Store
	opts     Options
	model    string
	settings map[string]any
	views    map[string]*view
	games    keptGames
	// gamesUnkept is set once saving the games has failed at the prompt.
	gamesUnkept bool
	play        play
	// spare holds the built-in model when the store cannot take it.
	spare *store.Store
}

// NewSession returns a session on st, which stays the caller's to close.
func NewSession(st *store.Store, opts Options) *Session {
	s := &Session{
		store: st, opts: opts, model: cmp.Or(opts.Model, starterName),
		settings: map[string]any{}, views: map[string]*view{},
	}
	if opts.Format != "" {
		s.settings[formatSetting.name] = opts.Format
	}
	return s
}

// Close releases what the session holds.
func (s *Session) Close() error {
	if s.spare != nil {
		return s.spare.Close()
	}
	return nil
}

// Model returns the name of the model in use.
func (s *Session) Model() string { return s.model }

// Format returns the setting "format": one of [Formats].
func (s *Session) Format() string { return formatSetting.in(s) }

// Quote returns word as it must be written in a statement to be read as one word, whatever
// it holds. No statement can hold a word with a line break: it is a syntax error.
func Quote(word string) string { return syntax.Quote(word) }

// Exec runs one statement. Its error is an [*Error].
func (s *Session) Exec(ctx context.Context, text string) (*Result, error) {
	return s.Run(ctx, Source{Text: text, Line: 1, Column: 1})
}

// Run is [Session.Exec] for a statement of a script, whose errors are placed by
// the script's lines.
func (s *Session) Run(ctx context.Context, src Source) (result *Result, err error) {
	defer func() {
		// A fault of ours should not cost someone their prompt and their game.
		if cause := recover(); cause != nil {
			result, err = nil, &Error{Code: CodeInternal, Message: fmt.Sprint("internal error, please report it: ", cause)}
		}
	}()
	run, err := parse(src.Text)
	if err == nil {
		err = ctx.Err()
	}
	c := &call{Session: s, ctx: ctx, lastStep: time.Now()}
	if err == nil {
		result, err = run(c)
	}
	if err != nil {
		return nil, Classify(err).blameEncoding(src.Text).locate(src)
	}
	result.Warnings = c.warnings
	return result, nil
}
