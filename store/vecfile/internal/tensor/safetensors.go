package tensor

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cluedb/cluedb/store/vecfile/internal/base"
)

const (
	tokenizerName      = "tokenizer.json"
	maxTensorListBytes = 16 << 20
)

var (
	tensorElements = map[string]element{
		"F16": float16Element, "BF16": bfloat16Element, "F32": float32Element, "F64": float64Element,
		"I8": int8Element, "I32": int32Element, "I64": int64Element,
	}
	// tokenTableNames end the names that model families give their token table.
	tokenTableNames = []string{
		"embeddings", "word_embeddings.weight", "shared.weight", "embed_tokens.weight", "wte.weight",
		"tok_embeddings.weight", "token_embedding.weight", "embed_in.weight", "embedding.weight",
	}
)

// A tensor is one entry in the JSON header of a safetensors file.
type tensor struct {
	Type    string   `json:"dtype"`
	Shape   []int64  `json:"shape"`
	Offsets [2]int64 `json:"data_offsets"` // from the end of the header
}

type tensorFile struct {
	file    *io.SectionReader
	start   int64
	tensors map[string]tensor
}

// tokenDecoder yields the rows of a token table that belong to whole words.
type tokenDecoder struct {
	tokens []token
	id     int64
	table  *matrix
	// A model2vec model may share rows between tokens, and scale them. Either may be nil.
	mapping, weights *matrix
}

func isSafetensors(head []byte) bool {
	return len(head) > 9 && head[8] == '{' && le.Uint64(head) >= 2 && le.Uint64(head) <= maxTensorListBytes
}

func openSafetensors(j *base.Job, in *base.Input) (base.Format, base.Decoder, error) {
	vocabulary, err := findTokenizer(j, in)
	if err != nil {
		return "", nil, err
	}
	file, err := j.RandomAccess(in)
	if err != nil {
		return "", nil, err
	}
	tensors, err := readTensorFile(file)
	if err != nil {
		return "", nil, err
	}
	name, err := tensors.chooseTable(j.TakeMember())
	if err != nil {
		return "", nil, err
	}
	d := &tokenDecoder{tokens: vocabulary.words}
	var mappingErr, weightsErr error
	d.table, err = tensors.open(name)
	if name == "embeddings" {
		d.mapping, mappingErr = tensors.open("mapping")
		d.weights, weightsErr = tensors.open("weights")
	}
	if err := cmp.Or(err, mappingErr, weightsErr); err != nil {
		return "", nil, err
	}
	if d.mapping == nil && d.table.rows < int64(vocabulary.size) {
		return "", nil, base.Malformed("the tokenizer has %s, but the tensor %s has only %s; "+
			"are they from the same model?",
			base.Plural(vocabulary.size, "token"), base.Excerpt(name), base.Plural(d.table.rows, "row"))
	}
	j.Meter.Fraction = func() float64 { return 1 - float64(len(d.tokens))/float64(len(vocabulary.words)) }
	return base.Safetensors, d, nil
}

func findTokenizer(j *base.Job, in *base.Input) (*vocabulary, error) {
	name := tokenizerName
	if strings.HasSuffix(j.Member, ".json") {
		name = j.TakeMember()
	} else if in.Name == "" {
		return nil, base.Errorf(base.ErrMember, "a safetensors file has no words; name its %s with MEMBER",
			tokenizerName)
	}
	data, err := in.ReadCompanion(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, base.Errorf(base.ErrMember,
			"a safetensors file has no words, and there is no %s beside it; put the model's there", name)
	}
	if err != nil {
		return nil, err
	}
	return parseTokenizer(data)
}

func readTensorFile(file *io.SectionReader) (*tensorFile, error) {
	var length [8]byte
	if _, err := file.ReadAt(length[:], 0); err != nil {
		return nil, err
	}
	size := int64(min(le.Uint64(length[:]), maxTensorListBytes))
	header, err := io.ReadAll(io.NewSectionReader(file, int64(len(length)), size))
	if err != nil {
		return nil, err
	}
	var entries map[string]json.RawMessage
	if err := json.Unmarshal(header, &entries); err != nil {
		return nil, base.Malformed("the safetensors header is damaged or cut short: %v", err)
	}
	delete(entries, "__metadata__")
	f := &tensorFile{file, int64(len(length)) + size, map[string]tensor{}}
	for name, entry := range entries {
		var t tensor
		if err := json.Unmarshal(entry, &t); err != nil {
			return nil, base.Malformed("the safetensors header is damaged at %s: %v", base.Excerpt(name), err)
		}
		f.tensors[name] = t
	}
	return f, nil
}

