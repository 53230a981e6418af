package shell

import (
	"context"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/cluedb/cluedb/shell/internal/prompt"
)

// signalled is the error of a run that a signal ended.
type signalled syscall.Signal

func (s signalled) Error() string { return syscall.Signal(s).String() }

func (s signalled) exitCode() int { return 128 + int(s) }

// signals turns the process's signals into the ends of contexts.
type signals struct {
	ctx      context.Context // ends when the process should
	incoming chan os.Signal
	pipes    chan os.Signal
	current  atomic.Pointer[context.CancelCauseFunc] // what Ctrl-C cancels at the prompt
}

// watchSignals lets SIGINT end the process, or when prompting only the work at hand.
func watchSignals(prompting bool) *signals {
	ctx, end := context.WithCancelCause(context.Background())
	s := &signals{ctx: ctx, incoming: make(chan os.Signal, 4), pipes: make(chan os.Signal, 1)}
	for _, sig := range []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT} {
		if !signal.Ignored(sig) { // as under nohup
			signal.Notify(s.incoming, sig)
		}
	}
	// Once SIGPIPE is asked for, a write to a closed pipe fails rather than kills.
	signal.Notify(s.pipes, syscall.SIGPIPE)
	go func() {
		defer end(nil)
		for sig := range s.incoming {
			if sig != syscall.SIGINT || !prompting {
				end(signalled(sig.(syscall.Signal)))
			} else if cancel := s.current.Load(); cancel != nil {
				(*cancel)(prompt.ErrInterrupted)
			}
		}
	}()
	return s
}

func (s *signals) stop() {
	signal.Stop(s.pipes)
	signal.Stop(s.incoming)
	close(s.incoming)
}

// interruptible returns the context for one piece of work that Ctrl-C cancels.
func (s *signals) interruptible() (ctx context.Context, done func()) {
	ctx, cancel := context.WithCancelCause(s.ctx)
	s.current.Store(&cancel)
	return ctx, func() { cancel(nil) }
}

// await returns what work does. Once the process should end, it waits only a
// little longer: work may be stuck on a pipe that nobody reads.
func (s *signals) await(work func() error) error {
	const grace = 3 * time.Second
	_, err := withGrace(s.ctx, grace, func() (struct{}, error) { return struct{}{}, work() })
	return err
}

// withGrace returns what work does, unless ctx ends and a grace period passes first. The work is then left running.
func withGrace[T any](ctx context.Context, grace time.Duration, work func() (T, error)) (T, error) {
	var result T
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = work()
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
	}
	select {
	case err := <-done:
		return result, err
	case <-time.After(grace):
		var none T // The work may yet write to result.
		return none, context.Cause(ctx)
	}
}
