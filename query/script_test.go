package query

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"
)

// split returns a script's statements as "line:column text", and its errors' codes.
func split(r io.Reader) (statements []string) {
	for script := NewScript(r); ; {
		src, err := script.Next()
		if e, ok := errors.AsType[*Error](err); ok {
			statements = append(statements, e.Code)
		} else if err != nil {
			return statements
		} else {
			statements = append(statements, fmt.Sprintf("%d:%d %s", src.Line, src.Column, src.Text))
		}
	}
}

func utf16(order unicode.Endianness, bom unicode.BOMPolicy, text string) string {
	return must(unicode.UTF16(order, bom).NewEncoder().String(text))
}

var splits = []struct {
	name, script string
	want         []string
}{
	{"nothing", " ;; -- a comment", nil},
	{"no final semicolon", "GET a; GET b", []string{"1:1 GET a;", "1:8 GET b"}},
	{"BOM and CRLF", "\uFEFFGET a\r\n\r\nGET b\r\n", []string{"1:1 GET a", "3:1 GET b"}},
	{"CR", "-- one\rGET a\rGET b\r", []string{"2:1 GET a", "3:1 GET b"}},
	{"UTF-16LE", utf16(unicode.LittleEndian, unicode.UseBOM, "GET é\r\nGET b"), []string{"1:1 GET é", "2:1 GET b"}},
	{"UTF-16BE", utf16(unicode.BigEndian, unicode.UseBOM, "GET é;"), []string{"1:1 GET é;"}},
	{"semicolons in quotes", "GET ‘a;b’; GET “c;”, 'd'';';", []string{"1:1 GET ‘a;b’;", "1:12 GET “c;”, 'd'';';"}},
	{"semicolons in comments", "GET -- a;\n a /* ;\nGET */;", []string{"1:1 GET -- a;\n a /* ;\nGET */;"}},
	{"comments before", "/* a\nGET b */ -- c\n/**/ GET a", []string{"3:6 GET a"}},
	{"an apostrophe", "GET it's; GET b", []string{"1:1 GET it's;", "1:11 GET b"}},
	{"an open quote ends with its line", "GET 'a;\nGET b", []string{"1:1 GET 'a;", "2:1 GET b"}},
	{"clauses on lines", "NEAR a\nLIMIT 1\nEXACT\nCHECK\nCHECK", []string{"1:1 NEAR a\nLIMIT 1\nEXACT", "4:1 CHECK", "5:1 CHECK"}},
	{"a verb as a word", "NEAR\ncheck\nCLUSTER (get,\nset)", []string{"1:1 NEAR\ncheck", "3:1 CLUSTER (get,\nset)"}},
	{"a wrapped statement", "EXPLAIN\nNEAR a\nGET b", []string{"1:1 EXPLAIN\nNEAR a", "3:1 GET b"}},
	{"a paste ends at a blank line", "HINT PASTE\na 1.5\n\nb 2.5", []string{"1:1 HINT PASTE\na 1.5\n\n", "4:1 b 2.5"}},
	{"a broken statement", "NEER a\nCLUSTER (a\nGET b", []string{"1:1 NEER a", "2:1 CLUSTER (a", "3:1 GET b"}},
}

