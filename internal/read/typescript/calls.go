package typescript

import (
	"cmp"
	"strings"

	"evidence/internal/read/syntax"
	"evidence/internal/shape"
)

// call is a call of a library's builder, of a method, or of a function in a pinned file.
type call struct {
	name  string // of the builder or the method
	args  []*thunk
	at    shape.Place
	depth int // how many calls or generics the callee lies within

	nameAt shape.Place // where the name is, which in a chain of calls may be lines below at
	zod    zodVersions // those that may run the builder or the method
}

// arg evaluates an argument. One that was not given is undefined.
func (c call) arg(i int) *value {
	if i >= len(c.args) {
		return &value{kind: undefinedKind, at: c.at}
	}
	return c.args[i].get()
}

// lastArg evaluates the last argument. It is undefined if there are none.
func (c call) lastArg() *value {
	return c.arg(max(len(c.args)-1, 0))
}

// schemaArg returns an argument as a schema. The argument is not evaluated until the term is needed.
func (c call) schemaArg(i int) *term {
	return lazyTerm(c.at, func() *term { return c.arg(i).toSchema() })
}

// objectArg returns the object that an argument such as {a: z.string()} describes.
func (c call) objectArg(i int) *term {
	return c.arg(i).toObject((*thunk).toSchema)
}

// withArgs returns a call at the same place and depth, for a callback that c was given.
func (c call) withArgs(args ...*thunk) call {
	return call{args: args, at: c.at, depth: c.depth, nameAt: c.nameAt, zod: c.zod}
}

// callValue evaluates a call expression.
func (r *reader) callValue(n *syntax.Node, e *env) *value {
	args := r.listValue(n.Get("arguments"), e)
	if args.kind != listKind {
		return args // the unknown of a spread among them
	}

	callee := n.Get("function")
	c := call{
		name:   callee.Get("property").Str(),
		args:   args.items,
		at:     e.at(n),
		depth:  e.depth + 1,
		nameAt: e.at(cmp.Or(callee.Get("property"), n)),
	}
	if !callee.Is("member_expression") {
		return r.callFunction(r.evaluate(callee, e), c)
	}

	receiver := callee.Get("object")
	if r.isGlobalObject(receiver, n.Line, e) {
		return callObjectFunction(c)
	}
	return r.callMethod(r.evaluate(receiver, e), c)
}

// isGlobalObject reports whether an expression on a line is the language's own
// Object, and not something that the code has given that name.
func (r *reader) isGlobalObject(n *syntax.Node, line int, e *env) bool {
	if n.Str() != "Object" || e.localValue("Object") != nil {
		return false
	}
	return !r.resolve(e.scope, dottedName(n), valueMeaning, line, visited{}).isFound()
}

// callMethod evaluates receiver.name(...).
func (r *reader) callMethod(receiver *value, c call) *value {
	switch {
	case receiver.kind == listKind && c.name == "map" && c.arg(0).kind == functionKind:
		return r.mapList(receiver, c)
	case receiver.mayBeSchema():
		return r.callZodMethod(receiver, c)
	}
	return r.callFunction(r.property(receiver, c.name, c.at), c)
}

// callFunction evaluates a call of a function in a pinned file, or of a library's builder.
func (r *reader) callFunction(callee *value, c call) *value {
	switch {
	case callee.kind == functionKind:
		return r.apply(callee.function, c)
	case callee.module.library != nil:
		return r.callBuilder(callee.module.library, c)
	case callee.outside != nil:
		return callOutside(callee, c)
	}
	return unknownBecause(callee.expected("a function that can be followed"), c.at)
}

// mapList evaluates list.map(callback).
func (r *reader) mapList(list *value, c call) *value {
	callback := c.arg(0).function

	mapped := &value{kind: listKind, at: c.at}
	for i, item := range list.items {
		index := constantValue(wholeNumber(i), c.at)
		forItem := c.withArgs(item, readyValue(index), readyValue(list))
		mapped.items = append(mapped.items, lazyValue(c.at, func() *value { return r.apply(callback, forItem) }))
	}
	return mapped
}

// callObjectFunction evaluates Object.freeze, Object.keys, Object.values, or a call that adds metadata to a schema.
func callObjectFunction(c call) *value {
	subject := c.arg(0)
	switch {
	case c.name == "freeze", onlyAddsMetadata(c):
		return subject
	case c.name == "keys", c.name == "values":
		return keysOrValues(subject, c)
	}
	return unknownValue(c.at, "Object.%s cannot be worked out", c.name)
}

// keysOrValues evaluates Object.keys(record) or Object.values(record).
func keysOrValues(record *value, c call) *value {
	if record.kind != recordKind {
		return unknownBecause(record.expected("an object literal"), c.at)
	}
	if record.moreEntries != nil {
		return unknownValue(c.at, "%s", record.moreEntries.Why)
	}

	list := &value{kind: listKind, at: c.at}
	for _, e := range record.entries {
		// At run time, enum E {A} is {A: 0, 0: "A"}.
		isNumber := e.value.get().number() != ""
		if isNumber && record.isConst {
			return unknownValue(c.at, "it may be a numeric enum, which also holds its names")
		}

		item := e.value
		if c.name == "keys" {
			item = readyValue(constantValue(e.name, e.at))
		}
		list.items = append(list.items, item)
	}
	return list
}

// onlyAddsMetadata reports whether a call of one of Object's functions leaves a
// schema accepting what it did before. These two do:
//
//	Object.assign(schema, {description: "...", "x-since": 2})
//	Object.defineProperty(schema, "~id", {value: 1})
func onlyAddsMetadata(c call) bool {
	added := c.arg(1)
	if c.arg(0).kind != schemaKind {
		return false
	}

	switch c.name {
	case "defineProperty":
		return isMetadataKey(added.text())
	case "assign":
		return len(c.args) == 2 && holdsOnlyMetadata(added)
	}
	return false
}

func holdsOnlyMetadata(v *value) bool {
	if v.kind != recordKind || v.moreEntries != nil {
		return false
	}
	for _, e := range v.entries {
		if !isMetadataKey(e.name) {
			return false
		}
	}
	return true
}

// isMetadataKey reports whether a key of a JSON Schema says nothing of the values that it allows.
func isMetadataKey(key string) bool {
	isProse := key == "title" || key == "description"
	isExtension := strings.HasPrefix(key, "x-")
	isInternal := strings.HasPrefix(key, "~") || strings.HasPrefix(key, "_")
	return isProse || isExtension || isInternal
}
