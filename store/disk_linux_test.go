package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

func expect(err, want error) {
	if !errors.Is(err, want) {
		panic(fmt.Sprintf("got %v, want %v", err, want))
	}
}

func expectEntries(dir string, want []Entry) {
	s := must(Open(dir, Options{}))
	defer s.Close()
	if !sameEntries(entriesOf(must(s.Model("m").Snapshot(context.Background()))), want) {
		panic("the model changed")
	}
}

const cannotMount = 77

func init() {
	// This role mounts a small disk of its own, in a mount namespace of its own.
	roles["small disk"] = func(args []string) {
		ctx, disk := context.Background(), args[0]
		if syscall.Mount("tmpfs", disk, "tmpfs", 0, "size=24m") != nil {
			os.Exit(cannotMount)
		}
		dir, entries := filepath.Join(disk, "store"), randomEntries(1, 100, 1000)
		s := must(Open(dir, Options{}))
		m := importEntries(ctx, s, "m", entries)
		_, err := s.Import(ctx, "m", sourceOf(randomEntries(2, 7000, 1000)...),
			ImportOptions{Replace: true, NoIndex: true})
		expect(err, ErrDiskFull)
		expectEntries(dir, entries)

		// Single writes fill what is left, and then something else takes every byte.
		want, extra := referenceOf(entries), randomEntries(3, 1, 1000)[0].Vector
		filler := filepath.Join(disk, "filler")
		check(os.WriteFile(filler, make([]byte, 16<<20), 0o666))
		for i := 0; ; i++ {
			if err := m.Put(ctx, strconv.Itoa(i), extra); err != nil {
				expect(err, ErrDiskFull)
				break
			}
			want.put(strconv.Itoa(i), extra)
		}
		check(s.Close())
		expect(os.WriteFile(filler, make([]byte, 24<<20), 0o666), syscall.ENOSPC)
		s = must(Open(dir, Options{}))
		expect(s.Model("m").Put(ctx, "x", extra), ErrDiskFull)
		expect(s.Model("m").Compact(ctx), ErrDiskFull)
		expectEntries(dir, want.entries())

		check(errors.Join(os.Remove(filler), s.Model("m").Compact(ctx), s.Close()))
		readOnly := func(flag uintptr) { check(syscall.Mount("", disk, "", syscall.MS_REMOUNT|flag, "")) }
		for _, lost := range []string{"", "LOCK", "catalogue/SEAL"} { // No seal is what a killed writer leaves.
			readOnly(0)
			if lost != "" {
				check(os.Remove(filepath.Join(dir, lost)))
			}
			readOnly(syscall.MS_RDONLY)
			expectEntries(dir, want.entries())
			s = must(Open(dir, Options{}))
			expect(s.Model("m").Put(ctx, "x", extra), ErrReadOnly)
			_, err = s.Create(ctx, "n", 2)
			expect(err, ErrReadOnly)
			check(s.Close())
		}
	}
}

func init() {
	// A disk can be full with bytes to spare, when it has no inodes left.
	roles["few inodes"] = func(args []string) {
		ctx, entries := context.Background(), randomEntries(1, 20, 4)
		for inodes := 1; inodes <= 40; inodes++ {
			disk := filepath.Join(args[0], strconv.Itoa(inodes))
			check(os.Mkdir(disk, 0o777))
			if syscall.Mount("tmpfs", disk, "tmpfs", 0, fmt.Sprintf("size=64m,nr_inodes=%d", inodes)) != nil {
				os.Exit(cannotMount)
			}
			fill := func() error {
				s, err := Open(filepath.Join(disk, "store"), Options{})
				if err != nil {
					return err
				}
				_, err = s.Import(ctx, "m", sourceOf(entries...), ImportOptions{Replace: true})
				return errors.Join(err, s.Close())
			}
			if err := fill(); errors.Is(err, ErrCorrupt) || err != nil && !errors.Is(err, ErrDiskFull) {
				panic(fmt.Sprintf("with %d inodes: %v", inodes, err))
			}
			check(syscall.Mount("", disk, "", syscall.MS_REMOUNT, "nr_inodes=1000"))
			check(fill())
			expectEntries(filepath.Join(disk, "store"), entries)
		}
	}
}

func TestFullAndReadOnlyDisk(t *testing.T) { runWithPrivateMounts(t, "small disk") }

func TestAFullDiskIsNotDamage(t *testing.T) { runWithPrivateMounts(t, "few inodes") }

func runWithPrivateMounts(t *testing.T, role string) {
	child := asRole(t, role, t.TempDir())
	child.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNS,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	err := child.Run()
	if child.ProcessState == nil || child.ProcessState.ExitCode() == cannotMount {
		t.Skip("this system allows no private mounts: ", err)
	}
	if err != nil {
		t.Error(err)
	}
}

// A kill leaves the page cache whole, so it cannot show a missing sync. The order
// of the system calls can.
func TestWritesAreSyncedBeforeTheyCount(t *testing.T) {
	strace, err := exec.LookPath("strace")
	if err != nil {
		t.Skip("strace is not installed")
	}
	dir, trace := t.TempDir(), filepath.Join(t.TempDir(), "trace")
	worker := asRole(t, "worker", dir, "0", "30")
	worker.Path = strace
	worker.Args = append([]string{strace, "-fy", "-o", trace, "-e",
		"trace=write,fsync,fdatasync,msync,mmap,openat,unlinkat"}, worker.Args...)
	if err := worker.Run(); err != nil {
		t.Skip("strace cannot trace here: ", err)
	}
	var (
		acknowledgement = regexp.MustCompile(`write\(1<.*>, "(\d+)\\n"`)
		created         = regexp.MustCompile(`openat\(.*"(.*/models/\w+/(?:\d+\.sst|\d+\.vlog))", [^)]*O_CREAT`)
		synced          = regexp.MustCompile(`f(?:data)?sync\(\d+<([^>]*)>`)
		removed         = regexp.MustCompile(`unlinkat\(\d+<.*/models/\w+>, "SEAL"`)
		// Badger syncs its write-ahead log, of twice the memory table's size, through the map.
		commit = regexp.MustCompile(`msync\(0x\w+, 16777216, MS_SYNC`)

		unsynced         []string
		committed, dirty bool
		commits          int
	)
	for line := range strings.Lines(string(must(os.ReadFile(trace)))) {
		if m := created.FindStringSubmatch(line); m != nil {
			generation := filepath.Dir(m[1])
			unsynced = append(unsynced, m[1], filepath.Join(generation, "MANIFEST"),
				generation, filepath.Dir(generation))
			dirty = true
		} else if m := synced.FindStringSubmatch(line); m != nil {
			unsynced = slices.DeleteFunc(unsynced, func(path string) bool { return path == m[1] })
		} else if commit.MatchString(line) && len(unsynced) == 0 {
			committed, dirty = true, false
			commits++
		} else if removed.MatchString(line) && dirty {
			t.Errorf("a generation is removed before its successor is committed: %s", line)
		} else if m := acknowledgement.FindStringSubmatch(line); m != nil && m[1] != "0" {
			kind := operationAt(must(strconv.Atoi(m[1])) - 1).kind
			if dirty || !committed && kind != "reopen" && kind != "compact" {
				t.Errorf("%s was acknowledged without a synced commit after its files; unsynced: %v", kind, unsynced)
			}
			committed = false
		}
	}
	if commits < 20 {
		t.Errorf("only %d commits were traced", commits)
	}
}
