package query

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

// checkFiles runs a statement on each text as the file "f". It compares the
// columns, and the warnings or the error.
func checkFiles(t *testing.T, statement string, columns []string, cases map[string]string) {
	t.Chdir(t.TempDir())
	s := toySession(t)
	for text, want := range cases {
		if err := os.WriteFile("f", []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		r, err := s.Exec(t.Context(), statement)
		got := fmt.Sprint(err)
		if err == nil {
			var values []string
			for _, name := range columns {
				values = append(values, column(r, name)...)
			}
			got = strings.Join(append([]string{strings.Join(values, " ")}, r.Warnings...), "; ")
		}
		if got != want {
			t.Errorf("%q:\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestWordLists(t *testing.T) {
	const all = "cat dog ice_cream"
	checkFiles(t, "SELECT word WHERE word IN FILE f", []string{"word"}, map[string]string{
		"CAT\r\nDog\r\nIce Cream":                                  all,
		"cat; “dog”; ice-cream":                                    all,
		"My words:\n1. cat\n2) dog\n• ice cream":                   all,
		"```\ncat dog\nice_cream cat\n```":                         all,
		"cat dog cat dog\nice_cream":                               all,
		"cat 1990\ndog 7\nice_cream 2":                             all,
		"Export\nn,word,as\n1,cat,king\n,dog,\n3,ice cream,tree":   all + `; f: skipped "Export" and "as, king, …", as no part of the list`,
		"word,count\ncat,\"1,200\"\ndog,12%\nice cream,2024-01-31": all,
		"cat 12\nice cream 7\ndog 3":                               all,
		"word,likes\ncat,king\ndog,tree\nice cream,man":            all + `; f: skipped "likes, king, …", as no part of the list`,
		"cat,king\ndog,king\nice cream,king\nCat,king":             all + `; f: skipped "king, king, …", as no part of the list`,
		"Wort;Zahl\ncat;1\ndog;2\nice cream;3":                     all + `; f: skipped "Wort, Zahl", as no part of the list`,
		"cat,dog\nCat,Dog\nCAT,DOG\ncAT,dOG\ncaT,ice cream":        all + `; f: every column is read as words; if only one holds them, give it the heading "word"`,
		"cat\n1990":            "cat 1990",
		"cat, word\ndog, tree": `cat dog tree; model toy lacks 1 of the 4 words in f, such as "word"`,
		"cat\ndog\npet tree":   `cat dog; model toy lacks 1 of the 3 words in f, such as "pet tree"`,
		"\n''\n":               "f holds no words",
		"PK\x03\x04\x00\x00":   "f: it is not a text file; save it as plain text or CSV",
	})
}

func TestRatings(t *testing.T) {
	const all = "0.5 3"
	checkFiles(t, "EVALUATE SIMILARITY f", []string{"spearman", "pairs"}, map[string]string{
		"cat dog 2,5\ncat king -1\ncat tree 3":                                        all,
		",a,b,gold\n0,cat,dog,2.5\n1,cat,king,-1\n2,cat,tree,3":                       all,
		"Ratings\nscore;Word 1;Word 2;sd\n2,5;cat;dog;9\n-1;cat;king;9\n3;cat;tree;1": all,
		"Pairs of 2024\ncat,dog,2.5\ncat,king,-1\ncat,tree,3":                         all + `; f: all up to line 1, "Pairs of 2024", is taken for a title`,
		"cat,pet,n/a\ncat,dog,2.5\ncat,king,-1\ncat,tree,3":                           all + `; f: all up to line 1, "cat,pet,n/a", is taken for a title`,
		"word1,word2,sim\ncat,pet,\ncat,dog,2.5":                                      `f, line 2: expected two words and a rating, found "cat,pet,"`,
		"cat dog 1\n\ncat tree":                                                       `f, line 3: expected two words and a rating, found "cat tree"`,
		"cat\ndog\ntree":                                                              `f, line 1: expected two words and a rating, found "cat"`,
		"":                                                                            "f holds no pairs",
	})
}

func TestAnalogies(t *testing.T) {
	checkFiles(t, "EVALUATE ANALOGIES f", []string{"section", "correct", "questions"}, map[string]string{
		": a b\r\nMAN king woman queen\r\n''\r\n:c\r\nman king woman cat": "a b c total 1 0 1 1 1 2",
		"a,b,c,d,note\nman,king,woman,queen,easy":                         "total 1 1",
		"man\tking\twoman\tice cream":                                     "total 0 1",
		"man king woman queen\nman king woman":                            `f, line 2: expected four words, found "man king woman"`,
		": empty":                                                         "f holds no analogies",
	})
}
