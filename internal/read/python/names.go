package python

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"evidence/internal/finding"
	"evidence/internal/read/source"
	"evidence/internal/shape"
)

// target is what a name stands for. With no field set, that is not known.
type target struct {
	decl     *binding
	module   *scope
	external string // the dotted name of something outside the pinned files
	fault    *finding.Finding

	// A package may lack a pinned __init__ and still have pinned modules.
	from *source.File
	pkg  string
}

// trail is the bindings met while one name is resolved, which ends a loop of imports or aliases.
type trail map[*binding]bool

// libraries are never looked for among the pinned files, where a sibling may share a name with one.
var libraries = strings.Fields(`abc aiohttp builtins collections dataclasses datetime decimal enum fastapi flask
	json pathlib pydantic starlette types typing typing_extensions uuid`)

func external(name string) target {
	for _, twin := range []string{"typing_extensions", "collections.abc"} {
		if rest, ok := strings.CutPrefix(name, twin); ok {
			name = "typing" + rest
		}
	}
	return target{external: name}
}

// library is the dotted name of what an expression refers to, if that lies outside the pinned files.
func (r *reader) library(n *node) string { return r.resolve(n, trail{}).external }

// called is the library function that an expression calls, or "".
func (r *reader) called(n *node) string { return r.library(bare(n).Get("function")) }

func (r *reader) resolve(n *node, seen trail) target {
	switch n = bare(n); kindOf(n) {
	case "identifier":
		if found := r.reaching(n); found != nil {
			return r.choose(found, seen)
		}
		m := r.spots[n].in.top()
		if t := r.starred(m, n.Text, seen); t != (target{}) {
			return t
		}
		return external("builtins." + n.Text)
	case "attribute", "member_type":
		return r.member(r.resolve(nth(n.Parts(), 0), seen), nth(n.Parts(), 1).Str(), seen)
	}
	return target{}
}

// choose is what several bindings agree on. The fallback for a failed import has no say.
func (r *reader) choose(found []*binding, seen trail) target {
	t := r.follow(found[0], seen)
	for _, b := range found[1:] {
		fallback := found[0].module != "" && r.inside(b.node, "except_clause")
		if !fallback && r.follow(b, seen) != t {
			return target{}
		}
	}
	return t
}

func (r *reader) inside(n *node, kinds ...string) bool {
	for n != nil && !is(n, kinds...) {
		n = r.parent(n)
	}
	return n != nil
}

// follow goes through imports, and through names that only stand for another.
func (r *reader) follow(b *binding, seen trail) target {
	if seen[b] {
		return target{}
	}
	seen[b] = true
	switch {
	case b.member != "":
		return r.member(r.locate(b.in.file, b.module), b.member, seen)
	case b.module != "":
		return r.locate(b.in.file, b.module)
	case is(bare(b.value), "identifier", "attribute") && !b.in.node.Is("class_definition") && r.damage(b.node) == nil:
		if t := r.resolve(b.value, seen); t != (target{}) {
			return t
		}
	}
	return target{decl: b}
}

func (r *reader) member(of target, name string, seen trail) target {
	if of.decl != nil {
		if class := r.scopes[of.decl.node]; of.decl.node.Is("class_definition") && class.names[name] != nil {
			return r.choose(r.final(class.names[name]), seen)
		}
		return target{}
	}
	var t target
	if m := of.module; m != nil && m.names[name] != nil {
		t = r.choose(r.final(m.names[name]), seen)
	} else if m != nil {
		t = r.starred(m, name, seen)
	}
	if t != (target{}) && t.fault == nil {
		return t
	}
	if of.from != nil {
		dotted := of.pkg + "." + name
		if strings.HasSuffix(of.pkg, ".") {
			dotted = of.pkg + name
		}
		sub := r.locate(of.from, dotted)
		if sub.module != nil || of.external != "" || t.fault == nil && of.module != nil && isPackage(of.module.file) {
			return sub
		}
	}
	if of.external != "" {
		return external(of.external + "." + name)
	}
	if of.fault != nil {
		return target{fault: of.fault}
	}
	return t
}

// final is the bindings that may stand once a module or a class has run.
func (r *reader) final(all []*binding) []*binding {
	for i, b := range slices.Backward(all) {
		if r.direct(b.node, b.in) {
			return all[i:]
		}
	}
	return all
}

// direct reports whether a statement is in a scope's own block, under no condition.
func (r *reader) direct(n *node, s *scope) bool {
	p := r.parent(n)
	if is(p, "expression_statement", "decorated_definition") {
		p = r.parent(p)
	}
	return p == s.node || p != nil && p == s.node.Get("body")
}

