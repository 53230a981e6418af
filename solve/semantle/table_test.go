package semantle

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
)

const pageTable = "#\tGuess\tSimilarity\tGetting close?\n" +
	"4\tNew York\t-7.91\t(cold)\n2\twin\t40.28\t972/1000   \n3\t1990\t30.00\t????\n1\tdog\t12.31\t(cold)\n"

var pageResults = []Result{
	{Word: "dog", Score: 12.31, Cold: true}, {Word: "win", Score: 40.28, Rank: 972},
	{Word: "1990", Score: 30}, {Word: "New York", Score: -7.91, Cold: true},
}

func TestTableHoweverItIsCopied(t *testing.T) {
	replaced := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(pageTable) }
	_, rows, _ := strings.Cut(pageTable, "\n")
	for name, text := range map[string]string{
		"as copied":      pageTable,
		"CRLF":           replaced("\n", "\r\n"),
		"CR":             replaced("\n", "\r"),
		"spaces":         replaced("\t", "  "),
		"decimal commas": replaced(".", ","),
		"both":           replaced(".", ",", "\t", " "),
		"no heading":     rows,
		"CSV":            replaced("\t", ","),
		"semicolons":     "sep=;\n" + replaced("\t", ";", ".", ","),
		"Markdown":       "|" + replaced("\t", " | ", "\n", " |\n|"),
		"cell by cell":   replaced("\t", "\n"),
		"typography":     "\uFEFF" + replaced("-", "−", " ", "\u00A0", "(cold)", "(tepid)"),
		"fenced":         "```\n" + replaced("win", "\x1b[32mwin\x1b[0m", "40.28", "４０．２８") + "```",
		"accounts":       replaced("-7.91", "(7.91)"),
		"pasted twice":   pageTable + "\t\t\t\n" + pageTable,
		"among prose":    "Semantle 412\n" + pageTable + "Hint Give up\nTotal 4\n",
		"other columns": "score,note,word,rank\n12.31,,dog,cold\n40.28,\"warm, at last\",win,972\n30,,1990,\n" +
			"-7.91,,New York,cold\n",
		"typed": "dog 12.31 cold\nwin: 40.28 RANK 972\n1990 30\nNew York -7.91 cold",
	} {
		if table, err := ParseTable(text); err != nil || !reflect.DeepEqual(table.Results, pageResults) {
			t.Errorf("%s: got %+v, %v", name, table.Results, err)
		}
	}
}

func TestTableWithThePagesOtherText(t *testing.T) {
	table, err := ParseTable("Welcome\nThe nearest word has a similarity of 62.10, the tenth-nearest has a " +
		"similarity of 48.3 " +
		"and the one thousandth nearest word has a similarity of 27.9.\n" + pageTable + "5\tprevail\t100.00\tFOUND!\n")
	if err != nil || table.Nearest != (Nearest{62.1, 48.3, 27.9}) || !reflect.DeepEqual(table.Ignored, []int{1}) ||
		!table.Results[4].Won() {
		t.Errorf("got %+v, %v", table, err)
	}
}

func TestBadTables(t *testing.T) {
	var long strings.Builder
	for i := range MaxResults + 1 {
		fmt.Fprintf(&long, "word%d 1.5\n", i)
	}
	for _, test := range []struct {
		text string
		kind error
		says string
	}{
		{"", ErrTable, "empty"},
		{"#\tGuess\tSimilarity\n", ErrTable, "empty"},
		{"dog 1.5\ncat 2\ndog 1.6", ErrTable, `"dog" has two scores: 1.5 on line 1 and 1.6 on line 3`},
		{"dog 1.5\ncat 4028", ErrScore, "line 2"},
		{"dog 40.5 1200/1000", ErrScore, "rank 1200"},
		{"dog 40.5 1000/1000", ErrScore, "only the secret"},
		{"dog 1.5\ncat\nfox 2.5", ErrTable, `line 2, "cat", has no score`},
		{pageTable + "5\tcat\tNaN\t(cold)", ErrTable, "line 6"},
		{pageTable + "5\t\t3.5\t(cold)", ErrTable, "no word"},
		{pageTable + "5\tcat\tabout 3.5\t(cold)", ErrTable, "no score"},
		{"1;12.5\n2;3.5", ErrTable, "only numbers"},
		{"dog,12,31", ErrTable, "two whole numbers"},
		{"dog 1.5 cat 2.5", ErrTable, "more than one score"},
		{strings.Repeat("a", 5000), ErrTable, "too long"},
		{long.String(), ErrTooLong, "5000"},
	} {
		if _, err := ParseTable(test.text); !errors.Is(err, test.kind) || !strings.Contains(err.Error(), test.says) {
			t.Errorf("%.40q: got %v, want it to say %q", test.text, err, test.says)
		}
	}
}

// Whatever is read is a valid game, and reads the same with CRLF.
func FuzzParseTable(f *testing.F) {
	for _, seed := range []string{pageTable, "dog,1.5\n\"a, b\",2", "1\ndog\n1,5\n(cold)", "word;score\nx;-3,2",
		"1 2 3 4"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		table, err := ParseTable(text)
		if err != nil {
			if !errors.Is(err, ErrTable) && !errors.Is(err, ErrScore) && !errors.Is(err, ErrTooLong) {
				t.Fatalf("error of no kind: %v", err)
			}
			return
		}
		seen := map[string]bool{}
		for _, r := range table.Results {
			if r.Validate() != nil || r.Word == "" || seen[r.Word] {
				t.Fatalf("read %+v", table.Results)
			}
			seen[r.Word] = true
		}
		if crlf, err := ParseTable(strings.ReplaceAll(text, "\n", "\r\n")); len(seen) == 0 || err != nil ||
			!reflect.DeepEqual(crlf.Results, table.Results) {
			t.Fatalf("read %+v, but with CRLF %+v, %v", table.Results, crlf.Results, err)
		}
	})
}
