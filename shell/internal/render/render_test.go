package render

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/cluedb/cluedb/query"
	"github.com/cluedb/cluedb/shell/internal/display"
)

func result(names string, rows ...[]any) *query.Result {
	r := &query.Result{Rows: rows}
	for name := range strings.FieldsSeq(names) {
		r.Columns = append(r.Columns, query.Column{Name: name})
	}
	return r
}

// show prints r, or e if that is not nil, to two devices like d.
func show(t *testing.T, format string, d Device, r *query.Result, e *query.Error) (stdout, stderr string) {
	t.Helper()
	var out, errs strings.Builder
	p := Printer{Out: d, Err: d, Format: format}
	p.Out.Writer, p.Err.Writer = &out, &errs
	var err error
	if e != nil {
		err = p.Error(e, "")
	} else {
		err = (&Answer{Printer: p}).End(t.Context(), r)
	}
	if err != nil {
		t.Fatal(err)
	}
	return out.String(), errs.String()
}

func equal(t *testing.T, got, want string) {
	t.Helper()
	if want = strings.TrimPrefix(want, "\n"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestFormats(t *testing.T) {
	r := result("word similarity score targets cards",
		[]any{"<a|b>", float32(0.1), -0.00001, []string{"x", "y"}, query.Fields{{Name: "x", Value: true}}},
		[]any{"東京", float32(-1), nil, []string(nil), nil})
	r.Columns[4].Detail = true
	r.Summary, r.Message, r.Warnings = query.Fields{{Name: "n", Value: 2}}, "Done.", []string{"careful"}
	const warning = "warning: careful\n"
	for format, want := range map[string][2]string{
		"table": {`
┌───────┬────────────┬────────┬─────────┐
│ word  │ similarity │  score │ targets │
├───────┼────────────┼────────┼─────────┤
│ <a|b> │    0.10000 │ 0.0000 │ x, y    │
│ 東京  │   -1.00000 │        │         │
└───────┴────────────┴────────┴─────────┘
Done.
`, warning},
		"markdown": {`
| word     | similarity |  score | targets |
|----------|-----------:|-------:|---------|
| \<a\|b\> |    0.10000 | 0.0000 | x, y    |
| 東京     |   -1.00000 |        |         |

Done.

`, warning},
		"csv": {`
word,similarity,score,targets,cards
<a|b>,0.1,-0.00001,"[""x"",""y""]","{""x"":true}"
東京,-1,,[],
`, "Done.\n" + warning},
		"tsv": {"word\tsimilarity\tscore\ttargets\tcards\n<a|b>\t0.1\t-0.00001\t[\"x\",\"y\"]\t{\"x\":true}\n東京\t-1\t\t[]\t\n", "Done.\n" + warning},
		"json": {`{"rows":[{"word":"<a|b>","similarity":0.1,"score":-0.00001,"targets":["x","y"],"cards":{"x":true}},` +
			`{"word":"東京","similarity":-1,"score":null,"targets":[],"cards":null}],` +
			`"summary":{"n":2,"message":"Done.","warnings":["careful"]}}` + "\n", ""},
	} {
		t.Run(format, func(t *testing.T) {
			stdout, stderr := show(t, format, Device{}, r, nil)
			equal(t, stdout, want[0])
			equal(t, stderr, want[1])
		})
	}
}

func TestResultsWithoutATable(t *testing.T) {
	help := result("topic", []any{"NEAR"})
	help.Text = "NEAR ```word```\n"
	for _, test := range []struct {
		format string
		result *query.Result
		want   string
	}{
		{"table", &query.Result{}, ""},
		{"table", &query.Result{Message: "Done."}, "Done.\n"},
		{"table", result("word"), "No rows.\n"},
		{"table", help, help.Text},
		{"markdown", help, "````\n" + help.Text + "````\n\n"},
		{"markdown", &query.Result{Message: "# ![a](b) *c*"}, `\# ![a]\(b) \*c\*` + "\n\n"},
		{"csv", help, "topic\nNEAR\n"},
		{"csv", result("word"), "word\n"},
		{"csv", &query.Result{Message: "Done."}, ""},
		{"json", &query.Result{}, `{"rows":[],"summary":{"warnings":[]}}` + "\n"},
		{"json", &query.Result{Text: "a\nb"}, `{"rows":[],"summary":{"text":"a\nb","warnings":[]}}` + "\n"},
	} {
		stdout, _ := show(t, test.format, Device{}, test.result, nil)
		equal(t, stdout, test.want)
	}
}

func TestTableFitsTheTerminal(t *testing.T) {
	r := result("word note a b c similarity vector",
		[]any{"שָׁלוֹם", strings.Repeat("東京 is far ", 9), 1, 0.5, -0.25, 1.0, make([]float32, 300)},
		[]any{strings.Repeat("long", 30), "", 1000, 0.5, -0.25, 0.125, []float32{1}})
	for width := 18; width < 200; width += 7 {
		stdout, _ := show(t, "table", Device{Width: width}, r, nil)
		var frameWidth int
		for line := range strings.Lines(stdout) {
			if strings.HasPrefix(line, "┌") {
				frameWidth = display.Width(line)
			}
			if display.Width(line) != frameWidth || frameWidth > width {
				t.Fatalf("at width %d:\n%s", width, stdout)
			}
		}
		for _, want := range []string{"1000", "-0.2500", "0.12500", "296", "\u2068"} {
			if !strings.Contains(stdout, want) {
				t.Fatalf("at width %d, no %q in\n%s", width, want, stdout)
			}
		}
	}
}

func TestOnlyATerminalIsSpared(t *testing.T) {
	r := result("n vector")
	for i := range 1000 {
		r.Rows = append(r.Rows, []any{i, make([]float32, 20)})
	}
	piped, _ := show(t, "table", Device{}, r, nil)
	if n := strings.Count(piped, "0.0000"); n != 1000*20 {
		t.Errorf("a pipe got %d numbers", n)
	}
	shown, _ := show(t, "table", Device{Width: 80}, r, nil)
	for text, want := range map[string]bool{" 19 │": true, " 20 │": false, "⋮": true, "999 │": true, "… 16 more]": true, "1000 rows, 40 shown": true} {
		if strings.Contains(shown, text) != want {
			t.Errorf("%q shown: %v", text, !want)
		}
	}
}

func TestDumbTerminalGetsASCII(t *testing.T) {
	stdout, _ := show(t, "table", Device{Width: 80, Dumb: true}, result("n", []any{1}), nil)
	equal(t, stdout, "+---+\n| n |\n+---+\n| 1 |\n+---+\n")
}

func TestProseFoldsAtSpaces(t *testing.T) {
	r := &query.Result{Text: "  NEAR  Find the nearest words.\n", Warnings: []string{"cannot read /a/long/path/to/some/file\nerror: no"}}
	stdout, stderr := show(t, "table", Device{Width: 22}, r, nil)
	equal(t, stdout+stderr, `
  NEAR  Find the
        nearest words.
warning: cannot read
  /a/long/path/to/some/file
  error: no
`)
}

func TestCaret(t *testing.T) {
	_, stderr := show(t, "table", Device{}, nil, &query.Error{
		Message: "unknown word", Line: 12, Column: 14, Length: 3,
		SourceLine: "  NEAR\t東京\x1b + kng LIMIT 3", Suggestions: []string{"king", "kong", "ring"},
	})
	equal(t, stderr, `
error: unknown word
  12 | NEAR 東京\x1b + kng LIMIT 3
     |                 ^^^
did you mean king, kong or ring?
`)
}

func TestCaretInALongLine(t *testing.T) {
	for _, lead := range []int{0, 10, 24, 500} {
		e := &query.Error{Line: 1, Column: lead + 1, Length: 3, SourceLine: strings.Repeat("東", lead) + "kng" + strings.Repeat(" x", 500)}
		_, stderr := show(t, "table", Device{Width: 60}, nil, e)
		lines := strings.Split(stderr, "\n")
		beforeWord, _, found := strings.Cut(lines[1], "kng")
		if !found || display.Width(lines[1]) > 60 || display.Width(beforeWord) != strings.Index(lines[2], "^^^") {
			t.Errorf("after %d characters:\n%s", lead, stderr)
		}
	}
}

func TestErrorAsJSON(t *testing.T) {
	stdout, stderr := show(t, "json", Device{}, nil, &query.Error{Code: "syntax", Message: `no "x"`, Line: 2, Column: 3})
	equal(t, stdout, `{"error":{"code":"syntax","message":"no \"x\"","line":2,"column":3,"suggestions":[]}}`+"\n")
	equal(t, stderr, "")
	var out strings.Builder
	_ = Printer{Out: Device{Writer: &out}, Format: "json"}.Error(&query.Error{Code: "file"}, "a.sql")
	equal(t, out.String(), `{"error":{"code":"file","message":"","line":0,"column":0,"suggestions":[],"file":"a.sql"}}`+"\n")
}

func TestFormulasAreDisarmed(t *testing.T) {
	r := result("word", []any{"=1+1"}, []any{"+x"}, []any{"-ing"}, []any{" @x"}, []any{-1}, []any{"a=b"}, []any{""})
	for _, format := range []string{"csv", "tsv"} {
		stdout, _ := show(t, format, Device{}, r, nil)
		equal(t, stdout, "word\n'=1+1\n'+x\n'-ing\n' @x\n-1\na=b\n\"\"\n")
	}
}

// FuzzWordsStayText puts a word everywhere that one can be printed.
func FuzzWordsStayText(f *testing.F) {
	for _, word := range []string{"\x1b]0;x\a", "a\nb\r\tc", `"a", 'b'|\`, "\u202e\u009b\x00", "\xff\xc3", "=cmd()", "\U0010ffff", ""} {
		f.Add(word, 3)
	}
	f.Fuzz(func(t *testing.T, word string, column int) {
		r := result("word list", []any{word, []string{word}})
		r.Columns[1].Name, r.Message, r.Warnings = "x"+word, word, []string{word}
		e := &query.Error{Message: word, SourceLine: word, Line: 1, Column: column, Length: column, Suggestions: []string{word}}
		for _, format := range query.Formats() {
			stdout, stderr := show(t, format, Device{}, r, nil)
			errorOut, errorErr := show(t, format, Device{}, nil, e)
			if all := fmt.Sprint(stdout, stderr, errorOut, errorErr); display.EscapeExcept(all, "\n\t") != all {
				t.Errorf("%s: unsafe output %q", format, all)
			}
			checkOneRow(t, format, stdout, word)
		}
	})
}

func checkOneRow(t *testing.T, format, output, word string) {
	t.Helper()
	ok := true
	switch format {
	case "json":
		var answer struct{ Rows []struct{ Word string } }
		ok = json.Unmarshal([]byte(output), &answer) == nil && strings.Count(output, "\n") == 1 &&
			(answer.Rows[0].Word == word || !utf8.ValidString(word))
	case "csv":
		records, err := csv.NewReader(strings.NewReader(output)).ReadAll()
		ok = err == nil && len(records) == 2 && len(records[1]) == 2
	case "tsv":
		ok = strings.Count(output, "\n") == 2 && strings.Count(output, "\t") == 2
	case "markdown":
		lines := strings.Split(strings.NewReplacer(`\\`, "", `\|`, "").Replace(output), "\n")
		ok = !slices.ContainsFunc(lines[:3], func(line string) bool { return strings.Count(line, "|") != 3 })
	}
	if !ok {
		t.Errorf("%s: not one row: %q", format, output)
	}
}
