package adapter

import (
	"strings"

	"evidence/internal/doc"
)

// exception reads one item of a surface's exceptions.
func (p *parser) exception(entry doc.Entry) *Exception {
	entry.Key = "the exception" // what a message calls it
	node := p.Object(entry, "wire", "value", "unbound", "route", "borrowed", "why", "witness")
	p.Require(entry, "why")

	value := node.Entry("value")
	exception := &Exception{
		At:       p.At(entry.Line),
		Why:      p.String(node.Entry("why")),
		HasValue: value.Value != nil,
		Value:    value.Value.Value(),
		Unbound:  p.Bool(node.Entry("unbound")),
	}
	// Require has already reported a reason that is empty.
	if exception.Why != "" && strings.TrimSpace(exception.Why) == "" {
		p.Fail(node.Entry("why").Line, "say where upstream's schema is silent or wrong", "why is blank")
	}

	p.exceptionSubject(exception, entry)
	if isCollection(value.Value) {
		p.Fail(value.Line, "write one exception for each constant", "value must be one constant")
	}
	if witness := node.Entry("witness"); witness.Value != nil {
		exception.Witness = p.witness(witness)
	}
	if exception.Unbound && (!exception.HasValue || exception.CitesCapture()) {
		p.Fail(node.Entry("unbound").Line, "give it a wire, a value and a quote, or remove unbound",
			"unbound is for the tag of an event that no capture shows")
	}
	if exception.Borrowed != "" && !exception.CitesCapture() {
		p.Fail(entry.Line, "write witness: {capture: FILE}",
			"only a capture can show how frames depart from a borrowed shape")
	}
	return exception
}

// exceptionSubject reads the path, the route or the pin that an exception is for.
func (p *parser) exceptionSubject(exception *Exception, entry doc.Entry) {
	wire := entry.Value.Entry("wire")
	route := entry.Value.Entry("route")
	hasWire := wire.Value != nil
	hasRoute := route.Value != nil
	borrowed := entry.Value.Entry("borrowed")

	switch {
	case borrowed.Value != nil:
		p.Require(entry, "borrowed")
		exception.Borrowed = p.String(borrowed)
		if hasWire || hasRoute || exception.HasValue {
			p.Fail(entry.Line, "give borrowed an exception of its own", "the exception is for two things")
		}
	case hasWire && !hasRoute:
		ref, _ := p.ref(p.String(wire), wire.Line)
		exception.Path = ref.Path
	case hasRoute && !hasWire && !exception.HasValue:
		p.Require(entry, "route")
		if claimed := p.route(route); claimed != nil {
			exception.Route = &claimed.Claimed
		}
	default:
		p.Fail(entry.Line, "give wire, wire with value, route or borrowed", "the exception does not say what it is for")
	}
}

// witness reads the evidence for an exception, which must be of one kind.
func (p *parser) witness(entry doc.Entry) *Witness {
	faultsBefore := len(p.Faults)
	node := p.Object(entry, "file", "quote", "under", "schema", "capture")
	witness := &Witness{
		At:       p.At(entry.Line),
		File:     p.root(node.Entry("file")),
		Schema:   p.root(node.Entry("schema")),
		Quote:    p.String(node.Entry("quote")),
		Under:    p.String(node.Entry("under")),
		Captures: p.Strings(node.Entry("capture")),
	}

	// A quote needs its file. A schema or a capture must be the witness's only key.
	ofOneKind := witness.File != nil && strings.TrimSpace(witness.Quote) != ""
	if witness.Schema != nil || witness.Captures != nil {
		ofOneKind = len(node.Pairs()) == 1
	}
	if !ofOneKind && len(p.Faults) == faultsBefore {
		p.Fail(entry.Line, "write {file: PATH, quote: TEXT}, {schema: ROOT} or {capture: FILE}",
			"the witness is not of one kind")
	}
	return witness
}
