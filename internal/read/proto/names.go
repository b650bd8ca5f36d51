package proto

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"evidence/internal/finding/phrase"
	"evidence/internal/read/source"
	"evidence/internal/shape"
)

// scope is what a file can see: itself, its imports, and their public imports.
type scope struct {
	files    []*file
	packages map[string]bool // with every prefix
	missing  []missing
}

// missing is an import that no single pinned file answers.
type missing struct {
	imported  string
	pin       *source.Pin
	path      string // where the pin would have it
	ambiguous bool
}

func (r *reader) scope(f *file) *scope {
	if r.scopes[f] != nil {
		return r.scopes[f]
	}
	s := &scope{files: []*file{f}, packages: map[string]bool{"google": true, "google.protobuf": true}}
	for i := 0; i < len(s.files); i++ {
		from := s.files[i]
		for name := from.pkg; name != ""; name = parent(name) {
			s.packages[name] = true
		}
		for _, dep := range from.imports {
			if i > 0 && !dep.public {
				continue
			}
			if src, lack := r.locate(from, dep.path); src == nil {
				s.missing = append(s.missing, lack)
			} else if !slices.Contains(s.files, open(src)) {
				s.files = append(s.files, open(src))
			}
		}
	}
	r.scopes[f] = s
	return s
}

// locate finds an imported file. The compiler's include path is not pinned, so
// it tries the folders above the importing file and then any path with that suffix.
func (r *reader) locate(from *file, imported string) (*source.File, missing) {
	lack := missing{imported: imported, pin: from.src.Pin, path: imported}
	// A definition may name the file, its folder or its package, as in google.api.
	_, pin := r.imports.Longest(func(name string) bool {
		folder := strings.ReplaceAll(strings.TrimSuffix(name, "/"), ".", "/") + "/"
		return imported == name || strings.HasPrefix(imported, folder) || strings.HasPrefix(imported, name+"/")
	})
	if pin != nil {
		lack.pin = pin
	}
	if lack.pin == from.src.Pin {
		dir := path.Dir(from.src.Path)
		if root, ok := strings.CutSuffix(dir, "/"+strings.ReplaceAll(from.pkg, ".", "/")); ok {
			lack.path = path.Join(root, imported)
		}
		if src := lack.pin.Files[lack.path]; src != nil && src != from.src && lack.path != imported {
			return src, lack
		}
		for ; dir != "." && dir != "/"; dir = path.Dir(dir) {
			if src := lack.pin.Files[path.Join(dir, imported)]; src != nil && src != from.src {
				return src, lack
			}
		}
	}
	var found []*source.File
	for name, src := range lack.pin.Files {
		switch {
		case src == from.src || !source.HasEnding(name, []string{".proto"}):
		case name == imported:
			return src, lack
		case strings.HasSuffix(name, "/"+imported):
			found = append(found, src)
		}
	}
	if len(found) == 1 {
		return found[0], lack
	}
	lack.ambiguous = found != nil
	return nil, lack
}

func (s *scope) find(full string) *decl {
	for _, f := range s.files {
		if d := f.find(full); d != nil {
			return d
		}
	}
	return nil
}

// qualify gives the full name of a type as it is written within a declaration.
// The innermost scope that has the name's first part decides.
func (s *scope) qualify(within, name string) string {
	if full, absolute := strings.CutPrefix(name, "."); absolute {
		return full
	}
	first, _, dotted := strings.Cut(name, ".")
	for ; within != ""; within = parent(within) {
		if head := join(within, first); s.find(head) != nil || dotted && s.packages[head] {
			return join(within, name)
		}
	}
	return name
}

// resolve gives the declaration that a type's name stands for, or else its shape.
func (r *reader) resolve(f *file, within, name string, at shape.Place) (*decl, *shape.Shape) {
	if s := scalar(name, at); s != nil {
		return nil, s
	}
	scope := r.scope(f)
	full := scope.qualify(within, name)
	if s := wellKnown(full, at); s != nil {
		return nil, s
	}
	if d := scope.find(full); d != nil {
		return d, nil
	}
	return nil, scope.undeclared(full, at)
}

// undeclared says why a type was not found.
func (s *scope) undeclared(name string, at shape.Place) *shape.Shape {
	for _, f := range s.files {
		if fault := f.hides(lastName(name)); fault != nil {
			return shape.Broken(*fault)
		}
	}
	lacking := slices.DeleteFunc(slices.Clone(s.missing), func(m missing) bool { return strings.HasPrefix(m.imported, "google/") })
	if len(lacking) < len(s.missing) && (len(lacking) == 0 || strings.HasPrefix(name, "google.")) {
		return shape.Unsure(at, name+" is from a google import that is not pinned")
	}
	if len(lacking) == 0 {
		for _, f := range s.files {
			if fault := cmp.Or(f.hides("import"), f.hides("package")); fault != nil {
				return shape.Broken(*fault)
			}
		}
		return shape.Unsure(at, name+" is declared neither in the file nor in its imports")
	}
	slices.SortStableFunc(lacking, func(a, b missing) int { return b.likeness(name) - a.likeness(name) })
	if lacking[0].ambiguous {
		return shape.Unsure(at, "more than one pinned file could be the import "+lacking[0].imported)
	}
	fault := lacking[0].pin.Unpinned(lacking[0].path).From(at)
	if len(lacking) > 1 {
		var others []string
		for _, m := range lacking[1:] {
			others = append(others, m.imported)
		}
		fault.Hint += " (" + name + " may instead be in " + phrase.List(others, 5) + ")"
	}
	return shape.Broken(fault)
}

// likeness counts the parts of a type's name that an import's path has too. It
// only chooses which missing file to name first.
func (m missing) likeness(name string) int {
	parts := strings.Split(strings.ReplaceAll(strings.TrimSuffix(m.imported, ".proto"), "_", ""), "/")
	count := 0
	for word := range strings.SplitSeq(strings.ToLower(name), ".") {
		if slices.Contains(parts, word) {
			count++
		}
	}
	return count
}
