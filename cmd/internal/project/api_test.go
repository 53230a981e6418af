package project

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// The record only grows: -update adds lines and never takes one away.
func TestTheAPIIsAsRecorded(t *testing.T) {
	skipIfShort(t)
	path := filepath.Join(root, ".ci", "api.txt")
	recorded := strings.Split(strings.TrimSpace(strings.ReplaceAll(string(must(os.ReadFile(path))), "\r", "")), "\n")
	exported := exportedAPI(t)
	for _, line := range recorded {
		if line != "" && !slices.Contains(exported, line) {
			t.Errorf("this is gone or has changed, which breaks users' programs: %s", line)
		}
	}
	if *update && !t.Failed() {
		if err := os.WriteFile(path, []byte(strings.Join(exported, "\n")+"\n"), 0o666); err != nil {
			t.Fatal(err)
		}
		return
	}
	for _, line := range exported {
		if !slices.Contains(recorded, line) {
			t.Errorf("this is new; if it is meant to last, record it with -update: %s", line)
		}
	}
}

// compiled returns an importer of the project's packages, and the file of each by its path.
func compiled(t *testing.T) (types.Importer, map[string]string) {
	exportFiles := map[string]string{}
	for line := range strings.Lines(goTool(t, root, "list", "-export", "-deps", "-f", "{{.ImportPath}} {{.Export}}", "./...")) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		exportFiles[path] = file
	}
	open := func(path string) (io.ReadCloser, error) { return os.Open(exportFiles[path]) }
	return importer.ForCompiler(token.NewFileSet(), "gc", open), exportFiles
}

func exportedAPI(t *testing.T) (lines []string) {
	packages, exportFiles := compiled(t)
	aliases := map[string]string{} // from an internal type's full name to its public one
	for _, path := range slices.Sorted(maps.Keys(exportFiles)) {
		if layer, ours := layerOf(path); !ours || layer == 0 || strings.Contains(path, "/internal") {
			continue
		}
		pkg := must(packages.Import(path))
		for _, name := range pkg.Scope().Names() {
			object := pkg.Scope().Lookup(name)
			if alias, ok := object.Type().(*types.Alias); ok && alias.Obj() == object && object.Exported() {
				aliases[spell(types.Unalias(alias))] = pkg.Name() + "." + name
			}
			for _, line := range describe(object) {
				lines = append(lines, strings.TrimPrefix(path, module+"/")+": "+line)
			}
		}
	}
	for i, line := range lines {
		lines[i] = internalType.ReplaceAllStringFunc(line, func(name string) string {
			if aliases[name] == "" {
				t.Errorf("%s has no public name, yet the API uses it: %s", name, line)
			}
			return aliases[name]
		})
	}
	slices.Sort(lines)
	return lines
}

var internalType = regexp.MustCompile(regexp.QuoteMeta(module) + `[\w/]+\.\w+`)

// spell leaves out the names of parameters, which may change freely.
func spell(t types.Type) string {
	if signature, ok := t.(*types.Signature); ok {
		unnamed := func(tuple *types.Tuple) *types.Tuple {
			var vars []*types.Var
			for v := range tuple.Variables() {
				vars = append(vars, types.NewParam(token.NoPos, nil, "", v.Type()))
			}
			return types.NewTuple(vars...)
		}
		t = types.NewSignatureType(nil, nil, nil, unnamed(signature.Params()), unnamed(signature.Results()), signature.Variadic())
	}
	return types.TypeString(t, func(pkg *types.Package) string {
		if strings.Contains(pkg.Path(), "/internal/") {
			return pkg.Path()
		}
		return pkg.Name()
	})
}

func describe(object types.Object) []string {
	if !object.Exported() {
		return nil
	}
	switch object := object.(type) {
	case *types.Const:
		// A limit may rise, but the value of a code or a name is a promise.
		if basic := object.Type().Underlying().(*types.Basic); basic != object.Type() || strings.HasPrefix(object.Name(), "Code") && basic.Info()&types.IsString != 0 {
			return []string{fmt.Sprintf("const %s %s = %s", object.Name(), spell(object.Type()), object.Val())}
		}
		return []string{fmt.Sprintf("const %s %s", object.Name(), spell(object.Type()))}
	case *types.TypeName:
		return describeType(object.Name(), object.Type())
	case *types.Func:
		return []string{"func " + object.Name() + strings.TrimPrefix(spell(object.Type()), "func")}
	}
	return []string{fmt.Sprintf("var %s %s", object.Name(), spell(object.Type()))}
}

func describeType(name string, t types.Type) (lines []string) {
	switch underlying := t.Underlying().(type) {
	case *types.Struct:
		lines = append(lines, "type "+name+" struct")
		// A new field can take away ==, and the use as a map's key.
		if types.Comparable(t) {
			lines = append(lines, "comparable "+name)
		}
		for field := range underlying.Fields() {
			if field.Exported() {
				lines = append(lines, fmt.Sprintf("field %s.%s %s", name, field.Name(), spell(field.Type())))
			}
		}
	case *types.Interface:
		// One line holds them all, since a new method breaks those who implement it.
		var methods []string
		for method := range underlying.Methods() {
			methods = append(methods, method.Name()+strings.TrimPrefix(spell(method.Type()), "func"))
		}
		return []string{fmt.Sprintf("type %s interface{ %s }", name, strings.Join(methods, "; "))}
	default:
		lines = append(lines, "type "+name+" "+spell(underlying))
	}
	for selection := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		if method, receiver := selection.Obj(), name; method.Exported() {
			if types.NewMethodSet(t).Lookup(method.Pkg(), method.Name()) == nil {
				receiver = "*" + name
			}
			lines = append(lines, fmt.Sprintf("method (%s) %s%s", receiver, method.Name(), strings.TrimPrefix(spell(method.Type()), "func")))
		}
	}
	return lines
}
