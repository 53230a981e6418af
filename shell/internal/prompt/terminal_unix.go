//go:build unix

package prompt

import (
	"os"
	"os/signal"
	"syscall"
	"time"
)

// canEdit reports whether go-prompt can start: it panics without /dev/tty.
func canEdit() bool {
	tty, err := os.Open("/dev/tty")
	if err != nil {
		return false
	}
	tty.Close()
	return true
}

// suspend stops the job as the terminal would, and returns when it is resumed.
func suspend() {
	resumed := make(chan os.Signal, 1)
	signal.Notify(resumed, syscall.SIGCONT)
	defer signal.Stop(resumed)
	if err := syscall.Kill(0, syscall.SIGTSTP); err != nil {
		return
	}
	select {
	case <-resumed:
	case <-time.After(200 * time.Millisecond): // with no shell to resume it, a job is not stopped
	}
}
