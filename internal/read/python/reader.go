// Package python reads Python source without running it: the types that a
// module declares, and the routes, events and request fields of a server that
// declares none.
package python

import (
	"regexp"
	"slices"
	"strings"

	"evidence/internal/finding"
	"evidence/internal/read/source"
	"evidence/internal/read/syntax"
	"evidence/internal/shape"
)

// Endings are those of the files that this package reads.
var Endings = []string{".py", ".pyi"}

type node = syntax.Node

type reader struct {
	imports source.Imports
	modules map[*source.File]*scope
	spots   map[*node]spot
	scopes  map[*node]*scope // by the node that opens each

	types   map[*node]*shape.Shape
	forward map[*node]*node // the expression in each quoted annotation
	values  map[*node][]*shape.Alt
	reach   map[*node][]*binding
	mounts  map[*source.Pin][]mount
	roots   map[rootKey]*shape.Shape
}

type rootKey struct {
	file *source.File
	name string
}

// New is a reader that resolves other packages through imports.
func New(imports source.Imports) source.Reader {
	return &reader{
		imports: imports, modules: map[*source.File]*scope{}, spots: map[*node]spot{}, scopes: map[*node]*scope{},
		types: map[*node]*shape.Shape{}, forward: map[*node]*node{}, values: map[*node][]*shape.Alt{},
		reach: map[*node][]*binding{}, mounts: map[*source.Pin][]mount{}, roots: map[rootKey]*shape.Shape{},
	}
}

// Index lists the module's data types and routes.
func (r *reader) Index(f *source.File) (source.Index, error) {
	m, err := r.module(f)
	if err != nil {
		return source.Index{}, err
	}
	index := source.Index{Routes: r.routes(m)}
	for _, name := range m.order {
		if t := r.member(target{module: m}, name, trail{}); t.decl != nil && t.decl.in == m && t.decl.name == name && r.isData(t.decl) {
			index.Decls = append(index.Decls, shape.Decl{Root: f.Path + "#" + name, At: r.at(t.decl.node)})
		}
	}
	return index, nil
}

// isData tells a type from the module's variables and its ordinary classes.
func (r *reader) isData(b *binding) bool {
	if v := bare(b.value); !b.node.Is("class_definition") && (v == nil || v.Is("string") || v.Is("none")) {
		return false
	}
	return slices.ContainsFunc(r.declared(b).Alts(), func(a *shape.Alt) bool { return !a.Vague() || a.Fault != nil && b.value == nil })
}

var query = regexp.MustCompile(`^(events|reads)\s*\((.*)\)$`)

// Root resolves Name, Outer.Inner, events(TAG, FUNCTION…) or reads(VARIABLE, FUNCTION…).
func (r *reader) Root(f *source.File, name string) (s *shape.Shape, err error) {
	m, err := r.module(f)
	if err != nil {
		return nil, err
	}
	key := rootKey{f, name}
	if r.roots[key] != nil {
		return r.roots[key], nil
	}
	if q := query.FindStringSubmatch(strings.TrimSpace(name)); q != nil {
		s, err = r.query(m, q[1], strings.Split(q[2], ","))
	} else {
		s, err = r.named(m, name)
	}
	r.roots[key] = s
	return s, err
}

func (r *reader) named(m *scope, name string) (*shape.Shape, error) {
	t := target{module: m}
	for part := range strings.SplitSeq(name, ".") {
		t = r.member(t, part, trail{})
	}
	switch {
	case t.fault != nil:
		return nil, *t.fault
	case t.decl != nil:
		return r.declared(t.decl), nil
	case m.names[name] != nil:
		return r.unresolved(t, m.names[name][0].node), nil
	}
	absent := m.file.Absent(name, m.order)
	if name == "" || strings.ContainsAny(name, "()") {
		absent = absent.Fix("after the #, write a type's name, events(TAG, FUNCTION…) or reads(VARIABLE, FUNCTION…); quote it within YAML's [] or {}")
	}
	return nil, absent
}

