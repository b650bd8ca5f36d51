package adapter

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"evidence/eventmap"
	"evidence/internal/doc"
	"evidence/internal/finding/suggest"
	"evidence/internal/shape"
)

func (p parser) ref(text string, line int) (Ref, bool) {
	path, err := eventmap.ParsePath(text)
	if len(path) > doc.MaxDepth {
		err = fmt.Errorf("it is past the limit of %d levels", doc.MaxDepth)
	}
	if err != nil {
		p.Fail(line, `write it as a.b, choices.0.delta, calls.*.name, dotted\.key or header:Name`, "%q is not a path: %v", text, err)
		return Ref{}, false
	}
	if path.Credential() {
		p.Fail(line, "remove it, and let the caller add credentials to the request", "%s carries a credential, which never goes into a map or a canonical record", path[0].Key)
		return Ref{}, false
	}
	return Ref{path, p.At(line)}, true
}

// wire reads a path of a request, or else of a frame.
func (p parser) wire(text string, line int, request bool) (Ref, bool) {
	ref, ok := p.ref(text, line)
	switch {
	case !ok:
	case request && slices.Contains(ref.Path, eventmap.Step{Key: eventmap.Each}):
		p.Fail(line, "bind the whole array, or one index", "a request's path cannot hold *")
	case !request && Outside(ref.Path):
		p.Fail(line, "", "a frame has no %s", ref.Path[0].Key)
	default:
		return ref, true
	}
	return Ref{}, false
}

// framePath reads a path that leads to one value of a frame.
func (p parser) framePath(e doc.Entry) *Ref {
	text := p.String(e)
	if text == "" {
		return nil
	}
	ref, ok := p.wire(text, e.Line, false)
	if !ok {
		return nil
	}
	if slices.Contains(ref.Path, eventmap.Step{Key: eventmap.Each}) {
		p.Fail(e.Line, "use an index", "%s cannot hold *", e.Key)
	}
	return &ref
}

func (p parser) bindings(event doc.Entry) []*Binding {
	payload, known := p.contract.Payloads[event.Key]
	if !known {
		p.Fail(event.Line, suggest.Hint(event.Key, p.contract.Events), "the canonical contract has no event %q", event.Key)
		return nil
	}
	items := p.Each(event)
	if len(items) == 0 {
		items = []doc.Entry{event}
	}
	var bindings []*Binding
	for _, e := range items {
		faults := len(p.Faults)
		n := p.Object(e, "when", "set", "fields")
		b := &Binding{Type: event.Key, Message: p.message(e, payload, false)}
		for _, c := range p.Pairs(n.Entry("when")) {
			if ref, ok := p.wire(c.Key, c.Line, false); ok {
				b.When = append(b.When, Condition{ref, p.match(c)})
			}
		}
		if b.When == nil && b.Fields == nil && len(p.Faults) == faults {
			p.Fail(e.Line, "give it a when or fields", "the binding of %s could never fire", event.Key)
		}
		p.oneArray(b)
		bindings = append(bindings, b)
	}
	return bindings
}

// oneArray checks that the fields of a binding range over one array, or over
// arrays inside each other.
func (p parser) oneArray(b *Binding) {
	var deepest eventmap.Path
	for _, f := range b.Fields {
		for _, w := range f.Wires {
			each := w.Path
			for len(each) > 0 && each[len(each)-1].Key != eventmap.Each {
				each = each[:len(each)-1]
			}
			if n := min(len(each), len(deepest)); !slices.Equal(each[:n], deepest[:n]) {
				p.Fail(w.At.Line, "write one binding for each array", "%s ranges over another array than %s", w, deepest.String())
			} else if len(each) > len(deepest) {
				deepest = each
			}
		}
	}
}

func (p parser) match(e doc.Entry) eventmap.Match {
	const forms = "write a constant, a list of them, {not: …} or {present: true}; a deeper key goes in the path, as in item.type"
	switch n := e.Value; {
	case n.Is(doc.Map) && len(n.Entries) == 1 && n.Get("not") != nil:
		m := p.match(n.Entry("not"))
		return eventmap.Match{Is: m.Not, Not: m.Is}
	case n.Is(doc.Map) && len(n.Entries) == 1 && n.Get("present").Is(doc.Bool):
		if n.Get("present").True() {
			return eventmap.Match{Not: []any{nil}}
		}
		return eventmap.Match{Is: []any{nil}}
	case n.Is(doc.Map) && len(n.Entries) == 1 && n.Get("present") == nil && suggest.Nearest(n.Entries[0].Key, []string{"not", "present"}, 1) != nil:
		p.Object(e, "not", "present")
	case n.Is(doc.List):
		nested := func(item doc.Entry) bool { return item.Value.Is(doc.List) || item.Value.Is(doc.Map) }
		if len(n.Entries) > 0 && !slices.ContainsFunc(n.Entries, nested) {
			return eventmap.Match{Is: n.Value().([]any)}
		}
		fallthrough
	case n.Is(doc.Map):
		p.Fail(e.Line, forms, "the test on %s cannot be read", e.Key)
	default:
		return eventmap.Match{Is: []any{n.Value()}}
	}
	return eventmap.Match{}
}

