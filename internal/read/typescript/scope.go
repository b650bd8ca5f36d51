package typescript

import (
	"regexp"
	"strings"

	"evidence/internal/finding"
	"evidence/internal/read/source"
	"evidence/internal/read/syntax"
	"evidence/internal/shape"
)

// scope is what a file or a namespace declares, imports and exports.
type scope struct {
	file    *source.File
	tree    *syntax.Node
	parent  *scope
	env     *env
	symbols map[string]*symbol
	links   map[string]link // imports and aliases, by their local names
	exports map[string]link
	stars   []link
	ambient bool // it is only declared, and so exports everything…
	listed  bool // …unless it has a list of exports
}

// symbol is every declaration of one name in one scope.
type symbol struct {
	name     string
	scope    *scope
	at       shape.Place
	exported meaning
	types    []*syntax.Node
	variable *syntax.Node // a declarator, a function, an enum or a class
	mutable  bool
	space    *scope
	fault    *finding.Finding
	value    *thunk
}

// link is a name that stands for another: a path in a module, or in this scope if module is empty.
type link struct {
	module string
	path   []string
	line   int
}

// meaning is one of the roles that a name can have at once.
type meaning uint8

const (
	aType meaning = 1 << iota
	aValue
	aSpace
)

func (s *symbol) has(m meaning) bool {
	switch {
	case s == nil:
		return false
	case s.fault != nil && s.types == nil && s.variable == nil && s.space == nil:
		return true
	case m == aType:
		return s.types != nil
	case m == aValue:
		return s.variable != nil || s.space != nil
	}
	return s.space != nil || s.variable.Is("enum_declaration")
}

func newScope(f *source.File, parent *scope) *scope {
	s := &scope{file: f, parent: parent, symbols: map[string]*symbol{}, links: map[string]link{}, exports: map[string]link{}}
	s.env = &env{scope: s}
	return s
}

func (r *reader) module(f *source.File) (*scope, error) {
	if r.modules[f] == nil {
		tree, err := parse(f)
		if err != nil {
			return nil, err
		}
		s := newScope(f, nil)
		s.tree, s.ambient = tree, isDeclarations(f.Path)
		if tree.Is("ERROR") {
			s.lose(tree)
		} else {
			s.block(tree)
		}
		r.modules[f] = s
	}
	return r.modules[f], nil
}

func (s *scope) symbol(name string, line int) *symbol {
	if s.symbols[name] == nil {
		s.symbols[name] = &symbol{name: name, scope: s, at: s.file.At(line)}
	}
	return s.symbols[name]
}

// statement is what the words around a declaration say of it.
type statement struct {
	exported, ambient, mutable bool
	damage                     *syntax.Node // holds a syntax error that touches it
}

func (s *scope) block(body *syntax.Node) {
	statements := body.Parts()
	for i, n := range statements {
		st := statement{ambient: s.ambient}
		if n.Broken {
			st.damage = n
		} else if i+1 < len(statements) && cutShort(n, statements[i+1]) {
			st.damage = statements[i+1]
		}
		if isSpace := s.declare(n, st); n.Broken && !isSpace {
			s.lose(n)
		}
	}
}

// cutShort reports whether the parser may have ended a statement early, and left its rest as an error.
func cutShort(n, next *syntax.Node) bool {
	if !next.Broken || strings.HasSuffix(n.Text, ";") || declaring.MatchString(excerpt(next)) {
		return false
	}
	return next.Is("ERROR") || next.Is("expression_statement") || next.Line == n.Line+strings.Count(n.Text, "\n")
}

var declaring = regexp.MustCompile(`(?m)^([ \t]*)(export\s+)?(?:declare\s+)?(?:interface|type|(?:const\s+)?enum|const|function|class|namespace)\s+([\pL_$][\pL\pN_$]*)`)

// lose marks the declarations that a syntax error swallowed, so that they are
// not taken for absent, nor for others of the same name.
func (s *scope) lose(n *syntax.Node) {
	for _, m := range declaring.FindAllStringSubmatch(n.Text, -1) {
		if local := m[1] != "" && m[2] == ""; !local || n.Is("ERROR") || s.parent != nil {
			sym := s.symbol(m[3], n.Line)
			sym.fault = syntaxError(s.file, n, m[3])
			if m[2] != "" {
				sym.exported = aType | aValue | aSpace
			}
		}
	}
}