func (r *reader) query(m *scope, kind string, words []string) (*shape.Shape, error) {
	var within []*scope
	for _, name := range words[1:] {
		found, err := r.definitions(m, strings.TrimSpace(name))
		if err != nil {
			return nil, err
		}
		within = append(within, found...)
	}
	subject := strings.TrimSpace(words[0])
	switch {
	case kind == "events" && within == nil:
		return r.events(subject, []*scope{m})
	case kind == "events":
		return r.events(subject, within)
	case within == nil:
		return nil, finding.New(finding.RootAbsent, "reads(%s) names no handler", subject).From(m.file.At(0)).Fix("write reads(VARIABLE, Class.handler)")
	}
	return r.reads(subject, within)
}

// definitions finds the functions or classes at a dotted path, and refuses broken ones.
func (r *reader) definitions(m *scope, path string) ([]*scope, error) {
	found, walked := []*scope{m}, ""
	for part := range strings.SplitSeq(path, ".") {
		var next []*scope
		var names []string
		for _, s := range found {
			for _, name := range s.order {
				for _, b := range s.names[name] {
					if inner := r.scopes[b.node]; inner != nil {
						if names = append(names, walked+name); name == part {
							next = append(next, inner)
						}
					}
				}
			}
		}
		if next == nil {
			if fault := r.swallowed(m, part); fault != nil {
				return nil, *fault
			}
			return nil, m.file.Absent(path, names)
		}
		found, walked = next, walked+part+"."
	}
	for _, s := range found {
		if fault := r.damage(s.node); fault != nil {
			return nil, *fault
		}
	}
	return found, nil
}

func (r *reader) at(n *node) shape.Place { return r.spots[n].in.file.At(n.Line) }

// damage is the syntax error that touches a statement, or nil. The parser may
// end a block early at an error, which then lies beside the block's owner.
func (r *reader) damage(n *node) *finding.Finding {
	if r.parent(n).Is("decorated_definition") || r.parent(n).Is("expression_statement") {
		n = r.parent(n)
	}
	if n.Broken {
		return r.unreadable(n)
	}
	if r.parent(n).Is("ERROR") {
		return r.unreadable(r.parent(n))
	}
	if parent := r.parent(n); parent != nil && parent.Broken {
		for _, next := range parent.Children[slices.Index(parent.Children, n)+1:] {
			if next.Line > n.Line+strings.Count(n.Text, "\n") && r.indent(next) <= r.indent(n) {
				break
			}
			if next.Broken {
				return r.unreadable(next)
			}
		}
	}
	return nil
}

func (r *reader) indent(n *node) int {
	lines := strings.SplitN(string(r.spots[n].in.file.Data), "\n", n.Line+1)
	line := lines[min(n.Line, len(lines))-1]
	return len(line) - len(strings.TrimLeft(line, " \t"))
}

// swallowed is the syntax error that may have taken in a name's definition, or nil.
func (r *reader) swallowed(m *scope, name string) *finding.Finding {
	if !m.node.Broken || name == "" {
		return nil
	}
	word := regexp.QuoteMeta(strings.ToValidUTF8(name, "?"))
	defines := regexp.MustCompile(`(?m)\b(class|def|type|import)\s+` + word + `\b|^` + word + `\s*[:=]`)
	for _, statement := range append(slices.Clip(m.node.Children), m.node) {
		if statement.Broken && defines.MatchString(statement.Text) {
			return r.unreadable(statement)
		}
	}
	return nil
}

func (r *reader) unreadable(n *node) *finding.Finding {
	for {
		i := slices.IndexFunc(n.Children, func(c *node) bool { return c.Broken })
		if i < 0 {
			break
		}
		n = n.Children[i]
	}
	at := r.at(n)
	f := finding.New(finding.SourceUnreadable, "%s, line %d: this is not valid Python", at.File, at.Line).
		From(at).Fix("pin a revision in which upstream has mended it, or name another root")
	return &f
}
