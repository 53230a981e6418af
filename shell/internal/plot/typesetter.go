package plot

import (
	"slices"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
	"golang.org/x/text/unicode/bidi"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"

	"github.com/cluedb/cluedb/shell/internal/display"
)

// A typesetter sets single lines of text. Unlike gonum's own, it leaves room
// for the characters that an SVG viewer will take from another font.
type typesetter struct {
	text.Plain
	face   font.Face
	raster bool // no viewer comes after us to find glyphs and order them
}

func newTypesetter(raster bool) typesetter {
	fonts := font.DefaultCache
	return typesetter{Plain: text.Plain{Fonts: fonts}, face: fonts.Lookup(sans(labelSize), labelSize), raster: raster}
}

func (t typesetter) lacks(r rune) bool {
	glyph, err := t.face.Face.GlyphIndex(nil, r)
	return err != nil || glyph == 0
}

func (t typesetter) Box(s string, f font.Font) (width, height, depth vg.Length) {
	width, height, depth = t.Plain.Box(s, f)
	for _, r := range s {
		if t.lacks(r) {
			width += f.Size * 2 / 3 // with the font's placeholder, enough for an emoji
		}
	}
	return width, height, depth
}

func (t typesetter) Draw(c vg.Canvas, s string, style text.Style, at vg.Point) {
	width, height, depth := t.Box(s, style.Font)
	if t.raster {
		s = t.drawable(s)
	}
	baseline := vg.Point{X: width * vg.Length(style.XAlign), Y: (height+depth)*vg.Length(style.YAlign) + depth}
	c.SetColor(style.Color)
	if style.Rotation != 0 {
		c.Push()
		defer c.Pop()
		c.Translate(at)
		c.Rotate(style.Rotation)
		at = vg.Point{}
	}
	c.FillString(t.Fonts.Lookup(style.Font, style.Font.Size), at.Add(baseline), s)
}

// drawable rewrites s for a rasteriser that sets one glyph after another.
func (t typesetter) drawable(s string) string {
	s = strings.Map(func(r rune) rune {
		switch {
		case t.lacks(r):
			return '□'
		case unicode.Is(unicode.Hebrew, r) && unicode.IsMark(r):
			return -1 // a vowel point would land on the wrong letter
		}
		return r
	}, s)
	if display.RightToLeft(s) {
		return visualOrder(s)
	}
	return s
}

// visualOrder rearranges s to be drawn from the left.
func visualOrder(s string) string {
	var paragraph bidi.Paragraph
	if _, err := paragraph.SetString(s); err != nil {
		return s
	}
	order, err := paragraph.Order()
	if err != nil {
		return s
	}
	runs := make([]string, order.NumRuns())
	for i := range runs {
		run := order.Run(i)
		runs[i] = run.String()
		if run.Direction() == bidi.RightToLeft {
			runs[i] = uniseg.ReverseString(runs[i])
		}
	}
	if order.Direction() == bidi.RightToLeft {
		slices.Reverse(runs)
	}
	return strings.Join(runs, "")
}
