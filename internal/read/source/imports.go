package source

import (
	"maps"
	"slices"
	"strings"
)

// Imports is the pin that stands for each package which source files import.
type Imports map[string]*Pin

// Longest finds the longest package that holds an import, and its pin. The pin
// is nil if no package does. Each language has its own test of what a package holds.
func (imports Imports) Longest(holds func(pkg string) bool) (string, *Pin) {
	// A name sorts after its prefixes, so in reverse order the longest comes first.
	for _, pkg := range slices.Backward(slices.Sorted(maps.Keys(imports))) {
		if imports[pkg] != nil && holds(pkg) {
			return pkg, imports[pkg]
		}
	}
	return "", nil
}

// Find is [Imports.Longest] for a language whose imports are names with a
// separator between them. With "/", the package a/b holds a/b and a/b/c, but not a/bc.
func (imports Imports) Find(imported, separator string) (string, *Pin) {
	return imports.Longest(func(pkg string) bool {
		return strings.HasPrefix(imported+separator, pkg+separator)
	})
}
