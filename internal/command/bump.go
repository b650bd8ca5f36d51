package command

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"evidence/internal/adapter"
	"evidence/internal/finding"
	"evidence/internal/impact"
	"evidence/internal/mapgen"
	"evidence/internal/project"
	"evidence/internal/report"
	"evidence/internal/report/textdiff"
)

// rejudged is the adapters that use a pin, judged with that pin at some
// revision and every other pin as the ledger has it.
type rejudged struct {
	results  []*mapgen.Result
	findings finding.List // the claims that fail or, in a bump, the changes
}

// breaks reports whether an adapter has an error at the revision.
func (r rejudged) breaks(adapterName string) bool {
	return slices.ContainsFunc(r.findings, func(f finding.Finding) bool {
		return f.Adapter == adapterName && f.Severity == finding.Error
	})
}

// dependents loads the definitions that use a pin, and the other pins that they need.
func dependents(
	ctx context.Context, p *project.Project, pin string,
) ([]*adapter.Definition, *project.Snapshot, finding.List) {
	definitions, definitionFaults := p.Definitions(p.AdaptersUsing(pin))
	otherPins := slices.DeleteFunc(project.PinsOf(definitions...), func(name string) bool { return name == pin })
	others, pinFaults := p.Snapshot(ctx, otherPins, project.AnySource)
	return definitions, others, slices.Concat(definitionFaults, pinFaults, lostDependents(p, pin))
}

// lostDependents warns of each adapter that has a map of the pin, and no definition to judge.
func lostDependents(p *project.Project, pin string) finding.List {
	orphans, _ := p.OrphanMapsOf(pin) // a folder that cannot be listed is for verify to report
	var warnings finding.List
	for _, orphan := range orphans {
		warning := finding.New(finding.CheckPartial, "the map has no definition, so its claims were not judged")
		warning.Adapter = orphan.Adapter
		warnings = append(warnings, warning.In(orphan.At).Fix("%s", orphan.Hint))
	}
	return warnings
}

// judgeAfresh judges a pin's adapters when there is no earlier revision to
// compare with. Its findings are the claims that fail.
func judgeAfresh(ctx context.Context, p *project.Project, pin *project.LoadedPin) rejudged {
	definitions, others, faults := dependents(ctx, p, pin.Name)
	snapshot := others.With(pin)
	out := rejudged{findings: faults}
	for _, definition := range definitions {
		if judged := p.Judge(snapshot, definition); judged != nil {
			out.results = append(out.results, judged)
			out.findings = append(out.findings, judged.Findings...)
		}
	}
	return out
}

// bump is what moving one pin does to the adapters that use it. Its results
// are those after the move, and its findings are the changes.
type bump struct {
	rejudged
	before *project.LoadedPin
	after  *project.LoadedPin

	otherDeclarations int // changed, and on no surface
	otherFiles        int
}

// judgeBump judges a pin's adapters at both revisions, and compares the two.
// It teaches before.Sources the new paths of the files that moved.
func judgeBump(ctx context.Context, p *project.Project, before, after *project.LoadedPin) *bump {
	// A definition may name a file that upstream moved by either of its paths, at both revisions.
	for oldPath, newPath := range after.Sources.Aliases {
		before.Sources.Aliases[newPath] = oldPath
	}
	definitions, others, faults := dependents(ctx, p, after.Name)
	was := others.With(before)
	now := others.With(after)

	b := &bump{before: before, after: after}
	var pairs []impact.Bump
	for _, definition := range definitions {
		judged := p.Judge(now, definition)
		if judged == nil {
			continue
		}
		b.results = append(b.results, judged)
		earlier := p.Judge(was, definition)
		pairs = append(pairs, impact.Bump{
			Before:     earlier,
			After:      judged,
			CodeBefore: p.CheckCode(was, earlier).Surfaces,
			CodeAfter:  p.CheckCode(now, judged).Surfaces,
		})
	}
	b.findings = append(faults, impact.Compare(pairs)...)
	b.otherDeclarations, b.otherFiles = impact.Rest(revisionIn(was, before), revisionIn(now, after), b.findings)
	return b
}

func revisionIn(snapshot *project.Snapshot, pin *project.LoadedPin) impact.Revision {
	index, _ := snapshot.Library.Index(pin.Name) // a file that cannot be read is counted whole
	return impact.Revision{Pin: pin.Sources, Index: index}
}

// summary counts the changes.
func (b *bump) summary() report.Bump {
	return report.Bump{
		Pin:               b.after.Name,
		From:              b.before.Revision(),
		FromLabel:         b.before.Short(),
		To:                b.after.Revision(),
		ToLabel:           b.after.Short(),
		Adapters:          len(b.results),
		FilesChanged:      len(b.changedFiles()),
		Breaking:          countRule(b.findings, finding.ChangeBreaking),
		Notable:           countRule(b.findings, finding.ChangeNotable),
		Partial:           countRule(b.findings.Sorted(), finding.CheckPartial),
		OtherDeclarations: b.otherDeclarations,
		OtherFiles:        b.otherFiles,
	}
}

// fileChange is a pinned file that differs between two revisions.
type fileChange struct {
	oldPath string // empty for a file that is new
	newPath string // empty for a file that is gone
}

// changedFiles pairs each file with its earlier self, and lists those that
// differ. A file that upstream only moved is no change.
func (b *bump) changedFiles() []fileChange {
	oldFiles := b.before.Content.Files
	newFiles := b.after.Content.Files
	var changes []fileChange
	paired := map[string]bool{}
	for _, file := range b.after.Files {
		change := fileChange{newPath: file.Path}
		// Of the paths that the file has had, the latest that existed then is the one.
		for _, path := range append(slices.Clone(file.Was), file.Path) {
			if _, existed := oldFiles[path]; existed {
				change.oldPath = path
			}
		}
		paired[change.oldPath] = true
		if change.oldPath == "" || !bytes.Equal(oldFiles[change.oldPath], newFiles[file.Path]) {
			changes = append(changes, change)
		}
	}
	for _, path := range b.before.Paths() {
		if !paired[path] {
			changes = append(changes, fileChange{oldPath: path})
		}
	}
	return changes
}

// unifiedDiff is the text of the changes to the pinned files, as git would show it.
func (b *bump) unifiedDiff() string {
	var out strings.Builder
	for _, change := range b.changedFiles() {
		oldText := string(b.before.Content.Files[change.oldPath])
		newText := string(b.after.Content.Files[change.newPath])
		oldName := diffName("a/", change.oldPath)
		newName := diffName("b/", change.newPath)
		out.WriteString(textdiff.Unified(oldName, newName, oldText, newText))
	}
	return out.String()
}

func diffName(side, path string) string {
	if path == "" {
		return "/dev/null"
	}
	return side + path
}
