package boardfile

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

func isPhrase(words string) bool { return strings.EqualFold(words, "ice cream") }

// compact writes a board as "word=side", with "!" for a revealed card and titles in front.
func compact(board Board) string {
	var parts []string
	for _, title := range board.Skipped {
		parts = append(parts, "<"+title+">")
	}
	for _, card := range board.Cards {
		part := card.Word
		if card.Side != "" {
			part += "=" + card.Side
		}
		if card.Revealed {
			part += "!"
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, "|")
}

const (
	keyed   = "ship=red|ice cream=red|bear=blue|moon=neutral|spy=assassin"
	byTeam  = "ship=team|ice cream=team|bear=opponent|moon=neutral|spy=assassin"
	across  = "ship=red|bear=blue|moon=neutral|spy=assassin|ice cream=red"
	keyless = "ship|ice cream|bear|moon|spy|key"
)

var layouts = []struct{ name, text, want string }{
	{"labels", "red: ship, ice cream\nblue: bear\nneutral: moon\nassassin: spy", keyed},
	{"labels in words",
		"Red team (2): ship; ice cream\nBLUE CARDS = bear\nInnocent bystanders - moon\nThe assassin:\tspy", keyed},
	{"labels for teams", "Our team: ship, ice cream\nOpponent's: bear\nCivilians: moon\nBlack: spy", byTeam},
	{"labels and spaces", "red: ship ice cream\nblue: bear\nneutral: moon\nassassin: spy", keyed},
	{"labels and a tab", "red:\tship, ice cream\nblue:\tbear\nneutral:\tmoon\nassassin:\tspy", keyed},
	{"labels without marks", "red ship ice cream\nblue bear\nneutral moon\nassassin spy", keyed},
	{"labels without marks, and commas", "red ship, ice cream\nblue bear\nneutral moon\nassassin spy", keyed},
	{"labels in quotes", `"red: ship, ice cream"` + "\nblue: 'bear'\nneutral: “moon”\nassassin: [\"spy\"]", keyed},
	{"labels on one line", "red: ship, ice cream; blue: bear; neutral: moon; assassin: spy", keyed},
	{"labels that wrap", "Friday\nred: ship,\n  ice cream\nblue: bear\nneutral: moon\nassassin: spy", "<Friday>|" +
		keyed},
	{"the statement", "BOARD TEAM (ship, ice cream)\nOPPONENT (bear)\nNEUTRAL (moon)\nASSASSIN (spy);", byTeam},
	{"the statement on one line", "BOARD TEAM (ship, ice cream) OPPONENT (bear) NEUTRAL (moon) ASSASSIN (spy)", byTeam},
	{"first cells", "red,ship,ice cream\nblue,bear,\nneutral,moon,\nassassin,spy,", keyed},
	{"first cells under a header", "side,words\nred,\"ship, ice cream\"\nblue,bear\nneutral,moon\nassassin,spy", keyed},
	{"headings", "RED\nship\nice cream\n\nBLUE\nbear\n\nNEUTRAL\nmoon\n\nASSASSIN\nspy", keyed},
	{"headings in brackets", "[red]\nship\nice cream\n[blue]\nbear\n[neutral]\nmoon\n[assassin]\nspy", keyed},
	{"Markdown", "# Friday\n## Red\n- ship\n- ice cream\n## Blue\n1. bear\n\n**Neutral:** moon\n- **Assassin**: spy",
		keyed},
	{"cards named like sides", "team:\nbomb\nred\nopponent:\nblack\nassassin:\ndeath",
		"bomb=team|red=team|black=opponent|death=assassin"},
	{"cards named like sides under bare headings", "TEAM\nbomb\nred\nOPPONENT\nmine\nASSASSIN\ndeath",
		"bomb=team|red=team|mine=opponent|death=assassin"},
	{"cards named like sides after labels", "red: bomb, death\nblue: mine\nassassin: green",
		"bomb=red|death=red|mine=blue|green=assassin"},
	{"one label", "team: ship, moon", "ship=team|moon=team"},

	{"columns", "red,blue,neutral,assassin\nship,bear,moon,spy\nice cream,,,", across},
	{"columns and notes", "red,blue,assassin,note\nship,bear,spy,checked", "<note>|ship=red|bear=blue|spy=assassin"},
	{"columns from pandas", ",red,blue,neutral,assassin\n0,ship,bear,moon,spy\n1,ice cream,,,", across},
	{"columns with tabs", "Friday\nblue\tred\nbear\tship\n\tice cream", "<Friday>|bear=blue|ship=red|ice cream=red"},
	{"columns with spaces", "RED        BLUE  NEUTRAL  ASSASSIN\nship       bear  moon     spy\nice cream", across},
	{"columns with a gap", "RED    BLUE       ASSASSIN\nship   bear       spy\n       ice cream  moon",
		"ship=red|bear=blue|spy=assassin|ice cream=blue|moon=assassin"},
	{"columns in Markdown", "| Red | Blue | Neutral | Assassin |\n|---|---|---|---|\n| ship | bear | moon | " +
		"spy |\n| ice cream | | | |", across},

	{"rows", "word,side\nship,red\nice cream,Red\nbear,blue\nmoon,neutral\nspy,assassin", keyed},
	{"rows turned round", "Colour;Card;Note\nr;ship;\nr;ice cream;two words\nb;bear;\nn;moon;\nx;spy;", keyed},
	{"rows of teams", "card,team\nship,team\nice cream,ours\nbear,opponent\nmoon,neutral\nspy,assassin", byTeam},
	{"rows with no header", "ship,red\nice cream,red\nbear,blue\nmoon,neutral\nspy,assassin", keyed},
	{"rows with no header, side first", "red,ship\nred,ice cream\nblue,bear\nneutral,moon\nassassin,spy", keyed},
	{"rows whose first card is named like a side", "bomb,red\nship,red\nbear,blue", "bomb=red|ship=red|bear=blue"},
	{"rows whose first card is named like a header", "card,red\nship,red\nbear,blue", "card=red|ship=red|bear=blue"},
	{"rows with another header", "Wort,Farbe\nship,red\nice cream,red\nbear,blue\nmoon,neutral\nspy,assassin",
		"<Wort, Farbe>|" + keyed},
	{"rows with spaces", "word side\nship red\nice cream red\nbear blue\nmoon neutral\nspy assassin", keyed},
	{"rows with dashes", "ship - red\nice cream - red\nbear - blue\nmoon - neutral\nspy - assassin", keyed},
	{"rows with colons", "ship: red\nice cream: red\nbear: blue\nmoon: neutral\nspy: assassin", keyed},
	{"rows as SHOW BOARD writes them", "word,side,revealed\nship,team,true\nbear,,false", "ship=team!|bear"},
	{"tags", "ship (red), ice cream (red), bear (blue)\nmoon (neutral), spy (assassin)", keyed},

	{"grid", "ship,ice cream,bear\nmoon,spy,key", keyless},
	{"grid with a title", "Friday's game\nship\tice cream\tbear\nmoon\tspy\tkey", "<Friday's game>|" + keyless},
	{"grid with spaces", "ship ice cream bear\nmoon spy key\nice cream cone", keyless + "|ice|cream|cone"},
	{"grid in line", "loch ness  ship  bear\nmoon       spy   key\nhat        pin   net",
		"loch ness|ship|bear|moon|spy|key|hat|pin|net"},
	{"grid with places", ",A,B,C\n1,ship,ice cream,bear\n2,moon,spy,key\n3,hat,pin,net", "<A, B, C>|" + keyless +
		"|hat|pin|net"},
	{"grid with counts", "ship,ice cream,bear,12\nmoon,spy,key,7", keyless},
	{"grid with remarks", "a1,b1,Remarks\na2,b2,ok\na3,b3,ok\na4,b4,ok", "<Remarks, ok, …>|a1|b1|a2|b2|a3|b3|a4|b4"},
	{"grid with a number for a card", "ship,1990\nmoon,spy", "ship|1990|moon|spy"},
	{"list with counts", "word,count\nship,\"1,200\"\nice cream,7", "ship|ice cream"},
	{"list with counts after spaces", "ship 12\nice cream 7\nbear 3", "ship|ice cream|bear"},
	{"list with notes", "Friday\nnote;Card\nsails;ship\ncold;ice cream", "<Friday>|<note, sails, …>|ship|ice cream"},
	{"list under other headings", "Wort\tAnteil\nship\t12%\nice cream\t0,5%", "<Wort, Anteil>|ship|ice cream"},
	{"grid of cards named like sides", "bomb,red,ship\nblack,blue,key\ndeath,card,net",
		"bomb|red|ship|black|blue|key|death|card|net"},
	{"grid of cards named like a header", "card,key,ship\nmoon,spy,net", "card|key|ship|moon|spy|net"},
	{"grid above its key", "ship,ice cream,bear\nmoon,spy,key\n\nKey:\nR R B\nN A B", keyed + "|key=blue"},
	{"one line", "ship ice cream bear moon spy key", keyless},
	{"one to a line", "Cards:\n1. ship\n2. ice cream\n3. bear\n4. moon\n5. spy\n6. key", "<Cards:>|" + keyless},
	{"one to a line, with colours", "ship\nred\nbear\nblue\nmoon\nspy", "ship|red|bear|blue|moon|spy"},
	{"one label for all", "cards: ship, ice cream, bear\nmoon, spy, key", keyless},
	{"wrapped", "ship, ice cream\nbear, moon, spy, key", keyless},
	{"Hebrew", "red: ספינה, גלידה\nblue: דוב", "ספינה=red|גלידה=red|דוב=blue"},

	{"JSON lists", `{"name": "Friday", "red": ["ship", "ice cream"], "blue": ["bear"], "neutral": ["moon"], ` +
		`"assassin": "spy"}`, keyed},
	{"JSON lists in camel case", `{"board": {"redTeam": ["ship", "ice cream"], "blue_words": ["bear"], ` +
		`"neutral": ["moon"], "assassin": ["spy"]}}`, keyed},
	{"JSON lists and an order", `{"board": ["bear", "ship"], "team": ["ship"], "opponent": ["bear"], ` +
		`"targets": ["ship"]}`, "bear=opponent|ship=team"},
	{"JSON words and a key", `{"words": ["ship", "bear"], "key": ["r", "blue"], "team": "red"}`, "ship=red|bear=blue"},
	{"JSON map", `{"ship": "red", "ice cream": "red", "bear": "blue", "moon": "neutral", "spy": "assassin"}`, keyed},
	{"JSON map with a card named like a field", `{"card": "red", "key": "blue", "net": "red"}`,
		"card=red|key=blue|net=red"},
	{"JSON pairs", `[["ship", "red"], ["bear", "blue"]]`, "ship=red|bear=blue"},
	{"JSON objects", `{"cards": [{"word": "ship", "color": "RED", "revealed": true}, {"word": "bear", "color": ` +
		`"BLUE"}]}`, "ship=red!|bear=blue"},
	{"JSON on lines", "{\"word\": \"ship\", \"team\": \"red\"}\n{\"word\": 1990, \"team\": \"blue\"}\n",
		"ship=red|1990=blue"},
	{"JSON as SHOW BOARD writes it",
		`{"rows":[{"word":"ship","side":null,"revealed":false}],"summary":{"warnings":[]}}`, "ship"},
	{"JSON in a fence", "```json\n// Friday\n[\"ship\"]\n```", "ship"},
	{"colours, emphasis and wide letters", "\x1b[31mred\x1b[0m: **ship**\nｂｌｕｅ：ｂｅａｒ", "ship=red|bear=blue"},
	{"JSON grid", `[["ship", "ice cream", "bear"], ["moon", "spy", "key"]]`, keyless},
}

func TestLayouts(t *testing.T) {
	for _, test := range layouts {
		board, err := Read(test.text, isPhrase)
		if got := compact(board); err != nil || got != test.want {
			t.Errorf("%s:\n got %s, %v\nwant %s", test.name, got, err, test.want)
		}
	}
}

func TestFaults(t *testing.T) {
	for text, want := range map[string]string{
		"":                                    "no cards",
		"# nothing\n":                         "no cards",
		"red,blue\n":                          "no cards",
		"red,blue\nship\tbear,moon":           "is not one card",
		"word,side\n":                         "no cards",
		"red: ship\nbleu: bear":               `line 2: "bleu" is no side`,
		"rde: ship\nblue: bear":               `line 1: "rde" is no side`,
		"rot: ship, moon\nblau: bear":         `line 1: "rot" is no side`,
		"ship, moon, key\nblue: bear":         "line 1: \"ship, moon, key\" is under no side",
		"word,side\nship,purple":              `line 2: "purple" is no side`,
		"word,side\n,red":                     "line 2: a card has no word",
		"word,side,revealed\nship,red,maybe":  `not "maybe"`,
		"ship,red\nbear,blue\nmoon,neutrl":    `line 3: "neutrl" is no side`,
		"ship,rde\nbear,blue\nmoon,neutral":   `line 1: "rde" is no side`,
		"ship,red\nbear,blue\nmoon":           "line 3: expected a card and its side",
		"ship (red), bear (blue), moon":       "line 1: expected a card and its side",
		"red,blue,neutral,asassin\na,b,c,d":   `line 1: "asassin" is no side`,
		"red,blue\nship,bear,moon":            `line 2: "moon" is under no side`,
		"red blue neutral\nship bear":         "line 2: cannot tell which column",
		"a1,b1,c1\na2,b2\nR,R,B\nN,N,A":       "this key has 6 sides, for 5 cards",
		"{\"red\": [\"ship\",\n]}":            "line 2: this is not valid JSON",
		`{"red": ["ship"]} }`:                 "not valid JSON",
		`{"red": ["ship"], "bleu": ["bear"]}`: `"bleu" is no side`,
		`{"a": "red", "b": "red", "c": "tl"}`: `"tl" is no side`,
		`[[[[[[[[["ship"]]]]]]]]]`:            "nested too deeply",
		`{"title": "Friday"}`:                 "no cards",
	} {
		if board, err := Read(text, isPhrase); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %s, %v; want an error with %q", text, compact(board), err, want)
		}
	}
	if _, err := Read(strings.Repeat("a\n", MaxBytes), isPhrase); !errors.Is(err, ErrTooLarge) {
		t.Errorf("a large file: %v", err)
	}
}

func FuzzRead(f *testing.F) {
	for _, test := range layouts {
		f.Add(test.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		board, err := Read(text, isPhrase)
		for _, card := range board.Cards {
			if err == nil && (card.Word == "" ||
				!slices.Contains([]string{"", Team, Opponent, Red, Blue, Neutral, Assassin}, card.Side)) {
				t.Errorf("read %+v", card)
			}
		}
	})
}
