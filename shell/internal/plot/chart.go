package plot

import (
	"image/color"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/cluedb/cluedb/query/figure"
)

var (
	seriesColours = []color.Color{blue, vermilion, green, purple, orange, skyBlue, nearBlack}
	seriesShapes  = []draw.GlyphDrawer{draw.CircleGlyph{}, draw.PyramidGlyph{}, draw.BoxGlyph{}}
	seriesDashes  = [][]vg.Length{nil, {6, 3}, {2, 2}}
)

func (p *pen) chart(chart figure.Chart) (panel, error) {
	axes, size := p.axes(chart.Frame)
	var (
		marks            []mark
		lines            [][2]plotter.XY
		legend           []legendEntry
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
			style := draw.LineStyle{Color: colour, Width: 1.5, Dashes: nth(seriesDashes, joined)}
			drawing = &plotter.Line{XYs: xys, LineStyle: style}
			joined++
		} else {
			style := draw.GlyphStyle{Color: colour, Shape: nth(seriesShapes, scatters), Radius: 2.5}
			drawing = &plotter.Scatter{XYs: xys, GlyphStyle: style}
			scatters++
		}
		axes.Add(drawing)
		if series.Name != "" {
			legend = append(legend, legendEntry{series.Name, drawing})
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
	return p.titled(chart.Frame, p.withLegend(body, legend)), nil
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
	axes.X.Min, axes.X.Max = padRange(axes.X.Min, axes.X.Max)
	if !slices.ContainsFunc(marks, func(m mark) bool { return m.X != math.Round(m.X) }) {
		axes.X.Tick.Marker = plot.TickerFunc(wholeTicks)
	}
	if !logY {
		axes.Y.Min, axes.Y.Max = padRange(axes.Y.Min, axes.Y.Max)
		return
	}
	// Whole decades, so that at least two ticks have a label.
	low, high := math.Floor(math.Log10(axes.Y.Min)), math.Ceil(math.Log10(axes.Y.Max))
	low, high = padRange(low, max(high, low+1))
	axes.Y.Min, axes.Y.Max = math.Pow(10, low), math.Pow(10, high)
	axes.Y.Scale, axes.Y.Tick.Marker = plot.LogScale{}, plot.TickerFunc(decadeTicks)
}

func padRange(low, high float64) (float64, float64) {
	room := (high - low) / 20
	if room == 0 {
		room = max(1, math.Abs(low)/20)
	}
	return low - room, high + room
}

func (p *pen) histogram(h figure.Histogram) (panel, error) {
	if len(h.Values) == 0 {
		return panel{}, errEmpty
	}
	axes, size := p.axes(h.Frame)
	outline := draw.LineStyle{Color: color.White, Width: 1}
	axes.Add(&plotter.Histogram{Bins: binsOf(h.Values), FillColor: blue, LineStyle: outline})
	axes.X.Min, axes.X.Max = axes.X.Min-0.4, axes.X.Max+0.4
	axes.Y.Max *= 1.05
	axes.X.Tick.Marker, axes.Y.Tick.Marker = plot.TickerFunc(wholeTicks), plot.TickerFunc(wholeTicks)
	return p.titled(h.Frame, panel{size, axes.Draw}), nil
}

// binsOf gives each whole number its own bar, unless the bars would be too thin.
func binsOf(values []int) []plotter.HistogramBin {
	const maxBins = 60
	low, high := float64(slices.Min(values)), float64(slices.Max(values))
	width := roundStep(max(1, (high-low+1)/maxBins))
	low = math.Floor(low/width) * width
	bins := make([]plotter.HistogramBin, int((high-low)/width)+1)
	for i := range bins {
		bins[i].Min = low + float64(i)*width - 0.5
		bins[i].Max = bins[i].Min + width
	}
	for _, value := range values {
		bins[int((float64(value)-low)/width)].Weight++
	}
	return bins
}

// roundTicks marks multiples of a round step. gonum's own may skip zero.
func roundTicks(low, high float64) []plot.Tick {
	const intervals = 8
	return ticksEvery(roundStep((high-low)/intervals), low, high)
}

// wholeTicks marks round whole numbers, no more than fit side by side.
func wholeTicks(low, high float64) []plot.Tick {
	digits := len(strconv.FormatFloat(max(-low, high), 'f', 0, 64)) + 1
	intervals := float64(min(12, 40/digits+1))
	return ticksEvery(roundStep(max(1, (high-low)/intervals)), low, high)
}

// decadeTicks marks powers of ten.
func decadeTicks(low, high float64) (ticks []plot.Tick) {
	for _, exponent := range wholeTicks(math.Log10(low), math.Log10(high)) {
		value := math.Pow10(int(exponent.Value))
		ticks = append(ticks, plot.Tick{Value: value, Label: strconv.FormatFloat(value, 'g', 7, 64)})
	}
	return ticks
}

func ticksEvery(step, low, high float64) (ticks []plot.Tick) {
	decimals := max(0, int(math.Ceil(-math.Log10(step)-0.01)))
	first := math.Ceil(low / step)
	for i := range int(math.Floor(high/step)-first) + 1 {
		value := (first + float64(i)) * step
		ticks = append(ticks, plot.Tick{Value: value, Label: strconv.FormatFloat(value, 'f', decimals, 64)})
	}
	return ticks
}

// roundStep returns the first of …, 0.5, 1, 2, 5, 10, … that is at least least.
func roundStep(least float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(least)))
	for _, step := range []float64{power, 2 * power, 5 * power} {
		if step >= least {
			return step
		}
	}
	return 10 * power
}
