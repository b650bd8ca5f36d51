package ledger

import (
	"encoding/base64"
	"strconv"
	"strings"
	"time"

	"evidence/internal/doc"
	"evidence/internal/fetch/address"
	"evidence/internal/signature"
)

// repinHint is the fix for a value that the tool itself would never have written.
const repinHint = "restore it from version control, or record it again with `evidence pin`"

// The lengths of a commit's id and of a SHA-256 digest, in hex.
const (
	commitDigits = 40
	sha256Digits = 64
)

// Parse reads a ledger, and reports all its faults at once.
func Parse(file string, data []byte) (*Ledger, error) {
	form, top, err := doc.Open(file, data)
	if err != nil {
		return nil, err
	}

	// A newer format may have keys that are unknown here, so it is the only fault worth reporting.
	format := top.Value.Entry("format")
	if version, err := strconv.Atoi(format.Value.Str()); err == nil && version > Format {
		form.Fail(format.Line, "install a newer evidence",
			"the ledger is in format %d, and this release reads format %d", version, Format)
		return nil, form.Err()
	}

	keys := []string{"$schema", "format", "notes", "pins"}
	fields := parseObject(form, top, keys, "format", "pins")
	if format.Value != nil && !isCurrentFormat(format.Value) {
		form.Fail(format.Line, "", "format must be the number %d", Format)
	}

	ledger := New()
	ledger.Schema = form.String(fields.Entry("$schema"))
	ledger.Notes = fields.Get("notes").Value()
	pins := fields.Entry("pins")
	for _, entry := range form.Pairs(pins) {
		ledger.Pins[entry.Key] = parsePin(form, entry)
	}
	ledger.checkAcrossPins(form, pins.Line)
	return ledger, form.Err()
}

func isCurrentFormat(value *doc.Node) bool {
	return value.Is(doc.Number) && value.Text == strconv.Itoa(Format)
}

// parseObject reads a mapping that may have only the given keys. It asks for the
// required ones only when it found no other fault, so that a misspelt key is
// not also reported as a missing one.
func parseObject(form *doc.Form, entry doc.Entry, keys []string, required ...string) *doc.Node {
	faultsBefore := len(form.Faults)
	fields := form.Object(entry, keys...)
	if len(form.Faults) == faultsBefore {
		form.Require(entry, required...)
	}
	return fields
}

// checkAcrossPins reports the faults that no pin has by itself.
func (l *Ledger) checkAcrossPins(form *doc.Form, pinsLine int) {
	if a, b, clash := Clash(l.Names()); clash {
		form.Fail(l.Pins[b].At.Line, "rename one", "the pins %s and %s differ only in letter case", a, b)
	}
	if count := l.FileCount(); count > MaxFiles {
		form.Fail(pinsLine, "pin only the files that the claims need",
			"the ledger has %d files, past the limit of %d", count, MaxFiles)
	}
}

func parsePin(form *doc.Form, entry doc.Entry) *Pin {
	pin := newPin(form, entry)
	entry.Key = "the pin " + entry.Key // messages call an entry by its key
	keys, required := pinKeys(entry.Value)
	fields := parseObject(form, entry, keys, required...)

	pin.Git = parseAddress(form, fields.Entry("git"))
	pin.Commit = parseHex(form, fields.Entry("commit"), commitDigits)
	pin.Ref = form.String(fields.Entry("ref"))
	pin.AllowUnreachable = form.Bool(fields.Entry("allow_unreachable"))
	pin.parseSigners(form, fields.Entry("signers"), fields.Entry("signed_tag"))

	pin.NPM = parseValid(form, fields.Entry("npm"), ValidPackage, "the name of an npm package")
	pin.Version = parseValid(form, fields.Entry("version"), ValidVersion, "an exact version")
	pin.Integrity = parseValid(form, fields.Entry("integrity"), ValidIntegrity, "an integrity string")

	pin.ObservedAt = parseDate(form, fields.Entry("observed_at"))
	pin.Notes = fields.Get("notes").Value()
	pin.Patterns = form.Strings(fields.Entry("patterns"))
	pin.parseFiles(form, fields.Entry("files"))
	return pin
}

func (p *Pin) parseSigners(form *doc.Form, signers, tag doc.Entry) {
	p.Signers = form.Strings(signers)
	isEmptyList := signers.Value != nil && len(p.Signers) == 0
	if _, err := signature.DecodeKeys(p.Signers); err != nil || isEmptyList {
		form.Fail(signers.Line, repinHint, "signers must list public keys, one in each text")
	}
	if tag.Value == nil {
		return
	}
	var err error
	p.SignedTag, err = base64.StdEncoding.DecodeString(form.String(tag))
	if err != nil || p.Signers == nil {
		form.Fail(tag.Line, repinHint, "signed_tag must be in base64, and goes with signers")
	}
}

