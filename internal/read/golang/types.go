package golang

import (
	"fmt"
	"go/ast"
	"slices"
	"strings"

	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/read/source"
	"evidence/internal/shape"
)

type kind uint8

const (
	kindUnknown kind = iota // it could not be worked out, and its shape says why
	kindBasic               // a boolean, a number or a string
	kindInterface
	kindPointer
	kindSlice
	kindArray
	kindMap
	kindStruct
	kindDefined // it has a name of its own, as T does in type T []int
)

// goType is a Go type, worked out as far as its next declaration or struct. For
// []*Node, that is a slice of a pointer to the defined type Node. What Node is
// defined as is left until it is needed, which lets a type refer to itself.
type goType struct {
	kind kind
	at   shape.Place
	name string // of a defined or a basic type

	key  *goType // of a map
	elem *goType // of a pointer, a slice, an array or a map

	// node is the type's expression, or for a defined type its right-hand side.
	// The names inside it are resolved in scope.
	node  ast.Expr
	scope *scope

	marshalers []string // its own marshalling methods

	decl      *decl  // of a defined type that a package declares
	standard  string // of a type of the standard library, as in "time.Time"
	hasNoJSON bool   // it is a channel, a function or a complex number

	// These are worked out on first use. A type whose declaration does not
	// describe its JSON, such as time.Time, has its shape from the start.
	definedAs *goType
	fields    []structField
	allFields []structField // those that are not exported too
	shape     *shape.Shape
}

// scope is where a type expression is written.
type scope struct {
	file   *file
	params map[string]*goType // what the type parameters stand for
	depth  int                // how many structs and interfaces lie around it
	body   *body              // of the method that it is in, if any
}

// nested is the scope inside a struct or an interface that is written in s.
func (s *scope) nested() *scope {
	return &scope{file: s.file, params: s.params, depth: s.depth + 1, body: s.body}
}

// typeKey makes one expression with the same parts come out as one goType, so
// that types can be compared by address. That is how the List[E] inside
// List[int] is known to be List[int] again, and not one more instance.
type typeKey struct {
	origin    any // an expression or a declaration
	key, elem *goType
	args      string // the addresses of the type arguments
}

// unknownType is a type whose JSON cannot be told. That is no error in itself.
func unknownType(at shape.Place, format string, args ...any) *goType {
	return &goType{kind: kindUnknown, at: at, shape: shape.Unresolved(at, fmt.Sprintf(format, args...))}
}

// typeWithoutJSON is a type that encoding/json has no form for.
func typeWithoutJSON(at shape.Place, what string) *goType {
	t := unknownType(at, "encoding/json cannot write a %s", what)
	t.hasNoJSON = true
	return t
}

// brokenType is an unknown type that fails every claim which needs it.
func brokenType(fault *finding.Finding) *goType {
	return &goType{kind: kindUnknown, at: fault.Upstream, shape: shape.Broken(*fault)}
}

// circularType is the broken type for a declaration such as type T T.
func circularType(name string, at shape.Place) *goType {
	return brokenType(source.Unreadable(at, name+" is defined in terms of itself"))
}

func (t *goType) isBroken() bool {
	return t.kind == kindUnknown && t.shape.Fault() != nil
}

// jsonType is the type in JSON of a basic type.
func (t *goType) jsonType() shape.Type {
	return t.shape.Alts()[0].Type
}

func (t *goType) isInteger() bool { return t.kind == kindBasic && t.jsonType() == shape.Integer }
func (t *goType) isString() bool  { return t.kind == kindBasic && t.jsonType() == shape.String }
func (t *goType) isByte() bool    { return t.kind == kindBasic && sizedName(t.name) == "uint8" }

func (t *goType) isUnsigned() bool {
	return t.kind == kindBasic && strings.HasPrefix(sizedName(t.name), "uint")
}

func (t *goType) isJSONNumber() bool { return t.standard == "encoding/json.Number" }

// withoutPointer returns the T of *T. Any other type is returned as it is, even a
// defined type that is a pointer.
func (t *goType) withoutPointer() *goType {
	if t.kind == kindPointer {
		return t.elem
	}
	return t
}

// typeOf works out a type expression.
func (r *reader) typeOf(s *scope, expr ast.Expr) *goType {
	at := s.file.at(expr)
	if r.depth+s.depth >= doc.MaxDepth {
		return brokenType(source.TooDeep(at))
	}
	r.depth++
	defer func() { r.depth-- }()

	switch node := expr.(type) {
	case *ast.ParenExpr:
		return r.typeOf(s, node.X)
	case *ast.Ident, *ast.SelectorExpr:
		return r.namedType(s, node, nil)
	case *ast.IndexExpr:
		return r.namedType(s, node.X, []ast.Expr{node.Index})
	case *ast.IndexListExpr:
		return r.namedType(s, node.X, node.Indices)
	case *ast.StarExpr:
		elem := r.typeOf(s, node.X)
		return r.composite(&goType{kind: kindPointer, at: at, node: node, elem: elem})
	case *ast.MapType:
		key := r.typeOf(s, node.Key)
		elem := r.typeOf(s, node.Value)
		return r.composite(&goType{kind: kindMap, at: at, node: node, key: key, elem: elem})
	case *ast.ArrayType:
		elem := r.typeOf(s, node.Elt)
		if node.Len == nil {
			return r.composite(&goType{kind: kindSlice, at: at, node: node, elem: elem})
		}
		return r.composite(&goType{kind: kindArray, at: at, node: node, scope: s, elem: elem})
	case *ast.StructType:
		return &goType{kind: kindStruct, at: at, node: node, scope: s.nested()}
	case *ast.InterfaceType:
		return &goType{kind: kindInterface, at: at, node: node, scope: s.nested()}
	}
	return typeWithoutJSON(at, "value of this type")
}

// composite finishes a pointer, a slice, an array or a map. If its element is
// broken, so is the whole.
func (r *reader) composite(t *goType) *goType {
	if t.elem.isBroken() {
		return t.elem
	}
	return r.intern(typeKey{origin: t.node, key: t.key, elem: t.elem}, t)
}

// intern returns the type that is known under a key, which is t if it is the first.
func (r *reader) intern(key typeKey, t *goType) *goType {
	if known, ok := r.types[key]; ok {
		return known
	}
	r.types[key] = t
	return t
}

// underlying follows a chain of definitions to its end. With type A B and
// type B []int, that is []int for A. Methods stay behind, as they do in Go.
func (r *reader) underlying(t *goType) *goType {
	var chain []*goType
	for t.kind == kindDefined {
		if slices.Contains(chain, t) {
			return circularType(t.name, t.at)
		}
		chain = append(chain, t)
		if len(chain) > doc.MaxDepth {
			return brokenType(source.TooDeep(t.at))
		}

		if t.definedAs == nil {
			t.definedAs = r.typeOf(t.scope, t.node)
		}
		t = t.definedAs
	}
	return t
}
