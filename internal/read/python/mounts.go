package python

import (
	"cmp"
	"slices"
	"strings"

	"evidence/internal/read/source"
)

var (
	applications = set("fastapi.FastAPI flask.Flask aiohttp.Application")
	routers      = set("fastapi.APIRouter flask.Blueprint aiohttp.RouteTableDef")
)

// mount is a call that puts one router or application under another.
type mount struct {
	child, parent *node
	prefix        *node
	spread        bool
}

// prefix is one way to a router. With a doubt, its text is only the known end of the way.
type prefix struct{ text, doubt string }

// maxPrefixes bounds the ways to one router, which multiply with each level.
const maxPrefixes = 64

// kind is the framework's class that a call makes, or that an annotation names; otherwise "".
func (r *reader) kind(maker *node) string {
	name := cmp.Or(r.called(maker), r.library(maker))
	framework, _, _ := strings.Cut(name, ".")
	if name = framework + name[max(strings.LastIndex(name, "."), 0):]; applications[name] || routers[name] {
		return name
	}
	return ""
}

// owner traces an expression to where its application or router was made, or gives nil.
func (r *reader) owner(n *node) *node {
	for seen := map[*node]bool{}; n != nil && !seen[n]; {
		seen[n] = true
		if n = bare(n); r.kind(n) != "" {
			return n
		}
		switch b := r.resolve(n, trail{}).decl; {
		case b != nil && b.value != nil:
			n = b.value
		case b != nil:
			n = r.unquoted(b.node.Get("type"))
		case n.Is("identifier"):
			n = r.agreed(r.reaching(n))
		case n.Is("call"):
			if returned := r.returns(r.callee(n)); len(returned) == 1 {
				n = returned[0]
			}
		case n.Get("object").Str() == "self":
			n = r.assigned(n)
		case n.Get("attribute").Str() == "router":
			n = n.Get("object")
		}
	}
	return nil
}

// agreed is one value for a variable that every branch makes an application of.
func (r *reader) agreed(all []*binding) *node {
	if all == nil || slices.ContainsFunc(all, func(b *binding) bool { return !applications[r.kind(b.value)] }) {
		return nil
	}
	return all[0].value
}

// assigned is the one value other than None that a class gives to self.name, or nil.
func (r *reader) assigned(attribute *node) *node {
	var values []*node
	walk(r.classOf(attribute), func(n *node) bool {
		if right := n.Get("right"); n.Is("assignment") && n.Get("left").Str() == attribute.Text && right != nil && !right.Is("none") {
			values = append(values, right)
		}
		return true
	})
	if len(values) != 1 {
		return nil
	}
	return values[0]
}

// mountsOf is every mount in a pin, since a router is seldom included by its own file.
func (r *reader) mountsOf(pin *source.Pin) []mount {
	all, done := r.mounts[pin]
	if done {
		return all
	}
	for _, name := range pin.Paths() {
		if !source.HasEnding(name, Endings) {
			continue
		}
		m, err := r.module(pin.Files[name])
		if err != nil {
			continue // that file's own index reports it
		}
		walk(m.node, func(n *node) bool {
			var child, prefix *node
			receiver, name := method(n)
			switch args := argumentsOf(n); name {
			case "include_router":
				child, prefix = args.get(0, "router"), args.named["prefix"]
			case "register_blueprint":
				child, prefix = args.get(0, "blueprint"), args.named["url_prefix"]
			case "add_subapp":
				child, prefix = args.get(1, "subapp"), args.get(0, "prefix")
			case "mount":
				child, prefix = args.get(1, "app"), args.get(0, "path")
			}
			if child != nil {
				all = append(all, mount{r.owner(child), r.owner(receiver), prefix, argumentsOf(n).spread})
			}
			return true
		})
	}
	r.mounts[pin] = all
	return all
}

// prefixes is the paths under which an owner's routes are served.
func (r *reader) prefixes(owner *node, within map[*node]bool) []prefix {
	if owner == nil {
		return []prefix{{}}
	}
	if within[owner] || len(within) > 8 {
		return []prefix{{doubt: "its router is included in itself, or too deep"}}
	}
	within[owner] = true
	defer delete(within, owner)
	kind, args := r.kind(owner), argumentsOf(owner)
	own := r.prefix(cmp.Or(args.named["prefix"], args.named["url_prefix"]), args.spread && routers[kind])
	var found []prefix
	for _, m := range r.mountsOf(r.spots[owner].in.file.Pin) {
		if m.child != owner || len(found) > maxPrefixes {
			continue
		}
		given, own := r.prefix(m.prefix, m.spread), own
		if kind == "flask.Blueprint" && m.prefix != nil && !m.prefix.Is("none") {
			own = prefix{} // Flask replaces a blueprint's prefix, where FastAPI adds to a router's
		}
		if m.parent == nil {
			given.doubt = "what includes its router cannot be traced to an application"
		}
		for _, outer := range r.prefixes(m.parent, within) {
			found = append(found, prefix{outer.text + given.text + own.text, cmp.Or(own.doubt, given.doubt, outer.doubt)})
		}
	}
	if found != nil {
		return found
	}
	if routers[kind] {
		own.doubt = cmp.Or(own.doubt, "no pinned file includes its router in an application")
	}
	return []prefix{own}
}

func (r *reader) prefix(n *node, spread bool) prefix {
	text, ok := r.text(n)
	if n == nil && spread || n != nil && !ok && !n.Is("none") {
		return prefix{doubt: "a prefix of it is not a constant"}
	}
	return prefix{text: strings.TrimSuffix(text, "/")}
}

// tableOwner is the application to whose add_routes a route, or a table of them, is given.
func (r *reader) tableOwner(n *node) (owner *node, doubt string) {
	if is(r.parent(n), "list", "tuple") {
		n = r.parent(n)
	}
	for _, place := range r.places(n) {
		if receiver, name := method(r.parent(r.parent(place))); name == "add_routes" && r.owner(receiver) != nil {
			return r.owner(receiver), ""
		}
	}
	return nil, r.subapplications(n)
}

// subapplications is the doubt on an aiohttp route of unknown owner, in a pin that mounts applications.
func (r *reader) subapplications(n *node) string {
	if slices.ContainsFunc(r.mountsOf(r.spots[n].in.file.Pin), func(m mount) bool { return m.prefix != nil }) {
		return "it may belong to an application that is mounted under a prefix"
	}
	return ""
}
