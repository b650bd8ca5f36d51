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

// NoPin is what an adapter with no upstream gives as its pin. No pin can have this name.
const NoPin = "none"

// NameRule tells the user what [ValidName] takes.
const NameRule = "use letters, digits, '.', '_' and '-', with a letter or a digit first"

var (
	// A name has at most 100 characters. It cannot end in a dot, which Windows drops from a file's name.
	nameSyntax = regexp.MustCompile(`^[A-Za-z0-9]([\w.-]{0,98}[\w-])?$`)

	packageSyntax   = regexp.MustCompile(`^(@[A-Za-z0-9~][\w.~-]*/)?[A-Za-z0-9~][\w.~-]*$`)
	versionSyntax   = regexp.MustCompile(`^\d+\.\d+\.\d+(-[0-9A-Za-z.-]+)?(\+[0-9A-Za-z.-]+)?$`)
	integritySyntax = regexp.MustCompile(`^sha(1|256|384|512)-[A-Za-z0-9+/]+=*$`)

	// npm reads an argument that ends like this as a file on this machine.
	archiveName = regexp.MustCompile(`(?i)\.(tgz|tar|tar\.gz)$`)

	// Besides .git itself, this matches the spellings that Windows takes for it:
	// the short name git~1, dots or spaces at the end, and a stream after a colon.
	gitFolder = regexp.MustCompile(`(?i)(^|/)(\.git|git~1)[. ]*(/|:|$)`)
)

// ValidName reports whether a pin, an adapter or a surface can have the name.
// The rule is strict because a name becomes part of file names and commands.
func ValidName(name string) bool {
	return nameSyntax.MatchString(name)
}

// ValidPackage reports whether npm will take name as a package of its registry,
// and not as a path, a URL or an option.
func ValidPackage(name string) bool {
	return packageSyntax.MatchString(name) && !archiveName.MatchString(name)
}

// ValidVersion reports whether text is one exact npm version.
func ValidVersion(text string) bool {
	return versionSyntax.MatchString(text) && !archiveName.MatchString(text)
}

// ValidIntegrity reports whether text is one hash in npm's integrity syntax.
func ValidIntegrity(text string) bool {
	return integritySyntax.MatchString(text)
}

// CheckPath refuses a path that could not be vendored safely.
func CheckPath(name string) error {
	switch {
	case !fs.ValidPath(name) || name == ".":
		return errors.New("it must be relative to the top of upstream, with no empty, . or .. step")
	case strings.ContainsFunc(name, isUnsafeInPath):
		return errors.New("it holds a backslash or a control character")
	case gitFolder.MatchString(name):
		return errors.New("it goes through .git")
	}
	return nil
}

func isUnsafeInPath(r rune) bool {
	return r == '\\' || unicode.IsControl(r)
}

// Clash finds two paths that cannot both be written to a file system that
// ignores letter case and Unicode normalization. It returns them in the order given.
//
// It looks at each path and at each folder on it, and asks whether an earlier
// path used the same name:
//
//	docs/a.md  docs/b.md  no clash: they share a folder, spelt the same way
//	docs/a.md  docs/A.md  a clash: one file has two spellings
//	docs/a.md  Docs/b.md  a clash: one folder has two spellings
//	docs/a.md  docs       a clash: one name is both a folder and a file
//	docs/a.md  docs/a.md  a clash: one file is listed twice
func Clash(paths []string) (a, b string, found bool) {
	seen := map[string]pathPrefix{} // by the name that such a file system would see
	for _, whole := range paths {
		for text := whole; text != "." && text != "/"; text = path.Dir(text) {
			prefix := pathPrefix{text: text, of: whole}
			folded := strings.ToLower(norm.NFC.String(text))
			if earlier, ok := seen[folded]; ok && !earlier.isSameFolder(prefix) {
				return earlier.of, whole, true
			}
			seen[folded] = prefix
		}
	}
	return "", "", false
}

// pathPrefix is a whole path, or one of the folders on it.
type pathPrefix struct {
	text string
	of   string // the whole path
}

func (p pathPrefix) isFolder() bool {
	return p.text != p.of
}

func (p pathPrefix) isSameFolder(other pathPrefix) bool {
	return p.isFolder() && other.isFolder() && p.text == other.text
}
