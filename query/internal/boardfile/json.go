package boardfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
)

// A bracket also starts a heading such as "[red]".
var looksLikeJSON = regexp.MustCompile(`^\s*(\{|\[\s*["\[\]{])`)

// An object keeps the order of its members, which is that of the cards.
type object struct {
	names  []string
	values []json.RawMessage
}

func objectOf(data json.RawMessage) (o object, err error) {
	d := json.NewDecoder(strings.NewReader(string(data)))
	for _, err = d.Token(); err == nil && d.More(); {
		var name json.Token
		var value json.RawMessage
		name, err = d.Token()
		if err == nil {
			err = d.Decode(&value)
			o.names, o.values = append(o.names, fmt.Sprint(name)), append(o.values, value)
		}
	}
	return o, err
}

func isContainer(value json.RawMessage) bool { return value[0] == '[' || value[0] == '{' }

// textOf returns a string's text, a number or truth value as written, or nothing.
func textOf(value json.RawMessage) (text string) {
	if json.Unmarshal(value, &text) != nil && !isContainer(value) {
		return string(value)
	}
	return text
}

// readJSON reads one value, or one on each line.
func readJSON(text string) (cards []Card, err error) {
	for d := json.NewDecoder(strings.NewReader(text)); ; {
		var value json.RawMessage
		if err := d.Decode(&value); errors.Is(err, io.EOF) {
			return cards, nil
		} else if err != nil {
			at := len(text)
			if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
				at = min(int(syntax.Offset), at)
			}
			line := 1 + strings.Count(strings.TrimRight(text[:at], "\n"), "\n")
			return nil, fmt.Errorf("line %d: this is not valid JSON: %w", line, err)
		}
		found, err := cardsIn(value, 0)
		if err != nil {
			return nil, err
		}
		cards = append(cards, found...)
	}
}

func cardsIn(value json.RawMessage, depth int) (cards []Card, err error) {
	const maxDepth = 6
	switch {
	case depth > maxDepth:
		return nil, errors.New("its JSON is nested too deeply to be a board")
	case value[0] == '{':
		o, err := objectOf(value)
		if err != nil {
			return nil, err
		}
		return o.cards(depth + 1)
	case value[0] != '[':
		var board Board
		board.add("", strings.Split(textOf(value), ",")...)
		return board.Cards, nil
	}
	var items []json.RawMessage
	if err := json.Unmarshal(value, &items); err != nil {
		return nil, err
	}
	if pairs := pairsIn(value); pairs != nil {
		return pairs, nil
	}
	for _, item := range items {
		found, err := cardsIn(item, depth+1)
		if err != nil {
			return nil, err
		}
		cards = append(cards, found...)
	}
	return cards, nil
}

// pairsIn reads a list such as [["ship", "red"], …], or returns nil.
func pairsIn(list json.RawMessage) []Card {
	var (
		pairs [][]string
		board Board
	)
	if json.Unmarshal(list, &pairs) != nil {
		return nil
	}
	for _, pair := range pairs {
		if len(pair) != 2 || sideOf(pair[1]) == "" {
			return nil
		}
		board.add(sideOf(pair[1]), pair[0])
	}
	return board.Cards
}

// cards reads an object that is one card, maps words to sides, or holds lists.
func (o object) cards(depth int) ([]Card, error) {
	texts, sides := make([]string, len(o.values)), 0
	for i, value := range o.values {
		texts[i] = textOf(value)
		if sideOf(texts[i]) != "" {
			sides++
		}
	}
	hasLists := slices.ContainsFunc(o.values, isContainer)
	places := findFields(o.names)
	hasWord := places[wordField] >= 0 && texts[places[wordField]] != ""
	if hasWord && sidesIn(o.names) < 2 && sides <= 2 && (!hasLists || depth > 1) {
		card, err := cardOf(texts, places)
		return []Card{card}, err
	}
	if hasLists || sides*2 <= len(texts) {
		return o.lists(depth)
	}
	var board Board
	for i, word := range o.names {
		if sideInKey(texts[i]) == "" {
			return nil, unknownSide(texts[i])
		}
		board.add(sideInKey(texts[i]), word)
	}
	return board.Cards, nil
}

var listNames = []string{"board", "cards", "words", "grid", "rows", "key", "layout", "game", "data"}

// lists reads a list for each side, a list of all the cards, or both.
func (o object) lists(depth int) ([]Card, error) {
	var all, keyed []Card
	for i, name := range o.names {
		side, value := sideOf(name), o.values[i]
		if side == "" && (!slices.Contains(listNames, strings.ToLower(name)) || !isContainer(value)) {
			if value[0] == '[' && sidesIn(o.names) > 0 &&
				!slices.Contains([]string{"targets", "guesses", "clues"}, name) {
				return nil, unknownSide(name)
			}
			continue
		}
		if side == Team && (sideOf(textOf(value)) == Red || sideOf(textOf(value)) == Blue) {
			continue // It says whose view this is, and is not a card.
		}
		found, err := cardsIn(value, depth+1)
		isKey := !slices.ContainsFunc(found, func(c Card) bool { return sideInKey(c.Word) == "" })
		switch {
		case err != nil:
			return nil, err
		case side == "" && len(found) == len(all) && isKey:
			for j, card := range found {
				all[j].Side = sideInKey(card.Word)
			}
		case side == "" && len(all) == 0:
			all = found
		default:
			for _, card := range found {
				if side != "" {
					card.Side = side
				}
				keyed = append(keyed, card)
			}
		}
	}
	return merge(all, keyed), nil
}

// merge gives sides to the cards of a list, which keeps its order.
func merge(all, keyed []Card) []Card {
	unkeyed := map[string]int{}
	for i, card := range all {
		if card.Side == "" {
			unkeyed[strings.ToLower(card.Word)] = i
		}
	}
	for _, card := range keyed {
		if i, ok := unkeyed[strings.ToLower(card.Word)]; ok && all[i].Side == "" {
			all[i].Side = card.Side
		} else {
			all = append(all, card)
		}
	}
	return all
}
