package shell

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"syscall"
	"time"

	"golang.org/x/term"

	"github.com/cluedb/cluedb/shell/internal/render"
)

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// deviceOf describes an output as it is now, since a window may be resized.
func deviceOf(f *os.File) render.Device {
	if !isTerminal(f) {
		return render.Device{Writer: f}
	}
	width, _, _ := term.GetSize(int(f.Fd())) // zero if the terminal does not know
	dumb := os.Getenv("TERM") == "dumb" || !enableEscapes(f)
	return render.Device{Writer: f, Width: cmp.Or(width, 80), Dumb: dumb, Colour: !dumb && os.Getenv("NO_COLOR") == ""}
}

func newPrinter(format string) render.Printer {
	return render.Printer{Out: deviceOf(os.Stdout), Err: deviceOf(os.Stderr), Format: format}
}

// outputError takes a reader that has left, as head does, for a signal to stop.
func outputError(err error) error {
	if isClosedPipe(err) {
		return signalled(syscall.SIGPIPE)
	}
	return fmt.Errorf("cannot write the result: %w", err)
}

// An abandonable writer gives up on a reader that has stopped reading, once the process should end.
type abandonable struct {
	ending context.Context
	w      io.Writer
}

func (a abandonable) Write(p []byte) (int, error) {
	const grace = 100 * time.Millisecond
	return withGrace(a.ending, grace, func() (int, error) { return a.w.Write(p) })
}
