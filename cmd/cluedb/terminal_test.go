//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"reflect"
	"strings"
	"syscall"
	"testing"

	"github.com/creack/pty"
	"golang.org/x/term"
)

const (
	// ready is what the prompt writes once it listens for keys.
	ready = "\x1b[?2004h"

	up, left                   = "\x1b[A", "\x1b[D"
	ctrlC, ctrlD, ctrlR, ctrlZ = "\x03", "\x04", "\x12", "\x1a"
)

// A terminal is a pseudo-terminal with a program running in it.
type terminal struct {
	*transcript
	cmd       *exec.Cmd
	keyboard  *os.File
	tty       *os.File
	firstMode *term.State
}

var window = pty.Winsize{Rows: 24, Cols: 80}

func inTerminal(t *testing.T, cmd *exec.Cmd, size pty.Winsize) *terminal {
	keyboard, tty, err := pty.Open()
	must(t, err)
	t.Cleanup(func() { tty.Close(); keyboard.Close() })
	must(t, pty.Setsize(keyboard, &size))
	cmd.Stdin, cmd.Stderr = tty, tty
	if cmd.Stdout == nil {
		cmd.Stdout = tty
	}
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	}
	s := &terminal{transcript: record(t, keyboard), cmd: cmd, keyboard: keyboard, tty: tty}
	s.firstMode = s.mode()
	must(t, cmd.Start())
	return s
}

// prompt starts cluedb with JSON output, which no echo can be mistaken for.
func (h home) prompt(args ...string) *terminal {
	s := inTerminal(h.t, h.command(append(args, "--format", "json")...), window)
	s.expect(ready)
	return s
}

func (s *terminal) mode() *term.State {
	mode, err := term.GetState(int(s.keyboard.Fd()))
	must(s.t, err)
	return mode
}

// press types keys, and waits for what they should bring.
func (s *terminal) press(keys string, expected ...string) string {
	s.t.Helper()
	_, err := s.keyboard.WriteString(keys)
	must(s.t, err)
	return s.expect(expected...)
}

func (s *terminal) isRestored() {
	s.t.Helper()
	if !reflect.DeepEqual(s.mode(), s.firstMode) {
		s.t.Error("the terminal's mode is not restored")
	}
}

func (s *terminal) ends(code int) {
	s.t.Helper()
	if got := exitCode(s.cmd.Wait()); got != code {
		s.t.Errorf("exit code %d, want %d", got, code)
	}
	s.isRestored()
}

func (s *terminal) leave() {
	s.t.Helper()
	s.press(ctrlD)
	s.ends(0)
}

func word(w string) string { return `"word":"` + w + `"` }

func pasted(text string) string { return "\x1b[200~" + text + "\x1b[201~" }

func TestPromptShowsBannerAndModel(t *testing.T) {
	s := inTerminal(t, newHome(t).command(), window)
	s.expect("NEAR king - man + woman", ready, "tiny> ")
	s.press("NEAR kng\r", "error:", "^^^", "did you mean king", ready)
	s.press("CREATE MODEL other DIMENSIONS 2\r", ready, "other> ")
	s.press("exit\r")
	s.ends(0)
}

func TestInteractiveFlag(t *testing.T) {
	h := newHome(t)
	s := inTerminal(t, h.command("-i", "GET king"), window)
	s.expect("1.0000", ready)
	s.leave()
	inTerminal(t, h.command("GET king"), window).ends(0)
}

func TestCompletion(t *testing.T) {
	s := newHome(t).prompt()
	s.press("NEA", "NEAR")
	s.press("\t")
	s.press(left+"\x05 qu", "queen")
	s.press("\t\r", word("woman"), ready)
	s.press("GET ki", "king", "kitten")
	s.press("\t\t\r", word("kitten"), ready)
	s.leave()
}

func TestEditing(t *testing.T) {
	s := newHome(t).prompt()
	s.press("GET xman"+left+left+left+left+ctrlD+"wo\x1b[99~\r", word("woman"), ready)
	s.press("king\x1bbGET \r", word("king"), ready)
	s.press("GET qu", "queen")
	must(t, pty.Setsize(s.keyboard, &pty.Winsize{Rows: 10, Cols: 30}))
	s.press("een\r", word("queen"), ready)
	s.leave()
}

func TestHistory(t *testing.T) {
	h := newHome(t)
	s := h.prompt()
	s.press("GET -- which?\r", ready, "...> ")
	s.press("queen\r", word("queen"), ready)
	s.press("GET man\r", word("man"), ready)
	s.leave()

	s = h.prompt()
	s.press(up+up+"\r", word("queen"), ready)
	s.press("MAN"+ctrlR+"\r", word("man"), ready)
	s.leave()

	s = h.prompt("--db", ":memory:")
	s.press(up+"SHOW MODELS\r", `{"rows":`, ready)
	s.leave()
	if kept, _ := os.ReadFile(h.path("db/history")); strings.Contains(string(kept), "SHOW") {
		t.Errorf("kept the history of a store in memory: %s", kept)
	}
}

