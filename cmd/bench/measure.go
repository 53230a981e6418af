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
				seconds, ok := try(c, round)
				if ok {
					samples[t][i] = append(samples[t][i], seconds)
				}
			}
		}
	}
	return samples
}

// warm times a search per query, after searches that fill the caches. A quick one is
// repeated without a pause, so that waking a contender's threads counts for little.
func warm(c *contender, req request) float64 {
	const minSeconds, maxRepeats = 0.1, 10_000
	req.Do = "search"
	once := c.call(req).Seconds
	req.Repeats = int(min(minSeconds/once, maxRepeats))
	if req.Repeats > 0 {
		c.call(req)
	}
	return c.call(req).Seconds / float64((req.Repeats+1)*req.Count)
}

// cold times a search per query, after the processor's caches have been filled with
// something else.
func (r *run) cold(c *contender, req request, round int) float64 {
	const repeats = 4
	total := 0.0
	for i := range repeats {
		r.evictCaches()
		req.Do, req.First = "search", (round*repeats+i)*req.Count%(queryCount-req.Count)
		total += c.call(req).Seconds
	}
	return total / float64(repeats*req.Count)
}

var evictionBuffer = sync.OnceValue(func() []byte { return make([]byte, 256<<20) })

func (r *run) evictCaches() {
	const cacheLine = 64
	var group sync.WaitGroup
	for part := range slices.Chunk(evictionBuffer(), len(evictionBuffer())/r.threads) {
		group.Go(func() {
			for i := 0; i < len(part); i += cacheLine {
				part[i]++
			}
		})
	}
	group.Wait()
}
