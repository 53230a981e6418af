package hub

import (
	"cmp"
	"context"
	"crypto/md5"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/cluedb/cluedb/store/atomicfile"
	"github.com/cluedb/cluedb/store/retry"
)

// maxFileBytes stops an endless answer before it fills a large disk.
const maxFileBytes = 64 << 30

// A version identifies the content that is arriving, or has arrived. It is saved beside the file for the next process.
type version struct {
	Validator string `json:"validator"` // a strong ETag or a date; "" if there is none
	Checksum  string `json:"checksum"`
	Size      int64  `json:"size"`  // -1 if unknown
	Whole     bool   `json:"whole"` // whether the file under the final name is this version
}

// A transfer is the download of one file. The bytes collect in a partial file,
// which takes the final name once it is verified.
type transfer struct {
	*fetcher
	file     remoteFile
	path     string
	version  version
	received int64 // the bytes in the partial file
}

// fetch downloads file, unless the folder has it already, and returns its path.
func (f *fetcher) fetch(ctx context.Context, file remoteFile) (string, error) {
	t := &transfer{fetcher: f, file: file, path: filepath.Join(f.folder, localName(file.address))}
	saved, err := os.ReadFile(t.versionPath())
	if err != nil || json.Unmarshal(saved, &t.version) != nil ||
		file.checksum != "" && file.checksum != t.version.Checksum {
		t.version = version{} // Nothing is resumed.
	}
	if file.checksum != "" && verify(ctx, t.path, file.checksum) == nil {
		return t.path, nil
	}
	return t.path, f.withRetries(ctx, file, func() (int64, error) {
		err := t.try(ctx)
		return t.received, err
	})
}

func (t *transfer) partialPath() string { return t.path + ".part" }
func (t *transfer) versionPath() string { return t.path + ".version" }

func (t *transfer) try(ctx context.Context) error {
	header, validator := http.Header{}, t.version.Validator
	t.received = 0
	partial, _ := os.Stat(t.partialPath())
	whole, _ := os.Stat(t.path)
	haveWhole := t.version.Whole && whole != nil && validator != "" && whole.Size() == t.version.Size &&
		t.file.checksum == ""
	switch {
	case haveWhole && strings.HasPrefix(validator, `"`):
		header.Set("If-None-Match", validator)
	case haveWhole:
		header.Set("If-Modified-Since", validator)
	case partial != nil && partial.Size() > 0 && (validator != "" || t.version.Checksum != ""):
		t.received = partial.Size()
		header.Set("Range", fmt.Sprintf("bytes=%d-", t.received))
		if validator != "" {
			header.Set("If-Range", validator)
		}
	}

	return t.request(ctx, http.MethodGet, t.file, header, func(answer response) error {
		switch code := answer.StatusCode; {
		case code == http.StatusNotModified && haveWhole:
			return nil
		case code == http.StatusRequestedRangeNotSatisfiable && t.received > 0 && t.received == t.version.Size:
			return t.finish(ctx, true)
		case code == http.StatusOK:
			if err := t.begin(answer); err != nil {
				return err
			}
		case code != http.StatusPartialContent || !t.continues(answer):
			return errors.Join(&retry.Error{Err: errors.New("the server sent the wrong part of the file")}, t.discard())
		}
		resumed := t.received > 0
		if err := t.receive(answer.body); err != nil {
			return err
		}
		return t.finish(ctx, resumed)
	})
}

func validatorOf(answer response) string {
	if tag := answer.Header.Get("ETag"); strings.HasPrefix(tag, `"`) {
		return tag
	}
	return answer.Header.Get("Last-Modified")
}

// begin starts the file from its first byte.
func (t *transfer) begin(answer response) error {
	if err := t.discard(); err != nil {
		return err
	}
	t.version = version{Validator: validatorOf(answer), Checksum: t.file.checksum, Size: answer.ContentLength}
	if t.file.onHub && t.file.checksum == "" {
		t.version.Checksum = hubChecksum(t.file.address, answer.Response)
	}
	if t.file.size > 0 && t.version.Size >= 0 && t.version.Size != t.file.size {
		return fmt.Errorf("%w: the server offers %d bytes, but the published file has %d",
			ErrChecksum, t.version.Size, t.file.size)
	}
	if t.version.Size > maxFileBytes {
		return tooLargeError(maxFileBytes)
	}
	return t.saveVersion()
}

func (t *transfer) saveVersion() error {
	return atomicfile.Write(t.versionPath(), func(w io.Writer) error { return json.NewEncoder(w).Encode(t.version) })
}

// continues reports whether answer is the rest of the partial file. Not every server honours If-Range.
func (t *transfer) continues(answer response) bool {
	var first, last, size int64
	if _, err := fmt.Sscanf(answer.Header.Get("Content-Range"), "bytes %d-%d/%d", &first, &last, &size); err != nil {
		return false
	}
	if t.version.Size < 0 {
		t.version.Size = size
	}
	return t.received > 0 && first == t.received && size == t.version.Size &&
		cmp.Or(validatorOf(answer), t.version.Validator) == t.version.Validator
}

func (t *transfer) receive(body io.Reader) error {
	partial, err := os.OpenFile(t.partialPath(), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	defer partial.Close()
	limit := cmp.Or(t.file.size, maxFileBytes)
	for buffer := make([]byte, 256<<10); ; {
		n, readErr := body.Read(buffer)
		if _, err := partial.Write(buffer[:n]); err != nil {
			return err
		}
		t.received += int64(n)
		if t.received > limit {
			return errors.Join(tooLargeError(limit), partial.Close(), t.discard())
		}
		if t.Progress != nil {
			t.Progress(t.received, cmp.Or(t.file.size, t.version.Size))
		}
		switch {
		case readErr == nil:
		case !errors.Is(readErr, io.EOF):
			return readErr
		case t.received < t.version.Size:
			return &retry.Error{Err: errClosedEarly}
		default:
			return partial.Sync()
		}
	}
}

func tooLargeError(limit int64) error {
	return fmt.Errorf("the file is larger than the limit of %s", humanize.IBytes(uint64(limit)))
}

// finish verifies the partial file and gives it its name.
func (t *transfer) finish(ctx context.Context, resumed bool) error {
	err := verify(ctx, t.partialPath(), t.version.Checksum)
	if errors.Is(err, ErrChecksum) {
		if resumed {
			err = &retry.Error{Err: err} // The fault may be in the older bytes.
		}
		return errors.Join(err, t.discard())
	}
	if err != nil {
		return err
	}
	if err := os.Rename(t.partialPath(), t.path); err != nil {
		return err
	}
	t.version.Size, t.version.Whole = t.received, true
	return t.saveVersion()
}

// discard forgets what has arrived. An older whole file stays until it is
// replaced, since another process may be about to read it.
func (t *transfer) discard() error {
	t.received, t.version = 0, version{}
	for _, path := range []string{t.versionPath(), t.partialPath()} {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// verify checks the file at path against checksum, unless that is "".
func verify(ctx context.Context, path, checksum string) error {
	algorithm, want, ok := strings.Cut(checksum, ":")
	if !ok {
		return nil
	}
	hash := sha256.New()
	if algorithm == "md5" {
		hash = md5.New()
	}
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	for err == nil {
		err = ctx.Err()
		if err == nil {
			_, err = io.CopyN(hash, f, 16<<20)
		}
	}
	if !errors.Is(err, io.EOF) {
		return err
	}
	if got := hex.EncodeToString(hash.Sum(nil)); got != want {
		return fmt.Errorf("%w: the file's %s is %s, but %s was published", ErrChecksum, algorithm, got, want)
	}
	return nil
}
