package vecfile

import (
	"hash/fnv"
	"math"
	"math/bits"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestWord2VecBinary(t *testing.T) {
	cat, dog := packed("cat ", pets[0].vector), packed("dog ", pets[1].vector)
	for _, content := range []string{petsBinary, "2 3\n" + cat + "\n" + dog, "2 3\n" + cat + dog, "2 3\n" + cat + dog +
		"\n"} {
		read(t, content, Options{}).want(t, pets, "")
	}
	read(t, "1000000000000 3\n"+cat+dog, Options{}).want(t, pets, "promises 1000000000000 rows, but the file has 2")

	phrase := packed("ice cream ", []float32{0.1, 0.2, 0.3})
	for content, message := range map[string]string{
		petsBinary[:len(petsBinary)-3]: `offset 21 (row 2): the file ends in the ` +
			`middle of the record for "dog"`,
		packed("1 2\ncat ", []float32{1, float32(math.Inf(-1))}): "offset 4 (row 1): number 2",
		"2 3\n" + phrase + dog:           "has a space in it",
		petsBinary + phrase + "\n" + dog: "has a space in it",
		"2 2\n" + cat + dog:              "the header is wrong",
		"2 3\r\n" + cat + dog:            "text mode",
	} {
		read(t, content, Options{}).wantError(t, ErrMalformed, message)
	}
}

// fastTextFile has one dimension and subwords of three characters. Row i of its
// matrix is i.
func fastTextFile(buckets int32, quantized bool, words ...string) string {
	n := int32(len(words))
	file := packed("\xba\x16\x4f\x2f", []int32{12, 1, 5, 5, 1, 5, 1, 2, 2, buckets, 3, 3, 100},
		1e-4, []int32{n, n, 0}, []int64{99, -1})
	for _, word := range words {
		file += packed(word, "\x00", int64(1), "\x00")
	}
	file += packed(quantized, []int64{int64(n + buckets), 1})
	for i := range n + buckets {
		file += packed(float32(i))
	}
	return file
}

func TestFastTextAveragesSubwords(t *testing.T) {
	const words, buckets = 3, 101
	subword := func(text string) float32 {
		hash := fnv.New32a()
		hash.Write([]byte(text))
		return float32(words + hash.Sum32()%buckets)
	}
	// gensim's ft_hash_bytes gives this for "<é>". Plain FNV-1a does not.
	const accented = 1002806231
	want := rows{
		{"</s>", []float32{0}},
		{"cat", []float32{(1 + subword("<ca") + subword("cat") + subword("at>")) / 4}},
		{"é", []float32{(2 + words + accented%buckets) / 2.0}},
	}
	file := fastTextFile(buckets, false, "</s>", "cat", "é")
	read(t, gzipped(file), Options{}).want(t, want, "")
	files{"model": file}.open(t, "model", Options{}).want(t, want, "")
	read(t, fastTextFile(0, false, "a", "cat"), Options{}).want(t, rows{{"a", []float32{0}}, {"cat", []float32{1}}}, "")

	read(t, fastTextFile(1, true, "cat"), Options{}).wantError(t, ErrFormat, "quantized")
	for _, size := range []int{20, 95, 100, 135, len(file) - 1} {
		read(t, file[:size], Options{}).wantError(t, ErrMalformed, "ends in the middle")
	}
}

func TestNumPyLayouts(t *testing.T) {
	var wide []float64
	var swapped []uint32
	for _, value := range petsNumbers {
		wide, swapped = append(wide, float64(value)), append(swapped, bits.ReverseBytes32(math.Float32bits(value)))
	}
	for _, array := range []string{
		petsNpy,
		npyFile("<f8", "2L, 3L", false, wide),
		npyFile(">f4", "2, 3", false, swapped),
		npyFile("<f4", "2, 3", true, []float32{0.5, -0.75, -1.25, 0.125, 2, 3.5}),
	} {
		files{"v.npy": array, "v.words.txt": "cat\ndog\n"}.open(t, "v.npy", Options{}).want(t, pets, "")
	}
	for _, test := range []struct {
		array   string
		class   error
		message string
	}{
		{petsNpy[:len(petsNpy)-1], ErrMalformed, "row 2: the file ends"},
		{petsNpy[:20], ErrMalformed, "header"},
		{npyFile("<f4", "1000000000000, 3", false, ""), ErrMalformed, "2 words, but the array has 1000000000000 rows"},
		{npyFile("<f4", "6,", false, petsNumbers), ErrFormat, "two axes"},
		{npyFile("|O", "2, 3", false, ""), ErrFormat, "pickled"},
	} {
		files{"v.npy": test.array,
			"vocab.txt": "cat\ndog\n"}.open(t, "v.npy", Options{}).wantError(t, test.class, test.message)
	}
}

var wordLists = []string{
	"cat\ndog", "\ufeffcat \r\n\r\ndog\r\n", "\xff\xfec\x00a\x00t\x00\r\x00d\x00o\x00g\x00", "word\n\"cat\"\n\"dog\"\n",
	"cat\t90\ndog\t12\n", ",word\n0,cat\n1,dog\n", `["cat", "dog"]`, `{"dog": 1, "cat": 0}`,
	npyFile("<U4", "2,", false, []rune("cat\x00dog\x00")), npyFile("|S3", "2,", false, "catdog"),
}

func TestWordLists(t *testing.T) {
	for _, list := range wordLists {
		both := files{"v.npy": petsNpy, "names": list}
		both.open(t, "v.npy", Options{Member: "names"}).want(t, pets, "")
		read(t, both.zipped(), Options{Member: "names"}).want(t, pets, "")
	}
	read(t, files{"arr_0.npy": wordLists[len(wordLists)-1], "arr_1.npy": petsNpy}.zipped(), Options{}).want(t, pets, "")

	list := filepath.Join(t.TempDir(), "list")
	if err := os.WriteFile(list, []byte(wordLists[0]), 0o666); err != nil {
		t.Fatal(err)
	}
	read(t, petsNpy, Options{Member: list}).want(t, pets, "")
	read(t, petsNpy, Options{}).wantError(t, ErrMember, "name its word list")
	files{"v.npy": petsNpy}.open(t, "v.npy", Options{}).wantError(t, ErrMember, `"v.words.txt"`)
	files{"v.npy": petsNpy,
		"v.txt": "a\nb\nc\n"}.open(t, "v.npy", Options{}).wantError(t, ErrMalformed, "3 words, but the array has 2")
	files{"v.npy": petsNpy,
		"vocab.json": `{"a":1,"b":2}`}.open(t, "v.npy", Options{}).wantError(t, ErrMalformed, "not numbered")
}

var tokenizers = map[string]string{
	"WordPiece": `{"model":{"continuing_subword_prefix":"##","vocab":{"[unused0]":0,"cat":1,"##s":2,"é":3}}}`,
	"byte BPE":  `{"decoder":{"type":"ByteLevel"},"model":{"vocab":{"ĠĊ":0,"Ġcat":1,"cat":2,"ĠÃ©":3}}}`,
	"Unigram":   `{"model":{"vocab":[["▁",0],["▁cat",-1.5],["s",-2],["▁é",-3]]}}`,
	"word ends": `{"model":{"end_of_word_suffix":"</w>","vocab":{"c":0,"cat</w>":1,"ca":2,"é</w>":3}}}`,
	"added": `{"added_tokens":[{"id":0,"content":"<s>","special":true},{"id":3,"content":"é"}],` +
		`"model":{"vocab":{"<s>":0,"cat":1," ":2}}}`,
}

func TestTokenTablesGiveWholeWords(t *testing.T) {
	want := rows{{"cat", []float32{1}}, {"é", []float32{-2}}}
	const other = `"__metadata__":{"format":"pt"},"a.position_embeddings.weight":{"dtype":"F32","shape":[1,1],` +
		`"data_offsets":[0,4]}`
	table := func(kind, size string, data any) string {
		return safetensorsFile(`{`+other+`,"a.word_embeddings.weight":{"dtype":"`+kind+`","shape":[4,1],`+
			`"data_offsets":[0,`+size+`]}}`, data)
	}
	for name, tokenizer := range tokenizers {
		t.Run(name, func(t *testing.T) {
			for _, tensors := range []string{
				table("F32", "16", []float32{9, 1, 9, -2}),
				table("F16", "8", []uint16{0, 0x3c00, 0, 0xc000}),
				table("BF16", "8", []uint16{0, 0x3f80, 0, 0xc000}),
				safetensorsFile(`{"embeddings":{"dtype":"I8","shape":[2,1],"data_offsets":[0,2]},`+
					`"mapping":{"dtype":"I32","shape":[4],"data_offsets":[2,18]},"weights":{"dtype":"F32",`+
					`"shape":[4],"data_offsets":[18,34]}}`,
					[]int8{-4, 2}, []int32{0, 1, 0, 0}, []float32{1, 0.5, 1, 0.5}),
			} {
				files{"model.safetensors": tensors, "tokenizer.json": tokenizer,
					"config.json": "{}"}.open(t, ".", Options{}).want(t, want, "")
			}
		})
	}
}

func TestTokenTableFaults(t *testing.T) {
	const entry = `{"dtype":"F32","shape":[2,3],"data_offsets":[0,24]}`
	two := safetensorsFile(`{"a":`+entry+`,"b":`+entry+`}`, petsNumbers)
	open := func(tensors, tokenizer, member string) result {
		return files{"m": tensors, "tokenizer.json": tokenizer}.open(t, "m", Options{Member: member})
	}
	open(two, petsTokenizer, "b").want(t, pets, "")
	open(two, petsTokenizer, "").wantError(t, ErrMember, `among "a", "b"`)
	open(two, petsTokenizer, "c").wantError(t, ErrMember, `no table "c"`)
	open(petsTensors, petsTokenizer, "other.json").wantError(t, ErrMember, "no other.json beside it")
	open(petsTensors, tokenizers["Unigram"], "").wantError(t, ErrMalformed, "same model")
	open(petsTensors, "<html>", "").wantError(t, ErrMalformed, "HTML")
	open(petsTensors, "{}", "").wantError(t, ErrMalformed, "no vocabulary")
	open(petsTensors[:len(petsTensors)-1], petsTokenizer, "").wantError(t, ErrMalformed, "ends in the middle")
	open(petsTensors[:20], petsTokenizer, "").wantError(t, ErrMalformed, "header")
	open(strings.Replace(petsTensors, "F32", "C64", 1), petsTokenizer, "").wantError(t, ErrFormat, "C64")
	open(strings.Replace(petsTensors, "24]", "20]", 1), petsTokenizer, "").wantError(t, ErrMalformed, "offsets")
	read(t, petsTensors, Options{}).wantError(t, ErrMember, "tokenizer.json")
}

// petsGraph has one layer, in which dog links to cat. Its counts are zigzag varints.
var petsGraph = packed("\x02\x20", 0.25, "\x28\x0ccosine\x02\x04", "\x06cat\x06", pets[0].vector,
	"\x00", "\x06dog\x06", pets[1].vector, "\x02\x06cat")

func TestCoderGraph(t *testing.T) {
	read(t, petsGraph, Options{}).want(t, pets, "")
	read(t, petsGraph[:len(petsGraph)-6], Options{}).wantError(t, ErrMalformed, "cut short")
}
