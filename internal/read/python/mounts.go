package python

import (
	"cmp"
	"strings"

	"evidence/internal/read/source"
)

const (
	// maxPrefixes bounds the ways to one router, which multiply with each level.
	maxPrefixes = 64
	// maxMountDepth bounds how many routers may lie above one.
	maxMountDepth = 8
)

// mount is a call that puts one router under another, such as parent.include_router(child, prefix="/v1").
type mount struct {
	child  *node // as traceRouter gives it; nil if it cannot be traced
	parent *node // the same

	prefix   *node // nil if the call gives none
	hasSplat bool  // the call has *more or **more, which may hold a prefix
}

// prefix is one way from an application to a router.
type prefix struct {
	text  string
	doubt string // if text is only the part that is known, the reason to give
}

// mountsIn lists every mount in a pin, since a router is seldom included by its own file.
func (r *reader) mountsIn(pin *source.Pin) []mount {
	if known, done := r.mounts[pin]; done {
		return known
	}

	var mounts []mount
	for _, name := range pin.Paths() {
		if !source.HasEnding(name, Endings) {
			continue
		}
		module, err := r.module(pin.Files[name])
		if err != nil {
			continue // that file's own index reports it
		}

		walk(module.node, func(n *node) bool {
			if m, ok := r.mountAt(n); ok {
				mounts = append(mounts, m)
			}
			return true
		})
	}
	r.mounts[pin] = mounts
	return mounts
}

// mountAt reads a node that may be a mount.
func (r *reader) mountAt(call *node) (mount, bool) {
	receiver, method := splitMethodCall(call)
	if method == "" {
		return mount{}, false
	}

	args := argumentsOf(call)
	var child, path *node
	switch method {
	case "include_router": // FastAPI
		child = args.get(0, "router")
		path = args.named["prefix"]
	case "mount": // FastAPI
		path = args.get(0, "path")
		child = args.get(1, "app")
	case "register_blueprint": // Flask
		child = args.get(0, "blueprint")
		path = args.named["url_prefix"]
	case "add_subapp": // aiohttp
		path = args.get(0, "prefix")
		child = args.get(1, "subapp")
	}
	if child == nil {
		return mount{}, false
	}

	return mount{
		child:    r.traceRouter(child),
		parent:   r.traceRouter(receiver),
		prefix:   path,
		hasSplat: args.hasSplat,
	}, true
}

// prefixesOf returns the paths under which a router's routes are served, one for each way up to an application:
//
//	pets = APIRouter(prefix="/pets")
//	api.include_router(pets)
//	app.include_router(api, prefix="/v1")
//	app.include_router(api, prefix="/v2")
//
// For pets they are /v1/pets and /v2/pets. A router that is not known has the
// empty prefix. below has the routers through which the search came to this one.
func (r *reader) prefixesOf(router *node, below nodeSet) []prefix {
	if router == nil {
		return []prefix{{}}
	}
	if below[router] || len(below) > maxMountDepth {
		return []prefix{{doubt: "its router is included in itself, or too deep"}}
	}
	below[router] = true
	defer delete(below, router)

	kind := r.routerKindOf(router)
	args := argumentsOf(router)
	splatMayHoldPrefix := args.hasSplat && kind.needsMount()
	own := r.prefixFrom(cmp.Or(args.named["prefix"], args.named["url_prefix"]), splatMayHoldPrefix)

	var found []prefix
	for _, m := range r.mountsIn(r.fileOf(router).Pin) {
		if m.child == router && len(found) <= maxPrefixes {
			found = append(found, r.prefixesThrough(m, kind, own, below)...)
		}
	}
	if found != nil {
		return found
	}

	if kind.needsMount() {
		own.doubt = cmp.Or(own.doubt, "no pinned file includes its router in an application")
	}
	return []prefix{own}
}

// prefixesThrough returns the ways to a router that pass one of its mounts. kind and own are those of the router.
func (r *reader) prefixesThrough(m mount, kind routerKind, own prefix, below nodeSet) []prefix {
	given := r.prefixFrom(m.prefix, m.hasSplat)
	if m.parent == nil {
		given.doubt = "what includes its router cannot be traced to an application"
	}

	// Flask replaces a blueprint's prefix, where FastAPI adds to a router's.
	if kind == flaskBlueprint && m.prefix != nil && !m.prefix.Is("none") {
		own = prefix{}
	}

	var found []prefix
	for _, outer := range r.prefixesOf(m.parent, below) {
		found = append(found, prefix{
			text:  outer.text + given.text + own.text,
			doubt: cmp.Or(own.doubt, given.doubt, outer.doubt),
		})
	}
	return found
}

// prefixFrom reads the argument that gives a prefix, which is nil if the call has none in sight.
func (r *reader) prefixFrom(argument *node, splatMayHoldPrefix bool) prefix {
	if text, isConstant := r.constantString(argument); isConstant {
		return prefix{text: strings.TrimSuffix(text, "/")}
	}

	isOmitted := argument == nil && !splatMayHoldPrefix
	if isOmitted || argument.Is("none") {
		return prefix{}
	}
	return prefix{doubt: "a prefix of it is not a constant"}
}

// subapplicationDoubt returns the doubt on an aiohttp route whose application is
// not known. There is none, unless the pin mounts something under a prefix.
func (r *reader) subapplicationDoubt(route *node) string {
	for _, m := range r.mountsIn(r.fileOf(route).Pin) {
		if m.prefix != nil {
			return "it may belong to an application that is mounted under a prefix"
		}
	}
	return ""
}
