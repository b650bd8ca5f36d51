package python

import (
	"slices"
	"strings"

	"evidence/internal/finding"
	"evidence/internal/read/source"
)

// target is what a name stands for. At most one of the first four fields is
// set, and the zero target means that it is not known.
type target struct {
	decl     *binding         // a declaration in the pinned files
	module   *scope           // a pinned module
	external string           // the dotted name of something outside the pinned files
	fault    *finding.Finding // a file that is needed is not pinned, or cannot be read

	// These record the import that led here, so that a submodule can be looked for in
	// the same way. A package may lack a pinned __init__ and still have pinned modules.
	importer   *source.File
	importPath string
}

func (t target) isKnown() bool { return t != target{} }

// externalTarget is the target for a library's dotted name. What
// typing_extensions and collections.abc export goes by its name in typing.
func externalTarget(name string) target {
	for _, equivalent := range []string{"typing_extensions", "collections.abc"} {
		if rest, ok := strings.CutPrefix(name, equivalent); ok {
			name = "typing" + rest
		}
	}
	return target{external: name}
}

// shortName gives each of pydantic's names one spelling, whichever of its
// modules it came from: pydantic.v1.fields.Field is pydantic.Field.
func shortName(dotted string) string {
	if !strings.HasPrefix(dotted, "pydantic.") {
		return dotted
	}
	return "pydantic." + lastPart(dotted)
}

// lastPart returns what follows the last dot of a name.
func lastPart(dotted string) string {
	return dotted[strings.LastIndex(dotted, ".")+1:]
}

// resolve returns what a name or a dotted name stands for. It goes through
// imports, and through names that only stand for another:
//
//	import typing as t
//	from .pets import Pet
//	Animal = Pet
//
// Here Animal leads to the class in pets.py, and t.List to the external name
// "typing.List". A name that nothing binds, such as int, is "builtins.int".
func (r *reader) resolve(n *node) target {
	return r.resolveExpression(n, bindingSet{})
}

// externalName returns the dotted name of what an expression refers to, or "" unless that is outside the pinned files.
func (r *reader) externalName(n *node) string {
	return r.resolve(n).external
}

// calledName returns the dotted name of the library function that an expression calls, or "".
func (r *reader) calledName(call *node) string {
	return r.externalName(unwrap(call).Get("function"))
}

// dereference returns the expression that was assigned to a name. Any other expression stands for itself.
func (r *reader) dereference(n *node) *node {
	if decl := r.resolve(n).decl; decl != nil && decl.value != nil {
		return unwrap(decl.value)
	}
	return unwrap(n)
}

// resolveExpression is resolve for a search that is already under way.
func (r *reader) resolveExpression(n *node, seen bindingSet) target {
	n = unwrap(n)
	switch kindOf(n) {
	case "identifier":
		return r.resolveIdentifier(n, seen)
	case "attribute", "member_type":
		parts := n.Parts()
		owner := r.resolveExpression(nth(parts, 0), seen)
		return r.member(owner, nth(parts, 1).Str(), seen)
	}
	return target{}
}

func (r *reader) resolveIdentifier(identifier *node, seen bindingSet) target {
	if candidates := r.reachingBindings(identifier); candidates != nil {
		return r.agreedTarget(candidates, seen)
	}
	if t := r.unboundName(r.scopeOf(identifier).module(), identifier.Text, seen); t.isKnown() {
		return t
	}
	return externalTarget("builtins." + identifier.Text)
}

// agreedTarget returns what several bindings of a name agree on. The fallback
// for a failed import has no say, so this Literal is the one from typing:
//
//	try:
//	    from typing import Literal
//	except ImportError:
//	    from backport import Literal
func (r *reader) agreedTarget(candidates []*binding, seen bindingSet) target {
	first := candidates[0]
	t := r.follow(first, seen)
	for _, other := range candidates[1:] {
		isFallback := first.isImport() && r.enclosing(other.node, "except_clause") != nil
		if !isFallback && r.follow(other, seen) != t {
			return target{}
		}
	}
	return t
}

// follow returns what one binding stands for. Unless it is an import or a second name, that is the binding itself.
func (r *reader) follow(b *binding, seen bindingSet) target {
	if seen[b] {
		return target{}
	}
	seen[b] = true

	switch {
	case b.member != "":
		return r.member(r.importModule(b.scope.file, b.module), b.member, seen)
	case b.isImport():
		return r.importModule(b.scope.file, b.module)
	case r.isSecondName(b):
		if t := r.resolveExpression(b.value, seen); t.isKnown() {
			return t
		}
	}
	return target{decl: b}
}

// isSecondName reports whether a binding only gives another name to something,
// as "Animal = Pet" does. In a class, such a line declares an attribute or an enum's member.
func (r *reader) isSecondName(b *binding) bool {
	if !isOneOf(unwrap(b.value), "identifier", "attribute") {
		return false
	}
	return !b.scope.node.Is("class_definition") && r.syntaxErrorTouching(b.node) == nil
}

// member returns what owner.name stands for.
func (r *reader) member(owner target, name string, seen bindingSet) target {
	if owner.decl != nil {
		return r.classMember(owner.decl.node, name, seen)
	}

	var found target
	if owner.module != nil {
		found = r.moduleMember(owner.module, name, seen)
	}
	if found.isKnown() && found.fault == nil {
		return found
	}

	if owner.importer != nil {
		submodule := r.importModule(owner.importer, submodulePath(owner.importPath, name))

		// What a package's __init__ does not define can only be a submodule, pinned or not.
		mustBeSubmodule := found.fault == nil && owner.module != nil && isPackage(owner.module.file)
		if submodule.module != nil || owner.external != "" || mustBeSubmodule {
			return submodule
		}
	}

	switch {
	case owner.external != "":
		return externalTarget(owner.external + "." + name)
	case owner.fault != nil:
		return target{fault: owner.fault}
	}
	return found
}

// dottedMember returns what a name such as Outer.Inner stands for in a module.
func (r *reader) dottedMember(module *scope, name string) target {
	t := target{module: module}
	for part := range strings.SplitSeq(name, ".") {
		t = r.member(t, part, bindingSet{})
	}
	return t
}

// classMember looks for a name in a class's own body. Its bases are not searched.
func (r *reader) classMember(class *node, name string, seen bindingSet) target {
	if !class.Is("class_definition") {
		return target{}
	}
	candidates := r.scopes[class].names[name]
	if candidates == nil {
		return target{}
	}
	return r.agreedTarget(r.finalBindings(candidates), seen)
}

// moduleMember looks for a name in a module, as another module that imports it would.
func (r *reader) moduleMember(module *scope, name string, seen bindingSet) target {
	candidates := module.names[name]
	if candidates == nil {
		return r.unboundName(module, name, seen)
	}
	return r.agreedTarget(r.finalBindings(candidates), seen)
}

// finalBindings returns the bindings that may still stand once a module or a
// class has run: the last unconditional one, and those after it.
func (r *reader) finalBindings(all []*binding) []*binding {
	for i, b := range slices.Backward(all) {
		if r.isUnconditional(b.node, b.scope) {
			return all[i:]
		}
	}
	return all
}
