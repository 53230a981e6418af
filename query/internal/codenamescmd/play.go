package codenamescmd

import (
	"cmp"
	"math/rand/v2"
	"regexp"
	"strings"

	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/syntax"
)

var playCodenamesStatement = stmt.Statement{
	Verb: "PLAY CODENAMES", Parse: parsePlayCodenames,
	Help: stmt.Help{
		Summary: "Play with a computer partner against a computer team.",
		Syntax: "PLAY CODENAMES [AS SPYMASTER|OPERATIVE] [USING strategy] [AGAINST strategy]\n" +
			"     [SEED n] [WORDS 'file'] [CARDS 25|19] [ON BOARD]",
		About: "It deals as `DEAL` does; `ON BOARD` takes the cards and key of the present board instead. With no " +
			"clause it resumes an unfinished game, or else starts one as operative. `USING` is your partner's " +
			"strategy and `AGAINST` the other team's, whose `human` operative errs as people do.\n\n" +
			"At the prompt a spymaster types clues, such as `ocean 2`, and an operative cards or `pass`. `/board`, " +
			"`/hint`, `/undo` and `/help` are at hand, `/quit` leaves the game for later, and any statement can " +
			"follow a `/`. In a script the moves are `GIVE`, `REVEAL` and `PASS`, and the computer replies within " +
			"them. No statement shows an operative the key.",
		Examples: []string{
			"PLAY CODENAMES AS OPERATIVE SEED 7", "PASS", "PLAY CODENAMES", "PLAY CODENAMES AS SPYMASTER AGAINST naive",
		},
		Fields: boardFields + ".",
	},
}

type gameSetup struct {
	dealer
	role             syntax.Word
	partner, against string
	onBoard          bool
}

// play = { "AS" role | "USING" strategy | "AGAINST" strategy | "ON BOARD" | clause of deal }
func parsePlayCodenames(p *syntax.Parser) stmt.Action {
	setup := new(gameSetup)
	p.Clauses(append([]syntax.Clause{
		asClause(p, []string{"SPYMASTER", "OPERATIVE"}, &setup.role), strategyClause(p, "USING", &setup.partner),
		strategyClause(p, "AGAINST", &setup.against), stmt.FlagClause("ON BOARD", &setup.onBoard),
	}, setup.clauses(p)...)...)
	return func(c *stmt.Call) (*stmt.Result, error) {
		if b := peekAtBoard(c); *setup == (gameSetup{}) && b != nil && b.role() != "" && !b.over() {
			c.Play = codenamesPlay{}
			return b.drawn(append([]string{howToPlay(c, b)}, b.clueHistory()...)...), nil
		}
		b, err := setup.board(c)
		if err != nil {
			return nil, err
		}
		replies, err := computerReplies(c, b)
		if err != nil {
			return nil, err
		}
		if !setup.onBoard {
			warnOfReplacing(c)
		}
		if err := codenamesGame.Save(c.Games, b.saved, "PLAY CODENAMES"); err != nil {
			return nil, err
		}
		c.Play = codenamesPlay{}
		return b.drawn(append([]string{howToPlay(c, b)}, replies...)...), nil
	}
}

func (s *gameSetup) board(c *stmt.Call) (*board, error) {
	v, err := c.Current()
	if err != nil {
		return nil, err
	}
	// A strategy that is not set up should fail now, rather than in mid-game.
	for _, name := range []string{s.partner, s.against} {
		if _, err := newStrategy(c, name); err != nil {
			return nil, err
		}
	}
	play := &savedPlay{
		Role: cmp.Or(s.role.Text, operativeRole), Partner: s.partner, Against: s.against, Model: c.Model(),
	}
	var saved *savedBoard
	if s.onBoard {
		saved, err = s.presentBoard(c, play.Role)
	} else {
		saved, err = s.deal(c, v)
	}
	if err != nil {
		return nil, err
	}
	saved.Play = play
	b := replayBoard(saved, v)
	return b, checkLacking(c, b)
}

