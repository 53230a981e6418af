package host

import (
	"context"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/solve/llm"
	"github.com/cluedb/cluedb/store/hub"
	"github.com/cluedb/cluedb/store/vecfile"
)

// LLMKeyVariable is the environment variable that holds the key of a language model's endpoint.
const LLMKeyVariable = "CLUEDB_LLM_KEY"

// CheckNetwork refuses if the session may not use the network.
func (h Host) CheckNetwork() error {
	if h.NoNetwork {
		return Refusal("use the network")
	}
	return nil
}

// LanguageModel returns a strategy that asks the endpoint at an address, with the key
// that the environment has for it.
func (h Host) LanguageModel(address string) (llm.Strategy, error) {
	if err := h.CheckNetwork(); err != nil {
		return llm.Strategy{}, err
	}
	key := os.Getenv(LLMKeyVariable)
	// OpenAI's variable is often set for other programs, so its key goes to no one else.
	u, err := url.Parse(address)
	if key == "" && err == nil && u.Scheme == "https" && strings.EqualFold(u.Hostname(), "api.openai.com") {
		key = os.Getenv("OPENAI_API_KEY")
	}
	return llm.Strategy{URL: address, Key: strings.TrimSpace(key)}, nil
}

// A Download is a fetched vector file.
type Download struct {
	// Path is the file. Name and Language are defaults for the model, and Language may be empty.
	Path, Name, Language string
	// Open reads the file. NoFiles does not apply, as the statement did not choose its path.
	Open func(vecfile.Options) (*vecfile.Reader, error)
	// Remove deletes the file.
	Remove func() error
}

// Download fetches a source and calls use on it. Unless use removes it, the file stays in
// the data folder, so that another try need not fetch it again.
func (h Host) Download(
	ctx context.Context, source string, progress func(done, total int64), use func(Download) error,
) error {
	if err := h.CheckNetwork(); err != nil {
		return err
	}
	dir := filepath.Join(h.DataDir, "downloads")
	if h.DataDir == "" {
		temporary, err := os.MkdirTemp("", "cluedb-download-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(temporary)
		dir = temporary
	}
	fetched, err := hub.Fetch(ctx, source, hub.Options{Dir: dir, Progress: progress})
	if err != nil {
		e := errs.Classify(err)
		if ctx.Err() == nil && e.Code != errs.CodeFile && !errors.Is(err, hub.ErrSource) {
			e.Code = errs.CodeNetwork
		}
		return e
	}
	defer fetched.Close()
	open := func(opts vecfile.Options) (*vecfile.Reader, error) { return vecfile.Open(ctx, fetched.Path, opts) }
	return use(Download{fetched.Path, fetched.Name, fetched.Language, open, fetched.Remove})
}
