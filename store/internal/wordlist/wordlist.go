// Package wordlist numbers distinct words, in a few large allocations that the garbage collector need not look into.
package wordlist

import (
	"encoding/binary"
	"errors"
	"hash/maphash"
	"io"
	"math"
	"math/bits"
	"strings"
)

// ErrFull is returned once the words would exceed 4 GiB in all.
var ErrFull = errors.New("the words exceed 4 GiB in all")

var errMalformed = errors.New("the list of words is malformed")

var seed = maphash.MakeSeed()

// A List may be read by many goroutines once nothing more is added. The zero value is empty.
type List struct {
	text  strings.Builder
	ends  []uint32
	slots []uint32 // an open-addressed table of each word's number + 1
}

// Len returns the number of words.
func (l *List) Len() int { return len(l.ends) }

// At returns the word with the given number.
func (l *List) At(i int) string {
	start := uint32(0)
	if i > 0 {
		start = l.ends[i-1]
	}
	return l.text.String()[start:l.ends[i]]
}

// Find returns a word's number.
func (l *List) Find(word string) (int, bool) {
	if len(l.slots) == 0 {
		return 0, false
	}
	number := *l.slot(word)
	return int(number) - 1, number != 0
}

// Add gives word the next number, unless it has one.
func (l *List) Add(word string) (added bool, err error) {
	if uint64(l.text.Len()+len(word)) > math.MaxUint32 {
		return false, ErrFull
	}
	if 2*l.Len() >= len(l.slots) {
		l.rehash()
	}
	slot := l.slot(word)
	if *slot != 0 {
		return false, nil
	}
	l.text.WriteString(word)
	l.ends = append(l.ends, uint32(l.text.Len()))
	*slot = uint32(l.Len())
	return true, nil
}

// slot returns where word is in the table, or where it would go.
func (l *List) slot(word string) *uint32 {
	mask := uint64(len(l.slots) - 1)
	for i := maphash.String(seed, word); ; i++ {
		if slot := &l.slots[i&mask]; *slot == 0 || l.At(int(*slot)-1) == word {
			return slot
		}
	}
}

func (l *List) rehash() (distinct bool) {
	l.slots = make([]uint32, 1<<bits.Len(uint(2*l.Len()+1)))
	for i := range l.ends {
		slot := l.slot(l.At(i))
		if *slot != 0 {
			return false
		}
		*slot = uint32(i + 1)
	}
	return true
}

// Write writes where each word ends, then the words.
func (l *List) Write(w io.Writer) error {
	if err := binary.Write(w, binary.LittleEndian, l.ends); err != nil {
		return err
	}
	_, err := io.WriteString(w, l.text.String())
	return err
}

// Decode returns the list of n words that [List.Write] wrote as data.
func Decode(data []byte, n int) (*List, error) {
	if len(data) < 4*n {
		return nil, errMalformed
	}
	l := &List{ends: make([]uint32, n)}
	l.text.Write(data[4*n:])
	end := uint32(0)
	for i := range l.ends {
		l.ends[i] = binary.LittleEndian.Uint32(data[4*i:])
		if l.ends[i] <= end {
			return nil, errMalformed
		}
		end = l.ends[i]
	}
	if int(end) != l.text.Len() || !l.rehash() {
		return nil, errMalformed
	}
	return l, nil
}
