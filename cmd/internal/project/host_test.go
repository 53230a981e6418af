package project

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const hostPackage = module + "/query/internal/host"

// outside matches what opens a file, a connection or a process, or reads the environment.
var outside = regexp.MustCompile(`^\(?\*?(` + strings.Join([]string{
	`(os|os/\w+|net|net/(http|rpc|smtp)|crypto/tls|syscall|plugin|io/ioutil|golang.org/x/sys/\w+)\.\w+$`,
	`net/http\.Client\)`, `net\.Dialer\)`, `path/filepath\.(Abs|EvalSymlinks|Glob|Walk)`,
	`github.com/(gofrs/flock|dgraph-io/badger|hashicorp/go-retryablehttp)`,
	module + `/store\.(Open|Store\)\.(Backup|Restore))$`,
}, "|") + `)`)

// A statement reaches files, the network and the environment through package host alone. The
// test follows every reference from the rest of query, through solve and store too.
func TestOnlyTheHostReachesOutside(t *testing.T) {
	skipIfShort(t)
	uses := references(t)
	path := func(from string) []string { return pathOutside(uses, from, map[string]bool{}) }
	for _, name := range slices.Sorted(maps.Keys(uses)) {
		if !strings.Contains(name, module+"/query") || strings.Contains(name, hostPackage) {
			continue
		}
		if found := path(name); found != nil {
			t.Errorf("this goes round package host:\n%s", strings.Join(found, "\n\t→ "))
		}
	}
	// The search must be able to find each kind of access, directly or not.
	for _, name := range []string{"Open", "OpenVectors", "Backup", "LanguageModel", "Download"} {
		if path("("+hostPackage+".Host)."+name) == nil {
			t.Errorf("Host.%s is not seen to reach outside", name)
		}
	}
}

func pathOutside(uses map[string][]string, from string, seen map[string]bool) []string {
	for _, name := range uses[from] {
		if outside.MatchString(name) {
			return []string{from, name}
		}
		// Each function of query is checked for itself, and the store's own folder is no statement's choice.
		if seen[name] || strings.Contains(name, module+"/query") || strings.Contains(name, module+"/store.") {
			continue
		}
		seen[name] = true
		if rest := pathOutside(uses, name, seen); rest != nil {
			return append([]string{from}, rest...)
		}
	}
	return nil
}

// references maps each function and variable to those that it names. Making a value counts
// as naming its methods, since an interface may call them.
func references(t *testing.T) map[string][]string {
	packages, _ := compiled(t)
	uses := map[string][]string{}
	const format = `{{.ImportPath}}|{{.Dir}}|{{join .GoFiles "|"}}`
	for line := range strings.Lines(goTool(t, root, "list", "-f", format, "./query/...", "./solve/...", "./store/...")) {
		fields, positions := strings.Split(strings.TrimSpace(line), "|"), token.NewFileSet()
		var files []*ast.File
		for _, name := range fields[2:] {
			if name != "" {
				files = append(files, must(parser.ParseFile(positions, filepath.Join(fields[1], name), nil, 0)))
			}
		}
		info := &types.Info{
			Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}, Types: map[ast.Expr]types.TypeAndValue{},
		}
		must((&types.Config{Importer: packages}).Check(fields[0], positions, files, info))
		for _, file := range files {
			ast.Inspect(file, func(node ast.Node) bool {
				var names []*ast.Ident
				switch node := node.(type) {
				case *ast.FuncDecl:
					names = []*ast.Ident{node.Name}
				case *ast.ValueSpec:
					names = node.Names
				}
				for _, name := range names {
					from := fullName(info.Defs[name])
					uses[from] = append(uses[from], namedIn(node, info)...)
				}
				return names == nil
			})
		}
	}
	delete(uses, "")
	return uses
}

func namedIn(node ast.Node, info *types.Info) (names []string) {
	ast.Inspect(node, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.CallExpr:
			return !strings.HasPrefix(types.ExprString(node), "store.Open(store.Memory,")
		case *ast.CompositeLit:
			for method := range types.NewMethodSet(types.NewPointer(info.TypeOf(node))).Methods() {
				names = append(names, fullName(method.Obj()))
			}
		case *ast.Ident:
			if name := fullName(info.Uses[node]); name != "" && name != "os.IsPathSeparator" {
				names = append(names, name)
			}
		}
		return true
	})
	return names
}

// fullName names a function, a method or a package's variable, and nothing else.
func fullName(object types.Object) string {
	switch object := object.(type) {
	case *types.Func:
		return object.Origin().FullName()
	case *types.Var:
		if object.Kind() == types.PackageVar {
			return object.Pkg().Path() + "." + object.Name()
		}
	}
	return ""
}
