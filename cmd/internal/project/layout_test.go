package project

import (
	"flag"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/cluedb/cluedb"

var update = flag.Bool("update", false, "rewrite the recorded API and the outputs in the manual")

var root = must(filepath.Abs("../../.."))

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// skipIfShort spares a short run the tests that compile the whole project again.
func skipIfShort(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("it builds programs")
	}
}

func goTool(t *testing.T, dir string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("go %s: %v\n%s", strings.Join(args, " "), err, &stderr)
	}
	return string(output)
}

// layers lists the top-level folders. Each may import only those after it.
var layers = []string{"cmd", "shell", "query", "solve", "store", "index"}

func layerOf(path string) (layer int, ours bool) {
	rest, ours := strings.CutPrefix(path, module+"/")
	folder, _, _ := strings.Cut(rest, "/")
	return slices.Index(layers, folder), ours
}

func TestImportsPointDown(t *testing.T) {
	const format = `{{.ImportPath}} {{join .Imports " "}} {{join .TestImports " "}} {{join .XTestImports " "}}`
	for line := range strings.Lines(goTool(t, root, "list", "-f", format, "./...")) {
		paths := strings.Fields(line)
		own, _ := layerOf(paths[0])
		if own < 0 {
			t.Errorf("%s is in none of the folders %v", paths[0], layers)
		}
		for _, path := range paths[1:] {
			if layer, ours := layerOf(path); ours && layer < own || path == "C" {
				t.Errorf("%s imports %s", paths[0], path)
			}
		}
	}
}

// queryLayers lists the packages of query that know of one another. Each may import only those
// of later layers, so the statements' packages stay apart. Any other package comes after them all.
var queryLayers = [][]string{
	{"query"}, {"codenamescmd", "semantlecmd", "wordcmd", "modelcmd", "evalcmd"}, {"stmt"}, {"saves", "wordmap"}, {"host"}, {"errs"},
}

func TestQueryImportsPointDown(t *testing.T) {
	layer := func(path string) int {
		name := filepath.Base(path)
		if i := slices.IndexFunc(queryLayers, func(names []string) bool { return slices.Contains(names, name) }); i >= 0 {
			return i
		} else if strings.HasSuffix(name, "cmd") {
			t.Errorf("%s is missing from queryLayers", path)
		}
		return len(queryLayers)
	}
	for line := range strings.Lines(goTool(t, root, "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./query/...")) {
		paths := strings.Fields(line)
		for _, path := range paths[1:] {
			if strings.HasPrefix(path, module+"/query") && layer(path) <= min(layer(paths[0]), len(queryLayers)-1) {
				t.Errorf("%s imports %s", paths[0], path)
			}
		}
	}
}

func TestTheStoreLinksNothingHeavy(t *testing.T) {
	for path := range strings.Lines(goTool(t, root, "list", "-deps", "./store")) {
		for _, heavy := range []string{"/starter", "/lexicon", "/associations", "go-prompt", "gonum.org/v1/plot"} {
			if strings.Contains(path, heavy) {
				t.Errorf("store links %s", path)
			}
		}
	}
}
