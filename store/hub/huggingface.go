package hub

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
)

const (
	usualTable    = "model.safetensors"
	tokenizerFile = "tokenizer.json"
)

var repositorySource = regexp.MustCompile(`^(\w[\w.-]*/\w[\w.-]*)(?:@(\w[\w.-]*))?(?:/(.*))?$`)

// A repository is a model on a Hugging Face hub.
type repository struct {
	endpoint     *url.URL
	id, revision string
}

func parseRepository(source string, opts Options) (origin, error) {
	match := repositorySource.FindStringSubmatch(source)
	if match == nil || slices.Contains(strings.Split(match[3], "/"), "..") {
		return origin{}, fmt.Errorf("%w: %q should have the form hf:owner/repo or hf:owner/repo/file",
			ErrSource, "hf:"+source)
	}
	endpoint, err := parseAddress(opts.Endpoint)
	if err != nil {
		return origin{}, fmt.Errorf("HF_ENDPOINT: %w", err)
	}
	repo, file := repository{endpoint, match[1], cmp.Or(match[2], "main")}, match[3]
	name := modelName(path.Base(file))
	if file == "" || strings.HasPrefix(name, "model") {
		name = modelName(path.Base(repo.id))
	}
	return origin{
		identity: repo.file(file).address.String(),
		name:     name,
		fetch: func(ctx context.Context, f *fetcher) (string, error) {
			if file == "" {
				return repo.fetchDefault(ctx, f)
			}
			return repo.fetchWithWords(ctx, f, file)
		},
	}, nil
}

func (r repository) at(elements ...string) remoteFile {
	address := *r.endpoint
	address.Path, address.RawPath = path.Join("/", address.Path, path.Join(elements...)), ""
	return remoteFile{address: &address, onHub: true}
}

func (r repository) file(name string) remoteFile { return r.at(r.id, "resolve", r.revision, name) }

// fetchDefault fetches the usual token table, or else the only vector file.
func (r repository) fetchDefault(ctx context.Context, f *fetcher) (string, error) {
	local, missing := r.fetchWithWords(ctx, f, usualTable)
	if !errors.Is(missing, ErrNotFound) {
		return local, missing
	}
	files, err := r.listVectorFiles(ctx, f)
	switch {
	case errors.Is(err, ErrNotFound):
		return "", fmt.Errorf("no model %s on the hub: %w", r.id, missing)
	case err != nil:
		return "", err
	case slices.Contains(files, usualTable):
		return "", missing
	case len(files) == 0:
		return "", fmt.Errorf("%w: %s has no vector file, and no safetensors weights", ErrSource, r.id)
	case len(files) > 1:
		const most = 12
		return "", fmt.Errorf("%w: %s has %d vector files; choose one with hf:%s/FILE, such as %q",
			ErrSource, r.id, len(files), r.id, files[:min(len(files), most)])
	}
	return r.fetchWithWords(ctx, f, files[0])
}

// fetchWithWords fetches a file and its word list or tokenizer. That comes first, as it is small and may be missing.
func (r repository) fetchWithWords(ctx context.Context, f *fetcher, file string) (string, error) {
	var companions []string
	switch dir := path.Dir(file); path.Ext(file) {
	case ".safetensors":
		companions = slices.Compact([]string{path.Join(dir, tokenizerFile), tokenizerFile})
	case ".npy":
		companions = []string{
			strings.TrimSuffix(file, ".npy") + ".words.txt", path.Join(dir, "words.txt"), path.Join(dir, "vocab.txt"),
		}
	}
	var err error
	for _, companion := range companions {
		_, err = r.fetch(ctx, f, companion)
		if !errors.Is(err, ErrNotFound) {
			break
		}
	}
	if errors.Is(err, ErrNotFound) {
		return "", fmt.Errorf("%s needs its words from %s: %w", file, strings.Join(companions, " or "), err)
	}
	if err != nil {
		return "", err
	}
	return r.fetch(ctx, f, file)
}

// fetch first asks for the file's checksum, which some mirrors give only in answer to HEAD.
func (r repository) fetch(ctx context.Context, f *fetcher, name string) (string, error) {
	file := r.file(name)
	// Errors are ignored here, since the download meets them again and reports them.
	_ = f.request(ctx, http.MethodHead, file, http.Header{}, func(answer response) error {
		file.checksum = hubChecksum(file.address, answer.Response)
		return nil
	})
	return f.fetch(ctx, file)
}

// notVectors matches the files with a vector extension that models keep for other reasons.
var notVectors = regexp.MustCompile(`(?i)(^|[/.])(vocab|words|merges|requirements|licen[cs]e|readme|` +
	`pytorch_model|training_args|openvino_model)[^/]*$`)

func (r repository) listVectorFiles(ctx context.Context, f *fetcher) ([]string, error) {
	var model struct {
		Siblings []struct {
			Name string `json:"rfilename"`
		} `json:"siblings"`
	}
	listing := r.at("api/models", r.id)
	if r.revision != "main" {
		listing = r.at("api/models", r.id, "revision", r.revision)
	}
	err := f.withRetries(ctx, listing, func() (int64, error) {
		return 0, f.request(ctx, http.MethodGet, listing, http.Header{}, func(answer response) error {
			const longestListing = 16 << 20
			return json.NewDecoder(io.LimitReader(answer.body, longestListing)).Decode(&model)
		})
	})
	var files []string
	for _, file := range model.Siblings {
		if slices.Contains(vectorExtensions, path.Ext(file.Name)) && !notVectors.MatchString(file.Name) {
			files = append(files, file.Name)
		}
	}
	return files, err
}

var sha256Tag = regexp.MustCompile(`^"?([0-9a-f]{64})"?$`)

// hubChecksum returns the SHA-256 that the hub gives for a large file, or "". The
// ETag of the storage that it redirects to looks the same but is another hash.
func hubChecksum(hub *url.URL, last *http.Response) string {
	for answer := last; answer != nil && answer.Request != nil; answer = answer.Request.Response {
		tag := answer.Header.Get("X-Linked-Etag")
		if answer == last {
			tag = cmp.Or(tag, answer.Header.Get("ETag"))
		}
		if match := sha256Tag.FindStringSubmatch(tag); match != nil && sameServer(answer.Request.URL, hub) {
			return "sha256:" + match[1]
		}
	}
	return ""
}
