package decimal

import (
	"errors"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

func checkAgainstStrconv(t *testing.T, text string) {
	t.Helper()
	want, err := strconv.ParseFloat(text, 32)
	wantOK := err == nil || errors.Is(err, strconv.ErrRange)
	got, ok := Parse([]byte(text), '.')
	if ok != wantOK || ok && math.Float32bits(got) != math.Float32bits(float32(want)) {
		t.Fatalf("Parse(%q) = %v, %v; strconv gives %v, %v", text, got, ok, float32(want), err)
	}
}

func TestParseMatchesStrconv(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 50_000 {
		value := float32(rng.NormFloat64() * math.Pow(10, float64(rng.IntN(40)-20)))
		// The hard cases lie halfway between two float32 values.
		midpoint := (float64(value) + float64(math.Nextafter32(value, 0))) / 2
		for _, x := range []float64{float64(value), midpoint, float64(math.Float32frombits(rng.Uint32()))} {
			checkAgainstStrconv(t, strconv.FormatFloat(x, "efE"[rng.IntN(3)], rng.IntN(22)-1, 64))
		}
	}
}

func TestParseSpellings(t *testing.T) {
	for _, test := range []struct {
		text string
		mark byte
		want float32
		ok   bool
	}{
		{"-1,5e1", ',', -15, true},
		{"+1,5", ',', 1.5, true},
		{"\u22120.25", '.', -0.25, true},
		{"1.5", ',', 0, false},
		{"1,5", '.', 0, false},
		{"0x10p0", '.', 0, false},
		{"1_000", '.', 0, false},
	} {
		if got, ok := Parse([]byte(test.text), test.mark); got != test.want || ok != test.ok {
			t.Errorf("Parse(%q, %q) = %v, %v", test.text, test.mark, got, ok)
		}
	}
	if got, ok := Parse([]byte("-nan"), '.'); !ok || !math.IsNaN(float64(got)) {
		t.Errorf("Parse(-nan) = %v, %v", got, ok)
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"", "-", ".", "-0", "1.", ".5", "1e", "1e+", "1e-45", "1e39", "1e0001", "16777217",
		"7.038531e-26", "inf"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if strings.ContainsAny(text, "xX_\u2212") || strings.EqualFold(text, "-nan") {
			t.Skip("Parse differs here on purpose")
		}
		checkAgainstStrconv(t, text)
	})
}

func BenchmarkScan(b *testing.B) {
	text := []byte("-0.41242 0.1217")
	for b.Loop() {
		Scan(text, '.')
	}
}
