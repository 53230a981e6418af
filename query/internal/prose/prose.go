// Package prose writes numbers and lists as messages and help pages show them.
package prose

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"
)

// Count writes a number with its noun, as in "1,024 words".
func Count(n int, noun string) string { return humanize.Comma(int64(n)) + " " + Plural(n, noun) }

// Plural returns the form of a regular noun that goes with n.
func Plural(n int, noun string) string {
	switch {
	case n == 1:
		return noun
	case strings.HasSuffix(noun, "s"):
		return noun + "es"
	}
	return noun + "s"
}

// AreOnly completes "there …", as in "there is only 1".
func AreOnly(n int) string {
	if n == 1 {
		return "is only 1"
	}
	return fmt.Sprintf("are only %d", n)
}

// Quoted puts each word in quotes, and shortens long ones.
func Quoted(words []string) []string {
	out := make([]string, len(words))
	for i, word := range words {
		out[i] = fmt.Sprintf("%.60q", word)
	}
	return out
}

// Capitalise starts a sentence with a capital. The text must begin with an ASCII letter.
func Capitalise(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

// Hundredths writes a number with two decimals, and never as "-0.00".
func Hundredths[T float32 | float64](x T) string {
	if text := fmt.Sprintf("%.2f", x); text != "-0.00" {
		return text
	}
	return "0.00"
}

// Percent writes a probability, and never rounds it to 0% or 100%.
func Percent(chance float64) string {
	switch {
	case chance > 0.99:
		return ">99%"
	case chance < 0.01:
		return "<1%"
	}
	return fmt.Sprintf("%.0f%%", 100*chance)
}

// PercentInWords is [Percent] with "over" and "under" for its signs.
func PercentInWords(chance float64) string {
	return strings.NewReplacer(">", "over ", "<", "under ").Replace(Percent(chance))
}

// Bullets writes a Markdown list.
func Bullets(items ...string) string { return "- " + strings.Join(items, "\n- ") }
