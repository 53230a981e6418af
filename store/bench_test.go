package store

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const benchDims = 384

// clustered returns a maker of vectors that lie in groups, as embeddings do.
func clustered() func() []float32 {
	rng, centres := rand.New(rand.NewPCG(1, 1)), randomEntries(1, 500, benchDims)
	return func() []float32 {
		vector := randomVector(rng, benchDims)
		for i, x := range centres[rng.IntN(len(centres))].Vector {
			vector[i] += x
		}
		return vector
	}
}

// bytesWritten returns what Linux has charged this process for writing to disks, and 0 elsewhere.
func bytesWritten() (n float64) {
	text, _ := os.ReadFile("/proc/self/io")
	_, count, _ := strings.Cut(string(text), "\nwrite_bytes:")
	_, _ = fmt.Sscan(count, &n)
	return n
}

// noteSizes records the size of each finished generation and segment in a store that is being written.
func noteSizes(dir string, sizes map[string]int64) {
	files := must(filepath.Glob(filepath.Join(dir, "segments", "*")))
	for _, seal := range must(filepath.Glob(filepath.Join(dir, "models", "*", "SEAL"))) {
		files = append(files, must(filepath.Glob(filepath.Join(filepath.Dir(seal), "*")))...)
	}
	for _, file := range files {
		if info, err := os.Stat(file); err == nil {
			sizes[file] = info.Size()
		}
	}
}

// The time includes Close, which finishes any compaction. Bytes are in multiples of the vectors' size.
func BenchmarkFillByPut(b *testing.B) {
	for _, rows := range []int{20_000, 50_000, 200_000} {
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			for b.Loop() {
				dir, next, sizes, before := b.TempDir(), clustered(), map[string]int64{}, bytesWritten()
				s, longest := must(Open(dir, Options{})), time.Duration(0)
				m := must(s.Create(b.Context(), "m", benchDims))
				for i := range rows {
					vector, start := next(), time.Now()
					check(m.Put(b.Context(), fmt.Sprint("key", i), vector))
					longest = max(longest, time.Since(start))
					if i%200 == 0 {
						noteSizes(dir, sizes)
					}
				}
				check(s.Close())
				noteSizes(dir, sizes)
				data, compacted := float64(4*benchDims*rows), int64(0)
				for _, size := range sizes {
					compacted += size
				}
				b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(rows), "µs/put")
				b.ReportMetric(float64(longest.Milliseconds()), "ms-longest")
				b.ReportMetric(float64(compacted)/data, "×compacted")
				b.ReportMetric((bytesWritten()-before)/data, "×written")
			}
		})
	}
}

func BenchmarkLargeBatch(b *testing.B) {
	for _, rows := range []int{25_000, 100_000} {
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			for b.Loop() {
				ctx, s, next := b.Context(), must(Open(b.TempDir(), Options{})), clustered()
				m, start := must(s.Create(ctx, "m", benchDims)), time.Now()
				must(s.ImportRecords(ctx, "m", func(yield func(Record, error) bool) {
					for i := 0; i < rows && yield(Record{Key: fmt.Sprint("key", i), Vector: next()}, nil); {
						i++
					}
				}, ImportOptions{Append: true}))
				b.ReportMetric(time.Since(start).Seconds(), "s-append")
				start = time.Now()
				check(m.Update(ctx, func(before *Snapshot, batch *Batch) error {
					for key, rank := range before.Words() {
						batch.Set(key, map[string]any{"year": rank})
					}
					return nil
				}))
				check(s.Close())
				b.ReportMetric(time.Since(start).Seconds(), "s-update")
			}
		})
	}
}

func BenchmarkManyModels(b *testing.B) {
	const puts = 1000
	for _, models := range []int{1, 100, MaxModels} {
		b.Run(fmt.Sprint(models), func(b *testing.B) {
			for b.Loop() {
				s, start := must(Open(b.TempDir(), Options{})), time.Now()
				for i := range models {
					must(s.Create(b.Context(), fmt.Sprint("model", i), 8))
				}
				b.ReportMetric(time.Since(start).Seconds()*1000/float64(models), "ms/create")
				start = time.Now()
				for i := range puts {
					check(s.Model("model0").Put(b.Context(), fmt.Sprint("key", i), make8()))
				}
				b.ReportMetric(float64(time.Since(start).Microseconds())/puts, "µs/put")
				check(s.Close())
			}
		})
	}
}
