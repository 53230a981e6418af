package plot

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	maxLabels = 300

	markerRadius vg.Length = 4
	// A label lies labelOffset from its point, or some ringSteps further out with a leader line.
	labelOffset = markerRadius + 3
	ringStep    = 9
)

// A mark is a point that labels must keep clear of, with its own label or none.
type mark struct {
	plotter.XY
	label string
}

// A placement is where a label goes.
type placement struct {
	text   string
	box    vg.Rectangle
	leader *segment // nil if the label is next to its point
}

// A scene is axes with marks to label.
type scene struct {
	axes  *plot.Plot
	marks []mark
	lines [][2]plotter.XY     // labels avoid these where they can
	fit   func(area vg.Point) // unless nil, adjusts the axes to the size of their data area
}

// labelled draws a scene with its labels, at the given size or as much larger as they need.
func (p *pen) labelled(s scene, size vg.Point) (panel, error) {
	size = p.sizeForLabels(s.marks, size)
	for range 8 {
		canvas := draw.Canvas{Rectangle: vg.Rectangle{Max: size}}
		if s.fit != nil {
			for range 3 { // new ranges bring new tick labels, which move the area a little
				s.fit(s.axes.DataCanvas(canvas).Size())
			}
		}
		area := s.axes.DataCanvas(canvas)
		if placed, ok := p.place(s, area); ok {
			s.axes.Add(p.labelLayer(placed, area.Min))
			return panel{size, s.axes.Draw}, nil
		}
		size = size.Scale(1.25)
	}
	return panel{}, errors.New("the labels do not fit in a picture: plot fewer words")
}

// sizeForLabels prepares the marks' labels, and grows size until they cover little of it.
func (p *pen) sizeForLabels(marks []mark, size vg.Point) vg.Point {
	var count int
	var length, widest vg.Length
	for i, m := range marks {
		if m.label == "" {
			continue
		}
		count++
		if count > maxLabels {
			marks[i].label = ""
			continue
		}
		marks[i].label = p.text(m.label)
		width := p.width(marks[i].label)
		length, widest = length+width+2*labelOffset, max(widest, width)
	}
	if count > maxLabels {
		p.notes = append(p.notes, fmt.Sprintf("only the first %d of %d points are labelled", maxLabels, count))
	}
	const sparseness = 7
	growth := math.Sqrt(float64(sparseness * length * lineHeight / (size.X * size.Y)))
	return size.Scale(max(1, vg.Length(growth), 1.5*widest/size.X))
}

func (p *pen) place(s scene, area draw.Canvas) (placed []placement, ok bool) {
	x, y := s.axes.Transforms(&area)
	at := func(xy plotter.XY) vg.Point { return vg.Point{X: x(xy.X), Y: y(xy.Y)} }
	taken := occupancy{bounds: area.Rectangle}
	for _, m := range s.marks {
		taken.markers = append(taken.markers, inflate(vg.Rectangle{Min: at(m.XY), Max: at(m.XY)}, markerRadius+1))
	}
	for _, line := range s.lines {
		taken.lines = append(taken.lines, segment{at(line[0]), at(line[1])})
	}
	for _, m := range s.marks {
		if m.label == "" {
			continue
		}
		spot, ok := taken.placeLabel(at(m.XY), p.style(labelSize).Rectangle(m.label).Size())
		if !ok {
			return nil, false
		}
		spot.text = m.label
		placed = append(placed, spot)
	}
	return placed, true
}

// labelLayer draws labels that were placed in a data area with the given corner.
func (p *pen) labelLayer(placed []placement, corner vg.Point) layer {
	return func(c draw.Canvas, _ *plot.Plot) {
		shift := c.Min.Sub(corner)
		for _, spot := range placed {
			if l := spot.leader; l != nil {
				c.StrokeLines(draw.LineStyle{Color: grey, Width: 0.4}, []vg.Point{l.from.Add(shift), l.to.Add(shift)})
			}
		}
		for _, spot := range placed {
			fill(c, spot.box.Add(shift), labelBackground)
			c.FillText(p.style(labelSize), spot.box.Min.Add(shift), spot.text)
		}
	}
}

// An occupancy records which parts of a data area are taken.
type occupancy struct {
	bounds  vg.Rectangle
	markers []vg.Rectangle
	labels  []vg.Rectangle
	lines   []segment
}

// directions lists twelfths of a turn, the most readable places for a label first.
var directions = []float64{0, 6, 3, 9, 1, 11, 5, 7, 2, 10, 4, 8}

