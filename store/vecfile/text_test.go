package vecfile

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/cluedb/cluedb/store/vecfile/internal/base"
)

func encoded(e encoding.Encoding, text string) string {
	text, _ = e.NewEncoder().String(text)
	return text
}

// spellings are files that all hold pets.
var spellings = []struct {
	name, content string
	format        Format
	warning       string
}{
	{"no header", petsText, GloVe, ""},
	{"header", "2 3\n" + petsText, Word2Vec, ""},
	{"no last newline", strings.TrimSpace(petsText), GloVe, ""},
	{"extra spaces", "2 3 \n cat  0.5 -1.25  2 \ndog -0.75 0.125 3.5  \n", Word2Vec, ""},
	{"tabs", strings.ReplaceAll("2 3\n"+petsText, " ", "\t"), Word2Vec, ""},
	{"tabs that align", "cat\t\t0.5\t-1.25\t2\ndog\t-0.75\t0.125 3.5\n", GloVe, ""},
	{"tab after the word", "cat\t0.5 -1.25 2\ndog\t-0.75 0.125 3.5\n", GloVe, ""},
	{"CRLF", strings.ReplaceAll("2 3\n"+petsText, "\n", "\r\n") + "\x1a", Word2Vec, ""},
	{"CR", strings.ReplaceAll("2 3\n"+petsText, "\n", "\r"), Word2Vec, ""},
	{"BOM", "\ufeff2 3\n" + petsText, Word2Vec, ""},
	{"blank lines", "\n \n" + strings.ReplaceAll(petsText, "\n", "\n\n\t\n"), GloVe, ""},
	{"exponents", "cat 5e-1 -1.25E+00 +2\ndog -.75 125e-3 3.500000000000000000000\n", GloVe, ""},
	{"decimal commas", strings.ReplaceAll(petsText, ".", ","), GloVe, ""},
	{"title", "Word vectors 2024\n" + petsText, GloVe, `skipped 1 line before the vectors, first "Word vectors 2024"`},
	{"title over header", "# pets\n2 3\n" + petsText, Word2Vec, "skipped 1 line"},
	{"spaced pandas", " word 0 1 2\n0 cat 0.5 -1.25 2\n1 dog -0.75 0.125 3.5\n", GloVe, ""},
	{"spaced R", `"V1" "V2" "V3"` + "\n\"cat\" 0.5 -1.25 2\n\"dog\" -0.75 0.125 3.5\n", GloVe, "skipped 1 line"},
	{"fewer rows", "1000000000000 3\n" + petsText, Word2Vec, "promises 1000000000000 rows, but the file has 2"},
	{"more rows", "1 3\n" + petsText, Word2Vec, "promises 1 row, but the file has 2"},
	{"UTF-16", encoded(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "2 3\n"+petsText), Word2Vec, ""},
	{"UTF-16 without BOM", encoded(unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), petsText), GloVe, ""},
	{"UTF-32", encoded(utf32.UTF32(utf32.LittleEndian, utf32.UseBOM), petsText), GloVe, ""},

	{"CSV", strings.ReplaceAll(petsText, " ", ","), CSV, ""},
	{"CSV with names", "word, x, y, z\ncat, 0.5, -1.25, 2\ndog, -0.75, 0.125, 3.5\n", CSV, ""},
	{"pandas", ",0,1,2\ncat,0.5,-1.25,2\ndog,-0.75,0.125,3.5\n", CSV, ""},
	{"pandas index", ",word,0,1,2\n7,cat,0.5,-1.25,2\n3,dog,-0.75,0.125,3.5\n", CSV, ""},
	{"pandas default names", "0,1,2,3\ncat,0.5,-1.25,2\ndog,-0.75,0.125,3.5\n", CSV, ""},
	{"index without names", "0\tcat\t0.5\t-1.25\t2\n1\tdog\t-0.75\t0.125\t3.5\n", GloVe, ""},
	{"word last", "0,1,2,token\n0.5,-1.25,2,cat\n-0.75,0.125,3.5,dog\n", CSV, ""},
	{"list in a cell", "text,embedding\ncat,\"[0.5, -1.25, 2]\"\ndog,\"[-0.75, 0.125, 3.5]\"\n", CSV, ""},
	{"other columns", "word,pos,n,d1,d2,d3\ncat,N,9,0.5,-1.25,2\ndog,N,8,-0.75,0.125,3.5\n", CSV, ""},
	{"quoted decimal commas", "\"cat\",\"0,5\",\"-1,25\",2\n\"dog\",\"-0,75\",\"0,125\",\"3,5\"\n", CSV, ""},
	{"spreadsheet", "Pets;;;;\n;;;;\n;Wort;a;b;c\n;cat;0,5;-1,25;2;\n;;;;\n;dog;-0,75;0,125;3,5;\n", CSV,
		"skipped 1 line"},

	{"JSON Lines", `{"word":"cat","vector":[0.5,-1.25,2]}` + "\n" +
		`{ "vector" : [ -0.75, 0.125, 35e-1 ], "word": "d\u006fg" }`, JSONLines, ""},
	{"JSON with more fields", `{"id":1,"meta":{"a":["]"]},"text":"cat","ids":[1],"embedding":[0.5,-1.25,2]}` + "\n" +
		`{"text":"dog","embedding":[-0.75,0.125,3.5],"x":null}`, JSONLines, ""},
	{"JSON pairs", `["cat",[0.5,-1.25,2]]` + "\n" + `["dog",[-0.75,0.125,3.5]]`, JSONLines, ""},
	{"JSON keyed by word", "// pets\n" + `{"cat":[0.5,-1.25,2]}` + "\n" + `{"dog":[-0.75,0.125,3.5]}`, JSONLines,
		"skipped 1 line"},
}