func TestScriptSplits(t *testing.T) {
	for _, c := range splits {
		for _, r := range []io.Reader{strings.NewReader(c.script), iotest.OneByteReader(strings.NewReader(c.script))} {
			if got := split(r); !slices.Equal(got, c.want) {
				t.Errorf("%s, from a %T:\n got %q\nwant %q", c.name, r, got, c.want)
			}
		}
	}
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

func TestSemicolonAnswersWithoutReadingOn(t *testing.T) {
	for _, sent := range []string{"GET a;", "\uFEFFGET 'a' -- b\n;", utf16(unicode.LittleEndian, unicode.UseBOM, "GET a;")} {
		silence := readerFunc(func([]byte) (int, error) {
			t.Errorf("after %q, the script waited for more", sent)
			return 0, io.EOF
		})
		if _, err := NewScript(io.MultiReader(strings.NewReader(sent), silence)).Next(); err != nil {
			t.Error(err)
		}
	}
}

func TestBrokenInputDropsTheHalfStatement(t *testing.T) {
	got := split(io.MultiReader(strings.NewReader("GET a; DELETE cat"), iotest.ErrReader(io.ErrUnexpectedEOF)))
	if want := []string{"1:1 GET a;"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// endless repeats text, and counts the bytes that are read.
func endless(text string, read *int) io.Reader {
	return readerFunc(func(p []byte) (int, error) {
		for i := range p {
			p[i] = text[(*read+i)%len(text)]
		}
		*read += len(p)
		return len(p), nil
	})
}

func TestEndlessStatementIsRefusedAtItsLimit(t *testing.T) {
	skipIfShort(t)
	for start, rest := range map[string]string{"GET ": "a", "GET '": "a", "GET a": ", abcdefghijklmnop", "GET /*": "\n"} {
		read := 0
		_, err := NewScript(io.MultiReader(strings.NewReader(start), endless(rest, &read))).Next()
		if err == nil || Classify(err).Code != CodeLimit || read > 2*maxStatementBytes {
			t.Errorf("%q and %q for ever: %v after %d bytes", start, rest, err, read)
		}
	}
}

func TestScriptGoesOnAfterALongStatement(t *testing.T) {
	skipIfShort(t)
	got := split(strings.NewReader("GET " + strings.Repeat("abcdefghijklmnop, ", maxStatementBytes/15) + "z;\nGET b;"))
	if want := []string{CodeLimit, "2:1 GET b;"}; !slices.Equal(got, want) {
		t.Errorf("got %.40q, want %q", got, want)
	}
}

func TestLongScriptRunsInConstantMemory(t *testing.T) {
	const statements = 100_000
	if testing.Short() {
		t.Skip("a smaller run could not tell a leak from noise")
	}
	heap := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	s, read, early := toySession(t), 0, 0
	script := NewScript(endless("GET cat; -- one\nSET effort 9\nGET dog\nNEAR cat LIMIT 1;\nNEER;\n", &read))
	for i := range statements {
		if _, err := s.Run(t.Context(), must(script.Next())); (err != nil) != (i%5 == 4) {
			t.Fatalf("statement %d: %v", i, err)
		}
		if i == statements/10 {
			early = heap()
		}
	}
	if grown := heap() - early; grown > 4*statements {
		t.Errorf("the heap grew by %d bytes", grown)
	}
	runtime.KeepAlive(script)
}

func TestIncomplete(t *testing.T) {
	for text, want := range map[string]bool{
		"": false, "NEAR cat": false, "NEAR cat LIMT": false, "NEAR 'cat": false, "NEAR;": false, "-- NEAR": false,
		"NEAR": true, "NEAR cat +": true, "CLUSTER (cat,\n": true, "GET a; SELECT word WHERE": true, "IMPORT 'x'": true, "GET a /*": true,
	} {
		if got := Incomplete(text); got != want {
			t.Errorf("Incomplete(%q) = %v", text, got)
		}
	}
}

func TestErrorsArePlacedInTheScript(t *testing.T) {
	script := NewScript(strings.NewReader("-- é\r\nGET café; NEAR café +\r\n  café + kign;"))
	must(script.Next())
	_, err := toySession(t).Run(t.Context(), must(script.Next()))
	if e := Classify(err); e.Line != 3 || e.Column != 10 || e.Length != 4 || e.SourceLine != "  café + kign;" {
		t.Errorf("got %+v", *e)
	}
}

// How a script arrives must not change how it is split.
func FuzzScript(f *testing.F) {
	for _, c := range splits {
		f.Add(c.script)
	}
	f.Fuzz(func(t *testing.T, script string) {
		whole, dripped := split(strings.NewReader(script)), split(iotest.OneByteReader(strings.NewReader(script)))
		if !slices.Equal(whole, dripped) {
			t.Errorf("at once %q, but by bytes %q", whole, dripped)
		}
	})
}