func TestWaysOutOfAStatement(t *testing.T) {
	s := newHome(t).prompt()
	s.press("CLUE FOR (king,\r", ready, "...> ")
	s.press("queen"+ctrlC, "^C", ready, "tiny> ")
	s.press("CLUE FOR (king,\r", ready, "...> ")
	s.press(";\r", `{"error":`, ready, "tiny> ")
	s.press("GET man\r", word("man"), ready)
	s.leave()
}

func TestPaste(t *testing.T) {
	s := newHome(t).prompt()
	const script = "NEAR\tking\r\rLIMIT 1\rGET kitten"
	for _, keys := range []string{pasted(script + "\r"), pasted(script) + "\r", script + "\r"} {
		if output := s.press(keys, `{"rows":`, "\n"); strings.Count(output, `"word"`) != 1 {
			t.Errorf("%q: LIMIT did not continue the statement: %q", keys, output)
		}
		s.expect(word("kitten"), ready)
	}
	s.press(pasted("GET king\r\rGET kng\rDELETE man\r"), `"line":3`, ready)
	s.press(pasted("GET wo")+"man\r", word("woman"), ready)
	s.press("GET man\r", word("man"), ready)
	s.leave()
}

func TestInterruptCancelsTheStatement(t *testing.T) {
	h := newHome(t)
	must(t, syscall.Mkfifo(h.path("endless.txt"), 0o600))
	go func() {
		fifo, err := os.OpenFile(h.path("endless.txt"), os.O_WRONLY, 0)
		for i := 0; err == nil; i++ {
			_, err = fmt.Fprintf(fifo, "word%d 1 2 3\n", i)
		}
		fifo.Close()
	}()
	s := h.prompt()
	s.press("IMPORT 'endless.txt' AS endless\r", "reading") // the progress bar
	s.press(ctrlC, `{"error":`, ready, "tiny> ")
	s.press("GET man\r", word("man"), ready)
	s.leave()
}

func TestTerminationRestoresTheTerminal(t *testing.T) {
	s := newHome(t).prompt()
	s.press("DELETE king", "DELETE king")
	must(t, s.cmd.Process.Signal(syscall.SIGTERM))
	if output := s.expect("\x1b[?2004l"); strings.Contains(output, "rows") {
		t.Errorf("ran the unfinished line: %q", output)
	}
	s.ends(128 + int(syscall.SIGTERM))
}

func TestSuspend(t *testing.T) {
	const job = "cluedb --model tiny --format json; echo stopped; read line; fg"
	s := inTerminal(t, newHome(t).program("sh", "-m", "-c", job), window)
	s.expect(ready)
	s.press("GET wo"+ctrlZ, "stopped\r\n")
	s.isRestored()
	s.press("\n", ready, "GET wo")
	s.press("man\r", word("woman"), ready)
	s.leave()
}

func TestOddSizes(t *testing.T) {
	h := newHome(t)
	for _, size := range []pty.Winsize{{}, {Rows: 2, Cols: 3}, {Rows: 24, Cols: 12}} {
		s := inTerminal(t, h.command("--format", "json"), size)
		s.expect(ready)
		s.press("\x1b[Z\x1b[Z"+ctrlC, ready) // Shift-Tab goes to the end of a menu
		s.press("GET man\r", word("man"), ready)
		s.leave()
	}
}

func TestPlainPrompt(t *testing.T) {
	h := newHome(t)
	dumb, detached := h.command(), h.command()
	dumb.Env = append(dumb.Env, "TERM=dumb", "NO_COLOR=")
	detached.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // so it has no /dev/tty
	for _, cmd := range []*exec.Cmd{dumb, detached} {
		s := inTerminal(t, cmd, window)
		s.expect("tiny> ")
		s.press("GET\n", "...> ")
		s.press("man\n", "1.0000", "tiny> ")
		s.leave()
		if strings.Contains(s.all, "\x1b") {
			t.Errorf("escape sequences in %q", s.all)
		}
	}
}

func TestPromptWithOutputRedirected(t *testing.T) {
	var results strings.Builder
	cmd := newHome(t).command("--format", "csv")
	cmd.Stdout = &results
	s := inTerminal(t, cmd, window)
	s.expect(ready, "tiny> ")
	s.press("GET man\r", ready)
	s.leave()
	if got := results.String(); !strings.HasPrefix(got, "word,rank,vector") || strings.Count(got, "\n") != 2 {
		t.Errorf("standard output is %q", got)
	}
}

func TestColour(t *testing.T) {
	h := newHome(t)
	for noColour, want := range map[string]bool{"": true, "1": false} {
		cmd := h.command("GET man; GET mn")
		cmd.Env = append(cmd.Env, "NO_COLOR="+noColour)
		s := inTerminal(t, cmd, window)
		if output := s.expect("did you mean"); strings.Contains(output, "\x1b[") != want {
			t.Errorf("with NO_COLOR=%s: %q", noColour, output)
		}
		s.ends(1)
	}
}
