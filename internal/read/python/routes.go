package python

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"evidence/internal/finding"
	"evidence/internal/shape"
)

var verbs = set("GET POST PUT PATCH DELETE HEAD OPTIONS")

// registration is one call or row that adds a route.
type registration struct {
	at, path *node
	methods  []string
	owner    *node // the call that made its application or router, if that is known
	handler  *node // the function, for FastAPI
	doubt    string
}

func (r *reader) routes(m *scope) []shape.Route {
	var routes []shape.Route
	walk(m.node, func(n *node) bool {
		var g registration
		if n.Is("call") {
			g = r.registration(n)
		} else if n.Is("tuple") {
			g = r.row(n)
		}
		if path, ok := r.text(g.path); ok && g.methods != nil {
			routes = append(routes, r.expand(g, path)...)
		}
		return true
	})
	// A lookup takes the first that matches, which should be a sound one if there is any.
	slices.SortStableFunc(routes, func(a, b shape.Route) int {
		rank := map[bool]int{true: 1}
		return rank[a.Fault != nil] - rank[b.Fault != nil]
	})
	return routes
}

var (
	angled = regexp.MustCompile(`<(?:[^<>:]+:)?(\w+)>`)
	braced = regexp.MustCompile(`\{(\w+):(?:[^{}]|\{[^{}]*\})*\}`)
)

func (r *reader) expand(g registration, path string) []shape.Route {
	var routes []shape.Route
	for _, p := range r.prefixes(g.owner, map[*node]bool{}) {
		whole := p.text + path
		if !strings.HasPrefix(whole, "/") || strings.ContainsAny(whole, " \t\r\n") {
			continue
		}
		route := shape.Route{Path: angled.ReplaceAllString(braced.ReplaceAllString(whole, "{$1}"), "{$1}"), At: r.at(g.at), Request: r.body(g.handler)}
		if doubt := cmp.Or(g.doubt, p.doubt); g.at.Broken {
			route.Fault = r.unreadable(g.at)
		} else if doubt != "" {
			fault := finding.New(finding.RouteAbsent, "the whole path of %s is not known: %s", route.Path, doubt).
				From(route.At).Fix("pin the file that mounts it, or give the route an exception with a quote")
			route.Fault = &fault
		}
		for _, route.Method = range g.methods {
			routes = append(routes, route)
		}
	}
	return routes
}

// methodsIn is the HTTP methods that a string, or a list of strings, names.
func (r *reader) methodsIn(n *node) []string {
	items := []*node{n}
	if list := r.held(n); is(list, "list", "tuple", "set") {
		items = list.Parts()
	}
	var methods []string
	for _, item := range items {
		if text, _ := r.text(item); verbs[strings.ToUpper(text)] {
			methods = append(methods, strings.ToUpper(text))
		} else if text == "*" {
			methods = append(methods, "GET", "POST", "PUT", "PATCH", "DELETE")
		}
	}
	return methods
}

func (r *reader) registration(call *node) registration {
	receiver, name := method(call)
	args, decorates := argumentsOf(call), r.parent(call).Is("decorator")
	if function, ok := strings.CutPrefix(r.called(call), "aiohttp.web."); ok {
		g := r.aiohttp(call, function, args)
		g.owner, g.doubt = r.tableOwner(call)
		return g
	}
	if function, ok := strings.CutPrefix(name, "add_"); ok && (function == "route" || verbs[strings.ToUpper(function)]) && len(args.plain)+len(args.named) > 1 {
		g := r.aiohttp(call, function, args)
		if g.owner = r.owner(receiver); g.owner == nil && receiver.Get("attribute").Str() != "router" && receiver.Str() != "router" {
			return registration{}
		} else if g.owner == nil {
			g.doubt = r.subapplications(call)
		}
		return g
	}
	if !decorates && name != "add_api_route" && name != "add_url_rule" {
		return registration{}
	}
	g := registration{at: call, owner: r.owner(receiver), path: cmp.Or(args.get(0, "path"), args.named["rule"])}
	switch kind := r.kind(g.owner); {
	case kind == "":
		return registration{}
	case kind == "aiohttp.RouteTableDef":
		owner := g.owner
		g = r.aiohttp(call, name, args)
		g.owner, g.doubt = r.tableOwner(owner)
		return g
	case !strings.HasPrefix(kind, "fastapi."), name == "route":
	case decorates:
		g.handler = r.parent(r.parent(call)).Get("definition")
	default:
		if b := r.resolve(args.get(1, "endpoint"), trail{}).decl; b != nil {
			g.handler = b.node
		}
	}
	switch {
	case verbs[strings.ToUpper(name)]:
		g.methods = []string{strings.ToUpper(name)}
	case !slices.Contains([]string{"route", "api_route", "add_api_route", "add_url_rule"}, name), args.spread:
	case args.named["methods"] != nil:
		g.methods = r.methodsIn(args.named["methods"])
	case decorates || !r.held(args.get(2, "view_func")).Is("call"): // a class's view brings its own methods
		g.methods = []string{"GET"}
	}
	return g
}

