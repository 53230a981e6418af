package plot

import (
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"flag"
	"fmt"
	"image/png"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/recorder"

	"github.com/cluedb/cluedb/query/figure"
)

var gallery = flag.String("gallery", "", "also save the sample pictures in this `folder`, to look at")

var frame = figure.Frame{Title: "A title", XLabel: "across", YLabel: "upwards"}

func words(n int, stem string) []string {
	list := make([]string, n)
	for i := range list {
		list[i] = fmt.Sprint(stem, strings.Repeat("o", i%5), i)
	}
	return list
}

// cloud scatters words around the origin, but for two far ones that set the scale.
func cloud(labels []string, spread float64) figure.Map {
	random := rand.New(rand.NewPCG(1, 2))
	groups := []figure.Group{figure.Clue, figure.Team, figure.Opponent, figure.Neutral, figure.Assassin}
	m := figure.Map{Frame: frame, Links: []figure.Link{{From: 0, To: 1}}}
	for i, label := range labels {
		m.Points = append(m.Points, figure.Point{Label: label, Group: nth(groups, i), X: spread * random.NormFloat64(), Y: spread * random.NormFloat64()})
	}
	m.Points[0].X, m.Points[1].Y = 1, -1
	return m
}

func similarities(labels []string) figure.HeatMap {
	h := figure.HeatMap{Frame: frame, Labels: labels}
	for i := range labels {
		h.Values = append(h.Values, make([]float64, len(labels)))
		for j := range labels {
			h.Values[i][j] = math.Cos(float64(i - j))
		}
	}
	return h
}

// clusters merges the two oldest clusters until one is left.
func clusters(labels []string) figure.Dendrogram {
	d := figure.Dendrogram{Frame: frame, Labels: labels}
	for i := range len(labels) - 1 {
		d.Merges = append(d.Merges, figure.Merge{Left: 2 * i, Right: 2*i + 1, Distance: float64(i+1) / float64(len(labels))})
	}
	return d
}

func game(logY bool) figure.Chart {
	guesses := figure.Series{Name: "guess", Labels: make([]string, 80)}
	best := figure.Series{Name: "best so far", Joined: true}
	for i := range 80 {
		y := 1 + float64(i*i)*(1.1+math.Sin(float64(i)))
		guesses.X, guesses.Y = append(guesses.X, float64(i+1)), append(guesses.Y, y)
		if y == slices.Max(guesses.Y) {
			guesses.Labels[i] = fmt.Sprint("warmer", i)
		}
		best.X, best.Y = guesses.X, append(best.Y, slices.Max(guesses.Y))
	}
	return figure.Chart{Frame: frame, Series: []figure.Series{guesses, best}, LogY: logY}
}

func samples() map[string][]figure.Figure {
	long := strings.Repeat("Donaudampfschiff", 5)
	scripts := []string{"東京都庁", "שָׁלוֹם", "Straße", "привет", "a<b>&\x1b[31m"}
	wordy := figure.Frame{Title: long + long, XLabel: long + long, YLabel: long}
	return map[string][]figure.Figure{
		"map-board":          {cloud(words(28, "card"), 0.4)},
		"map-crowded":        {cloud(words(60, "neighbour"), 0.06)},
		"map-coincident":     {cloud(words(60, "same"), 0)},
		"map-long":           {cloud(words(12, long), 0.2)},
		"map-scripts":        {cloud(scripts, 0.3)},
		"map-one":            {figure.Map{Points: []figure.Point{{Label: "alone", Group: figure.Query}}}},
		"heat-small":         {similarities([]string{"cat", "dog", "tree"})},
		"heat-numbered":      {similarities(append(words(8, "word"), scripts...))},
		"heat-large":         {similarities(words(40, "word"))},
		"heat-long":          {similarities(words(2, long))},
		"dendrogram-small":   {clusters(scripts)},
		"dendrogram-large":   {clusters(words(100, "leaf"))},
		"dendrogram-long":    {clusters(words(3, long))},
		"dendrogram-one":     {clusters(words(1, "leaf"))},
		"chart-one":          {figure.Chart{LogY: true, Series: []figure.Series{{X: []float64{1}, Y: []float64{1}, Joined: true}}}},
		"histogram-captions": {figure.Histogram{Frame: wordy, Values: []int{-1000000, 3, 3, 2000000}}},
		"panels": {
			game(false), game(true),
			figure.Histogram{Frame: frame, Values: []int{3, 4, 4, 5, 5, 5, 6, 6, 9}},
			figure.Histogram{Frame: frame, Values: []int{7}},
		},
	}
}

