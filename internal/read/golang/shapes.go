package golang

import (
	"cmp"
	"go/ast"
	"slices"

	"evidence/internal/shape"
)

const dynamic = "it is an interface, so its JSON is that of whatever it holds"

// shape is the lazy shape of a type's JSON.
func (r *reader) shape(t *typ) *shape.Shape {
	if t.shape == nil {
		t.shape = shape.Ref(t.name, t.at, func() *shape.Shape { return r.build(t) })
	}
	return t.shape
}

func (r *reader) build(t *typ) *shape.Shape {
	u := r.underlying(t)
	if u.kind == kindUnknown && u.shape.Fault() != nil {
		return u.shape
	}
	if owner := r.marshalerOf(t); owner == t {
		return shape.Unsure(t.at, cmp.Or(t.name, "it")+" has its own "+t.marshaler)
	} else if owner != nil {
		return shape.Unsure(t.at, cmp.Or(t.name, "it")+" gets a "+owner.marshaler+" from "+cmp.Or(owner.name, "an interface"))
	}
	switch u.kind {
	case kindUnknown, kindBasic:
		return u.shape
	case kindStruct:
		return r.object(u, t)
	case kindPointer:
		return shape.Union(r.shape(u.elem), shape.Plain(shape.Null, u.at))
	case kindSlice, kindMap:
		return shape.Union(r.collection(u), shape.Plain(shape.Null, u.at))
	case kindArray:
		return shape.ArrayOf(r.shape(u.elem), u.at)
	}
	switch n, written := u.node.(*ast.InterfaceType); {
	case !written:
		return u.shape
	case n.Methods.NumFields() > 0:
		return shape.Unsure(t.at, dynamic)
	}
	return shape.Plain(shape.Any, u.at)
}

// present is the shape of a value that is not nil.
func (r *reader) present(t *typ) *shape.Shape {
	switch u := r.underlying(t); {
	case r.marshalerOf(t) != nil:
	case u.kind == kindPointer:
		return r.shape(u.elem)
	case u.kind == kindSlice, u.kind == kindMap:
		return r.collection(u)
	}
	return r.shape(t)
}

// collection is the shape of a slice or a map that is not nil.
func (r *reader) collection(t *typ) *shape.Shape {
	if t.kind == kindMap {
		key := r.underlying(t.key)
		named := key.kind == kindBasic && (key.shape.Takes(shape.String) || key.shape.TypeName() == string(shape.Integer))
		if !named && key.kind != kindUnknown && r.marshalerOf(t.key) == nil {
			return shape.Unsure(t.at, "encoding/json cannot write the keys of this map")
		}
		return shape.Of(&shape.Alt{Type: shape.Object, Extra: r.shape(t.elem), At: t.at})
	}
	if elem := r.underlying(t.elem); elem.kind == kindBasic && (elem.name == "byte" || elem.name == "uint8") && r.marshalerOf(t.elem) == nil {
		return shape.Of(&shape.Alt{Type: shape.String, At: t.at, Limits: shape.Limits{Format: "byte"}})
	}
	return shape.ArrayOf(r.shape(t.elem), t.at)
}

// marshalerOf finds the type whose marshalling method t has: t itself, one
// that it embeds, or nil. Two such methods at one depth cancel out in Go; here
// they still count, which errs towards unknown.
func (r *reader) marshalerOf(t *typ) *typ {
	seen := map[*typ]bool{}
	for queue := []*typ{t}; len(queue) > 0; queue = queue[1:] {
		if queue[0].marshaler != "" {
			return queue[0]
		}
		u := r.underlying(queue[0])
		if seen[u] {
			continue
		}
		seen[u] = true
		for _, f := range r.fieldsOf(u) {
			if f.embedded {
				queue = append(queue, f.typ.target())
			}
		}
		if n, ok := u.node.(*ast.InterfaceType); ok {
			for _, m := range n.Methods.List {
				if m.Names == nil {
					queue = append(queue, r.typeOf(u.scope, m.Type))
				} else if slices.Contains(marshalMethods, m.Names[0].Name) {
					return &typ{name: queue[0].name, marshaler: m.Names[0].Name}
				}
			}
		}
	}
	return nil
}

// target is what an unnamed pointer points to, or else the type itself.
func (t *typ) target() *typ {
	if t.kind == kindPointer {
		return t.elem
	}
	return t
}
