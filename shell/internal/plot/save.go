// Package plot draws figures as SVG or PNG pictures, and dendrograms as text.
package plot

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/cluedb/cluedb/query/figure"
	"github.com/cluedb/cluedb/store/atomicfile"
)

// Save draws the figures as the panels of one picture: PNG if the file's name
// ends so, and otherwise SVG. The file is replaced whole or not at all.
func Save(ctx context.Context, file string, figures []figure.Figure) (warnings []string, err error) {
	png := strings.EqualFold(filepath.Ext(file), ".png")
	pen := newPen(png)
	// The drawing library cannot be interrupted, so a cancelled picture finishes in the background.
	var data []byte
	drawn := make(chan error, 1)
	go func() {
		picture, err := pen.compose(figures)
		if err == nil && png {
			data, err = encodePNG(picture)
		} else if err == nil {
			data, err = encodeSVG(picture)
		}
		drawn <- err
	}()
	select {
	case <-ctx.Done():
	case err = <-drawn:
	}
	if err := cmp.Or(ctx.Err(), err); err != nil {
		return nil, err
	}
	err = atomicfile.Write(file, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
	if err != nil {
		return nil, writeError(file, err)
	}
	return pen.warnings(), nil
}

// SaveAsNew is [Save] to an SVG file in the current folder that does not exist
// yet: name.svg, or else name-2.svg, and so on.
func SaveAsNew(ctx context.Context, name string, figures []figure.Figure) (file string, warnings []string, err error) {
	file, err = reserve(name)
	if err != nil {
		return "", nil, writeError(file, err)
	}
	warnings, err = Save(ctx, file, figures)
	if err != nil {
		os.Remove(file)
		return "", nil, err
	}
	return file, warnings, nil
}

// reserve creates the file, so that no other process picks its name.
func reserve(name string) (file string, err error) {
	words := strings.FieldsFunc(name, func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Digit) })
	name = strings.Join(words, "-")
	if name == "" {
		name = "plot"
	}
	file = name + ".svg"
	for n := 2; ; n++ {
		f, err := os.OpenFile(file, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if err == nil {
			return file, f.Close()
		} else if !errors.Is(err, fs.ErrExist) {
			return file, err
		}
		file = fmt.Sprintf("%s-%d.svg", name, n)
	}
}

// writeError says what failed, in place of the name of a system call.
func writeError(file string, err error) error {
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return &fs.PathError{Op: "cannot write", Path: file, Err: err}
}

func encodeSVG(picture panel) ([]byte, error) {
	canvas := vgsvg.New(picture.size.X, picture.size.Y)
	picture.draw(draw.New(canvas))
	var b bytes.Buffer
	if _, err := canvas.WriteTo(&b); err != nil {
		return nil, err
	}
	// Few viewers have the font that the text was measured in. Arial has its widths.
	const family = `style="font-family:Liberation Sans`
	return bytes.ReplaceAll(b.Bytes(), []byte(family), []byte(family+",Arial,Helvetica,sans-serif")), nil
}

func encodePNG(picture panel) ([]byte, error) {
	const (
		sharpDPI, legibleDPI = 144, 72
		maxPixels, maxSide   = 30e6, 30e3
	)
	width, height := float64(picture.size.X/vg.Inch), float64(picture.size.Y/vg.Inch)
	dpi := int(min(sharpDPI, math.Sqrt(maxPixels/(width*height)), maxSide/max(width, height)))
	if dpi < legibleDPI {
		return nil, errors.New("the picture is too large for a PNG file: use SVG, or fewer words")
	}
	canvas := vgimg.NewWith(vgimg.UseWH(picture.size.X, picture.size.Y), vgimg.UseDPI(dpi))
	picture.draw(draw.New(canvas))
	var b bytes.Buffer
	_, err := vgimg.PngCanvas{Canvas: canvas}.WriteTo(&b)
	return b.Bytes(), err
}
