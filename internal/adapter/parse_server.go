package adapter

import (
	"slices"

	"evidence/eventmap"
	"evidence/internal/doc"
	"evidence/internal/shape"
)

// This file reads the keys that only a server needs.

// requireServer records a fault if a client has the entry.
func (p *parser) requireServer(entry doc.Entry, purpose string) {
	if entry.Value != nil && p.def.Role != eventmap.Server {
		p.Fail(entry.Line, "remove it, or add role: server", "%s is for a server, which %s", entry.Key, purpose)
	}
}

// ignored reads the keys of a request that are accepted and dropped.
func (p *parser) ignored(entry doc.Entry, message *Message) []Ref {
	p.requireServer(entry, "reads requests")
	named := message.refs()

	var refs []Ref
	for _, item := range p.Each(entry) {
		ref, ok := p.wirePath(p.String(item), item.Line, requestSide)
		holdsIt := func(bound Ref) bool { return shape.HasPrefix(ref.Path, bound.Path) }
		switch i := slices.IndexFunc(named, holdsIt); {
		case !ok:
		case OutsideBody(ref.Path):
			p.Fail(item.Line, "remove it", "%s is not in the body, and only bound parameters are read", ref)
		case i >= 0:
			p.Fail(item.Line, "keep one of them",
				"%s cannot be ignored, since line %d reads %s", ref, named[i].At.Line, named[i])
		default:
			refs = append(refs, ref)
		}
	}
	return refs
}

// rest reads the canonical field that keeps the other keys of a request. It returns nil if there is none.
func (p *parser) rest(entry doc.Entry, message *Message) *Field {
	p.requireServer(entry, "reads requests")
	name := p.String(entry)
	if name == "" {
		return nil
	}
	field, known := p.canonicalField(doc.Entry{Key: name, Line: entry.Line}, ofRequest, message.Fields)
	if !known {
		return nil
	}
	if !field.Canonical.Takes(shape.Object) {
		p.Fail(entry.Line, "name a field that takes an object",
			"the canonical %s is %s", name, field.Canonical.TypeName())
	}
	return &field
}

// total reads the path for the sum of a binding's integers.
func (p *parser) total(entry doc.Entry, binding *Binding) *Ref {
	p.requireServer(entry, "writes frames")
	isInteger := func(field Field) bool { return field.Canonical.Takes(shape.Integer) }
	if entry.Value != nil && !slices.ContainsFunc(binding.Fields, isInteger) {
		p.Fail(entry.Line, "remove it", "total adds up the binding's integer fields, and it has none")
	}
	return p.singleFramePath(entry)
}
