package review

import (
	"maps"
	"slices"

	"evidence/internal/finding"
	"evidence/internal/finding/phrase"
)

// Versions has a text for each of some files, which is the same for the same content.
type Versions map[string]string

func (v Versions) names() []string { return slices.Sorted(maps.Keys(v)) }

// maxListedFiles is how many files a note names. Each that is gone has a finding of its own.
const maxListedFiles = 5

func (c *comparison) compareCaptures(was, now Versions) {
	var added, changed []string
	addedAs := map[string][]string{} // by version
	for _, name := range now.names() {
		switch version, existed := was[name]; {
		case !existed:
			added = append(added, name)
			addedAs[now[name]] = append(addedAs[now[name]], name)
		case version != now[name]:
			changed = append(changed, name)
		}
	}

	for _, name := range without(was.names(), now.names()) {
		f := finding.New(finding.CaptureChanged, "%s is no longer checked against the capture %s", c.name(), name)
		if copies := addedAs[was[name]]; len(copies) > 0 {
			addedAs[was[name]] = copies[1:]
			added = without(added, copies[:1])
			f = finding.New(finding.CaptureChanged, "%s: the capture %s is now %s", c.name(), name, copies[0])
			f = f.Rated(finding.Note)
		}
		c.add(f)
	}

	// An edit may have taken out the very frames that showed a fault.
	for _, name := range changed {
		f := finding.New(finding.CaptureChanged, "%s: the capture %s has changed", c.name(), name)
		c.add(f.In(finding.Place{File: name}))
	}
	if len(added) > 0 {
		f := finding.New(finding.CaptureChanged, "%s has %s: %s",
			c.name(), phrase.Count(len(added), "new capture"), phrase.List(added, maxListedFiles))
		c.add(f.Rated(finding.Note))
	}
}

// CompareContracts lists the changes to the files of the canonical contract. A new one replaces the built-in one.
func CompareContracts(was, now Versions) finding.List {
	return compareFiles("which is of the canonical contract", was, now, finding.Warning)
}

// CompareRequirements lists the changes to the files that say what is required of CLIs.
func CompareRequirements(was, now Versions) finding.List {
	return compareFiles("which says what is required of a CLI", was, now, finding.Note)
}

// compareFiles is for files that claims are judged by. What says what they are.
func compareFiles(what string, was, now Versions, whenAdded finding.Severity) finding.List {
	var findings finding.List
	for _, name := range was.names() {
		switch version, exists := now[name]; {
		case !exists:
			findings = append(findings, finding.New(finding.DefinitionChanged, "%s, %s, is gone", name, what))
		case version != was[name]:
			f := finding.New(finding.DefinitionChanged, "%s, %s, has changed", name, what)
			findings = append(findings, f.In(finding.Place{File: name}))
		}
	}
	for _, name := range without(now.names(), was.names()) {
		f := finding.New(finding.DefinitionChanged, "%s, %s, is new", name, what)
		findings = append(findings, f.Rated(whenAdded).In(finding.Place{File: name}))
	}
	return findings
}
