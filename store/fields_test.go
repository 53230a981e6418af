package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"
)

func TestFieldsKeepTheirValues(t *testing.T) {
	type year uint16
	f := must(encodeFields(map[string]any{
		"text": "é\x00", "empty": "", "year": year(2000), "edge": -1 << 53, "json": json.Number("1.5"),
		"zero": math.Copysign(0, -1), "yes": true, "no": false, "null": nil,
	}))
	const want = `{"edge":-9007199254740992,"empty":"","json":1.5,"no":false,"text":"é\u0000",` +
		`"year":2000,"yes":true,"zero":0}`
	var back Fields
	check(json.Unmarshal([]byte(want), &back))
	if got := string(must(json.Marshal(f))); got != want || back != f {
		t.Errorf("got %s, and back %v", got, back)
	}
	if !f.Has("empty") || f.Has("null") || f.Get("null") != nil || f.Number("year") != 2000 || !f.Bool("yes") ||
		f.Text("year") != "" || !math.IsNaN(f.Number("text")) || f.Bool("text") {
		t.Error("a field reads wrongly")
	}
	if n := testing.AllocsPerRun(10, func() { _, _, _ = f.Text("text"), f.Number("year"), f.Bool("yes") }); n > 0 {
		t.Errorf("reading takes %v allocations", n)
	}
}

func TestBadFieldsAreRefusedWhole(t *testing.T) {
	ctx, s := t.Context(), openStore(t, Memory)
	first := Record{"first", make8(), map[string]any{"year": 1}}
	m := must(s.Create(ctx, "m", 8))
	check(m.PutRecord(ctx, first))
	tooMany := map[string]any{}
	for i := range MaxFields {
		tooMany[fmt.Sprint("f", i)] = i
	}
	for i, fields := range []map[string]any{
		{"year": "1"}, {"Year": 1}, {"a": 1, "A": 1}, {"": 1}, {"a\nb": 1}, {strings.Repeat("x", MaxNameBytes+1): 1},
		{"a": math.NaN()}, {"a": math.Inf(1)}, {"a": 1<<53 + 1}, {"a": uint64(math.MaxUint64)}, {"a": json.Number("x")},
		{"a": []int{1}}, {"a": &first}, {"a": strings.Repeat("x", MaxFieldBytes)}, tooMany,
	} {
		bad := Record{"bad", make8(), fields}
		both := func(yield func(Record, error) bool) { _ = yield(first, nil) && yield(bad, nil) }
		for how, err := range map[string]error{
			"PutRecord": m.PutRecord(ctx, bad),
			"Set": m.Batch(ctx, func(b *Batch) error {
				b.Put("bad", make8())
				b.Set("bad", fields)
				return nil
			}),
			"Import": errorOf(s.ImportRecords(ctx, "new", both, ImportOptions{})),
			"Append": errorOf(s.ImportRecords(ctx, "m", both, ImportOptions{Append: true})),
		} {
			if !errors.Is(err, ErrInvalid) {
				t.Errorf("case %d, %s: got %v", i, how, err)
			}
		}
	}
	if got := must(m.Snapshot(ctx)); got.Len() != 1 || !slices.Equal(got.Columns(), []Column{{"year", Number}}) {
		t.Errorf("%d records with %v", got.Len(), got.Columns())
	}
}

func TestTheLargestRecordSurvives(t *testing.T) {
	t.Parallel()
	fields := map[string]any{}
	for i := range MaxFields {
		const overhead = 1 + MaxNameBytes + 1 + 2
		fields[fmt.Sprintf("%0*d", MaxNameBytes, i)] = strings.Repeat("x", MaxFieldBytes/MaxFields-overhead)
	}
	want := randomEntries(1, 1, MaxDimensions)
	want[0].Word, want[0].Fields = strings.Repeat("k", MaxWordBytes), must(encodeFields(fields))
	ctx, dir := t.Context(), t.TempDir()
	s := openStore(t, dir)
	check(errors.Join(must(s.Create(ctx, "m", MaxDimensions)).PutRecord(ctx, recordOf(want[0])), s.Close()))
	got := entriesOf(must(openStore(t, dir).Model("m").Snapshot(ctx)))
	if size := len(want[0].Fields.encoded); size != MaxFieldBytes || !sameEntries(got, want) {
		t.Errorf("a record with %d bytes of fields changed", size)
	}
}

func TestColumnsOutliveTheirRecords(t *testing.T) {
	ctx, dir := t.Context(), t.TempDir()
	m := must(openStore(t, dir).Create(ctx, "m", 8))
	check(m.PutRecord(ctx, Record{"a", make8(), map[string]any{"z": true}}))
	check(m.PutRecord(ctx, Record{"a", make8(), map[string]any{"b": ""}}))
	check(errors.Join(m.Delete(ctx, "a"), m.Compact(ctx)))
	got := must(openStore(t, dir).Model("m").Snapshot(ctx)).Columns()
	if !slices.Equal(got, []Column{{"z", Bool}, {"b", Text}}) {
		t.Errorf("got %v", got)
	}
}

func TestUpdatesOfTwoProcessesDoNotInterleave(t *testing.T) {
	t.Parallel()
	const each = 20
	ctx, dir := t.Context(), t.TempDir()
	var group sync.WaitGroup
	for range 2 {
		s := openStore(t, dir)
		group.Go(func() {
			m := must(s.OpenOrCreate(ctx, "m", 8))
			for range each {
				check(m.Update(ctx, func(before *Snapshot, b *Batch) error {
					count, _ := before.Fields("counter").Get("n").(float64)
					b.PutRecord(Record{"counter", make8(), map[string]any{"n": count + 1}})
					return nil
				}))
			}
		})
	}
	group.Wait()
	if got := must(openStore(t, dir).Model("m").Get(ctx, "counter")).Fields.Number("n"); got != 2*each {
		t.Errorf("got %v", got)
	}
}

func TestRenameAndAppend(t *testing.T) {
	ctx, s, entries := t.Context(), openStore(t, Memory), randomRecords(1, 5, 2)
	appendEntries(ctx, s, "words", entries)
	must(s.Import(ctx, "notes", sourceOf(entries...), ImportOptions{TextModel: "words"}))
	check(s.Rename(ctx, "words", "english"))
	brokenOff := func(yield func(Record, error) bool) {
		_ = yield(Record{Key: "new", Vector: []float32{1, 1}}, nil) && yield(Record{}, io.EOF)
	}
	appending, both := ImportOptions{Append: true}, ImportOptions{Append: true, Replace: true}
	for i, c := range []struct{ got, want error }{
		{s.Rename(ctx, "words", "x"), ErrNoModel},
		{s.Rename(ctx, "english", "notes"), ErrModelExists},
		{s.Rename(ctx, "english", ""), ErrInvalid},
		{errorOf(s.OpenOrCreate(ctx, "english", 3)), ErrDimensions},
		{errorOf(s.Import(ctx, "english", sourceOf(randomEntries(1, 5, 3)...), appending)), ErrDimensions},
		{errorOf(s.Import(ctx, "english", sourceOf(entries...), both)), ErrInvalid},
		{errorOf(s.ImportRecords(ctx, "english", brokenOff, appending)), io.EOF},
	} {
		if !errors.Is(c.got, c.want) {
			t.Errorf("case %d: got %v, want %v", i, c.got, c.want)
		}
	}
	if !sameEntries(entriesOf(must(s.Model("english").Snapshot(ctx))), entries) ||
		must(s.Model("notes").Snapshot(ctx)).Info().TextModel != "english" {
		t.Errorf("got %+v", must(s.Models(ctx)))
	}
}
