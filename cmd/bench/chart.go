package main

import (
	"fmt"
	"path/filepath"

	"github.com/dustin/go-humanize"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"
)

// drawCurves charts speed against recall, where recall is worth having.
func (r *run) drawCurves(all contenders, curves map[*contender][]point) error {
	const leastRecall = 0.8
	if r.report.docs == "" {
		return nil
	}
	p := plot.New()
	p.Title.Text = fmt.Sprintf("%s, %s × %d: top 10 on one thread", r.data.Name, humanize.Comma(int64(len(r.data.Words))), r.data.Dimensions)
	p.X.Label.Text, p.Y.Label.Text = "recall", "queries a second"
	p.Legend.Top, p.Legend.TextStyle.Font.Size, p.Legend.Padding = true, 9, 2
	var ticks plot.ConstantTicks
	for _, recall := range []float64{leastRecall, 0.85, 0.9, 0.95, 0.99} {
		ticks = append(ticks, plot.Tick{Value: recall, Label: fmt.Sprint(recall)})
	}
	p.X.Tick.Marker = ticks
	p.Add(plotter.NewGrid())
	for i, c := range all {
		var points plotter.XYs
		for _, at := range curves[c] {
			if at.recall >= leastRecall {
				points = append(points, plotter.XY{X: at.recall, Y: 1 / at.seconds})
			}
		}
		if len(points) == 0 {
			continue
		}
		line, marks, err := plotter.NewLinePoints(points)
		if err != nil {
			return err
		}
		line.Color, marks.Color, marks.Shape = plotutil.DarkColors[i%len(plotutil.DarkColors)], plotutil.DarkColors[i%len(plotutil.DarkColors)], plotutil.Shape(i)
		if c.ours() {
			line.Width *= 2
		}
		p.Add(line, marks)
		p.Legend.Add(c.name, line, marks)
	}
	const roomForLegend = 1.5
	p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = leastRecall, 1, 0, roomForLegend*p.Y.Max
	file := "recall-" + r.data.Name + ".png"
	r.report.say("![Queries a second against recall on %s](images/%s)", r.data.Name, file)
	return p.Save(20*vg.Centimeter, 14*vg.Centimeter, filepath.Join(r.report.docs, "images", file))
}
