package modelcmd

import (
	"fmt"
	"strings"

	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/prose"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/suggest"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/store/vecfile"
)

var exportStatement = stmt.Statement{
	Verb: "EXPORT", Parse: parseExport,
	Help: stmt.Help{
		Summary: "Write a model to a file.",
		Syntax:  "EXPORT model TO 'file'|STDOUT [FORMAT word2vec|word2vec-binary|glove|csv|jsonl|npy|coder]",
		About: "Without `FORMAT`, the file's ending decides, and `.gz` or `.zst` after it compresses. The floats " +
			"read back bit for bit, in the same order. A file that is there is replaced only on success, and never " +
			"if it is read-only. `csv` and `jsonl` keep the fields, but only `BACKUP` keeps what `KEY` and `TEXT` " +
			"said of the model. `STDOUT` gets the vectors and nothing else, by default as `jsonl`; other statements " +
			"of the same run still print there.",
		Examples: []string{"CREATE MODEL tiny DIMENSIONS 2; INSERT up [0, 1]; EXPORT tiny TO 'tiny.csv'"},
		Fields:   "No rows. Summary: `model`, `words`, `dimensions`, `format`, `files`.",
	},
}

func formatNames() (names []string) {
	for _, format := range vecfile.WritableFormats() {
		names = append(names, string(format))
	}
	return names
}

// export = model { "TO" file | "FORMAT" name }
func parseExport(p *syntax.Parser) stmt.Action {
	var name, file, format syntax.Word
	if !p.Peek().Is("TO") || p.PeekSecond().Is("TO") {
		name = p.Word(syntax.ModelSlot)
	}
	stdout := false
	to := syntax.Clause{Keywords: "TO", Parse: func() {
		stdout = p.Peek().Is("STDOUT")
		stmt.WordClause(p, "TO", syntax.FileSlot, &file).Parse()
		stdout = stdout && len(file.Text) == len("STDOUT") || file.Text == "/dev/stdout" || file.Text == "/dev/fd/1"
	}}
	p.Clauses(to, syntax.Clause{Keywords: "FORMAT", Parse: func() {
		if p.Peek().Kind == syntax.End {
			p.RequireOne(formatNames()...)
		}
		// As people say it: FORMAT word2vec binary, FORMAT json lines.
		format = p.Word("a format")
		if p.Peek().Is("binary") || p.Peek().Is("text") || p.Peek().Is("lines") {
			format.Text += "-" + p.Next().Text
		}
	}})
	if file.Text == "" {
		p.Lacks("EXPORT needs a file: add TO and its name")
	}
	return func(c *stmt.Call) (*stmt.Result, error) { return export(c, name, file, format, stdout) }
}

func export(c *stmt.Call, name, file, formatName syntax.Word, stdout bool) (*stmt.Result, error) {
	path, err := c.Host.Path(file)
	if err != nil {
		return nil, err
	}
	format, ok := vecfile.FormatForPath(path)
	if stdout {
		format, ok = vecfile.JSONLines, true
	}
	if formatName.End > 0 {
		if format, err = vecfile.ParseFormat(formatName.Text); err != nil {
			e := errs.InvalidAt(formatName.Span, "FORMAT is %s, not %.60q",
				syntax.Either(formatNames()), formatName.Text)
			e.Suggestions = suggest.Among(formatName.Text, formatNames())
			return nil, e
		}
	} else if !ok {
		return nil, errs.InvalidAt(file.Span, "the file's ending names no format; add FORMAT %s",
			syntax.Either(formatNames()))
	}
	v, err := c.ViewOf(name)
	if err != nil {
		return nil, err
	}
	if len(v.Snapshot.Columns()) > 0 && !format.HoldsFields() {
		c.Warn("%s holds no fields, so they are left out; csv and jsonl keep them", format)
	}
	result, files := report("Exported", v.Info()), []string{file.Text}
	if stdout && (c.Host.Stdout != nil || !strings.HasPrefix(file.Text, "/")) {
		result.Silent, err = true, errs.Blame(file.Span, c.Host.ExportToStdout(c.Ctx, format, v.Snapshot))
	} else {
		files, err = c.Host.Export(c.Ctx, file, format, v.Snapshot)
	}
	if err != nil {
		return nil, err
	}
	result.Message = fmt.Sprintf("Exported %s to %s, as %s.",
		prose.Count(v.Info().Words, "word"), strings.Join(files, " and "), format)
	result.Note("format", string(format), "files", files)
	return result, nil
}
