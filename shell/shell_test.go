package shell

import (
	"bufio"
	"context"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/cluedb/cluedb/query"
	"github.com/cluedb/cluedb/shell/internal/render"
)

// What a user sees is tested through the command, in cmd/cluedb. These tests
// cover what depends on the clock, with one that they control.

func TestProgress(t *testing.T) {
	for name, test := range map[string]struct {
		device render.Device
		work   time.Duration
		shown  bool
	}{
		"long work":  {render.Device{Width: 80}, time.Second, true},
		"narrow":     {render.Device{Width: 35}, time.Second, true},
		"brief work": {render.Device{Width: 80}, progressDelay / 4, false},
		"a pipe":     {render.Device{}, time.Second, false},
		"dumb":       {render.Device{Width: 80, Dumb: true}, time.Second, false},
	} {
		synctest.Test(t, func(t *testing.T) {
			var screen strings.Builder
			test.device.Writer = &screen
			p := &progress{device: test.device}
			p.report(query.Progress{Task: "reading", Done: 5, Total: -1, Bytes: true})
			time.Sleep(test.work)
			p.report(query.Progress{Task: "indexing", Done: 25, Total: 50})
			time.Sleep(test.work)
			p.finish()
			time.Sleep(time.Second)

			got := screen.String()
			complete := strings.Contains(got, "reading") && strings.Contains(got, "indexing  50%") && strings.HasSuffix(got, "\x1b[2K\r")
			if test.shown && !complete || !test.shown && got != "" {
				t.Errorf("%s: drew %q", name, got)
			}
		})
	}
}

func TestAStalledReaderIsAbandoned(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ending, end := context.WithTimeout(t.Context(), time.Hour)
		defer end()
		r, w := io.Pipe()
		defer r.Close()
		if _, err := (abandonable{ending, w}).Write([]byte("row")); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
	})
}

func TestInterruptibleReader(t *testing.T) {
	const text = "NEAR king;"
	if err := iotest.TestReader(interruptible(t.Context(), strings.NewReader(text)), []byte(text)); err != nil {
		t.Error(err)
	}
	synctest.Test(t, func(t *testing.T) {
		silent, w := io.Pipe()
		defer w.Close()
		ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
		defer cancel()
		if _, err := bufio.NewReader(interruptible(ctx, silent)).ReadByte(); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
	})
}

func TestStuckWorkIsLeftAfterASignal(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, end := context.WithCancelCause(t.Context())
		stuck := make(chan error)
		defer close(stuck)
		end(signalled(15))
		if err := (&signals{ctx: ctx}).await(func() error { return <-stuck }); !errors.Is(err, signalled(15)) {
			t.Errorf("got %v", err)
		}
	})
}
