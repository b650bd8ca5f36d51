package report

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"evidence/internal/doc"
	"evidence/internal/finding"
)

type object = map[string]any

// SARIF reads [text](target) in a message as a link.
var linkEscapes = strings.NewReplacer(`[`, `\[`, `]`, `\]`)

// asSARIF writes the findings as SARIF 2.1.0.
func asSARIF(r *Report, options Options) []byte {
	var rules []object
	ruleIndex := map[finding.Rule]int{}
	for i, rule := range finding.Rules() {
		ruleIndex[rule.ID] = i
		rules = append(rules, object{
			"id":                   rule.ID,
			"shortDescription":     object{"text": rule.Summary},
			"defaultConfiguration": object{"level": rule.Severity},
		})
	}

	results := []object{}
	for _, f := range r.Findings {
		results = append(results, object{
			"ruleId":    f.Rule,
			"ruleIndex": ruleIndex[f.Rule],
			"level":     f.Severity,
			"message":   object{"text": linkEscapes.Replace(fullText(f))},
			"locations": []object{sarifLocation(f.At, options)},
		})
	}

	cutShort := slices.ContainsFunc(r.Findings, func(f finding.Finding) bool {
		return f.Rule == finding.CheckIncomplete || f.Rule == finding.InputInvalid
	})
	run := object{
		"tool":        object{"driver": object{"name": "evidence", "rules": rules}},
		"results":     results,
		"invocations": []object{{"executionSuccessful": !cutShort, "exitCode": r.Findings.Exit()}},
	}
	return doc.Indented(object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json",
		"version": "2.1.0",
		"runs":    []object{run},
	})
}

// sarifLocation is a finding's place, or else the top of the ledger, since code
// scanning drops a result that has no location.
func sarifLocation(at finding.Place, options Options) object {
	file := url.URL{Path: options.fromRepositoryTop(cmp.Or(at.File, options.Ledger, "."))}
	return object{"physicalLocation": object{
		"artifactLocation": object{"uri": file.String()},
		"region":           object{"startLine": max(at.Line, 1)},
	}}
}
