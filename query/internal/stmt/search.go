package stmt

import "github.com/cluedb/cluedb/store"

// The settings of every search.
var (
	Engine = Choice("engine", "how to search; auto picks by estimated cost",
		string(store.Auto), string(store.Scan), string(store.HNSW), string(store.Coder))
	Effort = Count("effort", "how widely a graph is searched: more finds more, more slowly; 0 is automatic",
		0, 0, 100_000)
)

// SearchOptions returns the options that the settings and an EXACT clause ask for.
func (c *Call) SearchOptions(exact bool) store.SearchOptions {
	opts := store.SearchOptions{Engine: store.Engine(Engine.In(c)), Effort: Effort.In(c)}
	if exact {
		opts.Engine = store.Scan
	}
	return opts
}

// Search searches a model, and records how for EXPLAIN.
func (c *Call) Search(v *View, near []float32, opts store.SearchOptions) ([]store.Match, error) {
	if opts.Limit == 0 {
		return nil, nil
	}
	opts.Plan = new(store.Plan)
	matches, err := v.Search(c.Ctx, near, opts)
	c.SearchStep(*opts.Plan)
	return matches, err
}

// EngineDetails describes the engines, which are also the names of a search's step.
var EngineDetails = map[store.Engine]string{
	store.Scan:  "exact, over every word that may match",
	store.HNSW:  "approximate, by walking the graph",
	store.Coder: "approximate, by walking the graph with coder/hnsw",
}

// SearchStep records a search for EXPLAIN.
func (c *Call) SearchStep(plan store.Plan) {
	c.Step(string(plan.Engine), EngineDetails[plan.Engine], plan.Visited)
}
