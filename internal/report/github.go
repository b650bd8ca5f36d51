package report

import (
	"fmt"
	"path"
	"strings"

	"evidence/internal/finding"
)

var (
	commandData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	commandProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// annotations writes each finding as a workflow command of GitHub Actions, amid the usual text.
func annotations(r *Result, o Options) []byte {
	out := text(&Result{Lines: r.Lines}, Options{})
	for _, f := range r.Findings {
		level, properties := strings.Replace(string(f.Severity), string(finding.Note), "notice", 1), ""
		if f.At.File != "" {
			properties = "file=" + commandProperty.Replace(Plain(o.locate(f.At.File))) + ","
		}
		if f.At.Line > 0 {
			properties += fmt.Sprintf("line=%d,", f.At.Line)
		}
		out = fmt.Appendf(out, "::%s %stitle=%s::%s\n", level, properties, f.Rule, commandData.Replace(fullText(f)))
	}
	return append(out, text(&Result{Closing: r.Closing, Diff: r.Diff}, Options{})...)
}

// locate gives a file's path from the top of the repository.
func (o Options) locate(file string) string {
	if path.IsAbs(file) {
		return file
	}
	return path.Join(o.Prefix, file)
}

func fullText(f finding.Finding) string {
	lines := append([]string{headline(f)}, explanation(f)...)
	for i, line := range lines {
		lines[i] = Plain(line)
	}
	return strings.Join(lines, "\n")
}
