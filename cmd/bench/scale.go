package main

import (
	"bufio"
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
)

// growth measures cluedb alone, with its default settings, on ever more rows.
func (r *run) growth() error {
	r.report.head("rows", "build", "query", "recall", "memory")
	for _, share := range []int{10, 4, 2, 1} {
		d, rows := *r.data, len(r.data.Words)/share
		d.Words, d.vectors = d.Words[:rows], d.vectors[:rows*d.Dimensions]
		if err := r.measureSize(&d); err != nil {
			return err
		}
	}
	for _, rows := range []int{100_000, 1_000_000} {
		if err := r.measureSize(clustered(rows, 300)); err != nil {
			return err
		}
	}
	r.report.WriteString("\n")
	return nil
}

func (r *run) measureSize(d *dataset) error {
	d.dir = r.data.path("growth")
	if err := d.prepare(); err != nil {
		return err
	}
	c := r.launch(d, "cluedb")
	build := c.call(request{Do: "build", Threads: r.threads}).Seconds
	recall := d.recall(c.call(request{Do: "search", Count: queryCount}).Found)
	query := interleave(contenders{c}, r.rounds, func(c *contender, _ int) (float64, bool) {
		return warm(c, request{Count: queryCount}), true
	})[0][0]
	c.call(request{Do: "save", Threads: r.threads})
	if err := c.stop(); err != nil {
		return err
	}
	memory, err := r.memoryToSearch(d, c.name, 0)
	title := d.title()
	log.Println(title, "has recall", recall)
	r.report.row(title, duration(build), query.String(), fmt.Sprintf("%.3f", recall), fmt.Sprintf("%.0f MiB", memory))
	return errors.Join(err, os.RemoveAll(d.dir))
}

// clustered generates rows in topics of about 1,000, each of which has subtopics of
// about 30. Two rows of a subtopic have a cosine of about 0.6, and of a topic 0.3.
func clustered(rows, dims int) *dataset {
	const perTopic, perSubtopic = 1000, 30
	rng := rand.New(rand.NewPCG(3, 3))
	d := &dataset{Name: "generated", Dimensions: dims}
	around := func(centres []float32, n int, deviation float64) []float32 {
		points := make([]float32, 0, n*dims)
		for range n {
			for _, x := range d.row(centres, rng.IntN(len(centres)/dims)) {
				points = append(points, x+float32(deviation*rng.NormFloat64()))
			}
		}
		return points
	}
	topics := around(make([]float32, dims), rows/perTopic, 1)
	d.vectors = around(around(topics, rows/perSubtopic, 1), rows, 1.15)
	for row := range rows {
		d.Words = append(d.Words, "w"+strconv.Itoa(row))
	}
	return d
}

// scale times the command as it loads generated data at two sizes, a factor of ten apart.
func (r *run) scale() error {
	const dims = 300
	r.report.head("work", "time", "peak anonymous memory")
	for _, rows := range []int{300_000, 3_000_000} {
		file := r.data.path("generated.bin")
		if err := writeGenerated(file, rows, dims); err != nil {
			return err
		}
		seconds, mebibytes, err := r.runScript(fmt.Sprintf("IMPORT '%s' AS big NO INDEX; NEAR w1", file))
		if err := errors.Join(err, os.Remove(file)); err != nil {
			return err
		}
		work := fmt.Sprintf("import %s × %d with `NO INDEX`, then `NEAR`", humanize.Comma(int64(rows)), dims)
		r.report.row(work, duration(seconds),
			fmt.Sprintf("%.0f MiB, %.2f× the floats", mebibytes, mebibytes/(float64(4*rows*dims)/(1<<20))))
	}
	for _, rows := range []int{1000, 10_000} {
		script := []string{"CREATE MODEL small DIMENSIONS 3"}
		for i := range rows {
			script = append(script, fmt.Sprintf("INSERT w%d [%f, %f, 1]", i, rand.Float64(), rand.Float64()))
		}
		seconds, mebibytes, err := r.runScript(strings.Join(script, ";\n"))
		if err != nil {
			return err
		}
		work := humanize.Comma(int64(rows)) + " piped `INSERT`s, each synced"
		r.report.row(work, duration(seconds), fmt.Sprintf("%.0f MiB", mebibytes))
	}
	r.report.WriteString("\n")
	return nil
}

// writeGenerated writes a word2vec binary file.
func writeGenerated(path string, rows, dims int) error {
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	w, vector := bufio.NewWriter(f), make([]float32, dims)
	fmt.Fprintln(w, rows, dims)
	for row := range rows {
		for i := range vector {
			vector[i] = rand.Float32() - 0.5
		}
		fmt.Fprintf(w, "w%d %s\n", row, bytesOf(vector))
	}
	return errors.Join(w.Flush(), f.Sync(), f.Close())
}

// runScript pipes a script to the command, on a new store.
func (r *run) runScript(script string) (seconds, peakMiB float64, err error) {
	dir := r.data.path("scale")
	defer os.RemoveAll(dir)
	cmd := exec.Command(r.cluedb, "--db", dir)
	cmd.Stdin, cmd.Stderr = strings.NewReader(script), os.Stderr
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return 0, 0, err
	}
	done := make(chan error)
	go func() { done <- cmd.Wait() }()
	for {
		select {
		case err := <-done:
			return time.Since(start).Seconds(), peakMiB, err
		case <-time.After(5 * time.Millisecond):
			now, _ := anonymousMiB(cmd.Process) // It may have just ended.
			peakMiB = max(peakMiB, now)
		}
	}
}
