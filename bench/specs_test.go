//go:build linux

package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"evidence/internal/finding"
	kit "evidence/internal/testkit"
)

const (
	openAI     = "github.com/openai/openai-openapi"
	openAISpec = "openapi.yaml"
	codexPin   = "9c8e1216bdaee0b020d1253ab7cc03a32eb36efe"
	earlierPin = "db14b6e"

	ollama     = "github.com/ollama/ollama"
	ollamaSpec = "docs/openapi.yaml"
	ollamaPin  = "a836eb8c3cc21a30020aadc70a1cc06012a4ef01"
)

// mirroredProject is an empty project that fetches from the local mirror.
func mirroredProject(b *testing.B) *kit.Project {
	return kit.NewProject(b, "EVIDENCE_MIRROR="+kit.Shared(b, "upstream"))
}

func openAIRepository(b *testing.B) *kit.Repo {
	return &kit.Repo{T: b, Dir: kit.Shared(b, "upstream/"+openAI+".git")}
}

// pinnedProject pins OpenAI's spec at a revision. For other programs to read, it
// also has that revision as old.yaml, and the one at codexPin as new.yaml.
func pinnedProject(b *testing.B, ref string) *kit.Project {
	p := mirroredProject(b)
	upstream := openAIRepository(b)
	p.Write(kit.Files{
		"old.yaml": upstream.Git("show", ref+":"+openAISpec) + "\n",
		"new.yaml": upstream.Git("show", codexPin+":"+openAISpec) + "\n",
	})
	p.Run(0, "pin", "codex", openAI, openAISpec, "--ref", ref)
	return p
}

// BenchmarkWarmVerify verifies a real adapter, and then ten of them, with the spec in the cache.
func BenchmarkWarmVerify(b *testing.B) {
	p := pinnedProject(b, codexPin)
	definition := kit.Read(b, kit.Repository("research", "adapters", "codex.yaml"))
	definition, _, _ = strings.Cut(definition, "\n  exec:") // that surface has another pin
	p.Write(kit.Files{"research/adapters/codex.yaml": definition})
	p.Run(0, "generate")

	verify := measure(b, p, commandOf(evidence, "verify"))
	parse := measure(b, p, commandOf(bareparse, "new.yaml"))
	hash := measure(b, p, commandOf("sha256sum", "new.yaml"))

	for i := range 9 {
		p.Write(kit.Files{fmt.Sprintf("research/adapters/a%d.yaml", i): "pin: codex\n" + definition})
	}
	p.Run(0, "generate")
	verifyTen := measure(b, p, commandOf(evidence, "verify"))

	report(b, metrics{
		"cpu-ms":                        verify.milliseconds,
		"MB":                            verify.megabytes,
		"x-bare-parse":                  verify.milliseconds / parse.milliseconds,
		"x-sha256sum":                   verify.milliseconds / hash.milliseconds,
		"x-bare-parse-with-10-adapters": verifyTen.milliseconds / parse.milliseconds,
	})
	reportBase(b, "x-base", verify)
	reportBase(b, "x-base-with-10-adapters", verifyTen)
}

// BenchmarkDraft drafts the route with the most events, beside a warm verify of that draft.
func BenchmarkDraft(b *testing.B) {
	p := pinnedProject(b, codexPin)
	draft := commandOf(evidence, "draft", "codex", "POST /v1/responses")
	draft.prepare = func() { p.Remove("research/adapters/codex.yaml") }
	drafting := measure(b, p, draft)

	p.Run(0, "generate")
	verify := measure(b, p, commandOf(evidence, "verify"))

	report(b, metrics{
		"cpu-ms":        drafting.milliseconds,
		"MB":            drafting.megabytes,
		"x-warm-verify": drafting.milliseconds / verify.milliseconds,
	})
}

