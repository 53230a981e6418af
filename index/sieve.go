package index

import (
	"cmp"
	"slices"
)

// A sieve finds exactly the nearest rows from bounds on their cosines. It puts off
// reading a row's floats, as most rows that look good at first are soon outdone.
type sieve struct {
	rows      *Rows
	probe     *probe
	tolerance tolerance

	floors    best // the highest lower bounds
	prospects []prospect
	best      best // of the rows that were rescored
}

type prospect struct {
	ceiling float32
	row     uint32
}

func (s *sieve) reset(r *Rows, p *probe, t tolerance, limit int) {
	s.rows, s.probe, s.tolerance, s.prospects = r, p, t, s.prospects[:0]
	s.floors.reset(limit)
	s.best.reset(limit)
}

// floor is what a node's score must exceed to matter, when the probe adds the
// tolerance for its scale.
func (s *sieve) floor() float32 { return max(s.floors.floor(), s.best.floor()) - s.tolerance.own }

// offer takes a node whose score exceeds the floor.
func (s *sieve) offer(node uint32, score float32, filter Filter) {
	const mostProspects = 4096
	scale, row := s.rows.scales[node], s.rows.rowAt[node]
	if scale == 0 || !filter.Passes(int(row)) {
		return
	}
	ceiling := score + s.tolerance.own
	s.floors.offer(Hit{int(row), ceiling - 2*s.tolerance.of(scale)})
	s.prospects = append(s.prospects, prospect{ceiling, row})
	if len(s.prospects) == mostProspects {
		s.rescore()
	}
}

// rescore moves the prospects that turn out to be among the nearest into best.
func (s *sieve) rescore() {
	const ahead = 4
	floor := s.floors.floor()
	left := slices.DeleteFunc(s.prospects, func(p prospect) bool { return p.ceiling < floor })
	slices.SortFunc(left, func(a, b prospect) int { return cmp.Compare(b.ceiling, a.ceiling) })
	for i, p := range left {
		if p.ceiling < s.best.floor() {
			break
		}
		if i+ahead < len(left) {
			s.rows.prefetchVector(left[i+ahead].row)
		}
		s.best.offer(Hit{int(p.row), s.rows.cosine(s.probe, int(p.row))})
	}
	s.prospects = s.prospects[:0]
}