// An inspector is a canvas that notes where text lands. It follows the one
// translation and quarter turn that sets text upright.
type inspector struct {
	recorder.Canvas
	origin vg.Point
	turned bool
	texts  []placement
}

func (c *inspector) Translate(to vg.Point) { c.origin = to }
func (c *inspector) Rotate(float64)        { c.turned = true }
func (c *inspector) Pop()                  { c.origin, c.turned = vg.Point{}, false }

func (c *inspector) FillString(face font.Face, at vg.Point, text string) {
	width, extents := face.Width(text), face.Extents()
	for _, r := range text {
		if r >= 0x3000 { // a viewer draws CJK a whole em wide
			width += face.Font.Size - face.Width(string(r))
		}
	}
	box := rectangle(at.X, at.Y-extents.Descent, width, extents.Ascent+extents.Descent)
	if c.turned {
		box = rectangle(-box.Max.Y, box.Min.X, box.Size().Y, box.Size().X)
	}
	c.texts = append(c.texts, placement{text: text, box: box.Add(c.origin)})
}

func TestTextIsWholeAndApart(t *testing.T) {
	for name, figures := range samples() {
		t.Run(name, func(t *testing.T) {
			pen := newPen(false)
			picture, err := pen.compose(figures)
			if err != nil {
				t.Fatal(err)
			}
			var canvas inspector
			page := vg.Rectangle{Max: picture.size}
			picture.draw(draw.Canvas{Canvas: &canvas, Rectangle: page})
			for i, a := range canvas.texts {
				if !contains(page, a.box) {
					t.Errorf("%q at %v leaves the page %v", a.text, a.box, page)
				}
				for _, b := range canvas.texts[:i] {
					if overlap(a.box, b.box) {
						t.Errorf("%q overlaps %q", a.text, b.text)
					}
				}
			}
			for _, label := range labelsOf(figures[0]) {
				if !slices.ContainsFunc(canvas.texts, func(p placement) bool { return p.text == pen.text(label) }) {
					t.Errorf("%q is not drawn", label)
				}
			}
			if *gallery != "" {
				for _, extension := range []string{".png", ".svg"} {
					if _, err := Save(t.Context(), filepath.Join(*gallery, name+extension), figures); err != nil {
						t.Error(err)
					}
				}
			}
		})
	}
}

func labelsOf(f figure.Figure) (labels []string) {
	switch f := f.(type) {
	case figure.Map:
		for _, point := range f.Points {
			labels = append(labels, point.Label)
		}
	case figure.HeatMap:
		return f.Labels
	case figure.Dendrogram:
		return f.Labels
	}
	return labels
}

func TestMapAxesShareOneScale(t *testing.T) {
	square := figure.Map{Points: []figure.Point{{Label: "a"}, {Label: "a", X: 1}, {Label: "a", Y: 1}}}
	picture, err := newPen(false).compose([]figure.Figure{square})
	if err != nil {
		t.Fatal(err)
	}
	var canvas recorder.Canvas
	picture.draw(draw.Canvas{Canvas: &canvas, Rectangle: vg.Rectangle{Max: picture.size}})
	var centres []vg.Point
	for _, action := range canvas.Actions {
		if ring, ok := action.(*recorder.Stroke); ok && ring.Path[1].Type == vg.ArcComp {
			centres = append(centres, ring.Path[1].Pos)
		}
	}
	if across, up := centres[1].X-centres[0].X, centres[2].Y-centres[0].Y; math.Abs(float64(across/up-1)) > 0.01 {
		t.Errorf("a unit is %v across and %v up", across, up)
	}
}

func TestManyPointsAreLabelledInPart(t *testing.T) {
	pen := newPen(false)
	if _, err := pen.compose([]figure.Figure{cloud(words(400, "w"), 0.3)}); err != nil {
		t.Fatal(err)
	}
	if want := []string{"only the first 300 of 400 points are labelled"}; !slices.Equal(pen.warnings(), want) {
		t.Errorf("warnings = %q", pen.warnings())
	}
}

