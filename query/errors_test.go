package query

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/query/internal/wordmap"
	"github.com/cluedb/cluedb/solve/llm"
	"github.com/cluedb/cluedb/store"
	"github.com/cluedb/cluedb/store/vecfile"
)

// mustFail runs a statement that must fail with the given code, and returns its error.
func mustFail(t *testing.T, s *Session, statement, code string) *Error {
	t.Helper()
	_, err := s.Exec(t.Context(), statement)
	e, ok := errors.AsType[*Error](err)
	if !ok || e.Code != code {
		t.Fatalf("%.80s: got %#v, want code %s", statement, err, code)
	}
	return e
}

func TestLimits(t *testing.T) {
	doubling := "SELECT word AS c0"
	for i := range 64 {
		doubling += fmt.Sprintf(", c%d || c%d AS c%d", i, i, i+1)
	}
	s := toySession(t)
	for _, statement := range []string{
		"GET " + strings.Repeat("a", maxStatementBytes),
		"NEAR " + strings.Repeat("(", 1e6),
		"SELECT " + strings.Repeat("(", 1e6),
		"SELECT " + strings.Repeat("NOT ", 1e5),
		"SELECT " + strings.Repeat("abs(", 1e5),
		"SELECT 1" + strings.Repeat("+1", 1e6),
		"SELECT 1" + strings.Repeat(",1", 1000),
		"SELECT 1 ORDER BY 1" + strings.Repeat(",1", 99),
		"SELECT 1 WHERE word IN (" + strings.Repeat("a,", syntax.MaxList+1) + ")",
		"NEAR cat" + strings.Repeat("+cat", syntax.MaxTerms),
		"CLUSTER (" + strings.Repeat("cat,", stmt.MaxWords+1) + ")",
		"PLOT CLUSTER (" + strings.Repeat("cat,", wordmap.MaxWords+1) + ")",
		doubling,
	} {
		_ = mustFail(t, s, statement, CodeLimit)
	}
}

func TestErrorsKeepTheirCauses(t *testing.T) {
	inScratchFolder(t)
	s := toySession(t)
	for _, c := range []struct {
		statement, code string
		cause           error
	}{
		{"GET unicorn", CodeUnknownWord, store.ErrNotFound},
		{"USE other", CodeUnknownModel, store.ErrNoModel},
		{"IMPORT vectors.txt AS toy", CodeModelExists, store.ErrModelExists},
		{"NEAR [1]", CodeInvalid, store.ErrDimensions},
		{"NEAR nothing", CodeInvalid, store.ErrZeroVector},
		{"IMPORT missing.txt AS other", CodeFile, os.ErrNotExist},
		{"IMPORT ragged.txt AS other", CodeFile, vecfile.ErrMalformed},
		{"RESTORE FROM words.txt", CodeCorrupt, store.ErrCorrupt},
	} {
		if err := mustFail(t, s, c.statement, c.code); !errors.Is(err, c.cause) {
			t.Errorf("%s: %v is not %v", c.statement, err.Err, c.cause)
		}
	}
}

func TestASlowEndpointIsNoCancelling(t *testing.T) {
	if got := Classify(errors.Join(llm.ErrRequest, context.DeadlineExceeded)).Code; got != CodeNetwork {
		t.Errorf("the code is %s", got)
	}
}

func TestOtherEncodingsAreNamed(t *testing.T) {
	s := toySession(t)
	for statement, code := range map[string]string{"GET caf\xE9": CodeUnknownWord, "NEAR \x91a b\x92": CodeSyntax, "G\x00E\x00T\x00": CodeSyntax} {
		if err := mustFail(t, s, statement, code); !strings.Contains(err.Message, "not UTF-8") {
			t.Errorf("%q: %s", statement, err.Message)
		}
	}
	exec(t, s, "INSERT caf\xE9 AS café; GET caf\xE9")
}

