package associations

import (
	"cmp"
	"slices"
	"strings"
	"testing"
)

func TestHeadwordIsFoundHoweverItIsTyped(t *testing.T) {
	for typed, want := range map[string]string{
		"Big Ben": "big_ben", "BIG-BEN": "big_ben", "bigben": "big_ben", "St. Patrick": "st_patrick",
		"stpatrick": "st_patrick", "saint patrick": "st_patrick", "mice": "mouse", "scuba divers": "scuba_diver",
		"Café": "cafe", "007": "007", "7": "seven", "colour": "color", "TikTok": "tiktok", "c++": "", "1.0": "",
		"": "", "?": "", "qzxqzx": "", "שלום": "",
		"\xff": "", strings.Repeat("a", 1<<20): "",
	} {
		if got, ok := Headword(typed); got != want || ok != (want != "") || (Of(typed) == nil) == ok {
			t.Errorf("%.20q: got %q, %v", typed, got, ok)
		}
	}
}

func TestEveryHeadwordIsFound(t *testing.T) {
	skipIfShort(t)
	for headword := range Headwords() {
		if got, _ := Headword(headword); got != headword {
			t.Errorf("%s leads to %q", headword, got)
		}
	}
}

func TestLinksComeStrongestFirstAcrossSenses(t *testing.T) {
	links := Of("bat")
	bySense := func(a, b Link) int { return cmp.Compare(a.Sense, b.Sense) }
	if !slices.IsSortedFunc(links, func(a, b Link) int { return cmp.Compare(b.Strength, a.Strength) }) ||
		links[0].Strength != 1 {
		t.Errorf("got %v", links)
	}
	inOrder := slices.Collect(BySense("bat"))
	if slices.IsSortedFunc(links, bySense) || !slices.IsSortedFunc(inOrder, bySense) {
		t.Errorf("got %v and %v", links, inOrder)
	}
}

func TestMarks(t *testing.T) {
	for field, want := range map[string]Link{
		"tea": {Word: "tea"}, "^pot": {Word: "pot", Kind: Category},
		"+drum": {Word: "drum", Kind: Compound}, "tea+": {Word: "tea", Kind: Compound, Leads: true},
	} {
		if got := parseLink(field); got != want {
			t.Errorf("%s: got %+v", field, got)
		}
	}
	got := Related.String() + Category.String() + Compound.String() + Kind(9).String()
	if got != "relatedcategorycompoundkind 9" {
		t.Errorf("got %s", got)
	}
}
