package modelcmd

import (
	"cmp"
	"errors"

	"github.com/dustin/go-humanize"

	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/host"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/suggest"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/store"
	"github.com/cluedb/cluedb/store/hub"
)

var pullStatement = stmt.Statement{
	Verb: "PULL", Parse: parsePull,
	Help: stmt.Help{
		Summary: "Download a model, import it and use it.",
		Syntax:  "PULL name | 'https://…' | 'hf:owner/repo[/file]' [AS name] [clauses of IMPORT]",
		About: "`SHOW CATALOGUE` lists the names. A download that breaks off goes on where it stopped. " +
			"`PULL starter` installs the built-in model afresh, without your changes to it; with `AS`, it makes a " +
			"copy and leaves `starter` alone.",
		Examples: []string{
			"PULL glove-wiki-gigaword-50 AS glove", "PULL 'hf:minishlab/potion-base-8M' AS potion", "PULL starter",
		},
		Fields: "As for `IMPORT`, or for `starter` as for `USE`.",
	},
}

func catalogueNames() []string {
	names := []string{stmt.Starter}
	for _, entry := range hub.Catalogue() {
		names = append(names, entry.Name)
	}
	return names
}

// pull = source { clause of import }
func parsePull(p *syntax.Parser) stmt.Action {
	if p.Peek().Kind == syntax.End {
		p.AcceptOne(catalogueNames()...) // For completion.
	}
	source, im := p.Word("an address"), new(importer)
	im.parseClauses(p)
	return im.orExisting(func(c *stmt.Call, st *store.Store) (*stmt.Result, error) {
		if source.Text == stmt.Starter {
			return im.pullStarter(c, st, source)
		}
		return im.pull(c, st, source)
	})
}

func (im *importer) pull(c *stmt.Call, st *store.Store, source syntax.Word) (result *stmt.Result, err error) {
	// A name that is taken is refused now, rather than after gigabytes.
	name := cmp.Or(im.name.Text, source.Text)
	if _, exists := findModel(c, name); exists && !im.replace && !im.append {
		im.name.Text = name
		return nil, im.taken()
	}
	err = c.Host.Download(c.Ctx, source.Text, c.ByteCounter("downloading"), func(file host.Download) error {
		im.name.Text, im.language.Text = cmp.Or(im.name.Text, file.Name), cmp.Or(im.language.Text, file.Language)
		result, err = im.load(c, st, syntax.Word{Text: file.Path, Span: source.Span}, file.Open)
		if err != nil {
			return err
		}
		if err := file.Remove(); err != nil {
			c.Warn("the downloaded file could not be removed: %v", err)
		}
		return nil
	})
	if errors.Is(err, hub.ErrSource) {
		e := errs.Classify(err)
		e.Suggestions = suggest.Among(source.Text, catalogueNames())
		return nil, errs.At(source.Span, e)
	}
	return result, errs.Blame(source.Span, err)
}

var showCatalogueStatement = stmt.Statement{
	Verb: "SHOW CATALOGUE", Aliases: []string{"SHOW CATALOG"}, Parse: stmt.Fixed(showCatalogue),
	Help: stmt.Help{
		Summary:  "List the models that PULL knows by name.",
		Syntax:   "SHOW CATALOGUE",
		Examples: []string{"SHOW CATALOGUE"},
		Fields: "Rows: `name`, `words`, `dimensions`, `size` (of the download), `licence`, `bytes`, `address`. " +
			"What is unknown is null.",
	},
}

func showCatalogue(*stmt.Call) (*stmt.Result, error) {
	result := stmt.NewResult("name", "words", "dimensions", "size", "licence").WithDetails("bytes", "address")
	for _, entry := range hub.Catalogue() {
		var words, size, bytes any
		if entry.Rows > 0 {
			words = entry.Rows
		}
		if entry.Bytes > 0 {
			size, bytes = humanize.Bytes(uint64(entry.Bytes)), int(entry.Bytes)
		}
		result.Add(entry.Name, words, entry.Dimensions, size, entry.Licence, bytes, entry.Address)
	}
	return result, nil
}
