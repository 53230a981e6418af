package lexicon_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/cluedb/cluedb/solve/lexicon"
)

func Example() {
	fmt.Println(lexicon.Bases("geese"))
	fmt.Println(lexicon.Related("horseshoe", "horses"), lexicon.Related("carpet", "car"))
	// Output:
	// [goose]
	// true false
}

func TestPartsOfSpeech(t *testing.T) {
	for word, want := range map[string]string{
		"giraffe": "noun", "Hammer": "noun,verb", "ate": "noun,verb", "quickly": "adverb",
		"tallest": "adjective", "well": "noun,verb,adjective,adverb", "guinea pig": "noun",
		"the": "", "glorp": "", "": "",
	} {
		if got := lexicon.PartsOfSpeech(word).String(); got != want {
			t.Errorf("PartsOfSpeech(%q) = %q, want %q", word, got, want)
		}
	}
}

func TestBases(t *testing.T) {
	for word, want := range map[string]string{
		"castanets": "castanet", "Mice": "mouse", "went": "go", "cities": "city", "hoping": "hope",
		"hopping": "hop", "leaves": "leave leaf", "happier": "happy", "selfies": "selfie",
		"guinea pigs": "guinea_pig", "dog's": "dog", "glorps": "glorp", "glorped": "glorp glorpe",
		"cat": "", "news": "", "glass": "", "number": "", "bed": "", "this": "", "": "",
	} {
		if got := strings.Join(lexicon.Bases(word), " "); got != want {
			t.Errorf("Bases(%q) = %q, want %q", word, got, want)
		}
	}
}

func checkWords(t *testing.T, test func(string) bool, want bool, kinds map[string]string) {
	t.Helper()
	for kind, words := range kinds {
		for word := range strings.FieldsSeq(words) {
			if got := test(word); got != want {
				t.Errorf("%s: %q gives %t, want %t", kind, word, got, want)
			}
		}
	}
}

func TestInflected(t *testing.T) {
	checkWords(t, lexicon.Inflected, true, map[string]string{
		"plural": "operas mice eyes years Cities",
		"verb":   "acted went taught walks eating",
		"degree": "taller happiest",
	})
	checkWords(t, lexicon.Inflected, false, map[string]string{
		"base":            "opera act glass glorp",
		"word of its own": "building wedding ground news physics tired rose teacher",
	})
}

func TestSayable(t *testing.T) {
	checkWords(t, lexicon.Sayable, true, map[string]string{
		"ordinary":       "opera Animal gallop purple quickly operas ox spy café",
		"name":           "broadway shakespeare egypt zeus disney",
		"modern":         "wifi selfie emoji smartphone netflix spiderman",
		"known initials": "nasa fbi dna nba",
		"looks rude":     "cocktail peacock assassin grape raccoon spice frog cracker queen",
		"looks numeric":  "mix civic tent",
	})
	checkWords(t, lexicon.Sayable, false, map[string]string{
		"phrase":        "ice_cream new-york",
		"function word": "the of whereas themselves would",
		"fragment":      "ll ing didn dont 's aires pre goin x",
		"abbreviation":  "dept approx mph corp jan. pp",
		"number":        "7 1990s seven twelfth millions xiv iii",
		"offensive":     "fuck Fucking bullshit bitches asshole wop retards",
		"junk":          "glorp hahaha <unk> www.example.com",
	})
}

func TestOffensive(t *testing.T) {
	checkWords(t, lexicon.Offensive, true, map[string]string{"offensive": "fuck Fucking bullshit bitches wop retards"})
	checkWords(t, lexicon.Offensive, false, map[string]string{
		"looks rude":       "cocktail assassin grape raccoon spice",
		"merely unsayable": "the seven millions ice_cream dept glorp",
	})
}

func TestHypernyms(t *testing.T) {
	for word, want := range map[string][]string{
		"horse":      {"equine", "mammal", "animal"},
		"Horses":     {"equine", "mammal", "animal"},
		"norway":     {"nation", "country"},
		"sandal":     {"shoe", "footwear"},
		"mozart":     {"composer", "musician", "person"},
		"guinea pig": {"person"},
		"whisper":    {"talk", "communicate"},
	} {
		got := lexicon.Hypernyms(word)
		steps := 0
		for _, name := range want {
			at := slices.IndexFunc(got, func(h lexicon.Hypernym) bool { return h.Word == name })
			if at < 0 || got[at].Steps <= steps {
				t.Errorf("Hypernyms(%q) lacks %q above step %d: %v", word, name, steps, got)
				break
			}
			steps = got[at].Steps
		}
	}
}

func TestHypernymsTellSensesApart(t *testing.T) {
	senseOf := map[string]int{}
	for _, h := range slices.Backward(lexicon.Hypernyms("mouse")) {
		senseOf[h.Word] = h.Sense
	}
	if rodent, ok := senseOf["rodent"]; !ok || rodent != 0 || senseOf["device"] == 0 {
		t.Errorf("senses of mouse = %v, want rodent first and device later", senseOf)
	}
}

func TestWordsWithoutHypernyms(t *testing.T) {
	for _, word := range []string{"entity", "quickly", "glorp", ""} {
		if got := lexicon.Hypernyms(word); len(got) != 0 {
			t.Errorf("Hypernyms(%q) = %v, want none", word, got)
		}
	}
}
