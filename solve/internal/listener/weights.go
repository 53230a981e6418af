package listener

import (
	_ "embed"
	"encoding/json"
	"sync"

	"github.com/cluedb/cluedb/solve"
)

// Weights are all that is fitted to people's picks.
type Weights struct {
	// UsesLists is false for a listener who has only the cosine to go by.
	UsesLists bool `json:"uses_lists"`
	// Evidence holds the weight of each kind, by its name, and Bias is added to their sum.
	Evidence map[string]float64 `json:"evidence"`
	Bias     float64            `json:"bias"`
	// Cohesion weighs a card's similarity to the clue's other likely cards.
	Cohesion float64 `json:"cohesion"`
	// Sharpness is how surely a person picks the best card for a clue for one. It falls
	// with the clue's number to the power of SharpnessDecay.
	Sharpness      float64 `json:"sharpness"`
	SharpnessDecay float64 `json:"sharpness_decay"`
	// Baseline is the median support of the best card that a clue was not meant for. It
	// stands for the choice that nothing fits.
	Baseline float64 `json:"baseline"`
	// Obvious is the support from which a card is more often meant than not.
	Obvious float64 `json:"obvious"`
	// Chance weighs the [ChanceFeatures] into the log odds of finding every target.
	Chance [3]float64 `json:"chance"`
}

// weights.json is written by make fit.
//
//go:embed weights.json
var weightsFile []byte

var fitted = sync.OnceValue(func() (all map[string]*Weights) {
	if err := json.Unmarshal(weightsFile, &all); err != nil {
		panic(err) // The file is part of the program, and every test reads it.
	}
	return all
})

// WeightsFor returns the fitted weights that suit a model. They must not be changed.
func WeightsFor(space *solve.Space) *Weights {
	if space.Associative() {
		return fitted()["lists"]
	}
	return CosineWeights()
}

// CosineWeights returns the fitted weights of a listener who goes by the cosine alone.
func CosineWeights() *Weights { return fitted()["cosine"] }

// Name is the key of the weights in their file.
func (w *Weights) Name() string {
	if w.UsesLists {
		return "lists"
	}
	return "cosine"
}

func (w *Weights) kinds() []evidence {
	if w.UsesLists {
		return allEvidence
	}
	return allEvidence[:1]
}

// Names lists the kinds of evidence that the weights are for.
func (w *Weights) Names() (names []string) {
	for _, kind := range w.kinds() {
		names = append(names, kind.name)
	}
	return names
}

// Factors lists the weights of the evidence, in the order of [Weights.Names].
func (w *Weights) Factors() (factors []float64) {
	for _, kind := range w.kinds() {
		factors = append(factors, w.Evidence[kind.name])
	}
	return factors
}
