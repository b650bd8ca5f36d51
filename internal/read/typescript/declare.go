package typescript

import (
	"evidence/internal/read/source"
	"evidence/internal/read/syntax"
)

// module returns the scope of a file, and fills it on first use. That only
// records where each name is declared. Nothing is evaluated, and no import is followed.
func (r *reader) module(f *source.File) (*scope, error) {
	if known := r.modules[f]; known != nil {
		return known, nil
	}

	tree, err := parse(f)
	if err != nil {
		return nil, err
	}

	s := newScope(f, nil)
	s.tree = tree
	s.ambient = isDeclarationFile(f.Path)
	if tree.Is("ERROR") {
		s.declareSwallowed(tree)
	} else {
		s.declareBlock(tree)
	}
	if r.readsCode() {
		s.declareCommonJS()
	}

	r.modules[f] = s
	return s, nil
}

// surroundings is what the code around a declaration says of it. In
// `export declare let a, b`, the three keywords hold for both a and b.
type surroundings struct {
	exported bool
	ambient  bool
	mutable  bool
	damage   *syntax.Node // holds the syntax error that touches the declaration, if one does
}

// declareBlock records the statements of a file, or of a namespace's body.
func (s *scope) declareBlock(body *syntax.Node) {
	statements := body.Parts()
	for i, statement := range statements {
		around := surroundings{ambient: s.ambient, damage: damageTo(statements, i)}
		isNamespace := s.declare(statement, around)

		// The statements inside a namespace have answered for their own errors.
		if statement.Broken && !isNamespace {
			s.declareSwallowed(statement)
		}
	}
}

// declare records a statement, and reports whether it is a namespace. It works
// inwards through wrappers such as `export` and `declare`, and notes each in around.
func (s *scope) declare(n *syntax.Node, around surroundings) (isNamespace bool) {
	if n == nil {
		return false
	}

	switch n.Kind {
	case "export_statement":
		// `export default class A` exports the name "default", and not A.
		around.exported = !hasToken(n, "default")
		s.declareExports(n)
		return s.declare(n.Get("declaration"), around)
	case "ambient_declaration":
		around.ambient = true
		return s.declare(part(n, 0), around)
	case "expression_statement": // the grammar takes a bare namespace for an expression
		return s.declare(part(n, 0), around)
	case "internal_module", "module":
		return s.declareNamespace(n, around)

	case "import_statement":
		s.declareImports(n)
	case "import_alias":
		s.declareImportAlias(n, around)

	case "lexical_declaration", "variable_declaration":
		around.mutable = !hasToken(n, "const")
		for _, declarator := range n.Parts() {
			s.declare(declarator, around)
		}
	case "variable_declarator", "function_declaration":
		if n.Get("name").Is("identifier") { // and not a pattern, as in `const {a} = b`
			s.declareName(n, valueMeaning, around)
		}
	case "interface_declaration", "type_alias_declaration":
		s.declareName(n, typeMeaning, around)
	case "enum_declaration", "class_declaration", "abstract_class_declaration":
		s.declareName(n, everyMeaning, around)
	}
	return false
}

// declareName adds a declaration to the symbol of its name, in the given roles.
func (s *scope) declareName(declaration *syntax.Node, roles meaning, around surroundings) {
	sym := s.ensureSymbol(declaration.Get("name").Str(), declaration.Line)
	if roles.includes(typeMeaning) {
		sym.typeDecls = append(sym.typeDecls, declaration)
	}
	if roles.includes(valueMeaning) {
		sym.valueDecl = declaration
		sym.mutable = around.mutable
	}
	if around.exported {
		sym.exported |= roles
	}
	if around.damage != nil {
		sym.fault = syntaxError(s.file, around.damage, sym.name)
	}
}

// declareNamespace records `namespace A.B {...}`, which is short for
// `namespace A { export namespace B {...} }`. Blocks of one name share a scope.
// It reports false for `module "name" {...}`, which is no namespace and is skipped.
func (s *scope) declareNamespace(n *syntax.Node, around surroundings) bool {
	path := dottedName(n.Get("name"))
	if path == nil {
		return false
	}

	current := s
	for i, name := range path {
		sym := current.ensureSymbol(name, n.Line)
		if sym.namespace == nil {
			sym.namespace = newScope(s.file, current)
		}
		if around.exported || i > 0 {
			sym.exported |= namespaceMeaning | valueMeaning
		}

		current = sym.namespace
		current.ambient = around.ambient
	}

	current.declareBlock(n.Get("body"))
	return true
}

// declareImports records the names that an import statement brings in.
func (s *scope) declareImports(n *syntax.Node) {
	if clause := n.Find("import_require_clause"); clause != nil { // import A = require("x")
		s.imports[part(clause, 0).Str()] = alias{module: unquoted(clause.Get("source")), line: n.Line}
	}

	module := unquoted(n.Get("source"))
	for _, clause := range n.Find("import_clause").Parts() {
		switch clause.Kind {
		case "identifier": // import A from "x"
			s.imports[clause.Text] = alias{module: module, path: []string{"default"}, line: n.Line}
		case "namespace_import": // import * as A from "x"
			s.imports[part(clause, 0).Str()] = alias{module: module, line: n.Line}
		case "named_imports": // import {A, B as C} from "x"
			addSpecifiers(s.imports, clause, module)
		}
	}
}

// declareImportAlias records `import A = N.B`.
func (s *scope) declareImportAlias(n *syntax.Node, around surroundings) {
	name := part(n, 0).Str()
	s.imports[name] = alias{path: dottedName(part(n, 1)), line: n.Line}
	if around.exported {
		s.exports[name] = s.imports[name]
	}
}

// declareExports records the aliases that an export statement makes. A plain
// `export type A = ...` makes none, and marks its symbol instead.
func (s *scope) declareExports(n *syntax.Node) {
	module := unquoted(n.Get("source"))
	list := n.Find("export_clause")
	namespace := n.Find("namespace_export")

	switch {
	case list != nil: // export {A, B as C}, with or without `from "x"`
		s.hasExportList = true
		addSpecifiers(s.exports, list, module)
	case namespace != nil: // export * as A from "x"
		s.exports[unquoted(part(namespace, 0))] = alias{module: module, line: n.Line}
	case hasToken(n, "*"): // export * from "x"
		s.starExports = append(s.starExports, alias{module: module, line: n.Line})
	case hasToken(n, "default"): // export default A, or export default interface A {...}
		name := n.Get("declaration").Get("name")
		if name == nil {
			name = n.Get("value")
		}
		s.exports["default"] = alias{path: dottedName(name), line: n.Line}
	}
}

// addSpecifiers adds an alias for each entry of a list such as {A, B as C}.
func addSpecifiers(aliases map[string]alias, list *syntax.Node, module string) {
	for _, specifier := range list.Parts() {
		name := unquoted(specifier.Get("name"))
		knownAs := name
		if renamed := specifier.Get("alias"); renamed != nil {
			knownAs = unquoted(renamed)
		}
		aliases[knownAs] = alias{module: module, path: []string{name}, line: specifier.Line}
	}
}
