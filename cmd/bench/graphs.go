package main

import (
	"fmt"
	"log"
	"path/filepath"
	"slices"
	"sort"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"
)

var recalls = []float64{0.95, 0.99}

// A point is a contender's recall and seconds per query at one effort.
type point struct {
	effort          int
	recall, seconds float64
}

func (r *run) graphs() error {
	all := r.launchAll("cluedb", "hnswlib M=16", "hnswlib M=16, quick build", "hnswlib M=32",
		"faiss HNSW16", "faiss HNSW16, quick build", "faiss HNSW32",
		"faiss IVF fast scan, IP, 2√n", "faiss IVF fast scan, IP, 4√n",
		"faiss IVF fast scan, L2, 2√n", "faiss IVF fast scan, L2, 4√n",
		"coder/hnsw")
	builds := r.buildGraphs(all)
	curves, efforts := map[*contender][]point{}, map[*contender][]int{}
	for _, c := range all {
		curves[c] = r.recallCurve(c)
		for _, recall := range recalls {
			efforts[c] = append(efforts[c], r.minEffort(c, curves[c], recall))
		}
		log.Println(c.name, "needs the efforts", efforts[c])
	}
	search := func(level, threads int, cold bool) trial {
		return func(c *contender, round int) (float64, bool) {
			const coldQueries = 10
			req := request{Effort: efforts[c][level], Threads: threads, Batch: true, Count: queryCount}
			switch {
			case req.Effort == 0:
				return 0, false
			case cold:
				req.Count = coldQueries
				return r.cold(c, req, round), true
			}
			return warm(c, req), true
		}
	}
	oneByOne := func(level int) trial {
		return func(c *contender, _ int) (float64, bool) {
			if !c.ours() {
				return 0, false
			}
			return warm(c, request{Effort: efforts[c][level], Count: queryCount}), true
		}
	}
	columns := interleave(all, r.rounds,
		search(0, 1, false), search(1, 1, false), search(0, r.threads, false), search(0, 1, true),
		oneByOne(0), oneByOne(1))
	columns, singly := columns[:4], columns[4:]
	for i, c := range all {
		if efforts[c][0] == 0 {
			best := curves[c][len(curves[c])-1]
			r.report.addText("%s is left out of the ratios: it finds %.0f%% in %s, and built in %s.",
				c.name, 100*best.recall, duration(best.seconds), builds[i])
			builds[i] = nil
		}
	}
	threads := fmt.Sprintf("%d threads", r.threads)
	headings := []string{"recall 0.95", "recall 0.99", "0.95, " + threads, "0.95, cold", "build"}
	graphs := group{"fastest graph", func(i int) bool { return all[i].graph() }}
	r.report.table(all.names(), headings, append(slices.Clip(columns), builds), graphs)
	r.report.addText("On %d threads cluedb answers %.2f× as many queries as on one. "+
		"Asked one at a time, it takes %s and %s for the two recalls.",
		r.threads, columns[0][0].median()/columns[2][0].median(), singly[0][0], singly[1][0])
	if err := r.compareMemory(all, efforts); err != nil {
		return err
	}
	if err := all.stop(); err != nil {
		return err
	}
	return r.drawCurves(all, curves)
}

// buildGraphs times each contender's build. Quick builds are repeated, to show their spread.
func (r *run) buildGraphs(all contenders) []sample {
	const maxSeconds = 8.0
	spent := map[*contender]float64{}
	return interleave(all, r.rounds, func(c *contender, _ int) (float64, bool) {
		if spent[c] > maxSeconds {
			return 0, false
		}
		seconds := c.call(request{Do: "build", Threads: r.threads}).Seconds
		log.Println(c.name, "built in", duration(seconds))
		spent[c] += seconds
		return seconds, true
	})[0]
}

func (r *run) measurePoint(c *contender, effort int) point {
	resp := c.call(request{Do: "search", Effort: effort, Batch: true, Count: queryCount})
	return point{effort, r.data.recall(resp.Found), resp.Seconds / queryCount}
}

