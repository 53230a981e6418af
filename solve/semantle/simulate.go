package semantle

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/stat"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/store"
)

// A Simulation has an agent play games. The same one always gives the same games.
type Simulation struct {
	// Space is the agent's model, and Scorer the game's.
	Space, Scorer *solve.Space
	// NewAgent returns the agent for a game, given Options with that game's Seed,
	// Candidates and Nearest.
	NewAgent func(*solve.Space, Options) Agent
	Options  Options
	// Secrets are drawn in an order that Options.Seed decides, and repeat only once all
	// are used. Those that either model lacks are left out.
	Secrets []string
	Games   int
	// MaxGuesses is when a game is given up.
	MaxGuesses int
	// AnyWord hides from the agent which words the scorer knows. It then skips those
	// that are rejected, which do not count as guesses.
	AnyWord bool
	// Progress, unless nil, is called after each game, by one goroutine at a time.
	Progress func(done, total int)
}

// A Game is one that was simulated.
type Game struct {
	Secret string
	// Options are those that its agent had.
	Options Options
	// Results ends with the winning guess, if there was one.
	Results  []Result
	Rejected int
}

// Won reports whether the secret was found.
func (g Game) Won() bool { return len(g.Results) > 0 && g.Results[len(g.Results)-1].Won() }

// Run plays the games, on all processors. It returns an [ErrUnknownWord] if the two
// models share none of the secrets, and a [store.ErrInvalid] if a field is missing.
func (s Simulation) Run(ctx context.Context) ([]Game, error) {
	if s.Space == nil || s.Scorer == nil || s.NewAgent == nil || s.Games < 1 || s.MaxGuesses < 1 {
		return nil, fmt.Errorf("%w: a simulation needs two models, an agent, and at least one game and one guess",
			store.ErrInvalid)
	}
	unknown := func(word string) bool { return !knows(s.Space, word) || !knows(s.Scorer, word) }
	secrets := slices.DeleteFunc(slices.Clone(s.Secrets), unknown)
	if len(secrets) == 0 {
		return nil, fmt.Errorf("%w: none of the secrets is in both models", ErrUnknownWord)
	}
	random := rand.New(rand.NewPCG(s.Options.Seed, 0))
	random.Shuffle(len(secrets), func(i, j int) { secrets[i], secrets[j] = secrets[j], secrets[i] })
	if !s.AnyWord && s.Scorer != s.Space {
		accepted := func(word string, _ int) bool { return ctx.Err() == nil && knows(s.Scorer, word) }
		s.Options.Candidates = s.Space.Filter(accepted)
	}

	var (
		games = make([]Game, s.Games)
		mu    sync.Mutex
		done  int
	)
	group, playing := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := 0; i < len(games) && playing.Err() == nil; i++ {
		opts := s.Options
		opts.Seed = random.Uint64()
		group.Go(func() (err error) {
			games[i], err = s.play(playing, secrets[i%len(secrets)], opts)
			mu.Lock()
			defer mu.Unlock()
			done++
			if s.Progress != nil {
				s.Progress(done, len(games))
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return games, ctx.Err()
}

func knows(space *solve.Space, word string) bool {
	_, err := lookUp(space, word)
	return err == nil
}

func (s Simulation) play(ctx context.Context, secret string, opts Options) (Game, error) {
	game := Game{Secret: secret}
	scorer, err := NewScorer(ctx, s.Scorer, secret)
	if err != nil {
		return game, err
	}
	opts.Nearest = scorer.Nearest()
	game.Options = opts
	agent := s.NewAgent(s.Space, opts)
	for !game.Won() && len(game.Results) < s.MaxGuesses {
		// A rejection tells nothing new, so the next on the list is tried without asking again.
		const spares = 10
		advice, err := agent.Suggest(ctx, spares)
		if err != nil || len(advice.Suggestions) == 0 {
			return game, err
		}
		for _, suggestion := range advice.Suggestions {
			result, err := scorer.Score(suggestion.Word)
			if errors.Is(err, ErrUnknownWord) {
				game.Rejected++
				agent.Skip(suggestion.Word)
				continue
			}
			result.Word = suggestion.Word
			game.Results = append(game.Results, result)
			if err := agent.Observe(result); err != nil {
				return game, err
			}
			break
		}
	}
	return game, nil
}

// A Summary describes the numbers of guesses of some games. A game that was not won
// counts with the guesses that it used.
type Summary struct {
	Mean, Median, Percentile90 float64
	Most, Failures             int
}

// Summarise describes one or more games.
func Summarise(games []Game) (s Summary) {
	if len(games) == 0 {
		return s
	}
	guesses := make([]float64, len(games))
	for i, game := range games {
		guesses[i] = float64(len(game.Results))
		if !game.Won() {
			s.Failures++
		}
	}
	slices.Sort(guesses)
	last := len(guesses) - 1
	s.Mean, s.Median, s.Most = stat.Mean(guesses, nil), (guesses[last/2]+guesses[(last+1)/2])/2, int(guesses[last])
	s.Percentile90 = stat.Quantile(0.9, stat.Empirical, guesses, nil)
	return s
}
