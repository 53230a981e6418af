// Package record turns the cells of a table's rows into typed fields, and sees that no row is lost to a shared key.
package record

import (
	"errors"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cluedb/cluedb/store/vecfile/internal/base"
)

// A Reader adds fields to the rows of a table.
//
// A field's kind depends on its whole column. So rows pass straight through only until one has a field. The rest
// are then read into memory, and let go one at a time as the caller takes them.
type Reader struct {
	job     *base.Job
	table   base.TableDecoder
	advance func() (key string, vector []float32, err error)

	columns []*column
	byName  map[string]*column // in lower case, and in each spelling seen
	fields  int                // the columns kept, but for the text
	ignored []string           // names that cannot be those of fields
	ids     map[string]string  // by key
	rows    int

	held      []row
	ended     bool
	values    map[string]any
	text      string
	keyChosen bool // from a column, by chooseKey
}

type row struct {
	key    string
	vector []float32
	cells  []cell
}

type cell struct {
	column *column
	text   string
	kind   base.CellKind
}

// NewReader returns a Reader of the rows that advance takes from table.
func NewReader(j *base.Job, table base.TableDecoder, advance func() (string, []float32, error)) *Reader {
	return &Reader{job: j, table: table, advance: advance, byName: map[string]*column{}, ids: map[string]string{}}
}

// Next returns the next row, or io.EOF after the last.
func (r *Reader) Next() (key string, vector []float32, err error) {
	for !r.ended {
		next, err := r.read()
		switch {
		case errors.Is(err, io.EOF):
			if err := r.finish(); err != nil {
				return "", nil, err
			}
		case err != nil:
			return "", nil, err
		case len(r.held)+len(next.cells) == 0 && r.job.Columns.Text == "":
			return next.key, next.vector, nil
		default:
			next.vector = slices.Clone(next.vector)
			r.held = append(r.held, next)
		}
	}
	if err := r.job.Ctx.Err(); err != nil {
		return "", nil, err
	}
	if len(r.held) == 0 {
		return "", nil, io.EOF
	}
	next := r.held[0]
	r.held[0], r.held = row{}, r.held[1:]
	r.setValues(next.cells)
	return next.key, next.vector, nil
}

// Fields returns those of the latest row. The map is reused.
func (r *Reader) Fields() map[string]any { return r.values }

// Text returns the latest row's text to embed.
func (r *Reader) Text() string { return r.text }

// FieldNames lists the fields in the order that they came.
func (r *Reader) FieldNames() (names []string) {
	for _, c := range r.columns {
		if c.kept {
			names = append(names, c.name)
		}
	}
	return names
}

func (r *Reader) read() (next row, err error) {
	next.key, next.vector, err = r.advance()
	if err != nil {
		return next, err
	}
	r.rows++
	var id cell
	for _, raw := range r.table.Cells() {
		c := r.column(raw.Name)
		if c.lastRow == r.rows {
			c.repeated = true
			continue
		}
		c.lastRow = r.rows
		if raw.Kind == base.MissingCell {
			continue
		}
		current := cell{c, raw.Text, raw.Kind}
		if c.keyRank <= foreignID && (id.column == nil || c.keyRank < id.column.keyRank) {
			id = current
		}
		if c.kept {
			c.observe(raw, r.table)
		}
		if c.kept || r.choosesKey() && c.keyRank < notKey {
			next.cells = append(next.cells, current)
		}
	}
	return next, r.checkID(next.key, id)
}

// column finds or adds the column of a name. Spellings that differ only in case are one column, as in a model.
func (r *Reader) column(name string) *column {
	if c := r.byName[name]; c != nil {
		return c
	}
	lower := strings.ToLower(name)
	if r.byName[lower] == nil {
		r.byName[lower] = r.addColumn(name)
	}
	r.byName[name] = r.byName[lower]
	return r.byName[name]
}

func (r *Reader) addColumn(name string) *column {
	asked := r.job.Columns
	c := &column{name: name, keyRank: rankKey(name), isText: asked.Text != "" && strings.EqualFold(name, asked.Text)}
	room := base.MaxFields - r.fields
	if asked.Text != "" {
		room--
	}
	switch {
	case asked.AsksForField(name):
		c.kept = true
	case asked.Fields != nil:
	case room > 0 && isFieldName(name):
		c.kept = true
		r.fields++
	default:
		r.ignored = append(r.ignored, name)
	}
	r.columns = append(r.columns, c)
	return c
}

func isFieldName(name string) bool {
	return name != "" && len(name) <= base.MaxNameBytes && utf8.ValidString(name) &&
		!strings.ContainsFunc(name, unicode.IsControl)
}

// finish makes the decisions that need every row.
func (r *Reader) finish() error {
	r.ended, r.ids = true, nil
	// In JSON Lines, any row may be the first to have a field.
	names := slices.Clone(r.table.Header().Names)
	inHeader := len(names)
	for _, c := range r.columns {
		if base.IndexName(names[:inHeader], c.name) < 0 {
			names = append(names, c.name)
		}
	}
	if err := base.CheckNames(r.job.Columns.Names(), names); err != nil {
		return err
	}
	if r.choosesKey() {
		r.chooseKey()
	}
	if len(r.ignored) > 0 {
		r.job.Warn("ignored %s: a model has at most %d fields, each named in up to %d bytes of printable UTF-8",
			base.ListNames(r.ignored), base.MaxFields, base.MaxNameBytes)
	}
	for _, c := range r.columns {
		if c.kept {
			c.settle(r.job)
		}
	}
	if len(r.held) > 0 {
		r.values = map[string]any{}
	}
	return nil
}

func (r *Reader) setValues(cells []cell) {
	clear(r.values)
	r.text = ""
	for _, c := range cells {
		if value := c.value(); value != nil && c.column.kept {
			r.values[c.column.name] = value
		}
		if c.column.isText {
			r.text = c.text
		}
	}
}
