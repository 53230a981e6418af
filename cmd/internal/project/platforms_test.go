package project

import (
	"cmp"
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"strings"
	"testing"
)

// Compiling everything again for each platform takes most of a minute. Checking the types of
// all its source, that of the dependencies too, finds the same faults in a few seconds.
func TestTheCommandTypeChecksOnEveryPlatform(t *testing.T) {
	skipIfShort(t)
	positions := token.NewFileSet()
	parsed := map[string]*ast.File{}
	for _, system := range []string{"linux", "darwin", "windows"} {
		for _, arch := range []string{"amd64", "arm64"} {
			t.Setenv("GOOS", system)
			t.Setenv("GOARCH", arch)
			t.Setenv("CGO_ENABLED", "0")
			listed := goTool(t, root, "list", "-deps", "-json=ImportPath,Dir,GoFiles,ImportMap,Standard", "./cmd/cluedb")
			checked := map[string]*types.Package{"unsafe": types.Unsafe}
			// Each package is listed after those that it imports.
			for packages := json.NewDecoder(strings.NewReader(listed)); packages.More(); {
				p := listedPackage{checked: checked}
				if err := packages.Decode(&p); err != nil {
					t.Fatal(err)
				}
				var files []*ast.File
				for _, name := range p.GoFiles {
					path := filepath.Join(p.Dir, name)
					if parsed[path] == nil {
						parsed[path] = must(parser.ParseFile(positions, path, nil, parser.SkipObjectResolution))
					}
					files = append(files, parsed[path])
				}
				config := types.Config{Importer: p, Sizes: types.SizesFor("gc", arch), IgnoreFuncBodies: p.Standard}
				pkg, err := config.Check(p.ImportPath, positions, files, nil)
				if err != nil {
					t.Fatalf("%s/%s: %v", system, arch, err)
				}
				checked[p.ImportPath] = cmp.Or(checked[p.ImportPath], pkg)
			}
		}
	}
}

// A listedPackage is what go list says of a package. It is also that package's importer.
type listedPackage struct {
	ImportPath, Dir string
	GoFiles         []string
	ImportMap       map[string]string
	Standard        bool

	checked map[string]*types.Package
}

func (p listedPackage) Import(path string) (*types.Package, error) {
	return p.checked[cmp.Or(p.ImportMap[path], path)], nil
}
