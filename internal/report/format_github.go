package report

import (
	"bytes"
	"fmt"
	"strings"

	"evidence/internal/finding"
)

// What a workflow command must escape in its message, and in a property's value.
var (
	messageEscapes  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	propertyEscapes = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

var annotationLevels = map[finding.Severity]string{
	finding.Error:   "error",
	finding.Warning: "warning",
	finding.Note:    "notice",
}

// asAnnotations writes the usual text, with each finding as a workflow command of GitHub Actions.
func asAnnotations(r *Report, options Options) []byte {
	var out bytes.Buffer
	writeLines(&out, r.Lines)
	for _, f := range r.Findings {
		out.WriteString(annotation(f, options) + "\n")
	}
	writeEnding(&out, r)
	return out.Bytes()
}

// annotation is a line such as "::error file=a.yaml,line=7,title=field-absent::a.yaml:7: MESSAGE".
func annotation(f finding.Finding, options Options) string {
	var properties []string
	if f.At.File != "" {
		file := Plain(options.fromRepositoryTop(f.At.File))
		properties = append(properties, "file="+propertyEscapes.Replace(file))
	}
	if f.At.Line > 0 {
		properties = append(properties, fmt.Sprintf("line=%d", f.At.Line))
	}
	properties = append(properties, "title="+string(f.Rule))

	// GitHub shows ten annotations of a step. The others are only in the log, which has just their text.
	text := fullText(f)
	if at := f.At; at.File != "" {
		at.File = options.fromRepositoryTop(at.File)
		text = Plain(at.String()) + ": " + text
	}
	message := messageEscapes.Replace(text)
	return fmt.Sprintf("::%s %s::%s", annotationLevels[f.Severity], strings.Join(properties, ","), message)
}
