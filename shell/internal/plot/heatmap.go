package plot

import (
	"image/color"
	"math"
	"strconv"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/cluedb/cluedb/query/figure"
)

const maxNumberedWords = 30 // with more, cells are too small for their numbers

func (p *pen) heatMap(h figure.HeatMap) (panel, error) {
	n := len(h.Labels)
	switch {
	case n == 0:
		return panel{}, errEmpty
	case len(h.Values) != n:
		return panel{}, errMalformed
	}
	for _, row := range h.Values {
		if len(row) != n || !finite(row...) {
			return panel{}, errMalformed
		}
	}
	return p.titled(h.Frame, beside(margin, p.heatGrid(h), p.heatScale())), nil
}

func (p *pen) heatGrid(h figure.HeatMap) panel {
	labels, widest := p.texts(h.Labels)
	cell, numbered := lineHeight, len(labels) <= maxNumberedWords
	if numbered {
		cell = max(30, min(60, 240/vg.Length(len(labels))))
	}
	rowStyle := p.aligned(draw.XRight, draw.YCenter)
	columnStyle, columnHeight := p.aligned(draw.XCenter, draw.YTop), lineHeight
	if widest+gap > cell {
		columnStyle, columnHeight = rowStyle, widest
		columnStyle.Rotation = math.Pi / 2
	}
	side := cell * vg.Length(len(labels))
	return panel{vg.Point{X: widest + gap + side, Y: side + gap + columnHeight}, func(c draw.Canvas) {
		left, top := c.Max.X-side, c.Max.Y
		for i, label := range labels {
			middle := cell * (vg.Length(i) + 0.5)
			c.FillText(rowStyle, vg.Point{X: left - gap, Y: top - middle}, label)
			c.FillText(columnStyle, vg.Point{X: left + middle, Y: top - side - gap}, label)
			for j, value := range h.Values[i] {
				box := rectangle(left+cell*vg.Length(j), top-cell*vg.Length(i+1), cell, cell)
				fill(c, inflate(box, -0.4), heatColour(value))
				if numbered {
					p.writeValue(c, box, value)
				}
			}
		}
	}}
}

func (p *pen) writeValue(c draw.Canvas, box vg.Rectangle, value float64) {
	style := p.aligned(draw.XCenter, draw.YCenter)
	if math.Abs(value) > 0.7 {
		style.Color = color.White
	}
	c.FillText(style, box.Min.Add(box.Size().Scale(0.5)), strconv.FormatFloat(math.Round(value*100)/100+0, 'f', 2, 64))
}

// heatScale is the legend of the colours.
func (p *pen) heatScale() panel {
	const (
		steps, ticks            = 40, 4
		width, height vg.Length = 12, 160
	)
	style := p.aligned(draw.XLeft, draw.YCenter)
	return panel{vg.Point{X: width + gap + p.width("-0.5"), Y: height + lineHeight}, func(c draw.Canvas) {
		bottom := c.Min.Y + lineHeight/2
		for i := range steps {
			// Each band reaches to the top, so that no seam shows between them.
			start := height * vg.Length(i) / steps
			fill(c, rectangle(c.Min.X, bottom+start, width, height-start), heatColour(2*(float64(i)+0.5)/steps-1))
		}
		for i := range ticks + 1 {
			at := vg.Point{X: c.Min.X + width + gap, Y: bottom + height*vg.Length(i)/ticks}
			c.FillText(style, at, strconv.FormatFloat(2*float64(i)/ticks-1, 'f', 1, 64))
		}
	}}
}

// heatColour shades from white at 0 to a dark blue at 1, and to a dark orange at -1.
func heatColour(value float64) color.Color {
	end := color.RGBA{R: 0x08, G: 0x51, B: 0x9c}
	if value < 0 {
		end = color.RGBA{R: 0xa6, G: 0x36, B: 0x03}
	}
	const white = 0xfa
	shade := func(channel uint8) uint8 { return uint8(white + min(1, math.Abs(value))*(float64(channel)-white)) }
	return color.RGBA{R: shade(end.R), G: shade(end.G), B: shade(end.B), A: 0xff}
}
