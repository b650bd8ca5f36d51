package python

// binding is one place where a name gets a value.
type binding struct {
	name  string
	scope *scope // the scope that the variable belongs to
	node  *node  // the statement, the parameter or the clause
	value *node  // nil unless it is a plain assignment or a type statement

	// These say what an import names. "from a.b import c" has both, and "import a" has no member.
	module string
	member string

	// edits is what is later done to the dict or list that it holds, once editsFound is set.
	edits      []edit
	editsFound bool
}

func (b *binding) isImport() bool { return b.module != "" }

// bindingSet holds the bindings that a search has met, so that it ends on a loop of imports or aliases.
type bindingSet map[*binding]bool

// add records a binding that is made in s.
func (s *scope) add(b *binding) {
	home := s.homeOf(b.name)
	b.scope = home
	if home.names[b.name] == nil {
		home.order = append(home.order, b.name)
	}
	home.names[b.name] = append(home.names[b.name], b)

	if s.nonlocals[b.name] != nil {
		if home.remote == nil {
			home.remote = map[string][]*binding{}
		}
		home.remote[b.name] = append(home.remote[b.name], b)
	}
}

// homeOf returns the scope whose variable is set by assigning to a name in s.
// That is s itself, unless the name was declared global or nonlocal.
func (s *scope) homeOf(name string) *scope {
	home := s.nonlocals[name]
	if home == nil {
		return s
	}
	for home.outer != nil && home.names[name] == nil {
		home = home.outer
	}
	return home
}

// bindNamesOf records the names that one node binds. It does not look at nested statements.
func (s *scope) bindNamesOf(n *node) {
	switch n.Kind {
	case "assignment":
		s.bindAssignment(n)
	case "named_expression":
		s.add(&binding{name: n.Get("name").Str(), node: n, value: n.Get("value")})
	case "augmented_assignment":
		// The operator |= changes a dict in place, so it counts as an edit and not as a new value.
		if n.Get("operator").Str() != "|=" {
			s.bindPattern(n.Get("left"), n)
		}
	case "for_statement", "for_in_clause":
		s.bindPattern(n.Get("left"), n.Get("left"))
	case "as_pattern_target":
		s.bindPattern(n, n)
	case "case_pattern":
		// "case x" captures a value, whereas "case Color.RED" compares with one.
		if name := n.Find("dotted_name"); len(name.Parts()) == 1 {
			s.add(&binding{name: name.Text, node: n})
		}
	case "function_definition", "class_definition":
		s.add(&binding{name: n.Get("name").Str(), node: n})
	case "type_alias_statement":
		name, _ := splitSubscript(nth(n.Parts(), 0))
		s.add(&binding{name: name.Str(), node: n, value: nth(n.Parts(), 1)})
	case "import_statement", "import_from_statement":
		s.bindImport(n)
	case "global_statement":
		s.declareNonlocal(n, s.module())
	case "nonlocal_statement":
		s.declareNonlocal(n, s.outer)
	}
}

func (s *scope) bindAssignment(assignment *node) {
	// In "a = b = 1", the right side of the first assignment is the second.
	value := assignment.Get("right")
	for value.Is("assignment") {
		value = value.Get("right")
	}
	if value == nil {
		return // "a: int" binds nothing
	}

	left := assignment.Get("left")
	if left.Is("identifier") {
		s.add(&binding{name: left.Text, node: assignment, value: value})
	} else {
		s.bindPattern(left, assignment)
	}
}

// bindPattern binds the names of a pattern, such as "a, (b, c)", to values that are not known.
func (s *scope) bindPattern(pattern, at *node) {
	walk(pattern, func(n *node) bool {
		if n.Is("identifier") {
			s.add(&binding{name: n.Text, node: at})
		}
		// Assigning to a.b or a[b] binds neither name.
		return !isOneOf(n, "attribute", "subscript")
	})
}

func (s *scope) bindImport(statement *node) {
	from := statement.Get("module_name").Str()
	if statement.Find("wildcard_import") != nil {
		s.starImports = append(s.starImports, &binding{scope: s, node: statement, module: from})
	}

	for _, child := range statement.Children {
		if child.Field != "name" {
			continue
		}

		imported, boundAs := importedName(child)
		if from == "" {
			s.add(&binding{name: boundAs, node: statement, module: imported})
		} else {
			s.add(&binding{name: boundAs, node: statement, module: from, member: imported})
		}
	}
}

// importedName reads one item of an import. "a.b as c" binds a.b to the name c,
// but a plain "a.b" binds only the package a.
func importedName(item *node) (imported, boundAs string) {
	if item.Is("aliased_import") {
		return item.Get("name").Str(), item.Get("alias").Str()
	}
	name := firstIdentifier(item)
	return name, name
}

// declareNonlocal records the names of a global or a nonlocal statement.
func (s *scope) declareNonlocal(statement *node, searchFrom *scope) {
	if s.nonlocals == nil {
		s.nonlocals = map[string]*scope{}
	}
	for _, name := range statement.Parts() {
		s.nonlocals[name.Text] = searchFrom
	}
}
