package shape

import "regexp"

// format is a kind of text that some decoders insist on.
type format struct {
	sample  string         // empty where one of the usual samples will do
	pattern *regexp.Regexp // every text of the format matches it, and some others do too
}

var formats = map[string]format{
	"date-time": {"2026-01-02T03:04:05Z", regexp.MustCompile(`^\d{4}-\d\d-\d\d[Tt ]\d\d:\d\d`)},
	"date":      {"2026-01-02", regexp.MustCompile(`^\d{4}-\d\d-\d\d$`)},
	"uuid":      {"00000000-0000-4000-8000-000000000000", regexp.MustCompile(`[0-9A-Fa-f-]{32}`)},
	"uri":       {"https://example.com/", regexp.MustCompile(`:`)},
	"email":     {"sample@example.com", regexp.MustCompile(`.@.`)},
	"int64":     {"", regexp.MustCompile(`^-?\d+$`)},
	"uint64":    {"", regexp.MustCompile(`^\d+$`)},
	"byte":      {"c2FtcGxl", regexp.MustCompile(`^(?:\s*(?:[A-Za-z0-9+/=]\s*){4})*$`)},
}

// integerLimits has the integers of 32 bits or fewer. The bounds of the larger
// ones are left out, since a spec that says "integer" does not mean to pass them.
var integerLimits = map[string]Limits{
	"int8":   {Min: "-128", Max: "127"},
	"int16":  {Min: "-32768", Max: "32767"},
	"int32":  {Min: "-2147483648", Max: "2147483647"},
	"uint8":  {Min: "0", Max: "255"},
	"uint16": {Min: "0", Max: "65535"},
	"uint32": {Min: "0", Max: "4294967295"},
}

// IntegerLimits gives the bounds of a small integer, by the name that OpenAPI, Go and zod all have for it.
func IntegerLimits(name string) (Limits, bool) {
	limits, ok := integerLimits[name]
	return limits, ok
}

// holdsTo reports whether the judge holds a text to a format.
func (j Judge) holdsTo(name string) bool {
	return j.Formats && formats[name].pattern != nil
}

// formatViolation is like [Alt.Violation], for the format of a text.
func (j Judge) formatViolation(name string, value any) string {
	text, isText := value.(string)
	if !isText || !j.holdsTo(name) || formats[name].pattern.MatchString(text) {
		return ""
	}
	return "does not have the format " + name
}
