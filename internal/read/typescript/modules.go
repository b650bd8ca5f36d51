package typescript

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"evidence/internal/finding"
	"evidence/internal/read/source"
	"evidence/internal/shape"
)

var declarationFileEnding = regexp.MustCompile(`\.d\.[cm]?ts$`)

func isDeclarationFile(name string) bool { return declarationFileEnding.MatchString(name) }

// preference says which file to take where a module has both x.ts and x.d.ts.
type preference uint8

const (
	preferSource preference = iota
	preferDeclarations
)

// findModule returns the module that an import or an export in a file names.
func (r *reader) findModule(from *source.File, a alias, want meaning) target {
	if isSchemaLibrary(a.module) {
		return target{library: r.library(from, a.module)}
	}
	if from.Pin.IsWorkTree() {
		return r.findProjectModule(from, a, want)
	}

	at := from.At(a.line)
	if isRelative(a.module) {
		return r.findRelativeModule(from, a.module, at)
	}
	return r.findPackageModule(a.module, at)
}

// isRelative reports whether a module is named from the folder of the file that imports it.
func isRelative(module string) bool {
	firstStep, _, _ := strings.Cut(module, "/")
	return isDots(firstStep)
}

// isDots reports whether a step of a path is "." or "..".
func isDots(step string) bool { return step == "." || step == ".." }

// findRelativeModule finds a module such as "../shared.js", in the pin of the file that imports it.
func (r *reader) findRelativeModule(from *source.File, module string, at shape.Place) target {
	name := path.Join(path.Dir(from.Path), module)
	leavesPin := name == ".." || strings.HasPrefix(name, "../")
	if leavesPin || path.Ext(name) == ".json" {
		return target{failure: unknownType(at, "%s is not TypeScript within the pin", module)}
	}

	prefer := preferSource
	if isDeclarationFile(from.Path) {
		prefer = preferDeclarations
	}
	return r.firstPinned(from.Pin, []string{relativeName(from, module)}, prefer, at)
}

// relativeName returns the path, from the top, of a module such as "../shared.js" or "./parts/".
func relativeName(from *source.File, module string) string {
	name := path.Join(path.Dir(from.Path), module)
	namesFolder := isDots(path.Base(module)) || strings.HasSuffix(module, "/")
	if namesFolder {
		return path.Join(name, "index")
	}
	return name
}

func isNodeUUID(a alias) bool {
	return strings.TrimPrefix(a.module, "node:") == "crypto" && slices.Equal(a.path, []string{"UUID"})
}

// nodeUUID is Node's type UUID, which is common in SDKs and has no package that could be pinned.
func nodeUUID(at shape.Place) *term {
	v := unknownVariant(at, "it is Node's own UUID, a string")
	v.StandsFor = shape.Plain(shape.String, at)
	return termOf(v)
}

// findPackageModule finds a module such as "@acme/kit/parts", in the pin that the definition gives for its package.
func (r *reader) findPackageModule(module string, at shape.Place) target {
	pkg := r.packageOf(module)
	pin := r.imports[pkg]
	if pin == nil {
		const why = "it comes from the package %s: pin that, and add it to the definition's imports"
		return target{failure: unknownType(at, why, pkg)}
	}

	subpath := "." + strings.TrimPrefix(module, pkg)
	return r.firstPinned(pin, entryPoints(pin, pkg, subpath), preferDeclarations, at)
}

// packageOf returns the longest of the definition's imports that a module lies
// in. If there is none, it returns npm's name for the module's package.
func (r *reader) packageOf(module string) string {
	if pkg, pin := r.imports.Find(module, "/"); pin != nil {
		return pkg
	}

	steps := strings.Split(module, "/")
	isScoped := strings.HasPrefix(module, "@") && len(steps) > 1
	if isScoped {
		return steps[0] + "/" + steps[1]
	}
	return steps[0]
}

// firstPinned loads the first of the named modules that the pin has a file for.
// If it has none, the failure asks the user to pin the likeliest file.
func (r *reader) firstPinned(pin *source.Pin, names []string, prefer preference, at shape.Place) target {
	for _, name := range names {
		for _, candidate := range candidateFiles(name, prefer) {
			f := cmp.Or(pin.Files[candidate], pin.Files[pin.Aliases[candidate]])
			if f != nil {
				return r.moduleTarget(f)
			}
		}
	}

	likeliest := candidateFiles(names[0], prefer)[0]
	return r.missingFromPin(pin, likeliest, at)
}

// missingFromPin returns the failure for a file that an import needs and a pin lacks.
func (r *reader) missingFromPin(pin *source.Pin, name string, at shape.Place) target {
	if r.readsCode() {
		return target{failure: unknownType(at, "it comes from %s, which the pin %s lacks", name, pin.Name)}
	}
	fault := pin.Unpinned(name).From(at)
	return target{failure: brokenType(&fault)}
}

// moduleTarget loads a file as a module.
func (r *reader) moduleTarget(f *source.File) target {
	module, err := r.module(f)
	if err != nil {
		return target{failure: brokenType(&finding.Of(err, finding.SourceUnreadable)[0])}
	}
	return target{module: module}
}

// candidateFiles lists the files that a module's name may mean, the likeliest
// first. An import usually names the compiled file, or leaves the ending out:
//
//	a.js     a.ts, a.d.ts
//	a.mjs    a.mts, a.d.mts, a.ts, a.d.ts
//	a        a.ts, a.d.ts, a/index.ts, a/index.d.ts, and then the same with .mts
func candidateFiles(name string, prefer preference) []string {
	ending := path.Ext(name)
	stem := strings.TrimSuffix(name, ending)

	switch ending {
	case ".ts", ".mts", ".cts":
		return preferSource.files(stem, ending)
	case ".js":
		return prefer.files(stem, ".ts")
	case ".mjs":
		return append(prefer.files(stem, ".mts"), prefer.files(stem, ".ts")...)
	case ".cjs":
		return append(prefer.files(stem, ".cts"), prefer.files(stem, ".ts")...)
	}

	index := path.Join(name, "index")
	return slices.Concat(
		prefer.files(name, ".ts"),
		prefer.files(index, ".ts"),
		prefer.files(name, ".mts"),
		prefer.files(index, ".mts"),
	)
}

// files returns the names of a source file and of its declaration file, the preferred one first.
func (p preference) files(stem, ending string) []string {
	if p == preferDeclarations {
		return []string{stem + ".d" + ending, stem + ending}
	}
	return []string{stem + ending, stem + ".d" + ending}
}
