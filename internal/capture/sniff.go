package capture

import (
	"bufio"
	"bytes"
	"regexp"
)

// form is how a file is to be read.
type form int

const (
	bareForm     form = iota
	ownForm           // see own.go
	curlForm          // an HTTP reply with its head
	documentForm      // HAR or a cassette
)

// sniffLimit is how much of a file may come before what tells its form.
const sniffLimit = 64 << 10

const (
	yamlPreamble = `(?:[ \t]*(?:#.*|---|%YAML.*)?\r?\n)*`
	yamlVersion  = `(?:(?:version|recorded_with):.*\n)*`
	jsonVersion  = `(?:"(?:version|recorded_with)"\s*:\s*(?:\d+|"[^"]*")\s*,\s*)*`
)

var (
	ownStart      = regexp.MustCompile(`^` + yamlPreamble + ownHeading + ` `)
	curlStart     = regexp.MustCompile(`^\s*HTTP/[\d.]+ \d{3}\b`)
	documentStart = regexp.MustCompile(`^` + yamlPreamble + yamlVersion + `(?:http_)?interactions:` +
		`|^\s*\{\s*` + jsonVersion + `"(?:http_)?interactions"\s*:\s*\[` +
		`|^\s*\{\s*"log"\s*:\s*\{\s*"(?:version|creator|browser|pages|entries|comment)"`)

	// undecidedLine is a line that any of several forms may start with.
	undecidedLine = regexp.MustCompile(`^\s*(?:#.*|---|%YAML.*|\{|\{?\s*"log"\s*:\s*\{?` +
		`|"?(?:version|recorded_with)"?\s*:.*)?\s*$`)

	byteOrderMark = []byte("\xef\xbb\xbf")
)

// sniff tells a file's form by its start, which it leaves unread. The file may be a
// live stream, so it waits for no more than it needs.
func sniff(input *bufio.Reader) form {
	for wanted := 1; ; wanted = input.Buffered() + 1 {
		_, err := input.Peek(wanted)
		start, _ := input.Peek(input.Buffered())
		text := bytes.TrimPrefix(start, byteOrderMark)

		found := formOf(text)
		if found != bareForm {
			_, _ = input.Discard(len(start) - len(text)) // it is in the buffer
			return found
		}
		if err != nil || isDecided(text) {
			return bareForm
		}
	}
}

func formOf(start []byte) form {
	switch {
	case ownStart.Match(start):
		return ownForm
	case curlStart.Match(start):
		return curlForm
	case documentStart.Match(start):
		return documentForm
	}
	return bareForm
}

// isDecided reports whether enough has come to tell that a file is of no other form than a bare body.
func isDecided(start []byte) bool {
	for line := range bytes.Lines(start) {
		isWhole := bytes.ContainsAny(line, "\r\n}")
		if isWhole && !undecidedLine.Match(line) {
			return true
		}
	}
	return false
}
