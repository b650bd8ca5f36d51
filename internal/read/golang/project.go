package golang

import (
	"path"
	"slices"
	"strings"

	"evidence/internal/read/source"
)

// dirInProject finds the folder of an import in the user's project.
//
// The nearest go.mod at or above the importer says which module it is in. A go.work
// and a replace with a local path bring in others, and the rest may be in vendor.
func dirInProject(from folder, importPath string) (string, bool) {
	goMod := from.nearest("go.mod")
	if goMod == nil {
		return dirWithoutModule(from, importPath)
	}

	// Of two modules with one path the first wins, so the workspace overrides the go.mod.
	modules := declaredModule(goMod)
	if goWork := from.nearest("go.work"); goWork != nil {
		modules = slices.Concat(modules, usedModules(goWork), replacedModules(goWork))
	}
	modules = append(modules, replacedModules(goMod)...)

	if dir, ok := dirByModule(modules, importPath); ok {
		return dir, true
	}
	return path.Join(path.Dir(goMod.Path), "vendor", importPath), true
}

// nearest finds a file in the folder, or else in the closest folder above it.
func (f folder) nearest(name string) *source.File {
	for dir := f.dir; ; dir = path.Dir(dir) {
		found := f.pin.Lookup(path.Join(dir, name))
		if found != nil || dir == path.Dir(dir) {
			return found
		}
	}
}

// usedModules lists the modules of a workspace.
func usedModules(goWork *source.File) []module {
	var modules []module
	for _, words := range directives(goWork, "use") {
		goMod := goWork.Pin.Lookup(path.Join(path.Dir(goWork.Path), words[0], "go.mod"))
		if goMod != nil && !path.IsAbs(words[0]) {
			modules = append(modules, declaredModule(goMod)...)
		}
	}
	return modules
}

// replacedModules lists the modules that a file replaces by a folder, as in example.com/lib => ../lib.
func replacedModules(f *source.File) []module {
	var modules []module
	for _, words := range directives(f, "replace") {
		target := words[len(words)-1]
		if strings.HasPrefix(target, ".") {
			modules = append(modules, module{path: words[0], dir: path.Join(path.Dir(f.Path), target)})
		}
	}
	return modules
}

// directives gives the words that follow each use of a verb in a go.mod or a go.work. In
// a block such as use ( … ), each line is one use.
func directives(f *source.File, verb string) [][]string {
	var found [][]string
	var block []string // the verb of the block that the line is in
	for line := range strings.Lines(string(f.Data)) {
		line, _, _ = strings.Cut(line, "//")
		line, _, closes := strings.Cut(line, ")")
		line, _, opens := strings.Cut(line, "(")
		words := slices.Concat(block, strings.Fields(strings.ReplaceAll(line, `"`, "")))

		switch {
		case closes:
			block = nil
		case opens:
			block = words
		case len(words) > 1 && words[0] == verb:
			found = append(found, words[1:])
		}
	}
	return found
}

// dirWithoutModule finds the folder of an import in a project whose go.mod lies above it, out of reach.
//
// The project's own path is then told from the imports. If it has the folder types, then
// example.com/m/client/types suggests that it is example.com/m/client. But so would
// other.org/sdk/types suggest other.org/sdk. So no import is followed unless all those
// of the importer's folder suggest the same.
func dirWithoutModule(from folder, importPath string) (string, bool) {
	projectPath, ok := suggestedProjectPath(from, importPath)
	if !ok {
		return "", false
	}
	for _, f := range from.files() {
		for _, spec := range f.imports {
			if other, ok := suggestedProjectPath(from, spec.path); ok && other != projectPath {
				return "", false
			}
		}
	}
	return dirInModule(projectPath, importPath)
}

// suggestedProjectPath is the import path of the project's top folder, if an import is of a package in the project.
func suggestedProjectPath(from folder, importPath string) (string, bool) {
	if standardPackage.MatchString(importPath) || !strings.Contains(importPath, "/") {
		return "", false
	}
	if dir, ok := dirBySuffix(from.pin, importPath); ok {
		return strings.TrimSuffix(importPath, "/"+dir), dir != from.dir
	}

	isImported := func(f *file) bool { return f.packageName == conventionalName(importPath) }
	top := folder{pin: from.pin, dir: "."}
	return importPath, from != top && slices.ContainsFunc(top.files(), isImported)
}
