package typescript

import (
	"slices"
)

// target is what a name leads to. The zero value is nothing.
type target struct {
	symbol  *symbol
	member  string // of the symbol, which is an enum
	module  *scope
	library *library
	failure *term // why the name cannot be followed
}

func (t target) found() bool { return t != target{} }

func (t target) scope() *scope {
	if t.symbol != nil {
		return t.symbol.space
	}
	return t.module
}

// trail is the questions that one lookup has open or has found no answer to,
// so that modules which re-export each other end.
type trail map[question]bool

type question struct {
	scope    *scope
	name     string
	want     meaning
	exported bool
}

// resolve follows a dotted name as the code in a scope sees it.
func (r *reader) resolve(s *scope, path []string, want meaning, line int, seen trail) target {
	if len(path) == 0 {
		return target{}
	}
	if module, ok := importedInline(path[0]); ok {
		return r.follow(s, link{module, path[1:], line}, want, seen)
	}
	first := want
	if len(path) > 1 {
		first = aSpace
	}
	for ; s != nil; s = s.parent {
		if sym := s.symbols[path[0]]; sym.has(first) {
			return r.descend(target{symbol: sym}, path[1:], want, seen)
		}
		if l, ok := s.links[path[0]]; ok {
			q := question{s, path[0], first, false}
			if seen[q] {
				return target{}
			}
			seen[q] = true
			found := r.follow(s, l, first, seen)
			if found.found() {
				delete(seen, q)
			}
			return r.descend(found, path[1:], want, seen)
		}
	}
	return target{}
}

func (r *reader) follow(s *scope, l link, want meaning, seen trail) target {
	if l.module == "" {
		return r.resolve(s, l.path, want, l.line, seen)
	}
	return r.descend(r.imported(s.file, l), l.path, want, seen)
}

// descend follows a path through modules, namespaces and enums.
func (r *reader) descend(t target, path []string, want meaning, seen trail) target {
	for i, name := range path {
		m := aSpace
		if i == len(path)-1 {
			m = want
		}
		var next target
		switch {
		case t.failure != nil:
			return t
		case t.library != nil:
			next.library = t.library.member(name)
		case t.scope() != nil:
			next = r.exported(t.scope(), name, m, seen)
		}
		if !next.found() && t.symbol != nil && t.member == "" {
			if t.symbol.fault != nil {
				next.failure = broken(t.symbol.fault)
			} else if t.symbol.variable.Is("enum_declaration") {
				next = target{symbol: t.symbol, member: name}
			}
		}
		t = next
	}
	return t
}

// exported is what a module or a namespace gives out under a name.
func (r *reader) exported(s *scope, name string, want meaning, seen trail) (t target) {
	q := question{s, name, want, true}
	if seen[q] {
		return target{}
	}
	seen[q] = true
	defer func() { seen[q] = t.symbol == nil && t.module == nil && t.library == nil }()

	sym := s.symbols[name]
	if sym.has(want) && (sym.exported&want != 0 || s.ambient && !s.listed) {
		return target{symbol: sym}
	}
	if l, ok := s.exports[name]; ok {
		return r.follow(s, l, want, seen)
	}
	if name == "default" {
		return target{}
	}
	// Only one star may give a name, so one that does outweighs those that cannot be read.
	var doubts []target
	for _, l := range s.stars {
		l.path = []string{name}
		switch found := r.follow(s, l, want, seen); {
		case found.symbol != nil, found.module != nil:
			return found
		case found.found():
			doubts = append(doubts, found)
		}
	}
	if i := slices.IndexFunc(doubts, func(t target) bool { return t.failure != nil }); i >= 0 {
		return doubts[i]
	}
	if doubts != nil {
		return doubts[0]
	}
	return target{}
}
