package typescript

import (
	"evidence/internal/finding"
	"evidence/internal/read/source"
	"evidence/internal/read/syntax"
	"evidence/internal/shape"
)

// scope is what a module or a namespace declares, imports and exports.
type scope struct {
	file   *source.File
	tree   *syntax.Node // of the whole file; only a module has one
	parent *scope       // the scope around it; only a namespace has one
	env    *env         // for code at the top of the scope, where no parameter is bound

	symbols     map[string]*symbol
	imports     map[string]alias   // by their local names
	exports     map[string]alias   // those not made by `export` before a declaration, by their public names
	starExports []alias            // each `export * from "x"`
	starsByName map[string][]alias // kept by likelyStars

	foundChanges *changes // kept by changes

	ambient       bool // it is a .d.ts file, or lies in one or after `declare`
	hasExportList bool // it has an `export {...}`
}

func newScope(f *source.File, parent *scope) *scope {
	s := &scope{
		file:    f,
		parent:  parent,
		symbols: map[string]*symbol{},
		imports: map[string]alias{},
		exports: map[string]alias{},
	}
	s.env = &env{scope: s}
	return s
}

// ensureSymbol returns the scope's symbol of a name. If there is none yet, it adds one that is placed on the line.
func (s *scope) ensureSymbol(name string, line int) *symbol {
	if s.symbols[name] == nil {
		s.symbols[name] = &symbol{name: name, scope: s, at: s.file.At(line)}
	}
	return s.symbols[name]
}

// exportsEverything reports whether even declarations without the word `export` can be imported from the scope.
func (s *scope) exportsEverything() bool {
	return s.ambient && !s.hasExportList
}

// isImported reports whether this scope, or one around it, imports a name.
func (s *scope) isImported(name string) bool {
	for ; s != nil; s = s.parent {
		if _, ok := s.imports[name]; ok {
			return true
		}
	}
	return false
}

// alias is a name that stands for something declared elsewhere:
//
//	import {A as B} from "./x"    module "./x", path [A]
//	import * as B from "./x"      module "./x", no path
//	import B = N.A                no module, path [N A]
type alias struct {
	module string
	path   []string
	line   int
}

// isLocal reports whether the path starts in the alias's own scope, and not in another module.
func (a alias) isLocal() bool { return a.module == "" }

// meaning is a set of the roles that a name can have. One name may have them
// all at once, and the place where it is used says which one is wanted.
type meaning uint8

const (
	typeMeaning      meaning = 1 << iota // the X in `let a: X`
	valueMeaning                         // the X in `let a = X`
	namespaceMeaning                     // the X in `let a: X.Y`

	everyMeaning = typeMeaning | valueMeaning | namespaceMeaning
)

// includes reports whether the set has the given role.
func (m meaning) includes(role meaning) bool { return m&role != 0 }

// symbol is every declaration of one name in one scope.
type symbol struct {
	name     string
	scope    *scope
	at       shape.Place // of the first declaration
	exported meaning     // the roles that were declared with the word `export`

	typeDecls []*syntax.Node // more than one where interfaces or enums merge
	valueDecl *syntax.Node   // a variable's declarator, a function, an enum, a class or an exported expression
	mutable   bool           // valueDecl is a `let` or a `var`
	namespace *scope

	fault *finding.Finding // the syntax error that touches one of the declarations
	value *thunk           // kept by valueOf
}

// has reports whether the symbol can be used in a role. A nil symbol has none.
func (s *symbol) has(role meaning) bool {
	switch {
	case s == nil:
		return false
	case s.isSwallowed():
		return true // nobody knows what it was, so every use must meet the error
	case role == typeMeaning:
		return s.typeDecls != nil
	case role == valueMeaning:
		return s.valueDecl != nil || s.namespace != nil
	default:
		return s.namespace != nil || s.isEnum()
	}
}

// isSwallowed reports whether a syntax error left nothing of the symbol but its name.
func (s *symbol) isSwallowed() bool {
	isDeclared := s.typeDecls != nil || s.valueDecl != nil || s.namespace != nil
	return s.fault != nil && !isDeclared
}

func (s *symbol) isEnum() bool { return s.valueDecl.Is("enum_declaration") }
