//go:build linux

package bench

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	kit "evidence/internal/testkit"
)

// runsPerRevision is fewer than usual, since the median over all revisions evens out the noise.
const runsPerRevision = 3

// everyRevisionDefinition holds at every revision. So it names a schema and not
// a route, and binds only fields that the first revision already had.
const everyRevisionDefinition = `surfaces:
  completions:
    stream: sse
    sse: {done: true}
    event_schema: CreateCompletionResponse
    run_id: id
    events:
      started:
        fields: {model_ref: model}
      output_delta:
        fields: {text: choices.0.text}
      completed:
        fields: {finish_reason: choices.0.finish_reason}
`

// BenchmarkEveryRevision measures a warm verify at each revision of OpenAI's spec,
// so that no figure rests on one that happens to suit the tool. Each ratio is
// taken within a revision, and the medians are over the revisions.
//
// It skips, and logs, the commits that delete the file or leave it invalid YAML.
// A failure at any other stops the benchmark.
func BenchmarkEveryRevision(b *testing.B) {
	upstream := openAIRepository(b)
	p := mirroredProject(b)
	p.Write(kit.Files{"research/adapters/spec.yaml": everyRevisionDefinition})

	var (
		measured, skipped     []string
		costs                 []cost
		timesParse, timesHash []float64
	)
	for _, commit := range strings.Fields(upstream.Git("rev-list", "--abbrev-commit", "HEAD", "--", openAISpec)) {
		if !copyValidSpec(b, p, upstream, commit) {
			skipped = append(skipped, commit)
			continue
		}
		p.Remove("research/evidence.json")
		p.Run(0, "pin", "spec", openAI, openAISpec, "--ref", commit)
		p.Run(0, "generate")

		verify := measureRuns(b, p, commandOf(evidence, "verify"), runsPerRevision)
		parse := measureRuns(b, p, commandOf(bareparse, openAISpec), runsPerRevision)
		hash := measureRuns(b, p, commandOf("sha256sum", openAISpec), runsPerRevision)

		measured = append(measured, commit)
		costs = append(costs, verify)
		timesParse = append(timesParse, verify.milliseconds/parse.milliseconds)
		timesHash = append(timesHash, verify.milliseconds/hash.milliseconds)
	}
	if len(measured) == 0 {
		b.Fatal("every revision was skipped")
	}

	worst := slices.Max(timesParse)
	b.Logf("the worst ratio is at %s", measured[slices.Index(timesParse, worst)])
	b.Logf("skipped, as the file is absent or not valid YAML: %s", strings.Join(skipped, " "))

	typical := medianCost(costs)
	report(b, metrics{
		"revisions":          float64(len(measured)),
		"cpu-ms":             typical.milliseconds,
		"MB":                 typical.megabytes,
		"x-bare-parse":       median(timesParse),
		"x-bare-parse-worst": worst,
		"x-sha256sum":        median(timesHash),
	})
	reportBase(b, "x-base", typical)
}

// copyValidSpec puts a revision of the spec in the project, for other programs to
// read. It reports whether the commit has the file, and bareparse accepts it.
func copyValidSpec(b *testing.B, p *kit.Project, upstream *kit.Repo, commit string) bool {
	text, err := upstream.Raw("", "cat-file", "blob", commit+":"+openAISpec)
	if err != nil {
		return false
	}
	p.Write(kit.Files{openAISpec: text})
	return exec.Command(kit.Program(b, bareparse), filepath.Join(p.Dir, openAISpec)).Run() == nil
}
