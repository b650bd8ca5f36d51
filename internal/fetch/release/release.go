// Package release finds the newest tag of the same family as a given one.
package release

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
)

// tag is a name taken apart: schema-v, 1.20.0, -rc1.
type tag struct {
	family  string
	numbers []string
	suffix  string
}

var (
	// The first of these that a name has is its version.
	versions = []*regexp.Regexp{
		regexp.MustCompile(`\d{4}-\d\d-\d\d(?:[.-]\d+)*`), regexp.MustCompile(`\d+(?:\.\d+)+`), regexp.MustCompile(`\d+(?:[_-]\d+)*`),
	}
	digits = regexp.MustCompile(`\d+`)
	words  = regexp.MustCompile(`\d+|[A-Za-z]+`)
	year   = regexp.MustCompile(`^20\d\d`)
	early  = regexp.MustCompile(`(?i)^[.-]?(rc|alpha|beta|pre|dev|next|nightly|canary|snapshot|[ab]\d|\d)`)
)

func parse(name string) (tag, bool) {
	for _, re := range versions {
		if at := re.FindStringIndex(name); at != nil {
			version := name[at[0]:at[1]]
			suffix, _, _ := strings.Cut(name[at[1]:], "+")
			t := tag{name[:at[0]], digits.FindAllString(version, -1), suffix}
			if year.MatchString(version) { // a date does not outrank 1.2.3 just for being larger
				t.family += "date"
			}
			return t, true
		}
	}
	return tag{}, false
}

func number(a, b string) int {
	a, b = strings.TrimLeft(a, "0"), strings.TrimLeft(b, "0")
	return cmp.Or(len(a)-len(b), strings.Compare(a, b))
}

// prerelease orders two suffixes as semantic versioning does, with rc10 after rc9 and no suffix last.
func prerelease(a, b string) int {
	version := func(suffix string) *semver.Version {
		return semver.New(0, 0, 0, strings.Join(words.FindAllString(suffix, -1), "."), "")
	}
	return version(a).Compare(version(b))
}

// Newest returns the newest of the names that are of current's family, or
// current itself. A name with a suffix counts as a pre-release, unless current
// has that same suffix and it is not one that marks a pre-release.
func Newest(current string, names []string, prereleases bool) string {
	own, ok := parse(current)
	if !ok {
		return current
	}
	flavour := own.suffix
	if early.MatchString(flavour) {
		flavour = ""
	}
	newest, top := current, own
	for _, name := range names {
		t, ok := parse(name)
		if !ok || t.family != own.family || t.suffix != flavour && (!prereleases || flavour != "") {
			continue
		}
		if cmp.Or(slices.CompareFunc(t.numbers, top.numbers, number), prerelease(t.suffix, top.suffix)) > 0 {
			newest, top = name, t
		}
	}
	return newest
}
