// The tests of the whole program. They run it as a user would, against real git
// repositories and hosts on loopback. The main scenes are in testdata/script.
package main

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"evidence/eventmap"
	"evidence/internal/ledger"
	kit "evidence/internal/testkit"
)

const (
	ledgerFile     = "research/evidence.json"
	definitionFile = "research/adapters/parrot.yaml"
	mapFile        = "generated/parrot.map.json"

	token = "not-a-real-token-1234"
)

// TestMain puts this test binary on PATH as evidence.
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"evidence": main}) }

func example(t testing.TB, name string) string {
	return kit.Read(t, kit.Repository("testdata", "example", name))
}

// editedSpec is the example's first spec, with one text replaced.
func editedSpec(t testing.TB, old, replacement string) string {
	return kit.Replace(t, example(t, "v1/openapi.yaml"), old, replacement)
}

// Two of the example's frames.
const (
	word = `{"type":"word","text":"hi"}`
	done = `{"type":"done","reason":"finished"}`
)

func sse(frames ...string) string { return "data: " + strings.Join(frames, "\n\ndata: ") + "\n\n" }

func sha256Of(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

// recorded is a pin as the project's ledger has it.
func recorded(p *kit.Project, name string) *ledger.Pin {
	var l ledger.Ledger
	kit.Check(p.T, json.Unmarshal([]byte(p.Read(ledgerFile)), &l))
	return l.Pins[name]
}

// world is a project, and the example upstream on a git host that allows everything.
type world struct {
	*kit.Project
	upstream *kit.Repo
	host     *kit.Host
	root     string // the folder that the host serves
	url      string
	v1, v2   string // the commits of the two releases
}

func newWorld(t *testing.T) *world {
	t.Parallel()
	w := &world{Project: kit.NewProject(t), root: t.TempDir()}
	w.upstream = kit.NewRepo(t, filepath.Join(w.root, "acme", "parrot"))
	w.upstream.Git("config", "uploadpack.allowFilter", "true")
	w.upstream.Git("config", "uploadpack.allowAnySHA1InWant", "true")

	w.v1 = w.upstream.Commit(kit.Files{
		"openapi.yaml":  example(t, "v1/openapi.yaml"),
		"docs/guide.md": "# Guide\n",
		"docs/faq.md":   "# FAQ\n",
	})
	w.upstream.Git("tag", "-a", "-m", "One", "v1")
	w.v2 = w.upstream.Commit(kit.Files{"openapi.yaml": example(t, "v2/openapi.yaml")})
	w.upstream.Git("tag", "v2")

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

// pullRequest makes a commit that only a pull request's ref holds.
func (w *world) pullRequest() string {
	commit := w.upstream.Git("commit-tree", "-p", w.v1, "-m", "A stranger's", w.v1+"^{tree}")
	w.upstream.Git("update-ref", "refs/pull/7/head", commit)
	return commit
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
		if pin.Integrity == "" {
			continue
		}
		p.Cache = os.Getenv("EVIDENCE_TEST_CACHE")
		if p.Cache == "" {
			kit.Skip(t, "it needs the npm pin %s: set EVIDENCE_TEST_CACHE to a cache that `evidence verify` has filled", pin.Name)
		}
	}
	return p
}
