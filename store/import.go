package store

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/cluedb/cluedb/index"
	"github.com/cluedb/cluedb/store/internal/catalog"
	"github.com/cluedb/cluedb/store/internal/wordlist"
)

// A Source gives the rows of a model, such as a Reader of package vecfile does.
// Read returns [io.EOF] itself after the last row, and may reuse the vector.
//
// A source that lists common words first says so with a method ByFrequency() bool.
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
}

// An ImportReport says what [Store.Import] made of its source.
type ImportReport struct {
	Info
	Duplicates   int  // rows left out because an earlier one had the word
	ZeroVectors  int  // rows that are kept, but that no search finds
	Alphabetical bool // the words are sorted, so rank is not frequency
}

// Import makes a model of the rows of src, ranked in their order. The model
// appears whole or not at all, and others can use the store meanwhile.
func (s *Store) Import(ctx context.Context, name string, src Source, opts ImportOptions) (ImportReport, error) {
	if err := validateName(name); err != nil {
		return ImportReport{}, err
	}
	// Fail before the work is done, if possible. The commit checks again.
	err := s.catalog.View(ctx, func(tx *catalog.Tx) error { return checkCanAdd(tx, opts.Replace, name) })
	if err != nil {
		return ImportReport{}, err
	}
	b, report, err := readSource(ctx, src)
	switch {
	case err != nil, opts.NoIndex:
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
	}
	if err := s.add(ctx, report.Info, b, opts.Replace); err != nil {
		return ImportReport{}, err
	}
	return report, nil
}

func readSource(ctx context.Context, src Source) (*base, ImportReport, error) {
	var (
		builder *baseBuilder
		report  ImportReport
	)
	for row := 1; ctx.Err() == nil; row++ {
		word, vector, err := src.Read()
		ended := err == io.EOF //nolint:errorlint // A wrapped one means that the source was cut short.
		switch {
		case ended && builder == nil:
			return nil, report, invalid("there are no vectors to import")
		case ended:
			b, err := builder.finish(ctx, builder.words.Len()+1)
			return b, report, err
		case err != nil:
			return nil, report, err
		case builder == nil:
			if err := validateDimensions(len(vector)); err != nil {
				return nil, report, err
			}
			builder = newBaseBuilder(len(vector))
		}
		added, err := builder.add(word, builder.words.Len()+1, vector)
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
