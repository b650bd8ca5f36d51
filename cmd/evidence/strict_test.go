package main

import (
	"testing"

	"evidence/internal/report"
	kit "evidence/internal/testkit"
)

func TestACaptureThatIsJudgedInPart(t *testing.T) {
	w := newWorld(t)
	const backReference = `text: {type: string, pattern: '^(.)\1'}`
	w.upstream.Commit(kit.Files{"openapi.yaml": editedSpec(t, "text: {type: string}", backReference)})
	w.Write(kit.Files{definitionFile: example(t, "parrot.yaml"), captureFile: sse(word, done)})
	w.Run(0, "pin", "parrot", w.url, "openapi.yaml")

	var result struct{ Adapters []report.VerifiedAdapter }
	kit.Contains(t, w.Run(0, "verify"), "partial  adapter  parrot")
	w.JSON(&result, 0, "verify")
	kit.Equal(t, result.Adapters[0].Status, report.StatusOK) // programs know only the released statuses
	kit.Equal(t, result.Adapters[0].Partial, true)
	w.JSON(&result, 3, "verify", "--strict")
	kit.Equal(t, result.Adapters[0].Status, report.StatusUnchecked)

	kit.Contains(t, w.Run(0, "conform", "parrot"), "check-partial", "holds as far as it could be checked")
	kit.Contains(t, w.Run(3, "conform", "parrot", "--strict"), "could not check everything")
}
