package query

import (
	"fmt"
	"strings"

	"github.com/cluedb/cluedb/solve/codenames"
)

// clueTable lists clues. A person's table has each card's similarity beside it.
func clueTable(cards []codenames.Card, clues []codenames.Clue, knowsChance bool) *Result {
	result := &Result{Brief: &Result{}}
	for _, clue := range clues {
		exact, brief := clueFields(cards, clue, knowsChance)
		result.addFields(exact)
		result.Brief.addFields(brief)
	}
	if len(clues) == 0 {
		exact, _ := clueFields(nil, codenames.Clue{Danger: -1}, knowsChance)
		result.addFields(exact)
		result.Rows, result.Brief = nil, nil
	}
	return result
}

func clueFields(cards []codenames.Card, clue codenames.Clue, knowsChance bool) (exact, brief Fields) {
	similarities, targets, rated := make(Fields, len(cards)), []string{}, []string{}
	for i, card := range cards {
		similarities[i] = Field{card.Typed, clue.Similarities[i]}
	}
	withSimilarity := func(card int) string { return cards[card].Typed + " " + hundredths(clue.Similarities[card]) }
	for _, target := range clue.Targets {
		targets, rated = append(targets, cards[target].Typed), append(rated, withSimilarity(target))
	}
	exact = Fields{{"clue", clue.Word}, {"n", len(targets)}, {"targets", targets}}
	brief = Fields{{"clue", clue.Word}, {"n", len(targets)}, {"targets", rated}}
	add := func(name string, value, shown any) {
		exact, brief = append(exact, Field{name, value}), append(brief, Field{name, shown})
	}
	if knowsChance && len(targets) > 0 {
		add("chance", clue.Chance, fmt.Sprintf("%6s", percent(clue.Chance)))
	} else if knowsChance {
		add("chance", nil, nil)
	}
	add("score", clue.Score, fmt.Sprintf("%5s", hundredths(clue.Score)))
	if margin, ok := clue.Margin(); ok {
		add("margin", margin, fmt.Sprintf("%6s", hundredths(margin)))
	} else {
		exact = append(exact, Field{"margin", nil})
	}
	var side any
	if clue.Danger >= 0 {
		card := cards[clue.Danger]
		shown := withSimilarity(clue.Danger)
		if side = card.Side.String(); card.Side == codenames.Assassin {
			shown += " (assassin)"
		}
		add("danger", card.Typed, shown)
	} else {
		exact = append(exact, Field{"danger", nil})
	}
	for _, detail := range clue.Details {
		exact = append(exact, Field{detail.Name, defined(detail.Value)})
		brief = append(brief, Field{strings.ReplaceAll(detail.Name, "_", " "), defined(detail.Value)})
	}
	return append(exact, Field{"danger_side", side}, Field{"similarities", similarities}, Field{"warning", unlessEmpty(clue.Warning)}), brief
}

// warnOfClues gives each of the clues' warnings once, with the clues that have it.
func (c *call) warnOfClues(clues []codenames.Clue) {
	var warnings []string
	words := map[string][]string{}
	for _, clue := range clues {
		if clue.Warning != "" && words[clue.Warning] == nil {
			warnings = append(warnings, clue.Warning)
		}
		words[clue.Warning] = append(words[clue.Warning], clue.Word)
	}
	for _, warning := range warnings {
		c.warn("%s: %s", strings.Join(words[warning], ", "), warning)
	}
}
