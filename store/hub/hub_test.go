package hub

import (
	"context"
	"crypto/md5"
	"errors"
	"fmt"
	"io"
	"log"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

var content = strings.Repeat("cat 0.5 1\n", 100)

// A server answers each request with the next of its handlers, and then repeats
// the last.
type server struct {
	*httptest.Server
	mu       sync.Mutex
	requests []*http.Request
}

func serve(t *testing.T, handlers ...http.HandlerFunc) *server {
	s := &server{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		handler := handlers[min(len(s.requests), len(handlers)-1)]
		s.requests = append(s.requests, r)
		s.mu.Unlock()
		handler(w, r)
	}))
	t.Cleanup(s.Close)
	return s
}

// headers returns one header of each request so far.
func (s *server) headers(name string) (values []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, r := range s.requests {
		values = append(values, r.Header.Get(name))
	}
	return values
}

func (s *server) wantHeaders(t *testing.T, name string, want ...string) {
	t.Helper()
	if got := s.headers(name); !slices.Equal(got, want) {
		t.Errorf("the requests had %s %q, want %q", name, got, want)
	}
}

func whole(tag, text string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("ETag", tag)
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader(text))
	}
}

// cutAfter answers as handler does, but drops the connection after n bytes.
func cutAfter(n int, handler http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		answer := httptest.NewRecorder()
		handler(answer, r)
		maps.Copy(w.Header(), answer.Header())
		w.WriteHeader(answer.Code)
		_, _ = w.Write(answer.Body.Next(n))
		w.(http.Flusher).Flush()
	}
}

