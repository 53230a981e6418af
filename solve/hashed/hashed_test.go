package hashed_test

import (
	"crypto/sha256"
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/cluedb/cluedb/solve/hashed"
	"github.com/cluedb/cluedb/store"
)

// Partners rely on the recipe. These sums are of the bytes that Python's hashlib gives.
func TestVectorNeverChanges(t *testing.T) {
	for word, want := range map[string]string{
		"":      "a1977292b62d94edeffd2c8931358f375750ec7925e7af9910691c6eeb712b31",
		"horse": "512723fc37120763fb6dad53f47955a53ea6aa508aebdc3da13476695e841644",
		"Haus":  "a764d057f35b67c0aa884702859211deb73e1ea6c87c4c9667ba9d6643bffa4d",
		"שלום":  "51da710083d19e2377a783ce1817a115b0f5786b24e9853bd55f8190bcb6d859",
	} {
		var digests []byte
		for _, x := range hashed.Vector(word) {
			digests = append(digests, byte(x+127.5))
		}
		if got := fmt.Sprintf("%x", sha256.Sum256(digests)); got != want || len(digests) != hashed.Dimensions {
			t.Errorf("%q: %d bytes with the sum %s, want %s", word, len(digests), got, want)
		}
	}
}

func TestCosinesAreThoseOfRandomVectors(t *testing.T) {
	var cosines []float64
	for i := range 1000 {
		cosines = append(cosines, float64(store.Cosine(hashed.Vector(fmt.Sprint(i)), hashed.Vector(fmt.Sprint(i+1)))))
	}
	want := 1 / math.Sqrt(hashed.Dimensions)
	mean, deviation := stat.MeanStdDev(cosines, nil)
	if math.Abs(mean) > want/10 || math.Abs(deviation-want) > want/10 {
		t.Errorf("mean %v and deviation %v, want about 0 and %v", mean, deviation, want)
	}
}

func TestSource(t *testing.T) {
	st, err := store.Open(store.Memory, store.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer st.Close()
	words := []string{"the", "Horse", "ice_cream"}
	_, err = st.Import(t.Context(), "noise", hashed.Source(slices.Values(words)), store.ImportOptions{})
	if err != nil {
		t.Fatal(err)
	}
	model, err := st.Model("noise").Snapshot(t.Context())
	if err != nil || model.Info().Words != len(words) {
		t.Fatalf("the model is not of those words: %v", err)
	}
	for i, word := range words {
		if entry, _ := model.Get(word); entry.Rank != i+1 || !slices.Equal(entry.Vector, hashed.Vector(word)) {
			t.Errorf("%q has rank %d, or another vector", word, entry.Rank)
		}
	}
}
