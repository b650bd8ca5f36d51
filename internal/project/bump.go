package project

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"evidence/internal/finding"
	"evidence/internal/finding/phrase"
	"evidence/internal/impact"
	"evidence/internal/mapgen"
	"evidence/internal/report"
	"evidence/internal/report/textdiff"
)

// bump is what moving one pin does to the adapters that use it.
type bump struct {
	before, after *loaded // before is nil if there is nothing to compare with
	results       []*mapgen.Result
	findings      finding.List
	declarations  int // changed, and on no surface
	files         int
}

// bump judges the pin's adapters at both revisions, with every other pin as the ledger has it.
func (p *Project) bump(ctx context.Context, before, after *loaded) *bump {
	defs, faults := p.definitions(p.users(after.Name))
	others, found := p.snapshot(ctx, slices.DeleteFunc(pinsOf(defs), func(name string) bool { return name == after.Name }), anyhow)
	b := &bump{before: before, after: after, findings: slices.Concat(faults, found)}
	now, was := others.with(after), others
	if before != nil {
		for old, path := range after.source.Aliases { // definitions may use either name
			before.source.Aliases[path] = old
		}
		was = others.with(before)
	}
	var bumps []impact.Bump
	for _, d := range defs {
		result := p.judge(now, d)
		if result == nil {
			continue
		}
		if b.results = append(b.results, result); before == nil {
			b.findings = append(b.findings, result.Findings...)
		} else {
			bumps = append(bumps, impact.Bump{Before: p.judge(was, d), After: result})
		}
	}
	if before != nil {
		b.findings = append(b.findings, impact.Compare(bumps)...)
		// A file that cannot be read has no declarations, and is counted whole.
		oldIndex, _ := was.library.Index(after.Name)
		newIndex, _ := now.library.Index(after.Name)
		b.declarations, b.files = impact.Rest(impact.Revision{Pin: before.source, Index: oldIndex}, impact.Revision{Pin: after.source, Index: newIndex}, b.findings)
	}
	return b
}

func (b *bump) breaks(adapter string) bool {
	return slices.ContainsFunc(b.findings, func(f finding.Finding) bool { return f.Adapter == adapter && f.Severity == finding.Error })
}

func (b *bump) count(rule finding.Rule) int {
	return len(slices.DeleteFunc(slices.Clone(b.findings), func(f finding.Finding) bool { return f.Rule != rule }))
}

// pairs lists the files that differ, as old and new path. One is empty for a file that came or went.
func (b *bump) pairs() [][2]string {
	var pairs [][2]string
	old := b.before.content.Files
	left := b.before.Paths()
	for _, f := range b.after.Files {
		was := ""
		for _, path := range append(slices.Clone(f.Was), f.Path) {
			if _, existed := old[path]; existed {
				was = path
			}
		}
		left = slices.DeleteFunc(left, func(path string) bool { return path == was })
		if was == "" || !bytes.Equal(old[was], b.after.content.Files[f.Path]) {
			pairs = append(pairs, [2]string{was, f.Path})
		}
	}
	for _, path := range left {
		pairs = append(pairs, [2]string{path, ""})
	}
	return pairs
}

// text is the unified diff of the pinned files.
func (b *bump) text() string {
	name := func(prefix, path string) string {
		if path == "" {
			return "/dev/null"
		}
		return prefix + path
	}
	var out strings.Builder
	for _, pair := range b.pairs() {
		out.WriteString(textdiff.Unified(name("a/", pair[0]), name("b/", pair[1]), string(b.before.content.Files[pair[0]]), string(b.after.content.Files[pair[1]])))
	}
	return out.String()
}

// tell adds the findings, and the one line that counts the rest.
func (b *bump) tell(r *report.Result) {
	if r.Add(b.findings...); b.before == nil {
		return
	}
	line := b.after.Name + " " + b.before.Short() + " → " + b.after.Short() + ": "
	var rest []string
	if b.declarations > 0 {
		rest = append(rest, phrase.Count(b.declarations, "other declaration"))
	}
	if b.files > 0 {
		rest = append(rest, phrase.Count(b.files, "other file"))
	}
	switch {
	case b.pairs() == nil:
		line += "the pinned files are the same"
	case b.results == nil:
		line += "no adapter was compared"
	default:
		line += phrase.Count(b.count(finding.ChangeBreaking), "breaking change") + " and " + phrase.Count(b.count(finding.ChangeNotable), "notable change")
	}
	if rest != nil {
		line += "; " + strings.Join(rest, " and ") + " changed, with no effect on the surfaces"
	}
	r.Close("%s", line)
	bumps, _ := r.Data["bumps"].([]map[string]any)
	r.Set("bumps", append(bumps, map[string]any{
		"pin": b.after.Name, "from": b.before.Revision(), "to": b.after.Revision(), "files_changed": len(b.pairs()),
		"breaking": b.count(finding.ChangeBreaking), "notable": b.count(finding.ChangeNotable), "other_declarations": b.declarations, "other_files": b.files,
	}))
}
