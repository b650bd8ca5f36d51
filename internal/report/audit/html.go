package audit

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"

	"evidence/internal/report"
)

var (
	//go:embed page.html
	pageSource string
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

// HTML is the report as one page that loads nothing. Its policy lets only its own script and style run.
func (r *Report) HTML() ([]byte, error) {
	layout, err := template.New("audit").Funcs(template.FuncMap{"plain": report.Plain}).Parse(pageSource)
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
