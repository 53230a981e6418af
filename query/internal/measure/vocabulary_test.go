package measure

import (
	"errors"
	"maps"
	"testing"

	"github.com/cluedb/cluedb/store"
)

func TestARewrittenWordKeepsItsPlaceInAVocabulary(t *testing.T) {
	ctx := t.Context()
	db, err := store.Open(store.Memory, store.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	m, err := db.Create(ctx, "m", 1)
	if err != nil {
		t.Fatal(err)
	}
	for _, word := range []string{"Apple", "apple", "pear"} {
		err = errors.Join(err, m.Put(ctx, word, []float32{1}))
	}
	if err := errors.Join(err, m.Compact(ctx), m.Put(ctx, "Apple", []float32{2})); err != nil {
		t.Fatal(err)
	}
	snapshot, err := m.Snapshot(ctx)
	if err != nil {
		t.Fatal(err)
	}
	if v := NewVocabulary(snapshot, 2); !maps.Equal(v.keys, map[string]string{"apple": "Apple"}) || v.filter.Len() != 2 {
		t.Errorf("got %v, and a filter of %d words", v.keys, v.filter.Len())
	}
}
