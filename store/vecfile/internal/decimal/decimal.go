// Package decimal parses float32 values from bytes. It gives the same bits as
// strconv.ParseFloat, several times faster on the numbers in vector files.
package decimal

import (
	"errors"
	"math"
	"strconv"
	"strings"
)

const (
	maxDigits   = 19  // the most that always fit a uint64
	minExponent = -22 // the last power of ten that a float64 holds exactly
	maxExponent = 19  // keeps maxDigits digits below math.MaxFloat32

	// Narrowing a float64 to a float32 drops its low 29 bits.
	droppedBits = 1<<29 - 1
	halfway     = 1 << 28
	// Scan's float64 is rounded twice, so it is off by less than this many units.
	roundingError = 4
)

// firstBytes are those that a number can start with.
const firstBytes = "0123456789+-.,iInN\u2212"

var powersOfTen = [...]float64{
	1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11,
	1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
}

// Parse returns the value of text, whose decimal mark is mark. NaN and the
// infinities are numbers, and a number too large for a float32 is infinite.
func Parse(text []byte, mark byte) (value float32, ok bool) {
	if value, n := Scan(text, mark); n > 0 && n == len(text) {
		return value, true
	}
	if len(text) == 0 || strings.IndexByte(firstBytes, text[0]) < 0 {
		return 0, false // strconv allocates an error, which is slow
	}
	s := strings.ReplaceAll(string(text), "\u2212", "-") // the typographic minus
	if mark != '.' {
		if strings.Contains(s, ".") {
			return 0, false
		}
		s = strings.Replace(s, string(rune(mark)), ".", 1)
	}
	if strings.ContainsAny(s, "xX_") { // Go syntax that no vector file means
		return 0, false
	}
	if strings.EqualFold(s, "-nan") { // as C prints it
		return float32(math.NaN()), true
	}
	wide, err := strconv.ParseFloat(s, 32)
	return float32(wide), err == nil || errors.Is(err, strconv.ErrRange)
}

// Scan returns the finite number at the start of text and its length. The
// length is 0 if there is none, or if it is one of the few that need Parse.
func Scan(text []byte, mark byte) (value float32, length int) {
	if len(text) == 0 {
		return 0, 0
	}
	// Signs are random, so they are handled without a branch to mispredict.
	sign := 0
	if text[0] == '-' {
		sign = 1
	}
	var mantissa uint64
	i := sign
	for ; i < len(text) && text[i]-'0' <= 9; i++ {
		mantissa = mantissa*10 + uint64(text[i]-'0')
	}
	digits, exponent := i-sign, 0
	if i < len(text) && text[i] == mark {
		i++
		fraction := i
		for ; i < len(text) && text[i]-'0' <= 9; i++ {
			mantissa = mantissa*10 + uint64(text[i]-'0')
		}
		digits += i - fraction
		exponent = fraction - i
	}
	if i < len(text) && text[i]|0x20 == 'e' {
		written, n := scanExponent(text[i+1:])
		if n == 0 {
			return 0, 0
		}
		exponent += written
		i += 1 + n
	}
	if digits == 0 || digits > maxDigits || exponent < minExponent || exponent > maxExponent {
		return 0, 0
	}

	wide := float64(mantissa)
	if exponent <= 0 {
		wide /= powersOfTen[-exponent]
	} else {
		wide *= powersOfTen[exponent]
	}
	// Only near the midpoint of two float32 values can that error pick the wrong one.
	if math.Float64bits(wide)&droppedBits-(halfway-roundingError) <= 2*roundingError {
		return 0, 0
	}
	return math.Float32frombits(math.Float32bits(float32(wide)) | uint32(sign)<<31), i
}

func scanExponent(text []byte) (exponent, length int) {
	start := 0
	if len(text) > 0 && (text[0] == '-' || text[0] == '+') {
		start = 1
	}
	i := start
	for ; i < len(text) && text[i]-'0' <= 9; i++ {
		exponent = exponent*10 + int(text[i]-'0')
	}
	if i == start || i-start > 3 {
		return 0, 0
	}
	if text[0] == '-' {
		exponent = -exponent
	}
	return exponent, i
}
