package main

import (
	"fmt"
	"log"
	"slices"
	"sort"
)

var recalls = []float64{0.95, 0.99}

// A point is what a contender finds at one effort, and in how many seconds a query.
type point struct {
	effort          int
	recall, seconds float64
}

func (r *run) graphs() error {
	all := r.enterAll("cluedb", "hnswlib M=16", "hnswlib M=16, quick build", "hnswlib M=32",
		"faiss HNSW16", "faiss HNSW16, quick build", "faiss HNSW32",
		"faiss IVF fast scan, IP, 2√n", "faiss IVF fast scan, IP, 4√n", "faiss IVF fast scan, L2, 2√n", "faiss IVF fast scan, L2, 4√n",
		"coder/hnsw")
	builds := r.buildGraphs(all)
	curves, efforts := map[*contender][]point{}, map[*contender][]int{}
	for _, c := range all {
		curves[c] = r.trace(c)
		for _, recall := range recalls {
			efforts[c] = append(efforts[c], r.leastEffort(c, curves[c], recall))
		}
		log.Println(c.name, "needs the efforts", efforts[c])
	}
	search := func(level, threads int, cold bool) trial {
		return func(c *contender, round int) (float64, bool) {
			const coldQueries = 10
			o := order{Effort: efforts[c][level], Threads: threads, Batch: true, Count: queryCount}
			switch {
			case o.Effort == 0:
				return 0, false
			case cold:
				o.Count = coldQueries
				return r.cold(c, o, round), true
			}
			return warm(c, o), true
		}
	}
	oneByOne := func(level int) trial {
		return func(c *contender, _ int) (float64, bool) {
			if !c.ours() {
				return 0, false
			}
			return warm(c, order{Effort: efforts[c][level], Count: queryCount}), true
		}
	}
	columns := interleave(all, r.rounds, search(0, 1, false), search(1, 1, false), search(0, r.threads, false), search(0, 1, true),
		oneByOne(0), oneByOne(1))
	columns, singly := columns[:4], columns[4:]
	for i, c := range all {
		if efforts[c][0] == 0 {
			best := curves[c][len(curves[c])-1]
			r.report.say("%s is left out of the ratios: it finds %.0f%% in %s, and built in %s.", c.name, 100*best.recall, duration(best.seconds), builds[i])
			builds[i] = nil
		}
	}
	r.report.table(all.names(), []string{"recall 0.95", "recall 0.99", fmt.Sprintf("0.95, %d threads", r.threads), "0.95, cold", "build"},
		append(slices.Clip(columns), builds), group{"fastest graph", func(i int) bool { return all[i].graph() }})
	r.report.say("On %d threads cluedb answers %.2f× as many queries as on one. Asked one at a time, it takes %s and %s for the two recalls.",
		r.threads, columns[0][0].median()/columns[2][0].median(), singly[0][0], singly[1][0])
	if err := r.compareMemory(all, efforts); err != nil {
		return err
	}
	if err := all.leave(); err != nil {
		return err
	}
	return r.drawCurves(all, curves)
}

// buildGraphs has the quick builders build again, to show their spread.
func (r *run) buildGraphs(all contenders) []sample {
	const patience = 8.0
	spent := map[*contender]float64{}
	return interleave(all, r.rounds, func(c *contender, _ int) (float64, bool) {
		if spent[c] > patience {
			return 0, false
		}
		seconds := c.ask(order{Do: "build", Threads: r.threads}).Seconds
		log.Println(c.name, "built in", duration(seconds))
		spent[c] += seconds
		return seconds, true
	})[0]
}

func (r *run) try(c *contender, effort int) point {
	a := c.ask(order{Do: "search", Effort: effort, Batch: true, Count: queryCount})
	return point{effort, r.data.recall(a.Found), a.Seconds / queryCount}
}

// trace raises the effort until a contender finds nearly all, or takes too long.
func (r *run) trace(c *contender) (curve []point) {
	const enough, patience, mostEffort = 0.995, 1e-3, 4096
	first := topK
	if c.ours() || !c.graph() {
		first = 2
	}
	r.try(c, first)
	for effort := first; ; effort = effort * 3 / 2 {
		p := r.try(c, effort)
		curve = append(curve, p)
		if p.recall >= enough || p.seconds > patience || effort > mostEffort || c.err != nil {
			return curve
		}
	}
}

// leastEffort returns the effort that just reaches a recall, or 0 if none does.
func (r *run) leastEffort(c *contender, curve []point, recall float64) int {
	for i, p := range curve {
		if p.recall < recall {
			continue
		}
		low := curve[max(i-1, 0)].effort
		return low + sort.Search(p.effort-low, func(n int) bool { return r.try(c, low+n).recall >= recall })
	}
	return 0
}

// compareMemory has new processes load a saved index and search it.
func (r *run) compareMemory(all contenders, efforts map[*contender][]int) error {
	var held []float64
	for _, c := range all {
		if !c.ours() && c.name != "hnswlib M=16" {
			continue
		}
		c.ask(order{Do: "save", Threads: r.threads})
		mebibytes, err := r.memoryToSearch(r.data, c.name, efforts[c][0])
		held = append(held, mebibytes)
		if err != nil {
			return err
		}
	}
	if len(held) == 2 {
		r.report.say("Peak anonymous memory while searching: cluedb %.0f MiB, hnswlib (M=16) %.0f MiB, a ratio of %.2f.",
			held[0], held[1], held[0]/held[1])
	}
	return nil
}

// memoryToSearch returns the most that a process grows by, in MiB, from loading and searching.
func (r *run) memoryToSearch(d *dataset, name string, effort int) (float64, error) {
	c := r.enter(d, name)
	idle := c.memory()
	c.ask(order{Do: "load", Threads: r.threads})
	peak := c.memory()
	for range 20 {
		c.ask(order{Do: "search", Effort: effort, Threads: r.threads, Batch: true, Count: queryCount})
		peak = max(peak, c.memory())
	}
	return peak - idle, c.leave()
}
