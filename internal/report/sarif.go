package report

import (
	"cmp"
	"net/url"
	"strings"

	"evidence/internal/doc"
	"evidence/internal/finding"
)

type object = map[string]any

// SARIF reads [text](target) in a message as a link.
var brackets = strings.NewReplacer(`[`, `\[`, `]`, `\]`)

// sarif writes SARIF 2.1.0. Every result has a location, since code scanning drops those with none.
func sarif(r *Result, o Options) []byte {
	var rules []object
	index := map[finding.Rule]int{}
	for i, rule := range finding.Rules() {
		index[rule.ID] = i
		rules = append(rules, object{"id": rule.ID, "shortDescription": object{"text": rule.Summary}, "defaultConfiguration": object{"level": rule.Severity}})
	}
	results, ran := []object{}, true
	for _, f := range r.Findings {
		ran = ran && f.Rule != finding.CheckIncomplete && f.Rule != finding.InputInvalid
		file := url.URL{Path: o.locate(cmp.Or(f.At.File, o.Ledger, "."))}
		results = append(results, object{
			"ruleId": f.Rule, "ruleIndex": index[f.Rule], "level": f.Severity, "message": object{"text": brackets.Replace(fullText(f))},
			"locations": []object{{"physicalLocation": object{
				"artifactLocation": object{"uri": file.String()}, "region": object{"startLine": max(f.At.Line, 1)},
			}}},
		})
	}
	return doc.Indented(object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0",
		"runs": []object{{
			"tool": object{"driver": object{"name": "evidence", "rules": rules}}, "results": results,
			"invocations": []object{{"executionSuccessful": ran, "exitCode": r.Findings.Exit()}},
		}},
	})
}
