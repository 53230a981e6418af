package codenames_test

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/cluedb/cluedb/solve/codenames"
	"github.com/cluedb/cluedb/solve/internal/solvetest"
	"github.com/cluedb/cluedb/solve/lexicon"
	"github.com/cluedb/cluedb/store"
)

func eachPublished(t *testing.T, test func(t *testing.T, s codenames.Strategy)) {
	for name, s := range publishedStrategies {
		t.Run(name, func(t *testing.T) { test(t, s) })
	}
}

func smallTable(t *testing.T) []codenames.Card {
	return cardsBySide(t, solvetest.Starter(t), "horse mouse cow piano violin", "ship apple", "moon", "doctor")
}

func TestPublishedHonourTheRequest(t *testing.T) {
	space, cards := solvetest.Starter(t), smallTable(t)
	requests := map[string]codenames.Request{
		"plain":      {},
		"one card":   {MaxTargets: 1},
		"three":      {MinTargets: 3, MaxTargets: 3},
		"four":       {MinTargets: 4, MaxTargets: 4},
		"threshold":  {Threshold: new(0.45)},
		"margin":     {Margin: new(0.3)},
		"exclude":    {Exclude: []string{"cellos", "Animal", "goat"}},
		"candidates": {Candidates: func(word string, rank int) bool { return word[0] == 'b' && rank%2 == 0 }},
		"most words": {Candidates: func(word string, _ int) bool { return word[0] != 'c' }},
	}
	eachPublished(t, func(t *testing.T, s codenames.Strategy) {
		for name, req := range requests {
			req.Cards, req.Limit = cards, 3
			clues := cluesFrom(t, s, space, req)
			if len(clues) == 0 || len(clues) > req.Limit {
				t.Errorf("%s: %d clues, want 1 to %d", name, len(clues), req.Limit)
			}
			taken := slices.Clone(req.Exclude)
			for _, card := range cards {
				taken = append(taken, card.Typed)
			}
			for i, clue := range clues {
				entry, _ := space.Get(clue.Word)
				margin, _ := clue.Margin()
				for fault, found := range map[string]bool{
					"is a form of another word": slices.ContainsFunc(taken, func(word string) bool {
						return lexicon.Related(word, clue.Word)
					}),
					"has the wrong number": len(clue.Targets) < req.MinTargets ||
						req.MaxTargets > 0 && len(clue.Targets) > req.MaxTargets,
					"aims at another side": slices.ContainsFunc(clue.Targets, func(i int) bool {
						return cards[i].Side != codenames.Team
					}),
					"is under the threshold":    req.Threshold != nil && float64(clue.Weakest()) < *req.Threshold,
					"is under the margin":       req.Margin != nil && float64(margin) < *req.Margin,
					"is unsafe with no warning": margin <= 0 && clue.Warning == "",
					"is no candidate":           req.Candidates != nil && !req.Candidates(clue.Word, entry.Rank),
					"is out of order":           i > 0 && clue.Score > clues[i-1].Score,
					"is unfit to say":           s != codenames.Cipher{} && !lexicon.Sayable(clue.Word),
				} {
					if found {
						t.Errorf("%s: %s %d %s", name, clue.Word, len(clue.Targets), fault)
					}
				}
				taken = append(taken, clue.Word)
			}
		}
	})
}

func TestPublishedReportTheirPlan(t *testing.T) {
	space := solvetest.Starter(t)
	cards := cardsBySide(t, space, "horse cow", "ship")
	eachPublished(t, func(t *testing.T, s codenames.Strategy) {
		for _, engine := range []store.Engine{store.Scan, store.HNSW} {
			req := codenames.Request{Cards: cards, Engine: engine, Plan: new(store.Plan)}
			first, want := cluesFrom(t, s, space, req), engine
			if s == (codenames.Cipher{}) {
				want = store.Scan
			}
			if req.Plan.Engine != want || req.Plan.Visited == 0 {
				t.Errorf("plan %+v, want a search by %s", *req.Plan, want)
			}
			if again := cluesFrom(t, s, space, req); len(first) != 1 || !reflect.DeepEqual(first, again) {
				t.Errorf("got %q and then %q, want one clue twice", asSaid(first), asSaid(again))
			}
		}
	})
}

