package listener

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/cluedb/cluedb/index"
	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/solve/associations"
	"github.com/cluedb/cluedb/solve/internal/listed"
	"github.com/cluedb/cluedb/store"
)

// A Scale turns a model's cosines into z-scores: standard deviations above the cosine of unrelated words.
// Weights that are fitted in that unit carry over between models.
type Scale struct{ Mean, Deviation float32 }

func scaleOf(space *solve.Space, centred bool) Scale {
	// In a model of few dimensions, unrelated words vary so much that nothing would seem near. So the deviation is
	// capped to give a cosine of 1 a z-score of at least leastRange.
	const leastRange, leastDeviation = 6, 0.005
	profile := space.Profile()
	if centred {
		profile.Mean = 0
	}
	deviation := max(min(profile.Deviation, (1-profile.Mean)/leastRange), leastDeviation)
	return Scale{float32(profile.Mean), float32(deviation)}
}

// ZScore returns the z-score of a cosine.
func (s Scale) ZScore(cosine float32) float32 { return (cosine - s.Mean) / s.Deviation }

func (s Scale) between(a, b *word) float64 { return float64(s.ZScore(index.Dot(a.vector, b.vector))) }

// An associate is a link that the model has, and its z-score with each of some other words.
type associate struct {
	associations.Link
	zScore []float32
}

// compareLists returns each owner's associates, compared with all the others. The model's
// own scan does that several times faster than dot products of copied vectors would.
func (l *Listener) compareLists(ctx context.Context, owners, others []*word) ([][]associate, error) {
	slots := map[string]int{}
	for _, owner := range owners {
		for _, link := range owner.associates {
			if _, seen := slots[link.Word]; !seen {
				slots[link.Word] = len(slots)
			}
		}
	}
	zScore, err := l.scan(ctx, slots, others)
	lists := make([][]associate, len(owners))
	for i, owner := range owners {
		lists[i] = make([]associate, 0, len(owner.associates))
		for _, link := range owner.associates {
			if row := zScore[slots[link.Word]]; row != nil {
				lists[i] = append(lists[i], associate{link, row})
			}
		}
	}
	return lists, err
}

// scan returns, at each link's slot, its z-scores with the others, or nil if the model lacks it.
func (l *Listener) scan(ctx context.Context, slots map[string]int, others []*word) ([][]float32, error) {
	if len(slots) == 0 {
		return nil, nil
	}
	var (
		mean    = l.space.MeanDirection()
		queries [][]float32
		places  []int
		shared  []float32 // each query's product with the model's mean, which centres the links without copying them
	)
	for i, other := range others {
		if solve.Length(other.vector) > 0 {
			queries, places = append(queries, other.vector), append(places, i)
			shared = append(shared, index.Dot(other.vector, mean))
		}
	}
	rows, capitalized := make([][]float32, len(slots)), make([][]float32, len(slots))
	if len(queries) == 0 {
		return rows, nil
	}
	links := listed.Filter(l.space, slices.AppendSeq(make([]string, 0, len(slots)), maps.Keys(slots)))
	err := l.space.Score(ctx, queries, links, func(estimates []store.Estimate) {
		values := make([]float32, len(estimates)*len(others))
		for i, e := range estimates {
			row := values[i*len(others):][:len(others)]
			for q, cosine := range e.Similarities {
				row[places[q]] = l.Scale.ZScore(cosine - shared[q])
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
