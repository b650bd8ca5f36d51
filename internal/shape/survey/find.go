package survey

import (
	"strings"
	"unicode"

	"evidence/eventmap"
	"evidence/internal/shape"
)

// The kinds of name that a search finds.
const (
	KindRoute  = "route"
	KindSchema = "schema"
	KindEvent  = "event"
	KindField  = "field"
)

// Match is a name that holds the text that was searched for.
type Match struct {
	Kind     string      `json:"kind"`
	Name     string      `json:"name"`           // of a field, its path
	Root     string      `json:"root,omitempty"` // what has the event or the field
	Upstream shape.Place `json:"upstream"`
}

// Search finds a text in names. It goes by letters and digits alone, so that "tool call" finds tool_calls and toolCall.
type Search struct {
	Matches []Match

	wanted   string
	declared map[shape.Identity]bool
	found    map[Match]bool // with no root, and of a field only its key
}

// NewSearch starts a search among some declarations. Each field is reported once, under the nearest of them.
func NewSearch(text string, declarations []*shape.Shape) *Search {
	s := &Search{Matches: []Match{}, wanted: Folded(text), declared: map[shape.Identity]bool{}, found: map[Match]bool{}}
	for _, declared := range declarations {
		s.declared[declared.Identity()] = true
	}
	return s
}

// Folded is the letters and digits of a name, in lower case.
func Folded(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// Try adds a match if a name of it holds the text.
func (s *Search) Try(name string, match Match) {
	key := Match{Kind: match.Kind, Name: name, Upstream: match.Upstream}
	if strings.Contains(Folded(name), s.wanted) && !s.found[key] {
		s.found[key] = true
		s.Matches = append(s.Matches, match)
	}
}

// InEvents searches the names of a root's events.
func (s *Search) InEvents(root string, frames *shape.Shape) {
	for _, event := range Events(frames) {
		if event.tags != nil {
			s.Try(event.Name, Match{Kind: KindEvent, Name: event.Name, Root: root, Upstream: event.Upstream})
		}
	}
}

// InFields searches a root's keys, down to where another declaration starts.
func (s *Search) InFields(root string, within *shape.Shape) {
	shape.Walk(within, func(path eventmap.Path, field shape.Field) bool {
		s.Try(field.Name, Match{Kind: KindField, Name: path.String(), Root: root, Upstream: field.At})
		return !s.declared[field.Shape.Identity()]
	})
}
