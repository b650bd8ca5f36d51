package typescript

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/read/source"
)

var declarationsFile = regexp.MustCompile(`\.d\.[cm]?ts$`)

func isDeclarations(name string) bool { return declarationsFile.MatchString(name) }

// imported is the module that an import names.
func (r *reader) imported(from *source.File, l link) target {
	at := from.At(l.line)
	if lib := libraryOf(l.module); lib != nil {
		return target{library: lib}
	}
	pin, declarations := from.Pin, isDeclarations(from.Path)
	var names []string
	if first, _, _ := strings.Cut(l.module, "/"); first == "." || first == ".." {
		name := path.Join(path.Dir(from.Path), l.module)
		if name == ".." || strings.HasPrefix(name, "../") || path.Ext(name) == ".json" {
			return target{failure: unsure(at, "%s is not TypeScript within the pin", l.module)}
		}
		if base := path.Base(l.module); base == "." || base == ".." || strings.HasSuffix(l.module, "/") {
			name = path.Join(name, "index")
		}
		names = []string{name}
	} else {
		name := r.packageOf(l.module)
		if pin = r.imports[name]; pin == nil {
			return target{failure: unsure(at, "it comes from the package %s: pin that, and add it to the definition's imports", name)}
		}
		names, declarations = entries(pin, name, "."+strings.TrimPrefix(l.module, name)), true
	}
	for _, name := range names {
		for _, candidate := range spellings(name, declarations) {
			if f := cmp.Or(pin.Files[candidate], pin.Files[pin.Aliases[candidate]]); f != nil {
				module, err := r.module(f)
				if err != nil {
					return target{failure: broken(&finding.Of(err, finding.SourceUnreadable)[0])}
				}
				return target{module: module}
			}
		}
	}
	fault := pin.Unpinned(spellings(names[0], declarations)[0]).From(at)
	return target{failure: broken(&fault)}
}

// packageOf is the longest of the definition's imports that a module lies in, or else npm's name for its package.
func (r *reader) packageOf(module string) string {
	if name, pin := r.imports.Find(module, "/"); pin != nil {
		return name
	}
	steps := strings.Split(module, "/")
	if strings.HasPrefix(module, "@") && len(steps) > 1 {
		return steps[0] + "/" + steps[1]
	}
	return steps[0]
}

// spellings lists the files that a module's name may mean, the likeliest first.
func spellings(name string, declarations bool) []string {
	both := func(stem, ending string) []string {
		if declarations {
			return []string{stem + ".d" + ending, stem + ending}
		}
		return []string{stem + ending, stem + ".d" + ending}
	}
	ending := path.Ext(name)
	stem := strings.TrimSuffix(name, ending)
	switch ending {
	case ".ts", ".mts", ".cts":
		return []string{name, stem + ".d" + ending}
	case ".js":
		return both(stem, ".ts")
	case ".mjs", ".cjs":
		return append(both(stem, strings.Replace(ending, "j", "t", 1)), both(stem, ".ts")...)
	}
	index := path.Join(name, "index")
	return slices.Concat(both(name, ".ts"), both(index, ".ts"), both(name, ".mts"), both(index, ".mts"))
}

// entries lists the modules that may stand for a package's subpath, which is "." or starts with "./".
func entries(pin *source.Pin, name, subpath string) []string {
	dir, manifest := manifestOf(pin, name)
	names := exportsOf(manifest.Get("exports"), subpath)
	if subpath == "." {
		for _, key := range []string{"types", "typings", "main"} {
			if entry := manifest.Get(key).Str(); entry != "" {
				names = append(names, entry)
			}
		}
		subpath = "index"
	}
	if names == nil {
		names = []string{subpath, path.Join("dist", subpath), path.Join("lib", subpath)}
	}
	// A repository holds the source, and not the built files that its manifest names.
	names = append(names, path.Join("src", subpath))
	for i, name := range names {
		names[i] = path.Join(dir, name)
	}
	return names
}

// manifestOf finds the pinned package.json of that name, or else the one at the top.
func manifestOf(pin *source.Pin, name string) (dir string, manifest *doc.Node) {
	for _, file := range pin.Paths() {
		if path.Base(file) != "package.json" {
			continue
		}
		n, fault := doc.Parse(file, pin.Files[file].Data)
		if fault == nil && n.Get("name").Str() == name {
			return path.Dir(file), n
		}
		if fault == nil && file == "package.json" {
			manifest = n
		}
	}
	return ".", manifest
}

// exportsOf is what a manifest's exports give for a subpath, under any condition.
func exportsOf(exports *doc.Node, subpath string) []string {
	if pairs := exports.Pairs(); len(pairs) == 0 || !strings.HasPrefix(pairs[0].Key, ".") {
		if subpath != "." {
			return nil
		}
		return conditions(exports, "")
	}
	if exact := exports.Get(subpath); exact != nil {
		return conditions(exact, "")
	}
	var names []string
	best := 0
	for _, e := range exports.Pairs() {
		before, after, pattern := strings.Cut(e.Key, "*")
		rest, starts := strings.CutPrefix(subpath, before)
		star, ends := strings.CutSuffix(rest, after)
		// As in Node, the longest prefix wins, and then the longest pattern.
		if rank := len(before)<<16 + len(after); pattern && starts && ends && rank > best {
			names, best = conditions(e.Value, star), rank
		}
	}
	return names
}

func conditions(n *doc.Node, star string) []string {
	if n.Is(doc.String) {
		return []string{strings.ReplaceAll(n.Str(), "*", star)}
	}
	var names []string
	for _, e := range slices.Concat(n.Pairs(), n.Items()) {
		if e.Key == "types" {
			names = append(conditions(e.Value, star), names...)
		} else {
			names = append(names, conditions(e.Value, star)...)
		}
	}
	return names
}
