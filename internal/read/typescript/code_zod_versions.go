package typescript

import (
	"regexp"
	"strconv"
	"strings"

	"evidence/internal/read/source"
)

// zodVersions is the versions of zod that may run a schema, in the three groups that accept different values.
type zodVersions uint8

const (
	zod3      zodVersions = 1 << iota
	earlyZod4             // up to 4.3, and the zod/v4 that comes with 3.25
	laterZod4             // from 4.4 on, where a key must be there even if its schema accepts undefined

	zod4   = earlyZod4 | laterZod4
	anyZod = zod3 | zod4
)

// firstLaterMinor is the minor version with which laterZod4 starts.
const firstLaterMinor = 4

func (z zodVersions) mayBe(some zodVersions) bool { return z&some != 0 }
func (z zodVersions) are(some zodVersions) bool   { return z&^some == 0 }

// zodVersionsFor works out which zod a file gets when it imports a module such as "zod" or "zod/v4".
func (r *reader) zodVersionsFor(from *source.File, module string) zodVersions {
	if module == "zod/v3" {
		return zod3
	}

	versions := r.declaredZod(from)
	if module != "zod" && versions.mayBe(zod3) {
		return versions&^zod3 | earlyZod4
	}
	return versions
}

// declaredZod reads the nearest package.json that depends on zod.
func (r *reader) declaredZod(from *source.File) zodVersions {
	for manifest := range r.settingsAbove(from, "package.json") {
		for _, section := range []string{"dependencies", "peerDependencies", "devDependencies"} {
			if versions := manifest.root.Get(section).Get("zod"); versions != nil {
				return zodVersionsIn(versions.Str())
			}
		}
	}
	return anyZod
}

// versionRange matches 3, ^4.1.8, ~4.3 or >=3.25. Its groups are the operator, the major and the minor version.
var versionRange = regexp.MustCompile(`^\s*(\^|~|>=|=?)\s*v?([34])(?:\.(\d+))?(?:\.[\w*.+-]+)?\s*$`)

// zodVersionsIn reads a range such as "^3.25 || ^4.1". One that it cannot read may be any version.
func zodVersionsIn(ranges string) zodVersions {
	var versions zodVersions
	for text := range strings.SplitSeq(ranges, "||") {
		match := versionRange.FindStringSubmatch(text)
		if match == nil {
			return anyZod
		}

		operator := match[1]
		minor, err := strconv.Atoi(match[3])
		allowsLaterMinors := operator == "^" || operator == ">=" || err != nil
		switch {
		case match[2] == "3" && operator == ">=":
			versions |= anyZod
		case match[2] == "3":
			versions |= zod3
		case minor >= firstLaterMinor:
			versions |= laterZod4
		case allowsLaterMinors:
			versions |= zod4
		default:
			versions |= earlyZod4
		}
	}
	return versions
}

// absentIn returns a term that may also be left out, if one of some versions of zod runs it.
func (r *reader) absentIn(lenient zodVersions, t *term, c call) *term {
	if !c.zod.mayBe(lenient) {
		return t
	}

	absent := newVariant(undefined, c.at)
	absent.tolerated = true
	if c.zod.are(lenient) {
		return union(c.at, t, termOf(absent))
	}
	if r.encodes() {
		return t
	}
	const why = "only some versions of zod let it be left out, and package.json does not settle which one runs"
	return union(c.at, t, r.guard(termOf(absent), c.at, why))
}
