package adapter

import (
	"evidence/eventmap"
	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/ledger"
)

// parser reads one definition. After a fault it goes on with what it could read, so
// that one run reports them all.
//
// A check that something is missing runs only if its part of the file had no other
// fault. A misspelt key is then reported once, and not again as absent.
type parser struct {
	*doc.Form
	def        *Definition
	contract   *Contract
	surfacePin string   // the pin of the surface that is being read
	namedPins  []string // those that the surface has named so far
}

// Parse reads the definition of the named adapter, and reports all its faults at once.
func Parse(name, file string, data []byte, contract *Contract) (*Definition, error) {
	form, top, err := doc.Open(file, data)
	if err != nil {
		return nil, err
	}
	def := &Definition{
		Name:      name,
		At:        form.At(top.Line),
		Pin:       name,
		Role:      eventmap.Client,
		otherPins: map[string]finding.Place{},
	}
	p := &parser{Form: form, def: def, contract: contract}
	p.definition(top)
	return def, p.Err()
}

// definition reads the whole file into p.def.
func (p *parser) definition(top doc.Entry) {
	const firstLine = 1 // the adapter's name is the file's, and has no line of its own
	p.checkName(p.def.Name, firstLine, "an adapter")

	node := p.Object(top,
		"pin", "own_pins", "role", "extensions", "imports", "allow_unproven", "opt_in", "error_codes", "surfaces")
	p.def.OptsIn = p.Bool(node.Entry("opt_in"))
	p.def.ErrorCodes = p.errorCodes(node.Entry("error_codes"))
	if pin := p.String(node.Entry("pin")); pin != "" {
		p.def.Pin = pin
		p.def.At = p.At(node.Entry("pin").Line)
	}
	if role := p.Choice(node.Entry("role"), eventmap.Client, eventmap.Server); role != "" {
		p.def.Role = role
	}
	if p.def.Pin == ledger.NoPin {
		p.canonicalDefinition(node)
		return
	}

	p.def.AllowUnproven = p.Bool(node.Entry("allow_unproven"))
	for _, item := range p.Each(node.Entry("extensions")) {
		if ref, ok := p.ref(p.String(item), item.Line); ok {
			p.def.Extensions = append(p.def.Extensions, ref)
		}
	}
	for _, item := range p.Each(node.Entry("own_pins")) {
		pin := p.String(item)
		p.def.ownPins = append(p.def.ownPins, pin)
		p.notePin(pin, item.Line)
	}
	p.def.Imports = p.imports(node.Entry("imports"))
	for _, entry := range p.Pairs(node.Entry("surfaces")) {
		p.def.Surfaces = append(p.def.Surfaces, p.surface(entry))
	}

	if len(p.def.Surfaces) == 0 && len(p.Faults) == 0 {
		p.Fail(top.Line, "start one with `evidence draft`", "the definition has no surfaces")
	}
}

// canonicalDefinition reads the rest of a definition with pin: none. It can say no more
// of its surfaces than their names, since each is the canonical contract itself.
func (p *parser) canonicalDefinition(node *doc.Node) {
	p.def.Pin = ""
	for _, key := range []string{"own_pins", "extensions", "imports", "allow_unproven"} {
		if entry := node.Entry(key); entry.Value != nil {
			p.Fail(entry.Line, "remove it", "%s has no meaning with pin: none", key)
		}
	}

	surfaces := p.Pairs(node.Entry("surfaces"))
	if len(surfaces) == 0 {
		surfaces = []doc.Entry{{Key: "canonical", Line: p.def.At.Line}}
	}
	for _, entry := range surfaces {
		p.checkName(entry.Key, entry.Line, "a surface")
		surface := p.Object(entry, "stream")
		p.Choice(surface.Entry("stream"), eventmap.JSONL)
		p.def.Surfaces = append(p.def.Surfaces, p.contract.surface(entry.Key, p.At(entry.Line), p.def.OptsIn))
	}
}

// imports reads which pin holds each package. It returns nil if there are none.
func (p *parser) imports(entry doc.Entry) map[string]string {
	pairs := p.Pairs(entry)
	if len(pairs) == 0 {
		return nil
	}
	pins := map[string]string{}
	for _, pair := range pairs {
		pin := p.String(pair)
		pins[pair.Key] = pin
		p.notePin(pin, pair.Line)
	}
	return pins
}

func (p *parser) checkName(name string, line int, what string) {
	if !ledger.ValidName(name) {
		p.Fail(line, ledger.NameRule, "%q cannot be the name of %s", name, what)
	}
}

// notePin records that the definition needs a pin, with the first line that names it.
func (p *parser) notePin(pin string, line int) {
	p.namedPins = append(p.namedPins, pin)
	if _, known := p.def.otherPins[pin]; !known && pin != p.def.Pin {
		p.def.otherPins[pin] = p.At(line)
	}
}

// isCollection reports whether a node is a list or a mapping, and so is no single constant.
func isCollection(node *doc.Node) bool {
	return node.Is(doc.List) || node.Is(doc.Map)
}