func (f *tensorFile) chooseTable(chosen string) (string, error) {
	names := slices.Sorted(maps.Keys(f.tensors))
	names = slices.DeleteFunc(names, func(name string) bool { return len(f.tensors[name].Shape) != 2 })
	if chosen != "" {
		if !slices.Contains(names, chosen) {
			return "", base.Errorf(base.ErrMember, "there is no table %s; the file has %s",
				base.Excerpt(chosen), base.ListNames(names))
		}
		return chosen, nil
	}
	if len(names) == 1 {
		return names[0], nil
	}
	for _, usual := range tokenTableNames {
		for _, name := range names {
			if strings.HasSuffix("."+name, "."+usual) {
				return name, nil
			}
		}
	}
	return "", base.Errorf(base.ErrMember, "no tensor has a usual name for a token table; choose with MEMBER among %s",
		base.ListNames(names))
}

// open returns the named tensor, or nil if there is none. A tensor of one axis has one column.
func (f *tensorFile) open(name string) (*matrix, error) {
	t, ok := f.tensors[name]
	if !ok {
		return nil, nil
	}
	e, ok := tensorElements[t.Type]
	if !ok {
		return nil, base.Errorf(base.ErrFormat, "the tensor %s has type %s; save it as F32, F16 or BF16",
			base.Excerpt(name), base.Excerpt(t.Type))
	}
	shape := slices.Concat(t.Shape, []int64{1, 1})
	m, err := newMatrix(f.file, f.start+t.Offsets[0], shape[0], shape[1], e)
	if err == nil && (t.Offsets[0] < 0 || t.Offsets[1]-t.Offsets[0] != m.rows*int64(len(m.raw))) {
		err = base.Malformed("the offsets of the tensor %s do not match its shape %v", base.Excerpt(name), t.Shape)
	}
	return m, err
}

func (d *tokenDecoder) Position() string { return fmt.Sprintf("token %d", d.id) }

func (d *tokenDecoder) Next() (string, []float32, error) {
	if len(d.tokens) == 0 {
		return "", nil, io.EOF
	}
	word := d.tokens[0].text
	d.id, d.tokens = d.tokens[0].id, d.tokens[1:]
	vector, err := d.lookUp(d.id)
	if err != nil {
		return "", nil, fmt.Errorf("%s: %w", d.Position(), err)
	}
	return word, vector, nil
}

func (d *tokenDecoder) lookUp(id int64) ([]float32, error) {
	row := id
	if d.mapping != nil {
		mapped, err := d.mapping.row(id)
		if err != nil {
			return nil, err
		}
		row = int64(mapped[0]) // A float32 is exact far beyond any vocabulary.
	}
	vector, err := d.table.row(row)
	if err != nil || d.weights == nil {
		return vector, err
	}
	weight, err := d.weights.row(id)
	if err != nil {
		return nil, err
	}
	for i := range vector {
		vector[i] *= weight[0]
	}
	return vector, nil
}

type token struct {
	text string
	id   int64
}

// A vocabulary is the whole words among a tokenizer's tokens, in order of id.
type vocabulary struct {
	words []token
	size  int // the number of tokens, less those added after training
}

// tokenizerFile is what matters here of a Hugging Face tokenizer.json.
type tokenizerFile struct {
	Added []struct {
		ID      int64  `json:"id"`
		Content string `json:"content"`
		Special bool   `json:"special"`
	} `json:"added_tokens"`
	PreTokenizer json.RawMessage `json:"pre_tokenizer"`
	Decoder      json.RawMessage `json:"decoder"`
	Model        struct {
		Vocabulary   json.RawMessage `json:"vocab"`
		Continuation string          `json:"continuing_subword_prefix"`
		WordEnd      string          `json:"end_of_word_suffix"`
	} `json:"model"`
}

// sentencePieceMark starts a token that starts a word.
const sentencePieceMark = "▁"

var placeholderToken = regexp.MustCompile(`^(\[(unused\d+|PAD|UNK|CLS|SEP|MASK)\]|<unused\d+>|<extra_id_\d+>)$`)

