package syntax

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestScan(t *testing.T) {
	for text, want := range map[string]string{
		"a+b<=1e-3<>c||d":            "a + b <= 1e-3 <> c || d",
		"e-3 1e-x 2.5E+10":           "e - 3 1e - x 2.5E+10",
		"it's o’clock u.s.":          "it's o’clock u.s.",
		"a − b – c":                  "a - b - c",
		"a\u00A0b\u200Bc\uFEFF":      "a b c",
		`'it''s' "a ""b""" ''`:       `«it's» «a "b"» «»`,
		"‘it’s’ “a” „b“ ”c” ‘d'":     "«it’s» «a» «b» «c» «d»",
		"a -- b\rc /* d\n-- */ e --": "a c e",
		"'a\nb /* c":                 "«a b «/* c",
		"\xff'\xff' '\xff'":          "\xff'\xff' «\xff»",
	} {
		var tokens []string
		for token := Scan(text, 0); token.Kind != End; token = Scan(text, token.End) {
			tokens = append(tokens, fmt.Sprintf([]string{Bare: "%s", Symbol: "%s", Quoted: "«%s»", Unclosed: "«%s"}[token.Kind], token.Text))
		}
		if got := strings.Join(tokens, " "); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func FuzzQuote(f *testing.F) {
	for _, word := range []string{"", "cat", "it's", "'tis", "a b", "a-b", "--", "/*", "“", "\xff"} {
		f.Add(word)
	}
	f.Fuzz(func(t *testing.T, word string) {
		if strings.ContainsAny(word, "\r\n") {
			return
		}
		for _, quoted := range []string{Quote(word), QuoteIfNeeded(word)} {
			if token := Scan(quoted, 0); token.Text != word || token.End != len(quoted) || Unquote(quoted) != word {
				t.Errorf("%q is read back as %+v", quoted, token)
			}
		}
		if p := NewParser(QuoteName(word)); p.Word(WordSlot).Text != word || p.Err() != nil {
			t.Errorf("%q is not read back", QuoteName(word))
		}
	})
}

// check compares what parse returns, or its error, with what is wanted for each text.
func check(t *testing.T, parse func(*Parser) any, cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		p := NewParser(text)
		got := fmt.Sprint(parse(p))
		if err := p.Err(); err != nil {
			got = fmt.Sprintf("%d: %v %v", err.Start, err, err.Suggestions)
		}
		if got != want {
			t.Errorf("%.60q:\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestSum(t *testing.T) {
	check(t, func(p *Parser) any {
		var terms []string
		for _, term := range p.Sum().Terms {
			terms = append(terms, fmt.Sprintf("%v×%s%v", term.Weight, term.Text, term.Literal))
		}
		return terms
	}, map[string]string{
		"a - 'b c' + - -d":               "[1×a[] -1×b c[] 1×d[]]",
		"2*(a - 3*b)/4 - c*0.5":          "[0.5×a[] -1.5×b[] -0.5×c[]]",
		"2 * 1990 + [1, -2 .5,]":         "[2×1990[] 1×[1 -2 0.5]]",
		"a / 0":                          "4: cannot divide by zero []",
		"[]":                             `1: expected a number, found "]" []`,
		"[1e39]":                         "1: this number is too large []",
		"a +":                            "3: expected a word or a vector such as [0.1, 0.2], found the end of the statement []",
		strings.Repeat("(", MaxDepth+1):  "101: the statement nests more than 100 levels deep []",
		strings.Repeat("a+", 2*MaxTerms): "2001: a sum has at most 1000 terms []",
	})
}

func TestList(t *testing.T) {
	check(t, func(p *Parser) any { return strings.Join(Texts(p.List(WordSlot)), "|") }, map[string]string{
		"()":                                    "",
		"(ice  cream, jack-in-the-box, 'a,b',)": "ice cream|jack-in-the-box|a,b",
		"(limit,\n -1)":                         "limit|-1",
		"(a\nb)":                                `3: expected ',' or ')', found "b" []`,
		"(a,,b)":                                `3: expected ')' or a word, found "," []`,
		"('a)":                                  "1: this quote is not closed on its line []",
	})
}

func TestClauses(t *testing.T) {
	check(t, func(p *Parser) any {
		var seen []any
		p.Wrap(func() {
			p.Clauses(Clause{"LIMIT", func() { seen = append(seen, p.Int("LIMIT", 1, NoMost)) }},
				Clause{"N", func() { seen = append(seen, p.Int("N", 1, 9)) }},
				Clause{"NO INDEX", func() { seen = append(seen, p.Float("it", 0, 1)) }})
		}, Clause{"TO", func() { seen = append(seen, p.Word(FileSlot).Text) }})
		if len(seen) == 0 {
			p.Lacks("no clause")
		}
		return seen
	}, map[string]string{
		"no Index +.5 TO a/b-c.svg limit 1e99": "[0.5 a/b-c.svg 2147483647]",
		"":                                     "0: no clause []",
		"LIMT 1":                               `0: expected LIMIT, N, NO INDEX or TO, found "LIMT" [LIMIT]`,
		"NO INDX":                              `3: expected INDEX, found "INDX" [INDEX]`,
		"N 1 N 2":                              "4: N appears twice []",
		"N 10":                                 "2: N must be a whole number from 1 to 9, not 10 []",
		"LIMIT 1.5":                            "6: LIMIT must be a whole number, 1 or more, not 1.5 []",
		"NO INDEX -1":                          "9: it must be from 0 to 1, not -1 []",
	})
}

func TestStoppingShortTellsWhatCouldFollow(t *testing.T) {
	p := NewParser("show ")
	p.RequireOne("SHOW MODELS", "SHOW BOARD", "USE")
	if want := []Expectation{{KeywordSlot, "MODELS"}, {KeywordSlot, "BOARD"}}; !p.Err().Incomplete || !slices.Equal(p.Expected(), want) {
		t.Errorf("got %+v, expecting %v", p.Err(), p.Expected())
	}
}
