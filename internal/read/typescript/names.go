package typescript

// target is what a name leads to: a symbol, a module, a name within a schema
// library, or a failure. The zero value means that nothing has the name.
type target struct {
	symbol     *symbol
	enumMember string // set beside symbol, when the name is that of one member of an enum
	module     *scope
	library    *libraryName
	failure    *term // says why the name cannot be followed, as when its file is not pinned

	outside *outsideName // set beside failure, when the name lies outside the user's project
}

// isFound reports whether the name leads anywhere, if only to a failure.
func (t target) isFound() bool { return t != target{} }

// isInSource reports whether the name leads to something in a pinned file.
func (t target) isInSource() bool { return t.symbol != nil || t.module != nil }

func (t target) isEnumMember() bool { return t.enumMember != "" }

// scope returns the inside of a module or a namespace, and nil for any other target.
func (t target) scope() *scope {
	if t.symbol != nil {
		return t.symbol.namespace
	}
	return t.module
}

// visited holds the queries that one lookup must not make again: those that it
// is in the middle of, and those that led nowhere. Without it, a lookup would
// never end in two modules that each `export *` from the other.
type visited map[query]bool

// query is one step of a lookup: a name in the imports or the exports of a scope.
type query struct {
	scope     *scope
	name      string
	want      meaning
	inExports bool
}

// meaningOfFirst returns the role that the first name of a path must have. In
// A.B.C only C has the wanted role, and A and B must be namespaces.
func meaningOfFirst(path []string, want meaning) meaning {
	if len(path) > 1 {
		return namespaceMeaning
	}
	return want
}

// resolve follows a dotted name as the code on a line of a scope sees it. For
//
//	import * as API from "./api"
//	type T = API.Chat.Message
//
// it looks outwards from the scope for API, and follows the import to the
// module. From there it goes down through the exports Chat and Message.
func (r *reader) resolve(from *scope, path []string, want meaning, line int, seen visited) target {
	if len(path) == 0 {
		return target{}
	}

	name := path[0]
	rest := path[1:]
	if module, ok := inlineImportModule(name); ok {
		return r.follow(from, alias{module: module, path: rest, line: line}, want, seen)
	}

	wantFirst := meaningOfFirst(path, want)
	for s := from; s != nil; s = s.parent {
		if sym := s.symbols[name]; sym.has(wantFirst) {
			return r.descend(target{symbol: sym}, rest, want, seen)
		}
		if _, ok := s.imports[name]; ok {
			return r.descend(r.imported(s, name, wantFirst, seen), rest, want, seen)
		}
	}
	return target{}
}

// imported returns what a scope imports under a name.
func (r *reader) imported(s *scope, name string, want meaning, seen visited) target {
	q := query{scope: s, name: name, want: want}
	if seen[q] {
		return target{}
	}

	seen[q] = true
	found := r.follow(s, s.imports[name], want, seen)
	if found.isFound() {
		delete(seen, q)
	}
	return found
}

// follow returns what an alias in a scope stands for.
func (r *reader) follow(s *scope, a alias, want meaning, seen visited) target {
	if a.isLocal() {
		return r.resolve(s, a.path, want, a.line, seen)
	}
	if r.readsCode() {
		if found := importedPassThrough(a, s.file.At(a.line)); found.isFound() {
			return found
		}
	}
	found := r.descend(r.findModule(s.file, a, want), a.path, want, seen)
	if found.failure != nil && isNodeUUID(a) {
		found.failure = nodeUUID(s.file.At(a.line))
	}
	return found
}

// descend follows a path down from a target, through modules, namespaces and enums.
func (r *reader) descend(t target, path []string, want meaning, seen visited) target {
	for i, name := range path {
		t = r.child(t, name, meaningOfFirst(path[i:], want), seen)
	}
	return t
}

