package query

import (
	"fmt"
	"strings"

	"github.com/cluedb/cluedb/query/internal/prose"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/query/internal/wordmap"
	"github.com/cluedb/cluedb/store"
)

// topics are the pages of help about the language as a whole.
var topics = []stmt.Page{
	{Name: "WORDS", Help: wordsTopic}, {Name: "SUMS", Help: sumsTopic}, {Name: "EXPRESSIONS", Help: expressionsTopic},
	{Name: "FIELDS", Help: fieldsTopic}, {Name: "PARAMETERS", Help: parametersTopic},
	{Name: "SCRIPTS", Help: scriptsTopic}, {Name: "FLAGS", Help: flagsTopic},
}

var wordsTopic = stmt.Help{
	Summary: "How to write words, and how they are looked up.",
	About: prose.Bullets(
		"Keywords take any case and none is reserved: where a word is expected, `check` and `limit` are words.",
		"A word is bare, or in single, double or curly quotes. A doubled quote is a quote. An apostrophe inside a "+
			"bare word is a letter.",
		"In a list, phrases such as `ice cream` and `jack-in-the-box` need no quotes. In a sum they do, as `-` is "+
			"minus.",
		"`GET`, `INSERT` and `DELETE` take keys exactly.",
		"Searches accept other spellings. They try the exact spelling, other cases, and `_`, `-` or `.` for a space. "+
			"Then, with a warning, they try without accents and spaces, a base form, and the mean of a phrase's parts.",
		"In an English model, a card or a clue may also be a word that has only an association list.",
	),
	Examples: []string{"SIMILARITY (Ice Cream, jack-in-the-box, “New York”)"},
}

var sumsTopic = stmt.Help{
	Summary: "Arithmetic on words and vectors.",
	Syntax: "word | TEXT 'text' [USING model] | [0.1, 0.2, …]\n" +
		"     | sum + sum | sum - sum | 0.5 * sum | sum / 2 | (sum)",
	About: "`NEAR`, `sim(…)` and `INSERT … AS` take a sum. Each word and vector is scaled to length one before it is " +
		"weighted, as in gensim. A number is a word, such as `1990`, unless `*` follows it.\n\n" +
		"`TEXT` embeds a sentence or a document as the mean of its words' vectors. Rare words weigh more, and " +
		"unknown ones are skipped. A mean ignores word order and negation, so it is weaker than a sentence model. " +
		"The words are those of the model that `USING` names, or that embedded this one, or else this model's own.",
	Examples: []string{
		"NEAR paris - france + italy LIMIT 3", "NEAR (cat + dog)/2 - 0.3*pet LIMIT 3",
		"NEAR TEXT 'a doctor treats patients' LIMIT 3",
	},
}

var expressionsTopic = stmt.Help{
	Summary: "Columns, operators and functions of SELECT and WHERE.",
	Syntax: "value = | != | < | <= | > | >= value      value [NOT] BETWEEN low AND high\n" +
		"word [NOT] LIKE|ILIKE 'pattern' [ESCAPE 'c']      word [NOT] REGEXP 'pattern'\n" +
		"value [NOT] IN (…) | IN FILE 'file'      value IS [NOT] NULL\n" +
		"WHERE condition AND | OR condition      NOT condition      + - * / % ||",
	About: prose.Bullets(
		"`word`, or `key`; any field (`HELP FIELDS`); `rank`, where 1 is the first row imported; `length`, in "+
			"characters; `vector`.",
		"`pos` lists what an English word can be: noun, verb, adjective, adverb. `pos = noun` holds if that is among "+
			"them.",
		"`sim(sum)` is the word's similarity to a sum, or null for a zero vector; `sim(sum, sum)` compares two. In "+
			"`NEAR`, `similarity` is that to the query.",
		"In a pattern, `%` is any text and `_` one character. `LIKE` minds case and `ILIKE` does not. `REGEXP` takes "+
			"Go's syntax.",
		"`=` is exact, while `IN` allows for case and phrases as a search does. A file is a list, a grid, or a table "+
			"with a column `word`; columns of figures or of recurring labels are left out. It is a warning if the "+
			"model lacks some of its words.",
		"Functions: `abs`, `round`, `length`, `lower`, `upper`, `substr`, `random`, `coalesce`. Totals: `count`, "+
			"`sum`, `avg`, `min`, `max`.",
	),
	Examples: []string{
		"NEAR music WHERE pos IN (verb, adjective) AND length BETWEEN 4 AND 6 LIMIT 3",
		"SELECT word, round(100 * sim(pet), 1) AS score WHERE word IN FILE 'words.txt' ORDER BY score DESC",
	},
}

