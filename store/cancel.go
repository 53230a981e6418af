package store

import (
	"context"
	"io"
)

// inSteps passes p to transfer a part at a time, and stops once ctx is done.
func inSteps(ctx context.Context, p []byte, transfer func(part []byte, offset int) (int, error)) (done int, err error) {
	const step = 4 << 20
	for n := 0; done < len(p) && err == nil; done += n {
		if n, err = 0, ctx.Err(); err == nil {
			n, err = transfer(p[done:min(done+step, len(p))], done)
		}
	}
	return done, err
}

type cancellableWriter struct {
	ctx context.Context
	w   io.Writer
}

func (c cancellableWriter) Write(p []byte) (int, error) {
	return inSteps(c.ctx, p, func(part []byte, _ int) (int, error) { return c.w.Write(part) })
}

type cancellableReaderAt struct {
	ctx context.Context
	r   io.ReaderAt
}

func (c cancellableReaderAt) ReadAt(p []byte, from int64) (int, error) {
	return inSteps(c.ctx, p, func(part []byte, offset int) (int, error) { return c.r.ReadAt(part, from+int64(offset)) })
}
