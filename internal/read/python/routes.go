package python

import (
	"cmp"
	"regexp"
	"strings"

	"evidence/internal/finding"
	"evidence/internal/shape"
)

// registration is one call, or one row of a table, that adds a route. A node that adds none gives the zero value.
type registration struct {
	at      *node
	path    *node
	methods []string
	router  *node  // where its application or router was made; nil if that is not known
	handler *node  // its function, for FastAPI only
	doubt   string // if the whole path may be longer than can be seen, the reason to give
}

// routes lists the routes that a module registers.
//
//	router = APIRouter(prefix="/pets")
//	@router.post("/{id:int}")
//	def update(id: int, pet: Pet): ...
//	app.include_router(router, prefix="/v1")
//
// The decorator is a registration. Its receiver is traced to the call that made
// the router, and each mount of that router in the pin gives a prefix. The
// result is POST /v1/pets/{id}, with Pet as its request.
func (r *reader) routes(module *scope) []shape.Route {
	var sound, faulty []shape.Route
	walk(module.node, func(n *node) bool {
		for _, route := range r.routesAt(n) {
			if route.Fault == nil {
				sound = append(sound, route)
			} else {
				faulty = append(faulty, route)
			}
		}
		return true
	})

	// A lookup takes the first that matches, which should be a sound one if there is any.
	return append(sound, faulty...)
}

// routesAt returns the routes that one node registers: one for each of its methods, under each of its prefixes.
func (r *reader) routesAt(n *node) []shape.Route {
	var reg registration
	switch n.Kind {
	case "call":
		reg = r.callRegistration(n)
	case "tuple":
		reg = r.rowRegistration(n)
	}

	path, isConstant := r.constantString(reg.path)
	if !isConstant || reg.methods == nil {
		return nil
	}

	var routes []shape.Route
	for _, p := range r.prefixesOf(reg.router, nodeSet{}) {
		wholePath := p.text + path
		if !looksLikePath(wholePath) {
			continue
		}

		route := shape.Route{Path: plainParameters(wholePath), At: r.at(reg.at), Request: r.requestBody(reg.handler)}
		route.Fault = r.routeFault(route, reg, p)
		for _, method := range reg.methods {
			route.Method = method
			routes = append(routes, route)
		}
	}
	return routes
}

// routeFault returns why a route cannot be relied on, or nil.
func (r *reader) routeFault(route shape.Route, reg registration, p prefix) *finding.Finding {
	if reg.at.Broken {
		return r.syntaxError(reg.at)
	}

	doubt := cmp.Or(reg.doubt, p.doubt)
	if doubt == "" {
		return nil
	}
	fault := finding.New(finding.RouteAbsent, "the whole path of %s is not known: %s", route.Path, doubt).
		From(route.At).
		Fix("pin the file that mounts it, or give the route an exception with a quote")
	return &fault
}

func looksLikePath(text string) bool {
	return strings.HasPrefix(text, "/") && !strings.ContainsAny(text, " \t\r\n")
}

var (
	// bracedParameter matches FastAPI's {id:path} and aiohttp's {id:[0-9]{2}}.
	bracedParameter = regexp.MustCompile(`\{(\w+):(?:[^{}]|\{[^{}]*\})*\}`)
	// angledParameter matches Flask's <id> and <int:id>.
	angledParameter = regexp.MustCompile(`<(?:[^<>:]+:)?(\w+)>`)
)

// plainParameters writes each parameter of a path as {name}, without its type or its pattern.
func plainParameters(path string) string {
	path = bracedParameter.ReplaceAllString(path, "{$1}")
	return angledParameter.ReplaceAllString(path, "{$1}")
}

var httpMethods = setOf("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")

// httpMethod returns the HTTP method that a word names, in any letter case.
func httpMethod(word string) (string, bool) {
	method := strings.ToUpper(word)
	return method, httpMethods[method]
}

// methodsIn returns the HTTP methods that a string, or a list of strings, names.
func (r *reader) methodsIn(n *node) []string {
	items := []*node{n}
	if list := r.dereference(n); isOneOf(list, "list", "tuple", "set") {
		items = list.Parts()
	}

	var methods []string
	for _, item := range items {
		text, _ := r.constantString(item)
		if method, ok := httpMethod(text); ok {
			methods = append(methods, method)
		} else if text == "*" {
			methods = append(methods, "GET", "POST", "PUT", "PATCH", "DELETE")
		}
	}
	return methods
}
