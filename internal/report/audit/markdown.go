package audit

import (
	"bytes"
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"evidence/internal/report"
)

// Markdown is the report as text.
func (r *Report) Markdown() []byte {
	var m markdown
	m.line("# Evidence audit\n\n**Verdict: %s**", r.Verdict)
	m.attention(r)
	m.exceptions(r.Exceptions)
	m.baseline(r.Baseline)
	m.pins(r.Chains)
	m.capabilities(r)
	m.unmapped(r.Surfaces)
	m.claims(r.Surfaces)
	return m.Bytes()
}

// markdown has a method for each section.
type markdown struct{ bytes.Buffer }

func (m *markdown) line(format string, args ...any) { fmt.Fprintf(&m.Buffer, format+"\n", args...) }

func (m *markdown) tableHead(titles ...string) {
	m.tableRow(titles...)
	m.line("|%s", strings.Repeat("---|", len(titles)))
}

func (m *markdown) tableRow(cells ...string) { m.line("| %s |", strings.Join(cells, " | ")) }

func (m *markdown) attention(r *Report) {
	m.line("\n## Needs a reviewer's eye\n")
	for _, f := range r.Attention {
		m.WriteString("- **" + string(f.Severity) + "** " + strings.TrimPrefix(report.Item(f.Finding), "- "))
		if f.Sides != nil {
			m.sides(*f.Sides)
		}
	}
	if len(r.Attention)+len(r.Exceptions)+len(r.Baseline) == 0 {
		m.line("Nothing.")
	}
}

// sides adds the user's line and upstream's to the item of a finding.
func (m *markdown) sides(claim Claim) {
	m.line("  - The code says %s", report.Code(claim.Own.Text))
	if where, text := backingLine(claim); where != "" {
		m.line("  - %s says %s", where, text)
	}
}

func (m *markdown) exceptions(claims []Claim) {
	if len(claims) == 0 {
		return
	}
	m.line("\n### Exceptions\n")
	m.tableHead("Surface", "Claim", "Grade", "Why", "Witness", "Upstream says")
	for _, claim := range claims {
		where, text := backingLine(claim)
		m.tableRow(
			report.Prose(claim.Surface),
			report.Code(claim.Says),
			claim.Grade,
			report.Prose(claim.Why),
			cmp.Or(where, "none"),
			text,
		)
	}
}

func (m *markdown) baseline(entries []Accepted) {
	if len(entries) == 0 {
		return
	}
	m.line("\n### Accepted by the baseline\n")
	m.tableHead("In", "Severity", "Rule", "What", "Times", "In this run")
	for _, entry := range entries {
		m.tableRow(
			report.Prose(entry.Label()),
			string(entry.Severity),
			report.Code(string(entry.Rule)),
			report.Code(entry.Subject),
			strconv.Itoa(entry.Count),
			string(entry.State),
		)
	}
}

func (m *markdown) pins(chains []Chain) {
	m.line("\n## Pins")
	for _, chain := range chains {
		m.line("\n### %s (%s)\n", report.Prose(chain.Name), chain.Status)
		m.line("- Upstream: %s", report.Code(chain.Source))
		m.line("- Ref: %s", cmp.Or(report.Code(chain.Ref), "none"))
		m.line("- Revision: %s", report.Code(chain.Revision))
		m.line("- Origin: %s", report.Prose(chain.Origin))
		if chain.Signature != "" {
			m.line("- Signature: %s", report.Prose(chain.Signature))
		}
		m.line("- Proof: %s", report.Prose(chain.Proof))
		for _, file := range chain.Files {
			m.line("- %s: sha256 %s", link(file.Path, file.Link), report.Code(file.SHA256))
		}
	}
}

func (m *markdown) capabilities(r *Report) {
	m.line("\n## Capabilities\n")
	m.line("A cell is the weakest grade of the event's claims. † marks an event that no capture has exercised.\n")
	titles := []string{"Surface"}
	for _, event := range r.Events {
		titles = append(titles, report.Code(event))
	}
	m.tableHead(titles...)
	for _, surface := range r.Surfaces {
		cells := []string{report.Prose(surface.Name)}
		for _, cell := range surface.Cells {
			cells = append(cells, cellText(cell))
		}
		m.tableRow(cells...)
	}
}

func cellText(cell Cell) string {
	switch {
	case !cell.Supported():
		return "–"
	case !cell.Exercised:
		return cell.Grade + " †"
	}
	return cell.Grade
}

func (m *markdown) unmapped(surfaces []Surface) {
	m.line("\n## Upstream's unmapped events\n")
	for _, surface := range surfaces {
		var names []string
		for _, name := range surface.Unmapped {
			names = append(names, report.Code(name))
		}
		m.line("- %s: %s", report.Prose(surface.Name), cmp.Or(strings.Join(names, ", "), "none"))
	}
}

func (m *markdown) claims(surfaces []Surface) {
	m.line("\n## Claims")
	for _, surface := range surfaces {
		m.line("\n### %s (%s)\n", report.Prose(surface.Name), surface.Role)
		m.tableHead("For", "Claim", "Grade", "Backed by", "Upstream says")
		for _, claim := range surface.Claims {
			where, text := backingLine(claim)
			m.tableRow(report.Prose(claim.About), report.Code(claim.Says), claim.Grade, where, text)
		}
		m.code(surface.Code)
	}
}

func (m *markdown) code(fields []Claim) {
	if len(fields) == 0 {
		return
	}
	m.line("\nIn the code:\n")
	m.tableHead("For", "Field", "Grade", "In", "The code says", "Backed by", "Upstream says")
	for _, field := range fields {
		own := ""
		if field.Own != nil {
			own = report.Code(field.Own.Text)
		}
		where, text := backingLine(field)
		m.tableRow(field.About, report.Code(field.Says), field.Grade, report.Code(field.At.String()), own, where, text)
	}
}

// backingLine gives the place and the text of the line that a claim cites, if there is one.
func backingLine(claim Claim) (where, text string) {
	for _, line := range claim.Lines {
		if line.Backs {
			return link(claim.Upstream.String(), claim.Link), report.Code(strings.TrimSpace(line.Text))
		}
	}
	return "", ""
}

// A bracket in an address would end its link.
var addressEscapes = strings.NewReplacer("(", "%28", ")", "%29")

func link(text, address string) string {
	if address == "" {
		return report.Code(text)
	}
	return "[" + report.Code(text) + "](" + addressEscapes.Replace(address) + ")"
}