func TestSpellingsOfOneModel(t *testing.T) {
	for _, test := range spellings {
		t.Run(test.name, func(t *testing.T) {
			got := read(t, test.content, Options{})
			got.want(t, pets, test.warning)
			if got.format != test.format {
				t.Errorf("detected %q, want %q", got.format, test.format)
			}
		})
	}
}

func TestOddWordsAreKept(t *testing.T) {
	words := []string{
		". . .", "at name@example.com", "\u00a0", "\u0085", "\t", "a\u00a01.5", "a\rb", "nan", "inf", "1990", "0.5",
		"Apple", "apple", "cat", `"`, `"a"`, ",", "#", "<html>", "{", "'-",
	}
	for _, word := range words {
		odd := row{word, []float32{0, 0, 0}}
		for _, separator := range []string{" ", "\t"} {
			line := word + strings.Repeat(separator+"0", 3) + "\n"
			others := strings.ReplaceAll(petsText, " ", separator)
			t.Run(fmt.Sprintf("%+q", line), func(t *testing.T) {
				read(t, line+others, Options{}).want(t, rows{odd, pets[0], pets[1]}, "")
				read(t, "3 3\n"+others+line, Options{}).want(t, rows{pets[0], pets[1], odd}, "")
			})
		}
	}
}

func TestDoubtfulRowsWarn(t *testing.T) {
	for _, test := range []struct {
		content string
		want    rows
		warning string
	}{
		{"2 1\nzee\xc3 1\ncaf\xe9 2\n", rows{{"zee\xc3", []float32{1}}, {"caf\xe9", []float32{2}}},
			`2 words with invalid UTF-8`},
		{"1 2\napollo 11 0.5 1.5\n", rows{{"apollo 11", []float32{0.5, 1.5}}}, `"apollo 11" at line 2`},
		{"cat,0.5\nTotal,0.5\n", rows{{"cat", []float32{0.5}}, {"Total", []float32{0.5}}}, "adds up"},
		{"word,d2,d1\ncat,1,2\n", rows{{"cat", []float32{1, 2}}}, "out of order"},
		{"wort,0,1\ncat,0.5,1\n", rows{{"wort", []float32{0, 1}}, {"cat", []float32{0.5, 1}}},
			`took "wort" for a word`},
		{"wort,0,1,2,3\ncat,0.5,1,2,3\n", rows{{"cat", []float32{0.5, 1, 2, 3}}}, "column names"},
	} {
		read(t, test.content, Options{}).want(t, test.want, test.warning)
	}
}

