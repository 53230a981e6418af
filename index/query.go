package index

import (
	"cmp"
	"math/bits"
	"slices"
)

// A Query asks for the rows nearest to a vector.
type Query struct {
	Vector []float32
	Limit  int // the most rows to return
	Filter Filter
	// Effort is how widely a graph is searched: more finds more, more
	// slowly. Zero picks one that found over 95% of the nearest rows in
	// trials when the graph was built.
	Effort int
	// Threads caps the threads of a scan or a batch. Zero means all.
	Threads int
	// FilterCache, unless nil, makes a graph's searches under one Filter.Only
	// several times faster.
	FilterCache *FilterCache
}

func (q Query) threads() int { return max(1, cmp.Or(q.Threads, allThreads())) }

// Deliver takes the hits for vector i of a batch, and must not keep the slice. It is called
// from several goroutines at once, in no order, and not at all if the limit is zero. An error
// ends the batch.
type Deliver func(i int, hits []Hit) error

// A Hit is a row and its cosine to the query.
type Hit struct {
	Row        int
	Similarity float32
}

// A Result is the outcome of a search.
type Result struct {
	Hits    []Hit // nearest first, then by row
	Visited int   // how many rows were scored
}

func compareHits(a, b Hit) int {
	switch {
	case a.Similarity > b.Similarity:
		return -1
	case a.Similarity < b.Similarity:
		return 1
	}
	return cmp.Compare(a.Row, b.Row)
}

// A topK keeps the nearest hits offered so far, in a heap with the worst on top.
// It is written out because container/heap allocates on every push.
type topK struct {
	heap  []Hit
	limit int
}

func (t *topK) reset(limit int) { t.heap, t.limit = t.heap[:0], limit }

// threshold is the similarity that a hit must reach to be kept.
func (t *topK) threshold() float32 {
	if len(t.heap) < t.limit {
		return -2
	}
	return t.heap[0].Similarity
}

func (t *topK) offer(hit Hit) {
	i := 0
	switch {
	case len(t.heap) < t.limit:
		t.heap = append(t.heap, hit)
		for i = len(t.heap) - 1; i > 0 && compareHits(hit, t.heap[(i-1)/2]) > 0; i = (i - 1) / 2 {
			t.heap[i] = t.heap[(i-1)/2]
		}
	case compareHits(hit, t.heap[0]) < 0:
		for child := 1; child < len(t.heap); i, child = child, 2*child+1 {
			if child+1 < len(t.heap) && compareHits(t.heap[child+1], t.heap[child]) > 0 {
				child++
			}
			if compareHits(t.heap[child], hit) < 0 {
				break
			}
			t.heap[i] = t.heap[child]
		}
	default:
		return
	}
	t.heap[i] = hit
}

// appendSorted appends the hits to dst, nearest first, and leaves the heap invalid.
func (t *topK) appendSorted(dst []Hit) []Hit {
	slices.SortFunc(t.heap, compareHits)
	return append(dst, t.heap...)
}

// A Bitset is a set of row numbers. Rows past its end are not in it.
type Bitset []uint64

// NewBitset returns an empty set with room for n rows.
func NewBitset(n int) Bitset { return make(Bitset, (n+63)/64) }

// Add puts row in the set, which must have room for it.
func (b Bitset) Add(row int) { b[uint(row)/64] |= 1 << (uint(row) % 64) }

// Has reports whether row is in the set.
func (b Bitset) Has(row int) bool { return b.word(int(uint(row)/64))>>(uint(row)%64)&1 != 0 }

func (b Bitset) addRange(from, to int) {
	for ; from < to; from += 64 - from%64 {
		b[from/64] |= (1<<min(to-from, 64) - 1) << (from % 64)
	}
}

func (b Bitset) word(i int) uint64 {
	if i < len(b) {
		return b[i]
	}
	return 0
}

// A Filter says which rows a search may return. The zero value passes all.
type Filter struct {
	Only   Bitset // unless nil, rows outside it fail
	Except Bitset // rows in it fail
}

// Passes reports whether the filter lets row through.
func (f Filter) Passes(row int) bool {
	return (f.Only == nil || f.Only.Has(row)) && !f.Except.Has(row)
}

// passing returns the bits of the rows that pass, among 64 from first and
// before end. first is a multiple of 64.
func (f Filter) passing(first, end int) uint64 {
	word := ^f.Except.word(first / 64)
	if f.Only != nil {
		word &= f.Only.word(first / 64)
	}
	if end-first < 64 {
		word &= 1<<(end-first) - 1
	}
	return word
}

func (f Filter) count(from, to int) (n int) {
	for first := from; first < to; first += 64 {
		n += bits.OnesCount64(f.passing(first, to))
	}
	return n
}

func (f Filter) appendPassing(rows []uint32, from, to int) []uint32 {
	for first := from; first < to; first += 64 {
		for word := f.passing(first, to); word != 0; word &= word - 1 {
			rows = append(rows, uint32(first+bits.TrailingZeros64(word)))
		}
	}
	return rows
}

// sparse reports whether few enough of n rows pass that they are best fetched one by one.
func (f Filter) sparse(n int) bool { return f.Only != nil && 4*f.count(0, n) < n }

func (f Filter) passesAll() bool { return f.Only == nil && len(f.Except) == 0 }
