package report

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"evidence/internal/fetch/secret"
)

// CI runners obey these wherever they stand in a line of a log.
var runnerCommands = strings.NewReplacer("##[", `##\[`, "##vso[", `##vso\[`)

// Plain makes one line safe for a terminal and a CI log: secrets are masked,
// control characters are spelt out, and nothing can be taken for a runner's command.
func Plain(line string) string {
	var spelt strings.Builder
	for _, r := range secret.Mask(line) {
		if actsOnTerminal(r) {
			spelt.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			spelt.WriteRune(r)
		}
	}
	line = runnerCommands.Replace(spelt.String())
	if strings.HasPrefix(strings.TrimSpace(line), "::") {
		return strings.Replace(line, "::", `\::`, 1)
	}
	return line
}

// actsOnTerminal reports whether a character could move the cursor, end the line or reorder it.
func actsOnTerminal(r rune) bool {
	if r == '\t' {
		return false
	}
	return unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

var markdownEscapes = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "|", `\|`, "~", `\~`, "$", `\$`,
	"<", "&lt;", ">", "&gt;", "&", "&amp;",
)

// autolinked matches the words that GitHub makes links and notifications of.
// It does so even when they are escaped, but not in code.
var autolinked = regexp.MustCompile(`\S*(@|#|://|www\.)\S*`)

// Prose makes text safe in Markdown, in a table's cell too.
func Prose(text string) string {
	text = Plain(text)
	var out strings.Builder
	done := 0
	for _, match := range autolinked.FindAllStringIndex(text, -1) {
		start := match[0]
		end := match[1]
		out.WriteString(markdownEscapes.Replace(text[done:start]))
		out.WriteString(Code(text[start:end]))
		done = end
	}
	out.WriteString(markdownEscapes.Replace(text[done:]))
	return out.String()
}

// Code makes text a Markdown code span, in a table's cell too.
func Code(text string) string {
	text = strings.ReplaceAll(Plain(text), "|", `\|`)
	if text == "" {
		return ""
	}
	fence := fenceFor(text, 1)
	if len(fence) > 1 {
		text = " " + text + " " // or a backtick at either end would join the fence
	}
	return fence + text + fence
}

// codeBlock makes lines a Markdown code block.
func codeBlock(language string, lines []string) string {
	var body strings.Builder
	for _, line := range lines {
		body.WriteString(Plain(withoutLineEnd(line)) + "\n")
	}
	fence := fenceFor(body.String(), 3)
	return fence + language + "\n" + body.String() + fence + "\n"
}

var backticks = regexp.MustCompile("`+")

// fenceFor is a run of backticks that is longer than any in the text, so that the text cannot close it.
func fenceFor(text string, shortest int) string {
	length := shortest
	for _, run := range backticks.FindAllString(text, -1) {
		length = max(length, len(run)+1)
	}
	return strings.Repeat("`", length)
}

func withoutLineEnd(line string) string { return strings.TrimRight(line, "\r\n") }
