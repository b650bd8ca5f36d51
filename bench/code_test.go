//go:build linux

package bench

import (
	"os"
	"path/filepath"
	"testing"

	"evidence/internal/finding"
	kit "evidence/internal/testkit"
)

const responsesTypes = `
surfaces:
  stream:
    route: POST /v1/responses
    stream: sse
    code: {events: src/responses/openai-responses-api.ts#openaiResponsesChunkSchema}
  reply:
    route: POST /v1/responses
    stream: json
    code: {events: src/responses/openai-responses-api.ts#openaiResponsesResponseSchema}
`

// BenchmarkCode checks a real client's zod schemas, beside making TypeScript types of the same spec.
func BenchmarkCode(b *testing.B) {
	const revision = "f85dbe2"
	modules := kit.Repository("bin", "node_modules")
	p := pinnedProject(b, revision)
	kit.Check(b, os.CopyFS(filepath.Join(p.Dir, "src"), os.DirFS(filepath.Join(modules, "@ai-sdk/openai/src"))))
	p.Write(kit.Files{"research/adapters/codex.yaml": responsesTypes})
	p.Run(0, "generate")

	verify := commandOf(evidence, "verify")
	verify.exit = finding.ExitFails
	kit.Contains(b, p.Run(verify.exit, verify.args...), finding.CodeTooStrict)

	ours := measure(b, p, verify)
	theirs := measure(b, p, commandOf(filepath.Join(modules, ".bin", "openapi-typescript"), "old.yaml", "-o", "types.ts"))
	report(b, metrics{
		"cpu-ms":                   ours.milliseconds,
		"MB":                       ours.megabytes,
		"x-openapi-typescript-cpu": ours.milliseconds / theirs.milliseconds,
	})
}