func parseTokenizer(data []byte) (*vocabulary, error) {
	var file tokenizerFile
	if err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &file); err != nil {
		if refused := base.RefuseText(data); refused != nil {
			err = refused
		}
		return nil, base.Malformed("%s: %v", tokenizerName, err)
	}
	tokens := file.tokens()
	if len(tokens) == 0 {
		return nil, base.Malformed("%s has no vocabulary", tokenizerName)
	}
	wholeWord := file.wordRule(tokens)
	words, special := map[int64]string{}, map[int64]bool{}
	for _, t := range tokens {
		if word, ok := wholeWord(t.text); ok {
			words[t.id] = word
		}
	}
	for _, added := range file.Added {
		special[added.ID] = added.Special
		if added.ID >= int64(len(tokens)) {
			words[added.ID] = strings.TrimLeft(added.Content, " "+sentencePieceMark)
		}
	}

	v := &vocabulary{size: len(tokens)}
	for id, word := range words {
		printable := utf8.ValidString(word) && !strings.ContainsFunc(word, unicode.IsControl) &&
			strings.TrimSpace(word) != ""
		if printable && !special[id] && !placeholderToken.MatchString(word) {
			v.words = append(v.words, token{word, id})
		}
	}
	slices.SortFunc(v.words, func(a, b token) int { return cmp.Compare(a.id, b.id) })
	return v, nil
}

// tokens reads an object from token to id, or Unigram's array of token and score.
func (f *tokenizerFile) tokens() (tokens []token) {
	var ids map[string]int64
	if json.Unmarshal(f.Model.Vocabulary, &ids) == nil {
		for text, id := range ids {
			tokens = append(tokens, token{text, id})
		}
		return tokens
	}
	var scored [][1]string // Unmarshal drops the scores.
	if json.Unmarshal(f.Model.Vocabulary, &scored) == nil {
		for id, entry := range scored {
			tokens = append(tokens, token{entry[0], int64(id)})
		}
	}
	return tokens
}

// wordRule returns the function that tells a word from a piece of one, and removes its mark.
func (f *tokenizerFile) wordRule(tokens []token) func(text string) (word string, ok bool) {
	decode := func(text string) string { return text }
	byteLevel := bytes.Contains(slices.Concat(f.PreTokenizer, f.Decoder), []byte(`"ByteLevel"`))
	if byteLevel {
		decode = decodeByteLevel
	}
	startsWith := func(mark string) bool {
		return slices.ContainsFunc(tokens, func(t token) bool {
			return len(t.text) > len(mark) && strings.HasPrefix(t.text, mark)
		})
	}
	switch {
	case f.Model.Continuation != "":
		return func(text string) (string, bool) { return decode(text), !strings.HasPrefix(text, f.Model.Continuation) }
	case f.Model.WordEnd != "":
		return func(text string) (string, bool) {
			word, ok := strings.CutSuffix(text, f.Model.WordEnd)
			return decode(word), ok
		}
	case startsWith(sentencePieceMark):
		return func(text string) (string, bool) {
			word, ok := strings.CutPrefix(text, sentencePieceMark)
			return strings.ReplaceAll(word, sentencePieceMark, " "), ok
		}
	case byteLevel, startsWith("Ġ"):
		return func(text string) (string, bool) { return strings.CutPrefix(decodeByteLevel(text), " ") }
	}
	return func(text string) (string, bool) { return text, true }
}

// decodeByteLevel undoes GPT-2's byte-level encoding. Bytes that print in Latin-1
// stand for themselves, and the rest count up from U+0100, so that a space is Ġ.
func decodeByteLevel(text string) string {
	const (
		low  = 0x100       // for 0x00 to 0x20
		high = low + 0x21  // for 0x7f to 0xa0
		last = high + 0x22 // for the soft hyphen
	)
	var decoded []byte
	for _, r := range text {
		switch {
		case r < low:
			decoded = append(decoded, byte(r))
		case r < high:
			decoded = append(decoded, byte(r-low))
		case r < last:
			decoded = append(decoded, byte(r-high+0x7f))
		case r == last:
			decoded = append(decoded, 0xad)
		default:
			decoded = utf8.AppendRune(decoded, r)
		}
	}
	return string(decoded)
}
