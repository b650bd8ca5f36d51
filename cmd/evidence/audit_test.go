package main

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"evidence/internal/report/audit"
	kit "evidence/internal/testkit"
)

const markup = `</pre><img src=x onerror="document.title='ran'"> | @team`

// audited is a project whose upstream has markup beside a line that backs a claim.
func audited(t *testing.T) *world {
	w := newWorld(t)
	w.upstream.Commit(kit.Files{"openapi.yaml": editedSpec(t, "text: {type: string}", "text: {type: string} # "+markup)})
	w.upstream.Git("clone", "-q", "--bare", ".", filepath.Join(w.root, "github.com", "acme", "parrot.git"))
	w.Env = []string{"EVIDENCE_MIRROR=" + w.root}
	w.Write(kit.Files{definitionFile: "allow_unproven: true\n" + strings.Replace(example(t, "parrot.yaml"), "reason}", "cause}", 1) +
		"    exceptions: [{wire: cause, why: '<script>document.title = `ran`</script>'}]\n"})
	w.Run(0, "pin", "parrot", "github.com/acme/parrot", "openapi.yaml")
	return w
}

func TestTheAuditInMarkdown(t *testing.T) {
	w := audited(t)
	out := w.Run(0, "audit")
	kit.Contains(t, out, "**Verdict: holds: 1 warning**", "`claim-unproven`", "&lt;script&gt;", "- parrot/say: `squawk`", `\| @team`+"`",
		"(https://github.com/acme/parrot/blob/"+recorded(w.Project, "parrot").Commit+"/openapi.yaml#L37)")
	w.Run(0, "audit", "-o", "report.md")
	kit.Equal(t, w.Read("report.md"), out)
	w.Unchanged(func() { w.Run(1, "audit", "-o", ledgerFile) })
	w.Remove(mapFile)
	kit.Contains(t, w.Run(2, "audit"), "**Verdict: fails", "`map-missing`")
}

func TestTheAuditOfARecord(t *testing.T) {
	t.Parallel()
	p := realProject(t)
	p.Run(3, "audit", "--ledger", kit.Shared(t, s18), "-o", "audit.html")
	kit.Contains(t, p.Read("audit.html"), "could not check hermes", "POST /v1/responses", "openapi.yaml#L17088", "openai_responses_provider")
}

func claimThat(t *testing.T, report *audit.Report, surface, says string) *audit.Claim {
	for _, s := range report.Surfaces {
		i := slices.IndexFunc(s.Claims, func(claim *audit.Claim) bool { return claim.Says == says })
		if s.Name == surface && i >= 0 {
			return s.Claims[i]
		}
	}
	t.Fatalf("%s has no claim %q", surface, says)
	return nil
}

func TestTheAuditSaysWhyAClaimHasItsGrade(t *testing.T) {
	w := pinned(t)
	long := strings.Repeat("Much is said of birds. ", 30)
	w.upstream.Commit(kit.Files{
		"openapi.yaml":  example(t, "v1/openapi.yaml"),
		"docs/guide.md": "# Guide\n\n" + long + "A reply may have a\r\n  `mood` as well. " + long + "\n",
	})
	w.Run(0, "pin", "parrot", "docs/guide.md", "--ref", "main")
	w.Run(0, "pin", "lender", w.url, "openapi.yaml")
	before := claimThat(t, auditOf(w.Project, 0), "parrot/say", "text ↔ text")

	w.Edit(definitionFile, "surfaces:", "extensions: [x_own]\nsurfaces:")
	w.Edit(definitionFile, "{volume: quiet}", "{volume: quiet, x_own: 1}")
	w.Edit(definitionFile, "{type: done}", "{type: [squawk, done]}")
	w.Edit(definitionFile, "input: prompt", "input: promt")
	w.Edit(definitionFile, "reason}\n", `mood}
    exceptions: [{wire: mood, why: Only the guide has it., witness: {file: docs/guide.md, quote: "have a `+"`mood`"+`"}}]
  lent:
    event_schema: lender:SayEvent
    events: {output_delta: {fields: {text: text}}}
`)
	report := auditOf(w.Project, 2)
	claim := func(says string) *audit.Claim { return claimThat(t, report, "parrot/say", says) }

	// Each constant has its own line, and the first variant's is not among them.
	kit.Equal(t, highlighted(claim("when type is squawk or done").Excerpt), "type: {const: squawk} type: {const: done}")
	kit.Contains(t, highlighted(claim("finish_reason ↔ mood").Excerpt), "… ", "may have a `mood` as well.")
	kit.Equal(t, highlighted(claim("input ↔ promt").Excerpt), "")
	kit.Equal(t, claim("text ↔ text").ID, before.ID)

	_, undeclared, _ := strings.Cut(w.Run(2, "audit"), "## What the roots do not declare")
	undeclared, rest, _ := strings.Cut(undeclared, "## Pins")
	kit.Contains(t, undeclared,
		"| failed | field-absent: POST /v1/say requests declare no field \"promt\"; did you mean prompt?",
		"| extension | The definition lists the name under extensions",
		"| quoted | Only the guide has it.",
		"The schema of lender (SayEvent events) stands in for that of parrot.")
	kit.Contains(t, rest, "`squawk` (borrowed from lender)", "- parrot/say: none")
}

