package review

import (
	"fmt"

	"evidence/internal/baseline"
	"evidence/internal/finding"
)

// CompareBaselines lists each entry that is new, that accepts more or less than it did, or that is gone.
func CompareBaselines(was, now []baseline.Entry) finding.List {
	counts := map[baseline.Key]int{}
	for _, entry := range was {
		counts[entry.Key] = entry.Count
	}

	var findings finding.List
	for _, entry := range now {
		before := counts[entry.Key]
		delete(counts, entry.Key)
		often := fmt.Sprintf(", %d times where it was %d", entry.Count, before)
		switch {
		case before == 0:
			findings = append(findings, onEntry(entry, "now accepts", "").In(entry.At))
		case entry.Count > before:
			findings = append(findings, onEntry(entry, "accepts", often).In(entry.At))
		case entry.Count < before:
			findings = append(findings, onEntry(entry, "accepts", often).In(entry.At).Rated(finding.Note))
		}
	}
	for _, entry := range was {
		if counts[entry.Key] > 0 {
			findings = append(findings, onEntry(entry, "no longer accepts", "").Rated(finding.Note))
		}
	}
	return findings
}

func onEntry(entry baseline.Entry, verb, ending string) finding.Finding {
	f := finding.New(finding.BaselineChanged, "the baseline %s the %s %s in %s: %s%s",
		verb, entry.Severity, entry.Rule, entry.Label(), entry.Subject, ending)
	f.Adapter = entry.Adapter
	f.Surface = entry.Surface
	return f
}