// placeLabel takes the best free place for a label of a point: near it, and with few
// lines crossed.
func (s *occupancy) placeLabel(point, size vg.Point) (best placement, ok bool) {
	least := math.Inf(1)
	reach := max(s.bounds.Size().X, s.bounds.Size().Y) / 2
	for ring := 0.0; ring < least && vg.Length(ring*ringStep) < reach; ring++ {
		for _, direction := range directions {
			if ring > 2 { // turn each outer ring a little, so that long leaders fan out
				direction += math.Mod(ring*math.Phi, 1)
			}
			sin, cos := math.Sincos(direction * math.Pi / 6)
			unit := vg.Point{X: vg.Length(cos), Y: vg.Length(sin)}
			anchor := point.Add(unit.Scale(labelOffset + vg.Length(ring*ringStep)))
			left, bottom := anchor.X+alignment(cos)*size.X, anchor.Y+alignment(sin)*size.Y
			spot := placement{box: rectangle(left, bottom, size.X, size.Y)}
			if !s.free(spot.box) {
				continue
			}
			if ring > 0 {
				spot.leader = &segment{point.Add(unit.Scale(markerRadius)), anchor}
			}
			if cost := ring + s.penalty(spot); cost < least {
				best, least, ok = spot, cost, true
			}
		}
	}
	if ok {
		s.labels = append(s.labels, best.box)
		if best.leader != nil {
			s.lines = append(s.lines, *best.leader)
		}
	}
	return best, ok
}

// alignment returns where a box starts, as a share of its size, to lie on one side of
// its anchor or be centred on it.
func alignment(direction float64) vg.Length {
	switch {
	case direction > 0.1:
		return 0
	case direction < -0.1:
		return -1
	}
	return -0.5
}

func (s *occupancy) free(box vg.Rectangle) bool {
	spaced := inflate(box, 2)
	return contains(s.bounds, box) &&
		!slices.ContainsFunc(s.labels, func(r vg.Rectangle) bool { return overlap(r, spaced) }) &&
		!slices.ContainsFunc(s.markers, func(r vg.Rectangle) bool { return overlap(r, box) })
}

// penalty scores how hard a placement is to read, in the same unit as its distance in rings.
func (s *occupancy) penalty(spot placement) (cost float64) {
	const crossing, nearbyMarker = 3, 2.5
	for _, line := range s.lines {
		if line.crosses(spot.box) {
			cost += crossing
		}
	}
	if spot.leader != nil {
		for _, label := range s.labels {
			if spot.leader.crosses(label) {
				cost += crossing
			}
		}
		return cost
	}
	// With no leader, a label could be taken for that of any marker as near as its own.
	around := inflate(spot.box, labelOffset-markerRadius+1)
	for _, marker := range s.markers {
		if overlap(marker, around) {
			cost += nearbyMarker
		}
	}
	return cost - nearbyMarker
}

func inflate(r vg.Rectangle, by vg.Length) vg.Rectangle {
	corner := vg.Point{X: by, Y: by}
	return vg.Rectangle{Min: r.Min.Sub(corner), Max: r.Max.Add(corner)}
}

func overlap(a, b vg.Rectangle) bool {
	return a.Min.X < b.Max.X && b.Min.X < a.Max.X && a.Min.Y < b.Max.Y && b.Min.Y < a.Max.Y
}

func contains(outer, inner vg.Rectangle) bool {
	return outer.Min.X <= inner.Min.X && inner.Max.X <= outer.Max.X &&
		outer.Min.Y <= inner.Min.Y && inner.Max.Y <= outer.Max.Y
}

type segment struct{ from, to vg.Point }

// crosses reports whether the segment passes through r: its bounds overlap r, and
// r has corners on both sides of it.
func (s segment) crosses(r vg.Rectangle) bool {
	bounds := vg.Rectangle{
		Min: vg.Point{X: min(s.from.X, s.to.X), Y: min(s.from.Y, s.to.Y)},
		Max: vg.Point{X: max(s.from.X, s.to.X), Y: max(s.from.Y, s.to.Y)},
	}
	if !overlap(bounds, r) {
		return false
	}
	along, left := s.to.Sub(s.from), 0
	for _, corner := range [...]vg.Point{r.Min, r.Max, {X: r.Min.X, Y: r.Max.Y}, {X: r.Max.X, Y: r.Min.Y}} {
		if offset := corner.Sub(s.from); along.X*offset.Y > along.Y*offset.X {
			left++
		}
	}
	return 0 < left && left < 4
}
