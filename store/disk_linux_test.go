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
		dir, entries := filepath.Join(disk, "store"), randomRecords(1, 100, 1000)
		s := must(Open(dir, Options{}))
		m := importEntries(ctx, s, "m", entries)
		_, err := s.Import(ctx, "m", sourceOf(randomEntries(2, 7000, 1000)...),
			ImportOptions{Replace: true, NoIndex: true})
		expect(err, ErrDiskFull)
		expectEntries(dir, entries)

		// Single writes fill what is left, and then something else takes every byte.
		want, record := referenceOf(entries), randomRecords(3, 1, 1000)[0]
		extra := record.Vector
		filler := filepath.Join(disk, "filler")
		check(os.WriteFile(filler, make([]byte, 16<<20), 0o666))
		for i := 0; ; i++ {
			record.Word = strconv.Itoa(i)
			if err := m.PutRecord(ctx, recordOf(record)); err != nil {
				expect(err, ErrDiskFull)
				break
			}
			want.putRecords(record)
		}
		_, err = s.Import(ctx, "m", sourceOf(bulkyRecords(1, 1000)...), ImportOptions{Append: true})
		expect(err, ErrDiskFull)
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

func init() {
	roles["drop"] = func(args []string) {
		ctx, disk := context.Background(), args[0]
		if syscall.Mount("tmpfs", disk, "tmpfs", 0, "size=32m,nr_inodes=100") != nil {
			os.Exit(cannotMount)
		}
		dir, entries, fillers := filepath.Join(disk, "store"), randomRecords(1, 20, 4), 0
		fill := func() {
			// These take every byte, and then every inode.
			for range 100 {
				fillers++
				_ = os.WriteFile(filepath.Join(disk, fmt.Sprint("filler", fillers)), make([]byte, 64<<10), 0o666)
			}
		}
		s, reader := must(Open(dir, Options{Exclusive: true})), must(Open(dir, Options{ReadOnly: true}))
		for _, name := range []string{"m", "small", "held"} {
			importEntries(ctx, s, name, entries)
		}
		must(s.Import(ctx, "large", sourceOf(randomEntries(2, 1200, 1000)...), ImportOptions{NoIndex: true}))

		// The disk fills while the writer holds the catalogue.
		hog := filepath.Join(disk, "hog")
		expect(os.WriteFile(hog, make([]byte, 32<<20), 0o666), syscall.ENOSPC)
		check(s.Drop(ctx, "held"))
		expect(errorOf(s.Model("held").Snapshot(ctx)), ErrNoModel)
		check(s.Close())
		expectEntries(dir, entries)
		check(os.Remove(hog))
		expectEntries(dir, entries) // With room again, this recovers the catalogue.

		// Dropping this one frees too little for a commit.
		must(reader.Model("small").Snapshot(ctx))
		expect(os.WriteFile(hog, make([]byte, 32<<20), 0o666), syscall.ENOSPC)
		fill()
		s = must(Open(dir, Options{}))
		check(s.Drop(ctx, "small"))
		expect(s.Drop(ctx, "small"), ErrNoModel)
		expect(errorOf(reader.Model("small").Snapshot(ctx)), ErrNoModel)
		expect(s.Model("m").Delete(ctx, "w1"), ErrDiskFull)
		expectEntries(dir, entries)

		fill()
		check(s.Drop(ctx, "large"))
		check(syscall.Mount("", disk, "", syscall.MS_REMOUNT, "nr_inodes=1000"))
		check(errors.Join(s.Model("m").Delete(ctx, entries[0].Word), s.Close()))
		expectEntries(dir, entries[1:])
		marks := must(filepath.Glob(filepath.Join(dir, "dropped-*")))
		if models := must(reader.Models(ctx)); len(models) != 1 || len(marks) > 0 {
			panic(fmt.Sprint("there are still ", models, marks))
		}
	}

	// Each limit is raised in steps, so that the failure comes at every point that it can.
	roles["limits"] = func(args []string) {
		ctx, dir, entries := context.Background(), args[0], randomRecords(1, 20, 4)
		use := func() error {
			s, err := Open(dir, Options{})
			if err != nil {
				return err
			}
			_, err = s.Import(ctx, "m", sourceOf(entries...), ImportOptions{Append: true})
			if err == nil {
				err = errors.Join(s.Model("m").Compact(ctx), errorOf(s.Model("m").Check(ctx)))
			}
			return errors.Join(err, s.Close())
		}
		check(use())
		useWithin := func(resource int, limit uint64, cause error) (ok bool) {
			var usual syscall.Rlimit
			check(syscall.Getrlimit(resource, &usual))
			check(syscall.Setrlimit(resource, &syscall.Rlimit{Cur: limit, Max: usual.Max}))
			err := use()
			check(syscall.Setrlimit(resource, &usual))
			if err != nil && (errors.Is(err, ErrCorrupt) || !errors.Is(err, cause)) {
				panic(fmt.Sprintf("with a limit of %d: got %v, want %v", limit, err, cause))
			}
			expectEntries(dir, entries)
			return err == nil
		}
		for size := uint64(1 << 10); !useWithin(syscall.RLIMIT_FSIZE, size, syscall.EFBIG); {
			size *= 8
		}
		for files := uint64(5); !useWithin(syscall.RLIMIT_NOFILE, files, syscall.EMFILE); {
			files++
		}
	}
}

func TestDropWorksOnAFullDisk(t *testing.T) { runWithPrivateMounts(t, "drop") }

func TestALimitOfTheSystemIsNotDamage(t *testing.T) {
	t.Parallel()
	if err := asRole(t, "limits", t.TempDir()).Run(); err != nil {
		t.Error(err)
	}
}

func TestFullAndReadOnlyDisk(t *testing.T) { runWithPrivateMounts(t, "small disk") }

func TestAFullDiskIsNotDamage(t *testing.T) { runWithPrivateMounts(t, "few inodes") }

func runWithPrivateMounts(t *testing.T, role string) {
	t.Parallel()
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
		segment         = regexp.MustCompile(`openat\(.*"(.*/segments/[^"]+)", [^)]*O_CREAT`)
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
		} else if m := segment.FindStringSubmatch(line); m != nil {
			unsynced, dirty = append(unsynced, m[1], filepath.Dir(m[1])), true
		} else if m := synced.FindStringSubmatch(line); m != nil {
			unsynced = slices.DeleteFunc(unsynced, func(path string) bool { return path == m[1] })
		} else if commit.MatchString(line) && len(unsynced) == 0 {
			committed, dirty = true, false
			commits++
		} else if removed.MatchString(line) && dirty {
			t.Errorf("a generation is removed before its successor is committed: %s", line)
		} else if m := acknowledgement.FindStringSubmatch(line); m != nil && m[1] != "0" {
			kind := operationAt(must(strconv.Atoi(m[1])) - 1).kind
			if dirty || !committed && kind != "reopen" && kind != "compact" && kind != "rename" {
				t.Errorf("%s was acknowledged without a synced commit after its files; unsynced: %v", kind, unsynced)
			}
			committed = false
		}
	}
	if commits < 20 {
		t.Errorf("only %d commits were traced", commits)
	}
}
