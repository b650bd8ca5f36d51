package ledger

import (
	"regexp"
	"strconv"
	"strings"

	"evidence/internal/doc"
	"evidence/internal/fetch/address"
)

const repin = "restore it from version control, or record it again with `evidence pin`"

// Parse reads a ledger, and reports all its faults at once.
func Parse(file string, data []byte) (*Ledger, error) {
	f, top, err := doc.Open(file, data)
	if err != nil {
		return nil, err
	}
	format := top.Value.Entry("format")
	if n, err := strconv.Atoi(format.Value.Str()); err == nil && n > Format {
		f.Fail(format.Line, "install a newer evidence", "the ledger is in format %d, and this release reads format %d", n, Format)
		return nil, f.Err()
	}
	n := f.Object(top, "$schema", "format", "notes", "pins")
	if len(f.Faults) == 0 {
		f.Require(top, "format", "pins")
	}
	if format.Value != nil && (!format.Value.Is(doc.Number) || format.Value.Text != strconv.Itoa(Format)) {
		f.Fail(format.Line, "", "format must be the number %d", Format)
	}
	l := New()
	l.Schema, l.Notes = f.String(n.Entry("$schema")), n.Get("notes").Value()
	for _, e := range f.Pairs(n.Entry("pins")) {
		l.Pins[e.Key] = parsePin(f, e)
	}
	l.check(f, n.Entry("pins").Line)
	return l, f.Err()
}

func (l *Ledger) check(f *doc.Form, line int) {
	if a, b, clash := Clash(l.Names()); clash {
		f.Fail(l.Pins[b].At.Line, "rename one", "the pins %s and %s differ only in letter case", a, b)
	}
	if n := l.FileCount(); n > MaxFiles {
		f.Fail(line, "pin only the files that the claims need", "the ledger has %d files, past the limit of %d", n, MaxFiles)
	}
}

var (
	commitSyntax    = regexp.MustCompile(`^[0-9a-f]{40}$`)
	digestSyntax    = regexp.MustCompile(`^[0-9a-f]{64}$`)
	integritySyntax = regexp.MustCompile(`^sha(1|256|384|512)-[A-Za-z0-9+/]+=*$`)
)

func parsePin(f *doc.Form, e doc.Entry) *Pin {
	p := newPin(f, e)
	e.Key = "the pin " + e.Key
	faults, required := len(f.Faults), []string{"git", "commit", "files"}
	keys := []string{"git", "commit", "ref", "allow_unreachable"}
	if e.Value.Get("npm") != nil || e.Value.Get("git") == nil && e.Value.Get("integrity") != nil {
		required = []string{"npm", "version", "integrity", "files"}
		keys = []string{"npm", "version", "integrity", "ref"}
	}
	n := f.Object(e, append(keys, "observed_at", "notes", "patterns", "files")...)
	if len(f.Faults) == faults {
		f.Require(e, required...)
	}
	p.Git, p.Commit = parseGit(f, n.Entry("git")), hexField(f, n.Entry("commit"), commitSyntax, 40)
	p.Ref, p.AllowUnreachable = f.String(n.Entry("ref")), f.Bool(n.Entry("allow_unreachable"))
	p.NPM = checked(f, n.Entry("npm"), ValidPackage, "the name of an npm package")
	p.Version = checked(f, n.Entry("version"), ValidVersion, "an exact version")
	p.Integrity = checked(f, n.Entry("integrity"), ValidIntegrity, "an integrity string")
	p.ObservedAt, p.Notes, p.Patterns = f.String(n.Entry("observed_at")), n.Get("notes").Value(), f.Strings(n.Entry("patterns"))
	p.parseFiles(f, n.Entry("files"))
	return p
}

func newPin(f *doc.Form, e doc.Entry) *Pin {
	if !ValidName(e.Key) || e.Key == NoPin {
		f.Fail(e.Line, NameRule, "%q cannot be the name of a pin", e.Key)
	}
	return &Pin{Name: e.Key, At: f.At(e.Line)}
}

func (p *Pin) parseFiles(f *doc.Form, files doc.Entry) {
	p.Files = []File{}
	for _, e := range f.List(files) {
		e.Key = "a file of " + p.Name
		faults := len(f.Faults)
		n := f.Object(e, "path", "sha256", "size", "was")
		if len(f.Faults) == faults {
			f.Require(e, "path", "sha256")
		}
		file := File{Path: f.String(n.Entry("path")), SHA256: hexField(f, n.Entry("sha256"), digestSyntax, 64), At: f.At(n.Entry("sha256").Line)}
		if err := CheckPath(file.Path); err != nil && file.Path != "" {
			f.Fail(n.Entry("path").Line, repin, "%q cannot be pinned: %v", file.Path, err)
		}
		if size := n.Entry("size"); size.Value != nil {
			bytes, err := strconv.Atoi(size.Value.Str())
			if file.Size = &bytes; err != nil || bytes < 0 || !size.Value.Is(doc.Number) {
				f.Fail(size.Line, repin, "size must be a number of bytes")
			}
		}
		file.Was = f.Strings(n.Entry("was"))
		p.Files = append(p.Files, file)
	}
	if a, b, clash := Clash(p.Paths()); clash && a == b {
		f.Fail(files.Line, "keep one of them", "%s is listed twice", a)
	} else if clash {
		f.Fail(files.Line, "keep one of them", "%s and %s differ only in letter case", a, b)
	}
}

func parseGit(f *doc.Form, e doc.Entry) string {
	text := f.String(e)
	if text == "" {
		return ""
	}
	if a, err := address.Parse(text); err != nil {
		f.Fail(e.Line, repin, "%s: %v", e.Key, err)
	} else if a.Login != nil {
		f.Fail(e.Line, "take it out, revoke it, and use a token variable or a credential helper", "the address holds a credential")
	}
	return text
}

func hexField(f *doc.Form, e doc.Entry, syntax *regexp.Regexp, digits int) string {
	text := strings.ToLower(f.String(e))
	if text != "" && !syntax.MatchString(text) {
		f.Fail(e.Line, repin, "%s must be %d hex digits", e.Key, digits)
	}
	return text
}

func checked(f *doc.Form, e doc.Entry, valid func(string) bool, what string) string {
	text := f.String(e)
	if text != "" && !valid(text) {
		f.Fail(e.Line, repin, "%s is not %s", e.Key, what)
	}
	return text
}
