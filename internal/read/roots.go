package read

import (
	"cmp"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/finding"
	"evidence/internal/finding/phrase"
	"evidence/internal/finding/suggest"
	"evidence/internal/read/source"
	"evidence/internal/shape"
)

// maxListedRoots is how many declarations a hint offers for an ambiguous name.
const maxListedRoots = 5

// Root resolves a root, which is how a definition names a shape in a pin:
//
//	api/types.go#Reply   a declaration in a file
//	schema.json          a file as a whole
//	Reply                a name that only one of the pin's files declares
//	Reply.choices.*      a member of a declaration, by its path on the wire
func (l *Library) Root(pin, root string) (*shape.Shape, error) {
	declared, err := l.declaration(pin, root)
	if !finding.Is(err, finding.RootAbsent) {
		return declared, err
	}

	// A declaration's own name may have dots, so the longest one counts.
	start := strings.Index(root, "#") + 1
	name := root
	for range maxMemberDepth {
		dot := strings.LastIndex(name, ".")
		if dot <= start {
			break
		}
		name = name[:dot]
		if owner, _ := l.declaration(pin, name); owner != nil && hasMembers(owner) {
			return memberOf(owner, pin, name, root[dot+1:])
		}
	}
	return nil, err
}

// maxMemberDepth is how far below a declaration a root may lead. Each level costs a search for a name.
const maxMemberDepth = 8

func hasMembers(s *shape.Shape) bool { return s.Takes(shape.Object) || s.Takes(shape.Array) }

// memberOf follows a path such as choices.* into a declaration, which is called name.
func memberOf(owner *shape.Shape, pin, name, member string) (*shape.Shape, error) {
	path, err := eventmap.ParsePath(member)
	if err != nil {
		return nil, finding.New(finding.RootAbsent, "%s is no path in %s: %v", member, name, err)
	}
	found := shape.Lookup(owner, path)
	if found.Declared() {
		return usable(found.Shape, name+"."+member, pin)
	}

	var keys []string
	for _, object := range found.Shape.Objects() {
		for _, field := range object.Fields {
			keys = append(keys, field.Name)
		}
	}
	missing := path[min(len(found.Steps), len(path)-1)].Key
	return nil, finding.New(finding.RootAbsent, "%s has no member %s", name, member).
		From(owner.At()).
		Fix("%s", suggest.Hint(missing, keys))
}

// declaration is [Library.Root] for a root that names no member.
func (l *Library) declaration(pin, root string) (*shape.Shape, error) {
	fileName, name, _ := strings.Cut(root, "#")
	file, err := l.File(pin, fileName)
	if err != nil {
		if l.isBareName(pin, root) {
			return l.rootByName(pin, root)
		}
		return nil, err
	}

	reader, ok := l.readerFor(file)
	if !ok {
		return nil, finding.New(finding.RootAbsent, "%s is not in a format that declares shapes", file.Path).
			Fix("cite it in an exception, as a witness with a quote")
	}
	found, err := reader.Root(file, name)
	if err != nil {
		return nil, err
	}
	return usable(found, root, pin)
}

// usable refuses a root that is broken, or that says nothing.
func usable(found *shape.Shape, root, pin string) (*shape.Shape, error) {
	if fault := found.Fault(); fault != nil {
		return nil, *fault
	}
	if why, vague := whyVague(found); vague {
		return nil, finding.New(finding.RootAbsent, "%s yields nothing: %s", root, why).
			From(found.At()).
			Fix("list what the pin declares: evidence show %s", pin)
	}
	return found, nil
}

// isBareName reports whether a root that is no pinned file is meant as the name of a
// declaration. A name may hold dots, as schema.Chunk does. So it is taken for a file
// only if it is spelled like one, and nothing is declared under it.
func (l *Library) isBareName(pin, root string) bool {
	if strings.Contains(root, "#") {
		return false
	}
	readsIt := func(f *format) bool { return source.HasEnding(root, f.endings) }
	isPath := strings.Contains(root, "/") && strings.Contains(root, ".")
	if !isPath && !slices.ContainsFunc(formats, readsIt) {
		return true
	}
	index, _ := l.Index(pin) // a file that cannot be read declares nothing
	return slices.ContainsFunc(index.Decls, func(decl shape.Decl) bool { return decl.BareName() == root })
}

// whyVague reports whether no alternative of a shape has a known type, and
// gives the reason. No claim could be checked against such a root.
func whyVague(s *shape.Shape) (why string, vague bool) {
	alts := s.Alts()
	for _, alt := range alts {
		if !alt.Untyped() {
			return "", false
		}
	}

	why = "it says nothing of a value's shape"
	if len(alts) > 0 {
		why = cmp.Or(alts[0].Why, why)
	}
	return why, true
}

// rootByName resolves a name that comes without a file.
func (l *Library) rootByName(pin, name string) (*shape.Shape, error) {
	index, indexErr := l.Index(pin)
	var declared, matches, yielding []string
	for _, decl := range index.Decls {
		if strings.HasSuffix(decl.Root, "#") {
			declared = append(declared, decl.Root) // a whole document has no other name
			continue
		}
		declared = append(declared, decl.BareName())
		switch {
		case decl.BareName() != name:
		case decl.Yields:
			yielding = append(yielding, decl.Root)
		default:
			matches = append(matches, decl.Root)
		}
	}
	if matches == nil {
		matches = yielding
	}

	switch {
	case len(matches) == 1:
		return l.declaration(pin, matches[0])
	case len(matches) > 1:
		return nil, finding.New(finding.RootAbsent, "%s is declared more than once", name).
			Fix("choose from %s", phrase.List(matches, maxListedRoots))
	case indexErr != nil:
		// The name may well be in the file that cannot be read.
		return nil, indexErr
	}
	return nil, finding.New(finding.RootAbsent, "the pin %s declares no %s", pin, name).
		Fix("%s", suggest.Hint(name, declared))
}
