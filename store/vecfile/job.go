package vecfile

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
)

// A job is the state that the layers of one Reader share, from the file through
// its containers to the decoder.
type job struct {
	ctx    context.Context
	cancel context.CancelFunc
	meter  meter

	member       string // Options.Member, until a layer uses it
	promisedRows int64  // from a header that may be wrong; -1 if there is none
	unpackers    []*unpacker
	warnings     []string
	cleanups     []func() error
}

func newJob(ctx context.Context, opts Options) *job {
	j := &job{member: opts.Member, promisedRows: -1}
	j.ctx, j.cancel = context.WithCancel(ctx)
	j.meter.progress, j.meter.total = opts.Progress, -1
	return j
}

func (j *job) warn(format string, args ...any) {
	j.warnings = append(j.warnings, fmt.Sprintf(format, args...))
}

func (j *job) takeMember() string {
	member := j.member
	j.member = ""
	return member
}

func (j *job) onClose(cleanup func() error) {
	j.cleanups = append(j.cleanups, cleanup)
}

func (j *job) close() error {
	j.cancel()
	var err error
	for _, cleanup := range slices.Backward(j.cleanups) {
		err = errors.Join(err, cleanup())
	}
	j.cleanups = nil
	return err
}

// verifyChecksums reads each compressed layer to its end, where its checksum
// is, since some formats are complete before that.
func (j *job) verifyChecksums() error {
	for _, layer := range slices.Backward(j.unpackers) {
		if _, err := io.Copy(io.Discard, layer); err != nil {
			return err
		}
	}
	return nil
}
