//go:build linux

package bench

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"evidence/internal/testkit/browser"
)

// BenchmarkAuditPage opens and filters an audit of 10,000 claims, beside one of 1,000. All are on
// one surface, so a single group holds them.
func BenchmarkAuditPage(b *testing.B) {
	tab := browser.New(b)
	tenth := timePage(b, tab, 1_000)
	whole := timePage(b, tab, 10_000)

	figures := metrics{}
	for step, milliseconds := range whole {
		figures[step+"-ms"] = milliseconds
		figures[step+"-x-tenth"] = milliseconds / tenth[step]
	}
	report(b, figures)
}

// timePage gives the median time from each step until the page has been drawn again.
func timePage(b *testing.B, tab *browser.Tab, claims int) metrics {
	// Each event has a test and nine fields.
	const fields = 9
	events := claims / (fields + 1)
	properties := numbered(fields, `"text%x":{"type":"string"}`, ",\n")
	variant := `{"type":"object","required":["type"],"properties":{"type":{"const":"event%x"},` + "\n" + properties + "}}"
	binding := "        - {when: {type: event%x}, fields: {text: [" + numbered(fields, "text%x", ", ") + "]}}\n"
	p := synthetic{
		schema: `{"$defs":{"Event":{"oneOf":[` + numbered(events, variant, ",\n") + `]}}}`,
		events: "      output_delta:\n" + numbered(events, binding, ""),
		pins:   1,
	}.project(b)
	p.Run(0, "audit", "-o", "audit.html")

	filter := func(words string, matches int) {
		shown := tab.Eval(fmt.Sprintf(`(async () => {
			const box = document.getElementById("words");
			box.value = %q;
			box.dispatchEvent(new Event("input", {bubbles: true}));
			await %s;
			return parseInt(document.getElementById("shown").textContent) || 0;
		})()`, words, browser.Painted))
		if shown != float64(matches) {
			b.Fatalf("the filter %q finds %v claims", words, shown)
		}
	}

	samples := map[string][]float64{}
	timed := func(step string, do func()) {
		start := time.Now()
		do()
		samples[step] = append(samples[step], time.Since(start).Seconds()*1000)
	}
	for range runs {
		timed("open", func() {
			tab.Open(filepath.Join(p.Dir, "audit.html"))
			tab.Eval(browser.Painted)
		})
		timed("filter-all", func() { filter("t", claims) })
		timed("show-all", func() { tab.Eval(`document.getElementById("more").click() ?? ` + browser.Painted) })
		filter("te", claims)
		timed("filter-one", func() { filter("when event7x", 1) })
		timed("clear", func() { filter("", 0) })
	}

	medians := metrics{}
	for step, times := range samples {
		medians[step] = median(times)
	}
	return medians
}
