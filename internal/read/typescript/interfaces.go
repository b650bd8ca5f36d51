package typescript

import (
	"evidence/internal/read/syntax"
	"evidence/internal/shape"
)

// objectType reads a type in braces.
func (r *reader) objectType(n *syntax.Node, e *env) *term {
	signature := part(n, 0)
	if clause := signature.Find("mapped_type_clause"); clause != nil {
		return r.mappedType(signature, clause, e)
	}

	object := newVariant(shape.Object, e.at(n))
	r.addMembers(object, n, e)
	return r.unlessSerialized(object.finish(), n, e)
}

// interfaceType merges every block of an interface into one object. In
//
//	interface T { name: "x" }
//	interface T extends Named {}
//
// the first block overrides the name that the second inherits. So the bases of
// all blocks are taken first, and then their members.
func (r *reader) interfaceType(sym *symbol, args []*term, depth int) *term {
	blocks := sym.typeDecls
	object := newVariant(shape.Object, sym.scope.env.at(blocks[0]))

	envs := make([]*env, len(blocks))
	for i, block := range blocks {
		envs[i] = r.bindTypeParameters(block, sym.scope, args, depth)
		for _, base := range r.typesAt(block.Find("extends_type_clause").Parts(), envs[i]) {
			if base.only(shape.Array) != nil {
				return base // as JSON, an array has no members beside its items
			}
			if base.hasToJSON() {
				return base
			}
			object.inherit(base, object.At)
		}
	}

	for i, block := range blocks {
		r.addMembers(object, block.Get("body"), envs[i])
		if !r.readsCode() && requiresWithUndefined(block.Get("body"), sym.scope.file) {
			r.requireMembers(object, block.Get("body"), envs[i])
		}
	}

	t := object.finish()
	for i, block := range blocks {
		t = r.unlessSerialized(t, block.Get("body"), envs[i])
	}
	return t
}

// addMembers gives an object the members in the body of an interface or of an object type.
func (r *reader) addMembers(object *variant, body *syntax.Node, e *env) {
	for _, n := range body.Parts() {
		switch {
		case n.Is("property_signature"):
			r.addProperty(object, n, n.Get("type"), e)
		case n.Is("method_signature") && hasToken(n, "get"):
			r.addProperty(object, n, n.Get("return_type"), e)
		case n.Is("index_signature"):
			if n.Get("index_type").Str() != "symbol" { // JSON has no such keys
				object.extra = r.typeAt(n.Get("type"), e)
			}
		default:
			object.hasMethods = true
		}
	}
}

// addProperty gives an object the member that a property or a getter declares. Without an annotation, its type is any.
func (r *reader) addProperty(object *variant, property, annotation *syntax.Node, e *env) {
	key := property.Get("name")
	name, unknown := r.propertyName(key, e)
	if unknown != nil {
		object.markOpen(unknown)
		return
	}

	m := member{name: name, at: e.at(key), marks: marksInDoc(property), doc: property.Doc}
	if annotation != nil {
		m.term = r.typeAt(annotation, e)
	} else {
		m.term = plain(shape.Any, m.at)
	}
	if hasToken(property, "?") {
		m.setPresence(optional)
	}
	object.setMember(m)
}
