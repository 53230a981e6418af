package simd

import (
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
)

func randomCodes(rng *rand.Rand, n int) []int8 {
	codes := make([]int8, n)
	extremes := rng.IntN(3) == 0
	for i := range codes {
		codes[i] = int8(rng.IntN(255) - 127)
		if extremes {
			codes[i] = int8(127 - 254*rng.IntN(2))
		}
	}
	return codes
}

func randomFloats(rng *rand.Rand, n int) []float32 {
	values := make([]float32, n)
	for i := range values {
		values[i] = float32(rng.NormFloat64())
	}
	return values
}

func randomQuery(rng *rand.Rand, dims, stride int) *Query {
	q := &Query{Codes: randomCodes(rng, stride), Mul: rng.Float32(), Add: rng.Float32()}
	clear(q.Codes[dims:])
	for i, code := range q.Codes {
		if i%2 == 1 {
			room := int8(min(PairLimit-max(int(q.Codes[i-1]), -int(q.Codes[i-1])), 127))
			q.Codes[i] = min(max(code, -room), room)
		}
		q.Sum += int32(q.Codes[i])
	}
	return q
}

func TestCodeKernelsEqualThePortablePath(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	var (
		panel   Panel
		scratch Scratch
	)
	rounds := 500
	if testing.Short() {
		rounds = 100
	}
	for range rounds {
		dims, rows := 1+rng.IntN(380), 1+rng.IntN(23)
		stride := (dims + Width - 1) / Width * Width
		codes, scales := randomCodes(rng, rows*stride), randomFloats(rng, rows)
		ids := make([]uint32, rng.IntN(20))
		for i := range ids {
			ids[i] = rng.Uint32N(uint32(rows))
		}
		// The spare element shows a kernel that writes past its end.
		equal := func(name string, n int, kernel, portable func(out []float32)) {
			got, want := make([]float32, n+1), make([]float32, n+1)
			kernel(got[:n])
			portable(want[:n])
			if !slices.Equal(got, want) {
				t.Fatalf("%s, %d dimensions:\n got %v\nwant %v", name, dims, got, want)
			}
		}
		q, anyRow := randomQuery(rng, dims, stride), randomCodes(rng, stride)
		equal("Scan", rows,
			func(out []float32) { Scan(out, q, codes, scales, 0) },
			func(out []float32) { scanPortable(out, q.Codes, codes, scales, q.Mul, q.Add) })
		equal("Gather", len(ids),
			func(out []float32) { Gather(out, anyRow, codes, scales, ids, q.Mul, q.Add) },
			func(out []float32) { gatherPortable(out, anyRow, codes, scales, ids, q.Mul, q.Add) })

		queries, floors := make([]*Query, 1+rng.IntN(70)), randomFloats(rng, 70)
		panel.Reset(len(queries), dims)
		for j := range queries {
			queries[j] = randomQuery(rng, dims, stride)
			panel.Set(j, queries[j])
			panel.SetThreshold(j, floors[j])
		}
		oneByOne := func(out []float32, id uint32) {
			for j, q := range queries {
				gatherPortable(out[j:j+1], q.Codes, codes, scales, []uint32{id}, q.Mul, q.Add)
				out[j] -= floors[j]
			}
		}
		equal("Sweep", panel.Padded(),
			func(out []float32) { panel.Sweep(out, codes, scales[0]) },
			func(out []float32) { oneByOne(out, 0) })
		equal("Cross", len(ids)*panel.Stride(),
			func(out []float32) { copy(out, panel.Cross(&scratch, codes, scales, ids, stride)) },
			func(out []float32) {
				for i, id := range ids {
					oneByOne(out[i*panel.Stride():], id)
				}
			})
	}
}

func TestTheWidestRowsDoNotOverflow(t *testing.T) {
	const dims, rows = 16384, TileRows + 1
	ids, scales := make([]uint32, rows), slices.Repeat([]float32{1}, rows)
	for _, pair := range [][]int8{{64, 64}, {-64, -64}, {127, 1}, {-1, -127}} {
		for _, code := range []int8{127, -127} {
			q := &Query{Codes: slices.Repeat(pair, dims/2), Sum: (int32(pair[0]) + int32(pair[1])) * dims / 2, Mul: 1}
			codes, want := slices.Repeat([]int8{code}, rows*dims), float32(q.Sum*int32(code))
			var panel Panel
			panel.Reset(Lanes, dims)
			panel.Set(0, q)
			scanned, gathered, swept := make([]float32, rows), make([]float32, rows), make([]float32, panel.Padded())
			Scan(scanned, q, codes, scales, 0)
			Gather(gathered, q.Codes, codes, scales, ids, 1, 0)
			panel.Sweep(swept, codes, 1)
			got := slices.Concat(scanned, gathered, swept[:1], panel.Cross(new(Scratch), codes, scales, ids, dims)[:1])
			if slices.Min(got) != want || slices.Max(got) != want {
				t.Errorf("%v by %d: got %v, want %v", pair, code, got, want)
			}
		}
	}
}

