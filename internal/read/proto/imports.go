package proto

import (
	"path"
	"slices"
	"strings"

	"evidence/internal/read/source"
)

// scope is what a file can see: itself, its imports, and their public imports.
type scope struct {
	files     []*file
	declarers map[string][]*file // by the full name of a top-level declaration
	packages  map[string]bool    // with every prefix, so both acme and acme.v1
	missing   []missingImport
}

// missingImport is an import that no single pinned file answers.
type missingImport struct {
	imported     string // as the import statement gives it
	pin          *source.Pin
	expectedPath string // where the pin would have it
	ambiguous    bool   // several files could be it
}

// scopeOf works out what a file can see, once.
func (r *reader) scopeOf(f *file) *scope {
	if known, ok := r.scopes[f]; ok {
		return known
	}
	s := &scope{
		declarers: map[string][]*file{},
		// The well-known types are there even if their files are not pinned.
		packages: map[string]bool{"google": true, "google.protobuf": true},
	}
	s.add(f)

	// The list of files grows during the loop.
	for i := 0; i < len(s.files); i++ {
		importer := s.files[i]
		for name := importer.packageName; name != ""; name = parent(name) {
			s.packages[name] = true
		}
		for _, spec := range importer.imports {
			if importer == f || spec.public {
				r.addImport(s, importer, spec.path)
			}
		}
	}

	r.scopes[f] = s
	return s
}

// addImport adds an imported file to a scope, or notes that it is missing.
//
// An import is relative to the compiler's include path, which is not pinned. Say
// that api/acme/v1/a.proto, of the package acme.v1, imports acme/v1/b.proto. The
// file is looked for:
//
//  1. from api, where the folders of the importer's package start;
//  2. from the importer's folder, and then from each folder above it;
//  3. from the top of the pin;
//  4. at any path that ends in acme/v1/b.proto, if there is only one.
//
// The first two are left out if the definition says that it is in another pin.
func (r *reader) addImport(s *scope, importer *file, imported string) {
	pin := r.pinOf(importer, imported)
	expectedPath := imported
	if pin == importer.src.Pin {
		expectedPath = pathFromPackageRoot(importer, imported)
		if src := findNear(importer.src, imported, expectedPath); src != nil {
			s.add(open(src))
			return
		}
	}

	matches := findAnywhere(pin, importer.src, imported)
	if len(matches) == 1 {
		s.add(open(matches[0]))
		return
	}
	s.missing = append(s.missing, missingImport{
		imported:     imported,
		pin:          pin,
		expectedPath: expectedPath,
		ambiguous:    len(matches) > 1,
	})
}

func (s *scope) add(f *file) {
	if slices.Contains(s.files, f) {
		return
	}
	s.files = append(s.files, f)
	for _, d := range f.decls {
		if parent(d.name) == "" {
			fullName := join(f.packageName, d.name)
			s.declarers[fullName] = append(s.declarers[fullName], f)
		}
	}
}

// pinOf returns the pin in which to look for an import. That is the importer's
// own, unless the definition's imports name another. For google/api/http.proto,
// they may name the file, its folder google/api, or its package google.api.
func (r *reader) pinOf(importer *file, imported string) *source.Pin {
	_, pin := r.imports.Longest(func(name string) bool {
		packageFolder := strings.ReplaceAll(strings.TrimSuffix(name, "/"), ".", "/")
		return imported == name ||
			strings.HasPrefix(imported, name+"/") ||
			strings.HasPrefix(imported, packageFolder+"/")
	})
	if pin == nil {
		return importer.src.Pin
	}
	return pin
}

// pathFromPackageRoot is where an import lies if the importer's folders spell its
// package, as api/acme/v1 does for acme.v1. Otherwise it is the import as it is.
func pathFromPackageRoot(importer *file, imported string) string {
	packageFolder := strings.ReplaceAll(importer.packageName, ".", "/")
	if root, ok := strings.CutSuffix(path.Dir(importer.src.Path), "/"+packageFolder); ok {
		return path.Join(root, imported)
	}
	return imported
}

// findNear looks for an import at its expected path, and then from each folder
// around the importer but the top one. It returns nil if it is in none of them.
func findNear(importer *source.File, imported, expectedPath string) *source.File {
	var paths []string
	if expectedPath != imported {
		paths = append(paths, expectedPath)
	}
	for dir := path.Dir(importer.Path); dir != "." && dir != "/"; dir = path.Dir(dir) {
		paths = append(paths, path.Join(dir, imported))
	}

	for _, name := range paths {
		if src := importer.Pin.Files[name]; src != nil && src != importer {
			return src
		}
	}
	return nil
}

// findAnywhere returns the file whose path is the import, or else all of those
// whose paths end in it. No file imports itself.
func findAnywhere(pin *source.Pin, importer *source.File, imported string) []*source.File {
	var matches []*source.File
	for _, src := range pin.Named(path.Base(imported)) {
		name := src.Path
		if src == importer || !source.HasEnding(name, []string{".proto"}) {
			continue
		}
		if name == imported {
			return []*source.File{src}
		}
		if strings.HasSuffix(name, "/"+imported) {
			matches = append(matches, src)
		}
	}
	return matches
}