// BenchmarkDiff compares two revisions between which a route breaks, beside oasdiff.
func BenchmarkDiff(b *testing.B) {
	p := pinnedProject(b, earlierPin)
	p.Write(kit.Files{"research/adapters/codex.yaml": "surfaces: {responses: {route: POST /v1/responses}}"})
	diff := commandOf(evidence, "diff", "codex", "--ref", codexPin)
	diff.exit = finding.ExitFails
	p.Run(diff.exit, diff.args...) // this fills the cache

	ours := measure(b, p, diff)
	theirs := measure(b, p, commandOf(oasdiff, "breaking", "old.yaml", "new.yaml"))

	report(b, metrics{
		"cpu-ms":           ours.milliseconds,
		"MB":               ours.megabytes,
		"x-oasdiff-cpu":    ours.milliseconds / theirs.milliseconds,
		"x-oasdiff-memory": ours.megabytes / theirs.megabytes,
	})
	reportBase(b, "x-base", ours)
}

// BenchmarkColdVerify fetches one file into an empty cache, beside the leanest way to do so with git.
func BenchmarkColdVerify(b *testing.B) {
	host := kit.NewHost(b, kit.Backend(b, kit.Shared(b, "upstream")))
	p := kit.NewProject(b, "EVIDENCE_MIRROR="+host.URL)
	p.Run(0, "pin", "ollama", ollama, ollamaSpec, "--ref", ollamaPin)

	verify := commandOf(evidence, "verify")
	verify.prepare = func() { kit.Check(b, os.RemoveAll(p.Cache)) }

	git := leanestGit(p, host)

	// Bytes are counted in runs of their own, so that the base build's do not add to ours.
	ourBytes := bytesMoved(b, p, host, verify)
	gitBytes := bytesMoved(b, p, host, git)
	ours := measure(b, p, verify)
	theirs := measure(b, p, git)

	report(b, metrics{
		"kB":          ourBytes / 1000,
		"x-git-bytes": ourBytes / gitBytes,
		"x-git-cpu":   ours.milliseconds / theirs.milliseconds,
	})
	reportBase(b, "x-base", ours)
}

// BenchmarkManyRefs is a cold verify from a host that also has the refs of 50,000 pull requests.
func BenchmarkManyRefs(b *testing.B) {
	root := b.TempDir()
	crowded := &kit.Repo{T: b, Dir: filepath.Join(root, ollama+".git")}
	kit.Write(b, crowded.Dir, kit.Tree(b, kit.Shared(b, "upstream/"+ollama+".git")))
	kit.Write(b, crowded.Dir, kit.Files{"refs/heads/.keep": ""})
	crowded.Git("pack-refs", "--all")
	_, refs, _ := strings.Cut(kit.Read(b, crowded.Dir, "packed-refs"), "\n") // its first line says that they are sorted
	kit.Write(b, crowded.Dir, kit.Files{"packed-refs": refs + numbered(50_000, ollamaPin+" refs/pull/%/head\n", "")})

	host := kit.NewHost(b, kit.Backend(b, root))
	p := kit.NewProject(b, "EVIDENCE_MIRROR="+host.URL)
	p.Run(0, "pin", "ollama", ollama, ollamaSpec, "--ref", ollamaPin)
	cold := func(args ...string) float64 {
		c := commandOf(evidence, args...)
		c.prepare = func() { kit.Check(b, os.RemoveAll(p.Cache)) }
		return bytesMoved(b, p, host, c)
	}
	ours := cold("verify")
	theirs := bytesMoved(b, p, host, leanestGit(p, host))

	report(b, metrics{
		"kB":          ours / 1000,
		"kB-upstream": cold("verify", "--upstream") / 1000,
		"kB-git":      theirs / 1000,
		"x-git-bytes": ours / theirs,
	})
}

// leanestGit fetches Ollama's spec with as little as git can.
func leanestGit(p *kit.Project, host *kit.Host) command {
	git := commandOf("sh", "-c", strings.Join([]string{
		"git init -q clone",
		"cd clone",
		"git remote add origin " + host.URL + "/" + ollama + ".git",
		"git fetch -q --no-tags --depth=1 --filter=tree:0 origin " + ollamaPin,
		"git cat-file blob " + ollamaPin + ":" + ollamaSpec,
	}, " && "))
	git.prepare = func() { p.Remove("clone") }
	return git
}

// bytesMoved is the mean number of bytes that a command exchanges with a host.
func bytesMoved(b *testing.B, p *kit.Project, host *kit.Host, c command) float64 {
	host.Bytes.Store(0)
	for range runs {
		runOnce(b, p, c)
	}
	return float64(host.Bytes.Load()) / runs
}
