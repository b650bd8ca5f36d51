package adapter

import (
	"slices"
	"strconv"
	"strings"

	"evidence/eventmap"
	"evidence/internal/doc"
	"evidence/internal/finding/suggest"
	"evidence/internal/shape"
)

// request reads a surface's request. It returns nil if the entry is absent.
func (p *parser) request(entry doc.Entry) *Message {
	if entry.Value == nil {
		return nil
	}
	node := p.Object(entry, "set", "fields", "ignore", "rest")
	message := p.message(entry, ofRequest, requestSide)
	message.Ignore = p.ignored(node.Entry("ignore"), &message)
	message.Rest = p.rest(node.Entry("rest"), &message)
	return &message
}

// message reads the set and the fields of the request, or of an event's binding.
func (p *parser) message(entry doc.Entry, event string, into side) Message {
	message := Message{
		At:  p.At(entry.Line),
		Set: p.set(entry.Value.Entry("set"), into),
	}
	for _, pair := range p.Pairs(entry.Value.Entry("fields")) {
		field, known := p.canonicalField(pair, event, message.Fields)
		if !known {
			continue
		}
		p.bindField(&field, pair, into)
		// Two fields may be read from one path, but they cannot both be written to it.
		if p.adapterWrites(into) {
			p.checkDistinctWires(field, message.Fields)
		}
		message.Fields = append(message.Fields, field)
	}
	return message
}

// adapterWrites reports whether the adapter writes a side. A client writes the requests,
// and a server the frames.
func (p *parser) adapterWrites(s side) bool {
	if p.def.Role == eventmap.Client {
		return s == requestSide
	}
	return s == frameSide
}

// set reads the constants of a message, none of which may be at or inside another.
func (p *parser) set(entry doc.Entry, into side) []Constant {
	var constants []Constant
	for _, pair := range p.Pairs(entry) {
		if ref, ok := p.wirePath(pair.Key, pair.Line, into); ok {
			constants = append(constants, p.leaves(ref.Path, pair)...)
		}
	}

	for i, constant := range constants {
		for _, earlier := range constants[:i] {
			if shape.Overlaps(constant.Path, earlier.Path) {
				p.Fail(constant.At.Line, "keep one of them",
					"%s overlaps %s, which line %d sets", constant.Path, earlier.Path, earlier.At.Line)
			}
		}
	}
	return constants
}

// leaves splits the value at a path into its leaves, since each is a claim of its own.
// So options: {stop: [end], seed: 1} gives options.stop.0 and options.seed. An empty
// list or mapping is a leaf.
func (p *parser) leaves(path eventmap.Path, entry doc.Entry) []Constant {
	if len(entry.Value.Entries) == 0 {
		ref := Ref{Path: path, At: p.At(entry.Line)}
		return []Constant{{Ref: ref, Value: entry.Value.Value()}}
	}

	var leaves []Constant
	for i, child := range entry.Value.Entries {
		name := child.Key
		if entry.Value.Is(doc.List) {
			name = strconv.Itoa(i)
		}
		if name == "" || name == eventmap.Each {
			p.Fail(child.Line, "", "a constant cannot have the key %q", name)
		}
		leaves = append(leaves, p.leaves(path.Child(name), child)...)
	}
	return leaves
}

// canonicalField looks up a name in the contract. It must not overlap one of the fields before it.
func (p *parser) canonicalField(pair doc.Entry, event string, before []Field) (field Field, known bool) {
	// The name may be the first half of a dotted one, as in generation: {top_p: top_p}.
	if nested := pair.Value.Pairs(); len(nested) > 0 && pair.Value.Get("wire") == nil {
		dotted := pair.Key + "." + nested[0].Key
		_, isField := p.contract.lookUp(event, dotted)
		if isField && !isMisspeltFieldKey(nested[0].Key) {
			p.Fail(pair.Line, "write "+dotted+" as one key", "%s is a group of fields", pair.Key)
			return field, false
		}
	}

	field, known = p.contract.lookUp(event, pair.Key)
	if !known {
		hint := suggest.Hint(pair.Key, p.contract.namesNear(event, pair.Key))
		p.Fail(pair.Line, hint, "the canonical contract has no field %q here", pair.Key)
		return field, false
	}
	for _, earlier := range before {
		if shape.Overlaps(field.CanonicalPath, earlier.CanonicalPath) {
			p.Fail(pair.Line, "keep one of them",
				"the canonical %s overlaps %s, which is bound too", field.Name, earlier.Name)
		}
	}
	return field, true
}

// fieldKeys are those of a field's long form.
var fieldKeys = []string{"wire", "codec", "strip_prefix", "values", "omit"}

func isMisspeltFieldKey(key string) bool { return suggest.Nearest(key, fieldKeys, 1) != nil }

// checkDistinctWires checks that a field shares no path with the fields before it.
func (p *parser) checkDistinctWires(field Field, before []Field) {
	for _, earlier := range before {
		for _, wire := range field.Wires {
			samePath := func(other Ref) bool { return slices.Equal(other.Path, wire.Path) }
			if slices.ContainsFunc(earlier.Wires, samePath) {
				p.Fail(wire.At.Line, "keep one of them",
					"%s and %s are both written to %s", earlier.Name, field.Name, wire)
			}
		}
	}
}

// bindField reads what a canonical field is bound to: a path, a list of paths, or a mapping
// that has either of those under wire, beside a conversion.
func (p *parser) bindField(field *Field, entry doc.Entry, into side) {
	faultsBefore := len(p.Faults)

	wires := entry
	if entry.Value.Is(doc.Map) {
		node := p.Object(entry, fieldKeys...)
		wires = node.Entry("wire")
		field.Conversion = p.conversion(entry)
		field.Omit = p.omitted(node.Entry("omit"), into)
	}
	for _, item := range p.Each(wires) {
		text := p.String(item)
		if text == "" {
			continue
		}
		if ref, ok := p.wirePath(text, item.Line, into); ok {
			field.Wires = append(field.Wires, ref)
		}
	}

	if field.Wires == nil && len(p.Faults) == faultsBefore {
		p.Fail(entry.Line, "give it upstream's path, or remove the line", "%s is bound to nothing", entry.Key)
	}
}

// omitted reads the canonical values for which a field is left out.
func (p *parser) omitted(entry doc.Entry, into side) []any {
	var values []any
	for _, item := range p.Each(entry) {
		values = append(values, item.Value.Value())
	}
	if values != nil && into != requestSide {
		p.Fail(entry.Line, "remove it", "omit is for a field of a request")
	}
	return values
}

// conversion reads how a field's value changes on its way. It may do so in one way only.
func (p *parser) conversion(field doc.Entry) eventmap.Conversion {
	node := field.Value
	conversion := eventmap.Conversion{
		Codec:       p.Choice(node.Entry("codec"), "json"),
		StripPrefix: p.String(node.Entry("strip_prefix")),
	}
	for _, pair := range p.Pairs(node.Entry("values")) {
		if isCollection(pair.Value) || pair.Value.Is(doc.Null) {
			p.Fail(pair.Line, "write WIRE: CANONICAL", "the value for %s must be one constant", pair.Key)
		}
		conversion.Values = append(conversion.Values, eventmap.Pair{Wire: pair.Key, Canonical: pair.Value.Value()})
	}

	var given []string
	for _, key := range []string{"codec", "strip_prefix", "values"} {
		if node.Get(key) != nil {
			given = append(given, key)
		}
	}
	if len(given) > 1 {
		p.Fail(field.Line, "keep one of them", "%s has %s", field.Key, strings.Join(given, " and "))
	}
	return conversion
}