func hang(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

func status(code int, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for pair := range slices.Chunk(header, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(code)
	}
}

func testOptions(t *testing.T) Options {
	return Options{Dir: t.TempDir(), RetryWait: time.Microsecond, Attempts: 3, Token: "secret"}
}

func mustFetch(t *testing.T, source string, opts Options, want string) Download {
	t.Helper()
	d, err := Fetch(t.Context(), source, opts)
	t.Cleanup(func() { d.Close() })
	if got, _ := os.ReadFile(d.Path); err != nil || string(got) != want {
		t.Errorf("fetched %.40q, %v; want %.40q", got, err, want)
	}
	return d
}

func wantError(t *testing.T, err, class error, message string) {
	t.Helper()
	if err == nil || class != nil && !errors.Is(err, class) || !strings.Contains(err.Error(), message) ||
		strings.Contains(err.Error(), "secret") {
		t.Errorf("got the error %v; want %v: %s", err, class, message)
	}
}

func wantEmpty(t *testing.T, dir string) {
	t.Helper()
	if left, _ := filepath.Glob(filepath.Join(dir, "*", "*")); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestFetchAnAddress(t *testing.T) {
	s, opts := serve(t, whole(`"1"`, content)), testOptions(t)
	var done, total int64
	opts.Progress = func(d, t int64) { done, total = d, t }
	d := mustFetch(t, s.URL+"/dir/My%20Pets.50d.txt.gz?key=1", opts, content)
	if d.Name != "my-pets-50d" || done != int64(len(content)) || total != done {
		t.Errorf("name %q, progress %d of %d", d.Name, done, total)
	}
	s.wantHeaders(t, "Authorization", "")
	if err := errors.Join(d.Remove(), d.Close()); err != nil {
		t.Error(err)
	}
	wantEmpty(t, opts.Dir)
}

func TestProgressRenewsTheAttempts(t *testing.T) {
	s := serve(t, status(503, "Retry-After", "0"), cutAfter(250, whole(`"1"`, content)))
	mustFetch(t, s.URL, testOptions(t), content)
	s.wantHeaders(t, "Range", "", "", "bytes=250-", "bytes=500-", "bytes=750-")
}

func TestALaterFetchResumesOnlyTheSameFile(t *testing.T) {
	changed := strings.ToUpper(content)
	ignoringIfRange := func(w http.ResponseWriter, r *http.Request) {
		r = r.Clone(r.Context())
		r.Header.Del("If-Range")
		whole(`"2"`, changed)(w, r)
	}
	for name, test := range map[string]struct {
		firstTag string
		later    http.HandlerFunc
		want     string
		ranges   []string
	}{
		"unchanged":        {`"1"`, whole(`"1"`, content), content, []string{"", "bytes=300-"}},
		"changed":          {`"1"`, whole(`"2"`, changed), changed, []string{"", "bytes=300-"}},
		"If-Range ignored": {`"1"`, ignoringIfRange, changed, []string{"", "bytes=300-", ""}},
		"now shorter":      {`"1"`, whole(`"1"`, "short"), "short", []string{"", "bytes=300-", ""}},
		"weak tag":         {`W/"1"`, whole(`W/"1"`, changed), changed, []string{"", ""}},
	} {
		t.Run(name, func(t *testing.T) {
			s, opts := serve(t, cutAfter(300, whole(test.firstTag, content)), test.later), testOptions(t)
			once := opts
			once.Attempts = 1
			_, err := Fetch(t.Context(), s.URL, once)
			wantError(t, err, nil, "closed early")
			mustFetch(t, s.URL, opts, test.want)
			s.wantHeaders(t, "Range", test.ranges...)
		})
	}
}

func TestAKeptFileIsRevalidated(t *testing.T) {
	s, opts := serve(t, whole(`"1"`, content), whole(`"1"`, "unsent"), whole(`"2"`, "new")), testOptions(t)
	for _, want := range []string{content, content, "new"} {
		mustFetch(t, s.URL, opts, want).Close()
	}
}

func TestFetchesAtOnceShareOneDownload(t *testing.T) {
	s, opts := serve(t, whole(`"1"`, content)), testOptions(t)
	downloads := make([]Download, 4)
	var fetches sync.WaitGroup
	for i := range downloads {
		fetches.Go(func() { downloads[i] = mustFetch(t, s.URL, opts, content) })
	}
	fetches.Wait()
	s.wantHeaders(t, "If-None-Match", "", `"1"`, `"1"`, `"1"`)
	for _, d := range downloads {
		if _, err := os.Stat(d.Path); errors.Join(err, d.Remove()) != nil {
			t.Errorf("removed while in use: %v", err)
		}
	}
	wantEmpty(t, opts.Dir)
}

func TestChecksums(t *testing.T) {
	wrong := strings.ToUpper(content)
	unsized := func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, strings.Repeat(content, 10)) }
	for name, test := range map[string]struct {
		handlers []http.HandlerFunc
		message  string
	}{
		"right":         {[]http.HandlerFunc{whole("", content), status(500)}, ""},
		"bad old bytes": {[]http.HandlerFunc{cutAfter(10, whole("", wrong)), whole("", content)}, ""},
		"wrong":         {[]http.HandlerFunc{whole("", wrong)}, "checksum mismatch: the file's md5"},
		"wrong size":    {[]http.HandlerFunc{whole("", "short")}, "offers 5 bytes"},
		"endless":       {[]http.HandlerFunc{unsized}, "larger than"},
	} {
		t.Run(name, func(t *testing.T) {
			opts := testOptions(t).withDefaults()
			source, _ := entryOrigin(Entry{
				Address: serve(t, test.handlers...).URL, Bytes: int64(len(content)), Checksum: fmt.Sprintf("md5:%x",
					md5.Sum([]byte(content))),
			})
			for range 2 {
				d, err := source.download(t.Context(), opts)
				d.Close()
				if test.message != "" {
					wantError(t, err, nil, test.message)
					wantEmpty(t, opts.Dir)
				} else if got, _ := os.ReadFile(d.Path); string(got) != content {
					t.Errorf("fetched %.20q, %v", got, err)
				}
			}
		})
	}
}