// starred looks for a name that a module does not bind itself.
func (r *reader) starred(m *scope, name string, seen trail) target {
	if fault := r.swallowed(m, name); fault != nil {
		return target{fault: fault}
	}
	var missing target
	for _, star := range slices.Backward(m.stars) {
		if seen[star] || strings.HasPrefix(name, "_") {
			continue
		}
		seen[star] = true
		switch from := r.locate(m.file, star.module); {
		case from.module != nil:
			if t := r.member(target{module: from.module}, name, seen); t != (target{}) {
				return t
			}
		case from.external == "typing" && typing[name], from.external == "pydantic" && (name == "BaseModel" || name == "Field"):
			return external(from.external + "." + name)
		case from.fault != nil && name != strings.ToLower(name): // built-in types are in lower case
			missing.fault = from.fault
		}
	}
	return missing
}

func isPackage(f *source.File) bool { return strings.HasPrefix(path.Base(f.Path), "__init__.") }

var moduleEndings = []string{"/__init__.py", ".py", "/__init__.pyi", ".pyi"}

func moduleAt(pin *source.Pin, stem string) *source.File {
	for _, ending := range moduleEndings {
		if f := pin.Files[path.Clean(stem+ending)]; f != nil {
			return f
		}
	}
	return nil
}

// locate finds the module that an import in a file names.
func (r *reader) locate(from *source.File, dotted string) target {
	name := strings.TrimLeft(dotted, ".")
	stem, t := strings.ReplaceAll(name, ".", "/"), target{from: from, pkg: dotted}
	var f *source.File
	if first, _, _ := strings.Cut(name, "."); name != dotted {
		stem = path.Join(path.Dir(from.Path), strings.Repeat("../", len(dotted)-len(name)-1), stem)
		if name == "" {
			stem += "/__init__"
		}
		if f = moduleAt(from.Pin, stem); f == nil {
			fault := from.Pin.Unpinned(path.Clean(stem + ".py"))
			t.fault = &fault
			return t
		}
	} else if slices.Contains(libraries, first) {
		return external(name)
	} else if f = r.absolute(from, name, stem); f == nil {
		t.external = name
		return t
	}
	var err error
	if t.module, err = r.module(f); err != nil {
		t.fault = &finding.Of(err, finding.SourceUnreadable)[0]
	}
	return t
}

// absolute finds a module in the pin that the definition gives for its package,
// or else under a folder above the importer that is not itself a package.
func (r *reader) absolute(from *source.File, name, stem string) *source.File {
	if _, pin := r.imports.Find(name, "."); pin != nil {
		return only(pin, stem)
	}
	for dir := from.Path; dir != "." && dir != "/"; {
		dir = path.Dir(dir)
		if f := moduleAt(from.Pin, path.Join(dir, stem)); f != nil && f != from && from.Pin.Files[path.Join(dir, "__init__.py")] == nil {
			return f
		}
	}
	return nil
}

// only is the module whose path ends in stem, unless there are two.
func only(pin *source.Pin, stem string) *source.File {
	var found *source.File
	for name := range pin.Files {
		for _, ending := range moduleEndings {
			if strings.HasSuffix("/"+name, "/"+stem+ending) {
				f := moduleAt(pin, strings.TrimSuffix(name, ending))
				if found != nil && found != f {
					return nil
				}
				found = f
			}
		}
	}
	return found
}

// unresolved is the shape of a name that leads to no declaration.
func (r *reader) unresolved(t target, n *node) *shape.Shape {
	switch {
	case t.fault != nil && t.fault.Upstream.File == "":
		return shape.Broken(t.fault.From(r.at(n)))
	case t.fault != nil:
		return shape.Broken(*t.fault)
	case t.external != "":
		return shape.Unsure(r.at(n), strings.TrimPrefix(t.external, "builtins.")+" is not declared in the pinned files")
	}
	return shape.Unsure(r.at(n), excerpt(n)+" does not lead to one declaration")
}

// text is an expression's value, if that is one known string.
func (r *reader) text(n *node) (string, bool) {
	v, _ := r.constant(n)
	s, ok := v.(string)
	return s, ok
}

// constant is an expression's value, if that is one known scalar.
func (r *reader) constant(n *node) (any, bool) {
	if n == nil {
		return nil, false
	}
	alts := r.value(n)
	if len(alts) == 1 && len(alts[0].Values) == 1 {
		return alts[0].Values[0].V, true
	}
	return nil, len(alts) == 1 && alts[0].Type == shape.Null
}

func (r *reader) numeric(n *node) json.Number {
	v, _ := r.constant(n)
	number, _ := v.(json.Number)
	return number
}
