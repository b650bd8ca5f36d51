package python

import (
	"cmp"
	"fmt"
	"slices"

	"evidence/internal/shape"
)

// maxArgumentDepth ends a type such as Tree[T] with a field Tree[list[T]], whose arguments grow without end.
const maxArgumentDepth = 8

// term is an annotation, with what the type variables in it stand for.
type term struct {
	node      *node
	arguments *typeArguments // nil outside of a generic class or alias
}

// typeArguments is what the parameters of one generic class or alias stand for.
type typeArguments struct {
	byName map[string]term // one that is given no argument stands for its own declaration
	depth  int
}

func (a *typeArguments) isTooDeep() bool { return a != nil && a.depth > maxArgumentDepth }

// lookup returns what an annotation stands for, if it is a type parameter.
func (a *typeArguments) lookup(n *node) (term, bool) {
	if a == nil {
		return term{}, false
	}
	argument, ok := a.byName[n.Str()]
	return argument, ok
}

// typeParameter is a type variable, as a class or an alias spells it.
type typeParameter struct {
	name        string
	declaration *node // the call TypeVar(…), or the T of class Page[T]
}

// bind gives parameters their arguments, which are written where outer holds. The same
// arguments give the same result, so Tree[T] within Tree[int] is Tree[int] again, and not a new type.
func (c *codeReader) bind(parameters []typeParameter, args []*node, outer *typeArguments) *typeArguments {
	if parameters == nil {
		return nil
	}

	bound := &typeArguments{byName: map[string]term{}}
	key := ""
	for i, parameter := range parameters {
		argument := term{node: parameter.declaration}
		if i < len(args) {
			argument = c.simplestTerm(args[i], outer)
		}
		if argument.arguments != nil {
			bound.depth = max(bound.depth, argument.arguments.depth+1)
		}
		bound.byName[parameter.name] = argument
		key += fmt.Sprintf("%s %p %p ", parameter.name, argument.node, argument.arguments)
	}

	c.typeArguments[key] = cmp.Or(c.typeArguments[key], bound)
	return c.typeArguments[key]
}

// simplestTerm replaces a bare parameter by its argument, and drops the arguments of an annotation that uses none.
func (c *codeReader) simplestTerm(n *node, arguments *typeArguments) term {
	if argument, ok := arguments.lookup(c.unquote(n)); ok {
		return argument
	}

	simplest := term{node: n}
	c.walkAnnotation(n, func(part *node) bool {
		if _, ok := arguments.lookup(part); ok {
			simplest.arguments = arguments
		}
		return true
	})
	return simplest
}

// typeParameters lists the parameters of a class or an alias. Each of these has K and then V:
//
//	class Pair[K, V]: ...
//	class Pair(Base[V], Generic[K, V]): ...
//	class Pair(Base[K, V]): ...
//	type Pair[K, V] = tuple[V, K]
//	Pair = tuple[K, V]
func (c *codeReader) typeParameters(b *binding) []typeParameter {
	inBrackets := b.node.Get("type_parameters").Parts()
	if b.node.Is("type_alias_statement") {
		_, inBrackets = splitSubscript(nth(b.node.Parts(), 0))
	}
	var parameters []typeParameter
	for _, parameter := range inBrackets {
		parameters = append(parameters, typeParameter{name: firstIdentifier(parameter), declaration: parameter})
	}

	switch {
	case parameters != nil:
		return parameters
	case c.libraryName(b.value) == "typing.TypeAliasType":
		return c.variablesIn(argumentsOf(unwrap(b.value)).named["type_params"].Parts())
	case b.value != nil:
		return c.variablesIn([]*node{b.value})
	}

	bases := argumentsOf(b.node).positional
	isGeneric := func(base *node) bool { return c.libraryName(base) == "typing.Generic" }
	if i := slices.IndexFunc(bases, isGeneric); i >= 0 {
		bases = bases[i : i+1]
	}
	return c.variablesIn(bases)
}

// variablesIn lists the type variables of some annotations, in the order in which they first appear.
func (c *codeReader) variablesIn(annotations []*node) []typeParameter {
	var found []typeParameter
	for _, annotation := range annotations {
		c.walkAnnotation(annotation, func(n *node) bool {
			variable := typeParameter{name: n.Text, declaration: c.dereference(n)}
			isVariable := !n.Is("call") && c.calledName(variable.declaration) == "typing.TypeVar"
			if isVariable && !slices.Contains(found, variable) {
				found = append(found, variable)
			}
			return true
		})
	}
	return found
}

// inheritedArguments adds the type arguments of a class and of each of its ancestors to found.
func (c *codeReader) inheritedArguments(class term, found map[*node]*typeArguments) {
	if _, seen := found[class.node]; seen {
		return
	}
	found[class.node] = class.arguments

	for _, base := range argumentsOf(class.node).positional {
		head, args := splitSubscript(base)
		if decl := c.resolve(head).decl; decl != nil && decl.node.Is("class_definition") {
			arguments := c.bind(c.typeParameters(decl), args, class.arguments)
			c.inheritedArguments(term{node: decl.node, arguments: arguments}, found)
		}
	}
}

// typeArgument reads what a type parameter stands for. One in brackets that is given no argument is its bound.
func (c *codeReader) typeArgument(in reading) *shape.Shape {
	brackets := c.parent(in.node)
	isDeclaration := brackets.Is("type_parameter") &&
		(brackets.Field == "type_parameters" || c.grandparent(brackets).Field == "left")
	if !isDeclaration {
		return c.shapeOf(in)
	}
	if parameter := unwrap(in.node); !parameter.Is("identifier") {
		return c.shapeOf(in.part(cmp.Or(nth(parameter.Parts(), 1), parameter)))
	}
	return c.scalar("typing.Any", in)
}

// unboundVariable reads a TypeVar that is given no argument: as its default, its bound or its choices.
func (c *codeReader) unboundVariable(in reading, args arguments) *shape.Shape {
	if fallback := cmp.Or(args.named["default"], args.named["bound"]); fallback != nil {
		return c.shapeOf(in.part(fallback))
	}
	if len(args.positional) > 1 {
		return c.union(in, args.positional[1:])
	}
	return c.scalar("typing.Any", in)
}
