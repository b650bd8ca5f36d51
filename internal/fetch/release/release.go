// Package release finds the newest tag of the same family as a given one.
//
// One repository may tag several products, as v1.4.0 and schema-v1.20.0 do, and
// not all of them follow semantic versioning. A pin must stay with its own.
package release

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
)

// tag is a name taken apart. For schema-v1.20.0-rc1+build5 the family is
// "schema-v", the numbers are 1, 20 and 0, and the suffix is "-rc1".
type tag struct {
	family  string
	numbers []string // as text, since they may be too long for an integer
	suffix  string
}

// versionSyntaxes is the ways to write a version. The first that a name has
// counts, so the version of sdk2-v3.0.0 is 3.0.0 and not 2.
var versionSyntaxes = []*regexp.Regexp{
	regexp.MustCompile(`\d{4}-\d\d-\d\d(?:[.-]\d+)*`), // 2025-06-18
	regexp.MustCompile(`\d+(?:\.\d+)+`),               // 1.20.0
	regexp.MustCompile(`\d+(?:[_-]\d+)*`),             // 999 or 1_20_0
}

var (
	digits           = regexp.MustCompile(`\d+`)
	digitsOrLetters  = regexp.MustCompile(`\d+|[A-Za-z]+`)
	startsWithYear   = regexp.MustCompile(`^20\d\d`)
	prereleaseSuffix = regexp.MustCompile(`(?i)^[.-]?(rc|alpha|beta|pre|dev|next|nightly|canary|snapshot|[ab]\d|\d)`)
)

// Newest returns the newest of the names that are of current's family, or
// current itself.
//
// A name with a suffix counts as a pre-release. The exception is a suffix that
// current has and that does not mark a pre-release, such as -lts. That is a
// flavour, and only names of the same flavour count. Among v1.1.0, v1.1.0-lts,
// v1.2.0-rc1 and sdk-v2.0.0:
//
//	current     newest      with prereleases
//	v1.0.0      v1.1.0      v1.2.0-rc1
//	v1.0.0-rc1  v1.1.0      v1.2.0-rc1
//	v1.0.0-lts  v1.1.0-lts  v1.1.0-lts
func Newest(current string, names []string, prereleases bool) string {
	own, ok := parse(current)
	if !ok {
		return current
	}
	flavour := own.flavour()
	anySuffix := prereleases && flavour == ""

	newestName := current
	newest := own
	for _, name := range names {
		candidate, ok := parse(name)
		if !ok || candidate.family != own.family {
			continue
		}
		suffixFits := anySuffix || candidate.suffix == flavour
		if suffixFits && candidate.isNewerThan(newest) {
			newestName = name
			newest = candidate
		}
	}
	return newestName
}

// parse takes a name apart, and reports whether it holds a version.
func parse(name string) (tag, bool) {
	for _, syntax := range versionSyntaxes {
		bounds := syntax.FindStringIndex(name)
		if bounds == nil {
			continue
		}
		family := name[:bounds[0]]
		version := name[bounds[0]:bounds[1]]
		suffix, _, _ := strings.Cut(name[bounds[1]:], "+")

		// Dates are a family of their own, or v2024.1.1 would outrank v1.2.3 just for being larger.
		if startsWithYear.MatchString(version) {
			family += "date"
		}
		return tag{family: family, numbers: digits.FindAllString(version, -1), suffix: suffix}, true
	}
	return tag{}, false
}

// flavour returns the suffix that the tag's successors have too. A pre-release's successor has none.
func (t tag) flavour() string {
	if prereleaseSuffix.MatchString(t.suffix) {
		return ""
	}
	return t.suffix
}

func (t tag) isNewerThan(other tag) bool {
	byNumbers := slices.CompareFunc(t.numbers, other.numbers, compareNumbers)
	return cmp.Or(byNumbers, compareSuffixes(t.suffix, other.suffix)) > 0
}

// compareNumbers orders two runs of digits by their value.
func compareNumbers(a, b string) int {
	a = strings.TrimLeft(a, "0")
	b = strings.TrimLeft(b, "0")
	return cmp.Or(len(a)-len(b), strings.Compare(a, b))
}

// compareSuffixes orders two suffixes as semantic versioning does, with no suffix last.
func compareSuffixes(a, b string) int {
	return asPrerelease(a).Compare(asPrerelease(b))
}

// asPrerelease turns -rc10 into 0.0.0-rc.10. With the number set apart, it comes after -rc9.
func asPrerelease(suffix string) *semver.Version {
	identifiers := digitsOrLetters.FindAllString(suffix, -1)
	return semver.New(0, 0, 0, strings.Join(identifiers, "."), "")
}
