// Package speaker models which word a person would say as the clue for some cards. It is
// a conditional logit over the candidates, fitted to the clues that people gave.
package speaker

import (
	_ "embed"
	"encoding/json"
	"math"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/cluedb/cluedb/solve/internal/listener"
	"github.com/cluedb/cluedb/solve/lexicon"
)

// A Choice is a word that might be said for some cards.
type Choice struct {
	Word string
	// Rank is the word's place by frequency, or 0 if the model does not tell.
	Rank    int
	Reading *listener.Reading
	Targets []int
}

// A trait is something about a choice that makes people likelier to make it, or less.
type trait struct {
	name    string
	measure func(*Choice) float64
}

var traits = []trait{
	{"constant", func(*Choice) float64 { return 1 }},
	{"mean_fit", func(c *Choice) float64 { mean, _ := c.fit(); return mean }},
	{"least_fit", func(c *Choice) float64 { _, least := c.fit(); return least }},
	{"rarity", (*Choice).rarity},
	{"rarity_squared", func(c *Choice) float64 { return c.rarity() * c.rarity() }},
	{"senses", func(c *Choice) float64 { return math.Log(float64(max(c.Reading.Senses, 1))) }},
	{"verb_or_adverb", func(c *Choice) float64 {
		pos := lexicon.PartsOfSpeech(c.Word)
		if c.Reading.Senses > 0 && pos != 0 && pos&(lexicon.Noun|lexicon.Adjective) == 0 {
			return 1
		}
		return 0
	}},
}

// fit returns the mean and the least of the targets' supports, flattened as the listener does.
func (c *Choice) fit() (mean, least float64) {
	least = math.Inf(1)
	for _, card := range c.Targets {
		fit := math.Asinh(c.Reading.Support[card])
		mean, least = mean+fit/float64(len(c.Targets)), min(least, fit)
	}
	return mean, least
}

// rarity is 0 for a word of the rank that clues usually have.
func (c *Choice) rarity() float64 {
	const usualRank, lastRank = 3000, 100_000
	if c.Rank == 0 {
		return 0
	}
	return math.Log(float64(min(c.Rank, lastRank)) / usualRank)
}

// Measures returns the choice's traits, and then the targets' mean of each kind of evidence:
// what makes a word come to mind is not quite what makes it understood.
func (c *Choice) Measures() []float64 {
	measures := make([]float64, len(traits)+len(c.Reading.Evidence[c.Targets[0]]))
	for i, trait := range traits {
		measures[i] = trait.measure(c)
	}
	for _, card := range c.Targets {
		floats.AddScaled(measures[len(traits):], 1/float64(len(c.Targets)), c.Reading.Evidence[card])
	}
	return measures
}

// Names lists the measures of a choice that a listener with the given weights has read.
func Names(heard *listener.Weights) (names []string) {
	for _, trait := range traits {
		names = append(names, trait.name)
	}
	return append(names, heard.Names()...)
}

// A Speaker holds a weight for each of the [Names].
type Speaker []float64

// Appeal returns the log odds that a person makes a choice, over those of the average clue that people gave.
func (s Speaker) Appeal(c *Choice) float64 { return floats.Dot(s, c.Measures()) }

// weights.json is written by make fit.
//
//go:embed weights.json
var weightsFile []byte

var fitted = sync.OnceValue(func() (all map[string]map[string]float64) {
	if err := json.Unmarshal(weightsFile, &all); err != nil {
		panic(err) // The file is part of the program, and every test reads it.
	}
	return all
})

// For returns the fitted speaker that goes with a listener.
func For(heard *listener.Weights) (s Speaker) {
	for _, name := range Names(heard) {
		s = append(s, fitted()[heard.Name()][name])
	}
	return s
}
