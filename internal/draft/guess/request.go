package guess

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/shape"
	"evidence/internal/shape/survey"
)

// Request is the requests of a surface, laid out for the rules.
type Request struct {
	top *node // nil if a request is no object
}

// NewRequest lays out a surface's requests. Of several kinds, it takes the one that asks for a stream,
// or else the first that has an input.
func NewRequest(requests Messages, streams bool) Request {
	var kinds []*node
	for _, n := range layOut(requests, requestDepth) {
		if n.parent == nil {
			kinds = append(kinds, n)
		}
	}
	if kinds == nil {
		return Request{}
	}
	misfit := func(n *node) int {
		isOtherMode := slices.ContainsFunc(n.tags, func(t tag) bool { return t.value == !streams })
		input := n.find(requestMeanings["input"], nearby)
		return 4*oneIf(input == nil) + 2*oneIf(isOtherMode) + oneIf(input == nil || input.seen == nil)
	}
	return Request{top: slices.MinFunc(kinds, func(a, b *node) int { return misfit(a) - misfit(b) })}
}

// HasStreamFlag reports whether a field of the request asks for a stream.
func (r Request) HasStreamFlag() bool {
	return r.top != nil && r.top.find(streamFlag, here) != nil
}

// StreamNotes is what upstream says in prose of the fields that are about streaming.
func (r Request) StreamNotes() string {
	if r.top == nil {
		return ""
	}
	var notes []string
	for _, l := range r.top.leavesWithin(nearby, false) {
		if wordsOf(l.path.String()).has("stream") {
			notes = append(notes, l.Description)
		}
	}
	return strings.Join(notes, "\n")
}

// Binding proposes the request's fields and constants. The parameters are those of the route's path.
// It is nil if no field has a canonical name.
func (r Request) Binding(contract *adapter.Contract, parameters []string, streams bool) *Binding {
	if r.top == nil {
		return nil
	}
	request := &Binding{}
	for _, name := range slices.Sorted(maps.Keys(contract.Request)) {
		if name != contract.StreamField {
			request.Fields = append(request.Fields, r.fieldsFor(name, contract.Request[name], parameters)...)
		}
	}
	if request.Fields == nil {
		return nil
	}
	r.bindCallID(request, contract)
	inContractOrder(request.Fields, contract.Roots[adapter.RequestRoot])

	for _, t := range r.top.tags {
		request.Set = append(request.Set, &Constant{Path: t.path, Value: t.value})
	}
	request.setOnce(r.top.find(streamFlag, here), streams)
	if streams {
		request.setOnce(r.top.find(usageFlag, nearby), true)
	}
	for _, l := range r.top.leaves {
		if constants, isClosed := l.Shape.Constants(); l.Required && isClosed && len(constants) == 1 {
			request.setOnce(l, constants[0].V)
		}
	}
	return request
}

// bindCallID gives the idempotency key to the id by which a connection pairs a reply with its request.
func (r Request) bindCallID(request *Binding, contract *adapter.Contract) {
	const name = "idempotency_key"
	id := r.top.find(plainID, here)
	isSent := id != nil && (id.Required || id.seen != nil)
	if _, inContract := contract.Request[name]; !isSent || !inContract {
		return
	}
	if i := slices.IndexFunc(request.Fields, func(field *Field) bool { return field.Name == name }); i >= 0 {
		request.Fields[i].Copy = id.path
	} else {
		request.Fields = append(request.Fields, &Field{Name: name, Path: id.path})
	}
}

func (b *Binding) setOnce(l *leaf, value any) {
	if l == nil || slices.ContainsFunc(b.Set, func(c *Constant) bool { return shape.SamePath(c.Path, l.path) }) {
		return
	}
	b.Set = append(b.Set, &Constant{Path: l.path, Value: value})
}

// fieldsFor proposes a path for a canonical field, and lists the next best as doubtful.
func (r Request) fieldsFor(name string, canonical *shape.Shape, parameters []string) []*Field {
	m, isKnown := requestMeanings[name]
	if !isKnown {
		m = named(survey.Folded(name[strings.LastIndex(name, ".")+1:])).of(typesOf(canonical)...)
	}

	var paths []eventmap.Path
	for _, parameter := range parameters {
		if m.rankOf(parameterLeaf(parameter)) >= 0 {
			paths = append(paths, eventmap.Keys(eventmap.PathPrefix+parameter))
		}
	}
	found := slices.DeleteFunc(r.top.findAll(m, requestDepth), func(l *leaf) bool {
		return l.ReadOnly || !l.isDeclared() || l.isInOtherSetting(m)
	})
	// To be required, or to stand beside the others, counts for more than a better name.
	slices.SortStableFunc(found, func(a, b *leaf) int {
		return cmp.Or(len(a.path)-len(b.path), oneIf(!a.Required)-oneIf(!b.Required))
	})
	for _, l := range found {
		paths = append(paths, l.path)
	}

	if len(paths) > len(found) && len(found) > 0 && found[0].Required {
		return []*Field{{Name: name, Path: paths[0], Copy: found[0].path}} // both the path and the body need it
	}
	var fields []*Field
	for i, path := range paths[:min(len(paths), 2)] {
		fields = append(fields, &Field{Name: name, Path: path})
		if i > 0 {
			fields[i].Doubt = "the line above is likelier"
		}
	}
	return fields
}

func parameterLeaf(name string) *leaf {
	field := shape.Field{Name: name, Shape: shape.Plain(shape.String, shape.Place{})}
	return &leaf{Field: field, folded: survey.Folded(name)}
}

// settingWords name an object that only groups a request's settings.
var settingWords = wordsOf("generation inference config configuration options parameters params settings " +
	"sampling completion tool args body payload data")

// isInOtherSetting reports whether a leaf is inside an object that gives it a meaning of its own, as audio.format is.
func (l *leaf) isInOtherSetting(m meaning) bool {
	rank := m.rankOf(l)
	namesParent := rank < len(m.names) && strings.Contains(m.names[rank], ".")
	return !namesParent && len(wordsOf(l.node.path.String()).without(settingWords)) > 0
}
