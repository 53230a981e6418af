package query

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"
)

// This file words numbers and lists for messages.

// counted writes a number with its noun, as in "1,024 words".
func counted(n int, noun string) string { return humanize.Comma(int64(n)) + " " + plural(n, noun) }

func plural(n int, noun string) string {
	switch {
	case n == 1:
		return noun
	case strings.HasSuffix(noun, "s"):
		return noun + "es"
	}
	return noun + "s"
}

func areOnly(n int) string {
	if n == 1 {
		return "is only 1"
	}
	return fmt.Sprintf("are only %d", n)
}

func quoted(words []string) []string {
	out := make([]string, len(words))
	for i, word := range words {
		out[i] = fmt.Sprintf("%.60q", word)
	}
	return out
}

func sentenceCase(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

// hundredths writes a number with two decimals, and no sign if both are zero.
func hundredths[T float32 | float64](x T) string {
	if text := fmt.Sprintf("%.2f", x); text != "-0.00" {
		return text
	}
	return "0.00"
}

// percent writes a chance without claiming a certainty.
func percent(chance float64) string {
	switch {
	case chance > 0.99:
		return ">99%"
	case chance < 0.01:
		return "<1%"
	}
	return fmt.Sprintf("%.0f%%", 100*chance)
}

// percentInProse is percent without its signs.
func percentInProse(chance float64) string {
	return strings.NewReplacer(">", "over ", "<", "under ").Replace(percent(chance))
}
