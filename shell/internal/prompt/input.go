package prompt

import (
	"bytes"
	"context"
	"io"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"
)

// pasteGap is the longest pause within a paste that the terminal does not mark.
const pasteGap = 30 * time.Millisecond

// An input reads a terminal in a goroutine, so that waiting for it can be cancelled.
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

// What a terminal sends.
const (
	keyInterrupt = "\x03"
	keyEOF       = "\x04"
	keyEnd       = "\x05"
	keyEnter     = "\r"
	keySuspend   = "\x1a"
	keyEscape    = "\x1b"
	pasteStart   = "\x1b[200~"
	pasteEnd     = "\x1b[201~"
)

// A keystroke is one key, a run of typed text, or a paste. go-prompt takes each
// read for a single key, so reads must be cut into these first.
type keystroke struct {
	text   string
	pasted bool
}

// next waits for a keystroke.
func (in *input) next(ctx context.Context) (keystroke, error) {
	for len(in.unread) == 0 {
		if err := in.fill(ctx); err != nil {
			return keystroke{}, err
		}
	}
	if in.unread[0] == keyEscape[0] {
		sequence := in.takeSequence(ctx)
		if sequence == pasteStart {
			return in.takeMarkedPaste(ctx), nil
		}
		return keystroke{text: sequence}, nil
	}
	if looksPasted(in.unread) {
		in.fillWithPaste(ctx)
		return keystroke{text: in.take(prefixBefore(in.unread, isCommand)), pasted: true}, nil
	}
	// A character may straddle two reads.
	for !utf8.Valid(in.unread) && in.fillWithin(ctx, pasteGap) {
		continue
	}
	return keystroke{text: in.take(max(1, prefixBefore(in.unread, isControl)))}, nil
}

// takeSequence consumes an escape sequence, or a lone Escape.
func (in *input) takeSequence(ctx context.Context) string {
	for {
		if n := sequenceLength(in.unread); n > 0 {
			return in.take(n)
		}
		more := in.fillWithin(ctx, 2*pasteGap)
		if !more {
			return in.take(len(in.unread))
		}
	}
}

// sequenceLength measures the escape sequence that starts b, or returns 0 if it
// is unfinished.
func sequenceLength(b []byte) int {
	switch {
	case len(b) < 2:
		return 0
	case b[1] < ' ': // Escape, and then another key
		return 1
	case b[1] != '[' && b[1] != 'O': // Alt and a character
		_, size := utf8.DecodeRune(b[1:])
		return 1 + size
	}
	for i := 2; i < len(b); i++ {
		if b[i] < ' ' {
			return i
		}
		if b[i] >= '@' {
			return i + 1
		}
	}
	return 0
}

func (in *input) takeMarkedPaste(ctx context.Context) keystroke {
	const timeout = 2 * time.Second // in case the closing mark is lost
	for searched := 0; ; {
		if i := bytes.Index(in.unread[searched:], []byte(pasteEnd)); i >= 0 {
			return keystroke{text: strings.TrimSuffix(in.take(searched+i+len(pasteEnd)), pasteEnd), pasted: true}
		}
		searched = max(0, len(in.unread)-len(pasteEnd))
		more := in.fillWithin(ctx, timeout)
		if !more {
			return keystroke{text: in.take(len(in.unread)), pasted: true}
		}
	}
}

var textAfterBreak = regexp.MustCompile(`[\t\r\n][^\t\r\n]`)

// looksPasted reports whether text follows a tab or a line break within one
// read, which is faster than anyone types.
func looksPasted(b []byte) bool { return textAfterBreak.Match(b[:prefixBefore(b, isCommand)]) }

func isControl(r rune) bool { return r < ' ' || r == 0x7f }

// isCommand reports whether r can only be a key, and never part of a text.
func isCommand(r rune) bool { return isControl(r) && r != '\t' && r != '\r' && r != '\n' }

func prefixBefore(b []byte, stop func(rune) bool) int {
	if i := bytes.IndexFunc(b, stop); i >= 0 {
		return i
	}
	return len(b)
}
