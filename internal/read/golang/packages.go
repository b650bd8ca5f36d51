package golang

import (
	"go/ast"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"evidence/internal/read/source"
)

// pkg is the pinned files of one package.
type pkg struct {
	name       string
	files      []*file
	decls      map[string][]*decl // several, where build constraints choose among files
	marshalers map[string]string
}

type packageKey struct {
	pin       *source.Pin
	dir, name string
}

type importKey struct {
	pin       *source.Pin
	dir, path string
}

// folder is the pinned Go files of a folder, but for its tests.
func folder(pin *source.Pin, dir string) []*file {
	var files []*file
	for _, name := range pin.Paths() {
		if path.Dir(name) == dir && isCode(name) {
			files = append(files, open(pin.Files[name]))
		}
	}
	return files
}

func isCode(name string) bool {
	return strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go")
}

// packageOf is the package as a file sees it. A test sees itself too.
func (r *reader) packageOf(f *file) *pkg {
	key := packageKey{f.src.Pin, path.Dir(f.src.Path), f.pkg}
	if !isCode(f.src.Path) {
		key.name = f.src.Path
	}
	if r.packages[key] != nil {
		return r.packages[key]
	}
	p := &pkg{name: f.pkg, decls: map[string][]*decl{}, marshalers: map[string]string{}}
	// A file whose package clause is broken may belong to any package.
	p.files = slices.DeleteFunc(folder(key.pin, key.dir), func(g *file) bool { return g.pkg != f.pkg && g.pkg != "" && f.pkg != "" })
	if !isCode(f.src.Path) {
		p.files = append(p.files, f)
	}
	for _, g := range p.files {
		maps.Copy(p.marshalers, g.marshalers)
		for _, d := range g.decls {
			p.decls[d.name] = append(p.decls[d.name], d)
		}
	}
	// A method that is declared on an alias belongs to the type that the alias names.
	for queue := slices.Sorted(maps.Keys(p.marshalers)); len(queue) > 0; queue = queue[1:] {
		for _, d := range p.decls[queue[0]] {
			if d.spec != nil && d.spec.Assign.IsValid() && p.marshalers[baseName(d.spec.Type)] == "" {
				p.marshalers[baseName(d.spec.Type)] = p.marshalers[d.name]
				queue = append(queue, baseName(d.spec.Type))
			}
		}
	}
	r.packages[key] = p
	return p
}

// dependency finds the import that a file calls by a name, and its package if that is pinned.
func (r *reader) dependency(f *file, name *ast.Ident) (importPath string, p *pkg) {
	for _, dep := range f.imports {
		if dep.name == name.Name {
			return dep.path, r.load(f, dep.path)
		}
	}
	for _, dep := range f.imports {
		if dep.name != "" {
			continue
		}
		if p := r.load(f, dep.path); p != nil && p.name == name.Name {
			return dep.path, p
		} else if p == nil && path.Base(version.ReplaceAllString(dep.path, "")) == name.Name {
			importPath = dep.path
		}
	}
	return importPath, nil
}

// load is the pinned package that a file imports, or nil.
func (r *reader) load(f *file, importPath string) *pkg {
	key := importKey{f.src.Pin, path.Dir(f.src.Path), importPath}
	p, done := r.imported[key]
	if done {
		return p
	}
	if pin, dir := r.locate(key); dir != "" {
		files := folder(pin, dir)
		if i := slices.IndexFunc(files, func(g *file) bool { return g.pkg != "main" && g.pkg != "" }); i >= 0 {
			p = r.packageOf(files[i])
		}
	}
	r.imported[key] = p
	return p
}

var (
	version    = regexp.MustCompile(`[/.]v[0-9]+$`)
	moduleLine = regexp.MustCompile(`(?m)^\s*module\s+"?([^\s"]+)`)
	// standard matches the standard packages whose paths could end in a pinned folder's.
	standard = regexp.MustCompile(`^(archive|compress|container|crypto|database|debug|encoding|go|hash|html|image|index|io|log|math|mime|net|os|path|regexp|runtime|sync|testing|text|time|unicode)/`)
)

// locate finds the folder of an import, or "". A definition's imports decide
// first, then a pinned go.mod, and only without one the path's suffix.
func (r *reader) locate(from importKey) (*source.Pin, string) {
	if module, pin := r.imports.Find(from.path, "/"); pin != nil {
		rest, _ := within(from.path, module)
		if dir, _ := byModule(pin, from.path); dir != "" {
			return pin, dir
		}
		if dir := bySuffix(pin, from.path); len(dir) > len(rest) || dir != "" && rest == "." {
			return pin, dir
		}
		return pin, rest
	}
	dir, known := byModule(from.pin, from.path)
	if !known && !standard.MatchString(from.path) {
		dir = bySuffix(from.pin, from.path)
	}
	if dir == from.dir {
		return nil, "" // no package imports itself, so this is another of the same name
	}
	return from.pin, dir
}

// within is the folder of an import path inside a module.
func within(importPath, module string) (string, bool) {
	rest, ok := strings.CutPrefix(importPath+"/", module+"/")
	return path.Clean(rest), ok
}

// byModule uses the pinned go.mod files, and reports whether there are any.
func byModule(pin *source.Pin, importPath string) (dir string, known bool) {
	longest := 0
	for _, name := range pin.Paths() {
		if path.Base(name) != "go.mod" {
			continue
		}
		if m := moduleLine.FindSubmatch(pin.Files[name].Data); m != nil {
			known = true
			if rest, ok := within(importPath, string(m[1])); ok && len(m[1]) > longest {
				dir, longest = path.Join(path.Dir(name), rest), len(m[1])
			}
		}
	}
	return dir, known
}

// bySuffix is the longest pinned folder that an import path ends in.
func bySuffix(pin *source.Pin, importPath string) string {
	best := ""
	for name := range pin.Files {
		if dir := path.Dir(name); isCode(name) && len(dir) > len(best) && strings.HasSuffix(importPath, "/"+dir) {
			best = dir
		}
	}
	return best
}
