package text

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/cluedb/cluedb/store/vecfile/internal/base"
)

// fieldNumber has no leading zeros or plus sign, which mark codes such as 01234 and +4420.
var fieldNumber = regexp.MustCompile(`^-?(0|[1-9]\d*|(0|[1-9]\d*)?[.,]\d+)([eE][-+]?\d+)?$`)

// cellKind says what an unquoted value looks like.
func cellKind(text string, mark byte) base.CellKind {
	switch {
	case text == "":
		return base.MissingCell
	case strings.EqualFold(text, "null"):
		return base.BlankCell
	case strings.EqualFold(text, "true"), strings.EqualFold(text, "false"):
		return base.BoolCell
	case isFieldNumber(text, mark):
		return base.NumberCell
	}
	return base.TextCell
}

// quotedKind says what a value is that its file marks as text.
func quotedKind(text string) base.CellKind {
	if text == "" {
		return base.BlankCell
	}
	return base.TextCell
}

// isFieldNumber reports whether text is a number that a float64 holds without changing its whole digits.
func isFieldNumber(text string, mark byte) bool {
	if !fieldNumber.MatchString(text) || mark == ',' && strings.Contains(text, ".") {
		return false
	}
	text = strings.Replace(text, string(mark), ".", 1)
	whole, _, _ := strings.Cut(strings.TrimPrefix(text, "-"), ".")
	_, err := strconv.ParseFloat(text, 64)
	return err == nil && (strings.ContainsAny(text, "eE") || base.ParseCount([]byte(whole)) <= 1<<53)
}
