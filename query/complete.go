package query

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/cluedb/cluedb/query/internal/syntax"
)

// A Completion is something that can be typed next.
type Completion struct {
	Text        string
	Description string
}

const maxCompletions = 50

// Complete returns what can stand at the end of before, the text up to the cursor.
// Each completion replaces before[start:]. While [Session.Playing], the text is a
// line for [Session.Move].
func (s *Session) Complete(ctx context.Context, before string) (start int, completions []Completion) {
	if s.play != nil {
		return s.completeMove(ctx, before)
	}
	return s.completeStatement(ctx, before)
}

func (s *Session) completeStatement(ctx context.Context, before string) (start int, completions []Completion) {
	if len(before) > maxStatementBytes {
		return len(before), nil
	}
	from, start, ok := splitAtCursor(before)
	if !ok {
		return len(before), nil
	}
	p := tryParse(before[from:start])
	if !p.Viable() {
		return len(before), nil
	}
	c := &completer{call: &call{Session: s, ctx: ctx}, typed: before[start:]}
	if token := syntax.Scan(before, start); token.Kind == syntax.Unclosed {
		c.typed, c.inQuotes = token.Text, true
	}
	for _, e := range p.Expected() {
		c.fill(e)
	}
	if p.Err() == nil && strings.ContainsAny(before[len(strings.TrimRightFunc(before[:start], syntax.IsSpace)):start], "\r\n") {
		for _, verb := range verbs {
			c.keyword(verb)
		}
	}
	return start, c.found
}

// splitAtCursor returns where the last statement and the word under the cursor
// start. It reports false inside a comment or right after a closing quote.
func splitAtCursor(text string) (statement, word int, ok bool) {
	var last syntax.Token
	for token := syntax.Scan(text, 0); token.Kind != syntax.End; token = syntax.Scan(text, token.End) {
		switch {
		case token.Is(";"):
			statement = token.End
		case isVerb(token) && strings.ContainsAny(text[last.End:token.Start], "\r\n") && !isIncomplete(text[statement:token.Start]):
			statement = token.Start
		}
		// A name or path such as glove-50 or data/x is one word; king-man is two.
		if token.Start > last.End || last.Kind == syntax.Symbol && last.Text != "/" && (last.Text != "-" || !takesName(text[statement:word])) ||
			token.Kind == syntax.Symbol && token.Text != "/" && token.Text != "-" {
			word = token.Start
		}
		last = token
	}
	tail := text[last.End:]
	switch {
	case strings.Contains(tail[strings.LastIndexAny(tail, "\r\n")+1:], "--"), last.Kind == syntax.Quoted && tail == "":
		return 0, 0, false
	case tail != "" || last.Kind == syntax.Symbol && last.Text != "/" && (last.Text != "-" || !takesName(text[statement:word])):
		word = len(text)
	}
	return statement, max(statement, word), true
}

// takesName reports whether something other than a word of the model may follow text.
func takesName(text string) bool {
	return !slices.Contains(tryParse(text).Expected(), syntax.Expectation{Slot: syntax.WordSlot})
}

type completer struct {
	*call
	typed    string
	inQuotes bool
	found    []Completion
}

func (c *completer) matches(text string) bool {
	return len(text) >= len(c.typed) && strings.EqualFold(text[:len(c.typed)], c.typed)
}

func (c *completer) offer(text, description string) {
	if len(c.found) < maxCompletions && !slices.ContainsFunc(c.found, func(f Completion) bool { return f.Text == text }) {
		c.found = append(c.found, Completion{text, description})
	}
}

func (c *completer) fill(e syntax.Expectation) {
	switch e.Slot {
	case syntax.KeywordSlot:
		c.keyword(e.Keyword)
	case syntax.ModelSlot:
		c.models()
	case syntax.FileSlot:
		c.files()
	case syntax.WordSlot:
		c.words()
	case syntax.CardSlot:
		c.boardCards()
	}
}

func (c *completer) keyword(keyword string) {
	if c.inQuotes || !c.matches(keyword) || !unicode.IsLetter(rune(keyword[0])) {
		return
	}
	description := ""
	if s := byVerb[keyword]; s != nil {
		if s.verb != keyword && c.typed == "" {
			return
		}
		description = s.help.summary
	}
	c.offer(keyword, description)
}

func (c *completer) models() {
	models, _ := c.store.Models(c.ctx) // Completion has nowhere to report errors.
	for _, m := range models {
		if c.matches(m.Name) {
			c.offer(syntax.QuoteName(m.Name), counted(m.Words, "word"))
		}
	}
	if c.opts.Starter != nil && c.matches(starterName) {
		c.offer(starterName, "built in")
	}
}

func (c *completer) files() {
	dir, prefix := filepath.Split(c.typed)
	entries, _ := os.ReadDir(filepath.Clean(expandHome(dir)))
	for _, entry := range entries {
		name := entry.Name()
		if !strings.HasPrefix(name, prefix) || prefix == "" && name[0] == '.' {
			continue
		}
		if info, err := os.Stat(expandHome(dir + name)); err == nil && info.IsDir() {
			// The quote stays open, for what is in the folder.
			c.offer(strings.TrimSuffix(syntax.Quote(dir+name+"/"), "'"), "folder")
		} else {
			c.offer(syntax.Quote(dir+name), "")
		}
	}
}
