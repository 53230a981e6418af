package query

import (
	"fmt"
	"math"
	"regexp"
	"testing"
)

// A fuzzed statement runs only if its verb can name no file to write and no address.
var (
	harmless   = regexp.MustCompile(`(?i)^((EXPLAIN|PLOT) )?(NEAR|SELECT|SIMILARITY|CLUSTER|GET|INSERT|DELETE|HELP|SHOW|USE|CHECK|GUESS|CLUE) `)
	reachesOut = regexp.MustCompile(`(?i)FILE|llm`)
)

func FuzzStatement(f *testing.F) {
	for _, path := range transcriptFiles() {
		for _, statement := range statementsIn(path) {
			f.Add(statement)
		}
	}
	s := toySession(f)
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := lang.parse(text, nil); err != nil {
			if e := (Source{text, 1, 1}).locate(Classify(err)); e.Line < 1 || e.Column < 1 || e.Message == "" {
				t.Errorf("the error is %+v", *e)
			}
		}
		Incomplete(text)
		if start, _ := s.Complete(t.Context(), text); start < 0 || start > len(text) {
			t.Errorf("completions start at %d", start)
		}
		if !harmless.MatchString(text) || reachesOut.MatchString(text) {
			return
		}
		result, err := s.Exec(t.Context(), text)
		if err != nil {
			if Classify(err).Code == CodeInternal {
				t.Fatal(err)
			}
			return
		}
		for i := range result.Rows {
			checkValues(t, result.Row(i))
		}
		checkValues(t, result.Summary)
		if result.Summary.Get("inserted") != nil || result.Summary.Get("deleted") != nil {
			exec(t, s, fmt.Sprintf("IMPORT '%s/vectors.txt' AS toy REPLACE", sampleFiles))
		}
	})
}

// checkValues holds fields to what [Result] promises.
func checkValues(t *testing.T, fields Fields) {
	for _, field := range fields {
		var numbers []float64
		switch value := field.Value.(type) {
		case nil, string, bool, int, []string:
		case Fields:
			checkValues(t, value)
		case float64:
			numbers = append(numbers, value)
		case float32:
			numbers = append(numbers, float64(value))
		case []float32:
			for _, x := range value {
				numbers = append(numbers, float64(x))
			}
		default:
			t.Errorf("%s is a %T", field.Name, value)
		}
		for _, x := range numbers {
			if math.IsNaN(x) || math.IsInf(x, 0) {
				t.Errorf("%s is %v", field.Name, field.Value)
			}
		}
	}
}
