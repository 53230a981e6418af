package query

import (
	"cmp"
	"context"
	"io"
	"time"

	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/store"
)

// Options configure a [Session]. The zero value works on the store's own models, with no restrictions.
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
	// Stdout, unless nil, is what STDOUT stands for.
	Stdout io.Writer
	// Params are parameters for every statement; [Session.With] adds more.
	Params Params
	// Embedder, unless nil, embeds TEXT in place of a mean of word vectors. A model that was
	// embedded with a word model keeps to that, as other vectors would not be comparable.
	Embedder solve.Embedder
	// DataDir is the folder for unfinished downloads and for games, usually the
	// store's. If it is empty they are not kept.
	DataDir string
	// Progress, unless nil, receives the progress of slow statements, from one goroutine at a time.
	Progress func(Progress)

	// NoFiles refuses PLOT, EXPORT and every file that a statement names, and keeps file names
	// out of completion. Stdin and DataDir still work, as no statement chooses them.
	NoFiles bool
	// NoNetwork refuses downloads and the strategy llm. Only those read credentials from
	// the environment.
	NoNetwork bool
	// NoWrites refuses every statement that changes the store. Starter is still called.
	NoWrites bool
	// MaxResultBytes caps a result's rows, measured as JSON, and Timeout a statement's time,
	// apart from loading a model. Zero means [DefaultMaxResultBytes] or [DefaultTimeout] if any
	// of the three switches is set, and otherwise no cap. A negative value means no cap. The small
	// result of a statement that has changed a game or the store is never refused.
	MaxResultBytes int
	Timeout        time.Duration
}

// The caps of a restricted session whose [Options] give none.
const (
	DefaultMaxResultBytes = 16 << 20
	DefaultTimeout        = 30 * time.Second
)

// Restricted returns the options with NoFiles, NoNetwork and NoWrites set, for statements
// from people who may not use this machine. What they refuse fails with [CodeRestricted].
func (o Options) Restricted() Options {
	o.NoFiles, o.NoNetwork, o.NoWrites = true, true, true
	return o
}

func (o Options) withDefaults() Options {
	o.Model, o.Format = cmp.Or(o.Model, stmt.Starter), cmp.Or(o.Format, Formats()[0])
	if o.Interactive {
		o.Game = cmp.Or(o.Game, "prompt")
	}
	if o.NoFiles || o.NoNetwork || o.NoWrites {
		o.MaxResultBytes, o.Timeout = cmp.Or(o.MaxResultBytes, DefaultMaxResultBytes), cmp.Or(o.Timeout, DefaultTimeout)
	}
	return o
}

// An Installer puts the built-in model into a store, as starter.Install does.
type Installer func(ctx context.Context, s *store.Store, replace bool) error

// Progress is the state of one Task of a statement: Done of Total, which is -1 if unknown.
// Bytes says whether they count bytes.
type Progress = stmt.Progress
