package record

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"github.com/cluedb/cluedb/store/vecfile/internal/base"
)

// A keyRank says how much a column's name sounds like that of a key. Lower is likelier.
type keyRank int

const (
	plainID keyRank = iota
	otherID
	foreignID // such as doc_id, which may name the row or something that it refers to
	wordKey
	notKey
)

var keyNames = [notKey]*regexp.Regexp{
	plainID:   regexp.MustCompile(`(?i)^_?ids?$`),
	otherID:   regexp.MustCompile(`(?i)^(key|pk|uid|uuid|guid|sku|identifier|docid|docno)$`),
	foreignID: regexp.MustCompile(`(?i:[-_ .](id|uuid|key))$|[a-z](Id|ID)$`),
	wordKey:   regexp.MustCompile(`(?i)^(words?|tokens?|term|lemma|name|slug)$`),
}

func rankKey(name string) keyRank {
	for rank, pattern := range keyNames {
		if pattern.MatchString(name) {
			return keyRank(rank)
		}
	}
	return notKey
}

// checkID stops a row from being dropped as a duplicate, if the key was a guess and an id tells the rows apart.
func (r *Reader) checkID(key string, id cell) error {
	if id.column == nil || r.job.Columns.Key != "" || r.job.Columns.Text != "" {
		return nil
	}
	earlier, seen := r.ids[key]
	if !seen {
		r.ids[key] = id.text
		return nil
	}
	keyName := r.table.Header().Key
	if earlier == id.text || rankKey(keyName) < id.column.keyRank {
		return nil
	}
	return fmt.Errorf("%s: %w", r.table.Position(), base.Malformed(
		"the rows with %s %s and %s would both have the key %s; use KEY %s, or another column that "+
			"differs in every row",
		id.column.name, base.Excerpt(earlier), base.Excerpt(id.text), base.Excerpt(key),
		base.ClauseName(id.column.name)))
}

// choosesKey reports whether the decoder only numbers the rows, and leaves it to chooseKey to do better.
func (r *Reader) choosesKey() bool { return r.job.Columns.Text != "" && r.job.Columns.Key == "" }

// NumbersRows reports whether the keys are just the rows' numbers.
func (r *Reader) NumbersRows() bool { return r.choosesKey() && !r.keyChosen }

// chooseKey takes the keys from the likeliest column that has a different one for every row.
func (r *Reader) chooseKey() {
	candidates := slices.DeleteFunc(slices.Clone(r.columns), func(c *column) bool { return c.keyRank == notKey })
	slices.SortStableFunc(candidates, func(a, b *column) int { return cmp.Compare(a.keyRank, b.keyRank) })
	for i, c := range candidates {
		keys := r.distinctValues(c)
		if keys == nil {
			continue
		}
		for i := range r.held {
			r.held[i].key = keys[i]
		}
		r.keyChosen = true
		c.kept = r.job.Columns.AsksForField(c.name)
		if i > 0 {
			r.warnNotKey(candidates[0], fmt.Sprintf("in %q", c.name))
		}
		return
	}
	if len(candidates) > 0 {
		r.warnNotKey(candidates[0], "the rows' numbers")
	}
}

func (r *Reader) warnNotKey(c *column, instead string) {
	r.job.Warn("the keys are %s, because %q does not have a different key for every row; KEY chooses a column",
		instead, c.name)
}

// distinctValues returns the column's cells if each could be the key of its row, or else nil.
func (r *Reader) distinctValues(c *column) (keys []string) {
	seen := map[string]bool{"": true}
	for _, row := range r.held {
		i := slices.IndexFunc(row.cells, func(other cell) bool { return other.column == c })
		if i < 0 || seen[row.cells[i].text] || len(row.cells[i].text) > base.MaxWordBytes {
			return nil
		}
		seen[row.cells[i].text] = true
		keys = append(keys, row.cells[i].text)
	}
	return keys
}
