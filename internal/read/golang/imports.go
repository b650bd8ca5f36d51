package golang

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"evidence/internal/read/source"
)

var (
	// majorVersion matches the ending of example.com/lib/v2 or gopkg.in/yaml.v3.
	majorVersion = regexp.MustCompile(`[/.]v[0-9]+$`)

	// moduleLine captures the module's path in a go.mod.
	moduleLine = regexp.MustCompile(`(?m)^\s*module\s+"?([^\s"]+)`)

	// standardPackage matches the standard packages whose paths could end in a
	// pinned folder's, as net/url does in url.
	standardPackage = regexp.MustCompile(`^(archive|compress|container|crypto|database|debug|encoding|go|hash|html|` +
		`image|index|io|log|math|mime|net|os|path|regexp|runtime|sync|testing|text|time|unicode)/`)
)

// importKey is an import path, and the folder of a file that imports it.
type importKey struct {
	from folder
	path string
}

// findImport finds the import that a file means by a qualifier, such as the
// model in model.Reply. The path is empty if there is no such import, and the
// package is nil if it is not pinned.
func (r *reader) findImport(f *file, qualifier string) (importPath string, pkg *goPackage) {
	if r.qualifiers[f] == nil {
		r.qualifiers[f] = r.importsByQualifier(f)
	}
	importPath, ok := r.qualifiers[f][qualifier]
	if !ok {
		return "", nil
	}
	return importPath, r.importedPackage(f, importPath)
}

// importsByQualifier gives the path of each of a file's imports.
//
// Without an alias, the qualifier is the name in the package clause. For a package
// that is not pinned, only its path hints at that, so any other import comes first.
func (r *reader) importsByQualifier(f *file) map[string]string {
	aliased := map[string]string{}
	pinned := map[string]string{}
	paths := map[string]string{}
	for _, spec := range f.imports {
		if spec.alias != "" {
			aliased[spec.alias] = spec.path
			continue
		}
		if pkg := r.importedPackage(f, spec.path); pkg != nil {
			pinned[pkg.name] = spec.path
		} else {
			paths[conventionalName(spec.path)] = spec.path
		}
	}
	maps.Copy(paths, pinned)
	maps.Copy(paths, aliased)
	return paths
}

// conventionalName is what a package is usually called: lib for example.com/lib/v2.
func conventionalName(importPath string) string {
	return path.Base(majorVersion.ReplaceAllString(importPath, ""))
}

// importedPackage returns the package that a file imports, or nil if it is not pinned.
func (r *reader) importedPackage(f *file, importPath string) *goPackage {
	key := importKey{from: f.folder(), path: importPath}
	if pkg, ok := r.imported[key]; ok {
		return pkg
	}

	var pkg *goPackage
	if found, ok := r.locate(key.from, importPath); ok {
		pkg = r.importablePackage(found)
	}
	r.imported[key] = pkg
	return pkg
}

// importablePackage returns the package of a folder that is not main, or nil.
func (r *reader) importablePackage(in folder) *goPackage {
	for _, f := range in.files() {
		if f.packageName != "main" && f.packageName != "" {
			return r.packageOf(f)
		}
	}
	return nil
}

// locate finds the folder of an import, such as example.com/m/types/model.
//
// If the definition's imports name a pin for it, it is in that pin. Otherwise it
// can only be in the importer's own. There a pinned go.mod decides: with the
// module example.com/m at the top, the folder is types/model. With no go.mod, it
// is the longest pinned folder that the path ends in. The user's project has rules of its own.
func (r *reader) locate(from folder, importPath string) (folder, bool) {
	if modulePath, pin := r.imports.Find(importPath, "/"); pin != nil {
		return folder{pin: pin, dir: dirInNamedPin(pin, modulePath, importPath)}, true
	}

	var dir string
	var found bool
	if from.pin.IsWorkTree() {
		dir, found = dirInProject(from, importPath)
	} else if modules := pinnedModules(from.pin); modules != nil {
		dir, found = dirByModule(modules, importPath)
	} else if !standardPackage.MatchString(importPath) {
		dir, found = dirBySuffix(from.pin, importPath)
	}

	// No package imports itself, so its own folder means another of the same name.
	if !found || dir == from.dir {
		return folder{}, false
	}
	return folder{pin: from.pin, dir: dir}, true
}

// dirInNamedPin finds the folder of an import in the pin that a definition names
// for its module. Unless the pin's files show that the module lies deeper, it is
// taken to be at the top.
func dirInNamedPin(pin *source.Pin, modulePath, importPath string) string {
	if dir, ok := dirByModule(pinnedModules(pin), importPath); ok {
		return dir
	}

	fromTop, _ := dirInModule(modulePath, importPath)
	dir, ok := dirBySuffix(pin, importPath)
	liesDeeper := fromTop == "." || len(dir) > len(fromTop)
	if ok && liesDeeper {
		return dir
	}
	return fromTop
}

// module is what a go.mod says.
type module struct {
	path string // as it is imported
	dir  string // in the pin
}

func pinnedModules(pin *source.Pin) []module {
	var modules []module
	for _, f := range pin.Named("go.mod") {
		modules = append(modules, declaredModule(f)...)
	}
	return modules
}

// declaredModule lists the module that a go.mod declares, if it declares one.
func declaredModule(goMod *source.File) []module {
	match := moduleLine.FindSubmatch(goMod.Data)
	if match == nil {
		return nil
	}
	return []module{{path: string(match[1]), dir: path.Dir(goMod.Path)}}
}

// dirByModule finds the folder of an import in the module that holds it. Modules
// can be nested, and then the one with the longest path wins.
func dirByModule(modules []module, importPath string) (dir string, found bool) {
	longest := 0
	for _, m := range modules {
		if inside, ok := dirInModule(m.path, importPath); ok && len(m.path) > longest {
			dir = path.Join(m.dir, inside)
			longest = len(m.path)
		}
	}
	return dir, longest > 0
}

// dirInModule is the folder of an import from the top of a module, which is "."
// for the module itself. It reports whether the module holds the import at all.
func dirInModule(modulePath, importPath string) (string, bool) {
	rest, ok := strings.CutPrefix(importPath+"/", modulePath+"/")
	return path.Clean(rest), ok
}

// dirBySuffix finds the longest folder with Go files that an import path ends in.
func dirBySuffix(pin *source.Pin, importPath string) (longest string, found bool) {
	_, dir, found := strings.Cut(importPath, "/")
	for found {
		if slices.ContainsFunc(pin.In(dir, ".go"), func(f *source.File) bool { return isPackageFile(f.Path) }) {
			return dir, true
		}
		_, dir, found = strings.Cut(dir, "/")
	}
	return "", false
}
