package prompt

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	goprompt "github.com/c-bata/go-prompt"
	"golang.org/x/term"

	"github.com/cluedb/cluedb/shell/internal/display"
)

// An editor drives go-prompt one line at a time through its Input method. Its
// Run method would take over the signals, and exit on SIGTERM.
type editor struct {
	terminal *os.File
	screen   *screen
	keyboard *keyboard
	prompt   *goprompt.Prompt

	request Request
	menu    menu
	search  historySearch
	paused  bool   // go-prompt is to return, and keep its line
	drawn   string // the line when go-prompt last returned
}

func newEditor(in, out *os.File, colour bool) *editor {
	e := &editor{terminal: in, screen: newScreen(out, colour)}
	e.keyboard = &keyboard{in: input{r: in}, screen: e.screen}
	e.prompt = goprompt.New(nil, e.suggest,
		goprompt.OptionParser(e.keyboard),
		goprompt.OptionWriter(e.screen),
		goprompt.OptionLivePrefix(func() (string, bool) { return e.request.Prompt, true }),
		goprompt.OptionSetExitCheckerOnInput(func(string, bool) bool { return e.paused }),
		goprompt.OptionBreakLineCallback(func(d *goprompt.Document) { e.drawn = d.Text }),
		goprompt.OptionAddKeyBind(e.bindings()...),
		goprompt.OptionMaxSuggestion(menuRows),
		goprompt.OptionPrefixTextColor(goprompt.Cyan),
		goprompt.OptionPreviewSuggestionTextColor(goprompt.Cyan),
		goprompt.OptionSuggestionTextColor(goprompt.White),
		goprompt.OptionSuggestionBGColor(goprompt.DarkGray),
		goprompt.OptionDescriptionTextColor(goprompt.LightGray),
		goprompt.OptionDescriptionBGColor(goprompt.DarkGray),
		goprompt.OptionSelectedSuggestionBGColor(goprompt.Cyan),
		goprompt.OptionSelectedDescriptionTextColor(goprompt.Black),
		goprompt.OptionScrollbarBGColor(goprompt.DarkGray),
		goprompt.OptionScrollbarThumbColor(goprompt.LightGray),
	)
	return e
}

// set changes an option of the running prompt. None of them can fail.
func (e *editor) set(option goprompt.Option) { _ = option(e.prompt) }

func (e *editor) ReadLine(ctx context.Context, req Request) (Line, error) {
	k := e.keyboard
	if len(k.pasted) > 1 {
		text := k.pasted[0]
		k.pasted = k.pasted[1:]
		e.screen.send(visible(req.Prompt + toBuffer(text) + "\n"))
		return e.line(text), nil
	}
	if len(k.pasted) == 1 {
		e.set(goprompt.OptionInitialBufferText(toBuffer(k.pasted[0])))
		k.pasted = nil
	}
	history := make([]string, len(req.History))
	for i, entry := range req.History {
		history[i] = toBuffer(entry)
	}
	e.set(goprompt.OptionHistory(history))
	e.request, e.search, k.ctx = req, historySearch{entries: history}, ctx
	for {
		text, err := e.edit()
		switch {
		case errors.Is(err, errSuspended):
			suspend()
		case errors.Is(err, errResized):
			columns, _ := e.screen.size()
			rows := 1 + (display.Width(req.Prompt+e.drawn)-1)/columns
			e.screen.send(fmt.Sprintf("\x1b[%dA\x1b[J", rows)) // up, and erase what was drawn
		case err != nil:
			return Line{}, err
		default:
			return e.line(fromBuffer(text)), nil
		}
	}
}

func (e *editor) line(text string) Line {
	rest := e.keyboard.pasted
	return Line{Text: text, More: len(rest) > 1 || len(rest) == 1 && rest[0] != ""}
}

// edit runs go-prompt with the terminal in raw mode, which even a panic undoes.
func (e *editor) edit() (string, error) {
	fd := int(e.terminal.Fd())
	saved, err := term.MakeRaw(fd)
	if err != nil {
		return "", fmt.Errorf("set up the terminal: %w", err)
	}
	defer term.Restore(fd, saved) //nolint:errcheck // fails only if the terminal is gone

	const markPastes, unmarkPastes = "\x1b[?2004h", "\x1b[?2004l"
	e.screen.send(markPastes)
	defer e.screen.send(unmarkPastes)

	e.paused = false
	text := e.prompt.Input()
	return text, e.keyboard.endReason
}