// presentBoard returns the board's cards, all uncovered.
func (s *gameSetup) presentBoard(c *stmt.Call, role string) (*savedBoard, error) {
	b, err := loadBoard(c, nil)
	switch {
	case err != nil:
		return nil, err
	case s.dealer != dealer{}:
		return nil, errs.Invalid("ON BOARD deals nothing, so it takes no SEED, WORDS or CARDS")
	case b.saved.Keyless || b.role() == operativeRole:
		return nil, errs.Invalid("ON BOARD needs a board whose key you hold")
	}
	saved := &savedBoard{Cards: b.saved.Cards, Colour: b.saved.Colour}
	if role == operativeRole {
		// A typed board is in the order of its key.
		rand.Shuffle(len(saved.Cards), func(i, j int) {
			saved.Cards[i], saved.Cards[j] = saved.Cards[j], saved.Cards[i]
		})
	}
	return saved, nil
}

func howToPlay(c *stmt.Call, b *board) string {
	const commands = " Also /board, /hint, /undo, /help, and /quit to leave the game for later."
	switch {
	case b.role() == spymasterRole && c.Interactive:
		return "You are the spymaster. Type a clue and its number, such as: ocean 2." + commands
	case b.role() == spymasterRole:
		return "You are the spymaster. GIVE a clue and its number."
	case c.Interactive:
		return "You are the operative. Type a card to touch it, or pass." + commands
	}
	return "You are the operative. REVEAL a card, or PASS."
}

// codenamesPlay reads the moves of a game whose state is all in the saved board.
type codenamesPlay struct{}

func (codenamesPlay) Prompt(c *stmt.Call) string {
	b := peekAtBoard(c)
	if b == nil || b.role() == "" || b.over() {
		return ""
	}
	if current, ok := b.Current(); ok {
		return progressOf(current)
	}
	return "your clue"
}

var codenamesCommands = []struct{ name, statement, about string }{
	{"board", "SHOW BOARD", "Draw the board."},
	{"hint", "GUESS", "See what the computer would do."},
	{"pass", "PASS", "End your turn."},
	{"undo", "UNDO", "Take back your last move."},
	{"help", "HELP PLAY CODENAMES", "How to play."},
}

var spokenClue = regexp.MustCompile(`(?i)^(.*?)[\s,:]+(-?\d+|unlimited)\s*;?$`)

func (codenamesPlay) Statement(c *stmt.Call, line string, isVerb func(syntax.Token) bool) (string, bool) {
	b := peekAtBoard(c)
	if b == nil {
		return "", false
	}
	move, slashed := strings.CutPrefix(line, "/")
	// A card comes first, as it may be called "pass" or "check".
	index := b.index(strings.TrimSuffix(move, ";"))
	if !slashed && b.role() == operativeRole && index >= 0 && !b.Revealed[index] {
		return "REVEAL " + syntax.QuoteIfNeeded(b.Cards[index].Typed), true
	}
	for _, command := range codenamesCommands {
		if !strings.EqualFold(move, command.name) {
			continue
		}
		if command.name == "hint" && b.role() == spymasterRole {
			return "CLUE", true
		}
		return command.statement, true
	}
	spoken := spokenClue.FindStringSubmatch(move)
	switch first := syntax.Scan(move, 0); {
	case slashed, first.Kind == syntax.End:
		return "", false
	case b.role() == spymasterRole && spoken != nil && (!isVerb(first) || spoken[1] == first.Text):
		return "GIVE " + stmt.QuoteMove(spoken[1]) + " " + spoken[2], true
	case isVerb(first) && (b.role() == spymasterRole || b.index(first.Text) < 0):
		return "", false
	case b.role() == spymasterRole:
		return "GIVE " + stmt.QuoteMove(move), true
	}
	var cards []string
	for card := range strings.SplitSeq(strings.TrimRight(move, ",;"), ",") {
		cards = append(cards, stmt.QuoteMove(strings.TrimSpace(card)))
	}
	return "REVEAL " + strings.Join(cards, ", "), true
}

func (codenamesPlay) Moves(c *stmt.Call) (moves []stmt.Completion) {
	if b := peekAtBoard(c); b != nil && b.role() == operativeRole {
		for i, card := range b.Cards {
			if !b.Revealed[i] {
				moves = append(moves, stmt.Completion{Text: card.Typed})
			}
		}
		moves = append(moves, stmt.Completion{Text: "pass", Description: "End your turn."})
	}
	for _, command := range codenamesCommands {
		moves = append(moves, stmt.Completion{Text: "/" + command.name, Description: command.about})
	}
	return moves
}
