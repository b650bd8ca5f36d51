package audit

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"evidence/internal/finding"
	"evidence/internal/report"
)

// Markdown is the report as text.
func (r *Report) Markdown() []byte {
	var m markdown
	m.line("# Evidence audit\n\n**Verdict: %s**", r.Verdict)
	m.attention(r)
	m.exceptions(r.Exceptions)
	m.baseline(r.Baseline)
	m.undeclared(r)
	m.pins(r.Chains)
	m.capabilities(r.Matrices())
	m.unmapped(r.Surfaces)
	m.captures(r)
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
	for _, f := range slices.Concat(r.Attention, r.Notes) {
		m.WriteString("- **" + string(f.Severity) + "** " + strings.TrimPrefix(report.Item(f.Finding), "- "))
		if f.Own == nil {
			continue
		}
		m.line("  - The code says %s", report.Code(f.Own.Text))
		if where, text := citedLines(f.Excerpt); where != "" {
			m.line("  - %s says %s", where, text)
		}
	}
	if len(r.Attention)+len(r.Notes)+len(r.Exceptions)+len(r.Baseline) == 0 {
		m.line("Nothing.")
	}
}

func (m *markdown) exceptions(exceptions []*Exception) {
	if len(exceptions) == 0 {
		return
	}
	m.line("\n### Exceptions\n")
	m.tableHead("Surface", "For", "Grade", "Why", "Witness", "Upstream says")
	for _, exception := range exceptions {
		where, text := citedLines(exception.Excerpt)
		m.tableRow(
			report.Prose(exception.Surface),
			report.Code(exception.For),
			exception.Grade,
			report.Prose(exception.Why),
			cmp.Or(where, linkTexts(exception.Captures), "none"),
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

func (m *markdown) undeclared(r *Report) {
	m.line("\n## What the roots do not declare\n")
	for _, grade := range r.Grades() {
		m.line("- **%s** (%d): %s", grade.Name, grade.Count, grade.Meaning)
	}
	m.line("")

	claims := r.Undeclared()
	if claims == nil {
		m.line("Each claim is declared by its root.")
		return
	}
	m.tableHead("Surface", "For", "Claim", "Grade", "Why")
	for _, claim := range claims {
		m.tableRow(report.Prose(claim.Surface), report.Prose(claim.About), report.Code(claim.Says), claim.Grade, why(claim))
	}
}

func why(claim *Claim) string {
	var reasons []string
	for _, reason := range claim.Reasons {
		text := report.Prose(reason.Text)
		if reason.See != nil {
			text += " (" + linkTexts(reason.See) + ")"
		}
		reasons = append(reasons, text)
	}
	return strings.Join(reasons, "<br>")
}

func linkTexts(links []Link) string {
	var texts []string
	for _, link := range links {
		texts = append(texts, report.Prose(link.Text))
	}
	return strings.Join(texts, ", ")
}

func (m *markdown) pins(chains []Chain) {
	m.line("\n## Pins")
	for _, chain := range chains {
		status := string(chain.Status)
		if chain.Status == report.StatusOK && !chain.OriginChecked {
			status += ", origin unchecked"
		}
		m.line("\n### %s (%s)\n", report.Prose(chain.Name), status)
		m.line("- Upstream: %s", report.Code(chain.Source))
		m.line("- Ref: %s", cmp.Or(report.Code(chain.Ref), "none"))
		m.line("- Revision: %s", report.Code(chain.Revision))
		m.line("- Origin: %s", report.Prose(chain.Origin))
		if chain.Signature != "" {
			m.line("- Signature: %s", report.Prose(chain.Signature))
		}
		for _, signer := range chain.Signers {
			m.line("- Signer: %s", report.Prose(signer))
		}
		m.line("- Proof: %s", report.Prose(chain.Proof))
		for _, file := range chain.Files {
			m.line("- %s: sha256 %s", report.CodeLink(file.Path, file.Link), report.Code(file.SHA256))
		}
	}
}

func (m *markdown) capabilities(matrices []Matrix) {
	m.line("\n## Capabilities\n")
	m.line("A cell is the weakest grade of its claims. † marks one that no capture has exercised.")
	for _, matrix := range matrices {
		m.line("\n### %s\n\n%s\n", matrix.Title, matrix.About)
		titles := []string{"Surface"}
		for _, column := range matrix.Columns {
			titles = append(titles, report.Code(column))
		}
		m.tableHead(titles...)
		for _, row := range matrix.Rows {
			cells := []string{report.Prose(row.Surface)}
			for _, cell := range row.Cells {
				cells = append(cells, cellText(cell))
			}
			m.tableRow(cells...)
		}
	}
}

func cellText(cell Cell) string {
	switch {
	case !cell.Supported():
		return "–"
	case cell.Unexercised():
		return cell.Grade + " †"
	}
	return cell.Grade
}

func (m *markdown) unmapped(surfaces []*Surface) {
	m.line("\n## Upstream's unmapped events\n")
	for _, surface := range surfaces {
		var names []string
		for _, event := range surface.Unbound {
			name := report.Code(event.Name)
			if event.Lender != "" {
				name += " (borrowed from " + report.Prose(event.Lender) + ")"
			}
			names = append(names, name)
		}
		m.line("- %s: %s", report.Prose(surface.Name), cmp.Or(strings.Join(names, ", "), "none"))
	}
}

func (m *markdown) captures(r *Report) {
	if !r.HasCaptures() {
		return
	}
	m.line("\n## Captures\n")
	m.tableHead("Surface", "File", "Status", "Checked")
	for _, surface := range r.Surfaces {
		for _, capture := range surface.Captures {
			m.tableRow(report.Prose(surface.Name), report.Code(capture.File), string(capture.Status), capture.Holds)
		}
	}
}

func (m *markdown) claims(surfaces []*Surface) {
	m.line("\n## Claims")
	for _, surface := range surfaces {
		m.line("\n### %s (%s)\n", report.Prose(surface.Name), surface.Role)
		m.tableHead("For", "Claim", "Grade", "Backed by", "Upstream says")
		for _, claim := range surface.Claims {
			where, text := citedLines(claim.Excerpts()...)
			m.tableRow(report.Prose(claim.About), report.Code(claim.Says), claim.Grade, where, text)
		}
		m.code(surface.Code)
	}
}

func (m *markdown) code(fields []*Claim) {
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
		where, text := citedLines(field.Excerpts()...)
		m.tableRow(field.About, report.Code(field.Says), field.Grade, report.Code(field.At.String()), own, where, text)
	}
}

// citedLines gives the places and the texts of the lines that back something, each for one cell of a table.
func citedLines(excerpts ...Excerpt) (where, text string) {
	var places, texts []string
	for _, excerpt := range excerpts {
		for _, line := range excerpt.Lines {
			if line.Backs {
				at := finding.Place{Pin: excerpt.Upstream.Pin, File: excerpt.Upstream.File, Line: line.Number}
				places = append(places, report.CodeLink(at.String(), line.Link))
				texts = append(texts, report.Code(strings.TrimSpace(line.Text)))
			}
		}
	}
	return strings.Join(places, "<br>"), strings.Join(texts, "<br>")
}
