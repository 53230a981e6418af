package main

import (
	"cmp"
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/cluedb/cluedb/solve"
	"github.com/cluedb/cluedb/store"
)

const (
	glossDimensions = 384
	filterQueries   = 200
	filterRecall    = 0.95
)

// A subset is the rows that pass one filter. They have the value "yes" in the field of its name.
type subset struct {
	Name string `json:"name"`
	Rows []int  `json:"rows"` // in order
}

// fields returns a row's fields, one for each subset.
func (d *dataset) fields(row int) map[string]string {
	if len(d.Subsets) == 0 {
		return nil
	}
	fields := map[string]string{}
	for _, s := range d.Subsets {
		fields[s.Name] = "no"
		if _, ok := slices.BinarySearch(s.Rows, row); ok {
			fields[s.Name] = "yes"
		}
	}
	return fields
}

// loadGlosses reads what glosses.py wrote, and draws the subsets and the queries.
func loadGlosses(dir, file string) (*dataset, error) {
	const topicRows = 1000
	vectors, err := readFloats(file)
	if err != nil {
		return nil, err
	}
	rows := len(vectors)/glossDimensions - queryCount
	if len(vectors)%glossDimensions != 0 || rows < 1000*topK {
		return nil, fmt.Errorf("%s is not what glosses.py writes", file)
	}
	d := &dataset{Name: "glosses", Dimensions: glossDimensions, dir: dir, vectors: vectors[:rows*glossDimensions]}
	for row := range rows {
		d.Words = append(d.Words, strconv.Itoa(row))
	}
	// One row is too noisy to stand for a topic, so the topic is the mean of its neighbours.
	topic := make([]float32, d.Dimensions)
	for _, row := range d.nearestFirst(d.vectors, d.row(d.vectors, 0))[:topicRows] {
		solve.AddUnit(topic, d.row(d.vectors, row), 1)
	}
	heldOut := vectors[len(d.vectors):]
	for _, row := range d.nearestFirst(heldOut, topic)[queryCount-filterQueries:] {
		d.queries = append(d.queries, d.row(heldOut, row)...)
	}
	addSubsets := func(kind string, order []int) {
		for _, percent := range []float64{50, 5, 0.1} {
			passing := slices.Sorted(slices.Values(order[:int(percent*float64(rows)/100)]))
			d.Subsets = append(d.Subsets, subset{fmt.Sprintf("%s %g%%", kind, percent), passing})
		}
	}
	addSubsets("random", rand.New(rand.NewPCG(1, 3)).Perm(rows))
	addSubsets("far topic", d.nearestFirst(d.vectors, topic))
	return d, d.write()
}

// nearestFirst returns the numbers of all the vectors, in order of their cosine to one.
func (d *dataset) nearestFirst(vectors, to []float32) (order []int) {
	var cosines []float32
	for vector := range slices.Chunk(vectors, d.Dimensions) {
		order, cosines = append(order, len(order)), append(cosines, store.Cosine(vector, to))
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(cosines[b], cosines[a]) })
	return order
}

// within returns a dataset that only has the true neighbours among the rows of a subset.
func (d *dataset) within(s subset) *dataset {
	part := &dataset{Dimensions: d.Dimensions, Words: make([]string, len(s.Rows)), queries: d.queries}
	for _, row := range s.Rows {
		part.vectors = append(part.vectors, d.row(d.vectors, row)...)
	}
	part.findTruth()
	for _, rows := range part.truth {
		for i, row := range rows {
			rows[i] = s.Rows[row]
		}
	}
	return &dataset{truth: part.truth}
}

// A setting is a filtered search, with the recall and the seconds per query that it had.
type setting struct {
	request
	recall, seconds float64
}

func try(c *contender, truth *dataset, req request) setting {
	resp := c.call(req)
	return setting{req, truth.recall(resp.Found), resp.Seconds / float64(req.Count)}
}

