package store

import (
	"bytes"
	"errors"
	"io"
	"maps"
	"slices"
	"testing"
)

func FuzzFields(f *testing.F) {
	for _, e := range randomRecords(1, 5, 1) {
		f.Add(e.Fields.encoded)
	}
	f.Fuzz(func(t *testing.T, encoded string) {
		fields, err := decodeFields(encoded)
		if err != nil {
			return
		}
		if again, err := encodeFields(fields.Map()); err == nil && !maps.Equal(again.Map(), fields.Map()) {
			t.Errorf("%v became %v", fields, again)
		}
		must(fields.MarshalJSON())
	})
}

func FuzzLogRecord(f *testing.F) {
	changes := []change{{word: "gone", delete: true}}
	for _, e := range randomRecords(1, 3, 2) {
		changes = append(changes, change{word: e.Word, vector: e.Vector, fields: e.Fields})
	}
	f.Add(encodeChanges(changes)[0])
	f.Fuzz(func(t *testing.T, record []byte) {
		changes, err := decodeChanges(nil, record, 2)
		if err != nil && !errors.Is(err, ErrCorrupt) {
			t.Fatal(err)
		}
		again := must(decodeChanges(nil, slices.Concat(encodeChanges(changes)...), 2))
		if !slices.EqualFunc(changes, again, func(a, b change) bool {
			return a.word == b.word && a.delete == b.delete && a.fields == b.fields && slices.Equal(a.vector, b.vector)
		}) {
			t.Errorf("%v became %v", changes, again)
		}
	})
}

// A backup's checksums do not vouch for its content, so whatever is read from one must be safe to use.
func FuzzBase(f *testing.F) {
	b, _, err := readSource(f.Context(), sourceOf(randomRecords(1, 4, 2)...))
	blobs := map[string]*bytes.Buffer{}
	check(errors.Join(err, b.write(func(name string) (io.Writer, error) {
		blobs[name] = new(bytes.Buffer)
		return blobs[name], nil
	}, false)))
	f.Add(blobs[shapeBlob].Bytes(), blobs[wordsBlob].Bytes(), blobs[fieldsBlob].Bytes())
	f.Fuzz(func(t *testing.T, shape, words, fields []byte) {
		content := map[string][]byte{
			shapeBlob: shape, wordsBlob: words, fieldsBlob: fields,
			ranksBlob: blobs[ranksBlob].Bytes(), vectorsBlob: blobs[vectorsBlob].Bytes(),
		}
		b, err := readBase(t.Context(), func(name string) (io.Reader, int64, error) {
			return bytes.NewReader(content[name]), int64(len(content[name])), nil
		})
		if err != nil {
			if !errors.Is(err, ErrCorrupt) {
				t.Fatal(err)
			}
			return
		}
		s := newSnapshot(newManifest(Info{}, "", b), b)
		s.manifest.Pending = 1
		must(s.flatten(t.Context(), false, nil))
	})
}
