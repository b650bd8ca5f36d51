package python

import (
	"cmp"
	"strings"
)

// routerKind is the class of a framework that holds routes. A router, in this
// package, is any instance of one: an application counts too.
type routerKind string

const (
	notARouter routerKind = ""

	aiohttpApplication routerKind = "aiohttp.Application"
	aiohttpRouteTable  routerKind = "aiohttp.RouteTableDef"
	fastAPIApplication routerKind = "fastapi.FastAPI"
	fastAPIRouter      routerKind = "fastapi.APIRouter"
	flaskApplication   routerKind = "flask.Flask"
	flaskBlueprint     routerKind = "flask.Blueprint"
)

// isApplication reports whether a router of this kind can serve its routes by itself.
func (k routerKind) isApplication() bool {
	return k == aiohttpApplication || k == fastAPIApplication || k == flaskApplication
}

// needsMount reports whether a router of this kind serves nothing until an application includes it.
func (k routerKind) needsMount() bool {
	return k == aiohttpRouteTable || k == fastAPIRouter || k == flaskBlueprint
}

func (k routerKind) isFastAPI() bool {
	return k == fastAPIApplication || k == fastAPIRouter
}

// routerKindOf returns the kind of router that a call makes, or that an annotation names.
func (r *reader) routerKindOf(n *node) routerKind {
	name := cmp.Or(r.calledName(n), r.externalName(n))

	// The modules in between do not matter: aiohttp.web.Application is aiohttp.Application.
	framework, _, _ := strings.Cut(name, ".")
	kind := routerKind(framework + "." + lastPart(name))
	if kind.isApplication() || kind.needsMount() {
		return kind
	}
	return notARouter
}

// traceRouter follows an expression back to the call that made its router, or
// to the annotation of a parameter that receives one. That node is the router's
// identity. It returns nil if the expression leads to neither.
//
//	def make():
//	    return web.Application()
//	class Server:
//	    def start(self):
//	        self.app = make()
//	        self.app.router.add_get("/a", handler)
//
// Here the steps are self.app.router, self.app, make() and web.Application().
func (r *reader) traceRouter(n *node) *node {
	seen := nodeSet{}
	for n != nil && !seen[n] {
		seen[n] = true
		n = unwrap(n)
		if r.routerKindOf(n) != notARouter {
			return n
		}
		n = r.originOf(n)
	}
	return nil
}

// originOf takes one step of traceRouter. It returns nil where there is no step to take.
func (r *reader) originOf(n *node) *node {
	decl := r.resolve(n).decl
	switch {
	case decl != nil && decl.value != nil:
		return decl.value
	case decl != nil:
		return r.unquote(decl.node.Get("type"))
	case n.Is("identifier"):
		return r.applicationOnEveryBranch(n)
	case n.Is("call"):
		if returned := r.returnedBy(r.callee(n)); len(returned) == 1 {
			return returned[0]
		}
	case isSelf(n.Get("object")):
		return r.onlyValueAssignedTo(n)
	case n.Get("attribute").Str() == "router":
		return n.Get("object")
	}
	return nil
}

// applicationOnEveryBranch returns the first value of a variable that has
// several, provided that each of them makes an application. Otherwise it returns nil.
func (r *reader) applicationOnEveryBranch(variable *node) *node {
	bindings := r.reachingBindings(variable)
	if bindings == nil {
		return nil
	}
	for _, b := range bindings {
		if !r.routerKindOf(b.value).isApplication() {
			return nil
		}
	}
	return bindings[0].value
}

// onlyValueAssignedTo returns the one value other than None that a class gives to self.name, or nil.
func (r *reader) onlyValueAssignedTo(attribute *node) *node {
	var values []*node
	walk(r.enclosing(attribute, "class_definition"), func(n *node) bool {
		if n.Is("assignment") && n.Get("left").Str() == attribute.Text {
			if value := n.Get("right"); value != nil && !value.Is("none") {
				values = append(values, value)
			}
		}
		return true
	})

	if len(values) != 1 {
		return nil
	}
	return values[0]
}
