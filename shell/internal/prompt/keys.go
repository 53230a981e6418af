package prompt

import (
	"bytes"
	"context"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"
)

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

// A stroke is one key, a run of typed text, or a paste. go-prompt takes each
// read for a single key, so reads must be cut into these first.
type stroke struct {
	text   string
	pasted bool
}

// next waits for a stroke.
func (in *input) next(ctx context.Context) (stroke, error) {
	for len(in.unread) == 0 {
		if err := in.fill(ctx); err != nil {
			return stroke{}, err
		}
	}
	if in.unread[0] == keyEscape[0] {
		sequence := in.takeSequence(ctx)
		if sequence == pasteStart {
			return in.takeMarkedPaste(ctx), nil
		}
		return stroke{text: sequence}, nil
	}
	if looksPasted(in.unread) {
		in.fillWithPaste(ctx)
		return stroke{text: in.take(prefixBefore(in.unread, isCommand)), pasted: true}, nil
	}
	// A character may straddle two reads.
	for !utf8.Valid(in.unread) && in.fillWithin(ctx, pasteGap) {
		continue
	}
	return stroke{text: in.take(max(1, prefixBefore(in.unread, isControl)))}, nil
}

// takeSequence consumes an escape sequence, or a lone Escape.
func (in *input) takeSequence(ctx context.Context) string {
	for {
		if n := sequenceLength(in.unread); n > 0 {
			return in.take(n)
		}
		if !in.fillWithin(ctx, 2*pasteGap) {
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

func (in *input) takeMarkedPaste(ctx context.Context) stroke {
	const patience = 2 * time.Second // in case the closing mark is lost
	for searched := 0; ; {
		if i := bytes.Index(in.unread[searched:], []byte(pasteEnd)); i >= 0 {
			return stroke{text: strings.TrimSuffix(in.take(searched+i+len(pasteEnd)), pasteEnd), pasted: true}
		}
		searched = max(0, len(in.unread)-len(pasteEnd))
		if !in.fillWithin(ctx, patience) {
			return stroke{text: in.take(len(in.unread)), pasted: true}
		}
	}
}

var textAfterBreak = regexp.MustCompile(`[\t\r\n][^\t\r\n]`)

// looksPasted reports whether text follows a tab or a line break within one
// read, which is faster than fingers.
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
