package command

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"evidence/internal/adapter"
	"evidence/internal/baseline"
	"evidence/internal/conform"
	"evidence/internal/finding"
	"evidence/internal/finding/phrase"
	"evidence/internal/mapgen"
	"evidence/internal/project"
	"evidence/internal/report"
)

// captureCheck is the check of one surface's captures, as verify and conform both make it.
type captureCheck struct {
	project  *project.Project
	judged   *mapgen.Result
	surface  *mapgen.Surface
	checker  *conform.Checker
	baseline *baseline.Run

	// partial is set if only the requests are checked, so that a baseline's other entries are not called stale.
	partial bool

	findings finding.List
	streams  []report.Stream
}

func captureScope(adapterName, surface, file string) baseline.Scope {
	return baseline.Scope{Adapter: adapterName, Surface: surface, Kind: baseline.Capture, File: file}
}

// checkSets checks the surface's own captures. Each file in its folder must hold something
// of the surface's. Of a pattern's files one is enough, since a project's cassettes are of many routes.
func (c *captureCheck) checkSets(sets []project.CaptureSet) {
	tallies := map[string]conform.Tally{}
	for _, set := range sets {
		var sum conform.Tally
		for _, file := range set.Files {
			tally, isChecked := tallies[file]
			if !isChecked {
				first := len(c.findings)
				tally = c.check(file, file, c.project.Folder.Open)
				if set.Pattern != "" {
					offerToLeaveOut(c.findings[first:], file)
				}
				tallies[file] = tally
			}
			sum.Add(tally)
			if set.Pattern == "" {
				c.addShortfall(tally, fileStart(file))
			}
		}
		if set.Pattern != "" {
			c.judgePattern(set, sum)
		}
	}
}

// offerToLeaveOut helps with a file that a pattern has caught, and that is no capture at all.
func offerToLeaveOut(findings finding.List, file string) {
	for i, f := range findings {
		if f.Rule == finding.StreamTruncated && f.At.Line == 0 {
			findings[i].Hint += fmt.Sprintf("; to leave this file out, add %q to captures", "!"+file)
		}
	}
}

// check checks one file, which the baseline knows by the given name.
func (c *captureCheck) check(file, nameInProject string, open opener) conform.Tally {
	scope := captureScope(c.judged.Definition.Name, c.surface.Name, nameInProject)
	c.checker.Thorough = c.baseline.MayAccept(scope)
	departures, tally := checkFile(c.checker, file, open)
	c.findings = append(c.findings, c.baseline.Accept(scope, departures)...)
	if c.partial {
		c.baseline.CutShort(scope)
	}
	c.streams = append(c.streams, report.Stream{File: file, Tally: tally})
	return tally
}

func (c *captureCheck) addShortfall(tally conform.Tally, at finding.Place) {
	c.findings = append(c.findings, placed(c.checker.Shortfall(tally), at)...)
}

// judgePattern reports a pattern that gives nothing to check, or else what its files held besides.
func (c *captureCheck) judgePattern(set project.CaptureSet, sum conform.Tally) {
	if len(set.Files) == 0 {
		c.add(invalid("no file matches %s", set.Pattern).In(set.At).
			Fix("write the pattern from the top of the project"))
		return
	}
	c.addShortfall(sum, set.At)
	if sum.TookAny() && sum.Skipped+sum.Unstreamed > 0 {
		note := finding.New(finding.CaptureSkipped, "%s has %s: %s",
			set.Pattern, phrase.Count(len(set.Files), "file"), report.Counted(sum))
		c.add(note.In(set.At))
	}
}

func (c *captureCheck) add(f finding.Finding) {
	f.Adapter = c.judged.Definition.Name
	f.Surface = c.surface.Name
	c.findings = append(c.findings, f)
}

// noteUnexercised notes the bindings that no capture has fired, unless the definition says why none can.
func (c *captureCheck) noteUnexercised(coverage conform.Coverage) {
	var unexercised []*adapter.Binding
	var names []string
	for _, binding := range c.surface.Bindings() {
		switch isExercised := coverage.Exercised(binding); {
		case isExercised && binding.Unobserved != "":
			stale := finding.New(finding.ExceptionStale,
				"%s is marked unobserved, and a capture exercises it", c.nameOf(binding))
			c.add(stale.Rated(finding.Warning).In(binding.At).Fix("remove unobserved"))
		case !isExercised && binding.Unobserved == "":
			unexercised = append(unexercised, binding)
			names = append(names, c.nameOf(binding))
		}
	}
	if unexercised == nil {
		return
	}

	where := " in " + project.CapturesDir(c.judged.Definition.Name, c.surface.Name)
	if c.surface.Captures != nil {
		where = ""
	}
	listed := strings.Join(slices.Compact(names), ", ")
	note := finding.New(finding.BindingUnobserved, "no capture%s has exercised %s", where, listed)
	c.add(note.In(unexercised[0].At))
}

// noteUnfilled notes each bound field that has had no value, although its binding has fired.
// It may be bound on the wrong frame.
func (c *captureCheck) noteUnfilled(coverage conform.Coverage) {
	for _, binding := range c.surface.Bindings() {
		for _, field := range coverage.Unfilled(binding) {
			wire := field.Wires[0]
			note := finding.New(finding.FieldUnobserved, "no capture ever fills %s of %s, which is bound to %s",
				field.Name, c.nameOf(binding), wire)
			note.Wire = wire.String()
			c.add(note.In(wire.At).Fix("if upstream sends it in another frame, bind that one too, with merge"))
		}
	}
}

func (c *captureCheck) nameOf(binding *adapter.Binding) string {
	if binding == c.surface.HTTPError {
		return "http_error"
	}
	return binding.Type
}

// opener opens a file, by a name that the project or the user has for it.
type opener func(name string) (io.ReadCloser, error)

// checkFile checks one file, and counts what it holds.
func checkFile(checker *conform.Checker, file string, open opener) (finding.List, conform.Tally) {
	stream, err := open(file)
	if err != nil {
		return finding.Of(err, finding.InputInvalid), conform.Unreadable
	}
	defer func() { _ = stream.Close() }()
	return checker.Check(file, stream)
}

func fileStart(file string) finding.Place { return finding.Place{File: file} }

func placed(findings finding.List, at finding.Place) finding.List {
	for i := range findings {
		findings[i].At = at
	}
	return findings
}