func TestQuotedWords(t *testing.T) {
	want := rows{{`"`, []float32{1.5}}, {"a, b", []float32{2}}}
	read(t, "word,x\n\"\"\"\",1.5\n\"a, b\",2\n", Options{}).want(t, want, "")
	read(t, "\"\"\"\" 1.5\n\"a, b\" 2\n", Options{}).want(t, want, "")
	read(t, `{"word":"\"\ud83d\ude00\t\udce9","vector":[1]}`, Options{}).want(t,
		rows{{"\"😀\t\xe9", []float32{1}}}, "invalid UTF-8")
}

// badTexts are files that must not be read as anything.
var badTexts = []struct {
	content string
	class   error
	message string
}{
	{"", ErrEmpty, "no vectors"},
	{"5 3\n", ErrEmpty, "promises 5 rows"},
	{petsText + "eel 0.5 1", ErrMalformed, "line 3: the row has 2 numbers, but the file's vectors have 3"},
	{petsText + "eel 0.5 1 2 3\n", ErrMalformed, "line 3: the row has 4 numbers"},
	{"eel 0.5 1\n" + petsText, ErrMalformed, "line 1: the row has 2 numbers"},
	{"eel 0.5 x 1\n" + petsText, ErrMalformed, `line 1: "x" is not a number`},
	{"2 4\n" + petsText, ErrMalformed, "line 2: the row has 3 numbers"},
	{"2 2\n" + petsText, ErrMalformed, "line 2: the row has 3 numbers"},
	{petsText + " 0.5 1 2\n", ErrMalformed, "line 3: the word is empty"},
	{petsText + "0.5 1 2\n", ErrMalformed, "line 3: the row has no word"},
	{petsText + "\neel 1 nan 2\n", ErrMalformed, `line 4: number 2 of "eel" is NaN`},
	{petsText + "eel 1 2 1e39\n", ErrMalformed, "is +Inf"},
	{petsText + "eel 1 2 1,234\n", ErrMalformed, "decimal mark"},
	{petsText + "eel 1 2 3\rfox 4 5 6\n", ErrMalformed, "line 3: two rows run together"},
	{petsText + strings.Repeat("w", base.MaxWordBytes+1) + " 1 2 3\n", ErrLimit, "line 3: a word is longer"},
	{"1 16385\ncat 1\n", ErrLimit, "16385 dimensions"},
	{"cat" + strings.Repeat(",", 5*base.MaxDimensions) + "1\n", ErrLimit, "line 1 has far more fields"},
	{"1 0\ncat\n", ErrMalformed, "0 dimensions"},
	{"0.5 1.5\n2.5 3.5\n", ErrMalformed, "no words"},
	{"0.5,1.5,2\n2.5,3.5,2\n", ErrMalformed, "no words"},
	{"cat 0.5,1.5,2.5\ndog 1.5,2.5,3.5\n", ErrMalformed, "one separator"},
	{"cat\ndog\n", ErrFormat, "not a vector file"},
	{"word,a,b\ncat,1,2\ndog,,2\n", ErrMalformed, "line 3: a number is missing"},
	{"word,a,b\ncat,1,2\ndog,1\n", ErrMalformed, "line 3: the row has 2 cells, but the table has 3"},
	{"word,a,b\ncat,1,2\n1,000,1,2\n", ErrMalformed, "line 3: the row has 4 cells"},
	{"word,a,b\ncat,0,5,1,5\n", ErrMalformed, "decimal marks"},
	{"word,a,b\ncat,0,5,1\n", ErrMalformed, "the header has 3"},
	{"cat,0,5,-1,25\ndog,-0,75,0,05\n", ErrMalformed, "separate with semicolons"},
	{"\"ice\ncream\"\t1\t2\ndog\t1\t2\n", ErrMalformed, "line 1: a quote is left open"},
	{"1 2\ncat abc def\n", ErrMalformed, `line 2: "def" is not a number`},
	{"word,a,b,c\ncat,0.5,1.5\n", ErrMalformed, "the header has 4"},
	{"word,a,b\n\"ice\ncream,1,2\ndog,1,2\n", ErrMalformed, "table has 3 (a quote is left open"},
	{"cat,noun,1,2\ndog,noun,3,4\n", ErrMalformed, "both in columns of text"},
	{"cat\tabout 0.5\t1\ndog\t0.5\t1\neel\t0.5\t1\n", ErrMalformed, "is not a number"},
	{`{"word":"cat","vector":[1,null]}`, ErrMalformed, `line 1: "null" is not a number`},
	{`{"word":"cat","vector":[NaN]}`, ErrMalformed, "line 1: invalid JSON: NaN"},
	{`{"word":"cat"}`, ErrFormat, `expected a "word" and a "vector"`},
	{`["a",[1]]` + "\n" + `["b",[1,2]]`, ErrMalformed, "line 2: the row has 2 numbers"},
	{`["a",[1]]` + "\n" + `["b",[1`, ErrMalformed, "line 2: invalid JSON"},
	{`["a",[1]]` + "\n" + `[null,[1]]`, ErrMalformed, "line 2: expected one word"},
	{`{"a":[1]}` + "\n" + `{"b":[1],"c":[2]}`, ErrMalformed, "line 2: expected one array"},
	{`{"cat":[1,2],"dog":[3,4]}`, ErrFormat, "one JSON document"},
	{`[{"word":"cat","vector":[1]}]`, ErrFormat, "one JSON document"},
	{"{\n  \"cat\": [\n    1,\n    2\n  ]\n}\n", ErrFormat, "one JSON document"},
}

