// Package typescript reads TypeScript's types, and schemas that are built with
// zod or TypeBox. It runs nothing: it follows declarations, and whatever they
// do not settle is unknown, with a reason that the user can read.
//
// # From text to shape
//
// These two declarations give the same shape:
//
//	interface Pet { name: string; age?: number }
//	const Pet = z.object({name: z.string(), age: z.number().optional()})
//
// The interface is read straight into a term, which is this package's model of
// a type. The constant is first evaluated to a value, and a value that is a
// schema holds a term. A term keeps what the language needs and a shape has no
// use for: here age is "number or undefined". Only in the last step does the
// term become a shape, and age a field that is not required.
//
// Terms and values are lazy. So a large file costs only what is looked at, a
// type may hold itself, and a missing import fails only what needs it.
//
// # The files
//
// reader.go is the way in for upstream's pins. The other files fall into seven groups.
//
//   - Syntax: parse.go gives the tree, nodes.go helps to walk it, and
//     literals.go reads strings and numbers.
//   - Names: declare.go fills the symbol tables of scope.go, and recovery.go
//     adds what a syntax error swallowed. names.go follows a name to its
//     declaration. When that crosses an import, modules.go finds the file, with
//     manifest.go for packages. env.go binds parameters.
//   - Terms: term.go and variant.go are the model, with marks.go for what is said
//     of a member. shapes.go turns it into shapes. The operations on terms are in
//     objects.go, keys.go, limits.go, intersection.go and assignable.go. Types and
//     schemas share them. index.go finds a member of a large object.
//   - Types: types.go reads a type's syntax, with interfaces.go, templates.go,
//     computed.go and typeof.go for the harder forms. references.go reads a
//     type that is used by its name, and builtin.go knows Partial and its kin.
//     classes.go reads a class's data, and generated.go knows the habits of SDKs.
//   - Values: value.go is the model, and expressions.go evaluates an expression.
//     It leaves declared names to constants.go, a + b to operators.go, a.b to
//     properties.go, and calls to calls.go. functions.go reads the bodies of
//     upstream's own functions.
//   - Schema libraries: library.go has what they share. zod.go, zod_methods.go
//     and typebox.go know what each builder means.
//   - The user's own source: code.go is the way in, and code_*.go add what a pin
//     does not need. code_modules.go, code_settings.go and code_commonjs.go follow
//     imports, up to code_outside.go. code_variables.go knows which variables
//     change. code_types.go reads what JSON.stringify writes. code_zod*.go,
//     code_typebox.go and code_intersection.go read just what a decoder accepts,
//     with code_guards.go and code_throws.go for its functions.
package typescript