func isClass(n *syntax.Node) bool {
	return n.Is("class_declaration") || n.Is("abstract_class_declaration")
}

// declare records a statement, and reports whether it is a namespace, whose
// statements answer for their own errors.
func (s *scope) declare(n *syntax.Node, st statement) bool {
	if n == nil {
		return false
	}
	add := func(m meaning) {
		name := n.Get("name")
		sym := s.symbol(name.Str(), n.Line)
		if m&aType != 0 {
			sym.types = append(sym.types, n)
		}
		if m&aValue != 0 {
			sym.variable, sym.mutable = n, st.mutable
		}
		if st.exported {
			sym.exported |= m
		}
		if st.damage != nil {
			sym.fault = syntaxError(s.file, st.damage, sym.name)
		}
	}
	switch n.Kind {
	case "import_statement":
		s.imports(n)
	case "import_alias":
		name := part(n, 0).Str()
		if s.links[name] = (link{path: dotted(part(n, 1)), line: n.Line}); st.exported {
			s.exports[name] = s.links[name]
		}
	case "export_statement":
		st.exported = n.Find("default") == nil
		s.export(n)
		return s.declare(n.Get("declaration"), st)
	case "ambient_declaration", "expression_statement":
		st.ambient = st.ambient || n.Kind == "ambient_declaration"
		return s.declare(part(n, 0), st)
	case "internal_module", "module":
		return s.namespace(n, st)
	case "lexical_declaration", "variable_declaration":
		st.mutable = n.Find("const") == nil
		for _, declarator := range n.Parts() {
			s.declare(declarator, st)
		}
	case "variable_declarator", "function_declaration":
		if n.Get("name").Is("identifier") {
			add(aValue)
		}
	case "interface_declaration", "type_alias_declaration":
		add(aType)
	case "enum_declaration", "class_declaration", "abstract_class_declaration":
		add(aType | aValue | aSpace)
	}
	return false
}

func (s *scope) namespace(n *syntax.Node, st statement) bool {
	path := dotted(n.Get("name"))
	for i, name := range path {
		sym := s.symbol(name, n.Line)
		if sym.space == nil {
			sym.space = newScope(s.file, s)
		}
		if st.exported || i > 0 {
			sym.exported |= aSpace | aValue
		}
		s = sym.space
		s.ambient = st.ambient
	}
	if path != nil {
		s.block(n.Get("body"))
	}
	return path != nil
}

func (s *scope) imports(n *syntax.Node) {
	if c := n.Find("import_require_clause"); c != nil {
		s.links[part(c, 0).Str()] = link{module: word(c.Get("source")), line: n.Line}
	}
	module := word(n.Get("source"))
	for _, c := range n.Find("import_clause").Parts() {
		switch c.Kind {
		case "identifier":
			s.links[c.Text] = link{module, []string{"default"}, n.Line}
		case "namespace_import":
			s.links[part(c, 0).Str()] = link{module, nil, n.Line}
		case "named_imports":
			specifiers(c, module, s.links)
		}
	}
}

func (s *scope) export(n *syntax.Node) {
	module := word(n.Get("source"))
	switch {
	case n.Find("export_clause") != nil:
		s.listed = true
		specifiers(n.Find("export_clause"), module, s.exports)
	case n.Find("namespace_export") != nil:
		s.exports[word(part(n.Find("namespace_export"), 0))] = link{module, nil, n.Line}
	case n.Find("*") != nil:
		s.stars = append(s.stars, link{module, nil, n.Line})
	case n.Find("default") != nil:
		path := dotted(n.Get("value"))
		if name := n.Get("declaration").Get("name"); name != nil {
			path = dotted(name)
		}
		s.exports["default"] = link{path: path, line: n.Line}
	}
}

func specifiers(list *syntax.Node, module string, into map[string]link) {
	for _, c := range list.Parts() {
		name := word(c.Get("name"))
		local := name
		if alias := c.Get("alias"); alias != nil {
			local = word(alias)
		}
		into[local] = link{module, []string{name}, c.Line}
	}
}
