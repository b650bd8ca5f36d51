package python

import (
	"path"
	"strings"

	"evidence/internal/finding"
	"evidence/internal/read/source"
)

// knownLibraries are never looked for among the pinned files, where a module
// such as types.py may share a name with one.
var knownLibraries = setOf(
	"abc", "aiohttp", "builtins", "collections", "dataclasses", "datetime", "decimal", "enum", "fastapi",
	"flask", "json", "pathlib", "pydantic", "starlette", "types", "typing", "typing_extensions", "uuid",
)

// moduleEndings turn a module's stem, such as zoo/pets, into the files that may hold it. The first that is pinned wins.
var moduleEndings = []string{"/__init__.py", ".py", "/__init__.pyi", ".pyi"}

// importModule finds the module that an import in a file names.
//
// A relative import names a file of the same pin, so it is a fault if that file
// is not pinned. An absolute import that is not found is taken for a library.
func (r *reader) importModule(importer *source.File, importPath string) target {
	topLevel, _, _ := strings.Cut(importPath, ".")
	if knownLibraries[topLevel] {
		return externalTarget(importPath)
	}

	t := target{importer: importer, importPath: importPath}
	var file *source.File
	if strings.HasPrefix(importPath, ".") {
		stem := relativeStem(importer, importPath)
		file = moduleFile(importer.Pin, stem)
		if file == nil && r.readsUserCode {
			t.external = importPath
			return t
		}
		if file == nil {
			fault := importer.Pin.Unpinned(path.Clean(stem + ".py"))
			t.fault = &fault
			return t
		}
	} else {
		file = r.absoluteModuleFile(importer, importPath)
		if file == nil {
			t.external = importPath
			return t
		}
	}

	module, err := r.module(file)
	if err != nil {
		t.fault = &finding.Of(err, finding.SourceUnreadable)[0]
		return t
	}
	t.module = module
	return t
}

// relativeStem returns the path, without an ending, that a relative import
// names. From zoo/api/m.py, "..pets" is zoo/pets and "." is zoo/api/__init__.
func relativeStem(importer *source.File, importPath string) string {
	name := strings.TrimLeft(importPath, ".")
	dots := len(importPath) - len(name)
	upwards := strings.Repeat("../", dots-1)

	stem := path.Join(path.Dir(importer.Path), upwards, strings.ReplaceAll(name, ".", "/"))
	if name == "" {
		return stem + "/__init__"
	}
	return stem
}

// absoluteModuleFile finds the file of an absolute import, or returns nil. It
// looks in the pin that the definition gives for the package, if there is one.
//
// Otherwise it tries each folder above the importer as if it were on sys.path:
// from src/zoo/api/m.py, zoo.pets is found as src/zoo/pets.py. A folder that is
// itself a package would not be on that path.
func (r *reader) absoluteModuleFile(importer *source.File, importPath string) *source.File {
	stem := strings.ReplaceAll(importPath, ".", "/")
	if _, pin := r.imports.Find(importPath, "."); pin != nil {
		return moduleFileBySuffix(pin, stem)
	}

	pin := importer.Pin
	dir := importer.Path
	for dir != "." && dir != "/" {
		dir = path.Dir(dir)
		file := moduleFile(pin, path.Join(dir, stem))
		if file == nil || file == importer {
			continue
		}
		dirIsPackage := pin.Lookup(path.Join(dir, "__init__.py")) != nil
		if !dirIsPackage {
			return file
		}
	}
	if pin.IsWorkTree() {
		return installedModuleFile(importer, stem)
	}
	return nil
}

// installedModuleFile finds a module in the other places from which a project is run or
// installed: the folder src of any folder above the importer, and the project's top.
func installedModuleFile(importer *source.File, stem string) *source.File {
	for dir := importer.Path; dir != "." && dir != "/"; {
		dir = path.Dir(dir)
		if file := moduleFile(importer.Pin, path.Join(dir, "src", stem)); file != nil && file != importer {
			return file
		}
	}
	if file := moduleFile(importer.Pin, stem); file != importer {
		return file
	}
	return nil
}

// moduleFile returns the pinned file of the module at a stem, or nil.
func moduleFile(pin *source.Pin, stem string) *source.File {
	for _, ending := range moduleEndings {
		if file := pin.Lookup(path.Clean(stem + ending)); file != nil {
			return file
		}
	}
	return nil
}

// moduleFileBySuffix returns the one module whose path ends in stem. It returns nil if there are several.
func moduleFileBySuffix(pin *source.Pin, stem string) *source.File {
	var found *source.File
	for name := range pin.Files {
		for _, ending := range moduleEndings {
			if !strings.HasSuffix("/"+name, "/"+stem+ending) {
				continue
			}

			// A module and its stub count as one, since moduleFile picks the same file for both.
			file := moduleFile(pin, strings.TrimSuffix(name, ending))
			if found != nil && found != file {
				return nil
			}
			found = file
		}
	}
	return found
}

// submodulePath adds a name to an import path: "zoo" gives "zoo.pets", and ".." gives "..pets".
func submodulePath(importPath, name string) string {
	if strings.HasSuffix(importPath, ".") {
		return importPath + name
	}
	return importPath + "." + name
}

func isPackage(f *source.File) bool {
	return strings.HasPrefix(path.Base(f.Path), "__init__.")
}
