package mapgen

import (
	"cmp"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/shape"
)

// Witnessed is an exception that a claim rests on.
type Witnessed struct {
	*adapter.Exception
	Upstream shape.Place // where its witness was found; zero for a capture, or for none
}

// Citation is a place in upstream's files, with what a reader should find there.
type Citation struct {
	At      shape.Place
	Text    string // a name, a constant or a quote
	IsQuote bool
}

// Citation is where the exception's witness shows it. It reports false if that is in none of upstream's files.
func (w Witnessed) Citation() (Citation, bool) {
	cited := Citation{At: w.Upstream}
	switch {
	case w.Upstream.File == "":
		return cited, false
	case w.Witness.File != nil:
		cited.Text = w.Witness.Quote
		cited.IsQuote = true
	case w.HasValue:
		cited.Text = asQuoted(w.Value)
	default:
		cited.Text = nameOnWire(w.Path)
	}
	return cited, true
}

// Citations lists every place that backs a claim, the witnesses first. A claim that fails has none.
//
// [Claim.Upstream] is one place, for a finding to point at. A reviewer needs more. The test
//
//	when: {type: [text, refusal]}
//
// holds because of two lines, which are in two variants of the root, and the first declaration
// of type may be in neither.
func (s *Surface) Citations(claim *Claim) []Citation {
	if claim.Failed() {
		return nil
	}
	var citations []Citation
	for _, witnessed := range claim.Witnesses {
		if cited, isUpstream := witnessed.Citation(); isUpstream {
			citations = append(citations, cited)
		}
	}

	switch {
	case claim.Kind == KindRoute && claim.Route != nil:
		citations = append(citations, routeCitations(claim.Route)...)
	case claim.Kind == KindSpan && claim.Grade == eventmap.Quoted:
		citations = append(citations, Citation{At: claim.Upstream, Text: claim.Span.Witness.Quote, IsQuote: true})
	case claim.Kind != KindDeparture && claim.selected != nil && claim.Lookup.Declared():
		citations = append(citations, s.rootCitations(claim)...)
	}
	return slices.DeleteFunc(citations, func(cited Citation) bool { return cited.At.File == "" })
}

// routeCitations has the line of a route's path, and that of its method if the reader knows one.
func routeCitations(route *shape.Route) []Citation {
	return []Citation{
		{At: route.MethodAt, Text: route.Method},
		{At: cmp.Or(route.PathAt, route.At), Text: lastWord(route.Path)},
	}
}

// lastWord is the last part of a route's path that is no parameter. Upstream may spell the rest in another
// way, since it has its own names for parameters, and may keep the start of all paths in one place.
func lastWord(path string) string {
	words := strings.FieldsFunc(path, func(r rune) bool { return r == '/' || r == ':' })
	words = slices.DeleteFunc(words, func(word string) bool { return strings.ContainsAny(word, "{}") })
	if len(words) == 0 {
		return "/"
	}
	return words[len(words)-1]
}

// rootCitations has the lines on which the root declares a claim's path and lists its constants.
func (s *Surface) rootCitations(claim *Claim) []Citation {
	// A test may rule out the very variants that declare its path, as one for absence does.
	found := shape.Lookup(claim.selected, claim.Lookup.Path)
	if !found.Declared() {
		found = claim.Lookup
	}

	values := s.valueCitations(claim, found.Shape)
	switch {
	case claim.namesEvent() && len(values) == len(claim.Values):
		return values
	case s.isFramingKey(claim):
		return eventNames(claim.selected)
	}
	return append([]Citation{CitePath(found.Path, found.At())}, values...)
}

// CitePath cites the place that declares a path.
func CitePath(path eventmap.Path, at shape.Place) Citation {
	return Citation{At: at, Text: nameOnWire(path)}
}

// valueCitations has the line of each text of a claim's that the root lists, in the selected variants if they have it.
func (s *Surface) valueCitations(claim *Claim, selected *shape.Shape) []Citation {
	var citations []Citation
	for _, v := range claim.Values {
		text, isText := v.(string)
		if !isText {
			continue
		}
		// Selecting by a text makes it the one value of its field, even where the root says only "string".
		listed := s.textsAt(claim.Side, claim.Lookup.Path)[text]
		if listed == nil {
			continue
		}
		cited := Citation{At: listed[0], Text: text}
		if own := textsOf(selected)[text]; own != nil && slices.Contains(listed, own[0]) {
			cited.At = own[0]
		}
		citations = append(citations, cited)
	}
	return citations
}

// listedTexts has each place at which a shape lists each text.
type listedTexts map[string][]shape.Place

func textsOf(s *shape.Shape) listedTexts {
	texts := listedTexts{}
	values, _ := s.Constants()
	for _, value := range values {
		if text, isText := value.V.(string); isText {
			texts[text] = append(texts[text], value.At)
		}
	}
	return texts
}

type sidePath struct {
	side *Side
	path string
}

// textsAt looks a path up in a whole root only once, since each of thousands of claims may test the same tag.
func (s *Surface) textsAt(side *Side, path eventmap.Path) listedTexts {
	key := sidePath{side: side, path: path.String()}
	if s.listed[key] == nil {
		s.listed[key] = textsOf(shape.Lookup(side.Shape, path).Shape)
	}
	return s.listed[key]
}

// isFramingKey reports whether a claim is on a key that stands for a part of the stream's own framing,
// such as the name of an event. No file of upstream's has that key.
func (s *Surface) isFramingKey(claim *Claim) bool {
	isMadeUp := s.Map.Stream == eventmap.EventStream || claim.Side.data != nil
	isFrame := !claim.Side.Request && !claim.Side.Error
	return isMadeUp && isFrame && len(claim.Lookup.Path) == 1
}

// eventNames cites the name of each event in an envelope.
func eventNames(envelopes *shape.Shape) []Citation {
	found := shape.Lookup(envelopes, eventmap.Keys(eventmap.EventKey))
	names, _ := found.Shape.Constants()
	var citations []Citation
	for _, name := range names {
		citations = append(citations, Citation{At: name.At, Text: asQuoted(name.V)})
	}
	return citations
}

// nameOnWire is the last key of a path as upstream has it, without the prefix of a header or a parameter.
func nameOnWire(path eventmap.Path) string {
	keys := keyNames(path)
	if len(keys) == 0 {
		return ""
	}
	name := keys[len(keys)-1]
	for _, prefix := range []string{eventmap.HeaderPrefix, eventmap.QueryPrefix, eventmap.PathPrefix} {
		name = strings.TrimPrefix(name, prefix)
	}
	return name
}
