package main

import (
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/dustin/go-humanize"
)

// A sample is the seconds that one thing took in each round. It is empty for a
// contender that cannot do the thing.
type sample []float64

func (s sample) median() float64 {
	if len(s) == 0 {
		return math.Inf(1)
	}
	sorted := slices.Sorted(slices.Values(s))
	return (sorted[len(s)/2] + sorted[(len(s)-1)/2]) / 2
}

// String gives the median and half the range of the rounds.
func (s sample) String() string {
	if len(s) == 0 {
		return "–"
	}
	text := duration(s.median())
	if len(s) > 1 {
		text += fmt.Sprintf(" ±%.0f%%", 50*(slices.Max(s)-slices.Min(s))/s.median())
	}
	return text
}

func duration(seconds float64) string {
	if seconds >= 1 {
		return fmt.Sprintf("%.3g s", seconds)
	}
	value, prefix := humanize.ComputeSI(seconds)
	return fmt.Sprintf("%.3g %ss", value, prefix)
}

// A trial measures one contender once, or reports false if it cannot take part.
type trial func(c *contender, round int) (seconds float64, ok bool)

// interleave gives each contender a turn at each trial in each round. The samples
// are by trial, then by contender.
func interleave(all contenders, rounds int, trials ...trial) [][]sample {
	samples := make([][]sample, len(trials))
	for t := range samples {
		samples[t] = make([]sample, len(all))
	}
	for round := range rounds {
		for t, try := range trials {
			for i, c := range all {
				if seconds, ok := try(c, round); ok {
					samples[t][i] = append(samples[t][i], seconds)
				}
			}
		}
	}
	return samples
}

// warm times a search per query, after searches that fill the caches. A quick one is
// repeated without a pause, so that waking a contender's threads counts for little.
func warm(c *contender, o order) float64 {
	const leastSeconds, mostRepeats = 0.1, 10_000
	o.Do = "search"
	once := c.ask(o).Seconds
	o.Repeats = int(min(leastSeconds/once, mostRepeats))
	if o.Repeats > 0 {
		c.ask(o)
	}
	return c.ask(o).Seconds / float64((o.Repeats+1)*o.Count)
}

// cold times a search per query, after the processor's caches have been filled with
// something else.
func (r *run) cold(c *contender, o order, round int) float64 {
	const repeats = 4
	total := 0.0
	for i := range repeats {
		r.evictCaches()
		o.Do, o.First = "search", (round*repeats+i)*o.Count%(queryCount-o.Count)
		total += c.ask(o).Seconds
	}
	return total / float64(repeats*o.Count)
}

var ballast = sync.OnceValue(func() []byte { return make([]byte, 256<<20) })

func (r *run) evictCaches() {
	const cacheLine = 64
	var group sync.WaitGroup
	for part := range slices.Chunk(ballast(), len(ballast())/r.threads) {
		group.Go(func() {
			for i := 0; i < len(part); i += cacheLine {
				part[i]++
			}
		})
	}
	group.Wait()
}
