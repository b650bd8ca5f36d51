package python

import (
	"cmp"
	"strings"
)

// callRegistration reads a call that may add a route. It knows these forms:
//
//	web.get("/a", handler)               # aiohttp, for add_routes
//	app.router.add_get("/a", handler)    # aiohttp
//	@app.get("/a")                       # FastAPI, Flask, or a route table of aiohttp
//	app.add_api_route("/a", handler)     # FastAPI
//	app.add_url_rule("/a", "a", handler) # Flask
func (r *reader) callRegistration(call *node) registration {
	if function, ok := strings.CutPrefix(r.calledName(call), "aiohttp.web."); ok {
		return r.routeTableRegistration(call, function, call)
	}

	_, method := splitMethodCall(call)
	if function, ok := strings.CutPrefix(method, "add_"); ok && looksLikeAiohttpRoute(call, function) {
		return r.aiohttpRouterRegistration(call, function)
	}

	if r.isDecorator(call) || method == "add_api_route" || method == "add_url_rule" {
		return r.routerMethodRegistration(call)
	}
	return registration{}
}

func (r *reader) isDecorator(call *node) bool {
	return r.parent(call).Is("decorator")
}

// looksLikeAiohttpRoute reports whether add_FUNCTION(…) has the name of one of
// aiohttp's methods, and enough arguments for a path and a handler.
func looksLikeAiohttpRoute(call *node, function string) bool {
	if _, isMethod := httpMethod(function); !isMethod && function != "route" {
		return false
	}
	args := argumentsOf(call)
	return len(args.positional)+len(args.named) >= 2
}

// aiohttpRegistration reads the arguments that all of aiohttp's forms share:
// route(method, path, …), or get(path, …) and its like.
func (r *reader) aiohttpRegistration(call *node, function string) registration {
	args := argumentsOf(call)
	if function == "route" {
		return registration{at: call, methods: r.methodsIn(args.get(0, "method")), path: args.get(1, "path")}
	}
	if method, ok := httpMethod(function); ok {
		return registration{at: call, methods: []string{method}, path: args.get(0, "path")}
	}
	return registration{}
}

// routeTableRegistration reads a route that is served once it is given to
// add_routes. What is given is the call itself, or the RouteTableDef that it adds to.
func (r *reader) routeTableRegistration(call *node, function string, given *node) registration {
	reg := r.aiohttpRegistration(call, function)
	reg.router = r.applicationGiven(given)
	if reg.router == nil {
		reg.doubt = r.subapplicationDoubt(given)
	}
	return reg
}

// aiohttpRouterRegistration reads receiver.add_get(…) and its like. A receiver
// that cannot be traced is still taken for a router if it is named "router".
func (r *reader) aiohttpRouterRegistration(call *node, function string) registration {
	receiver, _ := splitMethodCall(call)
	reg := r.aiohttpRegistration(call, function)
	reg.router = r.traceRouter(receiver)
	if reg.router != nil {
		return reg
	}

	isNamedRouter := receiver.Str() == "router" || receiver.Get("attribute").Str() == "router"
	if !isNamedRouter {
		return registration{}
	}
	reg.doubt = r.subapplicationDoubt(call)
	return reg
}

// routerMethodRegistration reads a decorator, add_api_route or add_url_rule.
// Many things have a method named get, so the receiver must be traced to a framework.
func (r *reader) routerMethodRegistration(call *node) registration {
	receiver, method := splitMethodCall(call)
	router := r.traceRouter(receiver)
	kind := r.routerKindOf(router)
	switch kind {
	case notARouter:
		return registration{}
	case aiohttpRouteTable:
		return r.routeTableRegistration(call, method, router)
	}

	args := argumentsOf(call)
	reg := registration{
		at:     call,
		path:   cmp.Or(args.get(0, "path"), args.named["rule"]),
		router: router,
	}

	// FastAPI inherits route(…) from Starlette, which hands its handler the raw request.
	if kind.isFastAPI() && method != "route" {
		reg.handler = r.fastAPIHandler(call, args)
	}
	reg.methods = r.registeredMethods(call, method, args)
	return reg
}

// fastAPIHandler returns the function that a call decorates or is given, or nil.
func (r *reader) fastAPIHandler(call *node, args arguments) *node {
	if r.isDecorator(call) {
		return r.grandparent(call).Get("definition")
	}
	if decl := r.resolve(args.get(1, "endpoint")).decl; decl != nil {
		return decl.node
	}
	return nil
}

// generalRouteMethods are the methods of FastAPI and Flask that take the HTTP methods as an argument.
var generalRouteMethods = setOf("route", "api_route", "add_api_route", "add_url_rule")

// registeredMethods returns the HTTP methods that a call of FastAPI or Flask registers, or nil if they are not known.
func (r *reader) registeredMethods(call *node, name string, args arguments) []string {
	if method, ok := httpMethod(name); ok {
		return []string{method}
	}
	if !generalRouteMethods[name] || args.hasSplat {
		return nil
	}
	if methods := args.named["methods"]; methods != nil {
		return r.methodsIn(methods)
	}

	// A view such as Pets.as_view("pets") brings its own methods.
	isClassView := !r.isDecorator(call) && r.dereference(args.get(2, "view_func")).Is("call")
	if isClassView {
		return nil
	}
	return []string{"GET"}
}