// recallCurve raises the effort until a contender finds nearly all, or takes too long.
func (r *run) recallCurve(c *contender) (curve []point) {
	const enough, maxSeconds, maxEffort = 0.995, 1e-3, 4096
	first := topK
	if c.ours() || !c.graph() {
		first = 2
	}
	r.measurePoint(c, first)
	for effort := first; ; effort = effort * 3 / 2 {
		p := r.measurePoint(c, effort)
		curve = append(curve, p)
		if p.recall >= enough || p.seconds > maxSeconds || effort > maxEffort || c.err != nil {
			return curve
		}
	}
}

// minEffort returns the effort that just reaches a recall, or 0 if none does.
func (r *run) minEffort(c *contender, curve []point, recall float64) int {
	for i, p := range curve {
		if p.recall < recall {
			continue
		}
		low := curve[max(i-1, 0)].effort
		return low + sort.Search(p.effort-low, func(n int) bool { return r.measurePoint(c, low+n).recall >= recall })
	}
	return 0
}

// compareMemory has new processes load a saved index and search it.
func (r *run) compareMemory(all contenders, efforts map[*contender][]int) error {
	var peaks []float64
	for _, c := range all {
		if !c.ours() && c.name != "hnswlib M=16" {
			continue
		}
		c.call(request{Do: "save", Threads: r.threads})
		mebibytes, err := r.memoryToSearch(r.data, c.name, efforts[c][0])
		peaks = append(peaks, mebibytes)
		if err != nil {
			return err
		}
	}
	if len(peaks) == 2 {
		r.report.addText("Peak anonymous memory while searching: cluedb %.0f MiB, hnswlib (M=16) %.0f MiB, "+
			"a ratio of %.2f.", peaks[0], peaks[1], peaks[0]/peaks[1])
	}
	return nil
}

// memoryToSearch returns the most that a process grows by, in MiB, from loading and searching.
func (r *run) memoryToSearch(d *dataset, name string, effort int) (float64, error) {
	c := r.launch(d, name)
	idle := c.memory()
	c.call(request{Do: "load", Threads: r.threads})
	peak := c.memory()
	for range 20 {
		c.call(request{Do: "search", Effort: effort, Threads: r.threads, Batch: true, Count: queryCount})
		peak = max(peak, c.memory())
	}
	return peak - idle, c.stop()
}

// drawCurves charts speed against recall, from a recall of 0.8 up.
func (r *run) drawCurves(all contenders, curves map[*contender][]point) error {
	const minRecall = 0.8
	if r.report.docs == "" {
		return nil
	}
	p := plot.New()
	p.Title.Text = r.data.title() + ": top 10 on one thread"
	p.X.Label.Text, p.Y.Label.Text = "recall", "queries a second"
	p.Legend.Top, p.Legend.TextStyle.Font.Size, p.Legend.Padding = true, 9, 2
	var ticks plot.ConstantTicks
	for _, recall := range []float64{minRecall, 0.85, 0.9, 0.95, 0.99} {
		ticks = append(ticks, plot.Tick{Value: recall, Label: fmt.Sprint(recall)})
	}
	p.X.Tick.Marker = ticks
	p.Add(plotter.NewGrid())
	for i, c := range all {
		var points plotter.XYs
		for _, at := range curves[c] {
			if at.recall >= minRecall {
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
		colour := plotutil.DarkColors[i%len(plotutil.DarkColors)]
		line.Color, marks.Color, marks.Shape = colour, colour, plotutil.Shape(i)
		if c.ours() {
			line.Width *= 2
		}
		p.Add(line, marks)
		p.Legend.Add(c.name, line, marks)
	}
	const roomForLegend = 1.5
	p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = minRecall, 1, 0, roomForLegend*p.Y.Max
	file := "recall-" + r.data.Name + ".png"
	r.report.addText("![Queries a second against recall on %s](images/%s)", r.data.Name, file)
	return p.Save(20*vg.Centimeter, 14*vg.Centimeter, filepath.Join(r.report.docs, "images", file))
}