func TestBadTextNamesItsCause(t *testing.T) {
	for _, test := range badTexts {
		t.Run(test.message, func(t *testing.T) {
			read(t, test.content, Options{}).wantError(t, test.class, test.message)
		})
	}
}

func manyRows(n, dimensions int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "w%d %d%s\n", i, i, strings.Repeat(" -0.41242", dimensions-1))
	}
	return text.String()
}

func TestBlocksKeepOrderAndLineNumbers(t *testing.T) {
	const n = 50_000
	got := read(t, manyRows(n, 4)+"last 1\n", Options{})
	got.wantError(t, ErrMalformed, fmt.Sprintf("line %d:", n+1))
	if len(got.rows) != n {
		t.Fatalf("read %d rows, want %d", len(got.rows), n)
	}
	for i, r := range got.rows {
		if r.word != fmt.Sprint("w", i) || r.vector[0] != float32(i) {
			t.Fatalf("row %d is %v", i, r)
		}
	}
}

func TestWidestRows(t *testing.T) {
	if got := read(t, manyRows(2, base.MaxDimensions), Options{}); got.err != nil ||
		got.rows.Dimensions() != base.MaxDimensions {
		t.Errorf("got %d rows, %v", len(got.rows), got.err)
	}
}

func countRows(tb testing.TB, text string) (n int) {
	r, err := NewReader(tb.Context(), strings.NewReader(text), Options{})
	if err != nil {
		tb.Fatal(err)
	}
	defer r.Close()
	for _, _, err = r.Read(); err == nil; _, _, err = r.Read() {
		n++
	}
	return n
}

func TestTextAllocatesPerBlockNotPerRow(t *testing.T) {
	skipIfShort(t)
	const n = 100_000
	for _, separator := range []string{" ", ","} {
		text := strings.ReplaceAll(manyRows(n, 3), " ", separator)
		var got int
		if allocations := testing.AllocsPerRun(1, func() { got = countRows(t, text) }); got != n || allocations > n/10 {
			t.Errorf("%v allocations for %d rows with %q", allocations, got, separator)
		}
	}
}

func BenchmarkReadText(b *testing.B) {
	text := manyRows(100_000, 50)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		countRows(b, text)
	}
}