func TestSVGKeepsWordsAsText(t *testing.T) {
	file := filepath.Join(t.TempDir(), "words.svg")
	warnings, err := Save(t.Context(), file, []figure.Figure{cloud([]string{`</text><script>"&`, "\x1b[2J\u202e\xff\uffff", "東京"}, 0.3)})
	if err != nil || len(warnings) > 0 {
		t.Fatal(warnings, err)
	}
	data, _ := os.ReadFile(file)
	var texts []string
	for decoder := xml.NewDecoder(bytes.NewReader(data)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatal(err)
		}
		if text, ok := token.(xml.CharData); ok {
			texts = append(texts, string(text))
		}
	}
	for _, want := range []string{`</text><script>"&`, `\x1b[2J\u202e\xff\uffff`, "東京"} {
		if !slices.Contains(texts, want) {
			t.Errorf("no text %q", want)
		}
	}
	if !bytes.Contains(data, []byte("sans-serif")) {
		t.Error("no fallback font")
	}
}

func TestPNGWarnsOfMissingGlyphs(t *testing.T) {
	file := filepath.Join(t.TempDir(), "words.PNG")
	warnings, err := Save(t.Context(), file, []figure.Figure{similarities([]string{"東京", "שלום", "café"})})
	if err != nil || len(warnings) != 1 || !strings.Contains(warnings[0], "of 東京;") {
		t.Fatal(warnings, err)
	}
	data, _ := os.ReadFile(file)
	if _, err := png.Decode(bytes.NewReader(data)); err != nil {
		t.Error(err)
	}
}

func TestVisualOrder(t *testing.T) {
	for text, want := range map[string]string{"אבג": "גבא", "near אב": "near בא", "אב 12": "12 בא"} {
		if got := visualOrder(text); got != want {
			t.Errorf("visualOrder(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestSaveAsNewKeepsOtherFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, want := range []string{"near-x.svg", "near-x-2.svg"} {
		if file, _, err := SaveAsNew(t.Context(), "../near x", samples()["map-one"]); file != want || err != nil {
			t.Errorf("got %q, %v, want %q", file, err, want)
		}
	}
}

func TestFailureLeavesNoFile(t *testing.T) {
	t.Chdir(t.TempDir())
	pair := []string{"a", "b"}
	for i, f := range []figure.Figure{
		nil, figure.Map{}, figure.HeatMap{}, figure.Dendrogram{}, figure.Chart{}, figure.Histogram{},
		figure.Map{Points: []figure.Point{{X: math.NaN()}}},
		figure.Map{Points: []figure.Point{{}}, Links: []figure.Link{{To: 1}}},
		figure.HeatMap{Labels: pair, Values: [][]float64{{1, 0}, {0}}},
		figure.Dendrogram{Labels: pair, Merges: []figure.Merge{{Left: 0, Right: 2}}},
		figure.Chart{Series: []figure.Series{{X: []float64{1}}}},
		figure.Chart{LogY: true, Series: []figure.Series{{X: []float64{1}, Y: []float64{0}}}},
	} {
		if _, _, err := SaveAsNew(t.Context(), "bad", []figure.Figure{f}); err == nil {
			t.Errorf("figure %d was drawn", i)
		}
	}
	if _, err := Save(t.Context(), "tall.png", []figure.Figure{clusters(words(3000, "w"))}); err == nil {
		t.Error("drew an illegible PNG")
	}
	if err := os.Mkdir("folder.svg", 0o755); err != nil {
		t.Fatal(err)
	}
	if _, err := Save(t.Context(), "folder.svg", samples()["map-one"]); err == nil || !strings.HasPrefix(err.Error(), "cannot write folder.svg: ") {
		t.Errorf("saving over a folder: %v", err)
	}
	if left, _ := os.ReadDir("."); len(left) != 1 {
		t.Errorf("left behind: %v", left)
	}
}

func TestTree(t *testing.T) {
	got, err := Tree(figure.Dendrogram{
		Labels: []string{"cat", "oak", "dog", "東\n京"},
		Merges: []figure.Merge{{Left: 0, Right: 2, Distance: 0.2}, {Left: 1, Right: 3, Distance: 0.5}, {Left: 4, Right: 5, Distance: 1}},
	}, 18)
	const want = `┌───────┬── cat
│       └── dog
└────┬───── oak
     └───── 東\n京
1.00      0
`
	if got != want || err != nil {
		t.Errorf("got %v\n%s", err, got)
	}
}

func TestACancelledPictureLeavesNoFile(t *testing.T) {
	t.Chdir(t.TempDir())
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, _, err := SaveAsNew(ctx, "near", samples()["map-one"])
	if files, _ := os.ReadDir("."); !errors.Is(err, context.Canceled) || len(files) > 0 {
		t.Errorf("got %v, and the files %v", err, files)
	}
}
