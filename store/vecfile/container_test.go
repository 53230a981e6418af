package vecfile

import (
	"encoding/base64"
	"io"
	"strings"
	"testing"

	"github.com/cluedb/cluedb/store/vecfile/internal/base"
)

// petsBzip2 is petsText. Go has no bzip2 compressor.
var petsBzip2, _ = base64.StdEncoding.DecodeString("QlpoOTFBWSZTWSdNCYQAAA/ZgAAQQAN6gCyAhAAgACEqbUBkGhTAATTWeoli" +
	"5p4RUchNdI3Au8Jmfi7kinChIE6aEwg=")

func TestContainersAreUnpacked(t *testing.T) {
	for name, content := range map[string]string{
		"gzip":         gzipped(petsBinary),
		"joined gzip":  gzipped(petsText[:7]) + gzipped(petsText[7:]),
		"bzip2":        string(petsBzip2),
		"zstd":         zstdCompressed(petsText),
		"zip":          files{"README": "Some\nvectors\n", "__MACOSX/._v": "a 1\n", "d/": "", "d/v": petsText}.zipped(),
		"nested":       gzipped(files{"v.zst": zstdCompressed(petsBinary)}.zipped()),
		"npy in a zip": files{"d/v.npy": petsNpy, "d/vocab.txt": "cat 9\ndog 8\n"}.zipped(),
		"model in zip": files{"m/model.safetensors": petsTensors, "m/tokenizer.json": petsTokenizer}.zipped(),
	} {
		t.Run(name, func(t *testing.T) {
			read(t, content, Options{}).want(t, pets, "")
			files{"misleading.csv": content}.open(t, "misleading.csv", Options{}).want(t, pets, "")
		})
	}
}

func TestMemberChooses(t *testing.T) {
	two := files{"a.txt": "eel 1 2\n", "b.txt": petsText}
	for _, open := range []func(Options) result{
		func(opts Options) result { return read(t, two.zipped(), opts) },
		func(opts Options) result { return two.open(t, ".", opts) },
	} {
		open(Options{}).wantError(t, ErrMember, `choose with MEMBER among "a.txt", "b.txt"`)
		open(Options{Member: "c.txt"}).wantError(t, ErrMember, `no member "c.txt"`)
		open(Options{Member: "b.txt"}).want(t, pets, "")
	}
	read(t, files{"a": "x 1\n", "deep/b": petsText}.zipped(), Options{Member: "b"}).want(t, pets, "")
	read(t, files{"a": "x\n", "b": "y\n"}.zipped(), Options{}).wantError(t, ErrMember, "no vector file")
	read(t, petsText, Options{Member: "b"}).wantError(t, ErrMember, "names nothing")
}

func TestDamagedContainers(t *testing.T) {
	long, npy := gzipped(manyRows(20_000, 3)), gzipped(npyFile("<f4", "2, 3", false, make([]float32, base.ReadSize)))
	read(t, long[:len(long)-20], Options{}).wantError(t, ErrMalformed, "gzip data is cut short")
	read(t, long[:5], Options{}).wantError(t, ErrMalformed, "cut short")
	read(t, string(petsBzip2[:30]), Options{}).wantError(t, ErrMalformed, "bzip2")
	read(t, files{"v": petsText}.zipped()[:50], Options{}).wantError(t, ErrMalformed, "zip archive is damaged")
	// The checksum comes after the last byte that the array needs.
	files{"v.npy.gz": npy[:len(npy)-8] + "12345678",
		"v.txt": "cat\ndog\n"}.open(t, "v.npy.gz", Options{}).wantError(t, ErrMalformed, "damaged")
}

func TestForeignFilesAreRefusedByName(t *testing.T) {
	for content, name := range map[string]string{
		"\x80\x04\x95gensim.models.keyedvectors":             "pickle, such as gensim's",
		"FiFu\x00\x00\x00\x00":                               "finalfusion convert",
		"SQLite format 3\x00":                                "Magnitude",
		"<!DOCTYPE html>\n<title>Error 404\n":                "HTML",
		"version https://git-lfs.example/spec/v1\nsize 12\n": "git lfs pull",
		files{"xl/workbook.xml": ""}.zipped():                "workbook",
		files{"model/data.pkl": ""}.zipped():                 "PyTorch",
		files{"page": "<html>"}.zipped():                     "HTML",
		"\x00\x01\x02\x03":                                   "no known vector format",
	} {
		read(t, content, Options{}).wantError(t, ErrFormat, name)
	}
}

// endless repeats its text for ever.
type endless struct {
	text   string
	offset int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.text[e.offset:])
	e.offset = (e.offset + n) % len(e.text)
	return n, nil
}

func TestEndlessInputIsRefused(t *testing.T) {
	skipIfShort(t)
	start := manyRows(20_000, 3)
	for _, test := range []struct{ start, repeated, message string }{
		{"", strings.Repeat("a", 1000), "line 1: the line is longer"},
		{start, strings.Repeat("a", 1000), "line 20001: the line is longer"},
		{"", strings.Repeat(" ", 1000) + "\n", "blank lines"},
		{start, strings.Repeat(" ", 1000) + "\n", "blank lines"},
		{petsBinary, strings.Repeat("a", 1000), "a word is longer"},
		{gzipped("PK\x03\x04"), gzipped(strings.Repeat("\x00", 1<<20)), "decompression bomb"},
	} {
		input := io.MultiReader(strings.NewReader(test.start), &endless{text: test.repeated})
		drain(NewReader(t.Context(), input, Options{})).wantError(t, ErrLimit, test.message)
	}

	nested := petsText
	for range base.MaxNesting + 1 {
		nested = gzipped(nested)
	}
	read(t, nested, Options{}).wantError(t, ErrLimit, "layers deep")
	read(t, files{"v.npy": petsNpy, "v.txt": strings.Repeat("a\n", 1<<20)}.zipped(),
		Options{Member: "v.npy"}).wantError(t, ErrLimit, "word list")
}
