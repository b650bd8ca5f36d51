package command

import (
	"context"
	"fmt"
	"strings"

	"evidence/eventmap"
	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/finding/suggest"
	"evidence/internal/project"
	"evidence/internal/report"
	"evidence/internal/shape"
	"evidence/internal/shape/survey"
)

// ShowRequest selects what to show of a pin.
type ShowRequest struct {
	Pin    string
	Args   []string // a root, then an event's name, "request", or PATH=VALUE tests
	Stream string
	Find   *string // a text to search the names for
}

// Show lists what a pin declares, a root's events, or an event's fields, as the arguments go further down.
func Show(ctx context.Context, p *project.Project, req ShowRequest) (report.Result, error) {
	if req.Find != nil && (len(req.Args) > 0 || survey.Folded(*req.Find) == "") {
		return nil, invalid("--find takes a text with a letter or a digit, and no root").
			Fix("write it as in `evidence show %s --find delta`", req.Pin)
	}
	snapshot, err := loadForReading(ctx, p, req.Pin)
	if err != nil {
		return nil, err
	}
	if req.Find != nil {
		return showFound(snapshot, req.Pin, *req.Find), nil
	}
	if len(req.Args) == 0 {
		return showPin(snapshot, req.Pin), nil
	}

	name, selection := splitRoot(req.Args)
	r, err := resolveRoot(snapshot, req.Pin, name, req.Stream)
	if err != nil {
		return nil, err
	}
	if len(selection) == 0 {
		return showRoot(r, req.Pin), nil
	}

	selected, err := r.narrow(selection)
	if err != nil {
		return nil, err
	}
	return &report.ShowFields{Root: r.name, Selection: selection, Fields: listFields(selected, survey.Nested)}, nil
}

func showPin(snapshot *project.Snapshot, pin string) *report.ShowPin {
	result := &report.ShowPin{Pin: snapshot.Pins[pin].Pin, Schemas: []report.Schema{}, Routes: []report.Route{}}
	index, err := snapshot.Library.Index(pin)
	result.AddError(err)
	for _, declaration := range index.Decls {
		result.Schemas = append(result.Schemas, report.Schema{Root: declaration.Root, Upstream: declaration.At})
	}
	for _, route := range index.Routes {
		streams := append([]string{}, route.Streams()...) // never null in JSON
		result.Routes = append(result.Routes, report.Route{Route: route.String(), Streams: streams, Upstream: route.At})
	}
	return result
}

func showRoot(r root, pin string) *report.ShowRoot {
	result := &report.ShowRoot{Pin: pin, Root: r.name}
	if r.route == nil {
		result.Upstream = r.frames.At()
	} else {
		result.Upstream = r.route.At
		result.Stream = r.stream
	}
	if r.request != nil {
		if request := listFields(r.request, survey.TopLevel); len(request.Fields) > 0 {
			result.Request = request
		}
	}
	if r.frames == nil {
		return result
	}
	result.Events = survey.Events(r.frames)
	if len(result.Events) <= 1 {
		result.FrameType = r.frames.TypeName()
		result.Fields = listFields(r.frames, survey.Nested)
	}
	return result
}

func listFields(s *shape.Shape, depth int) *report.FieldList {
	list := &report.FieldList{Fields: survey.Fields(s, depth)}
	for _, object := range s.Objects() {
		if object.Open {
			list.Open = true
			list.WhyOpen = object.Why
			break
		}
	}
	return list
}

// narrow selects part of a root. The first argument may be an event's name or
// "request". The rest are tests, so that `item item.kind=call` is the event
// item, in those of its variants that hold a call.
func (r root) narrow(args []string) (*shape.Shape, error) {
	events := survey.Events(r.frames)
	var eventNames []string
	for _, event := range events {
		eventNames = append(eventNames, event.Name)
	}

	selected := r.frames
	tests := args
	if part, ok := r.partNamed(args[0], events); ok {
		selected = part
		tests = args[1:]
	}

	for test := range strings.FieldsSeq(strings.Join(tests, " ")) {
		path, value, isTest := parseTest(test)
		if !isTest {
			return nil, finding.New(finding.EventAbsent, "%s has no event %s", r.name, test).
				Fix("%s", suggest.Hint(test, eventNames))
		}
		narrowed := shape.Narrow(selected, path, eventmap.Match{Is: readings(value)})
		if len(narrowed.Alts()) == 0 {
			return nil, finding.New(finding.EventAbsent, "%s has no variant with %s", r.name, test).
				Fix("%s", suggest.Hint(value, constantsAt(selected, path)))
		}
		selected = narrowed
	}
	return selected, nil
}

// partNamed finds one of the listed events, the request, or an event that only a map's
// unmapped list names.
func (r root) partNamed(name string, listed []survey.Event) (*shape.Shape, bool) {
	for _, event := range listed {
		if event.Name == name {
			return event.Shape, true
		}
	}
	if name == "request" && r.request != nil {
		return r.request, true
	}
	for _, event := range shape.Events(r.frames) {
		if event.Name == name {
			return event.Shape, true
		}
	}
	return nil, false
}

// parseTest reads PATH=VALUE.
func parseTest(test string) (path eventmap.Path, value string, ok bool) {
	pathText, value, hasValue := strings.Cut(test, "=")
	path, err := eventmap.ParsePath(pathText)
	return path, value, hasValue && err == nil && len(path) <= doc.MaxDepth
}

// readings is what a typed value may mean. A shell has no types, so true is both the text and the boolean.
func readings(typed string) []any {
	values := []any{typed}
	if node, fault := doc.Parse(".json", []byte(typed)); fault == nil && len(node.Entries) == 0 {
		values = append(values, node.Value())
	}
	return values
}

func constantsAt(s *shape.Shape, path eventmap.Path) []string {
	constants, _ := shape.Lookup(s, path).Shape.Constants()
	var names []string
	for _, constant := range constants {
		names = append(names, fmt.Sprint(constant.V))
	}
	return names
}
