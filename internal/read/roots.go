package read

import (
	"cmp"
	"path"
	"strings"

	"evidence/internal/finding"
	"evidence/internal/finding/phrase"
	"evidence/internal/finding/suggest"
	"evidence/internal/shape"
)

// maxListedRoots is how many declarations a hint offers for an ambiguous name.
const maxListedRoots = 5

// Root resolves a root, which is how a definition names a shape in a pin:
//
//	api/types.go#Reply   a declaration in a file
//	schema.json          a file as a whole
//	Reply                a name that only one of the pin's files declares
func (l *Library) Root(pin, root string) (*shape.Shape, error) {
	fileName, name, _ := strings.Cut(root, "#")
	file, err := l.File(pin, fileName)
	if err != nil {
		isBareName := !strings.ContainsAny(root, "#.")
		if isBareName {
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

// rootByName resolves a name that comes without a file. It is compared with the
// last part of each declaration's root, so Pet finds api.yaml#/$defs/Pet.
func (l *Library) rootByName(pin, name string) (*shape.Shape, error) {
	index, indexErr := l.Index(pin)
	var declared, matches []string
	for _, decl := range index.Decls {
		_, fragment, _ := strings.Cut(decl.Root, "#")
		bareName := path.Base(fragment)
		declared = append(declared, bareName)
		if bareName == name {
			matches = append(matches, decl.Root)
		}
	}

	switch {
	case len(matches) == 1:
		return l.Root(pin, matches[0])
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