func (r *reader) aiohttp(call *node, function string, args arguments) registration {
	if function == "route" {
		return registration{at: call, methods: r.methodsIn(args.get(0, "method")), path: args.get(1, "path")}
	}
	if verb := strings.ToUpper(function); verbs[verb] {
		return registration{at: call, methods: []string{verb}, path: args.get(0, "path")}
	}
	return registration{}
}

// row reads ("POST", "/path", handler) in a table.
func (r *reader) row(n *node) registration {
	cells, table := n.Parts(), r.parent(n)
	receiver, name := method(r.parent(table))
	appended := name == "append" && table.Is("argument_list")
	if len(cells) < 3 || !appended && !is(table, "list", "tuple", "set") || !is(cells[2], "identifier", "attribute", "lambda", "call") {
		return registration{}
	}
	if slices.ContainsFunc(r.value(cells[2]), func(a *shape.Alt) bool { return !a.Vague() }) {
		return registration{} // data, where a handler should be
	}
	g := registration{at: n, methods: r.methodsIn(cells[0]), path: cells[1]}
	places := r.places(table)
	if appended && receiver.Is("identifier") {
		for _, b := range r.reaching(receiver) {
			places = append(places, r.uses(b)...)
		}
	}
	for _, place := range places {
		loop := r.parent(place)
		if !is(loop, "for_statement", "for_in_clause") || place.Field != "right" {
			continue
		}
		b := r.boundAt(loop.Get("left"), nth(loop.Get("left").Parts(), 1))
		if b == nil {
			continue
		}
		uses := r.uses(b)
		if i := slices.IndexFunc(uses, func(use *node) bool { return is(r.parent(use), "argument_list", "keyword_argument") }); i >= 0 {
			receiver, _ := method(r.parent(r.parent(uses[i])))
			g.owner = r.owner(receiver)
		} else if uses != nil {
			g.doubt = "the loop over its table changes the path"
		}
	}
	return g
}

// places is an expression, with the uses of the variable that it is assigned to.
func (r *reader) places(n *node) []*node {
	if b := r.storedIn(n); b != nil {
		return r.uses(b)
	}
	return []*node{n}
}

// body is the model that FastAPI reads from a handler's request, or nil.
func (r *reader) body(handler *node) *shape.Shape {
	var models []*shape.Shape
	for _, p := range handler.Get("parameters").Parts() {
		marks, notes := r.wrappers(p.Get("type"))
		source := ""
		for _, note := range append(notes, p.Get("value")) {
			if name := r.called(note); strings.HasPrefix(name, "fastapi.") {
				if source = name[strings.LastIndex(name, ".")+1:]; argumentsOf(note).named["embed"].Is("true") {
					return nil
				}
			}
		}
		for mark := range marks {
			if strings.HasPrefix(mark, "fastapi.") || strings.HasPrefix(mark, "starlette.") {
				source = mark
			}
		}
		s := r.typeOf(p.Get("type"))
		if s != nil && (source == "Body" || source == "" && (len(s.Objects()) > 0 || s.Takes(shape.Array))) {
			models = append(models, s)
		}
	}
	if len(models) != 1 {
		return nil // several are each put under a key, and one of unknown type may or may not count
	}
	return models[0]
}