var fieldsTopic = stmt.Help{
	Summary: "Values that are kept with a vector, and searched by.",
	About: prose.Bullets(
		"A field is text, a number or a boolean. `INSERT … WITH`, `UPDATE` and `IMPORT` write them. A name keeps the "+
			"type of its first value, and `SHOW FIELDS` lists them.",
		"Fields are columns of `SELECT`, `WHERE`, `NEAR` and `GET`. Names take any case, and one with a space needs "+
			"double quotes. Where a built-in column has the name, the field is `fields.name`.",
		"A missing field is `NULL`. As in SQL, a test of it is neither true nor false, even under `NOT`; totals skip "+
			"it, and it sorts last. `coalesce(field, value)` replaces it.",
		fmt.Sprintf("A model has at most %d fields, and those of one record take at most %d KiB. A number is a 64-bit "+
			"float, so keep whole numbers past 2^53 as text.", store.MaxFields, store.MaxFieldBytes>>10),
	),
	Examples: []string{
		"IMPORT 'films.csv' AS films KEY id", "NEAR d1 WHERE tag = 'film' AND year >= 2000",
		"SELECT tag, count(*), avg(year) FROM films GROUP BY tag",
	},
}

var parametersTopic = stmt.Help{
	Summary: "Values for a statement that need no quoting.",
	Syntax:  "cluedb --param word='ice cream' --param n:=3 'NEAR $word LIMIT $n'",
	About: "`$name` stands for a parameter's value wherever a word, a name, a text, a number, a vector or a list can " +
		"stand. The value is never read as syntax. After `=` it is text, and after `:=` JSON, in which an array of " +
		"numbers is a vector and any other a list. Go programs use `Session.With`. With no parameters at all, " +
		"`$name` is an ordinary word.",
}

var scriptsTopic = stmt.Help{
	Summary: "Where statements end, and how large they can be.",
	About: prose.Bullets(
		"A statement ends at `;`, at the end of the input or, once complete, before a line that starts with a verb. "+
			"`;` is answered at once, so end each statement with it on a pipe.",
		"Clauses come in any order. `--` starts a comment, and `/*` and `*/` enclose one.",
		fmt.Sprintf("A statement has at most %d MiB and %d levels of parentheses. A sum has at most %d terms, a list "+
			"of cards %d words, and a picture %d.", maxStatementBytes>>20, syntax.MaxDepth, syntax.MaxTerms,
			stmt.MaxWords, wordmap.MaxWords),
		"A search that finds nothing is no failure: it gives no rows, and a warning that says which limit to relax.",
	),
}

var flagsTopic = stmt.Help{
	Summary: "The flags of the command cluedb.",
	Syntax:  "cluedb [flags] [statements]",
	About: prose.Bullets(
		"`-c`, `--command` and statements, or `-f`, `--file` and a script: run them and exit. Both may be repeated.",
		"`-i`, `--interactive`: then stay at the prompt.",
		"`--keep-going`: go on after a statement fails.",
		"`--db` and a folder: the store. By default it is `CLUEDB_DIR`, or else in your data folder; `:memory:` "+
			"keeps nothing.",
		"`--model` and a name: the model to query, by default `starter`.",
		"`--game` and a name: keep games under it. Without it the prompt keeps its own, and a script none.",
		"`--format` and one of "+strings.Join(Formats(), ", ")+": how to print results.",
		"`-p`, `--param` and `name=text` or `name:=JSON`: the value of `$name`. It may be repeated.",
		"`--restricted`: refuse files, the network and changes to the store.",
		fmt.Sprintf("`--max-result` and a size, `--timeout` and a duration: cap a result's rows and a statement's "+
			"time. Under `--restricted` they default to %dMiB and %v; 0 means no cap.", DefaultMaxResultBytes>>20,
			DefaultTimeout),
		"`--version`; `-h`, `--help`: show the version, or the usage.",
	),
}

func (l *language) settingsTopic() stmt.Page {
	var lines []string
	for _, d := range l.Settings {
		initial := fmt.Sprint("`", d.Initial, "`")
		if d.Initial == "" {
			initial = "unset"
		}
		lines = append(lines, fmt.Sprintf("`%s`: %s. Takes %s; %s at first.", d.Name, d.About, d.Values, initial))
	}
	return stmt.Page{Name: "SETTINGS", Help: stmt.Help{Summary: "What SET can change.", About: prose.Bullets(lines...)}}
}

var errorsTopic = stmt.Page{Name: "ERRORS", Help: stmt.Help{
	Summary: "The codes of errors in JSON.",
	About: prose.Bullets(
		"`"+CodeSyntax+"`: the statement is not well formed.",
		"`"+CodeUnknownWord+"`, `"+CodeUnknownModel+"`: the model or the store lacks it.",
		"`"+CodeModelExists+"`: the name is taken.",
		"`"+CodeInvalid+"`: the statement is well formed, but asks for what cannot be.",
		"`"+CodeLimit+"`: the input, the result or the time is past a stated limit.",
		"`"+CodeFile+"`: a file cannot be read or written, or is malformed.",
		"`"+CodeNetwork+"`: a download or a request failed.",
		"`"+CodeCorrupt+"`: the store or a backup is damaged, or is from a newer version.",
		"`"+CodeBusy+"`, `"+CodeReadOnly+"`, `"+CodeDiskFull+"`: the store, or a game that processes share, cannot "+
			"be used or written just now.",
		"`"+CodeRestricted+"`: the session may not use files or the network, or change the store.",
		"`"+CodeCancelled+"`: the statement was interrupted, and changed nothing.",
		"`"+CodeInternal+"`: a fault in cluedb.",
	),
}}
