package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/store/starter"
	"github.com/cluedb/cluedb/store/vecfile"
)

func (r *run) exact() error {
	const singly, inBatch = 50, 200
	all := r.launchAll("cluedb exact", "NumPy", "faiss flat", "gensim", "gonum", "chromem-go")
	secondsPerQuery := map[*contender]float64{}
	for _, c := range all {
		const checked = 20
		c.call(request{Do: "build", Threads: r.threads})
		resp := c.call(request{Do: "search", Threads: r.threads, Count: checked})
		// Ties and float32 rounding may cost a peer a row.
		if recall := r.data.recall(resp.Found); recall < 0.995 {
			return errors.Join(fmt.Errorf("%s finds only %.3f of the nearest rows", c.name, recall), all.stop())
		}
		secondsPerQuery[c] = resp.Seconds / checked
	}
	search := func(req request) trial {
		return func(c *contender, _ int) (float64, bool) {
			const secondsPerTurn, minQueries = 0.1, 2
			// Those that gain nothing from a batch are given fewer queries, to save time.
			limited := req
			if batches := c.ours() || c.name == "NumPy" || c.name == "faiss flat"; !req.Batch || !batches {
				limited.Count = min(req.Count, max(minQueries, int(secondsPerTurn/secondsPerQuery[c])))
			}
			return warm(c, limited), true
		}
	}
	columns := interleave(all, r.rounds,
		search(request{Threads: 1, Count: singly}),
		search(request{Threads: r.threads, Count: singly}),
		func(c *contender, round int) (float64, bool) {
			return r.cold(c, request{Threads: r.threads, Count: 1}, round), true
		},
		search(request{Threads: r.threads, Count: inBatch, Batch: true}))
	threads := fmt.Sprintf("%d threads", r.threads)
	headings := []string{"one query, 1 thread", "one query, " + threads, "the same, cold", "batch of 200, " + threads}
	r.report.table(all.names(), headings, columns)

	// A scan reads a byte for each dimension, padded to 32, and a scale.
	scanned := len(r.data.Words) * ((r.data.Dimensions+31)/32*32 + 4)
	speed := func(s sample) float64 { return float64(scanned) / s.median() / 1e9 }
	r.report.addText("cluedb reads its %.0f MB at %.0f GB/s warm and %.0f GB/s cold. "+
		"A bare pass over as many bytes runs at %.0f and %.0f GB/s.",
		float64(scanned)/1e6, speed(columns[1][0]), speed(columns[2][0]),
		speed(r.timeMemoryRead(scanned, func() {})), speed(r.timeMemoryRead(scanned, r.evictCaches)))
	return all.stop()
}

// timeMemoryRead times reading size bytes, by the runtime's vectorised search for a byte that is not there.
func (r *run) timeMemoryRead(size int, before func()) (s sample) {
	memory := bytes.Repeat([]byte{1}, size)
	for range 5 * r.rounds {
		before()
		start := time.Now()
		var group sync.WaitGroup
		for part := range slices.Chunk(memory, size/r.threads+1) {
			group.Go(func() {
				if bytes.IndexByte(part, 0) >= 0 {
					panic("memory has changed")
				}
			})
		}
		group.Wait()
		s = append(s, time.Since(start).Seconds())
	}
	return s
}

const (
	teamCards  = 9
	boardCards = 25
)

// board times the best clue for any of the 511 subsets of a team's cards. gensim
// only lists each subset's neighbours, and ignores the other cards.
func (r *run) board() error {
	const functionWords, ourBoards = 500, 20
	all := r.launchAll("cluedb exact", "gensim")
	for _, c := range all {
		c.call(request{Do: "build", Threads: r.threads})
	}
	common := r.data.Words[functionWords:min(len(r.data.Words), solve.CommonWords)]
	deal := func(seed int) request {
		req := request{Do: "board", Threads: r.threads}
		for _, i := range rand.New(rand.NewPCG(uint64(seed), 2)).Perm(len(common))[:boardCards] {
			req.Cards = append(req.Cards, common[i])
		}
		return req
	}
	all[0].call(deal(0))
	columns := interleave(all, r.rounds, func(c *contender, round int) (seconds float64, ok bool) {
		// gensim takes as long for any board.
		if !c.ours() {
			return c.call(deal(round)).Seconds, true
		}
		for i := range ourBoards {
			seconds += c.call(deal(round*ourBoards+i)).Seconds / ourBoards
		}
		return seconds, true
	})
	r.report.table(all.names(), []string{"best clue over 511 subsets"}, columns)
	return all.stop()
}

const gensimFirstAnswer = `import sys
from gensim.models import KeyedVectors
print(KeyedVectors.load(sys.argv[1], mmap="r").most_similar(sys.argv[2]))`

// start times a new process up to its first answer.
func (r *run) start() error {
	all := r.launchAll("cluedb", "gensim")
	for _, c := range all {
		c.call(request{Do: "build", Threads: r.threads})
		c.call(request{Do: "save", Threads: r.threads})
	}
	if err := all.stop(); err != nil {
		return err
	}
	word := r.data.Words[len(r.data.Words)/100]
	near := "NEAR '" + strings.ReplaceAll(word, "'", "''") + "'"
	var failures error
	timed := func(command ...string) float64 {
		start := time.Now()
		if output, err := exec.Command(command[0], command[1:]...).CombinedOutput(); err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w: %s", command[0], err, output))
		}
		return time.Since(start).Seconds()
	}
	firstAnswer := func(c *contender) float64 {
		if c.ours() {
			return timed(r.cluedb, "--db", r.data.path("store"), "--model", modelName, near)
		}
		return timed(r.python, "-c", gensimFirstAnswer, r.data.path("gensim"), word)
	}
	columns := interleave(all, r.rounds,
		func(c *contender, _ int) (float64, bool) {
			firstAnswer(c)
			return firstAnswer(c), true
		},
		func(c *contender, _ int) (float64, bool) {
			failures = errors.Join(failures, dropFromPageCache(r.data.dir))
			return firstAnswer(c), true
		})
	r.report.table(all.names(), []string{"new process to first answer", "model not in the page cache"}, columns)

	if r.data.Name == starter.Name {
		const clue = "CLUE FOR (drama, musical) AVOID (afternoon)"
		var first, later sample
		for round := range r.rounds {
			command := []string{r.cluedb, "--db", r.data.path(fmt.Sprint("fresh", round)), clue}
			first = append(first, timed(command...))
			later = append(later, timed(command...))
		}
		r.report.addText("The README's clue takes %s on the first run, which installs the model, and %s later.",
			first, later)
	}
	return failures
}

func dropFromPageCache(dir string) error {
	return filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		f, err := os.Open(path)
		if err != nil {
			return err
		}
		return errors.Join(f.Sync(), unix.Fadvise(int(f.Fd()), 0, 0, unix.FADV_DONTNEED), f.Close())
	})
}

// importText times reading a text file: for us into a store on disk, without the
// graph, and for gensim into memory.
func (r *run) importText() error {
	const rounds = 3
	model := cluedbEngine{exact: true}
	if err := model.build(r.data); err != nil {
		return err
	}
	file := r.data.path("vectors.txt")
	if _, err := vecfile.WriteFile(context.Background(), file, vecfile.Word2Vec, model.snapshot); err != nil {
		return err
	}
	all := r.launchAll("cluedb exact", "gensim")
	columns := interleave(all, rounds, func(c *contender, _ int) (float64, bool) {
		return c.call(request{Do: "import", Threads: r.threads, File: file}).Seconds, true
	})
	r.report.table(all.names(), []string{"import of word2vec text"}, columns)
	return all.stop()
}
