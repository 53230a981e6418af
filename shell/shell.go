// Package shell talks to a person or a pipe: it runs scripts and the prompt
// against a store, and shows what each statement answers.
//
// [Run] takes over the process's streams and signals, so run one at a time.
package shell

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/cluedb/cluedb/query"
	"github.com/cluedb/cluedb/store"
)

// Options say what to run, and on which store.
type Options struct {
	// Dir is the store's folder, or [store.Memory].
	Dir string
	// Session configures the statements. Run fills in Interactive, Stdin, Stdout,
	// DataDir and Progress.
	Session query.Options
	// Scripts run in order. With none, Run offers the prompt if standard input is
	// a terminal, and otherwise reads a script from it.
	Scripts []Script
	// Interactive offers the prompt after the scripts too, if there is a terminal.
	Interactive bool
	// KeepGoing runs the rest of a script after a statement fails.
	KeepGoing bool
	// Version is shown in the prompt's banner.
	Version string
}

// Run does what the options ask on the process's standard streams, handles its
// signals meanwhile, and returns its exit code: 0, 1 after a failure, or 128 plus
// the number of the signal that ended it.
func Run(opts Options) int {
	prompting := isTerminal(os.Stdin) && (opts.Interactive || len(opts.Scripts) == 0)
	if !prompting && len(opts.Scripts) == 0 {
		opts.Scripts = []Script{{File: standardInput}}
	}
	signals := watchSignals(prompting)
	defer signals.stop()

	err := open(signals, opts, prompting)
	if stopped, ok := errors.AsType[signalled](errors.Join(context.Cause(signals.ctx), err)); ok {
		return stopped.exitCode()
	}
	if err == nil {
		return 0
	}
	if !errors.Is(err, errReported) {
		failure := query.Classify(err)
		if newPrinter(opts.Session.Format).Error(failure, "") != nil {
			_ = newPrinter("table").Error(failure, "") // only standard error is left
		}
	}
	return 1
}

var (
	// errReported stands for a failure that has been shown already.
	errReported = errors.New("a statement failed")
	errQuit     = errors.New("quit")
)

// A shell runs statements in a session, and shows their answers.
type shell struct {
	opts     Options
	session  *query.Session
	signals  *signals
	progress *progress
	failed   bool // a statement failed, and the script kept going
}

// open runs a shell on the store, which it closes whatever happens.
func open(signals *signals, opts Options, prompting bool) (err error) {
	st, err := store.Open(opts.Dir, store.Options{})
	if err != nil {
		return err
	}
	s := &shell{opts: opts, signals: signals, progress: &progress{device: deviceOf(os.Stderr)}}
	s.opts.Session.Interactive = prompting
	s.opts.Session.Progress = s.progress.report
	if opts.Dir != store.Memory {
		s.opts.Session.DataDir = opts.Dir
	}
	if !isTerminal(os.Stdin) && !readsStdin(opts.Scripts) {
		s.opts.Session.Stdin = interruptible(signals.ctx, os.Stdin)
	}
	if !isTerminal(os.Stdout) {
		s.opts.Session.Stdout = abandonable{signals.ctx, os.Stdout}
	}
	s.session = query.NewSession(st, s.opts.Session)
	defer func() {
		if closeErr := st.Shutdown(signals.ctx); closeErr != nil {
			err = fmt.Errorf("close the store: %w", closeErr)
		}
	}()
	return signals.await(func() error {
		err := s.run(prompting)
		if closeErr := s.session.Close(); closeErr != nil {
			return closeErr
		}
		return err
	})
}

func (s *shell) run(prompting bool) error {
	err := s.runScripts()
	if prompting && (err == nil || errors.Is(err, errReported)) {
		s.failed = false // a person has seen it, and goes on
		err = s.converse()
	}
	if err != nil && !errors.Is(err, errQuit) {
		return err
	}
	if s.failed {
		return errReported
	}
	return nil
}