// pinKeys returns the keys that a pin may have, and those that it must have.
func pinKeys(pin *doc.Node) (allowed, required []string) {
	if isNPMPin(pin) {
		keys := []string{"npm", "version", "integrity", "ref", "observed_at", "notes", "patterns", "files"}
		return keys, []string{"npm", "version", "integrity", "files"}
	}
	keys := []string{
		"git", "commit", "ref", "allow_unreachable", "signers", "signed_tag",
		"observed_at", "notes", "patterns", "files",
	}
	return keys, []string{"git", "commit", "files"}
}

// isNPMPin reports whether a pin is meant for npm. When it names no source at
// all, an integrity shows which of the two keys was lost.
func isNPMPin(pin *doc.Node) bool {
	if pin.Get("npm") != nil {
		return true
	}
	return pin.Get("git") == nil && pin.Get("integrity") != nil
}

// newPin starts a pin that is named by an entry's key.
func newPin(form *doc.Form, e doc.Entry) *Pin {
	if !ValidName(e.Key) || e.Key == NoPin {
		form.Fail(e.Line, NameRule, "%q cannot be the name of a pin", e.Key)
	}
	return &Pin{Name: e.Key, At: form.At(e.Line)}
}

func (p *Pin) parseFiles(form *doc.Form, list doc.Entry) {
	p.Files = []File{} // a pin with no files is written as [], and not as null
	for _, item := range form.List(list) {
		item.Key = "a file of " + p.Name
		p.Files = append(p.Files, parseFile(form, item))
	}

	a, b, clash := Clash(p.Paths())
	switch {
	case clash && a == b:
		form.Fail(list.Line, "keep one of them", "%s is listed twice", a)
	case clash:
		form.Fail(list.Line, "keep one of them", "%s and %s differ only in letter case", a, b)
	}
}

func parseFile(form *doc.Form, entry doc.Entry) File {
	keys := []string{"path", "sha256", "size", "was"}
	fields := parseObject(form, entry, keys, "path", "sha256")
	path := fields.Entry("path")
	sha256 := fields.Entry("sha256")

	file := File{At: form.At(sha256.Line)}
	file.Path = form.String(path)
	file.SHA256 = parseHex(form, sha256, sha256Digits)
	if err := CheckPath(file.Path); err != nil && file.Path != "" {
		form.Fail(path.Line, repinHint, "%q cannot be pinned: %v", file.Path, err)
	}
	file.Size = parseSize(form, fields.Entry("size"))
	file.Was = form.Strings(fields.Entry("was"))
	return file
}

// parseSize reads a file's size, which is nil when the ledger gives none.
func parseSize(form *doc.Form, entry doc.Entry) *int {
	if entry.Value == nil {
		return nil
	}
	size, err := strconv.Atoi(entry.Value.Str())
	if err != nil || size < 0 || !entry.Value.Is(doc.Number) {
		form.Fail(entry.Line, repinHint, "size must be a number of bytes")
	}
	return &size
}

// parseAddress reads a repository's address. No message repeats it, since it may hold a credential.
func parseAddress(form *doc.Form, entry doc.Entry) string {
	text := form.String(entry)
	if text == "" {
		return ""
	}
	a, err := address.Parse(text)
	switch {
	case err != nil:
		form.Fail(entry.Line, repinHint, "%s: %v", entry.Key, err)
	case a.Login != nil:
		form.Fail(entry.Line, "take it out, revoke it, and use a token variable or a credential helper",
			"the address holds a credential")
	}
	return text
}

// parseHex reads a fixed number of hex digits, and returns them in lower case.
func parseHex(form *doc.Form, entry doc.Entry, digits int) string {
	text := strings.ToLower(form.String(entry))
	isHex := len(text) == digits && strings.Trim(text, "0123456789abcdef") == ""
	if text != "" && !isHex {
		form.Fail(entry.Line, repinHint, "%s must be %d hex digits", entry.Key, digits)
	}
	return text
}

// dateLayouts are the day that the tool writes, and that day with a time, as a person or a script may write it.
var dateLayouts = []string{time.DateOnly, time.RFC3339, time.DateTime, "2006-01-02T15:04:05"}

// parseDate reads a date, and returns it as it is written.
func parseDate(form *doc.Form, entry doc.Entry) string {
	text := form.String(entry)
	if text == "" {
		return ""
	}
	for _, layout := range dateLayouts {
		if _, err := time.Parse(layout, text); err == nil {
			return text
		}
	}
	form.Fail(entry.Line, "write it as YYYY-MM-DD, or take it out", "%s is %q, which is not a date", entry.Key, text)
	return ""
}

// parseValid reads a text that must pass a test. The description completes "... is not".
func parseValid(form *doc.Form, entry doc.Entry, valid func(string) bool, description string) string {
	text := form.String(entry)
	if text != "" && !valid(text) {
		form.Fail(entry.Line, repinHint, "%s is not %s", entry.Key, description)
	}
	return text
}
