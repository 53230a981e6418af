package expr

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/cluedb/cluedb/query/internal/syntax"
)

var (
	vectors = map[string][]float32{"Café": {3, 4}, "run": {1, 0}, "zero": {0, 0}}
	rows    = []Row{{Word: "Café", Rank: 1}, {Word: "run", Rank: 2}, {Word: "zero", Rank: 3}}
)

func newScope() *Scope {
	return &Scope{
		Ctx:    context.Background(),
		Vector: func(word string) []float32 { return vectors[word] },
		Sum:    func(sum syntax.Sum) ([]float32, error) { return vectors[sum.Terms[0].Text], nil },
		Keys: func(words []string, _ syntax.Word) []string {
			return strings.Split(strings.ToLower(strings.Join(words, ",")), ",")
		},
		File: func(path syntax.Word) ([]string, error) { return []string{path.Text}, nil },
	}
}

func parse(t *testing.T, text string) *Node {
	t.Helper()
	p := syntax.NewParser(text)
	n := Parse(p)
	if p.Err() != nil || p.Peek().Kind != syntax.End {
		t.Fatalf("%s: stopped at %q: %v", text, p.Peek().Text, p.Err())
	}
	return n
}

func compile(t *testing.T, s *Scope, text string) *Expr {
	t.Helper()
	e, err := s.Output(parse(t, text))
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return e
}

func TestValues(t *testing.T) {
	for text, want := range map[string]string{
		"1 + 2 * rank - -1":                      "4 6 8",
		"(1 + rank) % 3 / 4":                     "0.5 0 0.25",
		"1 / (rank - 2)":                         "-1 <nil> 1",
		"round(rank / 3, 2) + abs(round(-1.5))":  "2.33 2.67 3",
		"LENGTH + length(upper(word) || 'é')":    "9 7 9",
		"substr(word, 2, 2) || substr(word, -1)": "afé unn ero",
		"vector":                                 "[3 4] [1 0] [0 0]",
		"sim(run)":                               "0.6 1 <nil>",
		"sim(run, word)":                         "0.6 1 <nil>",
		"sim(run, Café)":                         "0.6 0.6 0.6",
		"sim(run) != 1":                          "true false false",
		"sim(run) IS NOT NULL":                   "true true false",
		"rank = 1 OR rank = 2 AND false":         "true false false",
		"NOT rank >= 2 OR rank > 2":              "true false true",
		"rank NOT BETWEEN 2 AND 2 AND true":      "true false true",
		"rank IN (1, 3.0)":                       "true false true",
		"word IN (RUN, Café)":                    "true true false",
		"word IN FILE zero":                      "false false true",
		"word < s":                               "true true false",
		"word = word":                            "false false false",
		"lower(word) = word":                     "false true true",
		`"word" || 'word' || "other"`:            "Caféwordother runwordother zerowordother",
		"word LIKE 'Caf_' OR word LIKE 'r.n'":    "true false false",
		"word LIKE 'c%' OR word ILIKE '%O'":      "false false true",
		"'a%' LIKE 'a!%' ESCAPE '!'":             "true true true",
		"word NOT REGEXP 'r[ou]'":                "true false false",
		"pos = verb AND word = run":              "false true false",
		"'adverb' != pos":                        "true true true",
		"random() = random() OR random() >= 1":   "false false false",
	} {
		e := compile(t, newScope(), text)
		if got := fmt.Sprintf("%v %v %v", e.Value(rows[0]), e.Value(rows[1]), e.Value(rows[2])); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestFaults(t *testing.T) {
	for text, want := range map[string]string{
		"rank + word":             "7: expected a number here, but this is text []",
		"rnak > 1":                `0: unknown column "rnak"; a row has word, rank, pos, length, vector [rank]`,
		"pos IN (noun, vreb)":     `14: pos is noun, verb, adjective or adverb, not "vreb" [verb]`,
		"vector IN (1)":           "0: a vector cannot be in a list []",
		"upper()":                 "0: upper has the wrong number of arguments: 0 []",
		"max(rank) > 1":           "0: max sums up many rows, so it cannot be used here []",
		"word LIKE a ESCAPE 'ab'": "19: ESCAPE takes one character []",
		"rank < 1e999":            "7: this number is too large []",
	} {
		_, err := newScope().Condition(parse(t, text))
		e, _ := errors.AsType[*Error](err)
		if e == nil || fmt.Sprintf("%d: %v %v", e.Start, e, e.Suggestions) != want {
			t.Errorf("%s:\n got %#v\nwant %s", text, err, want)
		}
	}
}

func TestAggregatesPassOverNulls(t *testing.T) {
	for text, want := range map[string][2]any{
		"count(*)": {0, 3}, "count(sim(run))": {0, 2}, "sum(rank) + max(rank)": {nil, 9},
		"avg(rank / (3 - rank))": {nil, 1.25}, "min(sim(run))": {nil, float32(0.6)},
	} {
		s := newScope()
		e := compile(t, s, text)
		empty, all := s.Group(Row{}), s.Group(rows[0])
		for _, row := range rows {
			s.Accumulate(all, row)
		}
		if got := [2]any{e.Value(empty), e.Value(all)}; got != want {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
}

func TestNullsSortLastEitherWay(t *testing.T) {
	for descending, want := range map[bool][]int{false: {0, 1, 2}, true: {1, 0, 2}} {
		order := compile(t, newScope(), "sim(run)").Order(rows, descending, func(int) bool { return true })
		if got := slices.SortedFunc(slices.Values([]int{2, 1, 0}), order); !slices.Equal(got, want) {
			t.Errorf("descending %v: got %v", descending, got)
		}
	}
}

func TestFixedBy(t *testing.T) {
	keys := []*Node{parse(t, "length"), parse(t, "sim(run) > 0")}
	for text, want := range map[string]bool{
		"LENGTH * 2 + max(rank)": true, "NOT sim(run) > 0": true, "'word'": true,
		"rank": false, `"word"`: false, "sim(run)": false, "sim(zero) > 0": false,
	} {
		if got := newScope().FixedBy(parse(t, text), keys); got != want {
			t.Errorf("%s: got %v", text, got)
		}
	}
}
