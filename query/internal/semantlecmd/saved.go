package semantlecmd

import (
	"errors"
	"slices"

	"github.com/cluedb/cluedb/query/internal/saves"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/solve/semantle"
)

const semantleGames = saves.Slot[savedSemantle]("semantle")

// savedSemantle holds two games, so that playing one of ours does not cost a person
// their progress on the page's.
type savedSemantle struct {
	Page   *pageGame   `json:"page,omitempty"`
	Played *playedGame `json:"played,omitempty"`
	// Playing says that Played was changed last, which makes it the game for HINT.
	Playing bool `json:"playing,omitempty"`
}

// A pageGame is played elsewhere, and we advise on it.
type pageGame struct {
	Guesses  savedGuesses `json:"guesses,omitempty"`
	Skipped  []string     `json:"skipped,omitempty"`
	Nearest  [3]float64   `json:"nearest,omitzero"`
	Strategy string       `json:"strategy,omitempty"`
	Where    string       `json:"where,omitempty"`
}

// A playedGame is one whose secret we chose.
type playedGame struct {
	// Secret is bytes so that it is saved as base64, and no glance at the file spoils it.
	Secret   []byte       `json:"secret"`
	Scorer   string       `json:"scorer"`
	Guesses  savedGuesses `json:"guesses,omitempty"`
	Resigned bool         `json:"resigned,omitempty"`
}

type savedGuess struct {
	Word  string  `json:"word"`
	Score float64 `json:"score"`
	Rank  int     `json:"rank,omitempty"`
	Cold  bool    `json:"cold,omitempty"`
	// By is "hint" or "agent", or empty for the person.
	By string `json:"by,omitempty"`
}

func savedGuessOf(r semantle.Result) savedGuess {
	return savedGuess{Word: r.Word, Score: r.Score, Rank: r.Rank, Cold: r.Cold}
}

func (g savedGuess) result() semantle.Result {
	return semantle.Result{Word: g.Word, Score: g.Score, Rank: g.Rank, Cold: g.Cold}
}

type savedGuesses []savedGuess

func (gs savedGuesses) index(word string) int {
	return slices.IndexFunc(gs, func(g savedGuess) bool { return g.Word == word })
}

// winner returns the index of the guess that found the secret, or -1.
func (gs savedGuesses) winner() int {
	return slices.IndexFunc(gs, func(g savedGuess) bool { return g.result().Won() })
}

// teach tells an agent the guesses, and returns those that its model lacks.
func (gs savedGuesses) teach(agent semantle.Agent) (unknown []string, err error) {
	for _, g := range gs {
		if err := agent.Observe(g.result()); errors.Is(err, semantle.ErrUnknownWord) {
			unknown = append(unknown, g.Word)
		} else if err != nil {
			return nil, err
		}
	}
	return unknown, nil
}

// loadGames returns the games, which are nil until they are begun.
func loadGames(c *stmt.Call) (*savedSemantle, error) {
	saved, err := semantleGames.Load(c.Games)
	if saved == nil {
		saved = &savedSemantle{}
	}
	saved.Playing = saved.Playing && saved.Played != nil
	return saved, err
}

// loadPageGame returns the page's game, or an empty one.
func loadPageGame(c *stmt.Call) (*pageGame, error) {
	saved, err := loadGames(c)
	if saved.Page == nil {
		return &pageGame{}, err
	}
	return saved.Page, err
}

func (g *pageGame) save(c *stmt.Call, what string) error {
	saved, err := loadGames(c)
	if err != nil {
		return err
	}
	if len(g.Guesses) > semantle.MaxResults || len(g.Skipped) > semantle.MaxResults {
		return semantle.ErrTooLong
	}
	saved.Page, saved.Playing = g, false
	return semantleGames.Save(c.Games, saved, what)
}

func (g *playedGame) save(c *stmt.Call, what string) error {
	saved, err := loadGames(c)
	if err != nil {
		return err
	}
	saved.Played, saved.Playing = g, true
	return semantleGames.Save(c.Games, saved, what)
}
