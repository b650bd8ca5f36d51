package adapter

import (
	_ "embed"
	"maps"
	"slices"

	"evidence/eventmap"
	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/finding/suggest"
	"evidence/internal/read/schema"
	"evidence/internal/read/source"
	"evidence/internal/shape"
)

// BuiltIn is the canonical contract of a project that has none of its own.
//
//go:embed canonical.json
var BuiltIn []byte

// The names of a contract's two schemas.
const (
	RequestRoot = "Request"
	EventRoot   = "Event"
)

// Contract is the canonical side of every adapter.
type Contract struct {
	Roots          map[string]*shape.Shape            // RequestRoot and EventRoot
	Request        map[string]*shape.Shape            // by dotted name
	Events         []string                           // in the contract's order
	Payloads       map[string]map[string]*shape.Shape // by event, then key
	Terminal, Late []string
}

const contractHint = "start from the built-in one: evidence schema canonical"

// ParseContract reads a canonical contract.
func ParseContract(file string, data []byte) (*Contract, error) {
	form, top, err := doc.Open(file, data)
	if err != nil {
		return nil, err
	}
	c := &Contract{Roots: map[string]*shape.Shape{}, Request: map[string]*shape.Shape{}, Payloads: map[string]map[string]*shape.Shape{}}
	f, reader := source.NewPin("", map[string][]byte{file: data}).Files[file], schema.New()
	for _, name := range []string{RequestRoot, EventRoot} {
		root, err := reader.Root(f, name)
		if err != nil {
			form.Fail(top.Line, contractHint, "the contract has no $defs/%s", name)
			return nil, form.Err()
		}
		c.Roots[name] = root
		if fault := root.FirstFault(); fault != nil {
			form.Fail(fault.Upstream.Line, "keep the contract in one file", "%s", fault.Message)
		}
	}
	c.gather(c.Roots[RequestRoot], nil, nil)
	types, _ := shape.Lookup(c.Roots[EventRoot], eventmap.Keys("type")).Shape.Constants()
	for _, t := range types {
		name, _ := t.V.(string)
		event := shape.Narrow(c.Roots[EventRoot], eventmap.Keys("type"), eventmap.Match{Is: []any{t.V}})
		c.Events, c.Payloads[name] = append(c.Events, name), map[string]*shape.Shape{}
		if payload := shape.Lookup(event, eventmap.Keys("payload")); payload.Declared() {
			for _, a := range payload.Shape.Objects() {
				for _, field := range a.Fields {
					c.Payloads[name][field.Name] = field.Shape
				}
			}
		}
	}
	c.Terminal = c.marked(form, top.Value.Entry("x-terminal"), "completed", "cancelled", "failed")
	c.Late = c.marked(form, top.Value.Entry("x-late"), "usage")
	if len(c.Events) == 0 {
		form.Fail(c.Roots[EventRoot].At().Line, contractHint, "no variant of Event has a constant type")
	} else if len(c.Terminal) == 0 {
		form.Fail(top.Line, `list them at the top level: "x-terminal": [...]`, "the contract does not say which events end a run")
	}
	return c, form.Err()
}

// gather names a request's leaves. An object that declares keys is a group of
// fields; one that holds itself is a leaf.
func (c *Contract) gather(s *shape.Shape, prefix eventmap.Path, within []*shape.Alt) {
	for _, a := range s.Objects() {
		for _, f := range a.Fields {
			path, inner := prefix.Child(f.Name), f.Shape.Objects()
			if f.Shape.TypeName() == "object" && len(inner) == 1 && inner[0].Fields != nil && inner[0] != a && !slices.Contains(within, inner[0]) {
				c.gather(f.Shape, path, append(slices.Clip(within), a))
			} else {
				c.Request[path.String()] = f.Shape
			}
		}
	}
}

// marked reads a list of event types, or else takes those of the usual ones that exist.
func (c *Contract) marked(form *doc.Form, e doc.Entry, usual ...string) []string {
	if e.Value == nil {
		return slices.DeleteFunc(usual, func(name string) bool { return c.Payloads[name] == nil })
	}
	names := form.Strings(e)
	for _, name := range names {
		if c.Payloads[name] == nil {
			form.Fail(e.Line, suggest.Hint(name, c.Events), "%s names %q, which is no event", e.Key, name)
		}
	}
	return names
}

// Summary is the contract as a map holds it.
func (c *Contract) Summary() eventmap.Contract {
	types := func(fields map[string]*shape.Shape) map[string]string {
		names := map[string]string{}
		for name, s := range fields {
			names[name] = s.TypeName()
		}
		return names
	}
	summary := eventmap.Contract{Request: types(c.Request), Events: map[string]map[string]string{}, Terminal: c.Terminal, Late: c.Late}
	for name, payload := range c.Payloads {
		summary.Events[name] = types(payload)
	}
	return summary
}

// surface binds the contract to itself.
func (c *Contract) surface(name string, at finding.Place) *Surface {
	s := &Surface{
		Name: name, At: at, Stream: eventmap.JSONL, Request: &Message{At: at},
		RequestSchema: []Schema{{Root: Root{Name: RequestRoot, At: at}}},
		EventSchema:   []Schema{{Root: Root{Name: EventRoot, At: at}}},
		RunID:         &Ref{eventmap.Keys("run_id"), at}, Sequence: &Ref{eventmap.Keys("sequence"), at},
	}
	for _, field := range slices.Sorted(maps.Keys(c.Request)) {
		if path, err := eventmap.ParsePath(field); err == nil {
			s.Request.Fields = append(s.Request.Fields, Field{Name: field, Wires: []Ref{{path, at}}})
		}
	}
	for _, event := range c.Events {
		b := &Binding{Type: event, When: []Condition{{Ref{eventmap.Keys("type"), at}, eventmap.Match{Is: []any{event}}}}}
		b.At, b.Set = at, []Constant{{Ref{eventmap.Keys("payload"), at}, map[string]any{}}}
		for _, key := range slices.Sorted(maps.Keys(c.Payloads[event])) {
			b.Fields = append(b.Fields, Field{Name: key, Wires: []Ref{{eventmap.Keys("payload", key), at}}})
		}
		s.Events = append(s.Events, b)
	}
	return s
}
