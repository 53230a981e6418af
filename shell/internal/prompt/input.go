package prompt

import (
	"context"
	"io"
	"time"
)

// pasteGap is the longest pause within a paste that the terminal does not mark.
const pasteGap = 30 * time.Millisecond

// An input reads a terminal without getting stuck in the read.
type input struct {
	r       io.Reader
	unread  []byte
	pending chan chunk // the read under way, or nil
	err     error      // met while looking ahead, and not yet returned
}

type chunk struct {
	data []byte
	err  error
}

// fill waits until there is more to read.
func (in *input) fill(ctx context.Context) error {
	if err := in.err; err != nil {
		in.err = nil
		return err
	}
	if in.pending == nil {
		pending := make(chan chunk, 1)
		in.pending = pending
		go func() {
			data := make([]byte, 64<<10)
			n, err := in.r.Read(data)
			pending <- chunk{data[:n], err}
		}()
	}
	select {
	case c := <-in.pending:
		in.pending = nil
		in.unread = append(in.unread, c.data...)
		return c.err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// fillWithin reports whether more came in time.
func (in *input) fillWithin(ctx context.Context, wait time.Duration) bool {
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	err := in.fill(ctx)
	if ctx.Err() == nil {
		in.err = err
	}
	return err == nil
}

// fillWithPaste reads on until there is a pause.
func (in *input) fillWithPaste(ctx context.Context) {
	for in.fillWithin(ctx, pasteGap) {
		continue
	}
}

// take consumes n bytes.
func (in *input) take(n int) string {
	taken := string(in.unread[:n])
	in.unread = in.unread[n:]
	return taken
}
