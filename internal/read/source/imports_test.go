package source_test

import (
	"strings"
	"testing"

	"evidence/internal/read/source"
	kit "evidence/internal/testkit"
)

// imports maps each package to an empty pin that is named after it. The package
// a/b/gone names a pin that does not exist.
func imports(packages ...string) source.Imports {
	all := source.Imports{"a/b/gone": nil}
	for _, pkg := range packages {
		all[pkg] = source.NewPin(pkg, nil)
	}
	return all
}

func TestFindTakesTheLongestPackageThatHoldsAnImport(t *testing.T) {
	all := imports("a", "a/b", "a/b/c", "x.y")
	cases := []struct{ name, imported, separator, want string }{
		{"the package itself", "a/b", "/", "a/b"},
		{"a path inside it", "a/b/other", "/", "a/b"},
		{"the longest of several", "a/b/c/d", "/", "a/b/c"},
		{"a name that only starts alike", "a/bc", "/", "a"},
		{"a package with no pin", "a/b/gone", "/", "a/b"},
		{"dots as the separator", "x.y.z", ".", "x.y"},
		{"the wrong separator", "x.y.z", "/", ""},
		{"the parent of a package", "x", ".", ""},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			pkg, pin := all.Find(c.imported, c.separator)
			kit.Equal(t, pkg, c.want)
			kit.Equal(t, pin, all[c.want])
		})
	}
}

func TestLongestLeavesTheTestToTheCaller(t *testing.T) {
	all := imports("a", "ab", "abd")
	pkg, pin := all.Longest(func(pkg string) bool { return strings.HasPrefix("abc", pkg) })
	kit.Equal(t, pkg, "ab")
	kit.Equal(t, pin, all["ab"])
}

func TestNoImportsHoldNothing(t *testing.T) {
	var none source.Imports
	pkg, pin := none.Longest(func(string) bool { return true })
	kit.Equal(t, pkg, "")
	kit.Equal(t, pin, nil)
}
