package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/cluedb/cluedb/index"
	"github.com/cluedb/cluedb/store/internal/catalog"
	"github.com/cluedb/cluedb/store/internal/wordlist"
)

// A Source gives the rows of a model, such as a Reader of package vecfile does.
// Read returns [io.EOF] itself after the last row, and may reuse the vector.
//
// A source that lists common words first says so with a method ByFrequency() bool. One with fields
// has a method Fields() map[string]any, for the row just read, and may order them with FieldNames() []string.
type Source interface {
	Read() (word string, vector []float32, err error)
}

// ImportOptions configure [Store.Import].
type ImportOptions struct {
	// Replace lets the import take the place of a model of the same name.
	Replace bool
	// NoIndex skips the graph, which takes most of an import's time. Searches then scan, until [Model.Reindex].
	NoIndex bool
	// Graph, unless nil, is what [index.Graph.Write] wrote for the same rows. It saves building one.
	Graph io.Reader
	// Progress, unless nil, is told how many rows the graph has linked.
	Progress func(done, total int)
	// Append writes the rows into the model of that name, if there is one, all or none. A row
	// replaces the record with its key, fields too, and only an empty model takes on ExactKeys and TextModel.
	Append bool
	// ExactKeys and TextModel become the model's; see [Info].
	ExactKeys bool
	TextModel string
}

// An ImportReport says what [Store.Import] made of its source.
type ImportReport struct {
	Info
	Duplicates        int  // rows left out because an earlier one had the word
	ZeroVectors       int  // rows that are kept, but that no search finds
	Alphabetical      bool // the words are sorted, so rank is not frequency
	Rows, Overwritten int  // that were written, and under Append those of them that replaced a record
}

// Import makes a model of the rows of src, ranked in their order. The model
// appears whole or not at all, and others can use the store meanwhile.
func (s *Store) Import(ctx context.Context, name string, src Source, opts ImportOptions) (ImportReport, error) {
	if err := validateName("a model", name); err != nil {
		return ImportReport{}, err
	}
	if opts.Append && opts.Replace {
		return ImportReport{}, invalid("an import can replace a model or append to it, not both")
	}
	// Fail before the work is done, if possible. The commit checks again.
	if err := s.catalog.CheckWritable(); err != nil {
		return ImportReport{}, err
	}
	err := s.catalog.View(ctx, func(tx *catalog.Tx) error { return checkCanAdd(tx, opts.Replace, name) })
	appending := opts.Append && errors.Is(err, ErrModelExists)
	if err != nil && !appending {
		return ImportReport{}, err
	}
	b, report, err := readSource(ctx, src)
	switch {
	case err != nil:
	case appending:
		return s.Model(name).appendRows(ctx, b, report, opts)
	case opts.NoIndex:
	case opts.Graph != nil:
		err = b.setGraph(index.ReadGraph(opts.Graph, b.rows))
	default:
		b, err = b.withGraph(ctx, opts.Progress)
	}
	if err != nil {
		return ImportReport{}, err
	}
	ranked, ok := src.(interface{ ByFrequency() bool })
	report.Alphabetical = isAlphabetical(b.words)
	report.Info = Info{
		Name: name, Words: b.rows.Len(), Dimensions: b.rows.Dimensions(),
		Indexed: !opts.NoIndex, ByFrequency: ok && ranked.ByFrequency() && !report.Alphabetical,
		ExactKeys: opts.ExactKeys, TextModel: opts.TextModel,
	}
	err = s.add(ctx, report.Info, b, opts.Replace)
	if opts.Append && errors.Is(err, ErrModelExists) {
		return s.Model(name).appendRows(ctx, b, report, opts) // Another writer has made it meanwhile.
	}
	if err != nil {
		return ImportReport{}, err
	}
	return report, nil
}

// ImportRecords is [Store.Import] from an iterator, which may reuse its vectors and maps. An
// error from it ends the import, and nothing is written.
func (s *Store) ImportRecords(
	ctx context.Context, name string, records iter.Seq2[Record, error], opts ImportOptions,
) (ImportReport, error) {
	next, stop := iter.Pull2(records)
	defer stop()
	return s.Import(ctx, name, &recordSource{next: next}, opts)
}

