package semantlecmd

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/prose"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/semantle"
)

var playSemantleStatement = stmt.Statement{
	Verb: "PLAY SEMANTLE", Parse: parsePlaySemantle,
	Help: stmt.Help{
		Summary: "Play Semantle against the computer.",
		Syntax:  "PLAY SEMANTLE [NEW] [SEED n] [SCORER model] [WORDS 'file']",
		About: "On its own it resumes an unfinished game. At the prompt each line is then a guess, or one of " +
			"`/hint`, `/agent`, `/guesses`, `/giveup` and `/quit`; any statement can follow a `/`. A script plays " +
			"with `TRY`, `HINT`, `AGENT` and `RESIGN`. The secret is an everyday word, or one from `WORDS`. The " +
			"scorer is the model in use, unless `SCORER` names another.",
		Examples: []string{"PLAY SEMANTLE SEED 7", "TRY house", "HINT", "PLAY SEMANTLE"},
		Fields: "Rows: the warmest guesses so far, as for `TRY`. Summary: as for `TRY`, with `resumed`, and " +
			"`nearest` (`first`, `tenth`, `thousandth`; null if the model has too few words).",
	},
}

type semantleSetup struct {
	fresh         bool
	seed          *int
	scorer, words syntax.Word
}

// setup = { "SEED" count | "SCORER" model | "WORDS" file }
func (s *semantleSetup) clauses(p *syntax.Parser) []syntax.Clause {
	return []syntax.Clause{
		stmt.SeedClause(p, &s.seed),
		stmt.WordClause(p, "SCORER", syntax.ModelSlot, &s.scorer),
		stmt.WordClause(p, "WORDS", syntax.FileSlot, &s.words),
	}
}

// secrets returns the words that may be secrets, which all the models can score. The
// first model supplies them if no file does.
func (s *semantleSetup) secrets(c *stmt.Call, views ...*stmt.View) (words []string, err error) {
	if s.words.Text == "" {
		words = semantle.Secrets(views[0].Space)
	} else if words, err = c.ReadWordList(views[0], s.words); err != nil {
		return nil, err
	}
	listed := len(words)
	words = slices.DeleteFunc(words, func(word string) bool {
		return slices.ContainsFunc(views, func(v *stmt.View) bool {
			key, _, ok := v.Key(word)
			return !ok || solve.Length(v.Vector(key)) == 0
		})
	})
	switch {
	case len(words) == 0 && s.words.Text != "":
		return nil, errs.InvalidAt(s.words.Span, "no word of %s can be the secret, which must be in %s",
			s.words.Text, modelsOf(views))
	case len(words) == 0:
		return nil, errs.Invalid("no word can be the secret, which must be in %s", modelsOf(views))
	case len(words) < listed && s.words.Text != "":
		c.Warn("left out %d of the %s in %s, as a secret must be in %s",
			listed-len(words), prose.Count(listed, "word"), s.words.Text, modelsOf(views))
	}
	return words, nil
}

func modelsOf(views []*stmt.View) string {
	var names []string
	for _, v := range views {
		names = append(names, v.Info().Name)
	}
	names = slices.Compact(names)
	return prose.Plural(len(names), "model") + " " + strings.Join(names, " and ")
}

// play = { "NEW" | setup }
func parsePlaySemantle(p *syntax.Parser) stmt.Action {
	s := &semantleSetup{}
	clauses := s.clauses(p)
	// On a line of its own, NEW starts the next statement.
	if !p.StartsLine() {
		clauses = append(clauses, stmt.FlagClause("NEW", &s.fresh))
	}
	p.Clauses(clauses...)
	return s.play
}

func (s *semantleSetup) play(c *stmt.Call) (*stmt.Result, error) {
	saved, err := loadGames(c)
	if err != nil {
		return nil, err
	}
	g := saved.Played
	resumed := g != nil && !g.over() && *s == semantleSetup{}
	if !resumed {
		if g, err = s.newGame(c); err != nil {
			return nil, err
		}
	}
	scorer, err := g.scorer(c)
	if err == nil && (!resumed || !saved.Playing) {
		err = g.save(c, "PLAY SEMANTLE")
	}
	if err != nil {
		return nil, err
	}
	c.Play = semantlePlay{}

	result, nearest := g.standing(), any(nil)
	result.Message = "I have picked a secret."
	if resumed {
		result.Message = fmt.Sprintf("Resuming after %s; PLAY SEMANTLE NEW starts afresh.",
			prose.Count(len(g.Guesses), "guess"))
	}
	if n := scorer.Nearest(); n != (semantle.Nearest{}) {
		nearest = stmt.Named("first", n.First, "tenth", n.Tenth, "thousandth", n.Thousandth)
		result.Message += fmt.Sprintf("\nIts nearest neighbour scores %.2f, the tenth %.2f and the thousandth %.2f.",
			n.First, n.Tenth, n.Thousandth)
	}
	if c.Interactive {
		result.Message += "\nType a guess, or /hint, /agent, /guesses, /giveup or /quit."
	}
	result.Note("resumed", resumed)
	result.Note("nearest", nearest)
	return result, nil
}

func (s *semantleSetup) newGame(c *stmt.Call) (*playedGame, error) {
	v, err := c.ViewOf(s.scorer)
	if err != nil {
		return nil, err
	}
	secrets, err := s.secrets(c, v)
	if err != nil {
		return nil, err
	}
	seed := rand.Uint64()
	if s.seed != nil {
		seed = uint64(*s.seed)
	}
	secret, _, _ := v.Key(secrets[rand.New(rand.NewPCG(seed, 0)).IntN(len(secrets))])
	return &playedGame{Secret: []byte(secret), Scorer: v.Info().Name}, nil
}

// semantlePlay takes every line for a guess, so its commands start with a slash.
type semantlePlay struct{}

var semantleCommands = []struct{ command, statement, about string }{
	{"/hint", "HINT", "Get a warmer word."},
	{"/agent", "AGENT", "Let the computer take a turn."},
	{"/guesses", "SHOW GUESSES", "List all guesses."},
	{"/giveup", "RESIGN", "End the game and see the secret."},
	{"/help", "HELP PLAY SEMANTLE", "Explain the game."},
}

func (semantlePlay) Prompt(c *stmt.Call) string {
	saved, err := loadGames(c)
	if err != nil || !saved.Playing || saved.Played.over() {
		return ""
	}
	return fmt.Sprint("guess ", len(saved.Played.Guesses)+1)
}

func (semantlePlay) Statement(_ *stmt.Call, line string, _ func(syntax.Token) bool) (string, bool) {
	if !strings.HasPrefix(line, "/") {
		return "TRY " + stmt.QuoteMove(line), true
	}
	for _, c := range semantleCommands {
		if strings.EqualFold(line, c.command) {
			return c.statement, true
		}
	}
	if words := strings.Fields(strings.ToLower(line)); len(words) == 2 && words[0] == "/agent" {
		return "AGENT USING " + syntax.QuoteIfNeeded(words[1]), true
	}
	return "", false
}

func (semantlePlay) Moves(*stmt.Call) (moves []stmt.Completion) {
	for _, c := range semantleCommands {
		moves = append(moves, stmt.Completion{Text: c.command, Description: c.about})
	}
	return moves
}
