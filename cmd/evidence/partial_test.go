package main

import (
	"testing"

	kit "evidence/internal/testkit"
)

func TestAPartialAdapterKeepsAStatusThatProgramsKnow(t *testing.T) {
	w := pinned(t)
	w.upstream.Commit(kit.Files{"openapi.yaml": editedSpec(t, "text: {type: string", "text: {pattern: '^(?!x)', type: string")})
	w.Run(0, "pin", "parrot", "--ref", "main")
	w.Write(kit.Files{"research/captures/parrot/say/a": sse(word, done)})

	type adapter struct {
		Status  string
		Partial bool
	}
	var out struct{ Adapters []adapter }
	kit.Contains(t, w.Run(0, "verify"), "partial  adapter  parrot")
	w.JSON(&out, 0, "verify")
	kit.Equal(t, out.Adapters, []adapter{{Status: "ok", Partial: true}})
	w.JSON(&out, 3, "verify", "--strict")
	kit.Equal(t, out.Adapters, []adapter{{Status: "unchecked", Partial: true}})
}
