package codenamescmd

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/cluedb/cluedb/query/figure"
	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/prose"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/solve/codenames"
)

var evaluateGuessesStatement = stmt.Statement{
	Verb: "EVALUATE GUESSES", Parse: parseEvaluateGuesses, Plots: true,
	Help: stmt.Help{
		Summary: "Compare a guesser with people, on real turns.",
		Syntax:  "EVALUATE GUESSES 'file'|STDIN [USING strategy]",
		About: "The file has a JSON object for each turn, on lines or in an array: `board`, `clue`, `targets` (the " +
			"cards meant), `guesses` (those that the person picked, in order) and, so that the intervals allow for " +
			"shared boards, `game`. A turn whose targets are not known has the clue's number as `n` and the team's " +
			"cards as `team`, and any of those counts as found. `PLOT` draws the probabilities against what happened.",
		Examples: []string{"EVALUATE GUESSES 'turns.jsonl'"},
		Fields: "Rows: `measure`, `value`, and where it has one the 95% confidence interval as `low` and `high`. The " +
			"measures are `target_recall` (the share of the n targets among the first n guesses; an unknown clue " +
			"scores 0), `people_recall` (the same for the people), `agreement` (with their picks), `coverage` (clues " +
			"that the model knows), `log_loss` (of their first pick); `top_pick_predicted`, `top_pick_observed` and " +
			"`calibration_error` for the probability of the guesser's first card; `chance_predicted`, " +
			"`chance_observed` and `chance_calibration_error` for the chance of finding all targets. Summary: each " +
			"measure's value, `turns`, `strategy`, `model`, `llm_fallbacks` (the turns that `human` guessed for " +
			"`llm`).",
	},
}

// evaluate = input [ "USING" strategy ]
func parseEvaluateGuesses(p *syntax.Parser) stmt.Action {
	in, name := stmt.ParseInput(p), ""
	p.Clauses(strategyClause(p, "USING", &name))
	return func(c *stmt.Call) (*stmt.Result, error) {
		text, err := c.ReadText(in)
		if err != nil {
			return nil, err
		}
		turns, err := readRealTurns(text)
		if err != nil {
			return nil, errs.InFile(in.Word, err)
		}
		v, err := c.Current()
		if err != nil {
			return nil, err
		}
		var fallbacks fallbacks
		guesser, err := fallbacks.strategy(c, name)
		if err != nil {
			return nil, err
		}
		report, err := codenames.EvaluateGuesses(c.Ctx, v.Space, guesser, turns)
		if errors.Is(err, codenames.ErrTurn) {
			return nil, errs.InFile(in.Word, err)
		} else if err != nil {
			return nil, err
		}
		result := guessReportTable(report)
		result.Note("turns", report.Turns, "strategy", strategyOr(c, name), "model", c.Model())
		fallbacks.report(c, result)
		result.Message = fmt.Sprintf("%s, guessed by %s on %s.",
			prose.Count(report.Turns, "turn"), strategyOr(c, name), c.Model())
		return result, nil
	}
}

func readRealTurns(text string) (turns []codenames.RealTurn, err error) {
	d := json.NewDecoder(strings.NewReader(text))
	if strings.HasPrefix(strings.TrimSpace(text), "[") {
		_, _ = d.Token() // It is the bracket.
	}
	for err == nil && d.More() {
		// A game is often named by a number, and n may hold anything in a turn that has targets.
		var turn struct {
			codenames.RealTurn
			Game json.RawMessage `json:"game"`
			N    any             `json:"n"`
		}
		err = d.Decode(&turn)
		if err == nil {
			n, _ := turn.N.(float64)
			turn.RealTurn.Game, turn.RealTurn.N = string(turn.Game), int(n)
			turns = append(turns, turn.RealTurn)
		}
	}
	for err == nil {
		var token json.Token
		token, err = d.Token()
		if err == nil && token != json.Delim(']') {
			err = errors.New("more follows the array")
		}
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		field := wrong.Field[strings.LastIndex(wrong.Field, ".")+1:]
		err = fmt.Errorf("it must be an object with a clue and lists of cards, and %q holds a JSON %s",
			field, wrong.Value)
	}
	if !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("turn %d cannot be read as JSON: %w", len(turns)+1, err)
	}
	if len(turns) == 0 {
		return nil, errors.New("it holds no turns")
	}
	return turns, nil
}

func guessReportTable(report codenames.GuessReport) *stmt.Result {
	result := measureTable()
	addMeans(result, namedMean{"target_recall", report.Recall}, namedMean{"people_recall", report.PeopleRecall},
		namedMean{"agreement", report.Agreement}, namedMean{"coverage", report.Coverage})
	// With no turn that has both a known clue and a person's pick, these have no value.
	if len(report.TopPick.Bins) == 0 {
		unknown := codenames.Calibration{Predicted: math.NaN(), Observed: math.NaN(), Error: math.NaN()}
		report.LogLoss, report.TopPick, report.Chance = math.NaN(), unknown, unknown
	} else {
		result.Figures = func() ([]figure.Figure, error) { return plotCalibration(report), nil }
	}
	addMeasure(result, "log_loss", report.LogLoss)
	addMeasure(result, "top_pick_predicted", report.TopPick.Predicted)
	addMeasure(result, "top_pick_observed", report.TopPick.Observed)
	addMeasure(result, "calibration_error", report.TopPick.Error)
	addMeasure(result, "chance_predicted", report.Chance.Predicted)
	addMeasure(result, "chance_observed", report.Chance.Observed)
	addMeasure(result, "chance_calibration_error", report.Chance.Error)
	return result
}
