package plot

import (
	"cmp"
	"image/color"
	"slices"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/cluedb/cluedb/query/figure"
)

// groupGlyphs follow the colours of Codenames' cards. Each side also has its
// own shape, for print in grey.
var groupGlyphs = map[figure.Group]draw.GlyphStyle{
	figure.Query:     glyph(vermilion, diamond{}),
	figure.Neighbour: glyph(blue, draw.CircleGlyph{}),
	figure.Clue:      glyph(green, diamond{}),
	figure.Team:      glyph(blue, draw.CircleGlyph{}),
	figure.Opponent:  glyph(vermilion, draw.PyramidGlyph{}),
	figure.Neutral:   glyph(sand, draw.BoxGlyph{}),
	figure.Assassin:  glyph(nearBlack, cross{}),
}

func (p *pen) wordMap(m figure.Map) (panel, error) {
	if len(m.Points) == 0 {
		return panel{}, errEmpty
	}
	var groups []figure.Group
	members := map[figure.Group]plotter.XYs{}
	marks := make([]mark, len(m.Points))
	for i, point := range m.Points {
		if !finite(point.X, point.Y) {
			return panel{}, errMalformed
		}
		if !slices.Contains(groups, point.Group) {
			groups = append(groups, point.Group)
		}
		marks[i] = mark{plotter.XY{X: point.X, Y: point.Y}, point.Label}
		members[point.Group] = append(members[point.Group], marks[i].XY)
	}

	axes, size := p.axes(m.Frame)
	var links [][2]plotter.XY
	for _, link := range m.Links {
		if min(link.From, link.To) < 0 || max(link.From, link.To) >= len(marks) {
			return panel{}, errMalformed
		}
		ends := [2]plotter.XY{marks[link.From].XY, marks[link.To].XY}
		links = append(links, ends)
		axes.Add(&plotter.Line{XYs: ends[:], LineStyle: draw.LineStyle{Color: faintGreen, Width: 1.5}})
	}
	var legend []legendEntry
	for _, group := range groups {
		style, known := groupGlyphs[group]
		if !known {
			style = glyph(purple, draw.RingGlyph{})
		}
		dots := &plotter.Scatter{XYs: members[group], GlyphStyle: style}
		axes.Add(dots)
		legend = append(legend, legendEntry{cmp.Or(string(group), "other"), dots})
	}

	x, y := axes.X, axes.Y // the ranges of the data alone
	size.Y = max(size.Y, size.X*0.8)
	fit := func(area vg.Point) {
		const filled = 0.85 // the rest is for the labels of the outermost points
		width, height := float64(area.X), float64(area.Y)
		scale := max((x.Max-x.Min)/width, (y.Max-y.Min)/height, 0.01/width) / filled
		axes.X.Min, axes.X.Max = (x.Min+x.Max-scale*width)/2, (x.Min+x.Max+scale*width)/2
		axes.Y.Min, axes.Y.Max = (y.Min+y.Max-scale*height)/2, (y.Min+y.Max+scale*height)/2
	}
	body, err := p.labelled(scene{axes: axes, marks: marks, lines: links, fit: fit}, size.Scale(1.15))
	if err != nil {
		return panel{}, err
	}
	return p.titled(m.Frame, p.withLegend(body, legend)), nil
}

func glyph(colour color.Color, shape draw.GlyphDrawer) draw.GlyphStyle {
	return draw.GlyphStyle{Color: colour, Shape: shape, Radius: markerRadius}
}

type diamond struct{}

func (diamond) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, at vg.Point) {
	r := style.Radius + 1
	across, up := vg.Point{X: r}, vg.Point{Y: r}
	c.FillPolygon(style.Color, []vg.Point{at.Sub(across), at.Add(up), at.Add(across), at.Sub(up)})
}

// A cross is bolder than gonum's.
type cross struct{}

func (cross) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, at vg.Point) {
	r, line := style.Radius-0.5, draw.LineStyle{Color: style.Color, Width: 2.2}
	c.StrokeLine2(line, at.X-r, at.Y-r, at.X+r, at.Y+r)
	c.StrokeLine2(line, at.X-r, at.Y+r, at.X+r, at.Y-r)
}
