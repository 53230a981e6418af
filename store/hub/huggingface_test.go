package hub

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// serveHub serves the repository o/r, and points HF_ENDPOINT at it.
func serveHub(t *testing.T, files map[string]http.HandlerFunc) *server {
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/hub/api/models/o/r" {
			var siblings []map[string]string
			for name := range files {
				siblings = append(siblings, map[string]string{"rfilename": name})
			}
			_ = json.NewEncoder(w).Encode(map[string]any{"siblings": siblings})
		} else if handler := files[strings.TrimPrefix(r.URL.Path, "/hub/o/r/resolve/main/")]; handler != nil {
			handler(w, r)
		} else {
			http.NotFound(w, r)
		}
	})
	t.Setenv("HF_ENDPOINT", s.URL+"/hub/")
	return s
}

func sha256ETag(text string) string { return fmt.Sprintf(`"%x"`, sha256.Sum256([]byte(text))) }

func TestAModelComesWithItsTokenizerAndTheTokenStaysOnTheHub(t *testing.T) {
	storage := serve(t, whole(sha256ETag("another kind of hash"), content))
	hub := serveHub(t, map[string]http.HandlerFunc{
		"model.safetensors": status(302, "Location", storage.URL, "X-Linked-Etag", sha256ETag(content)),
		"tokenizer.json":    whole(`"1"`, "{}"),
	})
	d := mustFetch(t, "hf:o/r", testOptions(t), content)
	if got, _ := os.ReadFile(filepath.Join(filepath.Dir(d.Path), "tokenizer.json")); string(got) != "{}" ||
		d.Name != "r" {
		t.Errorf("the model %q has the tokenizer %q", d.Name, got)
	}
	hub.wantHeaders(t, "Authorization", slices.Repeat([]string{"Bearer secret"}, 4)...)
	storage.wantHeaders(t, "Authorization", "", "")
}

func TestARepositoryWithOneVectorFile(t *testing.T) {
	vectors, other := whole("", content), whole("", "other")
	for _, files := range []map[string]http.HandlerFunc{
		{"pets.vec.gz": vectors, "README.md": other, "vocab.txt": other},
		{"sub/model.safetensors": vectors, "tokenizer.json": other},
		{"pets.npy": vectors, "vocab.txt": other},
	} {
		serveHub(t, files)
		mustFetch(t, "hf:o/r", testOptions(t), content)
	}
}

func TestHubFailures(t *testing.T) {
	file := whole("", content)
	for _, test := range []struct {
		source  string
		files   map[string]http.HandlerFunc
		class   error
		message string
	}{
		{"hf:o/other", nil, ErrNotFound, "no model o/other"},
		{"hf:o/r", nil, ErrSource, "no vector file"},
		{"hf:o/r", map[string]http.HandlerFunc{"a.zip": file, "b.zip": file}, ErrSource, "choose one"},
		{"hf:o/r", map[string]http.HandlerFunc{"model.safetensors": file}, ErrNotFound,
			"needs its words from tokenizer.json"},
		{"hf:o/r", map[string]http.HandlerFunc{"tokenizer.json": status(401)}, ErrDenied, "set HF_TOKEN"},
		{"hf:o/r/v", map[string]http.HandlerFunc{"v": whole(sha256ETag("other"), content)}, ErrChecksum, "sha256"},
	} {
		serveHub(t, test.files)
		_, err := Fetch(t.Context(), test.source, testOptions(t))
		wantError(t, err, test.class, test.message)
	}
}
