package store

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/cluedb/cluedb/index"
)

// An Engine is a way to search.
type Engine string

// The engines. Words written since the model was last compacted are scanned under all of them.
const (
	// Auto, like the zero value, picks Scan or HNSW by their estimated cost.
	Auto Engine = "auto"
	// Scan looks at every word and is exact.
	Scan Engine = "scan"
	// HNSW walks the model's graph, and may miss a few of the nearest words.
	HNSW Engine = "hnsw"
	// Coder walks the same graph with the library coder/hnsw, and misses more.
	Coder Engine = "coder"
)

// SearchOptions configure a search. The zero value finds the nearest ten words.
type SearchOptions struct {
	Limit   int      // the most matches to return; zero means 10
	Filter  *Filter  // the words that may match
	Exclude []string // words that may not
	// Where, unless nil, selects the records that may match, in place of Filter.
	Where *Predicate
	// MinSimilarity, unless nil, leaves out the matches whose cosine is below it.
	MinSimilarity *float64
	Engine        Engine
	// Effort is how widely a graph is searched: more finds more, more slowly. Zero
	// picks an effort that found over 95% of the nearest words in trials on this model.
	Effort int
	// Plan, unless nil, is filled in by [Snapshot.Search].
	Plan *Plan
}

// A Plan says how a search was answered.
type Plan struct {
	Engine  Engine // never Auto
	Visited int    // how many rows were scored
}

// A Match is a word and its cosine to the query.
type Match struct {
	Word       string
	Rank       int
	Similarity float32
	Fields     Fields `json:",omitzero"`
}

// Cosine returns the similarity of two vectors: 0 if either is all zeros, and NaN if their widths differ.
func Cosine(a, b []float32) float32 { return index.Cosine(a, b) }

var hitBuffers = sync.Pool{New: func() any { return new([]index.Hit) }}

// Search returns the words nearest to query, nearest first and then by rank. It returns as many as the limit whenever
// that many words may match. A word whose vector is all zeros never does.
func (s *Snapshot) Search(ctx context.Context, query []float32, opts SearchOptions) ([]Match, error) {
	req, err := s.plan(opts)
	if err != nil {
		return nil, err
	}
	return req.search(ctx, query, opts.Plan)
}

func (r *request) search(ctx context.Context, vector []float32, plan *Plan) ([]Match, error) {
	buffer := hitBuffers.Get().(*[]index.Hit)
	defer hitBuffers.Put(buffer)
	q := r.query
	q.Vector = vector
	result, err := r.searchBase(ctx, (*buffer)[:0], q)
	if err == nil {
		result, err = r.addDelta(ctx, result, vector)
	}
	if err != nil {
		return nil, err
	}
	*buffer = result.Hits
	if plan != nil {
		*plan = Plan{Engine: r.engine, Visited: result.Visited}
	}
	return r.matches(result.Hits), nil
}

func (r *request) matches(hits []index.Hit) []Match {
	matches := make([]Match, 0, min(r.limit, len(hits)))
	for _, hit := range hits {
		if hit.Similarity < r.least {
			break
		}
		if word := r.word(hit.Row); len(matches) < r.limit && !slices.Contains(r.exclude, word) {
			matches = append(matches, Match{word, r.rank(hit.Row), hit.Similarity, r.fields(hit.Row)})
		}
	}
	return matches
}

func (r *request) searchBase(ctx context.Context, dst []index.Hit, q index.Query) (index.Result, error) {
	switch {
	case r.engine == Scan:
		return r.base.rows.Scan(ctx, dst, q)
	case r.engine != HNSW && r.engine != Coder:
		return index.Result{}, invalid("unknown engine %q", r.engine)
	case r.base.graph == nil:
		return index.Result{}, fmt.Errorf("%w: %q", ErrNoIndex, r.manifest.Name)
	case r.engine == HNSW:
		return r.base.graph.Search(ctx, dst, q)
	}
	coder, err := r.base.coderEngine(ctx)
	if err != nil {
		return index.Result{}, err
	}
	return coder.Search(ctx, dst, q)
}

// addDelta merges the delta's hits into the base's.
func (r *request) addDelta(ctx context.Context, inBase index.Result, vector []float32) (index.Result, error) {
	if len(r.delta.words) == 0 {
		return inBase, nil
	}
	q := r.query
	q.Vector, q.Filter = vector, r.inDelta
	result, err := r.scanDelta(ctx, inBase.Hits, q)
	if err != nil {
		return result, err
	}
	result.Visited += inBase.Visited
	for i := len(inBase.Hits); i < len(result.Hits); i++ {
		result.Hits[i].Row += r.deltaStart
	}
	slices.SortFunc(result.Hits, func(a, b index.Hit) int {
		return cmp.Or(cmp.Compare(b.Similarity, a.Similarity), cmp.Compare(r.rank(a.Row), r.rank(b.Row)))
	})
	return result, nil
}

// scanDelta appends the delta's nearest rows to dst, and all that tie with the last.
// A scan breaks ties by row, and the delta's rows are not in order of rank.
func (r *request) scanDelta(ctx context.Context, dst []index.Hit, q index.Query) (index.Result, error) {
	wanted := q.Limit
	for q.Limit++; ; q.Limit *= 4 {
		result, err := r.delta.rows.Scan(ctx, dst, q)
		if err != nil {
			return result, err
		}
		hits := result.Hits[len(dst):]
		if wanted == 0 || len(hits) < q.Limit || hits[q.Limit-1].Similarity < hits[wanted-1].Similarity {
			return result, nil
		}
	}
}

