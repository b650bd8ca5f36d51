package adapter

import (
	_ "embed"
	"fmt"
	"slices"

	"evidence/eventmap"
	"evidence/internal/doc"
	"evidence/internal/finding"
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

// The keys of a canonical event.
const (
	typeKey     = "type"
	payloadKey  = "payload"
	runIDKey    = "run_id"
	sequenceKey = "sequence"
)

// EventKeys lists the keys that every canonical event has.
var EventKeys = []string{runIDKey, sequenceKey, typeKey, payloadKey}

// Contract is the canonical side of every adapter: the one request and the one set of
// events that all upstreams are translated to and from.
type Contract struct {
	Roots    map[string]*shape.Shape            // RequestRoot and EventRoot
	Request  map[string]*shape.Shape            // the request's fields, by dotted name
	Events   []string                           // the types of event, in the contract's order
	Payloads map[string]map[string]*shape.Shape // the fields of each event, by type and then key

	Opening     []string // the events that only say that a run has begun
	Terminal    []string // the events that end a run
	Late        []string // the events that may still come after its end
	StreamField string   // the request's field that asks for a reply in pieces, if it has one

	Files []string // those that it was read from

	optIn    []payloadKeyOf
	variants map[string]*shape.Shape // each event, by type
	payloads map[string]*shape.Shape // the payload of each that has one
}

const contractHint = "start from the built-in one: evidence schema canonical"

// ParseContract reads a canonical contract. It is a JSON Schema with the definitions
// Request and Event, in which Event has a type that is one of some constants, and a payload.
// Its references may lead to other files of a folder, which may be nil.
func ParseContract(folder source.Folder, file string, data []byte) (*Contract, error) {
	form, top, err := doc.Open(file, data)
	if err != nil {
		return nil, err
	}
	checkKeywords(form, top.Value)

	// The reader takes its files from a pin, so the contract gets a nameless one of its own.
	pin := source.NewPin("", nil)
	if folder != nil {
		pin = source.NewWorkTree(folder)
	}
	pin.Files[file] = &source.File{Pin: pin, Path: file, Data: data}
	roots, ok := readRoots(form, top, pin)
	form.Faults = append(form.Faults, checkOtherFiles(pin, file)...)
	if !ok {
		return nil, form.Err()
	}

	c := &Contract{
		Roots:    roots,
		Files:    pin.Paths(),
		Request:  map[string]*shape.Shape{},
		Payloads: map[string]map[string]*shape.Shape{},
		variants: map[string]*shape.Shape{},
		payloads: map[string]*shape.Shape{},
	}
	c.addRequestFields(roots[RequestRoot], nil, nil)
	c.addEvents(roots[EventRoot])
	c.readRoles(form, top.Value)
	c.readOptIn(form, top.Value.Entry("x-opt-in"))

	switch {
	case len(c.Events) == 0:
		f := finding.New(finding.InputInvalid, "no variant of Event has a constant type, or an enum of them")
		form.Faults = append(form.Faults, f.In(roots[EventRoot].At()).Fix(contractHint))
	case len(c.Terminal) == 0:
		form.Fail(top.Line, `list them at the top level: "x-terminal": [...]`,
			"the contract does not say which events end a run")
	}
	return c, form.Err()
}

// readRoots reads the contract's two schemas. It reports false if one is missing.
func readRoots(form *doc.Form, top doc.Entry, pin *source.Pin) (map[string]*shape.Shape, bool) {
	reader := schema.New()

	roots := map[string]*shape.Shape{}
	for _, name := range []string{RequestRoot, EventRoot} {
		root, err := reader.Root(pin.Files[form.File], name)
		if err != nil {
			const hint = `if it is in a file of its own, write "$defs": {%q: {"$ref": "../FILE"}}; or ` + contractHint
			form.Fail(top.Line, fmt.Sprintf(hint, name), "the contract has no $defs/%s", name)
			return nil, false
		}
		if fault := root.FirstFault(); fault != nil {
			form.Faults = append(form.Faults, contractFault(*fault))
			return nil, false
		}
		roots[name] = root
	}
	return roots, true
}

// contractFault rewords a reader's finding, which speaks of pins.
func contractFault(fault finding.Finding) finding.Finding {
	f := finding.New(finding.InputInvalid, "%s", fault.Message).In(fault.Upstream)
	if fault.Rule == finding.SourceUnpinned {
		f.Message = "this reference leads to no file of the project"
		f.Hint = "write a path from the file that has the reference"
	}
	return f
}

// addRequestFields names the fields of the part of the request that is at prefix, inside
// the enclosing objects. An object that declares keys is a group, and no field itself. So
//
//	{model_ref: string, generation: {top_p: number, options: object}}
//
// has the fields model_ref, generation.top_p and generation.options.
func (c *Contract) addRequestFields(s *shape.Shape, prefix eventmap.Path, enclosing []*shape.Alt) {
	for _, object := range s.Objects() {
		inside := append(slices.Clip(enclosing), object)
		for _, field := range object.Fields {
			path := prefix.Child(field.Name)
			if isGroup(field.Shape, inside) {
				c.addRequestFields(field.Shape, path, inside)
			} else {
				c.Request[path.String()] = field.Shape
			}
		}
	}
}

// isGroup reports whether a shape is a single object that declares keys. An object inside
// itself is no group, since its names would never end.
func isGroup(s *shape.Shape, enclosing []*shape.Alt) bool {
	objects := s.Objects()
	if s.TypeName() != string(shape.Object) || len(objects) != 1 {
		return false
	}
	return objects[0].Fields != nil && !slices.Contains(enclosing, objects[0])
}

// addEvents adds an event for each constant that the root allows as a type.
func (c *Contract) addEvents(root *shape.Shape) {
	typePath := eventmap.Keys(typeKey)
	types, _ := shape.Lookup(root, typePath).Shape.Constants()
	for _, eventType := range types {
		name, _ := eventType.V.(string)
		event := shape.Narrow(root, typePath, eventmap.Match{Is: []any{eventType.V}})
		event = shape.Intersection(append([]*shape.Shape{event}, branchesFor(root, name)...)...)
		c.Events = append(c.Events, name)
		c.variants[name] = event
		if payload := shape.Lookup(event, eventmap.Keys(payloadKey)); payload.Declared() {
			c.payloads[name] = payload.Shape
		}
		c.Payloads[name] = payloadFields(c.payloads[name])
	}
}

// branchesFor lists the then or the else that holds for one type of event, of each if that tests the type alone.
func branchesFor(s *shape.Shape, eventType string) (branches []*shape.Shape) {
	isOtherField := func(field shape.Field) bool { return field.Name != typeKey }
	for _, condition := range s.Constraints() {
		tested := condition.Subject.Objects()
		if condition.Keyword != shape.If || len(tested) != 1 || slices.ContainsFunc(tested[0].Fields, isOtherField) {
			continue
		}
		branch := condition.Then
		if (shape.Judge{}).Validate(condition.Subject, map[string]any{typeKey: eventType}).Verdict() == shape.No {
			branch = condition.Else
		}
		branches = slices.Concat(branches, []*shape.Shape{branch}, branchesFor(branch, eventType))
	}
	return branches
}

// payloadFields is the fields of an event's payload, by key. It is never nil.
func payloadFields(payload *shape.Shape) map[string]*shape.Shape {
	fields := map[string]*shape.Shape{}
	for _, object := range payload.Objects() {
		for _, field := range object.Fields {
			fields[field.Name] = field.Shape
		}
	}
	return fields
}

// Summary is the whole contract, in the form that a map holds.
func (c *Contract) Summary() eventmap.Contract {
	summary := eventmap.Contract{
		Request:     typeNames(c.Request),
		Events:      map[string]map[string]string{},
		Terminal:    c.Terminal,
		Late:        c.Late,
		Opening:     c.Opening,
		StreamField: c.StreamField,
	}
	for name, payload := range c.Payloads {
		summary.Events[name] = typeNames(payload)
	}
	return summary
}

func typeNames(fields map[string]*shape.Shape) map[string]string {
	names := map[string]string{}
	for name, field := range fields {
		names[name] = field.TypeName()
	}
	return names
}
