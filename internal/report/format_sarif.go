package report

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"evidence"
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
		help := helpFor(rule.ID)
		plainHelp := strings.NewReplacer("`", "", "**", "").Replace(help)
		rules = append(rules, object{
			"id":                   rule.ID,
			"shortDescription":     object{"text": rule.Summary},
			"fullDescription":      object{"text": plainHelp},
			"help":                 object{"text": plainHelp, "markdown": help},
			"defaultConfiguration": object{"level": rule.Severity},
		})
	}

	results := []object{}
	for _, f := range r.Findings {
		result := object{
			"ruleId":    f.Rule,
			"ruleIndex": ruleIndex[f.Rule],
			"level":     f.Severity,
			"message":   sarifMessage(f),
			"locations": []object{sarifLocation(f.At, options)},
		}
		if f.Accepted {
			result["suppressions"] = []object{{"kind": "external"}}
		}
		results = append(results, result)
	}

	run := object{
		"tool":        object{"driver": object{"name": "evidence", "rules": rules}},
		"results":     results,
		"invocations": []object{sarifInvocation(r.Findings)},
	}
	return doc.Indented(object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json",
		"version": "2.1.0",
		"runs":    []object{run},
	})
}

var (
	manualLink    = regexp.MustCompile(`\[([^\]]+)\]\([^)]*\)`)
	severityAside = regexp.MustCompile(`^( \([^)]*\))?\.`)
)

// helpFor is a rule's paragraph in the manual, without the links that lead nowhere outside that.
func helpFor(rule finding.Rule) string {
	_, rest, _ := strings.Cut(evidence.RulesPage, "**`"+string(rule)+"`**")
	paragraph, _, _ := strings.Cut(strings.ReplaceAll(rest, "\r", ""), "\n\n")
	words := strings.Fields(severityAside.ReplaceAllString(paragraph, ""))
	return manualLink.ReplaceAllString(strings.Join(words, " "), "$1")
}

// sarifInvocation says whether the run did all its work. A viewer may hide results
// by file or by level, so each part that was not judged is a notification too.
func sarifInvocation(findings finding.List) object {
	cutShort := slices.ContainsFunc(findings, func(f finding.Finding) bool {
		exit := finding.List{f}.Exit()
		return exit == finding.ExitIncomplete || exit == finding.ExitUsage
	})
	invocation := object{"executionSuccessful": !cutShort, "exitCode": findings.Exit()}

	var notifications []object
	for _, f := range findings {
		if f.Rule == finding.CheckPartial {
			notifications = append(notifications, object{"level": f.Severity, "message": sarifMessage(f)})
		}
	}
	if notifications != nil {
		invocation["toolExecutionNotifications"] = notifications
	}
	return invocation
}

func sarifMessage(f finding.Finding) object { return object{"text": linkEscapes.Replace(fullText(f))} }

// sarifLocation is a finding's place, or else the top of the ledger, since code
// scanning drops a result that has no location.
func sarifLocation(at finding.Place, options Options) object {
	file := url.URL{Path: options.fromRepositoryTop(cmp.Or(at.File, options.Ledger, "."))}
	return object{"physicalLocation": object{
		"artifactLocation": object{"uri": file.String()},
		"region":           object{"startLine": max(at.Line, 1)},
	}}
}
