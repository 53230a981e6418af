package listener

import (
	"context"
	"strings"

	"github.com/cluedb/cluedb/index"
	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/associations"
	"github.com/cluedb/cluedb/solve/internal/listed"
	"github.com/cluedb/cluedb/store"
)

// A Scale turns a model's cosines into nearness: deviations above the cosine of unrelated
// words. What is fitted in that unit carries over between models.
type Scale struct{ Mean, Deviation float32 }

func scaleOf(space *solve.Space, centred bool) Scale {
	// In a model of few dimensions, unrelated words vary so much that nothing would seem
	// near. A word is kept at least leastRange deviations from them.
	const leastRange, leastDeviation = 6, 0.005
	profile := space.Profile()
	if centred {
		profile.Mean = 0
	}
	return Scale{float32(profile.Mean), float32(max(min(profile.Deviation, (1-profile.Mean)/leastRange), leastDeviation))}
}

// Of returns the nearness that a cosine stands for.
func (s Scale) Of(cosine float32) float32 { return (cosine - s.Mean) / s.Deviation }

func (s Scale) between(a, b *word) float64 { return float64(s.Of(index.Dot(a.vector, b.vector))) }

// An associate is a link that the model has, and its nearness to each of some other words.
type associate struct {
	associations.Link
	nearness []float32
}

// compareLists returns each owner's associates, compared with all the others. The model's
// own scan does that several times faster than dot products of copied vectors would.
func (l *Listener) compareLists(ctx context.Context, owners, others []*word) ([][]associate, error) {
	var links []string
	slots := map[string]int{}
	for _, owner := range owners {
		for _, link := range owner.associates {
			if _, seen := slots[link.Word]; !seen {
				slots[link.Word], links = len(links), append(links, link.Word)
			}
		}
	}
	nearness, err := l.scan(ctx, links, slots, others)
	lists := make([][]associate, len(owners))
	for i, owner := range owners {
		lists[i] = make([]associate, 0, len(owner.associates))
		for _, link := range owner.associates {
			if row := nearness[slots[link.Word]]; row != nil {
				lists[i] = append(lists[i], associate{link, row})
			}
		}
	}
	return lists, err
}

// scan returns each link's nearness to the others, or nil if the model lacks it.
func (l *Listener) scan(ctx context.Context, links []string, slots map[string]int, others []*word) ([][]float32, error) {
	var (
		queries [][]float32
		places  []int
		shared  []float32 // each query's cosine to what all words have in common
	)
	for i, other := range others {
		if solve.Length(other.vector) > 0 {
			queries, places, shared = append(queries, other.vector), append(places, i), append(shared, index.Dot(other.vector, l.common))
		}
	}
	rows, capitalized := make([][]float32, len(links)), make([][]float32, len(links))
	if len(links) == 0 || len(queries) == 0 {
		return rows, nil
	}
	err := l.space.Score(ctx, queries, listed.Filter(l.space, links), func(estimates []store.Estimate) {
		values := make([]float32, len(estimates)*len(others))
		for i, e := range estimates {
			row := values[i*len(others):][:len(others)]
			for q, cosine := range e.Similarities {
				row[places[q]] = l.Scale.Of(cosine - shared[q])
			}
			if slot, ok := slots[e.Word]; ok {
				rows[slot] = row
			} else {
				capitalized[slots[strings.ToLower(e.Word)]] = row
			}
		}
	})
	for slot, row := range rows {
		if row == nil {
			rows[slot] = capitalized[slot]
		}
	}
	return rows, err
}
