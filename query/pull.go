package query

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/cluedb/cluedb/query/internal/suggest"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/store"
	"github.com/cluedb/cluedb/store/hub"
)

var pullStatement = statement{
	verb: "PULL", parse: parsePull,
	help: help{
		summary: "Download a model, import it and use it.",
		syntax:  "PULL name | 'https://…' | 'hf:owner/repo[/file]' [AS name] [clauses of IMPORT]",
		about: "`SHOW CATALOGUE` lists the names. A download that breaks off goes on where it stopped. " +
			"`PULL starter` installs the built-in model afresh, without your changes to it; with `AS`, it makes a copy and leaves `starter` alone.",
		examples: []string{"PULL glove-wiki-gigaword-50 AS glove", "PULL 'hf:minishlab/potion-base-8M' AS potion", "PULL starter"},
		fields:   "As for `IMPORT`, or for `starter` as for `USE`.",
	},
}

func catalogueNames() []string {
	names := []string{starterName}
	for _, entry := range hub.Catalogue() {
		names = append(names, entry.Name)
	}
	return names
}

// pull = source { clause of import }
func parsePull(p *syntax.Parser) action {
	if p.Peek().Kind == syntax.End {
		p.AcceptOne(catalogueNames()...) // For completion.
	}
	source, im := p.Word("an address"), new(importer)
	im.parseClauses(p)
	return func(c *call) (*Result, error) {
		if source.Text == starterName {
			return im.pullStarter(c, source)
		}
		return im.pull(c, source)
	}
}

func (im *importer) pull(c *call, source syntax.Word) (*Result, error) {
	// Better to refuse now than after gigabytes.
	models, err := c.store.Models(c.ctx)
	if err != nil {
		return nil, err
	}
	if name := cmp.Or(im.name.Text, source.Text); !im.replace && slices.ContainsFunc(models, func(m store.Info) bool { return m.Name == name }) {
		im.name.Text = name
		return nil, im.taken()
	}
	dir := filepath.Join(c.opts.DataDir, "downloads")
	if c.opts.DataDir == "" {
		if dir, err = os.MkdirTemp("", "cluedb-download-"); err != nil {
			return nil, err
		}
		defer os.RemoveAll(dir)
	}
	download, err := hub.Fetch(c.ctx, source.Text, hub.Options{Dir: dir, Progress: c.progress("downloading", true)})
	if err != nil {
		return nil, c.downloadError(source, err)
	}
	// If the import fails, the file is kept: another MEMBER or name may mend that.
	defer download.Close()
	im.name.Text, im.language.Text = cmp.Or(im.name.Text, download.Name), cmp.Or(im.language.Text, download.Language)
	result, err := im.load(c, input{Word: syntax.Word{Text: download.Path, Span: source.Span}})
	if err == nil {
		if err := download.Remove(); err != nil {
			c.warn("the downloaded file could not be removed: %v", err)
		}
	}
	return result, err
}

func (c *call) downloadError(source syntax.Word, err error) error {
	e := Classify(err)
	switch {
	case errors.Is(err, hub.ErrSource):
		e.Suggestions = suggest.Among(source.Text, catalogueNames())
	case c.ctx.Err() == nil && e.Code != CodeFile:
		e.Code = CodeNetwork
	}
	return e.at(source.Span)
}

var showCatalogueStatement = statement{
	verb: "SHOW CATALOGUE", aliases: []string{"SHOW CATALOG"}, parse: fixed(showCatalogue),
	help: help{
		summary:  "List the models that PULL knows by name.",
		syntax:   "SHOW CATALOGUE",
		examples: []string{"SHOW CATALOGUE"},
		fields:   "Rows: `name`, `words`, `dimensions`, `size` (of the download), `licence`, `bytes`, `address`. What is unknown is null.",
	},
}

func showCatalogue(*call) (*Result, error) {
	result := newResult("name", "words", "dimensions", "size", "licence").withDetails("bytes", "address")
	for _, entry := range hub.Catalogue() {
		var words, size, bytes any
		if entry.Rows > 0 {
			words = entry.Rows
		}
		if entry.Bytes > 0 {
			size, bytes = humanize.Bytes(uint64(entry.Bytes)), int(entry.Bytes)
		}
		result.add(entry.Name, words, entry.Dimensions, size, entry.Licence, bytes, entry.Address)
	}
	return result, nil
}
