package vecfile

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
)

// records reads a file, and describes each row as its key, vector and fields.
func records(t testing.TB, content string, opts Options) (described string, got result) {
	t.Helper()
	r, err := NewReader(t.Context(), strings.NewReader(content), opts)
	if err != nil {
		return "", result{err: err}
	}
	var lines []string
	for {
		key, vector, err := r.Read()
		if err != nil {
			return strings.Join(lines, " "), drain(r, nil)
		}
		if opts.Text != "" && vector != nil {
			t.Errorf("got the vector %v with a text", vector)
		}
		line := key + fmt.Sprint(vector) + r.Text()
		for _, name := range r.FieldNames() {
			if value, ok := r.Fields()[name]; ok {
				encoded, _ := json.Marshal(value)
				line += fmt.Sprintf(",%s=%s", name, encoded)
			}
		}
		lines = append(lines, line)
	}
}

func fixture(name string) string {
	content, err := os.ReadFile("testdata/" + name)
	if err != nil {
		panic(err)
	}
	return string(content)
}

func list(names ...string) []string { return append([]string{}, names...) }

const films = `id,title,year,embedding
7,"Up, again",2009,"[1, 0]"
9,"Her
""story""",,"[0, 1]"
`

var tables = []struct {
	name, content string
	opts          Options
	want, warning string
}{
	{"year", fixture("field-in-vector.csv"), Options{Limit: 2},
		"d1[0.9 0.1 0.1],year=1999 d2[0.1 0.9 0.1],year=2004", "VECTOR (x, y, z), or else use VECTOR (year, x, y, z)"},
	{"two lists", "word,title_vector,content_vector\nd1,\"[1, 2]\",\"[3, 4]\"\n", Options{Fields: []string{}},
		"d1[1 2]", `"content_vector" has lists of numbers too`},
	{"wrapped by NumPy", "word,embedding\nd1,\"[ 0.1  0.2\n  0.3]\"\n", Options{}, "d1[0.1 0.2 0.3]", ""},
	{"year as a field", fixture("field-in-vector.csv"), Options{Limit: 1, Fields: list("YEAR")},
		"d1[0.9 0.1 0.1],year=1999", ""},
	{"vector by name", fixture("field-in-vector.csv"), Options{Limit: 1, Vector: list("y", "Year", "x")},
		"d1[0.1 1999 0.9],z=0.1", ""},
	{"id as the key", fixture("id-and-text.jsonl"), Options{Key: "ID"},
		`d2[0 1 0],text="Dogs" d3[0 1 1],text="Dogs"`, ""},
	{"text as the key", fixture("id-and-text.jsonl"), Options{Key: "text", Fields: list()},
		"Dogs[0 1 0] Dogs[0 1 1]", ""},
	{"key as a field too", fixture("id-and-text.jsonl"), Options{Key: "id", Fields: list("id"), Limit: 1},
		`d2[0 1 0],id="d2"`, ""},
	{"price", "word,x,y,price\na,0.5,1,9.5\n", Options{}, "a[0.5 1 9.5]", `took "price" for part of the vector`},
	{"price by numbered columns", "word,price,v1,v2,id\na,9.5,0.5,1,3\n", Options{},
		"a[0.5 1],price=9.5,id=3", `kept "price" out`},
	{"score by many columns", "word,0,1,2,score\na,0.5,1,2,0.9\n", Options{}, "a[0.5 1 2],score=0.9", ""},
	{"numbered stray", "word,d0,d1,top10\na,0.5,1,7\n", Options{}, "a[0.5 1],top10=7", `kept "top10" out`},
	{"no series", "word,valence,arousal\na,0.5,1\n", Options{}, "a[0.5 1]", "VECTOR (valence, arousal)"},
	{"four letters", "word,x,y,z,w\na,0.5,1,2,1\n", Options{}, "a[0.5 1 2 1]", ""},
	{"no header", "a,1999,0.5,1.5\nb,2004,1.5,2\n", Options{}, "a[1999 0.5 1.5] b[2004 1.5 2]", "column 2"},
	{"gaps", "word,x,y,price,tag,note\na,0.5,1,,,\nb,1,2,9.5,t,\nc,1,3,,,\n", Options{},
		`a[0.5 1] b[1 2],price=9.5,tag="t" c[1 3]`, ""},
	{"kinds", "word,d0,d1,zip,big,n,ok,mixed\na,1,2,01234,9007199254740993,1e3,TRUE,true\n" +
		"b,1,2,12345,1,NULL,false,1\n", Options{Vector: list("d0", "d1")},
		`a[1 2],zip="01234",big="9007199254740993",n=1000,ok=true,mixed="true" ` +
			`b[1 2],zip="12345",big="1",ok=false,mixed="1"`, `"zip" is text, not numbers, because line 2 has "01234"`},
	{"all quoted", `"word","n","vector"` + "\n" + `"a","12","[1]"`, Options{}, "a[1],n=12", ""},
	{"text quoted", `"word","n","m","x"` + "\n" + `"a","12",3,1.5`, Options{Vector: list("x")},
		`a[1.5],n="12",m=3`, ""},
	{"decimal commas", "word;price;x;y\na;9,5;0,5;1\n", Options{Fields: list("price")}, "a[0.5 1],price=9.5", ""},
	{"R", "\"year\",\"x\"\n\"a\",1999,0.5\n", Options{Fields: list("year")}, "a[0.5],year=1999", ""},
	{"lines in a cell", films, Options{Key: "id"},
		`7[1 0],title="Up, again",year=2009 9[0 1],title="Her\n\"story\""`, ""},
	{"lines in a key", films, Options{Fields: list()}, "Up, again[1 0] Her\n\"story\"[0 1]", ""},
	{"bare quotes", "word,x\n\",1\nb,2\ninch\",3\n", Options{}, `"[1] b[2] inch"[3]`, ""},
	{"JSON in a cell", "word,vector,note\na,[1],\"see\n{}\nhere\"\n", Options{}, `a[1],note="see\n{}\nhere"`, ""},
	{"key of an export", "word,dim1,\"'=a\"\nb,1.0,\"c\"\n", Options{Key: "=a"}, `c[1],word="b"`, ""},
	{"repeated name", "word,x,tag,Tag\na,1,b,c\n", Options{}, `a[1],tag="b"`, `more than one column is called "tag"`},
	{"bad name", "word,x,caf\xe9\na,1,b\n", Options{}, "a[1]", "printable UTF-8"},

	{"text", films, Options{Text: "Title", Fields: list()},
		`7[]Up, again,title="Up, again" 9[]Her` + "\n" + `"story",title="Her\n\"story\""`, ""},
	{"text replaces the vector", films, Options{Text: "title", Limit: 1},
		`7[]Up, again,title="Up, again",year=2009`, ""},
	{"text alone", "body\nhello\n12\nhello\n", Options{Text: "body"},
		`1[]hello,body="hello" 2[]12,body="12" 3[]hello,body="hello"`, ""},
	{"text with a repeated id", "user_id,body\n5,a\n5,\n", Options{Text: "body"},
		`1[]a,user_id=5,body="a" 2[],user_id=5`, "the keys are the rows' numbers"},
	{"text in careless TSV", "id\tbody\na\t\"so\nb\tsaid\"\n", Options{Text: "body"},
		`a[]"so,body="\"so" b[]said",body="said\""`, ""},
	{"text in JSON", `{"_id":"a","metadata":{"body":"hi"},"values":[1]}`, Options{Text: "body"}, `a[]hi,body="hi"`, ""},

	{"JSON kinds", `{"word":"a","vector":[1]}
{"word":"b","vector":[2],"n":12,"s":"12","tags":[ "x", 1 ],"ok":true,"e":"","no":null}
{"word":"c","vector":[3],"N":1.5,"s":13,"big":12345678901234567890}`, Options{},
		`a[1] b[2],n=12,s="12",tags="[\"x\",1]",ok=true,e="" c[3],n=1.5,s="13",big="12345678901234567890"`,
		`"s" is text`},
	{"metadata", `{"id":"a","values":[1],"ok":true,"metadata":{"id":3,"ok":false,"more":{"a":1}}}`, Options{},
		`a[1],ok=true,id=3,metadata.ok=false,more="{\"a\":1}"`, ""},
	{"title over JSON", "Export, 2024\n" + `{"word":"a","vector":[1]}`, Options{}, "a[1]", "skipped 1 line"},
	{"JSON coordinates", `{"city":"a","lat":1,"lon":2}`, Options{Vector: list("lon", "lat")}, "a[2 1]", ""},
}

