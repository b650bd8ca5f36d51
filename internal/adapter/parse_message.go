package adapter

import (
	"maps"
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
	p.Object(entry, "set", "fields")
	return new(p.message(entry, p.contract.Request, requestSide))
}

// message reads the set and the fields of a request or a binding. The canonical fields
// are those that it may bind.
func (p *parser) message(entry doc.Entry, canonical map[string]*shape.Shape, into side) Message {
	message := Message{
		At:  p.At(entry.Line),
		Set: p.set(entry.Value.Entry("set"), into),
	}
	for _, pair := range p.Pairs(entry.Value.Entry("fields")) {
		if canonical[pair.Key] == nil {
			p.failUnknownField(pair, canonical)
			continue
		}
		field := p.field(pair, into)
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
			if shape.HasPrefix(constant.Path, earlier.Path) || shape.HasPrefix(earlier.Path, constant.Path) {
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

// failUnknownField reports a name that is no canonical field. It may be the first half
// of a dotted one, as in generation: {top_p: top_p}.
func (p *parser) failUnknownField(pair doc.Entry, canonical map[string]*shape.Shape) {
	if nested := pair.Value.Pairs(); len(nested) > 0 {
		dotted := pair.Key + "." + nested[0].Key
		if canonical[dotted] != nil {
			p.Fail(pair.Line, "write "+dotted+" as one key", "%s is a group of fields", pair.Key)
			return
		}
	}
	hint := suggest.Hint(pair.Key, slices.Sorted(maps.Keys(canonical)))
	p.Fail(pair.Line, hint, "the canonical contract has no field %q here", pair.Key)
}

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

// field reads what a canonical field is bound to: a path, a list of paths, or a mapping
// that has either of those under wire, beside a conversion.
func (p *parser) field(entry doc.Entry, into side) Field {
	faultsBefore := len(p.Faults)
	field := Field{Name: entry.Key}

	wires := entry
	if entry.Value.Is(doc.Map) {
		node := p.Object(entry, "wire", "codec", "strip_prefix", "values", "omit")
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
	return field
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
