package syntax

import "strings"

// Quote returns text in quotes, which no place takes for anything but one word.
func Quote(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// QuoteIfNeeded leaves a word bare if it is read back as one token.
func QuoteIfNeeded(word string) string {
	if t := Scan(word, 0); t.Kind == Bare && t.Text == word {
		return word
	}
	return Quote(word)
}

// QuoteName leaves a name bare if [Parser.Word] reads it back, as it does one with a hyphen.
func QuoteName(name string) string {
	if p := NewParser(name); p.Word(WordSlot).Text == name && p.Peek().Kind == End && p.Err() == nil {
		return name
	}
	return Quote(name)
}

// Unquote takes off the quotes, if one pair encloses all of text.
func Unquote(text string) string {
	if t := Scan(text, 0); t.Kind == Quoted && t.End == len(text) {
		return t.Text
	}
	return text
}