// A request is a search that has been checked and planned, and lacks only a vector.
type request struct {
	*Snapshot
	engine  Engine
	query   index.Query // for the base
	inDelta index.Filter
	limit   int
	exclude []string
	least   float32 // similarity
}

func (s *Snapshot) plan(opts SearchOptions) (req request, err error) {
	if opts.Limit < 0 || opts.Effort < 0 {
		return req, invalid("a search's limit and effort cannot be negative")
	}
	req = request{Snapshot: s, limit: min(cmp.Or(opts.Limit, 10), s.Len()), exclude: opts.Exclude, least: -2}
	if opts.MinSimilarity != nil {
		req.least = float32(*opts.MinSimilarity)
	}
	if math.IsNaN(float64(req.least)) {
		return req, invalid("a search's least similarity must be a number")
	}
	if opts.Where != nil && opts.Filter != nil {
		return req, invalid("a search takes a Filter or Where, not both")
	} else if opts.Where != nil {
		opts.Filter = s.FilterWhere(opts.Where)
	}
	req.query.Filter, req.inDelta, err = s.split(opts.Filter)
	if err != nil {
		return req, err
	}
	if opts.Filter != nil {
		req.query.FilterCache = &opts.Filter.cache
	}
	// For a few words, fetching extra hits and dropping these is cheaper than allocating a bitset.
	const maxFilteredAfter = 64
	if len(req.exclude) > maxFilteredAfter {
		req.query.Filter.Except, req.inDelta.Except = s.splitIDs(s.deadOr(req.exclude))
		req.exclude = nil
	}
	req.query.Limit, req.query.Effort = req.limit+len(req.exclude), opts.Effort
	req.engine = s.choose(req.query, opts)
	return req, nil
}

func (s *Snapshot) choose(q index.Query, opts SearchOptions) Engine {
	if opts.Engine != "" && opts.Engine != Auto {
		return opts.Engine
	}
	passing := s.Len()
	if opts.Filter != nil {
		passing = opts.Filter.Len()
	}
	if s.base.graph != nil && s.base.graph.Cheaper(q, passing) {
		return HNSW
	}
	return Scan
}

// SearchBatch is [Snapshot.Search] for many queries, shared among all threads. It is
// faster than one query at a time, by several times for a scan.
func (s *Snapshot) SearchBatch(ctx context.Context, queries [][]float32, opts SearchOptions) ([][]Match, error) {
	req, err := s.plan(opts)
	if err != nil {
		return nil, err
	}
	results := make([][]Match, len(queries))
	deliver := func(i int, inBase []index.Hit) error {
		result, err := req.addDelta(ctx, index.Result{Hits: inBase}, queries[i])
		results[i] = req.matches(result.Hits)
		return err
	}
	const minBatch = 8 // The index processes queries in groups of at least this size.
	switch {
	case req.engine == Scan && len(queries) >= minBatch:
		err = s.base.rows.ScanBatch(ctx, queries, req.query, deliver)
	case req.engine == HNSW && s.base.graph != nil && len(queries) >= minBatch*runtime.GOMAXPROCS(0):
		err = s.base.graph.SearchBatch(ctx, queries, req.query, deliver)
	default:
		err = req.searchEach(ctx, results, queries)
	}
	if err != nil {
		return nil, err
	}
	return results, nil
}

func (r *request) searchEach(ctx context.Context, results [][]Match, queries [][]float32) error {
	threads := runtime.GOMAXPROCS(0)
	r.query.Threads = max(1, threads/max(1, len(queries)))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(threads)
	for i, query := range queries {
		group.Go(func() (err error) {
			results[i], err = r.search(ctx, query, nil)
			if err != nil {
				return fmt.Errorf("query %d: %w", i+1, err)
			}
			return nil
		})
	}
	return group.Wait()
}

// An Estimate holds a word's approximate similarity to each of some queries.
type Estimate struct {
	Word         string
	Rank         int
	Similarities []float32
	// Slack is the most by which any of the similarities differs from the [Cosine].
	Slack float32
}

var estimateBuffers = sync.Pool{New: func() any { return new([]Estimate) }}

// Score compares every candidate with every query in one fast pass, for callers that rank words by more than one
// similarity. It calls visit from several goroutines at once, in no order, with slices that it reuses. Zero vectors are
// left out.
func (s *Snapshot) Score(ctx context.Context, queries [][]float32, candidates *Filter, visit func([]Estimate)) error {
	inBase, inDelta, err := s.split(candidates)
	if err != nil {
		return err
	}
	score := func(rows *index.Rows, filter index.Filter, firstID int) error {
		return rows.Score(ctx, queries, filter, func(scores index.Scores) {
			buffer := estimateBuffers.Get().(*[]Estimate)
			defer estimateBuffers.Put(buffer)
			estimates, n := slices.Grow((*buffer)[:0], len(scores.Rows))[:len(scores.Rows)], len(queries)
			for i, row := range scores.Rows {
				e, id := &estimates[i], firstID+int(row)
				e.Word, e.Rank = s.word(id), s.rank(id)
				e.Similarities, e.Slack = scores.Estimates[i*scores.Stride:][:n:n], scores.Slack[i]
			}
			visit(estimates)
			*buffer = estimates
		})
	}
	if err := score(s.base.rows, inBase, 0); err != nil {
		return err
	}
	return score(s.delta.rows, inDelta, s.deltaStart)
}
