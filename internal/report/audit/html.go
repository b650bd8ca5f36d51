package audit

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
	"regexp"
	"strings"

	"evidence/internal/finding/phrase"
	"evidence/internal/report"
)

var (
	//go:embed page.html
	pageSource string
	//go:embed parts.html
	partsSource string
	//go:embed page.css
	style string
	//go:embed page.js
	script string
)

// page is what page.html is filled from.
type page struct {
	*Report
	Policy string
	Style  template.CSS
	Script template.JS
}

// The most entries of a list that starts open, and the most claims that the browser lays out all at once.
const (
	maxShortList = 12
	maxSmallPage = 1500
)

// IsLarge reports whether the page would be slow to lay out whole.
func (p page) IsLarge() bool { return len(p.claims())+len(p.Attention)+len(p.Notes) > maxSmallPage }

// breakable matches the pieces of a name between which a line may break.
var breakable = regexp.MustCompile(`[^._]*[._]|[^._]+`)

var functions = template.FuncMap{
	"plain":   report.Plain,
	"count":   phrase.Count,
	"join":    strings.Join,
	"isShort": func(length int) bool { return length <= maxShortList },
	"pieces":  func(name string) []string { return breakable.FindAllString(name, -1) },
}

// HTML is the report as one page that loads nothing. Its policy lets only its own script and style run.
func (r *Report) HTML() ([]byte, error) {
	layout, err := template.New("audit").Funcs(functions).Parse(pageSource + partsSource)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = layout.Execute(&out, page{
		Report: r,
		Policy: "default-src 'none'; style-src " + policyHash(style) + "; script-src " + policyHash(script),
		Style:  template.CSS(style),
		Script: template.JS(script),
	})
	return out.Bytes(), err
}

// policyHash is how a Content-Security-Policy allows one inline script or style.
func policyHash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
