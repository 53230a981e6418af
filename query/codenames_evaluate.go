package query

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/cluedb/cluedb/query/figure"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/solve/codenames"
)

var evaluateGuessesStatement = statement{
	verb: "EVALUATE GUESSES", parse: parseEvaluateGuesses, plots: true,
	help: help{
		summary: "Compare a guesser with people, on real turns.",
		syntax:  "EVALUATE GUESSES 'file'|STDIN [USING strategy]",
		about: "The file has a JSON object for each turn, on lines or in an array: `board`, `clue`, `targets` (the cards meant), " +
			"`guesses` (those that the person picked, in order) and, so that the intervals allow for shared boards, `game`. " +
			"A turn whose targets are not known has the clue's number as `n` and the team's cards as `team`, and any of those counts as found. " +
			"`PLOT` draws the probabilities against what happened.",
		examples: []string{"EVALUATE GUESSES 'turns.jsonl'"},
		fields: "Rows: `measure`, `value`, and where it has one the 95% confidence interval as `low` and `high`. The measures are " +
			"`target_recall` (the share of the n targets among the first n guesses; an unknown clue scores 0), `people_recall` (the same " +
			"for the people), `agreement` (with their picks), `coverage` (clues that the model knows), `log_loss` (of their first pick); " +
			"`top_pick_predicted`, `top_pick_observed` and `calibration_error` for the probability of the guesser's first card; " +
			"`chance_predicted`, `chance_observed` and `chance_calibration_error` for the chance of finding all targets. " +
			"Summary: each measure's value, `turns`, `strategy`, `model`, `llm_fallbacks` (the turns that `human` guessed for `llm`).",
	},
}

// evaluate = input [ "USING" strategy ]
func parseEvaluateGuesses(p *syntax.Parser) action {
	in, name := parseInput(p), ""
	p.Clauses(strategyClause(p, "USING", &name))
	return func(c *call) (*Result, error) {
		text, err := c.readText(in)
		if err != nil {
			return nil, err
		}
		turns, err := readRealTurns(text)
		if err != nil {
			return nil, fileError(in.Word, err)
		}
		v, err := c.current()
		if err != nil {
			return nil, err
		}
		var fallbacks fallbacks
		guesser, err := fallbacks.strategy(c, name)
		if err != nil {
			return nil, err
		}
		report, err := codenames.EvaluateGuesses(c.ctx, v.Space, guesser, turns)
		if errors.Is(err, codenames.ErrTurn) {
			return nil, fileError(in.Word, err)
		} else if err != nil {
			return nil, err
		}
		result := guessReportTable(report)
		result.Summary = append(result.Summary, Fields{{"turns", report.Turns}, {"strategy", c.strategyOr(name)}, {"model", c.model}}...)
		fallbacks.report(c, result)
		result.Message = fmt.Sprintf("%s, guessed by %s on %s.", counted(report.Turns, "turn"), c.strategyOr(name), c.model)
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
		if err = d.Decode(&turn); err == nil {
			n, _ := turn.N.(float64)
			turn.RealTurn.Game, turn.RealTurn.N = string(turn.Game), int(n)
			turns = append(turns, turn.RealTurn)
		}
	}
	for err == nil {
		var token json.Token
		if token, err = d.Token(); err == nil && token != json.Delim(']') {
			err = errors.New("more follows the array")
		}
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		field := wrong.Field[strings.LastIndex(wrong.Field, ".")+1:]
		err = fmt.Errorf("it must be an object with a clue and lists of cards, and %q holds a JSON %s", field, wrong.Value)
	}
	if !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("turn %d cannot be read as JSON: %w", len(turns)+1, err)
	}
	if len(turns) == 0 {
		return nil, errors.New("it holds no turns")
	}
	return turns, nil
}

func guessReportTable(report codenames.GuessReport) *Result {
	result := measureTable()
	result.addMeans(namedMean{"target_recall", report.Recall}, namedMean{"people_recall", report.PeopleRecall},
		namedMean{"agreement", report.Agreement}, namedMean{"coverage", report.Coverage})
	// With no turn that has both a known clue and a person's pick, these have no value.
	if len(report.TopPick.Bins) == 0 {
		unknown := codenames.Calibration{Predicted: math.NaN(), Observed: math.NaN(), Error: math.NaN()}
		report.LogLoss, report.TopPick, report.Chance = math.NaN(), unknown, unknown
	} else {
		result.figures = func() ([]figure.Figure, error) { return plotCalibration(report), nil }
	}
	result.addMeasure("log_loss", report.LogLoss)
	result.addMeasure("top_pick_predicted", report.TopPick.Predicted)
	result.addMeasure("top_pick_observed", report.TopPick.Observed)
	result.addMeasure("calibration_error", report.TopPick.Error)
	result.addMeasure("chance_predicted", report.Chance.Predicted)
	result.addMeasure("chance_observed", report.Chance.Observed)
	result.addMeasure("chance_calibration_error", report.Chance.Error)
	return result
}
