package prompt

import (
	"context"
	"errors"
	"io"
	"math"
	"strings"
	"sync/atomic"
	"time"

	goprompt "github.com/c-bata/go-prompt"
)

// Reasons to leave go-prompt's loop and come back to the same line.
var (
	errSuspended = errors.New("suspended")
	errResized   = errors.New("resized")
)

// errNoKey makes go-prompt ask again in a moment.
var errNoKey = errors.New("no key")

// A key that arrives within typedAhead of the prompt is taken to have been pressed before it.
const typedAhead = 250 * time.Millisecond

// A keyboard feeds go-prompt one key at a time, in place of its own parser.
// go-prompt calls Read from a goroutine that lives as long as one Input call,
// and drops whatever that goroutine read past the end of the line.
type keyboard struct {
	in     input
	screen *screen
	ctx    context.Context

	started   time.Time   // when go-prompt began to read
	columns   int         // the width that go-prompt draws for
	queue     []string    // keys to feed before reading more
	blocked   atomic.Bool // the last key fed may end the line, so feed no other
	endReason error       // why the line ended; nil for Enter
	pasted    []string    // lines pasted after this one; the last is unfinished
}

func (k *keyboard) Setup() error {
	k.started = time.Now()
	k.unblock()
	return nil
}

func (k *keyboard) TearDown() error { return nil }

// GetWinSize reports the most rows possible, since go-prompt wipes the screen rather than
// scroll a long line.
func (k *keyboard) GetWinSize() *goprompt.WinSize {
	k.columns, _ = k.screen.size()
	return &goprompt.WinSize{Row: math.MaxUint16, Col: uint16(k.columns)}
}

func (k *keyboard) Read() ([]byte, error) {
	if k.blocked.Load() {
		return nil, errNoKey
	}
	for len(k.queue) == 0 {
		k.queue = k.translate(k.in.next(k.ctx))
	}
	if columns, _ := k.screen.size(); columns != k.columns && k.endReason == nil && k.pasted == nil {
		k.endReason = errResized
		k.blocked.Store(true)
		return []byte(keySuspend), nil
	}
	key := k.queue[0]
	k.queue = k.queue[1:]
	switch key {
	case keyEOF:
		k.endReason = io.EOF
	case keySuspend:
		k.endReason = errSuspended
	}
	k.blocked.Store(key == keyEnter || key == keyEOF || key == keySuspend)
	return []byte(key), nil
}

// unblock lets Read feed keys again: for a new line, or after a Ctrl-D that only
// deleted a character.
func (k *keyboard) unblock() {
	k.endReason = nil
	k.blocked.Store(false)
}

// aliases map keys to those that go-prompt knows. It would insert any other as text.
var aliases = map[string]string{
	"\n":        keyEnter,
	"\x1bb":     "\x1b[1;5D", // Alt-B: Ctrl-Left
	"\x1b[1;3D": "\x1b[1;5D", // Alt-Left
	"\x1bf":     "\x1b[1;5C", // Alt-F: Ctrl-Right
	"\x1b[1;3C": "\x1b[1;5C", // Alt-Right
	"\x1b\x7f":  "\x17",      // Alt-Backspace: Ctrl-W
}

// translate returns the keys that have a keystroke's effect on go-prompt.
func (k *keyboard) translate(s keystroke, err error) []string {
	switch {
	case err != nil:
		k.endReason = err
		return []string{keyEnter}
	case s.pasted:
		return k.paste(s.text)
	case s.text == keyInterrupt:
		k.endReason = ErrInterrupted
		return []string{keyEnd, "^C", keyEnter}
	case s.text == "\x00" && time.Since(k.started) < typedAhead:
		// Linux hands over a Ctrl-D from before raw mode as a NUL, which is also Ctrl-Space.
		return []string{keyEOF}
	case aliases[s.text] != "":
		return []string{aliases[s.text]}
	case isControl(rune(s.text[0])) && goprompt.GetKey([]byte(s.text)) == goprompt.NotDefined:
		return nil
	}
	return []string{s.text}
}

// normaliseNewlines ends each line of a paste in "\n". Many terminals send both halves of
// a CRLF as Enter, so if every line break is doubled, each pair counts as one.
func normaliseNewlines(pasted string) string {
	if strings.Contains(pasted, "\r\n") {
		return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(pasted)
	}
	pasted = strings.ReplaceAll(pasted, "\r", "\n")
	inner := strings.Trim(pasted, "\n")
	if strings.Contains(inner, "\n") && !strings.Contains(strings.ReplaceAll(inner, "\n\n", ""), "\n") {
		return strings.ReplaceAll(pasted, "\n\n", "\n")
	}
	return pasted
}

// paste types the first line of text, and keeps the others for later.
func (k *keyboard) paste(text string) (keys []string) {
	lines := strings.Split(normaliseNewlines(text), "\n")
	if lines[0] != "" {
		keys = append(keys, toBuffer(lines[0]))
	}
	if len(lines) > 1 {
		k.pasted = lines[1:]
		keys = append(keys, keyEnter)
	}
	return keys
}
