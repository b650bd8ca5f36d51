package typescript

import (
	"slices"
	"strings"

	"evidence/internal/read/syntax"
)

// An exported expression gets a symbol whose name starts with anonymousPrefix, which no identifier can.
const (
	anonymousPrefix = "exported "
	wholeExport     = anonymousPrefix + "module" // the X of `module.exports = X`, unless that is an object literal
)

func (s *symbol) isAnonymous() bool { return strings.HasPrefix(s.name, anonymousPrefix) }

// declareCommonJS records what the top of a module requires, and the expressions that it exports:
//
//	const {z} = require("zod")
//	exports.Reply = z.object({})
//	module.exports = {Reply, ...require("./more")}
//	export default z.object({})
func (s *scope) declareCommonJS() {
	statements := s.tree.Parts()
	for i, statement := range statements {
		damage := damageTo(statements, i)
		switch statement.Kind {
		case "lexical_declaration", "variable_declaration":
			for _, declarator := range statement.Parts() {
				s.declareRequire(declarator)
			}
		case "expression_statement":
			s.declareAssignedExport(part(statement, 0), damage)
		case "export_statement":
			if exported := statement.Get("value"); exported != nil {
				s.exportExpression("default", exported, damage)
			}
		}
	}
}

// requiredAlias returns the alias that require("x") or require("x").a stands for.
func requiredAlias(n *syntax.Node) (alias, bool) {
	if n.Is("member_expression") {
		a, ok := requiredAlias(n.Get("object"))
		return a.child(n.Get("property").Str()), ok
	}

	module := part(n.Get("arguments"), 0)
	if n.Get("function").Str() != "require" || !module.Is("string") {
		return alias{}, false
	}
	return alias{module: unquoted(module), line: n.Line}, true
}

func (a alias) child(name string) alias {
	a.path = append(slices.Clip(a.path), name)
	return a
}

// declareRequire records `a = require("x")` and `{a, b: c} = require("x")` as imports.
func (s *scope) declareRequire(declarator *syntax.Node) {
	a, ok := requiredAlias(declarator.Get("value"))
	if !ok {
		return
	}

	name := declarator.Get("name")
	if name.Is("identifier") {
		delete(s.symbols, name.Text)
		s.imports[name.Text] = a
	}
	for _, entry := range name.Parts() {
		switch {
		case entry.Is("shorthand_property_identifier_pattern"):
			s.imports[entry.Text] = a.child(entry.Text)
		case entry.Is("pair_pattern") && entry.Get("value").Is("identifier"):
			s.imports[entry.Get("value").Text] = a.child(unquoted(entry.Get("key")))
		}
	}
}

// declareAssignedExport records an assignment to module.exports, or to one of its properties.
func (s *scope) declareAssignedExport(assignment, damage *syntax.Node) {
	if !assignment.Is("assignment_expression") {
		return
	}

	left := assignment.Get("left")
	right := assignment.Get("right")
	switch {
	case left.Str() == "module.exports":
		s.exportModule(right, damage)
	case isExportsObject(left.Get("object")) && left.Is("member_expression"):
		s.exportExpression(left.Get("property").Str(), right, damage)
	}
}

func isExportsObject(n *syntax.Node) bool { return n.Str() == "exports" || n.Str() == "module.exports" }

// exportModule records `module.exports = n`.
func (s *scope) exportModule(n, damage *syntax.Node) {
	if s.exportAllOf(n) {
		return
	}
	s.exportExpression("default", n, damage)
	if !n.Is("object") {
		s.declareAnonymous(wholeExport, n, damage)
		return
	}

	for _, property := range n.Parts() {
		switch property.Kind {
		case "shorthand_property_identifier":
			s.exportExpression(property.Text, property, damage)
		case "pair":
			s.exportExpression(unquoted(property.Get("key")), property.Get("value"), damage)
		case "spread_element":
			s.exportAllOf(part(property, 0))
		}
	}
}

// exportAllOf takes require("x") as `export * from "x"`, and reports whether the expression is one.
func (s *scope) exportAllOf(n *syntax.Node) bool {
	a, ok := requiredAlias(n)
	if !ok || a.path != nil {
		return false
	}
	s.starExports = append(s.starExports, a)
	return true
}

func (s *scope) exportExpression(name string, n, damage *syntax.Node) {
	s.declareAnonymous(anonymousPrefix+"as "+name, n, damage)
	s.exports[name] = alias{path: []string{anonymousPrefix + "as " + name}, line: n.Line}

	// A name may be that of a class, which is a type too.
	isName := n.Is("identifier") || n.Is("shorthand_property_identifier")
	if isName && damage == nil {
		s.exports[name] = alias{path: []string{n.Text}, line: n.Line}
	}
}

func (s *scope) declareAnonymous(name string, n, damage *syntax.Node) {
	sym := s.ensureSymbol(name, n.Line)
	sym.at = s.file.At(n.Line)
	sym.valueDecl = n
	if damage != nil {
		sym.fault = syntaxError(s.file, damage, "what is exported")
	}
}
