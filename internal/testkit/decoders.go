package testkit

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"testing"
)

// Folder is a user's project in memory, for source.NewWorkTree.
type Folder Files

// Read returns a file.
func (f Folder) Read(name string) ([]byte, error) {
	text, ok := f[name]
	if !ok {
		return nil, fs.ErrNotExist
	}
	return []byte(text), nil
}

// FilesIn names the files that lie directly in a folder.
func (f Folder) FilesIn(dir string) ([]string, error) {
	isElsewhere := func(name string) bool { return path.Dir(name) != dir }
	return slices.DeleteFunc(slices.Sorted(maps.Keys(f)), isElsewhere), nil
}

// NodeModules is the node_modules folder below EVIDENCE_TEST_NPM, which must have the given packages.
func NodeModules(t testing.TB, packages ...string) string {
	t.Helper()
	modules := filepath.Join(os.Getenv("EVIDENCE_TEST_NPM"), "node_modules")
	for _, name := range packages {
		if _, err := os.Stat(filepath.Join(modules, name)); err != nil {
			Skip(t, "it needs the npm package %s, in the folder that EVIDENCE_TEST_NPM names", name)
		}
	}
	return modules
}

// Pydantic is a Python interpreter that has pydantic 2.
func Pydantic(t testing.TB) string {
	t.Helper()
	python := os.Getenv("EVIDENCE_TEST_PYTHON")
	if python == "" {
		Skip(t, "it needs a Python with pydantic 2, which EVIDENCE_TEST_PYTHON names")
	}
	return python
}
