package plot

import (
	"errors"
	"fmt"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/cluedb/cluedb/query/figure"
)

const (
	margin vg.Length = 14
	gap    vg.Length = 5
)

var (
	errEmpty     = errors.New("there is nothing to draw")
	errMalformed = errors.New("the figure's data do not fit together")
)

// A panel is a drawing that knows how much room it needs.
type panel struct {
	size vg.Point
	draw func(draw.Canvas)
}

// drawAt draws the panel with its top left corner at a point.
func (p panel) drawAt(c draw.Canvas, left, top vg.Length) {
	c.Rectangle = rectangle(left, top-p.size.Y, p.size.X, p.size.Y)
	p.draw(c)
}

func rectangle(left, bottom, width, height vg.Length) vg.Rectangle {
	return vg.Rectangle{Min: vg.Point{X: left, Y: bottom}, Max: vg.Point{X: left + width, Y: bottom + height}}
}

func fill(c draw.Canvas, r vg.Rectangle, colour color.Color) {
	c.SetColor(colour)
	c.Fill(r.Path())
}

// compose lays out the figures in a grid, two to a row.
func (p *pen) compose(figures []figure.Figure) (panel, error) {
	if len(figures) == 0 {
		return panel{}, errEmpty
	}
	panels := make([]panel, len(figures))
	for i, f := range figures {
		var err error
		panels[i], err = p.panelOf(f)
		if err != nil {
			return panel{}, err
		}
	}
	var rows []panel
	for pair := range slices.Chunk(panels, 2) {
		rows = append(rows, beside(2*margin, pair...))
	}
	grid := stacked(2*margin, rows...)
	return panel{grid.size.Add(vg.Point{X: 2 * margin, Y: 2 * margin}), func(c draw.Canvas) {
		fill(c, c.Rectangle, color.White)
		grid.drawAt(c, c.Min.X+margin, c.Max.Y-margin)
	}}, nil
}

func (p *pen) panelOf(f figure.Figure) (panel, error) {
	switch f := f.(type) {
	case figure.Map:
		return p.wordMap(f)
	case figure.HeatMap:
		return p.heatMap(f)
	case figure.Dendrogram:
		return p.dendrogram(f)
	case figure.Chart:
		return p.chart(f)
	case figure.Histogram:
		return p.histogram(f)
	}
	return panel{}, fmt.Errorf("cannot draw a %T", f)
}

func beside(space vg.Length, panels ...panel) panel {
	size := vg.Point{X: -space}
	for _, p := range panels {
		size = vg.Point{X: size.X + space + p.size.X, Y: max(size.Y, p.size.Y)}
	}
	return panel{size, func(c draw.Canvas) {
		left := c.Min.X
		for _, p := range panels {
			p.drawAt(c, left, c.Max.Y)
			left += p.size.X + space
		}
	}}
}

func stacked(space vg.Length, panels ...panel) panel {
	size := vg.Point{Y: -space}
	for _, p := range panels {
		size = vg.Point{X: max(size.X, p.size.X), Y: size.Y + space + p.size.Y}
	}
	return panel{size, func(c draw.Canvas) {
		top := c.Max.Y
		for _, p := range panels {
			p.drawAt(c, c.Min.X, top)
			top -= p.size.Y + space
		}
	}}
}

func (p *pen) titled(frame figure.Frame, body panel) panel {
	if frame.Title == "" {
		return body
	}
	style, title := p.style(titleSize), p.text(frame.Title)
	heading := panel{style.Rectangle(title).Size(), func(c draw.Canvas) { c.FillText(style, c.Min, title) }}
	return stacked(2*gap, heading, body)
}

// axes returns an empty plot, and the size at which its captions fit.
func (p *pen) axes(frame figure.Frame) (*plot.Plot, vg.Point) {
	axes := plot.New()
	axes.BackgroundColor = nil
	axes.X.Label.Text, axes.Y.Label.Text = p.text(frame.XLabel), p.text(frame.YLabel)
	for _, axis := range []*plot.Axis{&axes.X, &axes.Y} {
		for _, style := range []*draw.TextStyle{&axis.Label.TextStyle, &axis.Tick.Label} {
			style.Font, style.Handler, style.Color = sans(labelSize), p.typesetter, nearBlack
		}
		axis.Label.Padding = gap
		axis.Color, axis.Tick.Color = grey, grey
		axis.Tick.Length, axis.Tick.Marker = gap, plot.TickerFunc(roundTicks)
	}
	axes.Y.Tick.Label.YAlign = -0.7 // gonum lifts these labels by their descent
	const otherAxis = 80
	width, height := p.width(axes.X.Label.Text)+otherAxis, p.width(axes.Y.Label.Text)+otherAxis
	return axes, vg.Point{X: max(460, width), Y: max(320, height)}
}

type legendEntry struct {
	name      string
	thumbnail plot.Thumbnailer
}

// withLegend puts a legend beside the body, where it covers nothing.
func (p *pen) withLegend(body panel, legend []legendEntry) panel {
	if len(legend) == 0 {
		return body
	}
	const thumbnailWidth = 18
	size := vg.Point{Y: lineHeight * vg.Length(len(legend))}
	for i := range legend {
		legend[i].name = p.text(legend[i].name)
		size.X = max(size.X, thumbnailWidth+gap+p.width(legend[i].name))
	}
	style := p.aligned(draw.XLeft, draw.YCenter)
	return beside(margin, body, panel{size, func(c draw.Canvas) {
		for i, k := range legend {
			bottom := c.Max.Y - lineHeight*vg.Length(i+1)
			row := draw.Canvas{Canvas: c.Canvas, Rectangle: rectangle(c.Min.X, bottom, thumbnailWidth, lineHeight)}
			k.thumbnail.Thumbnail(&row)
			c.FillText(style, vg.Point{X: row.Max.X + gap, Y: row.Center().Y}, k.name)
		}
	}})
}

// A layer draws inside a plot's axes.
type layer func(draw.Canvas, *plot.Plot)

func (l layer) Plot(c draw.Canvas, axes *plot.Plot) { l(c, axes) }

func finite(values ...float64) bool {
	return !slices.ContainsFunc(values, func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) })
}
