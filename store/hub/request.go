package hub

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/cluedb/cluedb/store/retry"
)

const maxRedirects = 10

// A remoteFile is an address and what is known of its content.
type remoteFile struct {
	address  *url.URL
	checksum string // as in Entry
	size     int64  // 0 if unknown
	onHub    bool   // whether the Hugging Face token may be sent
}

// A fetcher downloads files into one folder.
type fetcher struct {
	Options
	folder string
}

// A response has a body whose read errors are marked for retrying.
type response struct {
	*http.Response
	body io.Reader
}

// request makes one request and, unless its status is a failure, passes the response to handle.
func (f *fetcher) request(
	ctx context.Context, method string, file remoteFile, header http.Header, handle func(response) error,
) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	request, err := http.NewRequestWithContext(ctx, method, file.address.String(), nil)
	if err != nil {
		return err
	}
	request.Header = header
	header.Set("User-Agent", "cluedb")
	header.Set("Accept-Encoding", "identity") // Offsets and checksums count the file's own bytes.
	if file.onHub && f.Token != "" {
		header.Set("Authorization", "Bearer "+f.Token)
	}

	client := *f.Client
	client.CheckRedirect = f.checkRedirect
	timer := func(limit time.Duration, cause string) *time.Timer {
		return time.AfterFunc(limit, func() { cancel(fmt.Errorf("%w: %s %v", ErrTimeout, cause, limit)) })
	}
	connecting := timer(f.ConnectTimeout, "no answer in")
	answer, err := client.Do(request)
	connecting.Stop()
	if err != nil {
		return explainNetwork(ctx, err)
	}
	defer answer.Body.Close()
	if err := checkStatus(answer, file); err != nil {
		return err
	}
	stalled := timer(f.StallTimeout, "no data for")
	defer stalled.Stop()
	return handle(response{answer, &watchedBody{ctx, answer.Body, stalled, f.StallTimeout}})
}

var errRedirect = errors.New("refused a redirect")

func (f *fetcher) checkRedirect(next *http.Request, earlier []*http.Request) error {
	// net/http would pass both on to another port or a subdomain.
	next.Header.Del("Referer")
	if !sameServer(next.URL, earlier[0].URL) {
		next.Header.Del("Authorization")
	}
	switch {
	case len(earlier) > maxRedirects:
		return fmt.Errorf("%w after %d others", errRedirect, maxRedirects)
	case next.URL.Scheme != "https" && (next.URL.Scheme != "http" || earlier[len(earlier)-1].URL.Scheme == "https"):
		return fmt.Errorf("%w to the insecure address %s", errRedirect, display(next.URL))
	case f.Client.CheckRedirect != nil:
		return f.Client.CheckRedirect(next, earlier)
	}
	return nil
}

func sameServer(a, b *url.URL) bool { return a.Scheme == b.Scheme && strings.EqualFold(a.Host, b.Host) }

func checkStatus(answer *http.Response, file remoteFile) error {
	code := answer.StatusCode
	// The server's own wording is left out, as it could repeat a credential.
	status := strings.TrimSpace(fmt.Sprintf("the server answered %d %s", code, http.StatusText(code)))
	switch {
	case code == http.StatusOK, code == http.StatusPartialContent, code == http.StatusNotModified,
		code == http.StatusRequestedRangeNotSatisfiable:
		return nil
	case code == http.StatusNotFound, code == http.StatusGone:
		return fmt.Errorf("%w: %s", ErrNotFound, status)
	case (code == http.StatusUnauthorized || code == http.StatusForbidden) && file.onHub:
		return fmt.Errorf("%w: %s; check the name, and set HF_TOKEN for a private or gated model", ErrDenied, status)
	case code == http.StatusUnauthorized, code == http.StatusForbidden, code == http.StatusProxyAuthRequired:
		return fmt.Errorf("%w: %s", ErrDenied, status)
	case code == http.StatusRequestTimeout, code == http.StatusTooManyRequests, code >= http.StatusInternalServerError:
		return &retry.Error{Err: errors.New(status), Wait: retry.After(answer.Header)}
	}
	return errors.New(status)
}

// explainNetwork marks a failure as temporary, unless a retry cannot help.
func explainNetwork(ctx context.Context, err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err // Its text has the whole address, with any secret.
	}
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	lookup, _ := errors.AsType[*net.DNSError](err)
	switch {
	case ctx.Err() != nil:
		err = context.Cause(ctx)
	case lookup != nil && lookup.IsNotFound:
		return fmt.Errorf("%w; check the address and the network, or set HTTPS_PROXY", err)
	case untrusted, errors.Is(err, errRedirect), errors.Is(err, http.ErrSchemeMismatch):
		return err
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF):
		err = errClosedEarly
	}
	return &retry.Error{Err: err}
}

var errClosedEarly = errors.New("the connection closed early")

// A watchedBody runs a timer while it waits for bytes.
type watchedBody struct {
	ctx     context.Context
	body    io.Reader
	timer   *time.Timer
	timeout time.Duration
}

func (b *watchedBody) Read(p []byte) (int, error) {
	b.timer.Reset(b.timeout)
	n, err := b.body.Read(p)
	b.timer.Stop()
	if err != nil && !errors.Is(err, io.EOF) {
		err = explainNetwork(b.ctx, err)
	}
	return n, err
}

// withRetries repeats try while it fails temporarily. try returns how many bytes have arrived.
func (f *fetcher) withRetries(ctx context.Context, file remoteFile, try func() (int64, error)) error {
	policy := retry.Policy{Attempts: f.Attempts, FirstPause: f.RetryWait, MaxWait: 5 * time.Minute}
	err := policy.Do(ctx, try)
	switch temporary, ok := errors.AsType[*retry.Error](err); {
	case err == nil, errors.Is(err, ctx.Err()):
		return err
	case ok && temporary.Wait > policy.MaxWait:
		err = fmt.Errorf("%w, and asks to try again in %v", err, temporary.Wait.Round(time.Second))
	case ok:
		err = fmt.Errorf("%w (gave up after %d tries)", err, f.Attempts)
	}
	return fmt.Errorf("downloading %s: %w", display(file.address), err)
}
