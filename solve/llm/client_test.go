package llm_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/cluedb/cluedb/solve/codenames"
	"github.com/cluedb/cluedb/solve/internal/solvetest"
	"github.com/cluedb/cluedb/solve/llm"
)

func TestNotConfigured(t *testing.T) {
	s := serve(t, says(goodAnswer))
	for _, broken := range []llm.Strategy{
		{}, {URL: "no scheme"}, {URL: "file:///" + testKey}, {URL: "http://%zz" + testKey}, {URL: s.URL,
			Attempts: -1}, {URL: s.URL, Timeout: -1},
	} {
		_, clueErr := broken.Clues(t.Context(), solvetest.Starter(t), board(t))
		_, guessErr := broken.Guess(t.Context(), solvetest.Starter(t), codenames.Turn{})
		for _, err := range []error{clueErr, guessErr} {
			if !errors.Is(err, llm.ErrNotConfigured) || strings.Contains(err.Error(), testKey) {
				t.Errorf("%q: got %v", broken.URL, err)
			}
		}
	}
}

func TestAddressAndHeaders(t *testing.T) {
	for ending, want := range map[string]string{
		"": "/v1/chat/completions", "/v1/": "/v1/chat/completions", "/api/chat/completions?version=2": "/api/c" +
			"hat/completions?version=2",
	} {
		s := serve(t, says(goodAnswer))
		s.URL, s.Key = s.URL+ending, testKey+"\n"
		s.clues(t, board(t))
		if r := s.requests()[0]; r.RequestURI != want || r.Model != "tiny" ||
			r.Header.Get("Authorization") != "Bearer "+testKey {
			t.Errorf("%q: asked %s of model %q with %v", ending, r.RequestURI, r.Model, r.Header)
		}
	}
}

func hangsUp(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

func stalls(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

func TestTriesAgain(t *testing.T) {
	for name, first := range map[string]http.HandlerFunc{
		"429":             responds(429, ""),
		"503":             responds(503, "<html>"),
		"Retry-After":     responds(429, "", "Retry-After", "1"),
		"date gone by":    responds(503, "", "Retry-After", "Mon, 01 Jan 2001 00:00:00 GMT"),
		"lost connection": hangsUp,
		"cut short":       responds(200, "{", "Content-Length", "100"),
		"no schemas":      responds(400, `{"error":"unknown field response_format"}`),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, req := serve(t, first, says(goodAnswer)), board(t)
			start := time.Now()
			if clue := s.clues(t, req)[0]; clue.Word != "livestock" || len(s.requests()) != 2 {
				t.Fatalf("got %s after %d requests", clue.Word, len(s.requests()))
			}
			if dropped := s.requests()[1].ResponseFormat == nil; dropped != (name == "no schemas") {
				t.Errorf("schema dropped: %v", dropped)
			}
			if name == "Retry-After" && time.Since(start) < time.Second {
				t.Error("it did not wait as it was asked to")
			}
		})
	}
}

func TestFailures(t *testing.T) {
	farOff := time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)
	garbles := func(w http.ResponseWriter, _ *http.Request) {
		conn, _, _ := http.NewResponseController(w).Hijack()
		fmt.Fprint(conn, testKey+"\r\n\r\n")
		conn.Close()
	}
	for name, test := range map[string]struct {
		reply    http.HandlerFunc
		requests int
		want     string
	}{
		"echoed key": {responds(401, `{"error":{"message":"bad key `+testKey+`"}}`), 1,
			"HTTP 401 Unauthorized: bad key [key]"},
		"key at a cut": {responds(403, `{"error":"`+strings.Repeat("x", 190)+testKey+`"}`), 1, "x[key]"},
		"escape codes": {responds(404, `{"error":"no\u001b[2J\nmodel"}`), 1, `no\x1b[2J\nmodel`},
		"bad request":  {responds(400, ""), 2, "HTTP 400"},
		"always busy":  {responds(500, ""), 2, "HTTP 500"},
		"long wait":    {responds(429, "", "Retry-After", "3600"), 1, "asks to wait 1h"},
		"endless wait": {responds(429, "", "Retry-After", "99999999999999999999"), 1, "asks to wait"},
		"distant date": {responds(503, "", "Retry-After", farOff), 1, "asks to wait"},
		"too large":    {says(strings.Repeat("x", 2<<20)), 1, "larger than 1 MiB"},
		"not HTTP":     {garbles, 2, "[key]"},
		"circles":      {responds(307, "", "Location", "/again"), 12, "too many redirects"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := serve(t, test.reply)
			s.URL, s.Attempts = s.URL+"?token="+testKey, 2
			_, err := s.Clues(t.Context(), solvetest.Starter(t), board(t))
			if !errors.Is(err, llm.ErrRequest) || !strings.Contains(err.Error(), test.want) ||
				strings.Contains(err.Error(), testKey[:7]) {
				t.Errorf("got %v, want ErrRequest with %q", err, test.want)
			}
			if got := len(s.requests()); got != test.requests {
				t.Errorf("%d requests, want %d", got, test.requests)
			}
		})
	}
}

func TestTimeoutAndCancellation(t *testing.T) {
	s := serve(t, stalls)
	s.Timeout = 50 * time.Millisecond
	_, err := s.Guess(t.Context(), solvetest.Starter(t), turnFor(t, "livestock", 2))
	if !errors.Is(err, llm.ErrRequest) || !strings.Contains(err.Error(), "timed out after 50ms") ||
		len(s.requests()) > 1 {
		t.Errorf("got %v after %d requests", err, len(s.requests()))
	}
	for _, reply := range []http.HandlerFunc{stalls, responds(429, "", "Retry-After", "59")} {
		ctx, cancel := context.WithCancel(t.Context())
		s := serve(t, func(w http.ResponseWriter, r *http.Request) {
			time.AfterFunc(20*time.Millisecond, cancel)
			reply(w, r)
		})
		if _, err := s.Clues(ctx, solvetest.Starter(t), board(t)); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v, want a cancellation", err)
		}
	}
}

func TestKeyStaysWithItsHost(t *testing.T) {
	elsewhere := serve(t, says(goodAnswer))
	home := serve(t, responds(308, "", "Location", "/moved"), responds(307, "", "Location", elsewhere.URL))
	home.URL += "?token=" + testKey
	home.clues(t, board(t))
	if header := home.requests()[1].Header; header.Get("Authorization") == "" {
		t.Error("the key did not follow a redirect within its host")
	}
	if header := elsewhere.requests()[0].Header; strings.Contains(fmt.Sprint(header), testKey) {
		t.Errorf("another port got %v", header)
	}
}

func TestKeyIsNeverPrinted(t *testing.T) {
	s := serve(t, says(goodAnswer)).Strategy
	encoded, err := json.Marshal(s)
	printed := fmt.Sprintf("%v %+v %#v %s %d %+v %s",
		s, &s, s, []llm.Strategy{s}, s, codenames.Player{Strategy: s}, encoded)
	if err != nil || strings.Contains(printed, testKey) || !strings.Contains(printed, "tiny") {
		t.Errorf("printed %s, error %v", printed, err)
	}
}
