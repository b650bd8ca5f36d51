package python

import (
	"slices"
	"strings"

	"evidence/internal/finding"
	"evidence/internal/shape"
)

// reading is what handlers do with one value of a request.
type reading struct {
	name     string
	at       *node
	keys     []*reading
	items    *reading
	demanded bool   // it is subscripted on every way through the handler
	tested   bool   // its absence is provided for
	written  bool   // the handler puts it there before it reads it
	varied   bool   // its type is tested, so it may have several
	escapes  string // why more of it may be read than can be seen
}

// reads is the object whose keys the handlers read from a variable.
func (r *reader) reads(variable string, handlers []*scope) (*shape.Shape, error) {
	body := &reading{at: handlers[0].node}
	for _, h := range handlers {
		// A name that is bound again later holds something else by then.
		if bound := h.names[variable]; bound != nil {
			r.readVariable(bound[0], body, trail{})
		} else if strings.Contains(variable, ".") {
			walk(h.node, func(n *node) bool {
				if n.Text == variable && is(n, "attribute", "call") {
					r.readAt(n, body, trail{})
				}
				return true
			})
		}
	}
	object := r.object(body, len(handlers) == 1)
	if len(object.Fields) == 0 {
		return nil, finding.New(finding.RootAbsent, "%s reads no constant key of %s", handlers[0].node.Get("name").Str(), variable).
			From(r.at(body.at)).Fix("name the variable that holds the request's body")
	}
	return shape.Of(object), nil
}

func (r *reader) readVariable(b *binding, of *reading, seen trail) {
	if b == nil || seen[b] {
		return
	}
	seen[b] = true
	for _, use := range r.uses(b) {
		// Where the name may as well hold another dict, its keys prove nothing.
		if !slices.ContainsFunc(r.reaching(use), func(o *binding) bool {
			return o != b && !isEmpty(o.value) && (b.value == nil || o.value.Str() != b.value.Text)
		}) {
			r.readAt(use, of, seen)
		} else {
			of.escapes = use.Text + " may hold another value"
		}
	}
}

func isEmpty(n *node) bool {
	return n.Is("none") || is(n, "dictionary", "list") && len(n.Parts()) == 0
}

func (r *reader) readAt(use *node, of *reading, seen trail) {
	use = r.outermost(use)
	p := r.parent(use)
	above := r.parent(p)
	switch {
	case p.Is("subscript") && use.Field == "value":
		key := p.Get("subscript")
		if key.Is("slice") {
			r.readAt(p, of, seen)
		} else if r.numeric(key) != "" {
			r.readAt(p, of.element(p), seen)
		} else if k := r.readKey(of, key, above.Is("assignment") && p.Field == "left"); k != nil {
			k.demanded = k.demanded || use.Is("identifier") && r.unavoidable(p, use)
			r.readAt(p, k, seen)
		}
	case p.Is("attribute") && above.Is("call") && slices.Contains([]string{"get", "pop", "setdefault"}, p.Get("attribute").Str()):
		if k := r.readKey(of, nth(argumentsOf(above).plain, 0), false); k != nil {
			k.tested = true
			r.readAt(above, k, seen)
		}
	case p.Is("comparison_operator"):
		// Below the body itself, "in" could be a search of a string or of a list.
		if operator := p.Get("operators"); is(operator, "in", "not in") && nth(p.Parts(), 1) == use {
			key := p.Parts()[0]
			if name, _ := r.text(key); of.name == "" || slices.ContainsFunc(of.keys, func(k *reading) bool { return k.name == name }) {
				if k := r.readKey(of, key, false); k != nil {
					k.tested = true
				}
			}
		}
	case is(p, "for_statement", "for_in_clause") && use.Field == "right" && of.name != "":
		r.readVariable(r.boundAt(p.Get("left"), p.Get("left")), of.element(p), seen)
	case p.Is("argument_list") && r.called(above) == "builtins.enumerate" && above.Field == "right" && of.name != "":
		if left := r.parent(above).Get("left"); is(r.parent(above), "for_statement", "for_in_clause") {
			r.readVariable(r.boundAt(left, nth(left.Parts(), 1)), of.element(p), seen)
		}
	case p.Is("argument_list") && r.called(above) == "builtins.isinstance":
		of.varied = true
	case r.storedIn(use) != nil:
		r.readVariable(r.storedIn(use), of, seen)
	case r.passedTo(use) != nil:
		r.readVariable(r.passedTo(use), of, seen)
	case !is(p, "not_operator", "if_statement", "elif_clause", "conditional_expression", "expression_statement"):
		of.escapes = excerpt(use) + " is also used whole"
	}
}

