package query

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/cluedb/cluedb/query/internal/stmt"
	"github.com/cluedb/cluedb/store"
	"github.com/cluedb/cluedb/store/starter"
)

const referenceIntroduction = `# The language

<!-- Generated from the pages of HELP by: go test ./query -run TestReference -update -->

This is every page of ` + "`HELP`" + `. In a statement's form, capitals are keywords, ` + "`[…]`" + ` is optional and ` + "`|`" + ` is a
choice; a number after a keyword is its default. Each example runs as a test, on the built-in model and the files in
[query/testdata/files](../query/testdata/files).

With ` + "`--format json`" + `, every statement answers with one line, ` + "`" + `{"rows":[…],"summary":{…,"warnings":[…]}}` + "`" + ` or
` + "`" + `{"error":{…}}` + "`" + `, and each page names its fields. [The shell](shell.md) describes the command and its formats.
`

func markdown(p stmt.Page) string {
	parts := []string{"### " + p.Name, p.Summary}
	if p.Syntax != "" {
		parts = append(parts, "```\n"+p.Syntax+"\n```")
	}
	if p.About != "" {
		parts = append(parts, p.About)
	}
	if len(p.Examples) > 0 {
		parts = append(parts, "```sql\n"+strings.Join(p.Examples, "\n")+"\n```")
	}
	if p.Fields != "" {
		parts = append(parts, "**JSON.** "+p.Fields)
	}
	return strings.Join(parts, "\n\n")
}

func TestReference(t *testing.T) {
	var contents, body strings.Builder
	add := func(title string, pages []stmt.Page) {
		var links []string
		fmt.Fprintf(&body, "\n## %s\n", title)
		for _, p := range pages {
			links = append(links, fmt.Sprintf("[%s](#%s)", p.Name, strings.ToLower(strings.ReplaceAll(p.Name, " ", "-"))))
			fmt.Fprintf(&body, "\n%s\n", markdown(p))
		}
		fmt.Fprintf(&contents, "- %s: %s\n", title, strings.Join(links, ", "))
	}
	for _, chapter := range lang.Chapters {
		add(chapter.Title, pagesOf(chapter))
	}
	add("Topics", lang.Topics)
	golden(t, "../docs/language.md", referenceIntroduction+"\n"+contents.String()+body.String())
}

func TestEveryStatementIsDocumented(t *testing.T) {
	for verb, s := range lang.byVerb {
		if h := s.Help; h.Summary == "" || h.Syntax == "" || h.Fields == "" || len(h.Examples) == 0 {
			t.Errorf("%s lacks a summary, its form, its fields or an example", verb)
		}
		if text := exec(t, newSession(t, Options{}), "HELP "+verb).Text; !strings.Contains(text, s.Help.Summary) {
			t.Errorf("HELP %s is about something else: %.80s", verb, text)
		}
	}
}

// starterStore returns the folder of a closed store that holds the built-in model.
func starterStore(t *testing.T) string {
	dir := t.TempDir()
	st := must(store.Open(dir, store.Options{}))
	defer st.Close()
	if err := starter.Install(t.Context(), st, false); err != nil {
		t.Fatal(err)
	}
	return dir
}

// needsNetwork reports whether an example would reach another machine.
func needsNetwork(example string) bool {
	return strings.HasPrefix(example, "PULL") && example != "PULL "+stmt.Starter || strings.Contains(example, "USING llm")
}

var writesToStore = regexp.MustCompile(`^(IMPORT|PULL|CREATE|INSERT|UPDATE|RENAME MODEL|DELETE|DROP MODEL|REINDEX|COMPACT|RESTORE)\b`)

// The examples of a page run in order, in a session of their own. Reading the model is
// most of their cost, so only the pages that write get a store of their own too.
func TestHelpExamples(t *testing.T) {
	skipIfShort(t)
	installed := os.DirFS(starterStore(t))
	freshStore := func(t *testing.T) *store.Store {
		dir := t.TempDir()
		if err := os.CopyFS(dir, installed); err != nil {
			t.Fatal(err)
		}
		return storeOf(sessionIn(t, dir, Options{}))
	}
	shared := freshStore(t)
	for _, p := range lang.pages() {
		t.Run(p.Name, func(t *testing.T) {
			writes := slices.ContainsFunc(p.Examples, writesToStore.MatchString)

			inScratchFolder(t)
			st := shared
			if writes {
				st = freshStore(t)
			}
			s := NewSession(st, Options{Starter: starter.Install})
			defer s.Close()
			for _, example := range p.Examples {
				if !needsNetwork(example) {
					exec(t, s, example)
				} else if _, err := lang.parse(example, nil); err != nil {
					t.Errorf("%s: %v", example, err)
				}
			}
		})
	}
}

func TestHelpOnANameThatATopicDefines(t *testing.T) {
	for asked, want := range map[string]string{"sim": "EXPRESSIONS", "human": "STRATEGIES", "llm": "STRATEGIES", "risk": "SETTINGS", "llm_url": "SETTINGS"} {
		if got := exec(t, newSession(t, Options{}), "HELP "+asked).Row(0).Get("topic"); got != want {
			t.Errorf("HELP %s is about %v", asked, got)
		}
	}
}
