package report

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"evidence/internal/finding"
)

const (
	maxCommentBytes  = 60_000 // a little under the most that a GitHub comment holds
	maxCommentLines  = 200    // of those before the findings
	maxUnfoldedNotes = 10
)

// asMarkdown writes a report for a comment or a job summary.
func asMarkdown(r *Report, _ Options) []byte {
	var out bytes.Buffer
	if r.Title != "" {
		fmt.Fprintf(&out, "### %s\n\n", Prose(r.Title))
	}
	if r.Lines != nil {
		shown := r.Lines[:min(len(r.Lines), maxCommentLines)]
		out.WriteString(codeBlock("text", shown) + "\n")
	}
	writeGroup(&out, "Errors", finding.Error, r.Findings)
	writeGroup(&out, "Warnings", finding.Warning, r.Findings)
	writeGroup(&out, "Notes", finding.Note, r.Findings)
	for _, line := range r.Closing {
		out.WriteString(Prose(line) + "\n\n")
	}
	if r.Diff != "" {
		diff := codeBlock("diff", slices.Collect(strings.Lines(r.Diff)))
		fmt.Fprintf(&out, "<details><summary>The pinned files</summary>\n\n%s\n</details>\n", diff)
	}
	return out.Bytes()
}

// writeGroup lists the findings of one severity. Many notes are folded away.
func writeGroup(out *bytes.Buffer, title string, severity finding.Severity, all finding.List) {
	group := slices.DeleteFunc(slices.Clone(all), func(f finding.Finding) bool { return f.Severity != severity })
	if len(group) == 0 {
		return
	}
	if severity == finding.Note && len(group) > maxUnfoldedNotes {
		fmt.Fprintf(out, "<details><summary>%s (%d)</summary>\n\n", title, len(group))
		writeItems(out, group)
		out.WriteString("\n</details>\n\n")
		return
	}
	fmt.Fprintf(out, "**%s (%d)**\n\n", title, len(group))
	writeItems(out, group)
	out.WriteString("\n")
}

// writeItems lists the findings that fit in a comment, and counts the rest.
func writeItems(out *bytes.Buffer, findings finding.List) {
	for i, f := range findings {
		item := Item(f)
		if out.Len()+len(item) > maxCommentBytes {
			fmt.Fprintf(out, "- and %d more\n", len(findings)-i)
			return
		}
		out.WriteString(item)
	}
}

// Item writes a finding as an item of a Markdown list.
func Item(f finding.Finding) string {
	var places []string
	if f.At.File != "" || f.At.Line > 0 {
		places = append(places, "at "+Code(f.At.String()))
	}
	if f.Was.Line > 0 {
		places = append(places, "was "+CodeLink(f.Was.String(), f.WasLink))
	}
	if f.Upstream.Line > 0 {
		places = append(places, "upstream "+CodeLink(f.Upstream.String(), f.UpstreamLink))
	}

	item := "- " + Code(string(f.Rule)) + " " + Prose(headline(f)) + "\n"
	if len(places) > 0 {
		item += "  - " + strings.Join(places, ", ") + "\n"
	}
	if f.Hint != "" {
		item += "  - hint: " + Prose(f.Hint) + "\n"
	}
	return item
}