func (of *reading) element(at *node) *reading {
	if of.items == nil {
		of.items = &reading{name: "*", at: at}
	}
	return of.items
}

func (r *reader) readKey(of *reading, key *node, writes bool) *reading {
	name, ok := r.text(key)
	if !ok || name == "" {
		of.escapes = "the key " + excerpt(key) + " is not a constant"
		return nil
	}
	i := slices.IndexFunc(of.keys, func(k *reading) bool { return k.name == name })
	if i < 0 {
		// In x["k"] = f(x["k"]) the read comes first, though it is written second.
		subscript := r.parent(key)
		rereads := writes && strings.Contains(r.parent(subscript).Get("right").Str(), key.Text)
		i, of.keys = len(of.keys), append(of.keys, &reading{name: name, at: key, written: writes && !rereads})
	}
	if writes {
		return nil
	}
	return of.keys[i]
}

// unavoidable reports whether a handler that has its body cannot finish without evaluating n.
func (r *reader) unavoidable(n, variable *node) bool {
	handler, bound := r.spots[n].in, r.reaching(variable)
	if len(bound) != 1 || bound[0].in != handler || r.parent(bound[0].node).Is("parameters") && r.isCalled(handler.node) {
		return false
	}
	for c, p := n, r.parent(n); p != handler.node.Get("body"); c, p = p, r.parent(p) {
		heads := p.Is("if_statement") && c.Field == "condition" || p.Is("for_statement") && c.Field == "right"
		if !heads && !is(p, "assignment", "expression_statement", "return_statement", "call", "argument_list", "keyword_argument",
			"attribute", "subscript", "await", "dictionary", "pair", "list", "tuple", "binary_operator", "comparison_operator", "not_operator") {
			return false
		}
	}
	early := false
	walk(handler.node.Get("body"), func(c *node) bool {
		early = early || c.Is("return_statement") && r.before(bound[0].node, c) && r.before(c, n)
		return r.scopes[c] == nil
	})
	return !early
}

// isCalled reports whether a function's own file calls it, perhaps under a condition.
func (r *reader) isCalled(f *node) bool {
	return strings.Count(string(r.spots[f].in.file.Data), f.Get("name").Str()+"(") > 1
}

func (r *reader) object(of *reading, mayRequire bool) *shape.Alt {
	a := &shape.Alt{Type: shape.Object, At: r.at(of.at)}
	open(a, of.escapes)
	for _, k := range of.keys {
		if !k.written {
			a.Fields = append(a.Fields, shape.Field{Name: k.name, Shape: r.readShape(k), Required: mayRequire && k.demanded && !k.tested, At: r.at(k.at)})
		}
	}
	return a
}

func (r *reader) readShape(of *reading) *shape.Shape {
	var members []*shape.Shape
	if object := r.object(of, false); object.Fields != nil {
		members = append(members, shape.Of(object))
	}
	if of.items != nil && of.items.keys != nil {
		members = append(members, shape.ArrayOf(r.readShape(of.items), r.at(of.at)))
	}
	if members == nil || of.varied {
		members = append(members, shape.Unsure(r.at(of.at), "the handler does not declare its type"))
	}
	return shape.Union(members...)
}
