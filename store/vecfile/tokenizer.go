package vecfile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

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
		if refused := refuseText(data); refused != nil {
			err = refused
		}
		return nil, malformed("%s: %v", tokenizerName, err)
	}
	tokens := file.tokens()
	if len(tokens) == 0 {
		return nil, malformed("%s has no vocabulary", tokenizerName)
	}
	wholeWord := file.wordRule(tokens)
	words, special := map[int64]string{}, map[int64]bool{}
	for _, t := range tokens {
		if word, ok := wholeWord(t.text); ok {
			words[t.id] = word
		}
	}
	for _, added := range file.Added {
		if special[added.ID] = added.Special; added.ID >= int64(len(tokens)) {
			words[added.ID] = strings.TrimLeft(added.Content, " "+sentencePieceMark)
		}
	}

	v := &vocabulary{size: len(tokens)}
	for id, word := range words {
		printable := utf8.ValidString(word) && !strings.ContainsFunc(word, unicode.IsControl) && strings.TrimSpace(word) != ""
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

// wordRule returns the function that tells a word from a piece of one, and
// removes its mark.
func (f *tokenizerFile) wordRule(tokens []token) func(text string) (word string, ok bool) {
	decode := func(text string) string { return text }
	byteLevel := bytes.Contains(slices.Concat(f.PreTokenizer, f.Decoder), []byte(`"ByteLevel"`))
	if byteLevel {
		decode = decodeByteLevel
	}
	startsWith := func(mark string) bool {
		return slices.ContainsFunc(tokens, func(t token) bool { return len(t.text) > len(mark) && strings.HasPrefix(t.text, mark) })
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

// decodeByteLevel undoes GPT-2's spelling of bytes. Those that print in Latin-1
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
