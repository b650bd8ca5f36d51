package typescript

import (
	"slices"
	"strings"

	"evidence/internal/read/syntax"
	"evidence/internal/shape"
)

// classType reads a class as the data that its instances hold. So
//
//	class Turn extends Base {
//		role = "user"
//		static count = 0
//		constructor(public text: string, trim: boolean) {...}
//		get size() {...}
//	}
//
// has the members of Base, and role and text. JSON.stringify sees neither statics nor getters nor methods.
func (r *reader) classType(sym *symbol, args []*term, depth int) *term {
	class := sym.typeDecls[slices.IndexFunc(sym.typeDecls, isClass)]
	e := r.bindTypeParameters(class, sym.scope, args, depth)
	body := class.Get("body")
	if decorator := firstDecorator(class); decorator != nil {
		const why = "the decorator %s may change what %s is as JSON"
		return unknownType(e.at(decorator), why, excerpt(decorator), sym.name)
	}

	object := newVariant(shape.Object, e.at(class))
	if clause := class.Find("class_heritage").Find("extends_clause"); clause != nil {
		base := r.reference(clause.Get("value"), clause.Get("type_arguments").Parts(), e)
		if base.hasToJSON() {
			return base
		}
		object.inherit(base, object.At)
	}

	for _, declaration := range sym.typeDecls {
		if declaration.Is("interface_declaration") {
			r.addMembers(object, declaration.Get("body"), e)
		}
	}
	for _, n := range body.Parts() {
		r.addClassMembers(object, n, e)
	}
	if assigned := undeclaredAssignment(body, object); assigned != nil {
		const why = "%s gives it a member that the class does not declare"
		object.markOpen(unknownVariant(e.at(assigned), why, excerpt(assigned)))
	}
	return r.unlessSerialized(object.finish(), body, e)
}

// firstDecorator returns a decorator of one of a class's fields, or nil if they have none.
func firstDecorator(class *syntax.Node) *syntax.Node {
	for _, n := range class.Get("body").Parts() {
		if decorator := n.Find("decorator"); decorator != nil {
			return decorator
		}
	}
	return nil
}

// addClassMembers gives an object what one statement in the body of a class declares.
func (r *reader) addClassMembers(object *variant, n *syntax.Node, e *env) {
	switch {
	case hasToken(n, "static"), hasToken(n, "accessor"), n.Get("name").Is("private_property_identifier"):
	case n.Is("public_field_definition"):
		r.addField(object, n, n.Get("name"), e)
	case n.Is("index_signature"):
		object.extra = r.typeAt(n.Get("type"), e)
	case n.Is("method_definition") && n.Get("name").Str() == "constructor":
		for _, parameter := range parametersOf(n) {
			if hasToken(parameter, "accessibility_modifier") || hasToken(parameter, "readonly") {
				r.addField(object, parameter, parameter.Get("pattern"), e)
			}
		}
	default:
		object.hasMethods = true
	}
}

// addField gives an object the member that a field or a parameter property declares.
func (r *reader) addField(object *variant, field, key *syntax.Node, e *env) {
	name, unknown := r.propertyName(key, e)
	if unknown != nil {
		object.markOpen(unknown)
		return
	}

	m := member{name: name, at: e.at(key), marks: marksInDoc(field), term: r.fieldType(field, e)}
	if hasToken(field, "?") {
		m.setPresence(optional)
	}
	object.setMember(m)
}

// fieldType returns the type that a field states, or else that of its first value.
func (r *reader) fieldType(field *syntax.Node, e *env) *term {
	at := e.at(field)
	if annotation := field.Get("type"); annotation != nil {
		return r.typeAt(annotation, e)
	}

	return lazyTerm(at, func() *term {
		initial := r.evaluate(field.Get("value"), e)
		startsNull := initial.kind == constantKind && initial.constant == nil
		startsEmpty := initial.kind == listKind && initial.items == nil
		switch {
		case initial.kind == functionKind:
			return r.functionType(at)
		case initial.statedType != nil:
			return initial.statedType
		case field.Get("value") == nil, initial.kind == undefinedKind, startsNull, startsEmpty:
			return unknownType(at, "its field states no type")
		case initial.kind == constantKind && hasToken(field, "readonly"):
			return r.typeOfValue(initial, keepLiterals)
		case initial.kind == constantKind: // it may be a member of an enum, which is `as const`
			return widenedLiteral(initial.constant, at)
		}
		return r.typeOfValue(initial, widenLiterals)
	})
}

// undeclaredAssignment finds `this.a = ...` for an a that the object lacks, or Object.assign(this, ...)
// in a class that declares nothing. That is how JavaScript gives a class its members.
func undeclaredAssignment(n *syntax.Node, object *variant) *syntax.Node {
	left := n.Get("left")
	name := left.Get("property")
	assignsToThis := n.Is("assignment_expression") && left.Get("object").Is("this")
	switch {
	case hasToken(n, "static"):
		return nil
	case assignsToThis && !name.Is("private_property_identifier") && !object.hasMember(name.Str()):
		return n
	case n.Is("call_expression") && strings.HasPrefix(n.Text, "Object.assign(this") && object.members == nil:
		return n
	}

	for _, child := range n.Children {
		if found := undeclaredAssignment(child, object); found != nil {
			return found
		}
	}
	return nil
}
