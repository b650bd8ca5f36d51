package golang

import (
	"maps"
	"path"
	"slices"
	"strings"

	"evidence/internal/read/source"
)

// goPackage is the pinned files of one package.
type goPackage struct {
	name  string
	files []*file
	// decls has several declarations for a name where build constraints choose
	// among files. The constraints are not read.
	decls      map[string][]*decl
	marshalers map[string][]string // as in a file
	constants  map[string][]*constDecl
}

// packageKey tells packages apart. One folder can hold several, such as a library
// and a generator in package main.
type packageKey struct {
	folder folder
	name   string
}

// folder is a folder of a pin.
type folder struct {
	pin *source.Pin
	dir string
}

func (f *file) folder() folder {
	return folder{pin: f.src.Pin, dir: path.Dir(f.src.Path)}
}

// files opens the folder's Go files, but for its tests.
func (f folder) files() []*file {
	var files []*file
	for _, src := range f.pin.In(f.dir, ".go") {
		if isPackageFile(src.Path) {
			files = append(files, open(src))
		}
	}
	return files
}

// isPackageFile reports whether a file is Go source that is not a test.
func isPackageFile(name string) bool {
	return strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go")
}

// packageOf returns the package as one of its files sees it. No other file sees
// a test, so a test gets a package of its own: the usual files and itself.
func (r *reader) packageOf(f *file) *goPackage {
	isTest := !isPackageFile(f.src.Path)
	key := packageKey{folder: f.folder(), name: f.packageName}
	if isTest {
		key.name = f.src.Path
	}
	if pkg, ok := r.packages[key]; ok {
		return pkg
	}

	var files []*file
	for _, sibling := range f.folder().files() {
		if maySharePackage(f, sibling) {
			files = append(files, sibling)
		}
	}
	if isTest {
		files = append(files, f)
	}

	pkg := newPackage(f.packageName, files)
	r.packages[key] = pkg
	return pkg
}

// maySharePackage reports whether two files of a folder may be in one package.
// A file whose package clause is broken may belong to any.
func maySharePackage(a, b *file) bool {
	return a.packageName == b.packageName || a.packageName == "" || b.packageName == ""
}

func newPackage(name string, files []*file) *goPackage {
	pkg := &goPackage{
		name:       name,
		files:      files,
		decls:      map[string][]*decl{},
		marshalers: map[string][]string{},
		constants:  map[string][]*constDecl{},
	}
	for _, f := range files {
		for receiver, methods := range f.marshalers {
			pkg.marshalers[receiver] = append(pkg.marshalers[receiver], methods...)
		}
		for _, d := range f.constants {
			pkg.constants[d.name] = append(pkg.constants[d.name], d)
		}
		for _, d := range f.decls {
			pkg.decls[d.name] = append(pkg.decls[d.name], d)
		}
	}
	pkg.passMarshalersThroughAliases()
	return pkg
}

// passMarshalersThroughAliases gives a method that is declared on an alias to the
// type that the alias names, and so on along a chain of aliases. Here B gets it:
//
//	type A = B
//	func (A) MarshalJSON() ([]byte, error)
func (p *goPackage) passMarshalersThroughAliases() {
	queue := slices.Sorted(maps.Keys(p.marshalers))
	for len(queue) > 0 {
		receiver := queue[0]
		queue = queue[1:]

		for _, d := range p.decls[receiver] {
			if !d.isAlias() {
				continue
			}
			target := baseName(d.spec.Type)
			for _, method := range p.marshalers[receiver] {
				if !slices.Contains(p.marshalers[target], method) {
					p.marshalers[target] = append(p.marshalers[target], method)
					queue = append(queue, target)
				}
			}
		}
	}
}