// installToy stands in for the built-in model.
func installToy(ctx context.Context, st *store.Store, replace bool) error {
	rows := must(vecfile.Open(ctx, filepath.Join(sampleFiles, "vectors.txt"), vecfile.Options{}))
	defer rows.Close()
	_, err := st.Import(ctx, stmt.Starter, rows, store.ImportOptions{Replace: replace})
	return err
}

func TestFailuresOfTheStore(t *testing.T) {
	for cause, code := range map[error]string{store.ErrBusy: CodeBusy, store.ErrReadOnly: CodeReadOnly, store.ErrDiskFull: CodeDiskFull} {
		var s *Session
		s = newSession(t, Options{Starter: func(ctx context.Context, st *store.Store, replace bool) error {
			if st == storeOf(s) {
				return cause
			}
			return installToy(ctx, st, replace)
		}})
		if _ = mustFail(t, s, "PULL starter", code); code == CodeBusy {
			continue
		}
		// A store that cannot take the built-in model does not keep it from answering.
		if r := exec(t, s, "NEAR cat"); len(r.Rows) == 0 || len(r.Warnings) != 1 {
			t.Errorf("%v: got %v with the warnings %q", cause, r.Rows, r.Warnings)
		}
		_ = mustFail(t, s, "DELETE cat", CodeReadOnly)
	}
}

func TestPanicIsAnInternalError(t *testing.T) {
	s := newSession(t, Options{Starter: func(context.Context, *store.Store, bool) error { panic("fault") }})
	_ = mustFail(t, s, "NEAR cat", CodeInternal)
	exec(t, s, "HELP")
}

func TestStarterComesBack(t *testing.T) {
	s := newSession(t, Options{Starter: installToy})
	exec(t, s, "DELETE cat; PULL starter; DELETE cat; DROP MODEL starter; GET cat")
}

// A countdown is a context that is cancelled when it has been asked often enough.
type countdown struct {
	context.Context
	cancel func()
	left   atomic.Int64
}

func (c *countdown) Err() error {
	if c.left.Add(-1) < 0 {
		c.cancel()
	}
	return c.Context.Err()
}

// Each statement is cancelled later and later, until it gets through.
func TestCancellingChangesNothing(t *testing.T) {
	inScratchFolder(t)
	s := sessionIn(t, t.TempDir(), Options{})
	exec(t, s, "IMPORT vectors.txt AS toy; BACKUP TO backup; DELETE tree; EXPORT toy TO out.csv")
	state := func() string {
		return fmt.Sprint(s.Model(), exec(t, s, "SHOW MODELS").Rows, exec(t, s, "SELECT *, vector FROM toy").Rows,
			must(filepath.Glob("*")), string(must(os.ReadFile("out.csv"))))
	}
	for _, statement := range []string{
		"INSERT new AS cat, dog [1 2 3 4 5]", "DELETE cat, new", "EXPORT toy TO out.csv", "COMPACT", "REINDEX", "BACKUP TO again",
		"NEAR king WHERE rank > 2", "SELECT DISTINCT length ORDER BY 1", "SELECT count(*)", "EVALUATE ANALOGIES analogies.txt",
		"RESTORE FROM backup", "IMPORT vectors.txt AS toy LIMIT 9 REPLACE", "IMPORT vectors.txt AS other",
		"CREATE MODEL empty DIMENSIONS 2", "DROP MODEL other",
	} {
		before := state()
		for looks := int64(0); ; looks += 1 + looks/4 {
			ctx := new(countdown)
			ctx.Context, ctx.cancel = context.WithCancel(t.Context())
			ctx.left.Store(looks)
			_, err := s.Exec(ctx, statement)
			if ctx.cancel(); err == nil && looks > 0 {
				break
			}
			if err == nil || Classify(err).Code != CodeCancelled || !errors.Is(err, context.Canceled) {
				t.Fatalf("%s, cancelled at look %d: %v", statement, looks, err)
			}
			if after := state(); after != before {
				t.Fatalf("%s, cancelled at look %d, changed\n%s\nto\n%s", statement, looks, before, after)
			}
		}
	}
	exec(t, s, "CHECK")
}
