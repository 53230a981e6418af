package plaintext

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

func TestEncodings(t *testing.T) {
	check := func(name string, r io.Reader, want string) {
		if got, err := io.ReadAll(NewReader(r)); string(got) != want || err != nil {
			t.Errorf("%s: got %q, %v, want %q", name, got, err, want)
		}
	}
	for _, text := range []string{"café 1\n", "кот 0.5 1.5 2.5 3.5\n", "a\nкорабль\nмороженое\n"} {
		for name, e := range map[string]encoding.Encoding{
			"UTF-8":             unicode.UTF8,
			"UTF-16LE":          unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
			"UTF-16BE":          unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
			"UTF-8 with BOM":    unicode.UTF8BOM,
			"UTF-16LE with BOM": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
			"UTF-16BE with BOM": unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
			"UTF-32LE with BOM": utf32.UTF32(utf32.LittleEndian, utf32.UseBOM),
			"UTF-32BE with BOM": utf32.UTF32(utf32.BigEndian, utf32.UseBOM),
		} {
			data, _ := e.NewEncoder().String(text)
			check(name, strings.NewReader(data), text)
			if strings.HasSuffix(name, "BOM") {
				check(name+", a byte at a time", iotest.OneByteReader(strings.NewReader(data)), text)
			}
		}
	}
	for _, data := range []string{"", "caf\xE9 1\n", "a\x00 0.5 1.5\n"} {
		check("other bytes", strings.NewReader(data), data)
	}
}

func TestDoesNotWaitForMoreInput(t *testing.T) {
	r, w := io.Pipe()
	defer w.Close()
	go func() { _, _ = io.WriteString(w, "a;") }()
	if n, err := NewReader(r).Read(make([]byte, 10)); n != 2 || err != nil {
		t.Errorf("read %d bytes, %v", n, err)
	}
}

func TestSplit(t *testing.T) {
	for text, want := range map[string]string{
		"a, b c ,,d":                  "a/b c//d",
		"a,1\nb;c,2\n\"d\te\",3":      "a/1 b;c/2 d\te/3",
		"Scores, 2024\na;1,5\nb;2,5":  "Scores/2024 a/1,5 b/2,5",
		"a, 1.5\nb, 2.5\nc;3,5\nd\te": "a/1.5 b/2.5 c/3,5 d/e",
		"\"[1, 2]\"\t \"a\"\t\"":      `[1, 2]/a/"`,
		"mp3,12":                      "mp3/12",
		`5" nail;6" nail`:             `5" nail/6" nail`,
		`"a, b" , "c" `:               "a, b/c",
		`","[1, 2]"`:                  `"/[1, 2]`,
	} {
		var got []string
		for _, cells := range Split(strings.Split(text, "\n")) {
			got = append(got, strings.Join(cells, "/"))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