func (p parser) message(e doc.Entry, canonical map[string]*shape.Shape, request bool) Message {
	m := Message{At: p.At(e.Line)}
	for _, c := range p.Pairs(e.Value.Entry("set")) {
		if ref, ok := p.wire(c.Key, c.Line, request); ok {
			m.Set = append(m.Set, p.constants(ref.Path, c)...)
		}
	}
	for i, c := range m.Set {
		for _, earlier := range m.Set[:i] {
			if shape.HasPrefix(c.Path, earlier.Path) || shape.HasPrefix(earlier.Path, c.Path) {
				p.Fail(c.At.Line, "keep one of them", "%s overlaps %s, which line %d sets", c.Ref, earlier.Ref, earlier.At.Line)
			}
		}
	}
	for _, f := range p.Pairs(e.Value.Entry("fields")) {
		if inner := f.Value.Pairs(); canonical[f.Key] == nil && len(inner) > 0 && canonical[f.Key+"."+inner[0].Key] != nil {
			p.Fail(f.Line, "write "+f.Key+"."+inner[0].Key+" as one key", "%s is a group of fields", f.Key)
			continue
		} else if canonical[f.Key] == nil {
			p.Fail(f.Line, suggest.Hint(f.Key, slices.Sorted(maps.Keys(canonical))), "the canonical contract has no field %q here", f.Key)
			continue
		}
		field := p.field(f, request)
		for _, earlier := range m.Fields {
			for _, w := range field.Wires {
				if request == (p.def.Role == eventmap.Client) && slices.ContainsFunc(earlier.Wires, func(x Ref) bool { return slices.Equal(x.Path, w.Path) }) {
					p.Fail(w.At.Line, "keep one of them", "%s and %s are both written to %s", earlier.Name, field.Name, w)
				}
			}
		}
		m.Fields = append(m.Fields, field)
	}
	return m
}

// constants splits a nested value into its leaves, since each is a claim.
func (p parser) constants(path eventmap.Path, e doc.Entry) []Constant {
	if len(e.Value.Entries) == 0 {
		return []Constant{{Ref{path, p.At(e.Line)}, e.Value.Value()}}
	}
	var leaves []Constant
	for i, inner := range e.Value.Entries {
		name := inner.Key
		if e.Value.Is(doc.List) {
			name = strconv.Itoa(i)
		} else if name == "" || name == eventmap.Each {
			p.Fail(inner.Line, "", "a constant cannot have the key %q", name)
		}
		leaves = append(leaves, p.constants(path.Child(name), inner)...)
	}
	return leaves
}

func (p parser) field(e doc.Entry, request bool) Field {
	f, wires, faults := Field{Name: e.Key}, e, len(p.Faults)
	if e.Value.Is(doc.Map) {
		n := p.Object(e, "wire", "codec", "strip_prefix", "values")
		wires = n.Entry("wire")
		f.Codec, f.StripPrefix = p.Choice(n.Entry("codec"), "json"), p.String(n.Entry("strip_prefix"))
		for _, v := range p.Pairs(n.Entry("values")) {
			if v.Value.Is(doc.List) || v.Value.Is(doc.Map) || v.Value.Is(doc.Null) {
				p.Fail(v.Line, "write WIRE: CANONICAL", "the value for %s must be one constant", v.Key)
			}
			f.Values = append(f.Values, eventmap.Pair{Wire: v.Key, Canonical: v.Value.Value()})
		}
		if ways := slices.DeleteFunc([]string{"codec", "strip_prefix", "values"}, func(key string) bool { return n.Get(key) == nil }); len(ways) > 1 {
			p.Fail(e.Line, "keep one of them", "%s has %s", e.Key, strings.Join(ways, " and "))
		}
	}
	for _, w := range p.Each(wires) {
		if text := p.String(w); text != "" {
			if ref, ok := p.wire(text, w.Line, request); ok {
				f.Wires = append(f.Wires, ref)
			}
		}
	}
	if f.Wires == nil && len(p.Faults) == faults {
		p.Fail(e.Line, "give it upstream's path, or remove the line", "%s is bound to nothing", e.Key)
	}
	return f
}