// bindings add to go-prompt's Emacs keys.
func (e *editor) bindings() []goprompt.KeyBind {
	return []goprompt.KeyBind{
		{Key: goprompt.ControlZ, Fn: func(*goprompt.Buffer) { e.paused = true }},
		{Key: goprompt.ControlD, Fn: func(*goprompt.Buffer) { e.keyboard.unblock() }},
		{Key: goprompt.ControlR, Fn: e.search.older},
		{Key: goprompt.ControlLeft, Fn: func(b *goprompt.Buffer) {
			before := []rune(b.Document().TextBeforeCursor())
			slices.Reverse(before)
			b.CursorLeft(wordEnd(before))
		}},
		{Key: goprompt.ControlRight, Fn: func(b *goprompt.Buffer) {
			b.CursorRight(wordEnd([]rune(b.Document().TextAfterCursor())))
		}},
	}
}

// wordEnd counts the runes up to the end of the first word.
func wordEnd(text []rune) int {
	inWord := false
	for i, r := range text {
		letter := unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit)
		if inWord && !letter {
			return i
		}
		inWord = letter
	}
	return len(text)
}

// A historySearch walks back through the history entries that contain what was typed.
type historySearch struct {
	entries []string
	wanted  string
	rest    []string // the entries older than found
	found   string
}

func (s *historySearch) older(b *goprompt.Buffer) {
	line := b.Text()
	if line == "" || line != s.found {
		s.wanted, s.rest = strings.ToLower(line), s.entries
	}
	for i, entry := range slices.Backward(s.rest) {
		if entry != line && strings.Contains(strings.ToLower(entry), s.wanted) {
			s.rest, s.found = s.rest[:i], entry
			goprompt.GoLineEnd(b)
			b.DeleteBeforeCursor(utf8.RuneCountInString(line))
			b.InsertText(entry, false, true)
			return
		}
	}
}

const (
	menuRows    = 6
	menuColumns = 12 // the fewest that a menu is drawn in
)

// A menu is the list of completions being shown.
type menu struct {
	before      string
	suggestions []goprompt.Suggest
}

// suggest opens a menu as a word is typed, and on Tab.
func (e *editor) suggest(d goprompt.Document) []goprompt.Suggest {
	before, key := d.TextBeforeCursor(), d.LastKeyStroke()
	tab := key == goprompt.Tab || key == goprompt.BackTab
	moving := tab || key == goprompt.Up || key == goprompt.Down
	if moving && e.menu.before == before && len(e.menu.suggestions) > 0 {
		// go-prompt panics if the list shrinks under its selection.
		return e.menu.suggestions
	}
	e.menu = menu{before: before}
	typing := key == goprompt.NotDefined || key == goprompt.Backspace
	if !tab && !typing || e.request.Complete == nil || !e.menuFits() {
		return nil
	}
	line := fromBuffer(before)
	start, choices := e.request.Complete(line)
	if start < 0 || start > len(line) || !tab && nothingToAdd(line[start:], choices) {
		return nil
	}
	separator, suggestions := toSuggestions(before, len(toBuffer(line[:start])), choices)
	e.set(goprompt.OptionCompletionWordSeparator(separator))
	e.menu.suggestions = suggestions
	return suggestions
}

func (e *editor) menuFits() bool {
	_, rows := e.screen.size()
	return rows > menuRows+1 && e.keyboard.columns-display.Width(e.request.Prompt) >= menuColumns
}

func nothingToAdd(typed string, choices []Choice) bool {
	return typed == "" || len(choices) == 1 && strings.EqualFold(choices[0].Text, typed)
}

// toSuggestions converts choices that replace before[start:] for go-prompt, which
// replaces whatever follows the last separator, a single byte.
func toSuggestions(before string, start int, choices []Choice) (separator string, suggestions []goprompt.Suggest) {
	separator = "\n" // never in the buffer, so it stands for the start of the line
	if i := strings.LastIndexFunc(before[:start], func(r rune) bool { return r < utf8.RuneSelf }); i >= 0 {
		separator = before[i : i+1]
	}
	kept := before[:strings.LastIndex(before, separator)+1]
	for _, choice := range choices {
		line := before[:start] + toBuffer(choice.Text)
		// A word with invalid bytes cannot be typed.
		if utf8.ValidString(choice.Text) && len(line) > len(kept) && strings.EqualFold(line[:len(kept)], kept) {
			description := display.Escape(choice.Description)
			suggestions = append(suggestions, goprompt.Suggest{Text: line[len(kept):], Description: description})
		}
	}
	return separator, suggestions
}
