// Package python reads Python source without running it. It finds the types
// that a module declares, and the routes, events and request fields of a server
// that declares none. What it cannot work out becomes an unknown shape or an open
// object, with the reason. It never guesses.
//
// reader.go and roots.go are the two ways in: they list what a file declares,
// and resolve one root. Below them are six groups of files, whose functions are
// all methods of one reader, because they share its caches.
//
// The first group answers "what does this name stand for?":
//
//   - nodes.go and literals.go take the syntax tree apart, and faults.go finds its syntax errors.
//     roles.go tells what part an expression plays in the code round it.
//   - scopes.go and bindings.go record where each name gets a value.
//   - flow.go tells which of those values a name may have at one place, and uses.go where one is used.
//   - names.go and imports.go follow a name to its declaration, across files. stars.go searches star imports.
//
// The second turns declared types into shapes:
//
//   - types.go reads annotations, with builtins.go for library types and constraints.go for limits.
//   - classes.go gathers a class's ancestors, and hands it to enums.go, typeddicts.go or models.go.
//   - fields.go, config.go and aliases.go read a model's fields, its settings and its names on the wire.
//     deprecation.go tells which fields are deprecated.
//
// The third infers the shapes of values, for code that declares no types:
//
//   - values.go evaluates an expression, with dicts.go for dicts and calls.go for calls.
//   - edits.go finds what is done to a dict after it was made, and apply.go works that in.
//   - builder.go puts an object together, for declared types too.
//
// The fourth builds on it for the two queries. events.go answers events(…).
// reads.go and usages.go answer reads(…).
//
// The fifth finds routes:
//
//   - routes.go collects those that registrations.go finds in calls and tables.go in tables.
//   - routers.go traces a route to its router, and mounts.go finds that router's prefixes.
//   - bodies.go finds the type of its request.
//
// The sixth reads the user's own types, as pydantic decodes or encodes them:
//
//   - code.go is the way in, and code_types.go reads annotations, with code_generics.go for type arguments.
//     code_stars.go knows what a star import of a library brings.
//   - code_rules.go has the settings in force, and code_notes.go what Field and Annotated add to them.
//   - code_scalars.go, code_formats.go, code_constants.go and code_containers.go have the libraries' types.
//   - code_classes.go reads a class, with code_fields.go for its fields and code_hooks.go for its validators.
package python

import (
	"slices"

	"evidence/internal/read/source"
	"evidence/internal/shape"
)

// Endings are those of the files that this package reads.
var Endings = []string{".py", ".pyi"}

// reader holds the parsed modules and all that has been worked out about them.
type reader struct {
	imports       source.Imports
	readsUserCode bool // it serves a codeReader, so nobody can be asked to pin a file

	// These are filled in when a module is parsed.
	modules   map[*source.File]*scope
	locations map[*node]location
	scopes    map[*node]*scope // by the class, function or comprehension that opens each

	// These are filled in on demand.
	types        map[*node]*shape.Shape  // the shape of each annotation and declaration
	forwardRefs  map[*node]*node         // the expression in each quoted annotation
	values       map[*node][]*shape.Alt  // what each expression may evaluate to
	reaching     map[*node][]*binding    // the bindings that reach each identifier
	mounts       map[*source.Pin][]mount // the calls that put one router under another
	variableUses map[usesKey]map[*binding][]*node
	handsOff     map[*binding]bool       // see onlyHandsOff
	autoCounts   map[*node]map[*node]int // see autoCountsOf
	returns      map[*node][]*node       // the return statements of each function's block
	calledInFile map[*node]bool          // see isCalledInOwnFile
	roots        map[rootKey]*shape.Shape
}

// New returns a reader that resolves other packages through imports.
func New(imports source.Imports) source.Reader {
	return newReader(imports)
}

func newReader(imports source.Imports) *reader {
	return &reader{
		imports:      imports,
		modules:      map[*source.File]*scope{},
		locations:    map[*node]location{},
		scopes:       map[*node]*scope{},
		types:        map[*node]*shape.Shape{},
		forwardRefs:  map[*node]*node{},
		values:       map[*node][]*shape.Alt{},
		reaching:     map[*node][]*binding{},
		mounts:       map[*source.Pin][]mount{},
		variableUses: map[usesKey]map[*binding][]*node{},
		handsOff:     map[*binding]bool{},
		autoCounts:   map[*node]map[*node]int{},
		returns:      map[*node][]*node{},
		calledInFile: map[*node]bool{},
		roots:        map[rootKey]*shape.Shape{},
	}
}

// Index lists the module's data types and routes.
func (r *reader) Index(f *source.File) (source.Index, error) {
	module, err := r.module(f)
	if err != nil {
		return source.Index{}, err
	}

	index := source.Index{Routes: r.routes(module)}
	for _, name := range module.order {
		decl := r.moduleMember(module, name, bindingSet{}).decl

		// An import, or a second name for a type, is listed where the type is declared.
		declaredHere := decl != nil && decl.scope == module && decl.name == name
		if declaredHere && r.isDataType(decl) {
			index.Decls = append(index.Decls, shape.Decl{Root: f.Path + "#" + name, At: r.at(decl.node)})
		}
	}
	return index, nil
}

// isDataType tells a type from the module's variables and its ordinary classes.
func (r *reader) isDataType(b *binding) bool {
	// A string or None would read as an annotation, but on its own it is far more likely a variable's value.
	value := unwrap(b.value)
	mayBeAlias := value != nil && !isOneOf(value, "string", "none")
	if !b.node.Is("class_definition") && !mayBeAlias {
		return false
	}

	return slices.ContainsFunc(r.declaredType(b).Alts(), func(a *shape.Alt) bool {
		// A class that cannot be read is listed too, so that asking for it gives the reason.
		isUnreadableClass := a.Fault != nil && b.value == nil
		return !a.Untyped() || isUnreadableClass
	})
}
