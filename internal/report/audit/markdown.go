package audit

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

	"evidence/internal/report"
)

var linkEscapes = strings.NewReplacer("(", "%28", ")", "%29")

func link(text, address string) string {
	if address == "" {
		return report.Code(text)
	}
	return "[" + report.Code(text) + "](" + linkEscapes.Replace(address) + ")"
}

// Markdown is the report as text.
func (r *Report) Markdown() []byte {
	var b bytes.Buffer
	say := func(format string, args ...any) { fmt.Fprintf(&b, format+"\n", args...) }
	row := func(cells ...string) { say("| %s |", strings.Join(cells, " | ")) }
	head := func(cells ...string) {
		row(cells...)
		say("|%s", strings.Repeat("---|", len(cells)))
	}
	backing := func(c Claim) (where, text string) {
		for _, l := range c.Lines {
			if l.Backs {
				where, text = link(c.Upstream.String(), c.Link), report.Code(strings.TrimSpace(l.Text))
			}
		}
		return where, text
	}

	say("# Evidence audit\n\n**Verdict: %s**\n\n## Needs a reviewer's eye\n", r.Verdict)
	for _, f := range r.Attention {
		b.WriteString(strings.Replace(report.Item(f), "- ", "- **"+string(f.Severity)+"** ", 1))
	}
	if len(r.Attention)+len(r.Exceptions) == 0 {
		say("Nothing.")
	}
	if len(r.Exceptions) > 0 {
		say("\n### Exceptions\n")
		head("Surface", "Claim", "Grade", "Why", "Witness", "Upstream says")
	}
	for _, c := range r.Exceptions {
		where, text := backing(c)
		row(report.Prose(c.Surface), report.Code(c.Says), c.Grade, report.Prose(c.Why), cmp.Or(where, "none"), text)
	}

	say("\n## Pins")
	for _, c := range r.Chains {
		say("\n### %s (%s)\n\n- Upstream: %s", report.Prose(c.Name), c.Status, report.Code(c.Source))
		say("- Ref: %s\n- Revision: %s\n- Origin: %s\n- Proof: %s", cmp.Or(report.Code(c.Ref), "none"), report.Code(c.Revision), report.Prose(c.Origin), report.Prose(c.Proof))
		for _, f := range c.Files {
			say("- %s: sha256 %s", link(f.Path, f.Link), report.Code(f.SHA256))
		}
	}

	say("\n## Capabilities\n\nA cell is the weakest grade of the event's claims. † marks an event that no capture has exercised.\n")
	columns := []string{"Surface"}
	for _, event := range r.Events {
		columns = append(columns, report.Code(event))
	}
	head(columns...)
	for _, s := range r.Surfaces {
		cells := []string{report.Prose(s.Name)}
		for _, c := range s.Cells {
			if cells = append(cells, cmp.Or(c.Grade, "–")); c.Grade != "" && !c.Exercised {
				cells[len(cells)-1] += " †"
			}
		}
		row(cells...)
	}

	say("\n## Upstream's unmapped events\n")
	for _, s := range r.Surfaces {
		var names []string
		for _, name := range s.Unmapped {
			names = append(names, report.Code(name))
		}
		say("- %s: %s", report.Prose(s.Name), cmp.Or(strings.Join(names, ", "), "none"))
	}

	say("\n## Claims")
	for _, s := range r.Surfaces {
		say("\n### %s (%s)\n", report.Prose(s.Name), s.Role)
		head("For", "Claim", "Grade", "Backed by", "Upstream says")
		for _, c := range s.Claims {
			where, text := backing(c)
			row(report.Prose(c.About), report.Code(c.Says), c.Grade, where, text)
		}
	}
	return b.Bytes()
}
