package record

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/cluedb/cluedb/store/vecfile/internal/base"
)

// A column collects what is known of the cells with one name.
type column struct {
	name    string
	keyRank keyRank
	kept    bool // as a field
	isText  bool // to embed
	kind    base.CellKind

	counts                  [base.BoolCell + 1]int
	firstText, firstInvalid string // for warnings
	lastRow                 int
	repeated                bool // within a row
}

func (c *column) observe(raw base.Cell, at base.Decoder) {
	describe := func() string { return fmt.Sprintf("%s has %s", at.Position(), base.Excerpt(raw.Text)) }
	c.counts[raw.Kind]++
	if raw.Kind == base.TextCell && c.firstText == "" {
		c.firstText = describe()
	}
	if c.firstInvalid == "" && !utf8.ValidString(raw.Text) {
		c.firstInvalid = describe()
	}
}

// settle gives the column the kind that all its cells have, or else text, which loses nothing.
func (c *column) settle(j *base.Job) {
	texts, numbers, bools := c.counts[base.TextCell], c.counts[base.NumberCell], c.counts[base.BoolCell]
	c.kind = base.TextCell
	switch {
	case c.isText, base.IndexName(j.Columns.AsText, c.name) >= 0:
	case numbers > 0 && texts+bools == 0:
		c.kind = base.NumberCell
	case bools > 0 && texts+numbers == 0:
		c.kind = base.BoolCell
	case texts > 0 && numbers >= texts:
		j.Warn("the field %q is text, not numbers, because %s", c.name, c.firstText)
	}
	if c.repeated {
		j.Warn("more than one column is called %q; the field has the first", c.name)
	}
	if c.firstInvalid != "" {
		j.Warn("kept the bytes of the field %q, which is not valid UTF-8 (in a spreadsheet, save as \"CSV UTF-8\"): %s",
			c.name, c.firstInvalid)
	}
}

// value returns the cell in its column's kind, or nil if it is missing.
func (c cell) value() any {
	switch {
	case c.column.kind == base.TextCell:
		return c.text
	case c.kind == base.BlankCell:
		return nil
	case c.kind == base.BoolCell:
		return strings.EqualFold(c.text, "true")
	}
	number, _ := strconv.ParseFloat(strings.Replace(c.text, ",", ".", 1), 64) // The decoder has checked it.
	return number
}
