package report

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"evidence/internal/finding"
)

var (
	markup = strings.NewReplacer(`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "<", "&lt;", ">", "&gt;", "&", "&amp;", "|", `\|`, "~", `\~`, "$", `\$`)
	// GitHub makes links and notifications of these even when they are escaped, but not in code.
	live      = regexp.MustCompile(`\S*(@|#|://|www\.)\S*`)
	backticks = regexp.MustCompile("`+")
)

// Prose makes text safe in Markdown, in a table's cell too.
func Prose(text string) string {
	text = Plain(text)
	var b strings.Builder
	done := 0
	for _, at := range live.FindAllStringIndex(text, -1) {
		b.WriteString(markup.Replace(text[done:at[0]]) + Code(text[at[0]:at[1]]))
		done = at[1]
	}
	return b.String() + markup.Replace(text[done:])
}

func fence(text string, least int) string {
	for _, run := range backticks.FindAllString(text, -1) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}

// Code makes text a code span, in a table's cell too.
func Code(text string) string {
	if text = strings.ReplaceAll(Plain(text), "|", `\|`); text == "" {
		return ""
	}
	if ticks := fence(text, 1); len(ticks) > 1 {
		return ticks + " " + text + " " + ticks
	}
	return "`" + text + "`"
}

// Block makes lines a code block.
func Block(language string, lines []string) string {
	var b strings.Builder
	for _, line := range lines {
		b.WriteString(Plain(strings.TrimRight(line, "\r\n")) + "\n")
	}
	ticks := fence(b.String(), 3)
	return ticks + language + "\n" + b.String() + ticks + "\n"
}

// Item writes a finding as an item of a list.
func Item(f finding.Finding) string {
	item := "- " + Code(string(f.Rule)) + " " + Prose(headline(f)) + "\n"
	var places []string
	for _, p := range []struct {
		label string
		at    finding.Place
	}{{"at", f.At}, {"was", f.Was}, {"upstream", f.Upstream}} {
		if p.at.Line > 0 || p.label == "at" && p.at.File != "" {
			places = append(places, p.label+" "+Code(p.at.String()))
		}
	}
	if places != nil {
		item += "  - " + strings.Join(places, ", ") + "\n"
	}
	if f.Hint != "" {
		item += "  - hint: " + Prose(f.Hint) + "\n"
	}
	return item
}

// commentLimit is a little under the most that a GitHub comment holds.
const commentLimit = 60_000

// markdown writes a result for a comment or a job summary. Notes are folded,
// and what would not fit is counted.
func markdown(r *Result, _ Options) []byte {
	var b bytes.Buffer
	if r.Title != "" {
		fmt.Fprintf(&b, "### %s\n\n", Prose(r.Title))
	}
	if r.Lines != nil {
		b.WriteString(Block("text", r.Lines[:min(len(r.Lines), 200)]) + "\n")
	}
	for _, group := range []struct {
		severity finding.Severity
		title    string
	}{{finding.Error, "Errors"}, {finding.Warning, "Warnings"}, {finding.Note, "Notes"}} {
		found := slices.DeleteFunc(slices.Clone(r.Findings), func(f finding.Finding) bool { return f.Severity != group.severity })
		if len(found) == 0 {
			continue
		}
		opening, closing := "**%s (%d)**\n\n", "\n"
		if group.severity == finding.Note && len(found) > 10 {
			opening, closing = "<details><summary>%s (%d)</summary>\n\n", "\n</details>\n\n"
		}
		fmt.Fprintf(&b, opening, group.title, len(found))
		for i, f := range found {
			if b.Len()+len(Item(f)) > commentLimit {
				fmt.Fprintf(&b, "- and %d more\n", len(found)-i)
				break
			}
			b.WriteString(Item(f))
		}
		b.WriteString(closing)
	}
	for _, line := range r.Closing {
		b.WriteString(Prose(line) + "\n\n")
	}
	if r.Diff != "" {
		b.WriteString("<details><summary>The pinned files</summary>\n\n" + Block("diff", slices.Collect(strings.Lines(r.Diff))) + "\n</details>\n")
	}
	return b.Bytes()
}
