package python

import (
	"encoding/json"
	"slices"
	"strings"

	"evidence/internal/shape"
)

// maxAlts bounds what one expression may come to, since each branch can double it.
const maxAlts = 256

// value is what an expression may come to, one level deep.
func (r *reader) value(n *node) []*shape.Alt {
	if r.values[n] == nil {
		r.values[n] = r.unknown(n) // which is what a value that depends on itself finds
		if alts := shape.Union(shape.Of(r.evaluate(n)...), shape.Of()).Alts(); len(alts) > 0 && len(alts) <= maxAlts {
			r.values[n] = alts
		}
	}
	return r.values[n]
}

// lazy is the shape of an expression's value.
func (r *reader) lazy(n *node) *shape.Shape {
	return shape.Ref("", r.at(n), func() *shape.Shape { return shape.Of(r.value(n)...) })
}

func (r *reader) unknown(n *node) []*shape.Alt {
	return shape.Unsure(r.at(n), "the source does not show the type of "+excerpt(n)).Alts()
}

func (r *reader) constantAt(v any, n *node) []*shape.Alt {
	return shape.Enum(shape.Value{V: v, At: r.at(n)}).Alts()
}

func (r *reader) plain(t shape.Type, n *node) []*shape.Alt { return shape.Plain(t, r.at(n)).Alts() }

func (r *reader) evaluate(n *node) []*shape.Alt {
	parts := n.Parts()
	if n.Broken {
		return shape.Broken(*r.unreadable(n)).Alts()
	}
	switch n.Kind {
	case "type", "parenthesized_expression", "await":
		if len(parts) == 1 {
			return r.value(parts[0])
		}
	case "none":
		return r.constantAt(nil, n)
	case "true", "false":
		return r.constantAt(n.Is("true"), n)
	case "integer", "float":
		if v, ok := number(n); ok {
			return r.constantAt(v, n)
		}
	case "unary_operator":
		if v := r.numeric(n.Get("argument")); v != "" && v[0] != '-' && n.Get("operator").Str() == "-" {
			return r.constantAt(json.Number("-")+v, n)
		}
	case "string", "concatenated_string":
		return r.joined(n, parts)
	case "not_operator", "comparison_operator":
		return r.plain(shape.Boolean, n)
	case "conditional_expression":
		return slices.Concat(r.value(parts[0]), r.value(parts[len(parts)-1]))
	case "boolean_operator":
		left := slices.Clone(r.value(parts[0]))
		if n.Get("operator").Str() == "or" {
			left = slices.DeleteFunc(left, func(a *shape.Alt) bool { return a.Type == shape.Null })
		}
		return append(left, r.value(parts[len(parts)-1])...)
	case "binary_operator":
		return r.operation(n)
	case "list", "tuple":
		return r.list(n)
	case "list_comprehension":
		return shape.ArrayOf(r.lazy(n.Get("body")), r.at(n)).Alts()
	case "dictionary":
		return r.dict(n, parts)
	case "identifier":
		return r.variable(n, nil)
	case "attribute":
		return r.attribute(n)
	case "call":
		return r.result(n)
	}
	return nil
}

// joined is a string made of pieces, which is a constant if they all are.
func (r *reader) joined(n *node, pieces []*node) []*shape.Alt {
	var all strings.Builder
	prefix := stringPrefix(n)
	if strings.Contains(prefix, "b") {
		return nil
	}
	for _, piece := range pieces {
		text, ok := "", true
		switch piece.Kind {
		case "string_start", "string_end":
		case "string_content":
			text, ok = content(piece, prefix)
		case "interpolation":
			// An enum member is formatted as its name or as its value, by Python's version.
			inner := piece.Get("expression")
			text, ok = r.text(inner)
			ok = ok && len(piece.Children) == 3 && inner.Is("identifier")
		default:
			text, ok = r.text(piece)
		}
		if all.WriteString(text); !ok || all.Len() > maxConstant {
			return r.plain(shape.String, n)
		}
	}
	return r.constantAt(all.String(), n)
}

// maxConstant keeps a string that is doubled line after line from filling memory.
const maxConstant = 1 << 16

