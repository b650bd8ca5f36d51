package python

import (
	"slices"
	"strings"

	"evidence/internal/read/source"
	"evidence/internal/read/syntax"
	"evidence/internal/shape"
)

// declaredType returns the shape of a class or an alias. The shape is lazy and
// made only once, which is what lets a type refer to itself.
func (r *reader) declaredType(b *binding) *shape.Shape {
	if r.types[b.node] == nil {
		r.types[b.node] = shape.Ref(b.name, r.at(b.node), func() *shape.Shape {
			return r.readDeclaration(b)
		})
	}
	return r.types[b.node]
}

func (r *reader) readDeclaration(b *binding) *shape.Shape {
	if fault := r.syntaxErrorTouching(b.node); fault != nil {
		return shape.Broken(*fault)
	}

	switch {
	case b.node.Is("class_definition"):
		return r.readClass(b.node)
	case b.value != nil:
		return r.typeOf(b.value)
	}
	return shape.Unresolved(r.at(b.node), b.name+" is not a type that can be read")
}

// typeOf returns the lazy shape of an annotation, or nil where there is no annotation.
func (r *reader) typeOf(annotation *node) *shape.Shape {
	if annotation == nil {
		return nil
	}
	if r.types[annotation] == nil {
		r.types[annotation] = shape.Ref("", r.at(annotation), func() *shape.Shape {
			return r.readAnnotation(r.unquote(annotation))
		})
	}
	return r.types[annotation]
}

// typesOf returns the shape of each annotation.
func (r *reader) typesOf(annotations []*node) []*shape.Shape {
	var shapes []*shape.Shape
	for _, annotation := range annotations {
		shapes = append(shapes, r.typeOf(annotation))
	}
	return shapes
}

func (r *reader) readAnnotation(n *node) *shape.Shape {
	switch {
	case n.Is("none"):
		return shape.Plain(shape.Null, r.at(n))
	case n.Is("union_type"), isPipe(n):
		return shape.Union(r.typesOf(n.Parts())...)
	case n.Is("call"):
		return r.constructedType(n)
	case isOneOf(n, "identifier", "attribute", "member_type", "generic_type", "subscript"):
		return r.namedType(n)
	}
	return shape.Unresolved(r.at(n), excerpt(n)+" is not a type that can be read")
}

// namedType reads an annotation such as Pet, pets.Pet or list[Pet]. Type
// arguments are read for the types of libraries, and ignored for declared ones.
func (r *reader) namedType(n *node) *shape.Shape {
	head, args := splitSubscript(n)
	t := r.resolve(head)

	if t.decl != nil {
		isEnumMember := t.decl.value != nil && r.isEnum(t.decl.scope.node)
		if isEnumMember {
			return shape.Unresolved(r.at(n), excerpt(n)+" is a value, not a type")
		}
		return r.declaredType(t.decl)
	}

	if s := r.libraryType(shortName(t.external), args, r.at(n)); s != nil {
		return s
	}
	return r.unresolvedType(t, n)
}

// unresolvedType returns the shape of a name that leads to no declaration, with the reason.
func (r *reader) unresolvedType(t target, n *node) *shape.Shape {
	switch {
	case t.fault != nil && t.fault.Upstream.File == "":
		// A file that is not pinned has no line to point at, so point at what needs it.
		return shape.Broken(t.fault.From(r.at(n)))
	case t.fault != nil:
		return shape.Broken(*t.fault)
	case t.external != "":
		name := strings.TrimPrefix(t.external, "builtins.")
		return shape.Unresolved(r.at(n), name+" is not declared in the pinned files")
	}
	return shape.Unresolved(r.at(n), excerpt(n)+" does not lead to one declaration")
}

// unquote returns the expression in a forward reference, such as "list[Pet]"
// with its quotes. Any other annotation is only unwrapped, and so is a string
// that holds no expression.
func (r *reader) unquote(annotation *node) *node {
	n := unwrap(annotation)
	if !isOneOf(n, "string", "concatenated_string") {
		return n
	}
	if known := r.forwardRefs[n]; known != nil {
		return known
	}

	r.forwardRefs[n] = n // it stands for itself, until an expression is found in it
	text, _ := r.constantString(n)
	expression := parseExpression(r.fileOf(n), text)
	if expression == nil {
		return n
	}

	// Graft the new tree below the string, so that it has the string's line and sees the same names.
	walk(expression, func(part *node) bool {
		part.Line = n.Line
		return true
	})
	r.scan(expression, n, r.scopeOf(n))

	r.forwardRefs[n] = r.unquote(expression)
	return r.forwardRefs[n]
}

// parseExpression parses text from a string in a file. It returns nil unless the text is one sound expression.
func parseExpression(file *source.File, text string) *node {
	if strings.Contains(text, ":=") {
		return nil // it would bind a name in a scope that has been scanned already
	}

	// The parentheses allow line breaks and leading blanks. An error leaves the tree nil, with no statements.
	snippet := &source.File{Pin: file.Pin, Path: file.Path, Data: []byte("(" + text + ")")}
	tree, _ := syntax.Parse(snippet, syntax.Python)

	statements := tree.Parts()
	if len(statements) != 1 || tree.Broken {
		return nil
	}
	expressions := statements[0].Parts()
	if len(expressions) != 1 {
		return nil
	}
	return expressions[0]
}

// wrappers is what an annotation says of a field or a parameter, apart from the shape of its values.
type wrappers struct {
	// names has the library names round the type, and that of the type itself if it is a library's.
	names map[string]bool
	// metadata has the further arguments of each Annotated, the outermost last.
	metadata []*node
}

// wrappersOf peels an annotation from the outside in, and goes through aliases. For
//
//	NotRequired[Annotated[int, Field(gt=0)]]
//
// the names are typing.NotRequired and builtins.int, and the metadata is Field(gt=0).
func (r *reader) wrappersOf(annotation *node) wrappers {
	found := wrappers{names: map[string]bool{}}

	seen := nodeSet{}
	for n := annotation; n != nil && !seen[n]; {
		seen[n] = true
		head, args := splitSubscript(r.unquote(n))
		t := r.resolve(head)

		switch {
		case t.decl != nil:
			n = t.decl.value
		case t.external == "typing.Annotated" && len(args) > 0:
			found.metadata = slices.Concat(args[1:], found.metadata)
			n = args[0]
		case qualifiers[shortName(t.external)]:
			found.names[t.external] = true
			n = nth(args, 0)
		default:
			found.names[t.external] = true
			n = nil
		}
	}

	for i, item := range found.metadata {
		found.metadata[i] = r.dereference(item)
	}
	return found
}
