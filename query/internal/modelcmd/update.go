package modelcmd

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cluedb/cluedb/query/internal/errs"
	"github.com/cluedb/cluedb/query/internal/expr"
	"github.com/cluedb/cluedb/query/internal/prose"
	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/query/internal/syntax"
	"github.com/cluedb/cluedb/store"
)

var updateStatement = stmt.Statement{
	Verb: "UPDATE", Parse: parseUpdate,
	Help: stmt.Help{
		Summary: "Change the fields or the vector of the records that pass a condition.",
		Syntax: "UPDATE [model] SET field = expression | vector = sum | vector = TEXT field, …\n" +
			"       [WHERE condition]",
		About: "Each expression sees the record as it was. A new name adds a field, and `NULL` removes a value. A " +
			"changed text is not embedded again, unless you also set `vector = TEXT field`, which embeds the field's " +
			"new value. All the records are written or none.",
		Examples: []string{
			"IMPORT 'films.csv' AS films KEY id",
			"UPDATE films SET old = year < 2000, title = upper(title) WHERE tag = 'film'",
			"UPDATE SET vector = [0, 0, 1], year = NULL WHERE key = d1",
		},
		Fields: "No rows. Summary: `model`, `updated`.",
	},
}

type update struct {
	model  syntax.Word
	fields []assignment
	vector *syntax.Sum
	text   *syntax.Term // the field to embed
	where  *expr.Node
}

// update = [ model ] "SET" assignment { "," assignment } [ "WHERE" expression ]
func parseUpdate(p *syntax.Parser) stmt.Action {
	u := new(update)
	if !p.Peek().Is("SET") || p.PeekSecond().Is("SET") {
		u.model = p.Word(syntax.ModelSlot)
	}
	p.Require("SET")
	for more := true; more; more = p.Accept(",") {
		name := parseAssigned(p, u.fields)
		switch strings.ToLower(name.Text) {
		case "vector":
			u.parseVector(p)
		case "word", "rank", "pos", "length":
			p.FailAt(name.Span, "%s is built in and cannot be set; a field of that name is fields.%[1]s", name.Text)
		default:
			u.fields = append(u.fields, assignment{name, expr.Parse(p)})
		}
	}
	p.Clauses(stmt.WhereClause(p, &u.where))
	p.RequireParams()
	return stmt.Writing(u.run)
}

// vector = "TEXT" name [ "USING" model ] | sum
func (u *update) parseVector(p *syntax.Parser) {
	u.vector, u.text = nil, nil
	second := p.PeekSecond()
	isName := second.Kind == syntax.Bare && !second.Is("WHERE") || strings.HasPrefix(p.Source(second.Span), `"`)
	if p.Peek().Is("TEXT") && isName {
		u.text = new(p.Text())
	} else {
		u.vector = new(p.Sum())
	}
}

func (u *update) run(c *stmt.Call, st *store.Store) (*stmt.Result, error) {
	v, err := c.ViewOf(u.model)
	if err != nil {
		return nil, err
	}
	if v.Info().Words == 0 {
		return updated(v, 0), nil // It may not have the statement's fields yet, as on a script's first run.
	}
	var total stmt.Total
	if u.vector != nil {
		total, err = c.Sum(v, *u.vector)
		if err != nil {
			return nil, err
		}
		if terms := u.vector.Terms; len(terms) == 1 && terms[0].Literal != nil && terms[0].Weight == 1 {
			total.Vector = terms[0].Literal // as it is written, like INSERT
		}
	}
	scope, values := c.Scope(v), map[string]func(expr.Row) any{}
	for _, a := range u.fields {
		if _, exists := scope.FindField("key"); !exists && strings.EqualFold(a.field.Text, "key") {
			return nil, errs.InvalidAt(a.field.Span, "a key cannot be changed; INSERT the new one and DELETE the old")
		}
		values[scope.FieldFor(a.field.Text)], err = scope.Assignment(a.value, true)
		if err != nil {
			return nil, err
		}
	}
	embed, err := u.embedder(c, v, scope, values)
	if err != nil {
		return nil, err
	}
	fields := map[string]any{}
	count, err := changeWhere(c, st.Model(v.Info().Name), scope, u.where, func(b *store.Batch, rows []expr.Row) error {
		vectors, err := embed(rows)
		for i := 0; i < len(rows) && err == nil; i++ {
			for name, value := range values {
				fields[name] = value(rows[i])
			}
			if len(fields) > 0 {
				b.Set(rows[i].Word, fields)
			}
			if vectors != nil {
				b.Put(rows[i].Word, vectors[i])
			} else if total.Vector != nil {
				b.Put(rows[i].Word, total.Vector)
			}
		}
		return err
	})
	return updated(v, count), err
}

// embedder returns a function that embeds the text field of some rows, as values leave it. It
// gives no vectors if the statement embeds no field.
func (u *update) embedder(
	c *stmt.Call, v *stmt.View, scope *expr.Scope, values map[string]func(expr.Row) any,
) (func([]expr.Row) ([][]float32, error), error) {
	if u.text == nil {
		return func([]expr.Row) ([][]float32, error) { return nil, nil }, nil
	}
	text := values[scope.FieldFor(u.text.Text)]
	if text == nil {
		column, _ := scope.FindField(u.text.Text)
		if column.Kind != store.Text {
			return nil, errs.InvalidAt(u.text.Span, "there is no text field %.60q", u.text.Text)
		}
		text, _ = scope.Assignment(expr.Field(column.Name), true) // The field is there.
	}
	embedder, err := c.EmbedderFor(v, u.text.Using)
	return func(rows []expr.Row) ([][]float32, error) {
		texts := make([]string, len(rows))
		for i, row := range rows {
			texts[i], _ = text(row).(string) // NULL is no text, and gets a zero vector.
		}
		return embedder.Embed(c.Ctx, texts)
	}, err
}

func updated(v *stmt.View, count int) *stmt.Result {
	summary := stmt.Named("model", v.Info().Name, "updated", count)
	return &stmt.Result{Message: "Updated " + prose.Count(count, "word") + ".", Summary: summary}
}

// changeWhere calls change on groups of the records that pass a condition, or of all for none, and
// counts them. It reads the records in the transaction that writes them, so no other write is lost.
func changeWhere(
	c *stmt.Call, model *store.Model, scope *expr.Scope, where *expr.Node, change func(*store.Batch, []expr.Row) error,
) (changed int, err error) {
	keep, err := c.Condition(scope, where)
	if err != nil {
		return 0, err
	}
	err = model.Update(c.Ctx, func(now *store.Snapshot, b *store.Batch) error {
		scope.Vector, scope.Fields = stmt.NewView(now).Vector, now.Fields
		var rows []expr.Row
		for word, rank := range now.Words() {
			if keep == nil || keep(word, rank) {
				rows = append(rows, scope.Row(word, rank))
			}
		}
		changed = len(rows)
		for group := range slices.Chunk(rows, embedBatch) {
			if err := cmp.Or(change(b, group), c.Ctx.Err()); err != nil {
				return err
			}
		}
		return c.Ctx.Err()
	})
	return changed, c.ExplainSpare(err)
}
