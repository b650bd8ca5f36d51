package main

import (
	"go/build"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	kit "evidence/internal/testkit"
)

// layers is the order of the internal packages: each imports only from its own
// layer and those before it. One that is not listed is in the layer of its parent.
var layers = [][]string{
	{"finding", "doc", "subprocess", "listen", "digest", "signature", "ledger", "shape",
		"fetch/address", "report/textdiff"},
	{"fetch", "project/workspace", "mapgen/witness"},
	{"read"},
	{"adapter", "capture"},
	{"mapgen"},
	{"impact", "conform", "suite", "clihelp", "code", "baseline", "record", "mock", "review"},
	{"project"},
	{"report"},
	{"draft"},
	{"command"},
	{"cli", "testkit"},
}

// layerOf finds the layer of a package, by its folder or its import path.
func layerOf(t *testing.T, pkg string) int {
	const internal = "/internal/"
	pkg = filepath.ToSlash(pkg)
	name := pkg[strings.LastIndex(pkg, internal)+len(internal):]
	for ; name != "."; name = path.Dir(name) {
		for i, layer := range layers {
			if slices.Contains(layer, name) {
				return i
			}
		}
	}
	t.Fatalf("%s is in no layer", pkg)
	return 0
}

// packagesBelow lists the Go packages in a folder of this repository.
func packagesBelow(t *testing.T, top string) []*build.Package {
	var packages []*build.Package
	kit.Check(t, filepath.WalkDir(kit.Repository(top), func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if pkg, notGo := build.ImportDir(dir, 0); notGo == nil {
			packages = append(packages, pkg)
		}
		return nil
	}))
	return packages
}

func TestImportsRunOneWay(t *testing.T) {
	for _, pkg := range packagesBelow(t, "internal") {
		for _, imported := range pkg.Imports {
			if strings.HasPrefix(imported, "evidence/internal/") && layerOf(t, imported) > layerOf(t, pkg.Dir) {
				t.Errorf("%s imports %s", pkg.Dir, imported)
			}
		}
	}
}

func TestNoSourceNamesAnUpstream(t *testing.T) {
	upstreams := regexp.MustCompile(`(?i)openai|ollama|openclaw|hermes|codex|anthropic|claude|\bacp\b`)
	for _, top := range []string{"internal", "eventmap", "cmd"} {
		for _, pkg := range packagesBelow(t, top) {
			for _, file := range pkg.GoFiles {
				if name := upstreams.FindString(kit.Read(t, pkg.Dir, file)); name != "" {
					t.Errorf("%s names %s", filepath.Join(pkg.Dir, file), name)
				}
			}
		}
	}
}
