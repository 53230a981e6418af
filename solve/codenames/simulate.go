package codenames

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/cluedb/cluedb/solve"
)

// A Player is a strategy and the model that it thinks with.
type Player struct {
	Strategy Strategy
	Space    *solve.Space
}

// A Simulation has the computer play whole games.
type Simulation struct {
	// Games is how many to play, and Cards the size of a board: 25, if zero, or 19.
	Games, Cards int
	Seed         uint64
	// Words are the cards to deal from; nil means [Deck]. Those that either model
	// lacks are left out.
	Words []string
	// Spymaster and Guesser are the team that is measured. It always starts.
	Spymaster, Guesser Player
	// Against, unless nil, plays both roles of a second team, with the same models.
	Against Strategy
	// MinTargets and MaxTargets bound the measured team's numbers, as far as its
	// cards left allow. Zero leaves it to the strategy.
	MinTargets, MaxTargets int
	// AnyClue allows clues that the guesser's model lacks, which waste the turn.
	AnyClue bool
	// Progress, unless nil, is called after each game, by one goroutine at a time.
	Progress func(done, total int)
}

// Run plays the games on all threads. The report does not depend on how many there are.
func (s Simulation) Run(ctx context.Context) (Report, error) {
	if s.Games < 1 {
		return Report{}, fmt.Errorf("%w: a simulation of %d games", ErrRequest, s.Games)
	}
	for _, player := range []Player{s.Spymaster, s.Guesser} {
		if player.Strategy == nil || player.Space == nil {
			return Report{}, fmt.Errorf("%w: each player needs a strategy and a model", ErrRequest)
		}
	}
	words, random := s.sharedWords(), rand.New(rand.NewPCG(s.Seed, 1))
	var (
		outcomes = make([]Outcome, s.Games)
		first    *Game
		mu       sync.Mutex
		done     int
	)
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := 0; i < s.Games && running.Err() == nil; i++ {
		seed := random.Uint64()
		group.Go(func() error {
			cards, err := Deal(words, cmp.Or(s.Cards, 25), seed)
			if err != nil {
				return fmt.Errorf("dealing from the words that both models know: %w", err)
			}
			game, outcome, err := s.playMatch(running, cards)
			if err != nil {
				return fmt.Errorf("game %d: %w", i+1, err)
			}
			mu.Lock()
			defer mu.Unlock()
			outcomes[i] = outcome
			if i == 0 {
				first = game
			}
			done++
			if s.Progress != nil {
				s.Progress(done, s.Games)
			}
			return nil
		})
	}
	if err := cmp.Or(group.Wait(), ctx.Err()); err != nil {
		return Report{}, err
	}
	report := summarize(outcomes)
	report.Words, report.First = len(words), first
	return report, nil
}

// sharedWords returns the spymaster's terms for the words that both models have.
func (s Simulation) sharedWords() (terms []solve.Term) {
	words := s.Words
	if words == nil {
		words = Deck()
	}
	for _, word := range words {
		if term, ok := known(s.Spymaster.Space, word); ok {
			if _, ok := known(s.Guesser.Space, word); ok {
				terms = append(terms, term)
			}
		}
	}
	return terms
}

// known finds a word that has a vector or an association list of its own. Otherwise
// the term has no vector.
func known(space *solve.Space, word string) (solve.Term, bool) {
	if term, ok := space.Recognize(word); ok && term.Fit != solve.MeanOfParts {
		return term, true
	}
	return solve.Term{Typed: word}, false
}
