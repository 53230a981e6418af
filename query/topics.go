package query

import (
	"fmt"
	"strings"

	"github.com/cluedb/cluedb/query/internal/syntax"
)

// topics returns the pages of help that are about no one statement.
func topics() []page {
	return []page{
		{"WORDS", wordsTopic}, {"SUMS", sumsTopic}, {"EXPRESSIONS", expressionsTopic},
		{"SCRIPTS", scriptsTopic}, {"FLAGS", flagsTopic},
		{"STRATEGIES", strategiesTopic}, {"SETTINGS", settingsTopic()}, {"ERRORS", errorsTopic},
	}
}

func bullets(items ...string) string { return "- " + strings.Join(items, "\n- ") }

var wordsTopic = help{
	summary: "How to write words, and how they are looked up.",
	about: bullets(
		"Keywords take any case and none is reserved: where a word is expected, `check` and `limit` are words.",
		"A word is bare, or in single, double or curly quotes. A doubled quote is a quote. An apostrophe inside a bare word is a letter.",
		"In a list, phrases such as `ice cream` and `jack-in-the-box` need no quotes. In a sum they do, as `-` is minus.",
		"`GET`, `INSERT` and `DELETE` take keys exactly.",
		"Searches forgive. They try the exact spelling, other cases, and `_`, `-` or `.` for a space. Then, with a warning, they "+
			"try without accents and spaces, a base form, and the mean of a phrase's parts.",
		"In an English model, a card or a clue may also be a word that has only an association list.",
	),
	examples: []string{"SIMILARITY (Ice Cream, jack-in-the-box, “New York”)"},
}

var sumsTopic = help{
	summary: "Arithmetic on words and vectors.",
	syntax:  "word | [0.1, 0.2, …] | sum + sum | sum - sum | 0.5 * sum | sum / 2 | (sum)",
	about: "`NEAR`, `sim(…)` and `INSERT … AS` take a sum. Each word and vector is scaled to length one before it is weighted, " +
		"as in gensim. A number is a word, such as `1990`, unless `*` follows it.",
	examples: []string{"NEAR paris - france + italy LIMIT 3", "NEAR (cat + dog)/2 - 0.3*pet LIMIT 3"},
}

var expressionsTopic = help{
	summary: "Columns, operators and functions of SELECT and WHERE.",
	syntax: "value = | != | < | <= | > | >= value      value [NOT] BETWEEN low AND high\n" +
		"word [NOT] LIKE|ILIKE 'pattern' [ESCAPE 'c']      word [NOT] REGEXP 'pattern'\n" +
		"value [NOT] IN (…) | IN FILE 'file'      value IS [NOT] NULL\n" +
		"WHERE condition AND | OR condition      NOT condition      + - * / % ||",
	about: bullets(
		"`word`; `rank`, where 1 is the first row imported; `length`, in characters; `vector`.",
		"`pos` lists what an English word can be: noun, verb, adjective, adverb. `pos = noun` holds if that is among them.",
		"`sim(sum)` is the word's similarity to a sum, or null for a zero vector; `sim(sum, sum)` compares two. In `NEAR`, `similarity` is that to the query.",
		"In a pattern, `%` is any text and `_` one character. `LIKE` minds case and `ILIKE` does not. `REGEXP` takes Go's syntax.",
		"`=` is exact, while `IN` forgives case and phrases as a search does. A file is a list, a grid, or a table with a column "+
			"`word`; columns of figures or of recurring labels are left out. It is a warning if the model lacks some of its words.",
		"Functions: `abs`, `round`, `length`, `lower`, `upper`, `substr`, `random`. Totals: `count`, `sum`, `avg`, `min`, `max`.",
	),
	examples: []string{
		"NEAR music WHERE pos IN (verb, adjective) AND length BETWEEN 4 AND 6 LIMIT 3",
		"SELECT word, round(100 * sim(pet), 1) AS score WHERE word IN FILE 'words.txt' ORDER BY score DESC",
	},
}

var scriptsTopic = help{
	summary: "Where statements end, and how large they can be.",
	about: bullets(
		"A statement ends at `;`, at the end of the input or, once complete, before a line that starts with a verb. "+
			"`;` is answered at once, so end each statement with it on a pipe.",
		"Clauses come in any order. `--` starts a comment, and `/*` and `*/` enclose one.",
		fmt.Sprintf("A statement has at most %d MiB and %d levels of parentheses. A sum has at most %d terms, a list of cards %d "+
			"words, and a picture %d.", maxStatementBytes>>20, syntax.MaxDepth, syntax.MaxTerms, maxWords, maxPlotWords),
		"A search that finds nothing is no failure: it gives no rows, and a warning that says which limit to relax.",
	),
}

var flagsTopic = help{
	summary: "The flags of the command cluedb.",
	syntax:  "cluedb [flags] [statements]",
	about: bullets(
		"`-c`, `--command` and statements, or `-f`, `--file` and a script: run them and exit. Both may be repeated.",
		"`-i`, `--interactive`: then stay at the prompt.",
		"`--keep-going`: go on after a statement fails.",
		"`--db` and a folder: the store. By default it is `CLUEDB_DIR`, or else in your data folder; `:memory:` keeps nothing.",
		"`--model` and a name: the model to query, by default `starter`.",
		"`--game` and a name: keep games under it. Without it the prompt keeps its own, and a script none.",
		"`--format` and one of "+strings.Join(Formats(), ", ")+": how to print results.",
		"`--version`; `-h`, `--help`: show the version, or the usage.",
	),
}

func settingsTopic() help {
	var lines []string
	for _, d := range settings {
		initial := fmt.Sprint("`", d.initial, "`")
		if d.initial == "" {
			initial = "unset"
		}
		lines = append(lines, fmt.Sprintf("`%s`: %s. Takes %s; %s at first.", d.name, d.about, d.values, initial))
	}
	return help{summary: "What SET can change.", about: bullets(lines...)}
}

var errorsTopic = help{
	summary: "The codes of errors in JSON.",
	about: bullets(
		"`"+CodeSyntax+"`: the statement is not well formed.",
		"`"+CodeUnknownWord+"`, `"+CodeUnknownModel+"`: the model or the store lacks it.",
		"`"+CodeModelExists+"`: the name is taken.",
		"`"+CodeInvalid+"`: the statement is well formed, but asks for what cannot be.",
		"`"+CodeLimit+"`: the input is past a stated limit.",
		"`"+CodeFile+"`: a file cannot be read or written, or is malformed.",
		"`"+CodeNetwork+"`: a download or a request failed.",
		"`"+CodeCorrupt+"`: the store or a backup is damaged, or is from a newer version.",
		"`"+CodeBusy+"`, `"+CodeReadOnly+"`, `"+CodeDiskFull+"`: the store, or a game that processes share, cannot be used or written just now.",
		"`"+CodeCancelled+"`: the statement was interrupted, and changed nothing.",
		"`"+CodeInternal+"`: a fault in cluedb.",
	),
}
