package simd

import (
	"math"
	"slices"
)

const (
	// Lanes is how many queries of a [Panel] are scored at once.
	Lanes = 8
	// TileRows is how many rows [Panel.Cross] scores at once.
	TileRows = 8
	// A step takes this many codes of each query.
	stepCodes = 4
)

// A Panel holds many queries side by side, one to a lane, so that their products
// with a row need no horizontal sum. It also skips most of the rows' padding.
type Panel struct {
	codes []int8 // by block of Lanes queries, then by step, then by query
	terms []terms
	steps int
	n     int
	// remainder holds the queries of a last block so nearly empty that they are faster scored one by one.
	remainder []Query
}

// A block's terms are a vector each, in an order that the assembly knows.
type terms = [4][Lanes]float32

const (
	sumTerm = iota // the bits of an int32
	mulTerm
	addTerm
	thresholdTerm
)

// Reset makes room for n queries. Until one is set, it scores every row 0, minus its threshold.
func (p *Panel) Reset(n, dims int) {
	const maxRemainder = 3
	p.steps, p.n, p.remainder = (dims+stepCodes-1)/stepCodes, n, nil
	if n%Lanes <= maxRemainder && !wide {
		p.remainder = make([]Query, n%Lanes)
	}
	padded := (n + Width - 1) / Width * Width / Lanes
	p.terms = append(p.terms[:0], make([]terms, padded)...)
	p.codes = append(p.codes[:0], make([]int8, padded*p.steps*Lanes*stepCodes)...)
}

// Set makes q the query of index i.
func (p *Panel) Set(i int, q *Query) {
	t, lane := &p.terms[i/Lanes], i%Lanes
	t[sumTerm][lane], t[mulTerm][lane], t[addTerm][lane] = math.Float32frombits(uint32(q.Sum)), q.Mul, q.Add
	for step := range p.steps {
		copy(p.step(i, step), q.Codes[step*stepCodes:])
	}
	if j := i - (p.n - len(p.remainder)); j >= 0 {
		p.remainder[j] = Query{slices.Clone(q.Codes), q.Sum, q.Mul, q.Add}
	}
}

func (p *Panel) step(i, step int) []int8 {
	return p.codes[((i/Lanes*p.steps+step)*Lanes+i%Lanes)*stepCodes:][:stepCodes]
}

// SetThreshold has threshold subtracted from the scores of query i.
func (p *Panel) SetThreshold(i int, threshold float32) {
	p.terms[i/Lanes][thresholdTerm][i%Lanes] = threshold
}

// Stride returns the number of queries, rounded up to a multiple of [Lanes].
func (p *Panel) Stride() int { return (p.n + Lanes - 1) / Lanes * Lanes }

// Padded returns the number of queries, rounded up to a multiple of [Width].
func (p *Panel) Padded() int { return len(p.terms) * Lanes }

// Sweep scores one row against all the queries. out has [Panel.Padded] places.
func (p *Panel) Sweep(out []float32, row []int8, scale float32) {
	out, row = out[:p.Padded()], row[:p.steps*stepCodes]
	if accelerated {
		sweepFast(out, p.codes, p.terms, row, scale)
	} else {
		p.sweepPortable(out, row, scale)
	}
}

// Scratch is the memory that one goroutine needs for [Panel.Cross].
type Scratch struct {
	tile []int8
	out  []float32
}

// Cross scores the rows that ids lists, which are stride apart, against all the
// queries. The score of row ids[i] and query j is at i*[Panel.Stride]+j of the
// result, which is valid until s is used again.
func (p *Panel) Cross(s *Scratch, codes []int8, scales []float32, ids []uint32, stride int) []float32 {
	s.tile = slices.Grow(s.tile[:0], TileRows*stride)[:TileRows*stride]
	s.out = slices.Grow(s.out[:0], (len(ids)+TileRows)*p.Stride())[:(len(ids)+TileRows)*p.Stride()]
	for first := 0; first < len(ids); first += TileRows {
		var tile [TileRows]uint32 // Row 0 fills the last one.
		n := copy(tile[:], ids[first:])
		prefetchRows(codes, scales, ids[first+n:min(first+n+TileRows, len(ids))], stride)
		out := s.out[first*p.Stride():][:TileRows*p.Stride()]
		if accelerated {
			blocks := p.terms[:(p.n-len(p.remainder)+Lanes-1)/Lanes]
			crossFast(out, p.codes, blocks, codes, scales, &tile, s.tile, p.steps)
			p.crossRemainder(out, codes, scales, &tile)
			continue
		}
		for i, id := range tile[:n] {
			p.sweepPortable(out[i*p.Stride():][:p.Stride()], codes[int(id)*stride:], scales[id])
		}
	}
	return s.out[:len(ids)*p.Stride()]
}

func (p *Panel) crossRemainder(out []float32, codes []int8, scales []float32, tile *[TileRows]uint32) {
	if len(p.remainder) == 0 {
		return
	}
	first := p.n - len(p.remainder)
	for row := range tile {
		*(*[Lanes]float32)(out[row*p.Stride()+first:]) = [Lanes]float32{}
	}
	for lane := range p.remainder {
		var scores [TileRows]float32
		if q := &p.remainder[lane]; q.Codes != nil {
			gatherFast(scores[:], q.Codes, codes, scales, tile[:], q.Mul, q.Add)
		}
		for row, score := range scores {
			out[row*p.Stride()+first+lane] = score - p.terms[first/Lanes][thresholdTerm][lane]
		}
	}
}