func TestTheAuditTellsACheckedOriginFromAnUncheckedOne(t *testing.T) {
	w := pinned(t)
	w.Write(kit.Files{"research/captures/parrot/say/a.sse": sse(word, done), "research/captures/parrot/say/cut.sse": sse(word)})
	kit.Contains(t, w.Run(2, "audit"), "### parrot (ok, origin unchecked)", "and not a fork's",
		"a.sse` | ok | 2 frames |", "cut.sse` | failed | 1 frame |")
	kit.Contains(t, w.Run(2, "audit", "--upstream"), "### parrot (ok)", "a branch or tag of upstream reaches the commit")

	// A mirror is not upstream.
	w.Run(2, "audit", "--upstream", "-o", "audit.html")
	kit.Contains(t, w.Read("audit.html"), `<span class="tag ok">origin confirmed`)
	w.Edit(ledgerFile, w.url, "https://github.com/acme/parrot")
	w.upstream.Git("clone", "-q", "--bare", ".", filepath.Join(w.root, "github.com", "acme", "parrot.git"))
	w.Env = []string{"EVIDENCE_MIRROR=" + w.root}
	w.Run(2, "audit", "--upstream", "-o", "audit.html")
	kit.Contains(t, w.Read("audit.html"), `<span class="tag unchecked">origin unchecked`)
}

func TestTheAuditGivesEachFieldItsOwnReason(t *testing.T) {
	w := newWorld(t)
	w.upstream.Commit(kit.Files{"api.yaml": `$defs:
  Request: {type: object, properties: {name: {type: string}}}
  Event:
    type: object
    properties:
      name: {type: integer}
      a: {type: object, properties: {x: {type: string}, type: {type: string}}}
      b: {type: object, properties: {x: {type: string}}}
`})
	w.Run(0, "pin", "api", w.url, "api.yaml")
	const key = "sk-ant-api03-" + "Zx8Qw2Lm9Rt4Vb7Nc1Hs6Kd3Fg5Jp0YaZx8Qw2Lm9Rt4Vb7N"
	w.Write(kit.Files{
		"t.go": strings.ReplaceAll(`package p
type Named struct { Name string 'json:"name"' } // `+key+`
type S struct {
	X string 'json:"x"'
	Type string 'json:"type,omitempty"'
}
type Event struct {
	Named
	A S 'json:"a"'
	B S 'json:"b"'
	Mood string 'json:"mood"'
}`, "'", "`"),
		"research/adapters/api.yaml": `surfaces:
  s:
    request_schema: Request
    event_schema: Event
    code: {request: t.go#Named, events: t.go#Event}
    exceptions: [{wire: mood, why: w, witness: {file: api.yaml, quote: no mood here}}]
`,
	})

	fields := map[string]*audit.Claim{}
	for _, field := range auditOf(w.Project, 2).Surfaces[0].Code {
		fields[field.About+" "+field.Says] = field
	}
	kit.Equal(t, len(fields["request name"].Reasons), 0)
	kit.Contains(t, fields["events name"].Reasons[0].Text, "code-too-strict")
	kit.Contains(t, fields["events mood"].Reasons[0].Text, "witness-absent")
	kit.Equal(t, fields["events b.type"].Grade, "excused")
	kit.Equal(t, len(fields["events a.type"].Cited()[0].Shows), 4) // a line cannot tell which is meant
	kit.Equal(t, strings.Contains(w.Run(2, "audit"), key), false)
}
