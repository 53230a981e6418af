package llm

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/cluedb/cluedb/store/retry"
)

const maxResponseBytes = 1 << 20

// A client sends the requests of one conversation.
type client struct {
	Strategy
	address *url.URL
}

func (s Strategy) newClient() (client, error) {
	address, err := s.endpoint()
	if err == nil && (s.Timeout < 0 || s.Attempts < 0) {
		err = fmt.Errorf("%w: its time-out and attempts cannot be negative", ErrNotConfigured)
	}
	s.Timeout, s.Attempts = cmp.Or(s.Timeout, time.Minute), cmp.Or(s.Attempts, 3)
	return client{s, address}, err
}

// A refusal is a response with a status other than 200.
type refusal struct {
	status int
	reason string
	wait   time.Duration
}

func (r *refusal) Error() string {
	text := strings.TrimSpace(fmt.Sprintf("HTTP %d %s", r.status, http.StatusText(r.status)))
	if r.reason != "" {
		text += ": " + r.reason
	}
	if r.wait > 0 {
		text += fmt.Sprintf(" (it asks to wait %v)", r.wait.Round(time.Second))
	}
	return text
}

// send returns the body of the response, and retries temporary failures.
func (c client) send(ctx context.Context, request any) ([]byte, error) {
	body, err := json.Marshal(request)
	if err != nil {
		return nil, err
	}
	var response []byte
	policy := retry.Policy{Attempts: c.Attempts, FirstPause: 250 * time.Millisecond, MaxWait: time.Minute}
	err = policy.Do(ctx, func() (_ int64, err error) {
		response, err = c.post(ctx, body)
		return 0, err
	})
	if err != nil && ctx.Err() == nil {
		return nil, fmt.Errorf("%w: %s: %w", ErrRequest, c.address.Host, err)
	}
	return response, err
}

func (c client) post(ctx context.Context, body []byte) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.address.String(), bytes.NewReader(body))
	if err != nil {
		return nil, c.explain(ctx, err)
	}
	request.Header.Set("Content-Type", "application/json")
	if key := strings.TrimSpace(c.Key); key != "" {
		request.Header.Set("Authorization", "Bearer "+key)
	}
	response, err := (&http.Client{CheckRedirect: checkRedirect}).Do(request)
	if err != nil {
		return nil, c.explain(ctx, err)
	}
	defer response.Body.Close()
	content, err := io.ReadAll(io.LimitReader(response.Body, maxResponseBytes+1))
	switch {
	case response.StatusCode != http.StatusOK:
		refused := &refusal{response.StatusCode, c.excerpt(reasonIn(content)), retry.After(response.Header)}
		if refused.status == http.StatusTooManyRequests || refused.status >= 500 {
			return nil, &retry.Error{Err: refused, Wait: refused.wait}
		}
		return nil, refused
	case err != nil:
		return nil, c.explain(ctx, err)
	case len(content) > maxResponseBytes:
		return nil, fmt.Errorf("the response is larger than %d MiB", maxResponseBytes>>20)
	}
	return content, nil
}

// explain rewrites a network error, whose text could leak the key through the URL or the server's bytes.
func (c client) explain(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return fmt.Errorf("timed out after %v", c.Timeout) // Not retried: a slow model stays slow.
	}
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		err = wrapper.Err
	}
	return &retry.Error{Err: errors.New(c.excerpt(err.Error()))}
}

// checkRedirect drops the key on a redirect to another server. net/http would send it to other ports and subdomains.
func checkRedirect(next *http.Request, earlier []*http.Request) error {
	const maxRedirects = 5
	if len(earlier) > maxRedirects {
		return errors.New("too many redirects")
	}
	if first := earlier[0].URL; next.URL.Scheme != first.Scheme || next.URL.Host != first.Host {
		next.Header.Del("Authorization")
		next.Header.Del("Referer")
	}
	return nil
}

// reasonIn finds the message in the two usual shapes of an error's body.
func reasonIn(body []byte) string {
	var nested struct{ Error struct{ Message string } }
	if json.Unmarshal(body, &nested) == nil {
		return nested.Error.Message
	}
	var flat struct{ Error string }
	_ = json.Unmarshal(body, &flat) // Any other body gives no reason.
	return flat.Error
}
