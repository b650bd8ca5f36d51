package proto

import (
	"cmp"
	"slices"
	"strings"

	"evidence/internal/finding/phrase"
	"evidence/internal/shape"
)

// maxListedImports is how many other missing imports a hint names.
const maxListedImports = 5

// resolve finds the declaration that a type's name stands for. If there is none,
// it returns a shape in its place: that of a built-in type, or an unknown one.
func (r *reader) resolve(name typeName) (*decl, *shape.Shape) {
	if builtIn := scalarShape(name.text, name.at); builtIn != nil {
		return nil, builtIn
	}
	fullName := r.fullName(name)
	if builtIn := wellKnownShape(fullName, name.at); builtIn != nil {
		return nil, builtIn
	}

	scope := r.scopeOf(name.file)
	if d := scope.find(fullName); d != nil {
		return d, nil
	}
	return nil, scope.undeclared(fullName, name.at)
}

// fullName works out what a type's name means where it is written.
//
// A name with a leading dot is full already. Any other is tried from the inside
// out: for A.B in the message acme.M, that is acme.M.A, then acme.A, then A. Only
// the first part of the name is looked for. So if acme.M.A exists, the result is
// acme.M.A.B, even if that A has no B and acme.A has one.
func (r *reader) fullName(name typeName) string {
	scope := r.scopeOf(name.file)
	if fullName, isAbsolute := strings.CutPrefix(name.text, "."); isAbsolute {
		return fullName
	}

	firstPart, _, hasMoreParts := strings.Cut(name.text, ".")
	for outer := name.enclosingName(); outer != ""; outer = parent(outer) {
		candidate := join(outer, firstPart)
		isPackage := hasMoreParts && scope.packages[candidate]
		if isPackage || scope.find(candidate) != nil {
			return join(outer, name.text)
		}
	}
	return name.text
}

// find returns the declaration with a full name, or nil.
func (s *scope) find(fullName string) *decl {
	for outer := fullName; outer != ""; outer = parent(outer) {
		for _, f := range s.declarers[outer] {
			if d := f.find(fullName); d != nil {
				return d
			}
		}
	}
	return nil
}

// undeclared is the shape of a type that was not found, and says why it was not.
//
// It is broken if the user can mend that, by pinning another file or revision.
// Google's own imports are the exception. Nearly every API has some, mostly for
// options, so their types are only unknown.
func (s *scope) undeclared(fullName string, at shape.Place) *shape.Shape {
	for _, f := range s.files {
		if fault := f.faultHiding(lastName(fullName)); fault != nil {
			return shape.Broken(*fault)
		}
	}

	var ownImports []missingImport
	for _, missing := range s.missing {
		if !strings.HasPrefix(missing.imported, "google/") {
			ownImports = append(ownImports, missing)
		}
	}
	lacksGoogleImport := len(ownImports) < len(s.missing)
	looksLikeGoogles := len(ownImports) == 0 || strings.HasPrefix(fullName, "google.")
	if lacksGoogleImport && looksLikeGoogles {
		return shape.Unresolved(at, fullName+" is from a google import that is not pinned")
	}
	if len(ownImports) > 0 {
		return inMissingImport(fullName, at, ownImports)
	}

	for _, f := range s.files {
		if fault := cmp.Or(f.faultHiding("import"), f.faultHiding("package")); fault != nil {
			return shape.Broken(*fault)
		}
	}
	return shape.Unresolved(at, fullName+" is declared neither in the file nor in its imports")
}

// inMissingImport is the shape of a type that one of some missing imports should
// declare. It asks for the likeliest to be pinned, and names the rest in the hint.
func inMissingImport(fullName string, at shape.Place, imports []missingImport) *shape.Shape {
	slices.SortStableFunc(imports, func(a, b missingImport) int {
		return cmp.Compare(b.resemblance(fullName), a.resemblance(fullName))
	})
	likeliest := imports[0]
	if likeliest.ambiguous {
		return shape.Unresolved(at, "more than one pinned file could be the import "+likeliest.imported)
	}

	fault := likeliest.pin.Unpinned(likeliest.expectedPath).From(at)
	var others []string
	for _, other := range imports[1:] {
		others = append(others, other.imported)
	}
	if others != nil {
		fault.Hint += " (" + fullName + " may instead be in " + phrase.List(others, maxListedImports) + ")"
	}
	return shape.Broken(fault)
}

// resemblance counts the parts of a type's name that the import's path has too.
// It is 2 for acme.LostThing and acme/v1/lost_thing.proto. It only chooses which
// missing file to name first.
func (m missingImport) resemblance(fullName string) int {
	path := strings.TrimSuffix(m.imported, ".proto")
	pathParts := strings.Split(strings.ReplaceAll(path, "_", ""), "/")

	count := 0
	for part := range strings.SplitSeq(strings.ToLower(fullName), ".") {
		if slices.Contains(pathParts, part) {
			count++
		}
	}
	return count
}