func TestFailures(t *testing.T) {
	for _, test := range []struct {
		handler  http.HandlerFunc
		class    error
		message  string
		requests int
	}{
		{status(404), ErrNotFound, "/file: not found", 1},
		{status(403), ErrDenied, "403 Forbidden", 1},
		{status(400), nil, "400 Bad Request", 1},
		{status(502), nil, "gave up after 3 tries", 3},
		{status(429, "Retry-After", "3600"), nil, "try again in 1h0m0s", 1},
		{status(503, "Retry-After", time.Now().Add(48*time.Hour).UTC().Format(http.TimeFormat)), nil, "try again in 4",
			1},
		{status(302, "Location", "/again?secret"), nil, "after 10 others", 11},
		{status(200, "Content-Length", "1000000000000"), nil, "larger than", 1},
	} {
		s, opts := serve(t, test.handler), testOptions(t)
		_, err := Fetch(t.Context(), strings.Replace(s.URL, "//", "//me:secret@", 1)+"/file?secret", opts)
		wantError(t, err, test.class, test.message)
		s.wantHeaders(t, "Range", make([]string, test.requests)...)
		wantEmpty(t, opts.Dir)
	}
}

func TestInsecureServersAreRefused(t *testing.T) {
	plain := serve(t, whole("", content))
	secure := httptest.NewUnstartedServer(status(302, "Location", plain.URL))
	secure.Config.ErrorLog = log.New(io.Discard, "", 0)
	secure.StartTLS()
	defer secure.Close()

	opts := testOptions(t)
	_, err := Fetch(t.Context(), secure.URL, opts)
	wantError(t, err, nil, "certificate")
	opts.Client = secure.Client()
	_, err = Fetch(t.Context(), secure.URL, opts)
	wantError(t, err, nil, "insecure address")
}

func TestSilenceAndCancelling(t *testing.T) {
	stall := func(w http.ResponseWriter, r *http.Request) {
		cutAfter(10, whole("", content))(w, r)
		hang(w, r)
	}
	opts := testOptions(t)
	opts.ConnectTimeout = time.Millisecond
	_, err := Fetch(t.Context(), serve(t, hang).URL, opts)
	wantError(t, err, ErrTimeout, "no answer")

	opts.ConnectTimeout, opts.StallTimeout = 0, time.Millisecond
	_, err = Fetch(t.Context(), serve(t, stall).URL, opts)
	wantError(t, err, ErrTimeout, "no data")

	ctx, cancel := context.WithCancel(t.Context())
	opts.StallTimeout, opts.Progress = 0, func(_, _ int64) { cancel() }
	_, err = Fetch(ctx, serve(t, stall).URL, opts)
	wantError(t, err, context.Canceled, "")
}

func TestSources(t *testing.T) {
	opts := Options{Endpoint: "https://hub.example"}
	for source, name := range map[string]string{
		"GloVe-Wiki-Gigaword-50": "glove-wiki-gigaword-50", "fasttext-cc-de-300": "fasttext-cc-de-300",
		"https://a.example/": "download",
		"hf:owner/My_Model":  "my-model", "hf://owner/repo@v1/dir/model.bin": "repo",
		"hf:owner/repo/pets.vec.gz": "pets",
		"glove":                     "",
		"fasttext-cc-LANG-300":      "", "ftp://a.example/x": "", "https://": "", "hf:gpt2": "",
		"hf:a/b/../c": "",
	} {
		if got, err := parseSource(source, opts); got.name != name || errors.Is(err, ErrSource) != (name == "") {
			t.Errorf("%s is called %q, %v; want %q", source, got.name, err, name)
		}
	}
	if entry, _ := lookUp("fasttext-cc-de-300"); !strings.HasSuffix(entry.Address, "/cc.de.300.vec.gz") {
		t.Errorf("German is at %s", entry.Address)
	}
	_, err := Fetch(t.Context(), "unknown", Options{})
	wantError(t, err, nil, "no download folder")
}
