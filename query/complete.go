package query

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/cluedb/cluedb/query/internal/prose"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/syntax"
)

// A Completion is a Text that can be typed next, with its Description.
type Completion = stmt.Completion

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
	p := lang.tryParse(before[from:start])
	if !p.Viable() {
		return len(before), nil
	}
	c := &completer{Completer: stmt.Completer{Typed: before[start:]}, call: s.newCall(ctx)}
	if token := syntax.Scan(before, start); token.Kind == syntax.Unclosed {
		c.Typed, c.inQuotes = token.Text, true
	}
	for _, e := range p.Expected() {
		c.fill(e)
	}
	gap := before[len(strings.TrimRightFunc(before[:start], syntax.IsSpace)):start]
	if p.Err() == nil && strings.ContainsAny(gap, "\r\n") {
		for _, verb := range lang.verbs {
			c.keyword(verb)
		}
	}
	return start, c.Found
}

// splitAtCursor returns where the last statement and the word under the cursor
// start. It reports false inside a comment or right after a closing quote.
func splitAtCursor(text string) (statement, word int, ok bool) {
	var last syntax.Token
	// A name or path such as glove-50 or data/x is one word; king-man is two.
	endsWord := func(t syntax.Token) bool {
		return t.Kind == syntax.Symbol && t.Text != "/" && (t.Text != "-" || !takesName(text[statement:word]))
	}
	for token := syntax.Scan(text, 0); token.Kind != syntax.End; token = syntax.Scan(text, token.End) {
		switch {
		case token.Is(";"):
			statement = token.End
		case lang.isVerb(token) && strings.ContainsAny(text[last.End:token.Start], "\r\n") &&
			!isIncomplete(text[statement:token.Start]):
			statement = token.Start
		}
		if token.Start > last.End || endsWord(last) ||
			token.Kind == syntax.Symbol && token.Text != "/" && token.Text != "-" {
			word = token.Start
		}
		last = token
	}
	tail := text[last.End:]
	switch {
	case strings.Contains(tail[strings.LastIndexAny(tail, "\r\n")+1:], "--"), last.Kind == syntax.Quoted && tail == "":
		return 0, 0, false
	case tail != "" || endsWord(last):
		word = len(text)
	}
	return statement, max(statement, word), true
}

// takesName reports whether something other than a word of the model may follow text.
func takesName(text string) bool {
	return !slices.Contains(lang.tryParse(text).Expected(), syntax.Expectation{Slot: syntax.WordSlot})
}

type completer struct {
	stmt.Completer
	call     *stmt.Call
	inQuotes bool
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
	}
	for _, slot := range lang.Slots {
		if slot.Kind == e.Slot {
			slot.Complete(c.call, &c.Completer)
		}
	}
}

func (c *completer) keyword(keyword string) {
	if c.inQuotes || !c.Matches(keyword) || !unicode.IsLetter(rune(keyword[0])) {
		return
	}
	description := ""
	if s := lang.byVerb[keyword]; s != nil {
		if s.Verb != keyword && c.Typed == "" {
			return
		}
		description = s.Help.Summary
	}
	c.Offer(keyword, description)
}

func (c *completer) models() {
	models, _ := c.call.ListModels() // Completion has nowhere to report errors.
	for _, m := range models {
		if c.Matches(m.Name) {
			c.Offer(syntax.QuoteName(m.Name), prose.Count(m.Words, "word"))
		}
	}
	if c.call.HasStarter() && c.Matches(stmt.Starter) {
		c.Offer(stmt.Starter, "built in")
	}
}

func (c *completer) words() {
	if c.Typed == "" {
		return
	}
	if v, err := c.call.Current(); err == nil {
		c.OfferWords(v)
	}
}

func (c *completer) files() {
	dir, prefix := filepath.Split(c.Typed)
	for _, name := range c.call.Host.List(dir) {
		switch {
		case !strings.HasPrefix(name, prefix), prefix == "" && name[0] == '.':
		case c.call.Host.IsFolder(dir + name):
			// The quote stays open, for what is in the folder.
			c.Offer(strings.TrimSuffix(syntax.Quote(dir+name+"/"), "'"), "folder")
		default:
			c.Offer(syntax.Quote(dir+name), "")
		}
	}
}
