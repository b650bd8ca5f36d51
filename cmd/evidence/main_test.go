package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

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

// ownRecord is a copy of this project's own record, on that mirror.
func ownRecord(t testing.TB) *kit.Project {
	p := realProject(t)
	for _, dir := range []string{"research", "generated"} {
		kit.Write(t, filepath.Join(p.Dir, dir), kit.Tree(t, kit.Repository(dir)))
	}
	return p
}