// child returns what parent.name leads to.
func (r *reader) child(parent target, name string, want meaning, seen visited) target {
	if parent.failure != nil {
		return target{failure: parent.failure, outside: parent.outside.child(name)}
	}
	if parent.library != nil {
		return target{library: parent.library.child(name)}
	}
	if inner := parent.scope(); inner != nil {
		if found := r.exported(inner, name, want, seen); found.isFound() {
			return found
		}
	}

	sym := parent.symbol
	switch {
	case sym == nil, parent.isEnumMember():
		return target{}
	case sym.fault != nil:
		return target{failure: brokenType(sym.fault)}
	case sym.isEnum():
		// Whether the enum has such a member is found out when it is evaluated.
		return target{symbol: sym, enumMember: name}
	}
	return target{}
}

// exported returns what a module or a namespace gives out under a name.
func (r *reader) exported(s *scope, name string, want meaning, seen visited) target {
	q := query{scope: s, name: name, want: want, inExports: true}
	if seen[q] {
		return target{}
	}

	seen[q] = true
	found := r.searchExports(s, name, want, seen)
	if found.isInSource() || found.library != nil {
		delete(seen, q)
	}
	return found
}

// searchExports looks in the order of precedence: declarations, named exports, then `export *`.
func (r *reader) searchExports(s *scope, name string, want meaning, seen visited) target {
	if sym := s.symbols[name]; sym.has(want) {
		if sym.exported.includes(want) || s.exportsEverything() {
			return target{symbol: sym}
		}
	}
	if export, ok := s.exports[name]; ok {
		return r.follow(s, export, want, seen)
	}
	if name == "default" {
		return target{} // `export *` never passes on a default
	}
	return r.searchStarExports(s, name, want, seen)
}

// searchStarExports asks each module of an `export * from` for a name.
//
// The language lets only one of them have it. So one that does settles the
// matter, even if others cannot be read. Failing that, a module that cannot be
// read may be the one. A schema library comes last, since it claims every name.
func (r *reader) searchStarExports(s *scope, name string, want meaning, seen visited) target {
	var candidates []target
	for _, stars := range [][]alias{r.likelyStars(s, name), s.starExports} {
		for _, star := range stars {
			star.path = []string{name}
			found := r.follow(s, star, want, seen)
			if found.isInSource() {
				return found
			}
			if found.isFound() {
				candidates = append(candidates, found)
			}
		}
	}

	for _, candidate := range candidates {
		if candidate.failure != nil {
			return candidate
		}
	}
	if len(candidates) > 0 {
		return candidates[0]
	}
	return target{}
}

// likelyStars returns those of a scope's `export *` that lead to a module which has a name.
// To ask them first saves asking every file of a large index for every name.
func (r *reader) likelyStars(s *scope, name string) []alias {
	if len(s.starExports) <= maxScanned {
		return nil
	}
	if s.starsByName == nil {
		s.starsByName = map[string][]alias{}
		met := map[*scope]bool{s: true}
		for _, star := range s.starExports {
			r.indexStar(s, star, r.findModule(s.file, star, typeMeaning).module, met)
		}
	}
	return s.starsByName[name]
}

// indexStar enters one of a scope's `export *` under each name of a module that it leads to, and of that one's own.
func (r *reader) indexStar(s *scope, star alias, module *scope, met map[*scope]bool) {
	if module == nil || met[module] {
		return
	}
	met[module] = true

	for name := range module.symbols {
		s.starsByName[name] = append(s.starsByName[name], star)
	}
	for name := range module.exports {
		s.starsByName[name] = append(s.starsByName[name], star)
	}
	for _, inner := range module.starExports {
		r.indexStar(s, star, r.findModule(module.file, inner, typeMeaning).module, met)
	}
}

// undeclared is the reason for a name that leads nowhere. What it should be is "type" or "constant".
func (r *reader) undeclared(what, name string) string {
	if r.readsCode() {
		return "the file neither declares nor imports a " + what + " " + name + " that can be read"
	}
	return "the pinned files declare no " + what + " " + name
}
