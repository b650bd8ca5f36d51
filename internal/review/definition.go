package review

import (
	"maps"
	"slices"
	"strings"

	"evidence/internal/adapter"
	"evidence/internal/doc"
	"evidence/internal/mapgen"
)

// adapterPart is what a definition says outside its surfaces. The adapter may be nil.
func adapterPart(a *Adapter) *part {
	p := &part{}
	if a == nil {
		return p
	}
	d := a.Definition
	p.add(statement{kind: setting, key: "role", value: d.Role})
	p.add(statement{kind: setting, key: "opt_in", value: ifSet(d.OptsIn)})
	p.add(statement{kind: leniency, key: "allow_unproven", value: ifSet(d.AllowUnproven)})
	for _, name := range slices.Sorted(maps.Keys(d.Imports)) {
		p.add(statement{kind: setting, key: "imports." + name, value: d.Imports[name]})
	}
	for _, code := range slices.Sorted(maps.Keys(d.ErrorCodes)) {
		p.add(statement{kind: setting, key: "error_codes." + string(code), value: set(d.ErrorCodes[code])})
	}
	for _, pin := range slices.DeleteFunc(d.OtherPins(), func(pin string) bool { return !d.Owns(pin) }) {
		said := statement{kind: leniency, key: "the pin " + pin + " as its own upstream's", at: d.PinAt(pin)}
		p.statements = append(p.statements, said)
	}
	for _, extension := range d.Extensions {
		said := statement{kind: exemption, key: "the extension " + extension.String(), at: extension.At}
		p.statements = append(p.statements, said)
	}
	return p
}

// ownPart is what a surface says outside its request, its bindings and its spans.
func (s *surface) ownPart() *part {
	p := &part{at: s.At}
	p.add(statement{kind: setting, key: "pin", value: s.Pin})
	s.addRoutes(p)
	s.addFraming(p)
	p.add(rootStatement("request_schema", s.RequestSchema))
	p.add(rootStatement("event_schema", s.EventSchema))
	p.add(rootStatement("error_schema", s.ErrorSchema))

	p.add(s.pathStatement(addition, "run_id", claimKey{}, s.RunID))
	p.add(s.pathStatement(addition, "sequence", claimKey{}, s.Sequence))
	for _, link := range s.Links {
		said := statement{kind: alteration, key: "match." + link.Frame.String(), value: link.Request.String()}
		p.add(s.claiming(said, claimKey{}, link.Frame, link.Request))
	}

	for _, exception := range s.Exceptions {
		p.add(s.exceptionStatement(exception))
	}
	p.statements = append(p.statements, s.codeStatements()...)
	p.add(statement{kind: narrowing, key: "hosts", value: set(s.Hosts)})
	return p
}

func (s *surface) addRoutes(p *part) {
	for _, route := range append([]*adapter.Route{s.Route}, s.Routes...) {
		if route == nil {
			continue
		}
		said := statement{kind: addition, key: "route", value: route.Claimed.String()}
		if route.Name != "" {
			said.key = "routes." + route.Name
		}
		p.add(s.withClaims(said, claimKey{at: route.At, wire: said.value}))
	}
}

func (s *surface) addFraming(p *part) {
	p.add(statement{kind: alteration, key: "stream", value: s.Stream, at: s.StreamAt})
	p.add(s.pathStatement(alteration, "sse.event", claimKey{}, s.SSEEvent))
	p.add(statement{kind: alteration, key: "sse.done", value: ifSet(s.SSEDone)})
	p.add(statement{kind: alteration, key: "sse.envelope", value: ifSet(s.SSEEnvelope)})
}

func rootStatement(key string, schemas []adapter.Schema) statement {
	said := statement{kind: setting, key: key, value: spellSchemas(schemas)}
	if len(schemas) > 0 {
		said.at = schemas[0].At
	}
	return said
}

func spellSchemas(schemas []adapter.Schema) string {
	var members []string
	for _, schema := range schemas {
		spelt := spellRoot(schema.Root)
		for _, mount := range schema.Mounts {
			spelt += " with " + spellSchemas(mount.Schemas) + " at " + mount.String()
		}
		members = append(members, spelt)
	}
	return set(members)
}

func spellRoot(root adapter.Root) string { return strings.TrimPrefix(root.Pin+":"+root.Name, ":") }

func (s *surface) exceptionStatement(exception *adapter.Exception) statement {
	said := statement{
		kind:     exemption,
		key:      "the exception for " + mapgen.ExceptionSubject(exception),
		value:    doc.Compact(exception.Why) + " with " + spellWitness(exception.Witness),
		at:       exception.At,
		upstream: s.witnesses[exception],
	}
	if exception.Unbound {
		said.value += ", unbound"
	}
	return said
}

func spellWitness(witness *adapter.Witness) string {
	switch {
	case witness == nil:
		return "no witness"
	case witness.Schema != nil:
		return "the schema " + spellRoot(*witness.Schema)
	case witness.File == nil:
		return "the capture " + strings.Join(witness.Captures, " or ")
	}
	words := strings.Join(strings.Fields(witness.Quote), " ")
	spelt := "the quote " + doc.Compact(words) + " in " + spellRoot(*witness.File)
	if witness.Under != "" {
		spelt += " under " + doc.Compact(witness.Under)
	}
	return spelt
}

// codeStatements has one for each of the user's types that is checked.
func (s *surface) codeStatements() []statement {
	var all []statement
	add := func(key string, types []adapter.CodeType) {
		for _, named := range types {
			all = append(all, statement{kind: checkedType, key: key + ": " + named.String(), at: named.At})
		}
	}
	add("code.request", s.Code.Request)
	add("code.events", s.Code.Events)
	return all
}

// pathStatement is for a key that names one path. The path may be nil.
func (s *surface) pathStatement(k kind, key string, owner claimKey, ref *adapter.Ref) statement {
	if ref == nil {
		return statement{}
	}
	return s.claiming(statement{kind: k, key: key, value: ref.String()}, owner, *ref)
}

// ifSet is the value of a key that is false where it is left out.
func ifSet(isSet bool) string {
	if isSet {
		return "true"
	}
	return ""
}

// list spells some words as a definition does, which needs no brackets for one.
func list(words []string) string {
	if len(words) <= 1 {
		return strings.Join(words, "")
	}
	return "[" + strings.Join(words, ", ") + "]"
}

// set is [list] for words whose order means nothing.
func set(words []string) string { return list(slices.Sorted(slices.Values(words))) }
