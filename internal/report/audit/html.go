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

// HTML is the report as one page that loads nothing. Its policy lets only its own script and style run.
func (r *Report) HTML() ([]byte, error) {
	page, err := template.New("audit").Funcs(template.FuncMap{"plain": report.Plain}).Parse(pageSource)
	if err != nil {
		return nil, err
	}
	hash := func(text string) string {
		sum := sha256.Sum256([]byte(text))
		return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	var b bytes.Buffer
	err = page.Execute(&b, struct {
		*Report
		Policy string
		Style  template.CSS
		Script template.JS
	}{r, "default-src 'none'; style-src " + hash(style) + "; script-src " + hash(script), template.CSS(style), template.JS(script)})
	return b.Bytes(), err
}
