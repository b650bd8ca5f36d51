package typescript

import (
	"path"
	"slices"
	"strings"

	"evidence/internal/read/source"
)

// findProjectModule returns the module that an import in one of the user's files names.
func (r *reader) findProjectModule(from *source.File, a alias, want meaning) target {
	at := from.At(a.line)
	if isRelative(a.module) {
		found := r.firstInProject(from.Pin, []string{relativeName(from, a.module)}, want)
		if found.isFound() {
			return found
		}
		return outsideTarget(a.module, at, "it comes from %s, which is no source file of the project", a.module)
	}

	names, fault := r.aliasedNames(from, a.module)
	if fault != nil {
		return target{failure: brokenType(fault)}
	}
	if found := r.firstInProject(from.Pin, names, want); found.isFound() {
		return found
	}

	pkg := r.packageOf(a.module)
	if r.imports[pkg] != nil {
		return r.findPackageModule(a.module, at)
	}
	return outsideTarget(a.module, at, "it comes from %s, which is outside the project", a.module)
}

// firstInProject loads the first of the named modules that the project has a file for.
func (r *reader) firstInProject(tree *source.Pin, names []string, want meaning) target {
	for _, name := range names {
		if slices.Contains(strings.Split(name, "/"), "node_modules") {
			continue
		}
		for _, candidate := range projectFiles(name, want) {
			if f := tree.Lookup(candidate); f != nil {
				return r.moduleTarget(f)
			}
		}
	}
	return target{}
}

// projectFiles is [candidateFiles] for the user's project, which may have JavaScript too.
// Where that has both a.js and a.d.ts, the values are in the first and the types in the second.
func projectFiles(name string, want meaning) []string {
	withEndings := func(stem string, sources, scripts []string, declarations string) []string {
		endings := slices.Concat(sources, []string{declarations}, scripts)
		if want == valueMeaning {
			endings = slices.Concat(sources, scripts, []string{declarations})
		}
		for i, ending := range endings {
			endings[i] = stem + ending
		}
		return endings
	}
	usual := func(stem string) []string {
		return withEndings(stem, []string{".ts", ".tsx"}, []string{".js", ".jsx"}, ".d.ts")
	}

	ending := path.Ext(name)
	stem := strings.TrimSuffix(name, ending)
	switch ending {
	case ".ts", ".tsx", ".mts", ".cts":
		return []string{name}
	case ".js":
		return usual(stem)
	case ".jsx":
		return withEndings(stem, []string{".tsx"}, []string{".jsx"}, ".d.ts")
	case ".mjs":
		return withEndings(stem, []string{".mts"}, []string{".mjs"}, ".d.mts")
	case ".cjs":
		return withEndings(stem, []string{".cts"}, []string{".cjs"}, ".d.cts")
	}
	return append(usual(name), usual(path.Join(name, "index"))...)
}
