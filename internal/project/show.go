package project

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/finding/phrase"
	"evidence/internal/finding/suggest"
	"evidence/internal/report"
	"evidence/internal/shape"
	"evidence/internal/shape/survey"
)

// ShowRequest selects what to show of a pin.
type ShowRequest struct {
	Pin    string
	Args   []string // a root, then an event's name, "request", or PATH=VALUE tests
	Stream string
}

// showDepth is how many steps of a path are listed.
const showDepth = 8

// root is a route or a declaration, resolved.
type root struct {
	name            string
	route           *shape.Route
	stream          string
	request, frames *shape.Shape
}

// onePin loads a pin for a command that only looks at it.
func (p *Project) onePin(ctx context.Context, name string) (*snapshot, error) {
	if _, err := p.pin(name); err != nil {
		return nil, err
	}
	// A source file's imports resolve as they do for the pin's adapters.
	names, imports := []string{name}, map[string]string{}
	defs, _ := p.definitions(p.users(name)) // a definition's faults do not keep its pin from being looked at
	for _, d := range defs {
		maps.Copy(imports, d.Imports)
	}
	names = slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(names, maps.Values(imports)))))
	s, found := p.snapshot(ctx, names, asCommitted)
	s.library = s.library.With(imports)
	return s, found.Err()
}

// splitRoot takes the root from the front of some arguments. A route may come as two.
func splitRoot(args []string) (string, []string) {
	if len(args) > 1 {
		if _, isRoute := shape.ParseRoute(args[0] + " " + args[1]); isRoute {
			return args[0] + " " + args[1], args[2:]
		}
	}
	return args[0], args[1:]
}

func (s *snapshot) root(pin, name, stream string) (root, error) {
	want, isRoute := shape.ParseRoute(name)
	if strings.HasPrefix(name, "/") {
		want, isRoute = shape.Route{Method: "POST", Path: name}, true
	}
	if !isRoute {
		frames, err := s.library.Root(pin, name)
		return root{name: name, stream: cmp.Or(stream, eventmap.JSON), frames: frames}, err
	}
	route, err := s.library.Route(pin, want)
	if err != nil {
		return root{}, err
	}
	r := root{name: route.String(), route: &route, request: route.Request, stream: cmp.Or(append(append([]string{stream}, route.Streams()...), eventmap.JSON)...)}
	var declared bool
	if r.frames, declared = route.Reply(r.stream); !declared && route.Streams() != nil {
		return r, finding.New(finding.RouteAbsent, "%s declares no %s reply", route, r.stream).From(route.At).Fix("it replies with %s", strings.Join(route.Streams(), " or "))
	}
	for _, side := range []*shape.Shape{r.request, r.frames} {
		if fault := side.Fault(); fault != nil {
			return r, *fault
		}
	}
	return r, nil
}

// Show lists what a pin declares, a root's events, or an event's fields.
func (p *Project) Show(ctx context.Context, req ShowRequest) (*report.Result, error) {
	s, err := p.onePin(ctx, req.Pin)
	if err != nil {
		return nil, err
	}
	r := &report.Result{}
	if len(req.Args) == 0 {
		showPin(r, s, req.Pin)
		return r, nil
	}
	name, tests := splitRoot(req.Args)
	root, err := s.root(req.Pin, name, req.Stream)
	if err != nil {
		return nil, err
	}
	if len(tests) == 0 {
		showRoot(r, root, req.Pin)
		return r, nil
	}
	selected, err := root.narrow(tests)
	if err != nil {
		return nil, err
	}
	r.Say("%s, %s", root.name, strings.Join(tests, " "))
	showFields(r, "fields", selected, showDepth)
	return r, nil
}

func lineOf(at shape.Place) string { return fmt.Sprintf("%s:%d", at.File, at.Line) }

func showPin(r *report.Result, s *snapshot, name string) {
	pin := s.pins[name]
	index, err := s.library.Index(name)
	r.Fail(err)
	r.Say("%s is %s at %s", name, pin.Source(), pin.Short())
	section := func(title string, rows [][]string) {
		if rows != nil {
			r.Lines = append(append(r.Lines, "", title), report.Table("  ", rows)...)
		}
	}
	var fileRows, schemaRows, routeRows [][]string
	schemas, routes := []map[string]any{}, []map[string]any{}
	for _, f := range pin.Files {
		fileRows = append(fileRows, []string{f.Path})
	}
	for _, d := range index.Decls {
		schemaRows, schemas = append(schemaRows, []string{d.Root, lineOf(d.At)}), append(schemas, map[string]any{"root": d.Root, "upstream": d.At})
	}
	for _, route := range index.Routes {
		routeRows = append(routeRows, []string{route.String(), strings.Join(route.Streams(), ", "), lineOf(route.At)})
		routes = append(routes, map[string]any{"route": route.String(), "streams": append([]string{}, route.Streams()...), "upstream": route.At})
	}
	section("files", fileRows)
	section("schemas", schemaRows)
	section("routes", routeRows)
	r.Set("pin", pin.Pin)
	r.Set("schemas", schemas)
	r.Set("routes", routes)
	if len(schemas)+len(routes) > 0 {
		r.Close("")
		r.Close("next: evidence show %s ROOT, where ROOT is a route in quotes or a schema", name)
	}
}

