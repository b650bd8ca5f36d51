package typescript

import (
	"slices"
	"strings"

	"evidence/internal/read/source"
	"evidence/internal/shape"
)

// libraryName is a name within zod or TypeBox. The reader knows what their
// builders mean, so it needs none of their source. After `import {z} from "zod"`,
// z.iso.date has the module "zod" and the path [iso date].
type libraryName struct {
	module string
	path   []string
	zod    zodVersions // those that may run it; only known for the user's own source
}

// library returns the whole of a schema library, as a file imports it.
func (r *reader) library(from *source.File, module string) *libraryName {
	l := &libraryName{module: module}
	if r.readsCode() && l.isZod() {
		l.zod = r.zodVersionsFor(from, module)
	}
	return l
}

// zodVersions returns those that may run a schema of the library, which is nil if it is not known.
func (l *libraryName) zodVersions() zodVersions {
	if l == nil || l.zod == 0 {
		return anyZod
	}
	return l.zod
}

// isSchemaLibrary reports whether an import names zod or TypeBox.
func isSchemaLibrary(module string) bool {
	switch module {
	case "zod", "zod/v3", "zod/v4", "zod/mini", "zod/v4-mini", "zod/v4/mini":
		return true
	case "@sinclair/typebox", "@sinclair/typebox/type", "typebox", "typebox/type":
		return true
	}
	return false
}

func (l *libraryName) isZod() bool { return strings.HasPrefix(l.module, "zod") }

// mayBeZod3 reports whether the module may be version 3 of zod. A bare "zod" does not say which version it is.
func (l *libraryName) mayBeZod3() bool { return l.module == "zod" || l.module == "zod/v3" }

// child returns l.name. The names under which a library exports the whole of
// itself are left out of the path, so z.string and an imported string are the same builder.
func (l *libraryName) child(name string) *libraryName {
	isWholeLibrary := name == "default" || name == "z" || name == "Type"
	if len(l.path) == 0 && isWholeLibrary {
		return l
	}
	return &libraryName{module: l.module, path: append(slices.Clip(l.path), name), zod: l.zod}
}

// dotted returns the path as the code writes it, such as "iso.date".
func (l *libraryName) dotted() string { return strings.Join(l.path, ".") }

// inferredType returns the schema's term for z.infer<typeof Schema>,
// Static<typeof Schema> and their like. It returns nil for any other type of a library.
func (l *libraryName) inferredType(args []*term) *term {
	if !l.infers() || len(args) == 0 || args[0].typeOf == nil {
		return nil
	}
	return args[0].typeOf.toSchema()
}

// infers reports whether the name is that of a type which stands for the values of a schema.
func (l *libraryName) infers() bool {
	return slices.Contains([]string{"infer", "input", "output", "TypeOf", "Static", "StaticEncode"}, l.dotted())
}

// callBuilder returns the schema that a call of one of a library's builders makes.
func (r *reader) callBuilder(builder *libraryName, c call) *value {
	c.name = builder.dotted()
	c.zod = builder.zodVersions()
	t := lazyTerm(c.at, func() *term { return r.builtType(builder, c) })
	return &value{kind: schemaKind, at: c.at, term: r.asChecked(t, c.at), library: builder, madeBy: &c}
}

// builtType works out what the schema of a builder accepts.
func (r *reader) builtType(builder *libraryName, c call) *term {
	var t *term
	switch {
	case builder.isZod() && r.readsCode():
		t = r.codeZodBuilder(builder, c)
	case builder.isZod():
		t = r.zodBuilder(builder, c)
	case r.readsCode():
		t = r.codeTypeBoxBuilder(builder, c)
	default:
		t = r.typeBoxBuilder(c)
	}

	if t == nil {
		return unknownType(c.at, "what %s of %s allows as JSON cannot be worked out", c.name, builder.module)
	}
	return t
}

// callbackSchema returns the schema that the callback in z.lazy(callback) or
// Type.Recursive(callback) gives for some arguments.
func (r *reader) callbackSchema(c call, args ...*thunk) *term {
	callback := c.arg(0)
	if callback.kind != functionKind {
		return callback.expected("a function")
	}
	return r.apply(callback.function, c.withArgs(args...)).toSchema()
}

// schemaProperty returns a property by which a schema gives out its parts, as in
// {...Base.shape}. It returns nil if the schema has no such property.
func (v *value) schemaProperty(name string, at shape.Place) *value {
	if unknown := v.term.firstUnknown(); unknown != nil {
		return unknownBecause(termOf(unknown), at)
	}

	switch name {
	case "shape", "properties":
		return v.schemaMembers(at)
	case "element", "items":
		return v.schemaItems(at)
	case "options", "anyOf":
		return v.schemaOptions(name, at)
	case "enum", "Enum":
		return v.schemaEnum(at)
	}
	return nil
}

// subschema returns a part of a schema as a schema of the same library.
func (v *value) subschema(t *term, at shape.Place) *value {
	return &value{kind: schemaKind, at: at, term: t, library: v.library}
}

// schemaMembers returns the members of an object's schema as a record of schemas, or nil for any other schema.
func (v *value) schemaMembers(at shape.Place) *value {
	object := v.term.only(shape.Object)
	if object == nil {
		return nil
	}

	record := &value{kind: recordKind, at: at}
	for _, m := range object.members {
		schema := readyValue(v.subschema(m.term, at))
		record.entries = append(record.entries, entry{name: m.name, value: schema, at: m.at, marks: m.marks})
	}
	if object.Open {
		record.moreEntries = unknownVariant(at, "%s", object.Why)
	}
	return record
}

// schemaItems returns the schema of an array's items, or nil for a tuple and any other schema.
func (v *value) schemaItems(at shape.Place) *value {
	array := v.term.only(shape.Array)
	if array == nil || array.slots != nil {
		return nil
	}
	return v.subschema(array.items, at)
}

// schemaOptions returns the variants of a schema as a list of schemas.
//
// In zod, the options of an enum are constants and those of a union are schemas.
// A term does not tell which of the two it came from. So an option that is a
// literal holds its constant as well, and can serve as either.
func (v *value) schemaOptions(property string, at shape.Place) *value {
	list := &value{kind: listKind, at: at}
	for _, option := range v.term.variants() {
		item := v.subschema(termOf(option), at)
		if property == "options" {
			item.constant = option.constant()
		}
		list.items = append(list.items, readyValue(item))
	}
	return list
}

// schemaEnum returns the record {a: "a", b: "b"} for z.enum(["a", "b"]).
func (v *value) schemaEnum(at shape.Place) *value {
	record := &value{kind: recordKind, at: at}
	for _, option := range v.term.variants() {
		text, isText := option.constant().(string)
		if isText {
			record.setEntry(entry{name: text, value: readyValue(constantValue(text, option.At)), at: option.At})
		}
	}
	return record
}
