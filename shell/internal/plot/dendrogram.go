package plot

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/cluedb/cluedb/query/figure"
	"github.com/cluedb/cluedb/shell/internal/display"
)

// leafOrder lists the labels' numbers in an order in which no branches cross.
func leafOrder(d figure.Dendrogram) ([]int, error) {
	n := len(d.Labels)
	if n == 0 {
		return nil, errEmpty
	}
	if len(d.Merges) != n-1 {
		return nil, errMalformed
	}
	merged := make([]bool, 2*n)
	for i, merge := range d.Merges {
		for _, cluster := range []int{merge.Left, merge.Right} {
			if cluster < 0 || cluster >= n+i || merged[cluster] || !finite(merge.Distance) {
				return nil, errMalformed
			}
			merged[cluster] = true
		}
	}
	var order []int
	var visit func(cluster int)
	visit = func(cluster int) {
		if cluster < n {
			order = append(order, cluster)
			return
		}
		visit(d.Merges[cluster-n].Left)
		visit(d.Merges[cluster-n].Right)
	}
	visit(2*n - 2)
	return order, nil
}

// rootDistance returns a positive length for the tree, even if all words coincide.
func rootDistance(d figure.Dendrogram) (distance float64) {
	for _, merge := range d.Merges {
		distance = max(distance, merge.Distance)
	}
	return cmp.Or(distance, 1)
}

// dendrogram draws the tree on its side, so that the labels read across.
func (p *pen) dendrogram(d figure.Dendrogram) (panel, error) {
	order, err := leafOrder(d)
	if err != nil {
		return panel{}, err
	}
	labels, widest := p.texts(d.Labels)
	axes, size := p.axes(figure.Frame{XLabel: cmp.Or(d.XLabel, d.YLabel)})

	tips := make([]plotter.XY, len(order), 2*len(order)) // where each cluster's branch starts
	var ticks plot.ConstantTicks
	for row, leaf := range order {
		tips[leaf].Y = -float64(row)
		ticks = append(ticks, plot.Tick{Value: tips[leaf].Y, Label: cmp.Or(labels[leaf], " ")})
	}
	for _, merge := range d.Merges {
		left, right, x := tips[merge.Left], tips[merge.Right], max(0, merge.Distance)
		fork := plotter.XYs{left, {X: x, Y: left.Y}, {X: x, Y: right.Y}, right}
		axes.Add(&plotter.Line{XYs: fork, LineStyle: draw.LineStyle{Color: blue, Width: 1.2}})
		tips = append(tips, plotter.XY{X: x, Y: (left.Y + right.Y) / 2})
	}
	axes.X.Min, axes.X.Max = 0, 1.03*rootDistance(d)
	axes.Y.Min, axes.Y.Max = 0.5-float64(len(order)), 0.5
	axes.Y.Tick.Marker, axes.Y.Tick.Length, axes.Y.Width, axes.Y.Padding = ticks, 0, 0, 0

	const axisHeight = 50
	rows := vg.Length(len(order))
	size = vg.Point{X: size.X + widest, Y: axisHeight + rows*max(lineHeight, min(28, 280/rows))}
	return p.titled(d.Frame, panel{size, axes.Draw}), nil
}

// A junction says on which sides lines leave a cell of text.
type junction uint8

const (
	west junction = 1 << iota
	east
	north
	south
)

// junctions holds the character for each junction.
var junctions = []rune(" ───│┘└┴│┐┌┬│┤├┼")

// Tree draws a dendrogram as lines of text that fit the width. The labels come
// last on each line, where no script's width or direction can bend the branches.
func Tree(d figure.Dendrogram, width int) (string, error) {
	order, err := leafOrder(d)
	if err != nil {
		return "", err
	}
	labels, widest := make([]string, len(order)), 0
	for row, leaf := range order {
		labels[row] = display.Shorten(display.Escape(d.Labels[leaf]), width/2)
		widest = max(widest, display.Width(labels[row]))
	}
	columns := max(8, min(50, width-widest-1))

	var b strings.Builder
	for row, cells := range branches(d, order, columns) {
		for _, cell := range cells {
			b.WriteRune(junctions[cell])
		}
		b.WriteString(" " + labels[row] + "\n")
	}
	root := fmt.Sprintf("%.2f", rootDistance(d))
	fmt.Fprintf(&b, "%s%*s\n", root, columns-len(root), "0")
	return b.String(), nil
}

// branches lays the tree in a grid, with its root on the left. A cluster's
// branch runs along the row of its first leaf.
func branches(d figure.Dendrogram, order []int, columns int) [][]junction {
	type cell struct{ row, column int }
	grid := make([][]junction, len(order))
	tips := make([]cell, len(order), 2*len(order))
	for row, leaf := range order {
		grid[row] = make([]junction, columns)
		grid[row][columns-1] = east
		tips[leaf] = cell{row, columns - 1}
	}
	scale := float64(columns-1) / rootDistance(d)
	for _, merge := range d.Merges {
		upper, lower := tips[merge.Left], tips[merge.Right]
		column := min(columns-1-int(math.Round(max(0, merge.Distance)*scale)), upper.column, lower.column)
		for _, tip := range []cell{upper, lower} {
			for c := column; c < tip.column; c++ {
				grid[tip.row][c] |= east
				grid[tip.row][c+1] |= west
			}
		}
		for row := upper.row; row < lower.row; row++ {
			grid[row][column] |= south
			grid[row+1][column] |= north
		}
		tips = append(tips, cell{upper.row, column})
	}
	return grid
}
