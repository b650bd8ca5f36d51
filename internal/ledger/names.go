package ledger

import (
	"errors"
	"io/fs"
	"path"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// NoPin is the pin of an adapter that has none, and so no pin's name.
const NoPin = "none"

// NameRule says what ValidName takes.
const NameRule = "use letters, digits, '.', '_' and '-', with a letter or a digit first"

var (
	nameSyntax    = regexp.MustCompile(`^[A-Za-z0-9]([\w.-]{0,98}[\w-])?$`)
	packageSyntax = regexp.MustCompile(`^(@[A-Za-z0-9~][\w.~-]*/)?[A-Za-z0-9~][\w.~-]*$`)
	versionSyntax = regexp.MustCompile(`^\d+\.\d+\.\d+(-[0-9A-Za-z.-]+)?(\+[0-9A-Za-z.-]+)?$`)
	gitFolder     = regexp.MustCompile(`(?i)(^|/)(\.git|git~1)[. ]*(/|:|$)`)
	archiveName   = regexp.MustCompile(`(?i)\.(tgz|tar|tar\.gz)$`)
)

// ValidName reports whether a pin, an adapter or a surface can have the name.
// It becomes part of file names and commands.
func ValidName(name string) bool { return nameSyntax.MatchString(name) }

// ValidPackage reports whether npm will take name as a package of its registry,
// and not as a path, a URL or an option.
func ValidPackage(name string) bool {
	return packageSyntax.MatchString(name) && !archiveName.MatchString(name)
}

// ValidVersion reports whether text is one exact npm version.
func ValidVersion(text string) bool {
	return versionSyntax.MatchString(text) && !archiveName.MatchString(text)
}

// CheckPath refuses a path that could not be vendored safely.
func CheckPath(name string) error {
	switch {
	case !fs.ValidPath(name) || name == ".":
		return errors.New("it must be relative to the top of upstream, with no empty, . or .. step")
	case strings.ContainsFunc(name, func(r rune) bool { return r == '\\' || unicode.IsControl(r) }):
		return errors.New("it holds a backslash or a control character")
	case gitFolder.MatchString(name):
		return errors.New("it goes through .git")
	}
	return nil
}

// Clash finds two paths, or folders on them, that are one on a file system
// that ignores letter case.
func Clash(paths []string) (a, b string, found bool) {
	type spelling struct{ prefix, path string }
	seen := map[string]spelling{}
	for _, p := range paths {
		for prefix := p; prefix != "." && prefix != "/"; prefix = path.Dir(prefix) {
			key := strings.ToLower(norm.NFC.String(prefix))
			if earlier, ok := seen[key]; ok && (earlier.prefix != prefix || prefix == p || earlier.prefix == earlier.path) {
				return earlier.path, p, true
			}
			seen[key] = spelling{prefix, p}
		}
	}
	return "", "", false
}

// ValidIntegrity reports whether text is one hash in npm's integrity syntax.
func ValidIntegrity(text string) bool { return integritySyntax.MatchString(text) }