func TestScanByHand(t *testing.T) {
	query, row := make([]int8, Width), make([]int8, Width)
	query[0], query[31], row[0], row[31] = -127, 3, 127, -5
	out := make([]float32, 1)
	Scan(out, &Query{Codes: query, Sum: -124, Mul: 2, Add: 8}, row, []float32{0.5}, 0)
	if want := float32((-127*127-15)*2+8) / 2; out[0] != want {
		t.Errorf("got %v, want %v", out[0], want)
	}
}

// The comparisons above prove nothing where the assembly is not chosen, so CI sets this.
func TestAssemblyRunsWhereExpected(t *testing.T) {
	if os.Getenv("CLUEDB_EXPECT_SIMD") != "" && !accelerated {
		t.Error("the portable kernels are in use")
	}
}

func TestMax(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	for i := range 300 {
		values := randomFloats(rng, Width*(1+i%4))
		if got, want := Max(values), slices.Max(values); got != want {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}

func TestAboveAndCutoff(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	for round := range 400 {
		values, n := randomFloats(rng, Peaks*(1+round%5)), 1+rng.IntN(Peaks)
		for i := range values[:rng.IntN(len(values))] {
			values[i] = []float32{float32(math.Inf(-1)), 0.5, values[i]}[round%3]
		}
		cutoff := Cutoff(values, n)
		if want := cutoffPortable(values, new([Peaks]float32), n); cutoff != want {
			t.Fatalf("the cutoff for %d is %v, want %v", n, cutoff, want)
		}
		if nth := slices.Sorted(slices.Values(values))[len(values)-n]; nth < cutoff {
			t.Fatalf("fewer than %d values reach %v", n, cutoff)
		}
		var want []uint32
		for i, x := range values {
			if x > cutoff {
				want = append(want, uint32(i))
			}
		}
		if got := Above(make([]uint32, len(values)), values, cutoff); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}

func TestCutoffOfTooFewPeaks(t *testing.T) {
	if a, b := Cutoff(nil, 1), Cutoff(make([]float32, 2*Peaks), Peaks+1); !math.IsInf(float64(max(a, b)), -1) {
		t.Errorf("got %v and %v", a, b)
	}
}

func TestStretchAndRound(t *testing.T) {
	rng := rand.New(rand.NewPCG(6, 6))
	for round := range 200 {
		got, factor := randomFloats(rng, Width*(1+round%4)), rng.Float64()
		want := slices.Clone(got)
		peak := Scale(got, factor)
		if peak != stretchPortable(want, factor) || !slices.Equal(got, want) {
			t.Fatalf("got %v with the peak %v, want %v", got, peak, want)
		}
		codes, wantCodes := make([]int8, len(got)), make([]int8, len(got))
		sum, wantSum := Round(codes, got, 127/peak), roundPortable(wantCodes, got, 127/peak)
		if sum != wantSum || !slices.Equal(codes, wantCodes) {
			t.Fatalf("got %v, want %v", codes, wantCodes)
		}
	}
	values, codes := append(make([]float32, Width-4), 0.25, 0.75, -1.25, 1), make([]int8, Width)
	peak, sum := Scale(values, 2), Round(codes, values, 1)
	if peak != 4.5 || sum != 2 || !slices.Equal(codes[Width-4:], []int8{0, 2, -2, 2}) {
		t.Errorf("got the peak %v, the sum %v and %v", peak, sum, codes)
	}
}

func TestInsert(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	for range 200 {
		memory := make([]uint64, 4*(1+rng.IntN(80))+1)
		list := memory[:len(memory)-1]
		all := slices.Clone(list)
		for range 20 {
			keys := make([]uint64, rng.IntN(40))
			for i := range keys {
				keys[i] = math.Float64bits(1 + rng.Float64())
			}
			Insert(list, keys)
			all = append(all, keys...)
			slices.Sort(all)
			slices.Reverse(all)
			if !slices.Equal(list, all[:len(list)]) || memory[len(list)] != 0 {
				t.Fatalf("got %v, want %v", memory, all[:len(list)])
			}
		}
	}
}

func TestDot(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for n := range 330 {
		a, b := randomFloats(rng, n), randomFloats(rng, n)
		var want float64
		for i := range a {
			want += float64(a[i]) * float64(b[i])
		}
		got := Dot(a, b)
		if got != dotPortable(a, b) || math.Abs(float64(got)-want) > 1e-4 {
			t.Fatalf("%d values: got %v, portable %v, float64 %v", n, got, dotPortable(a, b), want)
		}
	}
}

func TestFirstAbove(t *testing.T) {
	for n := range 80 {
		for want := range n + 1 {
			values := slices.Repeat([]float32{1}, n+1)
			values[want] = 2
			if got := FirstAbove(values[:n], 1); got != want {
				t.Fatalf("%d values: got %d, want %d", n, got, want)
			}
		}
	}
}
