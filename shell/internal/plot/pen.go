package plot

import (
	"fmt"
	"image/color"
	"slices"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
	"golang.org/x/text/unicode/bidi"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/cluedb/cluedb/shell/internal/display"
)

const (
	titleSize  vg.Length = 13
	labelSize  vg.Length = 10
	lineHeight vg.Length = 15

	maxTextCells = 120
)

// Colours from Okabe and Ito's palette, which colour-blind readers can tell apart.
var (
	blue            = rgb(0x0072b2)
	vermilion       = rgb(0xd55e00)
	green           = rgb(0x009e73)
	purple          = rgb(0xcc79a7)
	orange          = rgb(0xe69f00)
	skyBlue         = rgb(0x56b4e9)
	sand            = rgb(0xb3a580)
	nearBlack       = rgb(0x1a1a1a)
	grey            = rgb(0x808080)
	faintGreen      = rgb(0xa6ddce)
	labelBackground = color.NRGBA{R: 0xff, G: 0xff, B: 0xff, A: 0xc0} // dims a line behind a label
)

func rgb(hex uint32) color.Color {
	return color.RGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 0xff}
}

// A pen draws one picture, and notes what it could not show.
type pen struct {
	typesetter    typesetter
	missingGlyphs []string // texts with a character that the font lacks
	notes         []string
}

func newPen(raster bool) *pen { return &pen{typesetter: newTypesetter(raster)} }

// text escapes and shortens a label or a caption, and records it if the font lacks a character.
func (p *pen) text(s string) string {
	s = display.Shorten(display.Escape(s), maxTextCells)
	if p.typesetter.raster && strings.ContainsFunc(s, p.typesetter.lacksGlyph) && !slices.Contains(p.missingGlyphs, s) {
		p.missingGlyphs = append(p.missingGlyphs, s)
	}
	return s
}

// texts applies text to each label, and measures the widest.
func (p *pen) texts(labels []string) (texts []string, widest vg.Length) {
	for _, label := range labels {
		text := p.text(label)
		texts, widest = append(texts, text), max(widest, p.width(text))
	}
	return texts, widest
}

func (p *pen) width(text string) vg.Length { return p.style(labelSize).Width(text) }

func sans(size vg.Length) font.Font {
	return font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}
}

func (p *pen) style(size vg.Length) draw.TextStyle {
	return draw.TextStyle{Color: nearBlack, Font: sans(size), Handler: p.typesetter}
}

func (p *pen) aligned(x draw.XAlignment, y draw.YAlignment) draw.TextStyle {
	style := p.style(labelSize)
	style.XAlign, style.YAlign = x, y
	return style
}

func (p *pen) warnings() []string {
	if len(p.missingGlyphs) == 0 {
		return p.notes
	}
	const named = 3
	list := strings.Join(p.missingGlyphs[:min(named, len(p.missingGlyphs))], ", ")
	if len(p.missingGlyphs) > named {
		list += fmt.Sprintf(" and %d more", len(p.missingGlyphs)-named)
	}
	return append(p.notes, "the PNG's font lacks characters of "+list+"; plot to an .svg file to see them")
}

// A typesetter measures and draws single lines of text. Unlike gonum's own, it leaves room
// for the characters that an SVG viewer will take from another font.
type typesetter struct {
	text.Plain
	face   font.Face
	raster bool // for PNG, where no viewer substitutes fonts or reorders right-to-left text
}

func newTypesetter(raster bool) typesetter {
	fonts := font.DefaultCache
	return typesetter{Plain: text.Plain{Fonts: fonts}, face: fonts.Lookup(sans(labelSize), labelSize), raster: raster}
}

func (t typesetter) lacksGlyph(r rune) bool {
	glyph, err := t.face.Face.GlyphIndex(nil, r)
	return err != nil || glyph == 0
}

func (t typesetter) Box(s string, f font.Font) (width, height, depth vg.Length) {
	width, height, depth = t.Plain.Box(s, f)
	for _, r := range s {
		if t.lacksGlyph(r) {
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
		case t.lacksGlyph(r):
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
