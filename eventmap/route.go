package eventmap

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// Parameter matches a parameter in a route's path, in the usual spellings: {id}, <id>
// and /:id. The last needs its slash, which tells it from a verb as in /{id}:cancel.
// That slash is the one group, so that a replacement can put it back with ${1}.
var Parameter = regexp.MustCompile(`\{[^{}]*\}|<[^<>]*>|(/):[A-Za-z_]\w*`)

// Template is a route's path, with the places of its parameters.
type Template struct {
	literals   []string // the text around the parameters, so one more than there are of those
	parameters []pathParameter
	pattern    *regexp.Regexp
}

type pathParameter struct {
	name    string
	written string // as the route has it
	pattern string // the regular expression for its value
}

const (
	oneSegment  = `[^/]+`
	anySegments = `.+`
)

// NewTemplate reads a route's path. A parameter stands for one segment, unless it is written
// {name=models/*}, {+name}, {name+} or <path:name>.
func NewTemplate(path string) *Template {
	t := &Template{}
	end := 0
	for _, match := range Parameter.FindAllStringIndex(path, -1) {
		start := match[0]
		if path[start] == '/' {
			start++
		}
		t.literals = append(t.literals, path[end:start])
		t.parameters = append(t.parameters, parsePathParameter(path[start:match[1]]))
		end = match[1]
	}
	t.literals = append(t.literals, path[end:])

	// It is not tied to the start, since a gateway or a base address may put more in front.
	var pattern strings.Builder
	for i, parameter := range t.parameters {
		pattern.WriteString(quoteLiteral(t.literals[i]) + "(" + parameter.pattern + ")")
	}
	last, _, _ := strings.Cut(t.literals[len(t.parameters)], "?")
	pattern.WriteString(quoteLiteral(strings.TrimSuffix(last, "/")) + "/?$")
	t.pattern = regexp.MustCompile(pattern.String())
	return t
}

func quoteLiteral(text string) string { return regexp.QuoteMeta(strings.ToValidUTF8(text, "\uFFFD")) }

var wildcards = strings.NewReplacer(`\*\*`, anySegments, `\*`, oneSegment)

func parsePathParameter(written string) pathParameter {
	p := pathParameter{written: written, pattern: oneSegment}
	inside := strings.Trim(written, "{}<>:")
	if name, segments, hasPattern := strings.Cut(inside, "="); hasPattern {
		p.name = name
		p.pattern = wildcards.Replace(quoteLiteral(segments))
		return p
	}

	// A converter comes first in <int:id>, and last in {id:int}.
	name, converter, hasConverter := strings.Cut(inside, ":")
	if hasConverter && written[0] == '<' {
		name, converter = converter, name
	}
	p.name = strings.Trim(name, "+")
	if p.name != name || converter == "path" {
		p.pattern = anySegments
	}
	return p
}

// Names lists the parameters, in order.
func (t *Template) Names() []string {
	var names []string
	for _, parameter := range t.parameters {
		names = append(names, parameter.name)
	}
	return names
}

// Match reports whether a request's path, as it is sent, ends in the template. It returns the parameters' values.
func (t *Template) Match(path string) (values map[string]string, matches bool) {
	path, _, _ = strings.Cut(path, "?")
	groups := t.pattern.FindStringSubmatch(path)
	if groups == nil {
		return nil, false
	}
	values = map[string]string{}
	for i, parameter := range t.parameters {
		value, err := url.PathUnescape(groups[i+1])
		if err != nil {
			return nil, false
		}
		values[parameter.name] = value
	}
	return values, true
}

// fill writes values into the path. A parameter with no value stays as it is written, for the caller.
func (t *Template) fill(values map[string]string) (string, error) {
	path := t.literals[0]
	for i, parameter := range t.parameters {
		text := parameter.written
		if value, given := values[parameter.name]; given {
			var fits bool
			text, fits = parameter.escape(value)
			if !fits {
				return "", fail(CapabilityMismatch,
					"%s cannot stand for %s in a path", shortJSON(value), parameter.written)
			}
		}
		path += text + t.literals[i+1]
	}
	return path, nil
}

// escape spells a value for its place in a path. It reports false if the result would be another route.
func (p pathParameter) escape(value string) (string, bool) {
	segments := []string{value}
	if p.pattern != oneSegment {
		segments = strings.Split(value, "/")
	}
	if slices.ContainsFunc(segments, leavesRoute) {
		return "", false
	}
	for i, segment := range segments {
		segments[i] = url.PathEscape(segment)
	}
	text := strings.Join(segments, "/")
	fits, _ := regexp.MatchString("^"+p.pattern+"$", text) // the pattern has compiled before
	return text, fits
}

// leavesRoute reports whether a segment leads to another route, even when it is escaped.
func leavesRoute(segment string) bool { return segment == "" || segment == "." || segment == ".." }