// filter times the top 10 among the rows that pass a filter, on one thread.
func (r *run) filter() error {
	all := r.launchAll("cluedb", "faiss flat", "faiss HNSW16", "faiss IVF flat", "faiss IVF fast scan, IP, 2√n",
		"chromem-go")
	for _, c := range all {
		log.Println(c.name, "built in", duration(c.call(request{Do: "build", Threads: r.threads}).Seconds))
	}
	var (
		searches []trial
		headings []string
		recalls  = []string{"cluedb's recall"}
	)
	for _, s := range r.data.Subsets {
		settings, err := tuneAll(all, r.data.within(s), s.Name)
		if err != nil {
			return errors.Join(err, all.stop())
		}
		headings, recalls = append(headings, s.Name), append(recalls, fmt.Sprintf("%.3f", settings[all[0]].recall))
		searches = append(searches, func(c *contender, _ int) (float64, bool) {
			best, ok := settings[c]
			if !ok {
				return 0, false
			}
			return warm(c, best.request), true
		})
	}
	columns := interleave(all, r.rounds, searches...)
	named := func(prefix string) func(int) bool {
		return func(i int) bool { return strings.HasPrefix(all[i].name, prefix) }
	}
	r.report.rows(all.names(), headings, columns)
	r.report.ratios(columns, group{"chromem-go", named("chromem-go")}, group{"fastest faiss", named("faiss")})
	r.report.row(recalls...)

	// Writes come last, so that the searches above have no pending records to scan.
	for _, first := range []struct{ change, label string }{
		{"forget", "cluedb, new predicate"}, {"write", "cluedb, after a write"},
	} {
		var firstSearches []trial
		for _, s := range r.data.Subsets {
			firstSearches = append(firstSearches, firstSearch(first.change, s.Name))
		}
		cells := []string{first.label}
		for _, column := range interleave(all[:1], r.rounds, firstSearches...) {
			cells = append(cells, column[0].String())
		}
		r.report.row(cells...)
	}
	r.report.addText("\nMeasured on %s.", processorName())
	return all.stop()
}

func processorName() string {
	info, _ := os.ReadFile("/proc/cpuinfo") // The name is only for the report.
	_, rest, _ := strings.Cut(string(info), "model name\t: ")
	name, _, _ := strings.Cut(rest, "\n")
	return cmp.Or(name, "an unknown processor")
}

// firstSearch times the one search that follows a change.
func firstSearch(change, where string) trial {
	return func(c *contender, round int) (seconds float64, ok bool) {
		const repeats = 5
		for i := range repeats {
			search := request{Do: "search", Where: where, First: (round*repeats + i) % filterQueries, Count: 1}
			c.call(request{Do: "search", Where: where, First: (search.First + 1) % filterQueries, Count: 1})
			c.call(request{Do: change, Where: where})
			seconds += c.call(search).Seconds / repeats
		}
		return seconds, true
	}
}

// tuneAll returns each contender's setting for a filter. It leaves out an index that is slower than
// its library's scan before it reaches the recall.
func tuneAll(all contenders, truth *dataset, where string) (map[*contender]setting, error) {
	const scanQueries, chromemQueries = 20, 3
	settings, maxSeconds := map[*contender]setting{}, 0.02
	for _, c := range all {
		req := request{Do: "search", Where: where, Count: filterQueries, Batch: !c.ours()}
		var best setting
		switch c.name {
		case "cluedb":
			best = try(c, truth, req)
		case "chromem-go":
			req.Count = chromemQueries // A scan takes as long for any query.
			best = try(c, truth, req)
		case "faiss flat":
			req.Count = scanQueries
			best = try(c, truth, req)
			maxSeconds = best.seconds
		default:
			best = tuneIndex(c, truth, req, maxSeconds)
		}
		log.Printf("%s, %s: recall %.3f in %s, effort %d, rescoring %d",
			where, c.name, best.recall, duration(best.seconds), best.Effort, best.Rescore)
		switch {
		case best.recall >= filterRecall || c.ours():
			settings[c] = best
		case best.Count > 0:
			return nil, fmt.Errorf("%s finds only %.3f of the nearest rows in %s", c.name, best.recall, where)
		}
	}
	return settings, nil
}

// tuneIndex returns the fastest setting that reaches the recall, or none.
func tuneIndex(c *contender, truth *dataset, req request, maxSeconds float64) (best setting) {
	rescores := []int{0}
	if strings.Contains(c.name, "fast scan") {
		rescores = []int{4, 3, 2, 8}
	}
	for _, req.Rescore = range rescores {
		s := lowestEffort(c, truth, req, maxSeconds)
		if s.recall >= filterRecall && (best.Count == 0 || s.seconds < best.seconds) {
			best, maxSeconds = s, s.seconds
		}
	}
	return best
}

// lowestEffort doubles the effort until it reaches the recall, and then bisects it to within 7%.
func lowestEffort(c *contender, truth *dataset, req request, maxSeconds float64) setting {
	const maxEffort = 1 << 14
	at := func(effort int) setting {
		req.Effort = effort
		return try(c, truth, req)
	}
	low, high := 0, at(8)
	for high.recall < filterRecall {
		if high.seconds > maxSeconds || high.Effort >= maxEffort || c.err != nil {
			return high
		}
		low, high = high.Effort, at(2*high.Effort)
	}
	for high.Effort-low > max(1, high.Effort/15) {
		middle := at((low + high.Effort) / 2)
		if middle.recall >= filterRecall {
			high = middle
		} else {
			low = middle.Effort
		}
	}
	return high
}
