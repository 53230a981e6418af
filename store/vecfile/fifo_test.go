//go:build unix

package vecfile

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"
)

func TestWritingToANamedPipe(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pipe")
	if err := unix.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	done := make(chan error)
	go func() {
		_, err := WriteFile(t.Context(), path, CSV, pets)
		done <- err
	}()
	content, _ := os.ReadFile(path)
	read(t, string(content), Options{}).want(t, pets, "")
	if err := <-done; err != nil {
		t.Error(err)
	}
	if info, err := os.Stat(path); err != nil || info.Mode().IsRegular() {
		t.Errorf("the pipe was replaced: %v", err)
	}
}

func TestNamedPipe(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pipe")
	if err := unix.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	go func() { _ = os.WriteFile(path, []byte(files{"v": petsText}.zipped()), 0) }()
	drain(Open(t.Context(), path, Options{})).want(t, pets, "")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	drain(Open(ctx, path, Options{})).wantError(t, context.Canceled, "")
}
