package typescript

import (
	"slices"
	"strings"

	"evidence/internal/shape"
)

// outsideName is a name whose declaration is not read, such as the function lazySchema of a package.
// Its module is empty for one of the language's own, such as Number.
type outsideName struct {
	module string
	dotted string
}

// passThroughs lists the functions of other packages that accept just what the schema in
// their first argument does, and the types that stand for the values of such a schema.
var passThroughs = map[string][]string{
	"@ai-sdk/provider-utils": {
		"asSchema", "asValidator", "lazySchema", "lazyValidator", "zodSchema", "zodValidator",
		"InferSchema", "InferValidator",
	},
	"ai":                         {"asSchema", "zodSchema", "InferSchema"},
	"@sinclair/typebox/compiler": {"TypeCompiler.Compile"},
	"typebox/compile":            {"Compile", "default"},
}

func (o *outsideName) isPassThrough() bool {
	return o != nil && slices.Contains(passThroughs[o.module], o.dotted)
}

// isGlobal reports whether the name is one of these of the language's own.
func (o *outsideName) isGlobal(names ...string) bool {
	return o != nil && o.module == "" && slices.Contains(names, o.dotted)
}

// child returns o.name, or nil if o is nil.
func (o *outsideName) child(name string) *outsideName {
	if o == nil {
		return nil
	}
	return &outsideName{module: o.module, dotted: strings.TrimPrefix(o.dotted+"."+name, ".")}
}

// outsideTarget returns a module that is not read, with the reason.
func outsideTarget(module string, at shape.Place, format string, args ...any) target {
	return target{failure: unknownType(at, format, args...), outside: &outsideName{module: module}}
}

// importedPassThrough returns the pass-through that an import names, if it names one. The table
// holds even where the package's source is at hand, since that could not be followed.
func importedPassThrough(a alias, at shape.Place) target {
	name := &outsideName{module: a.module, dotted: strings.Join(a.path, ".")}
	if !name.isPassThrough() {
		return target{}
	}
	return target{failure: unknownType(at, "%s is used without a schema", name.dotted), outside: name}
}

// callOutside evaluates a call of a function whose declaration is not read.
func callOutside(callee *value, c call) *value {
	name := callee.outside
	switch {
	case name.isPassThrough():
		return c.arg(0)
	case name.module == "", !c.isGivenSchema():
		return unknownBecause(callee.term, c.at)
	}
	const why = "it goes through %s of %s, which is not read: put the schema inside it in a constant, and name that"
	return unknownValue(c.at, why, name.dotted, name.module)
}

// isGivenSchema reports whether an argument is a schema, or a function that may return one.
func (c call) isGivenSchema() bool {
	return slices.ContainsFunc(c.args, func(arg *thunk) bool {
		return arg.get().kind == functionKind || arg.get().isCertainlySchema()
	})
}

// schemaOfType returns the schema's term for z.infer<typeof schema> and its like, and nil for any other type.
func (r *reader) schemaOfType(found target, args []*term) *term {
	infers := found.outside.isPassThrough() || found.library != nil && found.library.infers()
	if !infers || len(args) == 0 || args[0].typeOf == nil {
		return nil
	}

	schema := args[0].typeOf
	t := lazyTerm(schema.at, func() *term { return r.schemaBehind(schema.get()).toSchema() })
	t.inferred = true
	return t
}

// isInferred reports whether a type is no more than a name for the values of a schema.
func (t *term) isInferred() bool {
	t.variants()
	return t.inferred
}
