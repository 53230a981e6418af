package codenamescmd

import "testing"

func TestATurnsNumberIsReadOnlyIfItIsOne(t *testing.T) {
	turns, err := readRealTurns(`{"clue": "pet", "n": 2.0} {"clue": "pet", "n": "two", "targets": ["cat"]}`)
	if err != nil || len(turns) != 2 || turns[0].N != 2 || turns[1].N != 0 {
		t.Errorf("got %+v, %v", turns, err)
	}
}
