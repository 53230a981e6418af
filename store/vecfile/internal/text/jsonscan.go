package text

import (
	"bytes"
	"iter"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/cluedb/cluedb/store/vecfile/internal/base"
)

// jsonMembers yields the unquoted names and the values of a valid JSON object, or nil and each element of an array.
func jsonMembers(text []byte) iter.Seq2[[]byte, []byte] {
	return func(yield func(name, value []byte) bool) {
		text = trimJSONSpace(text)
		isObject := text[0] == '{'
		if !isObject && text[0] != '[' {
			return
		}
		for rest := trimJSONSpace(text[1:]); rest[0] != '}' && rest[0] != ']'; {
			var name []byte
			if isObject {
				n := jsonLength(rest)
				name, rest = rest[1:n-1], trimJSONSpace(rest[n:])
			}
			n := jsonLength(rest)
			if !yield(name, rest[:n]) {
				return
			}
			rest = trimJSONSpace(rest[n:])
		}
	}
}

// trimJSONSpace skips what comes between values.
func trimJSONSpace(text []byte) []byte { return bytes.TrimLeft(text, " \t\r\n,:") }

// jsonLength returns the length of the valid JSON value that starts text.
func jsonLength(text []byte) int {
	if c := text[0]; c != '"' && c != '[' && c != '{' {
		return bytes.IndexAny(text, " \t\r\n,]}")
	}
	for i, depth := 0, 0; ; i++ {
		switch text[i] {
		case '"':
			for i++; text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case '[', '{':
			depth++
		case ']', '}':
			depth--
		}
		if depth == 0 {
			return i + 1
		}
	}
}

// EscapedByte plus the value of a byte that is not UTF-8 is the lone surrogate that stands for it, as in Python's
// "surrogateescape".
const EscapedByte = 0xdc00

// appendJSONText appends the text of a valid JSON string, given without its quotes.
func appendJSONText(dst, text []byte) []byte {
	hex := func(digits []byte) rune {
		r, _ := strconv.ParseUint(string(digits[:4]), 16, 16)
		return rune(r)
	}
	for {
		plain, escape, found := bytes.Cut(text, []byte(`\`))
		dst = append(dst, plain...)
		if !found {
			return dst
		}
		if escape[0] != 'u' {
			dst, text = append(dst, "\"\\/\b\f\n\r\t"[strings.IndexByte(`"\/bfnrt`, escape[0])]), escape[1:]
			continue
		}
		r := hex(escape[1:])
		text = escape[5:]
		if base.HasPrefix(text, `\u`) {
			if pair := utf16.DecodeRune(r, hex(text[2:])); pair != utf8.RuneError {
				r, text = pair, text[6:]
			}
		}
		if r >= EscapedByte+0x80 && r <= EscapedByte+0xff {
			dst = append(dst, byte(r))
		} else {
			dst = utf8.AppendRune(dst, r)
		}
	}
}