func showRoot(r *report.Result, root root, pin string) {
	again := "evidence show " + pin + " " + phrase.ShellWord(root.name)
	r.Set("root", root.name)
	if root.route == nil {
		r.Say("%s  %s", root.name, lineOf(root.frames.At()))
	} else {
		r.Say("%s  %s  stream: %s", root.name, lineOf(root.route.At), root.stream)
		r.Set("stream", root.stream)
	}
	if root.request != nil && len(survey.Fields(root.request, 1)) > 0 {
		r.Lines = append(r.Lines, "", "request (the nested fields: "+again+" request)")
		showFields(r, "request", root.request, 1)
	}
	if root.frames == nil {
		r.Lines = append(r.Lines, "", "the route declares no shape for its replies")
		return
	}
	events := survey.Events(root.frames)
	r.Set("events", events)
	if len(events) <= 1 {
		r.Lines = append(r.Lines, "", "one kind of frame: "+root.frames.TypeName())
		showFields(r, "fields", root.frames, showDepth)
		return
	}
	r.Lines = append(r.Lines, "", "events (the fields of one: "+again+" EVENT)")
	var rows [][]string
	for _, e := range events {
		row := []string{e.Name, lineOf(e.Upstream), e.Test()}
		if e.Open != "" {
			row = append(row, "open: "+e.Open)
		}
		rows = append(rows, row)
	}
	r.Lines = append(r.Lines, report.Table("  ", rows)...)
}

func showFields(r *report.Result, key string, s *shape.Shape, depth int) {
	fields := survey.Fields(s, depth)
	var rows [][]string
	example := ""
	for _, f := range fields {
		if rows = append(rows, []string{f.Wire, f.Kind(), lineOf(f.Upstream), f.Remark()}); f.Variants != nil {
			example = cmp.Or(example, f.Variants[0])
		}
	}
	r.Lines = append(r.Lines, report.Table("  ", rows)...)
	for _, a := range s.Objects() {
		if a.Open {
			r.Say("  and perhaps more: %s", a.Why)
			break
		}
	}
	if example != "" && depth > 1 {
		r.Close("to open one variant, add a test such as %s", phrase.ShellWord(example))
	}
	r.Set(key, fields)
}

// narrow selects the request, an event by its name, and variants by PATH=VALUE.
func (r root) narrow(args []string) (*shape.Shape, error) {
	s := r.frames
	events := survey.Events(s)
	var names []string
	for _, e := range events {
		names = append(names, e.Name)
	}
	if i := slices.Index(names, args[0]); i >= 0 {
		s, args = events[i].Shape, args[1:]
	} else if args[0] == "request" && r.request != nil {
		s, args = r.request, args[1:]
	}
	for test := range strings.FieldsSeq(strings.Join(args, " ")) {
		wire, text, isTest := strings.Cut(test, "=")
		path, err := eventmap.ParsePath(wire)
		if !isTest || err != nil || len(path) > doc.MaxDepth {
			return nil, finding.New(finding.EventAbsent, "%s has no event %s", r.name, test).Fix("%s", suggest.Hint(test, names))
		}
		values := []any{text}
		if n, fault := doc.Parse(".json", []byte(text)); fault == nil && len(n.Entries) == 0 {
			values = append(values, n.Value())
		}
		narrowed := shape.Narrow(s, path, eventmap.Match{Is: values})
		if len(narrowed.Alts()) == 0 {
			var choices []string
			constants, _ := shape.Lookup(s, path).Shape.Constants()
			for _, v := range constants {
				choices = append(choices, fmt.Sprint(v.V))
			}
			return nil, finding.New(finding.EventAbsent, "%s has no variant with %s", r.name, test).Fix("%s", suggest.Hint(text, choices))
		}
		s = narrowed
	}
	return s, nil
}