type recordSource struct {
	next func() (Record, error, bool)
	last Record
}

func (r *recordSource) Read() (string, []float32, error) {
	record, err, ok := r.next()
	if !ok {
		return "", nil, io.EOF
	}
	if errors.Is(err, io.EOF) {
		err = fmt.Errorf("the records end in an error: %w", err)
	}
	r.last = record
	return record.Key, record.Vector, err
}

func (r *recordSource) Fields() map[string]any { return r.last.Fields }

// appendRows writes the rows of b as one batch.
func (m *Model) appendRows(
	ctx context.Context, b *base, report ImportReport, opts ImportOptions,
) (ImportReport, error) {
	rows := newSnapshot(catalog.Manifest{Dimensions: b.rows.Dimensions()}, b)
	err := m.Update(ctx, func(before *Snapshot, batch *Batch) error {
		report.Info = before.Info()
		if before.Len() == 0 {
			report.ExactKeys = report.ExactKeys || opts.ExactKeys
			report.TextModel = cmp.Or(opts.TextModel, report.TextModel)
			batch.info = &report.Info
		}
		for e := range rows.Entries() {
			if _, exists := before.find(e.Word); exists {
				report.Overwritten++
			}
			batch.writes = append(batch.writes, write{change: change{word: e.Word, vector: e.Vector, fields: e.Fields}})
		}
		return nil
	})
	if err != nil {
		return ImportReport{}, err
	}
	report.Words += report.Rows - report.Overwritten
	return report, nil
}

func readSource(ctx context.Context, src Source) (*base, ImportReport, error) {
	var (
		builder *baseBuilder
		report  ImportReport
	)
	withFields, _ := src.(interface{ Fields() map[string]any })
	for row := 1; ctx.Err() == nil; row++ {
		word, vector, err := src.Read()
		ended := err == io.EOF //nolint:errorlint // A wrapped one means that the source was cut short.
		switch {
		case ended && builder == nil:
			return nil, report, invalid("there are no vectors to import")
		case ended:
			if named, ok := src.(interface{ FieldNames() []string }); ok {
				names := named.FieldNames()
				slices.SortStableFunc(builder.schema, func(a, b Column) int {
					return slices.Index(names, a.Name) - slices.Index(names, b.Name)
				})
			}
			report.Rows = builder.words.Len()
			b, err := builder.finish(ctx, report.Rows+1)
			return b, report, err
		case err != nil:
			return nil, report, err
		case builder == nil:
			if err := validateDimensions(len(vector)); err != nil {
				return nil, report, err
			}
			builder = newBaseBuilder(len(vector))
		}
		var (
			fields Fields
			added  bool
		)
		if withFields != nil {
			fields, err = encodeFields(withFields.Fields())
		}
		if err == nil {
			added, err = builder.add(word, builder.words.Len()+1, vector, fields)
		}
		switch {
		case err != nil:
			return nil, report, fmt.Errorf("row %d (%.40q): %w", row, word, err)
		case !added:
			report.Duplicates++
		case !slices.ContainsFunc(vector, func(x float32) bool { return x != 0 }):
			report.ZeroVectors++
		}
	}
	return nil, report, ctx.Err()
}

// isAlphabetical allows for collations other than ours. It compares words far apart,
// and only near the start, because a list by frequency may sort the words that tie.
func isAlphabetical(words *wordlist.List) bool {
	const minWords, sample = 10, 5000
	n := min(words.Len(), sample)
	sortedBy := func(key func(string) string) bool {
		apart, ascending := max(n/8, 1), 0
		for i := apart; i < n; i++ {
			if key(words.At(i-apart)) <= key(words.At(i)) {
				ascending++
			}
		}
		return 10*ascending >= 9*(n-apart)
	}
	return n >= minWords && (sortedBy(strings.ToLower) || sortedBy(strings.Clone))
}