func TestTables(t *testing.T) {
	for _, test := range tables {
		t.Run(test.name, func(t *testing.T) {
			described, got := records(t, test.content, test.opts)
			got.want(t, nil, test.warning)
			if described != test.want {
				t.Errorf("got  %s\nwant %s", described, test.want)
			}
		})
	}
}

func TestTablesAsPeopleSaveThem(t *testing.T) {
	semicolons := strings.NewReplacer(`,"`, `;"`, `",`, `";`, ",,", ";;", "d,t", "d;t", "e,y", "e;y", "r,e", "r;e")
	for _, opts := range []Options{{}, {Key: "id"}, {Text: "title"}} {
		want, _ := records(t, films, opts)
		for name, content := range map[string]string{
			"CRLF and BOM": "\ufeff" + strings.ReplaceAll(films, "\n", "\r\n"),
			"CR":           strings.ReplaceAll(films, "\n", "\r"),
			"Mac":          strings.NewReplacer("Her\n", "Her\n", "\n", "\r").Replace(films),
			"title":        "Films, 2024\n\n" + films + ",,,\n",
			"semicolons":   "Title;;;\n" + strings.Replace(semicolons.Replace(films), `;,"`, `;;"`, 1),
		} {
			if described, got := records(t, content, opts); got.err != nil || described != want {
				t.Errorf("%s with %+v: got %s, %v\nwant %s", name, opts, described, got.err, want)
			}
		}
	}
}

