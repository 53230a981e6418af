package store

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strconv"
	"testing"
	"time"
)

const crashDims = 64

// An operation is the step of a given number in an endless, fixed workload.
type operation struct {
	kind    string
	entries []Entry
	fields  map[string]any
}

func operationAt(step int) operation {
	rng := rand.New(rand.NewPCG(uint64(step), 1))
	// An import without fields lowers the store's format, and the next field raises it.
	kinds := []string{
		"insert", "insert", "insert", "batch", "compact", "replace", "replace", "import", "reopen",
		"append", "append", "update", "segment", "rename",
	}
	kind := kinds[rng.IntN(len(kinds))]
	if step == 0 {
		kind = "replace"
	}
	size := map[string]int{"insert": 1, "batch": 300, "replace": 250, "import": 50}[kind]
	op := operation{kind, randomEntries(uint64(step), size, crashDims), map[string]any{"step": step}}
	switch kind {
	case "append":
		op.entries = randomRecords(uint64(step), 1+rng.IntN(300), crashDims)
	case "segment":
		op.entries = bulkyRecords(uint64(step), crashDims)
	}
	if kind == "insert" {
		op.entries[0].Word = fmt.Sprint("w", rng.IntN(500))
	}
	return op
}

func (op operation) run(ctx context.Context, s *Store) {
	switch m := s.Model("m"); op.kind {
	case "replace":
		importEntries(ctx, s, "m", op.entries)
	case "import":
		if err := s.Drop(ctx, "other"); !errors.Is(err, ErrNoModel) {
			check(err)
		}
		must(s.Import(ctx, "other", sourceOf(op.entries...), ImportOptions{}))
	case "rename":
		if err := s.Drop(ctx, "renamed"); !errors.Is(err, ErrNoModel) {
			check(err)
		}
		if err := s.Rename(ctx, "other", "renamed"); !errors.Is(err, ErrNoModel) {
			check(err)
		}
	case "append", "segment":
		appendEntries(ctx, s, "m", op.entries)
	case "update":
		check(m.Update(ctx, func(before *Snapshot, b *Batch) error {
			for word := range before.Words() {
				b.Set(word, op.fields)
			}
			return nil
		}))
	case "compact":
		check(m.Compact(ctx))
	case "insert", "batch":
		check(m.Batch(ctx, func(b *Batch) error {
			for _, e := range op.entries {
				b.Put(e.Word, e.Vector)
			}
			return nil
		}))
	}
}

func (op operation) apply(r *reference) {
	switch op.kind {
	case "replace":
		*r = *referenceOf(op.entries)
	case "append", "segment":
		r.putRecords(op.entries...)
	case "update":
		for word := range r.byWord {
			r.set(word, op.fields)
		}
	case "insert", "batch":
		for _, e := range op.entries {
			r.put(e.Word, e.Vector)
		}
	}
}

func init() {
	// The worker prints the number of each step before it starts on it, which
	// acknowledges the one before.
	roles["worker"] = func(args []string) {
		s := must(Open(args[0], Options{}))
		for step, end := must(strconv.Atoi(args[1])), must(strconv.Atoi(args[2])); ; step++ {
			fmt.Println(step)
			if step == end {
				check(s.Close())
				return
			}
			op := operationAt(step)
			op.run(context.Background(), s)
			if op.kind == "reopen" {
				check(s.Close())
				s = must(Open(args[0], Options{}))
			}
		}
	}
	roles["first"] = func(args []string) {
		s := must(Open(args[0], Options{}))
		_, err := s.Import(context.Background(), "m", sourceOf(randomEntries(1, 300, 2)...), ImportOptions{})
		if !errors.Is(err, ErrModelExists) {
			check(err)
		}
		check(errors.Join(s.Model("m").Put(context.Background(), args[1], []float32{1, 1}), s.Close()))
	}
}

// killWorker kills the worker some time after it has finished a number of steps, and returns the step that it was at.
func killWorker(t *testing.T, dir string, from, steps int, after time.Duration) (step int) {
	t.Helper()
	worker := asRole(t, "worker", dir, strconv.Itoa(from), "-1")
	lines := bufio.NewScanner(must(worker.StdoutPipe()))
	check(worker.Start())
	for lines.Scan() {
		step = must(strconv.Atoi(lines.Text()))
		if step == from+steps {
			time.AfterFunc(after, func() { _ = worker.Process.Kill() })
		}
	}
	_ = worker.Wait()
	if worker.ProcessState.ExitCode() == 2 {
		t.Fatalf("the worker failed at step %d", step)
	}
	return step
}

func TestKillsLoseNothing(t *testing.T) {
	t.Parallel()
	dir, rng, want := t.TempDir(), rand.New(rand.NewPCG(1, 1)), referenceOf(nil)
	done, kills := 0, map[string]int{}
	for round := range rounds() {
		pause := func() time.Duration { return time.Duration(rng.IntN(1+min(10_000*round, 40_000))) * time.Microsecond }
		step := killWorker(t, dir, done, round%4, pause())
		for ; done < step; done++ {
			operationAt(done).apply(want)
		}
		kills[operationAt(step).kind]++
		if round%4 == 3 {
			// Recovery itself can be killed. This worker starts at a step that changes no word.
			compaction := 1
			for operationAt(compaction).kind != "compact" {
				compaction++
			}
			worker := asRole(t, "worker", dir, strconv.Itoa(compaction), strconv.Itoa(compaction+1))
			worker.Stderr = nil
			check(worker.Start())
			time.Sleep(pause() / 3)
			_, _ = worker.Process.Kill(), worker.Wait()
		}

		format, s := formatOf(dir), must(Open(dir, Options{ReadOnly: round%3 == 1}))
		var got []Entry
		for _, info := range must(s.Models(t.Context())) {
			snapshot := must(s.Model(info.Name).Snapshot(t.Context()))
			must(s.Model(info.Name).Check(t.Context()))
			if format == 1 && len(snapshot.Columns()) > 0 {
				t.Fatal("a store of format 1 has fields")
			}
			if info.Name == "m" {
				got = entriesOf(snapshot)
			} else if snapshot.Len() != 50 {
				t.Fatalf("half a model is visible: %+v", info)
			}
		}
		check(s.Close())
		// The step that was under way counts wholly or not at all.
		if !sameEntries(got, want.entries()) {
			operationAt(done).apply(want)
			done++
			if !sameEntries(got, want.entries()) {
				t.Fatalf("kill %d, in step %d (%s): the model is neither as before nor as after",
					round, step, operationAt(step).kind)
			}
		}
	}
	t.Logf("%d steps; kills by step: %v", done, kills)

	s := openStore(t, dir)
	importEntries(t.Context(), s, "m", randomEntries(1, 5, 2))
	if left := must(filepath.Glob(filepath.Join(dir, "models",
		"????????????????"))); len(left) != len(must(s.Models(t.Context()))) {
		t.Errorf("generations left behind: %v", left)
	}
	if left := must(filepath.Glob(filepath.Join(dir, "segments", "*"))); len(left) > 0 {
		t.Errorf("segments left behind: %v", left)
	}
}

func TestEightFirstRunsAtOnce(t *testing.T) {
	dir, failures := filepath.Join(t.TempDir(), "new"), make(chan error)
	for i := range 8 {
		go func() { failures <- asRole(t, "first", dir, fmt.Sprint("by", i)).Run() }()
	}
	for range 8 {
		if err := <-failures; err != nil {
			t.Error(err)
		}
	}
	if models := must(openStore(t, dir).Models(t.Context())); len(models) != 1 || models[0].Words != 308 {
		t.Errorf("got %v", models)
	}
}
