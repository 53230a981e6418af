package codenamescmd

import (
	"fmt"
	"strings"

	"github.com/cluedb/cluedb/query/internal/prose"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/solve/codenames"
)

// clueTable lists clues, with a briefer table for a person. forPeople says that they come
// from a strategy that models a person, and so have a chance and reasons.
func clueTable(cards []codenames.Card, clues []codenames.Clue, forPeople bool) *stmt.Result {
	result := &stmt.Result{Brief: &stmt.Result{}}
	for _, clue := range clues {
		result.AddFields(clueFields(cards, clue, forPeople))
		if forPeople {
			result.Brief.AddFields(playersFields(cards, clue))
		} else {
			result.Brief.AddFields(cosineFields(cards, clue))
		}
	}
	if len(clues) == 0 {
		result.AddFields(clueFields(nil, codenames.Clue{Danger: -1}, forPeople))
		result.Rows, result.Brief = nil, nil
	}
	return result
}

// clueFields are for programs. New ones go last, where they move no column of a CSV.
func clueFields(cards []codenames.Card, clue codenames.Clue, forPeople bool) stmt.Fields {
	similarities, targets := make(stmt.Fields, len(cards)), []string{}
	for i, card := range cards {
		similarities[i] = stmt.Field{Name: card.Typed, Value: clue.Similarities[i]}
	}
	for _, target := range clue.Targets {
		targets = append(targets, cards[target].Typed)
	}
	var chance, margin, danger, side, reasons, miss any
	if len(targets) > 0 {
		chance = clue.Chance
	}
	if gap, ok := clue.Margin(); ok {
		margin = gap
	}
	if clue.Danger >= 0 {
		danger, side = cards[clue.Danger].Typed, cards[clue.Danger].Side.String()
	}
	if card := likeliestMiss(cards, clue); card >= 0 {
		miss = cards[card].Typed
	}
	fields := stmt.Named("clue", clue.Word, "n", len(targets), "targets", targets)
	if forPeople {
		byTarget := stmt.Fields{}
		for i, reason := range clue.Reasons {
			byTarget = append(byTarget, stmt.Field{Name: targets[i], Value: reason})
		}
		fields, reasons = stmt.With(fields, "chance", chance), byTarget
	}
	fields = stmt.With(fields, "score", clue.Score, "margin", margin, "danger", danger)
	for _, detail := range clue.Details {
		fields = stmt.With(fields, detail.Name, stmt.Defined(detail.Value))
	}
	return stmt.With(fields,
		"danger_side", side, "similarities", similarities, "warning", stmt.UnlessEmpty(clue.Warning),
		"reasons", reasons, "likeliest_miss", miss,
	)
}

// playersFields are what a spymaster needs in order to choose a clue.
func playersFields(cards []codenames.Card, clue codenames.Clue) stmt.Fields {
	targets := []string{}
	for i, target := range clue.Targets {
		targets = append(targets, fmt.Sprintf("%s (%s)", cards[target].Typed, clue.Reasons[i]))
	}
	fields := stmt.Named("clue", clue.Word, "n", len(targets), "targets", targets, "chance", nil)
	if len(targets) > 0 {
		fields[3].Value = fmt.Sprintf("%6s", prose.Percent(clue.Chance))
	}
	if card := likeliestMiss(cards, clue); card >= 0 {
		fields = stmt.With(fields, "danger", cards[card].Typed+markIfAssassin(cards[card]))
	}
	return fields
}

// cosineFields show the figures that the other strategies go by.
func cosineFields(cards []codenames.Card, clue codenames.Clue) stmt.Fields {
	withSimilarity := func(card int) string {
		return cards[card].Typed + " " + prose.Hundredths(clue.Similarities[card])
	}
	targets := []string{}
	for _, target := range clue.Targets {
		targets = append(targets, withSimilarity(target))
	}
	fields := stmt.Named("clue", clue.Word, "n", len(targets), "targets", targets,
		"score", fmt.Sprintf("%5s", prose.Hundredths(clue.Score)))
	if margin, ok := clue.Margin(); ok {
		fields = stmt.With(fields, "margin", fmt.Sprintf("%6s", prose.Hundredths(margin)))
	}
	if clue.Danger >= 0 {
		fields = stmt.With(fields, "danger", withSimilarity(clue.Danger)+markIfAssassin(cards[clue.Danger]))
	}
	for _, detail := range clue.Details {
		fields = stmt.With(fields, strings.ReplaceAll(detail.Name, "_", " "), stmt.Defined(detail.Value))
	}
	return fields
}

func markIfAssassin(card codenames.Card) string {
	if card.Side == codenames.Assassin {
		return " (assassin)"
	}
	return ""
}

// likeliestMiss returns the card to avoid that a person is likeliest to pick, or -1.
func likeliestMiss(cards []codenames.Card, clue codenames.Clue) int {
	return likeliestCard(clue, func(card int) bool { return cards[card].Side != codenames.Team })
}

func likeliestCard(clue codenames.Clue, among func(card int) bool) int {
	likeliest := -1
	for card, probability := range clue.Probabilities {
		if among(card) && (likeliest < 0 || probability > clue.Probabilities[likeliest]) {
			likeliest = card
		}
	}
	return likeliest
}

// warnOfClues gives each of the clues' warnings once, with the clues that have it.
func warnOfClues(c *stmt.Call, clues []codenames.Clue) {
	var warnings []string
	words := map[string][]string{}
	for _, clue := range clues {
		if clue.Warning != "" && words[clue.Warning] == nil {
			warnings = append(warnings, clue.Warning)
		}
		words[clue.Warning] = append(words[clue.Warning], clue.Word)
	}
	for _, warning := range warnings {
		c.Warn("%s: %s", strings.Join(words[warning], ", "), warning)
	}
}
