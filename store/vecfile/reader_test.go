package vecfile

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
)

func TestLanguage(t *testing.T) {
	const numberbatch = "3 3\n/c/de/katze 1 1 1\n/c/en/cat 0.5 -1.25 2\n/c/en/dog -0.75 0.125 3.5\n"
	read(t, numberbatch, Options{Language: "en"}).want(t, pets, "")
	read(t, numberbatch, Options{Language: "EN", Limit: 1}).want(t, pets[:1], "")
	read(t, numberbatch, Options{Limit: 1}).want(t, rows{{"/c/de/katze", []float32{1, 1, 1}}}, "add LANGUAGE en")
	read(t, numberbatch, Options{Language: "fr"}).wantError(t, ErrEmpty, `the file has ["de" "en"]`)
	read(t, petsText, Options{Language: "en"}).wantError(t, ErrEmpty, "leave LANGUAGE out")
}

func TestLimitStopsBeforeLaterFaults(t *testing.T) {
	read(t, "9 3\n"+petsText+"eel 1\n", Options{Limit: 2}).want(t, pets, "")
	read(t, petsText, Options{Limit: -1}).wantError(t, fs.ErrInvalid, "negative")
}

func TestByFrequency(t *testing.T) {
	for content, want := range map[string]bool{petsText: true, petsBinary: true, "cat,1\n": false, petsGraph: false} {
		r, err := NewReader(t.Context(), strings.NewReader(content), Options{})
		if err != nil || r.ByFrequency() != want {
			t.Fatalf("%q: ByFrequency is not %v (%v)", content, want, err)
		}
		r.Close()
		if _, _, err := r.Read(); !errors.Is(err, fs.ErrClosed) {
			t.Errorf("Read after Close gave %v", err)
		}
	}
}

func TestProgress(t *testing.T) {
	text := manyRows(40_000, 3)
	var done []int64
	var total int64
	opts := Options{Progress: func(d, t int64) { done, total = append(done, d), t }}
	check := func(got result, wantTotal int64) {
		t.Helper()
		if got.err != nil || len(done) < 2 || !slices.IsSorted(done) || done[len(done)-1] != int64(len(text)) ||
			total != wantTotal {
			t.Errorf("progress went %v of %d: %v", done, total, got.err)
		}
		done = nil
	}
	check(files{"v": text}.open(t, "v", opts), int64(len(text)))
	check(read(t, text, opts), -1)
}

func TestSourceFailuresArePassedOn(t *testing.T) {
	long := manyRows(20_000, 3)
	for _, start := range []string{"", long, gzipped(long)[:5000], petsBinary +
		strings.Repeat(petsBinary[4:], 10_000)} {
		input := io.MultiReader(strings.NewReader(start), iotest.ErrReader(iotest.ErrTimeout))
		drain(NewReader(t.Context(), input, Options{})).wantError(t, iotest.ErrTimeout, "")
	}
	drain(NewReader(t.Context(), iotest.OneByteReader(strings.NewReader(petsText)), Options{})).want(t, pets, "")
	files{}.open(t, "missing", Options{}).wantError(t, fs.ErrNotExist, "missing")
}

func TestCancellingEndsABlockedRead(t *testing.T) {
	long := manyRows(20_000, 3)
	for _, sent := range []string{"", long, gzipped(long), petsBinary + strings.Repeat(petsBinary[4:], 10_000),
		"\xba\x16\x4f\x2f" + long} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			r, w := io.Pipe()
			defer w.Close()
			go func() {
				_, _ = io.WriteString(w, sent)
				synctest.Wait()
				cancel()
			}()
			drain(NewReader(ctx, r, Options{})).wantError(t, context.Canceled, "")
		})
	}
}

// skipIfShort spares the run under the race detector a slow test, where quicker ones start the same goroutines.
func skipIfShort(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("slow")
	}
}
