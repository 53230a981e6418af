package plot

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/cluedb/cluedb/query/figure"
)

var (
	seriesColours = []color.Color{blue, vermilion, green, purple, orange, skyBlue, ink}
	seriesShapes  = []draw.GlyphDrawer{draw.CircleGlyph{}, draw.PyramidGlyph{}, draw.BoxGlyph{}}
	seriesDashes  = [][]vg.Length{nil, {6, 3}, {2, 2}}
)

func (p *pen) chart(chart figure.Chart) (panel, error) {
	axes, size := p.axes(chart.Frame)
	var (
		marks            []mark
		lines            [][2]plotter.XY
		keys             []key
		joined, scatters int
	)
	for i, series := range chart.Series {
		points, err := marksOf(series, chart.LogY)
		if err != nil {
			return panel{}, err
		}
		if len(points) == 0 {
			continue
		}
		marks = append(marks, points...)
		xys := make(plotter.XYs, len(points))
		for j, point := range points {
			xys[j] = point.XY
			if series.Joined && j > 0 {
				lines = append(lines, [2]plotter.XY{xys[j-1], xys[j]})
			}
		}
		var drawing interface {
			plot.Plotter
			plot.Thumbnailer
		}
		if colour := nth(seriesColours, i); series.Joined && len(xys) > 1 {
			drawing = &plotter.Line{XYs: xys, LineStyle: draw.LineStyle{Color: colour, Width: 1.5, Dashes: nth(seriesDashes, joined)}}
			joined++
		} else {
			drawing = &plotter.Scatter{XYs: xys, GlyphStyle: draw.GlyphStyle{Color: colour, Shape: nth(seriesShapes, scatters), Radius: 2.5}}
			scatters++
		}
		axes.Add(drawing)
		if series.Name != "" {
			keys = append(keys, key{series.Name, drawing})
		}
	}
	if len(marks) == 0 {
		return panel{}, errEmpty
	}
	scaleChart(axes, marks, chart.LogY)
	body, err := p.labelled(scene{axes: axes, marks: marks, lines: lines}, size)
	if err != nil {
		return panel{}, err
	}
	return p.titled(chart.Frame, p.withLegend(body, keys)), nil
}

func nth[T any](cycle []T, i int) T { return cycle[i%len(cycle)] }

func marksOf(series figure.Series, logY bool) ([]mark, error) {
	if len(series.Y) != len(series.X) || series.Labels != nil && len(series.Labels) != len(series.X) {
		return nil, errMalformed
	}
	marks := make([]mark, len(series.X))
	for i, x := range series.X {
		y := series.Y[i]
		if !finite(x, y) || logY && y <= 0 {
			return nil, errMalformed
		}
		marks[i].XY = plotter.XY{X: x, Y: y}
		if series.Labels != nil {
			marks[i].label = series.Labels[i]
		}
	}
	return marks, nil
}

// scaleChart leaves room around the data, and picks the ticks.
func scaleChart(axes *plot.Plot, marks []mark, logY bool) {
	axes.X.Min, axes.X.Max = widened(axes.X.Min, axes.X.Max)
	if !slices.ContainsFunc(marks, func(m mark) bool { return m.X != math.Round(m.X) }) {
		axes.X.Tick.Marker = plot.TickerFunc(wholeTicks)
	}
	if !logY {
		axes.Y.Min, axes.Y.Max = widened(axes.Y.Min, axes.Y.Max)
		return
	}
	// Whole decades, so that at least two ticks have a label.
	low, high := math.Floor(math.Log10(axes.Y.Min)), math.Ceil(math.Log10(axes.Y.Max))
	low, high = widened(low, max(high, low+1))
	axes.Y.Min, axes.Y.Max = math.Pow(10, low), math.Pow(10, high)
	axes.Y.Scale, axes.Y.Tick.Marker = plot.LogScale{}, plot.TickerFunc(decadeTicks)
}

func widened(low, high float64) (float64, float64) {
	room := (high - low) / 20
	if room == 0 {
		room = max(1, math.Abs(low)/20)
	}
	return low - room, high + room
}