func (r *reader) operation(n *node) []*shape.Alt {
	operands := []*node{n.Get("left"), n.Get("right")}
	either := func(t shape.Type) bool {
		return slices.ContainsFunc(operands, func(o *node) bool {
			return !slices.ContainsFunc(r.value(o), func(a *shape.Alt) bool { return a.Type != t })
		})
	}
	switch operator := n.Get("operator").Str(); {
	case operator == "+" && either(shape.String):
		return r.joined(n, operands)
	case operator == "|" && either(shape.Object):
		return r.dict(n, operands)
	}
	return nil
}

func (r *reader) list(n *node) []*shape.Alt {
	a := &shape.Alt{Type: shape.Array, At: r.at(n)}
	var items []*shape.Shape
	for _, item := range n.Parts() {
		items = append(items, r.lazy(item))
	}
	if items != nil {
		a.Items = shape.Union(items...)
	}
	return []*shape.Alt{a}
}

// key is the name of a pair or of a keyword argument, if it is a constant.
func (r *reader) key(entry *node) (string, bool) {
	if entry.Is("keyword_argument") {
		return entry.Get("name").Str(), true
	}
	return r.text(entry.Get("key"))
}

// dict is an object made of pairs, keyword arguments and other dicts.
func (r *reader) dict(n *node, entries []*node) []*shape.Alt {
	a := &shape.Alt{Type: shape.Object, At: r.at(n)}
	for _, entry := range entries {
		switch name, ok := r.key(entry); {
		case ok:
			put(a, shape.Field{Name: name, Shape: r.lazy(entry.Get("value")), Required: true, At: r.at(entry)})
		case entry.Is("pair"):
			open(a, "it has the key "+excerpt(entry.Get("key"))+", which is not a constant")
		case entry.Is("dictionary_splat") && len(entry.Parts()) == 1:
			merge(a, r.value(entry.Parts()[0]), entry.Parts()[0], true)
		default:
			merge(a, r.value(entry), entry, true)
		}
	}
	return []*shape.Alt{a}
}

// merge lays another dict over a. Its keys are required only if the merge surely happens.
func merge(a *shape.Alt, others []*shape.Alt, from *node, surely bool) {
	layer := &shape.Alt{}
	for _, other := range others {
		if other.Type != shape.Object {
			open(a, "it merges "+excerpt(from)+", whose keys cannot be known")
		} else if other.Open {
			open(a, other.Why)
		}
		for _, f := range other.Fields {
			f.Required = surely && !slices.ContainsFunc(others, func(o *shape.Alt) bool { g, _ := o.Field(f.Name); return !g.Required })
			widen(layer, f)
		}
	}
	for _, f := range layer.Fields {
		if f.Required {
			put(a, f)
		} else {
			widen(a, f)
		}
	}
}

// widen adds a field, or lets the one of its name hold f's values as well.
func widen(a *shape.Alt, f shape.Field) {
	if i := slices.IndexFunc(a.Fields, func(g shape.Field) bool { return g.Name == f.Name }); i >= 0 {
		a.Fields[i].Shape = shape.Union(a.Fields[i].Shape, f.Shape)
	} else {
		a.Fields = append(a.Fields, f)
	}
}

// variable is what a name may hold where it is used, without the edits that skip picks.
func (r *reader) variable(use *node, skip func(edit) bool) []*shape.Alt {
	var alts []*shape.Alt
	for _, b := range r.reaching(use) {
		if b.module != "" {
			b = r.follow(b, trail{}).decl
		}
		if b == nil || b.value == nil {
			return r.unknown(use)
		}
		alts = append(alts, r.edited(r.value(b.value), b, func(e edit) bool {
			return r.exclusive(e.at, use) || skip != nil && skip(e)
		})...)
	}
	return alts
}

// attribute is a constant of another module or of a class, or a member of an enum.
func (r *reader) attribute(n *node) []*shape.Alt {
	b := r.resolve(n, trail{}).decl
	if b == nil && n.Get("attribute").Str() == "value" {
		if b = r.resolve(n.Get("object"), trail{}).decl; b != nil && !r.isEnum(b.in.node) {
			return nil
		}
	}
	switch {
	case b == nil || b.value == nil:
		return nil
	case r.isEnum(b.in.node):
		return r.enumValue(b.in.node, b.node)
	}
	return r.edited(r.value(b.value), b, func(edit) bool { return false })
}
