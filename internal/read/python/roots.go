package python

import (
	"regexp"
	"strings"

	"evidence/internal/finding"
	"evidence/internal/read/source"
	"evidence/internal/shape"
)

// rootKey is FILE#NAME, for the cache of roots.
type rootKey struct {
	file *source.File
	name string
}

// queryPattern splits a root such as "events(type, stream)" into the query and its arguments.
var queryPattern = regexp.MustCompile(`^(events|reads)\s*\((.*)\)$`)

// Root resolves Name, Outer.Inner, events(TAG, FUNCTION…) or reads(VARIABLE, FUNCTION…).
func (r *reader) Root(f *source.File, name string) (*shape.Shape, error) {
	module, err := r.module(f)
	if err != nil {
		return nil, err
	}

	key := rootKey{file: f, name: name}
	if cached := r.roots[key]; cached != nil {
		return cached, nil
	}

	var root *shape.Shape
	if match := queryPattern.FindStringSubmatch(strings.TrimSpace(name)); match != nil {
		root, err = r.queryRoot(module, match[1], strings.Split(match[2], ","))
	} else {
		root, err = r.namedRoot(module, name)
	}
	if err != nil {
		return nil, err
	}

	r.roots[key] = root
	return root, nil
}

// namedRoot returns the type that a module has under a dotted name.
func (r *reader) namedRoot(module *scope, name string) (*shape.Shape, error) {
	t := r.dottedMember(module, name)
	switch {
	case t.fault != nil:
		return nil, *t.fault
	case t.decl != nil:
		return r.declaredType(t.decl), nil
	case module.names[name] != nil:
		return r.unresolvedType(t, module.names[name][0].node), nil
	}

	absent := module.file.Absent(name, module.order)
	if name == "" || strings.ContainsAny(name, "()") {
		// In YAML's flow style, a comma cuts an unquoted query in two.
		absent = absent.Fix("after the #, write a type's name, events(TAG, FUNCTION…) or reads(VARIABLE, FUNCTION…); " +
			"quote it within YAML's [] or {}")
	}
	return nil, absent
}

// queryRoot answers events(…) or reads(…). The first argument is the tag or the
// variable, and the others name the functions to look in.
func (r *reader) queryRoot(module *scope, query string, args []string) (*shape.Shape, error) {
	subject := strings.TrimSpace(args[0])

	var within []*scope
	for _, name := range args[1:] {
		found, err := r.definitions(module, strings.TrimSpace(name))
		if err != nil {
			return nil, err
		}
		within = append(within, found...)
	}

	if query == "events" {
		if within == nil {
			within = []*scope{module}
		}
		return r.events(subject, within)
	}

	if within == nil {
		return nil, finding.New(finding.RootAbsent, "reads(%s) names no handler", subject).
			From(module.file.At(0)).
			Fix("write reads(VARIABLE, Class.handler)")
	}
	return r.reads(subject, within)
}

// definitions finds the functions or classes at a dotted path, such as
// Server.stream.inner. There are several if a name is defined more than once.
// It refuses one that has a syntax error.
func (r *reader) definitions(module *scope, path string) ([]*scope, error) {
	found := []*scope{module}
	walked := ""
	for part := range strings.SplitSeq(path, ".") {
		var matches []*scope
		var candidates []string
		for _, definition := range r.definitionsIn(found) {
			candidates = append(candidates, walked+definition.name)
			if definition.name == part {
				matches = append(matches, r.scopes[definition.node])
			}
		}

		if matches == nil {
			if fault := r.syntaxErrorHiding(module, part); fault != nil {
				return nil, *fault
			}
			return nil, module.file.Absent(path, candidates)
		}
		found = matches
		walked += part + "."
	}

	for _, s := range found {
		if fault := r.syntaxErrorTouching(s.node); fault != nil {
			return nil, *fault
		}
	}
	return found, nil
}

// definitionsIn lists the functions and classes that some scopes define directly.
func (r *reader) definitionsIn(scopes []*scope) []*binding {
	var found []*binding
	for _, s := range scopes {
		for _, name := range s.order {
			for _, b := range s.names[name] {
				if r.scopes[b.node] != nil {
					found = append(found, b)
				}
			}
		}
	}
	return found
}
