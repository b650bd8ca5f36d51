package typescript

import (
	"path"
	"slices"
	"strings"

	"evidence/internal/doc"
	"evidence/internal/read/source"
)

// mainSubpath is the subpath of a package itself. As in a package.json, the
// others start with "./": the subpath of "@acme/kit/parts" is "./parts".
const mainSubpath = "."

// entryPoints lists the modules of a pin that may stand for a subpath of a
// package, the likeliest first. The list is never empty.
func entryPoints(pin *source.Pin, pkg, subpath string) []string {
	dir, manifest := findManifest(pin, pkg)

	names := exportTargets(manifest.Get("exports"), subpath)
	stem := subpath
	if subpath == mainSubpath {
		stem = "index"
		for _, key := range []string{"types", "typings", "main"} {
			if name := manifest.Get(key).Str(); name != "" {
				names = append(names, name)
			}
		}
	}

	// The manifest names nothing or is not pinned, so the usual places are tried.
	if len(names) == 0 {
		names = []string{stem, path.Join("dist", stem), path.Join("lib", stem)}
	}

	// A repository holds the source, and not the built files that its manifest names.
	names = append(names, path.Join("src", stem))

	for i, name := range names {
		names[i] = path.Join(dir, name)
	}
	return names
}

// findManifest returns the pinned package.json that has the package's name, and
// its folder. Failing that it returns the one at the top of the pin, which may be nil.
func findManifest(pin *source.Pin, pkg string) (dir string, manifest *doc.Node) {
	var top *doc.Node
	for _, file := range pin.Paths() {
		if path.Base(file) != "package.json" {
			continue
		}
		candidate, fault := doc.Parse(file, pin.Files[file].Data)
		if fault != nil {
			continue
		}

		if candidate.Get("name").Str() == pkg {
			return path.Dir(file), candidate
		}
		if file == "package.json" {
			top = candidate
		}
	}
	return ".", top
}

// exportTargets lists the files that a manifest's "exports" gives for a subpath. With
//
//	{".": "./main.js", "./*": "./lib/*.js", "./parts/*": {"import": "./p/*.mjs", "types": "./p/*.d.ts"}}
//
// the subpath "./parts/a" gives ./p/a.d.ts and ./p/a.mjs.
func exportTargets(exports *doc.Node, subpath string) []string {
	pairs := exports.Pairs()

	// A package that exports only itself may leave out the level of subpaths.
	listsSubpaths := len(pairs) > 0 && strings.HasPrefix(pairs[0].Key, ".")
	if !listsSubpaths {
		if subpath != mainSubpath {
			return nil
		}
		return conditionTargets(exports, "")
	}
	return matchingTargets(exports, subpath)
}

// matchingTargets lists the files that a table gives for a name, by its own entry or else by a pattern.
func matchingTargets(table *doc.Node, name string) []string {
	if exact := table.Get(name); exact != nil {
		return conditionTargets(exact, "")
	}
	return patternTargets(table, name)
}

// patternTargets lists the files of the most specific pattern, such as "./parts/*", that matches a subpath.
func patternTargets(exports *doc.Node, subpath string) []string {
	// As in Node, the longest prefix wins. The suffix only breaks a tie.
	const prefixWeight = 1 << 16

	var targets []string
	bestScore := 0
	for _, pair := range exports.Pairs() {
		prefix, suffix, isPattern := strings.Cut(pair.Key, "*")
		rest, hasPrefix := strings.CutPrefix(subpath, prefix)
		wildcard, hasSuffix := strings.CutSuffix(rest, suffix)
		matches := isPattern && hasPrefix && hasSuffix

		score := len(prefix)*prefixWeight + len(suffix)
		if matches && score > bestScore {
			targets = conditionTargets(pair.Value, wildcard)
			bestScore = score
		}
	}
	return targets
}

// conditionTargets lists the files of one export, with wildcard in the place of
// each "*". Nothing says which of the conditions hold ("import", "node" and so
// on), so it lists the files of them all, with those of "types" first.
func conditionTargets(export *doc.Node, wildcard string) []string {
	if export.Is(doc.String) {
		return []string{strings.ReplaceAll(export.Str(), "*", wildcard)}
	}

	var targets []string
	for _, condition := range slices.Concat(export.Pairs(), export.Items()) {
		more := conditionTargets(condition.Value, wildcard)
		if condition.Key == "types" {
			targets = append(more, targets...)
		} else {
			targets = append(targets, more...)
		}
	}
	return targets
}