func TestBadTablesNameTheirCause(t *testing.T) {
	for _, test := range []struct {
		content string
		opts    Options
		class   error
		message string
	}{
		{fixture("id-and-text.jsonl"), Options{}, ErrMalformed, `line 2: the rows with id "d2" and "d3"`},
		{"doc_id,word,x\n1,a,0.5\n2,a,1.5\n", Options{Fields: list(), Vector: list("x")}, ErrMalformed, "KEY doc_id"},
		{films, Options{Key: "sku"}, ErrFormat, `no column "sku"; the file has "id", "title", "year", "embedding"`},
		{"body\nhello\n", Options{Text: "text"}, ErrFormat, `the file has "body"`},
		{fixture("id-and-text.jsonl"), Options{Text: "body"}, ErrFormat, `the file has "id", "text", "embedding"`},
		{fixture("id-and-text.jsonl"), Options{Key: "id", Fields: list("tag")}, ErrFormat, `no column "tag"`},
		{films, Options{Text: "title", Vector: list("year")}, fs.ErrInvalid, "not both"},
		{films, Options{Vector: list("year", "")}, fs.ErrInvalid, "name is empty"},
		{films, Options{Key: "id", Vector: list("id")}, ErrFormat, "used twice"},
		{films, Options{Key: "id", Vector: list("title")}, ErrMalformed, `in the column "title" of the vector`},
		{petsText, Options{Key: "id"}, ErrFormat, "this glove file has none"},
		{petsText, Options{Text: "id"}, ErrFormat, "this glove file has none"},
		{petsBinary, Options{Text: "id"}, ErrFormat, "this word2vec-binary file has none"},
		{"cat,0.5\n", Options{Key: "cat"}, ErrFormat, "with a header"},
		{"id,body\na,hello\n", Options{}, ErrFormat, "with TEXT"},
		{"sku,title,x\na,b,1\n", Options{}, ErrMalformed, "name the key with KEY"},
		{"id,text,x\n1,a,1\n2,,2\n", Options{}, ErrMalformed, `from the column "text", and KEY chooses`},
		{"id,body\n", Options{Text: "body"}, ErrEmpty, "no rows"},
		{"id,body\na,hello, world\n", Options{Text: "body"}, ErrMalformed, "line 2: the row has 3 cells"},
		{"id,body\na,\"one\ntwo\"\nb,\"cut\nsho", Options{Text: "body"}, ErrMalformed, "line 4: a quote is left open"},
	} {
		t.Run(test.message, func(t *testing.T) {
			read(t, test.content, test.opts).wantError(t, test.class, test.message)
		})
	}
}

func TestLongTables(t *testing.T) {
	const n = 20_000
	var file strings.Builder
	file.WriteString("word,d0,d1,size,note\n")
	for i := range n {
		fmt.Fprintf(&file, "w%d,0.5,1,%d,\"%s\"\n", i, i, strings.Repeat("a,\"\"\n", i/100%3))
	}
	opts := Options{Vector: list("d0", "d1")}
	described, got := records(t, file.String()+"last,0.5,1,n/a,\n", opts)
	got.want(t, nil, fmt.Sprintf(`line %d has "n/a"`, strings.Count(file.String(), "\n")+1))
	if !strings.HasPrefix(described, `w0[0.5 1],size="0",`) || strings.Count(described, "[0.5 1]") != n+1 {
		t.Errorf("got %d rows: %.100s", strings.Count(described, "[0.5 1]"), described)
	}
}

func FuzzTables(f *testing.F) {
	for _, test := range tables {
		f.Add(test.content, test.opts.Key, test.opts.Text, strings.Join(test.opts.Vector, " "),
			strings.Join(test.opts.Fields, " "))
	}
	f.Fuzz(func(t *testing.T, content, key, text, vector, fields string) {
		opts := Options{Key: key, Text: text, Vector: strings.Fields(vector), Limit: 1000}
		if fields != "" {
			opts.Fields = strings.Fields(fields)
		}
		r, err := NewReader(t.Context(), strings.NewReader(content), opts)
		if err != nil {
			return
		}
		defer r.Close()
		kinds := map[string]string{}
		for _, _, err := r.Read(); err == nil; _, _, err = r.Read() {
			for name, value := range r.Fields() {
				kind := fmt.Sprintf("%T", value)
				if kinds[name] != "" && kinds[name] != kind || !slices.Contains(r.FieldNames(), name) {
					t.Fatalf("%q is %s after %s, among %q", name, kind, kinds[name], r.FieldNames())
				}
				kinds[name] = kind
			}
		}
	})
}
