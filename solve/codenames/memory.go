package codenames

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/internal/listener"
)

// A leftover is an unfinished clue, and how many cards it still means.
type leftover struct {
	*listener.Reading
	clue string
	left int
}

// A memory holds a team's unfinished clues.
type memory []leftover

func recall(ctx context.Context, l *listener.Listener, unfinished []Unfinished) (m memory, err error) {
	for _, old := range unfinished {
		if old.Left < 1 || solve.Length(old.Clue.Vector) == 0 {
			continue
		}
		reading, err := l.Hear(ctx, old.Clue)
		if err != nil {
			return nil, err
		}
		m = append(m, leftover{reading, old.Clue.Typed, old.Left})
	}
	return m, nil
}

// favour raises the pulls of the cards that earlier clues make likely to be the team's. About
// a third of all cards are the team's, so a certain one pulls three times as much.
func (m memory) favour(pulls []float64) {
	for _, old := range m {
		for card, probability := range old.Probabilities(old.left) {
			pulls[card] *= 1 + 2*probability
		}
	}
}

// finish picks up to most cards for the earlier clues, the surest first, if they are
// likelier than needed.
func (m memory) finish(h *hand, most int, needed float64) {
	for i, old := range m {
		// A spymaster often gives a new clue for a card that was missed.
		if h.taken[floats.MaxIdx(old.Support)] {
			m[i].left--
		}
	}
	for range most {
		clue, card, surest := -1, -1, needed
		for i, old := range m {
			if best, probability := old.likeliest(h); probability > surest {
				clue, card, surest = i, best, probability
			}
		}
		if clue < 0 {
			return
		}
		m[clue].left--
		h.pick(card).Reason = "for " + m[clue].clue + ": " + reasonFor(m[clue].Reading, card)
	}
}

// likeliest returns the card not yet taken that the clue most likely means, and the
// probability that it is one of those that it still does.
func (l leftover) likeliest(h *hand) (card int, probability float64) {
	pulls, total := l.Pulls(1), listener.NothingFits
	card = -1
	for _, guess := range h.guesses {
		if h.taken[guess.Card] {
			continue
		}
		total += pulls[guess.Card]
		if card < 0 || pulls[guess.Card] > pulls[card] {
			card = guess.Card
		}
	}
	if l.left < 1 || card < 0 {
		return 0, 0
	}
	// With several cards to find, the best only has to come before the wrong ones.
	rivals := (total - pulls[card]) / float64(l.left)
	return card, pulls[card] / (pulls[card] + rivals)
}
