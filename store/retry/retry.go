// Package retry repeats HTTP requests that fail for a temporary reason. Downloads and the LLM client share it.
package retry

import (
	"context"
	"errors"
	"net/http"
	"strconv"
	"time"

	"github.com/cenkalti/backoff/v5"
)

// An Error marks a failure as temporary.
type Error struct {
	Err  error
	Wait time.Duration // the shortest pause that the server asks for
}

func (e *Error) Error() string { return e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

// After returns the pause that a Retry-After header asks for, or 0.
func After(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil || errors.Is(err, strconv.ErrRange) {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(value); err == nil {
		return max(time.Until(date), 0)
	}
	return 0
}

// A Policy says when to try again.
type Policy struct {
	Attempts   int           // the most failures in a row without progress
	FirstPause time.Duration // each later pause doubles, with jitter
	MaxWait    time.Duration // an Error that asks for a longer pause is final
}

// Do calls try until it succeeds, fails with other than an [*Error], or exhausts the policy. It returns the last error,
// or that of ctx. A try that reports more progress than any before it resets the count of attempts, so that a long
// download survives a poor connection.
func (p Policy) Do(ctx context.Context, try func() (progress int64, err error)) error {
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval, pauses.Multiplier = p.FirstPause, 2
	pauses.Reset()
	var furthest int64
	for failures := 1; ; failures++ {
		progress, err := try()
		if progress > furthest {
			furthest, failures = progress, 1
			pauses.Reset()
		}
		if err != nil && ctx.Err() != nil {
			return ctx.Err()
		}
		temporary, ok := errors.AsType[*Error](err)
		if !ok || temporary.Wait > p.MaxWait || failures >= p.Attempts {
			return err
		}
		select {
		case <-time.After(max(pauses.NextBackOff(), temporary.Wait)):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
