package python

import (
	"slices"

	"evidence/internal/shape"
)

// typedDictKey is one key of a TypedDict, in either of its two spellings.
type typedDictKey struct {
	name       string
	at         *node
	annotation *node
}

// readTypedDictClass reads a TypedDict that is written as a class, with the keys of its ancestors.
func (r *reader) readTypedDictClass(h *hierarchy) *shape.Shape {
	object := newObject(r.at(h.class()))
	for _, class := range h.classes {
		// total=False applies only to the keys of the class that says it.
		options := argumentsOf(class)
		if options.named["closed"].Is("true") {
			object.Closed = true
		}

		for _, attribute := range r.attributesOf(class) {
			key := typedDictKey{name: attributeName(attribute), at: attribute, annotation: attribute.Get("type")}
			switch {
			case !r.isUnconditional(attribute, r.scopes[class]):
				object.markOpen("it declares " + key.name + " under a condition")
			case key.annotation != nil:
				r.addTypedDictKey(object, key, options)
			}
		}
	}

	object.markOpen(h.whyUnknown)
	return shape.Of(object.Alt)
}

// readTypedDictCall reads TypedDict("Name", {"key": int}, total=False).
func (r *reader) readTypedDictCall(call *node) *shape.Shape {
	args := argumentsOf(call)
	keys := unwrap(args.get(1, "fields"))
	if !keys.Is("dictionary") {
		return shape.Unresolved(r.at(call), "its keys are not a dict literal")
	}

	object := newObject(r.at(call))
	object.Closed = args.named["closed"].Is("true")
	for _, entry := range keys.Parts() {
		name, isConstant := r.constantString(entry.Get("key"))
		annotation := entry.Get("value")
		if !isConstant || annotation == nil {
			object.markOpen("it has the keys of " + excerpt(entry))
			continue
		}
		r.addTypedDictKey(object, typedDictKey{name: name, at: entry, annotation: annotation}, args)
	}
	return shape.Of(object.Alt)
}

func (r *reader) addTypedDictKey(object *builder, key typedDictKey, options arguments) {
	wrapped := r.wrappersOf(key.annotation)
	if slices.ContainsFunc(wrapped.metadata, mentionsAlias) {
		object.markOpen("a note gives " + key.name + " another name")
		return
	}

	isTotal := options.named["total"] == nil || options.named["total"].Is("true")
	requiredByDefault := isTotal && !wrapped.names["typing.NotRequired"]
	object.setField(shape.Field{
		Name:       key.name,
		Shape:      r.typeOf(key.annotation),
		Required:   wrapped.names["typing.Required"] || requiredByDefault,
		Deprecated: r.isDeprecated(nil, wrapped.metadata),
		At:         r.at(key.at),
	})
}
