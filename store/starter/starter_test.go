package starter

import (
	"flag"
	"os"
	"slices"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/cluedb/cluedb/index"
	"github.com/cluedb/cluedb/store"
)

var update = flag.Bool("update", false, "build graph.zst from vectors.bin")

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func buildGraph(t *testing.T) []byte {
	t.Helper()
	src := newSource()
	builder := index.NewBuilder(len(src.vector))
	for _, vector, err := src.Read(); err == nil; _, vector, err = src.Read() {
		if err := builder.Add(vector); err != nil {
			t.Fatal(err)
		}
	}
	file := must(os.Create("graph.zst"))
	defer file.Close()
	packer := must(zstd.NewWriter(file, zstd.WithEncoderLevel(zstd.SpeedBestCompression)))
	if err := must(index.Build(t.Context(), must(builder.Rows(t.Context())), nil)).Write(packer); err != nil {
		t.Fatal(err)
	}
	if err := packer.Close(); err != nil {
		t.Fatal(err)
	}
	return must(os.ReadFile("graph.zst"))
}

func install(t *testing.T) *store.Store {
	t.Helper()
	s := must(store.Open(store.Memory, store.Options{}))
	t.Cleanup(func() { s.Close() })
	if err := Install(t.Context(), s, false); err != nil {
		t.Fatal(err)
	}
	return s
}

func TestGraphFitsTheVectors(t *testing.T) {
	if *update {
		graphFile = buildGraph(t)
	}
	if size := len(vectorsFile) + len(graphFile); size > 20e6 {
		t.Errorf("the model takes %d bytes", size)
	}
	snapshot := must(install(t).Model(Name).Snapshot(t.Context()))
	if !snapshot.Info().ByFrequency {
		t.Error("the model is not known to be in order of frequency")
	}
	found, wanted := 0, 0
	for word, rank := range snapshot.Words() {
		if rank%500 != 0 {
			continue
		}
		entry, _ := snapshot.Get(word)
		var plan store.Plan
		walked := must(snapshot.Search(t.Context(), entry.Vector, store.SearchOptions{Engine: store.HNSW, Plan: &plan}))
		for _, match := range must(snapshot.Search(t.Context(), entry.Vector,
			store.SearchOptions{Engine: store.Scan})) {
			wanted++
			if slices.Contains(walked, match) && plan.Visited < snapshot.Len() {
				found++
			}
		}
	}
	if found < wanted*95/100 {
		t.Errorf("the graph finds %d of %d neighbours; run go generate", found, wanted)
	}
}

func TestInstallKeepsTheUsersCopyUnlessAsked(t *testing.T) {
	s := install(t)
	model := s.Model(Name)
	if err := model.Delete(t.Context(), "dog"); err != nil {
		t.Fatal(err)
	}
	for _, replace := range []bool{false, true} {
		if err := Install(t.Context(), s, replace); err != nil {
			t.Fatal(err)
		}
		if _, err := model.Get(t.Context(), "dog"); (err == nil) != replace {
			t.Errorf("replace %v: got %v", replace, err)
		}
	}
}
