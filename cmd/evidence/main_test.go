package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"evidence/eventmap"
	kit "evidence/internal/testkit"
)

const (
	ledgerFile     = "research/evidence.json"
	definitionFile = "research/adapters/parrot.yaml"
	mapFile        = "generated/parrot.map.json"
)

// TestMain puts this test binary on PATH as evidence.
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"evidence": main}) }

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			upstream := kit.NewRepo(t, filepath.Join(env.WorkDir, "parrot"))
			releases(upstream)
			env.Setenv("EVIDENCE_CACHE", filepath.Join(env.WorkDir, "cache"))
			env.Setenv("EXAMPLE", kit.Repository("testdata", "example"))
			return os.MkdirAll(filepath.Join(env.WorkDir, "research", "adapters"), 0o777)
		},
	})
}

func example(t testing.TB, name string) string {
	return kit.Read(t, kit.Repository("testdata", "example", name))
}

// releases commits and tags the example's two versions.
func releases(r *kit.Repo) (v1, v2 string) {
	v1 = r.Commit(kit.Files{"openapi.yaml": example(r.T, "v1/openapi.yaml"), "docs/guide.md": "# Guide\n", "docs/faq.md": "# FAQ\n"})
	r.Git("tag", "-a", "-m", "One", "v1")
	v2 = r.Commit(kit.Files{"openapi.yaml": example(r.T, "v2/openapi.yaml")})
	r.Git("tag", "v2")
	return v1, v2
}

// world is a project, and the example upstream on a git host that allows everything.
type world struct {
	*kit.Project
	upstream *kit.Repo
	host     *kit.Host
	root     string
	url      string
	v1, v2   string
}

func newWorld(t *testing.T) *world {
	t.Parallel()
	w := &world{Project: kit.NewProject(t), root: t.TempDir()}
	w.upstream = kit.NewRepo(t, filepath.Join(w.root, "acme", "parrot"))
	w.upstream.Git("config", "uploadpack.allowFilter", "true")
	w.upstream.Git("config", "uploadpack.allowAnySHA1InWant", "true")
	w.v1, w.v2 = releases(w.upstream)
	w.host = kit.NewHost(t, kit.Backend(t, w.root))
	w.url = w.host.URL + "/acme/parrot"
	return w
}

// pinned is a world with the example adapter generated at v1.
func pinned(t *testing.T) *world {
	w := newWorld(t)
	w.Write(kit.Files{definitionFile: example(t, "parrot.yaml")})
	w.Run(0, "pin", "parrot", w.url, "openapi.yaml", "--ref", "v1")
	return w
}

// realProject is an empty project on the mirror of real upstreams.
func realProject(t testing.TB) *kit.Project {
	return kit.NewProject(t, "EVIDENCE_MIRROR="+kit.Shared(t, "upstream"))
}

// copyOfRecord is a copy of a record in this repository, on that mirror.
func copyOfRecord(t testing.TB, project string) *kit.Project {
	p := realProject(t)
	for _, dir := range []string{"research", "generated"} {
		kit.Write(t, filepath.Join(p.Dir, dir), kit.Tree(t, kit.Repository(project, dir)))
	}
	return p
}

func ownRecord(t testing.TB) *kit.Project { return copyOfRecord(t, ".") }

// recordAt is such a copy in which the pins of a map can be had. npm pins come
// from the cache in EVIDENCE_TEST_CACHE, since a test opens no connection.
func recordAt(t *testing.T, project string, m *eventmap.Map) *kit.Project {
	t.Parallel()
	p := copyOfRecord(t, project)
	if m.Pin == nil {
		return p
	}
	for _, pin := range append(m.Pin.Others, m.Pin) {
		if pin.Integrity != "" {
			if p.Cache = os.Getenv("EVIDENCE_TEST_CACHE"); p.Cache == "" {
				kit.Skip(t, "it needs the npm pin %s: set EVIDENCE_TEST_CACHE to a cache that `evidence verify` has filled", pin.Name)
			}
		}
	}
	return p
}
