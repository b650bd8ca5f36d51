//go:build linux

package bench

import (
	"fmt"
	"strings"
	"testing"

	kit "evidence/internal/testkit"
)

// BenchmarkSpans writes one long run with the Responses example's map, and checks what that gives. Reasoning
// and text take turns, twenty pieces each, and the last frame repeats them all.
func BenchmarkSpans(b *testing.B) {
	withRun := func(b *testing.B, count int) *kit.Project {
		var events strings.Builder
		add := func(sequence int, eventType, payload string) {
			fmt.Fprintf(&events, `{"run_id":"r","sequence":%d,"type":%q,"payload":%s}`+"\n", sequence, eventType, payload)
		}
		add(0, "started", `{"model_ref":"m"}`)
		for i := range count {
			add(1+i, []string{"reasoning_delta", "output_delta"}[i/20%2], `{"text":" word"}`)
		}
		add(1+count, "completed", "{}")

		p := kit.NewProject(b, "EVIDENCE_MIRROR="+kit.Shared(b, "upstream"))
		p.Write(kit.Tree(b, kit.Repository("examples", "responses-server")))
		p.Write(kit.Files{"events.jsonl": events.String()})
		p.Write(kit.Files{"reply.sse": p.Run(0, "translate", "openai", "--encode", "events.jsonl")})
		p.Run(0, "verify")
		return p
	}
	tenTimes(b, []load{
		{name: "encoded", size: 50_000, project: withRun, command: commandOf(evidence, "translate", "openai", "--encode", "events.jsonl")},
		{name: "checked", size: 50_000, project: withRun, command: commandOf(evidence, "conform", "openai", "reply.sse")},
	})
}