func TestPublishedRefuse(t *testing.T) {
	space := solvetest.Starter(t)
	cards := cardsBySide(t, space, "horse cow", "ship")
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	eachPublished(t, func(t *testing.T, s codenames.Strategy) {
		for _, req := range []codenames.Request{{}, {Cards: cards[2:]}, {Cards: cards, MinTargets: 3}} {
			if _, err := s.Clues(t.Context(), space, req); !errors.Is(err, codenames.ErrRequest) {
				t.Errorf("%d cards, at least %d targets: got %v, want ErrRequest", len(req.Cards), req.MinTargets, err)
			}
		}
		if _, err := s.Clues(cancelled, space, codenames.Request{Cards: cards}); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v, want a cancellation", err)
		}
		if clues := cluesFrom(t, s, space, codenames.Request{Cards: cards, Threshold: new(0.999)}); len(clues) > 0 {
			t.Errorf("got %q for a threshold that no word meets", asSaid(clues))
		}
	})
	for _, s := range []codenames.Spymaster{
		codenames.Naive{Neighbours: -1}, codenames.Centroid{Neighbours: -1}, codenames.Cluster{Words: -1},
		codenames.Cipher{Words: -1},
	} {
		_, err := s.Clues(t.Context(), space, codenames.Request{Cards: cards})
		if !errors.Is(err, codenames.ErrRequest) {
			t.Errorf("%#v: got %v, want ErrRequest", s, err)
		}
	}
}

func TestPublishedTakeManyCards(t *testing.T) {
	space := hashModelOf(t, solvetest.Starter(t), 600)
	var cards []codenames.Card
	for word, rank := range space.Words() {
		if rank > 540 {
			cards = append(cards, cardsBySide(t, space, word)...)
		}
	}
	eachPublished(t, func(t *testing.T, s codenames.Strategy) {
		req := codenames.Request{Cards: cards, MinTargets: codenames.MaxTargets}
		if clues := cluesFrom(t, s, space, req); len(clues) != 1 || len(clues[0].Targets) != codenames.MaxTargets {
			t.Errorf("got %q, want a clue for %d", asSaid(clues), codenames.MaxTargets)
		}
	})
}

func TestPublishedInOtherLanguages(t *testing.T) {
	// Two cards, a third to avoid, three forms of the two, their category, and a word near nothing.
	vectors := [][]float32{
		{1, .3, 0}, {1, -.3, 0}, {0, 0, 1}, {1, .1, 0}, {1, -.1, 0}, {1, 0, 0}, {1, 0, .1}, {-1, 0, .3},
	}
	for _, list := range []string{
		"Hund Katze Brücke Hunde Katzen Hundehütte Tier Löffel",
		"כלב חתול גשר כלבים חתולים הכלב חיה כפית",
	} {
		words := strings.Fields(list)
		space := solvetest.Space(t, words, vectors)
		cards := cardsBySide(t, space, words[0]+" "+words[1], words[2])
		eachPublished(t, func(t *testing.T, s codenames.Strategy) {
			clues := cluesFrom(t, s, space, codenames.Request{Cards: cards})
			if got, want := asSaid(clues), []string{words[6] + " 2"}; !slices.Equal(got, want) {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

func TestPublishedGuessTheNearestAndNoMore(t *testing.T) {
	space := solvetest.Starter(t)
	turn := codenames.Turn{Clue: cardsBySide(t, space, "orchestra")[0].Term, N: 2}
	turn.Unfinished = []codenames.Unfinished{{Clue: cardsBySide(t, space, "cattle")[0].Term, Left: 1}}
	for _, card := range smallTable(t) {
		turn.Cards = append(turn.Cards, card.Term)
	}
	eachPublished(t, func(t *testing.T, s codenames.Strategy) {
		guesses, err := s.Guess(t.Context(), space, turn)
		var picked []string
		for _, guess := range guesses {
			if guess.Pick {
				picked = append(picked, turn.Cards[guess.Card].Typed)
			}
		}
		slices.Sort(picked)
		if err != nil || len(guesses) != len(turn.Cards) || !slices.Equal(picked, []string{"piano", "violin"}) {
			t.Errorf("picked %q of %d cards, error %v", picked, len(guesses), err)
		}
	})
}
