package review

import (
	"cmp"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/finding"
	"evidence/internal/mapgen"
)

// statement is one thing that a definition says.
type statement struct {
	kind
	key   string // what it is about, in the definition's own words, such as fields.text
	value string // what it says of that; "" if the key is all
	at    finding.Place

	claims   []*mapgen.Claim // those that it makes, if it was judged
	upstream finding.Place   // the line that backs it
}

// kind says how a change to a statement is reported. A new value is always a warning.
type kind struct {
	rule               finding.Rule
	whenAdded, whenCut finding.Severity
	isTrust            bool // it is worth a line even in something that is new as a whole
}

var (
	// A new field only adds. A new test, constant or option changes what is read or written.
	addition   = kind{rule: finding.BindingChanged, whenAdded: finding.Note, whenCut: finding.Warning}
	alteration = kind{rule: finding.BindingChanged, whenAdded: finding.Warning, whenCut: finding.Warning}

	setting     = kind{rule: finding.DefinitionChanged, whenAdded: finding.Warning, whenCut: finding.Warning}
	leniency    = kind{rule: finding.DefinitionChanged, whenAdded: finding.Warning, whenCut: finding.Note, isTrust: true}
	exemption   = kind{rule: finding.ExceptionChanged, whenAdded: finding.Warning, whenCut: finding.Note, isTrust: true}
	checkedType = kind{rule: finding.CodeChanged, whenAdded: finding.Note, whenCut: finding.Warning}
	narrowing   = kind{rule: finding.CaptureChanged, whenAdded: finding.Warning, whenCut: finding.Note}
)

func (s statement) String() string { return strings.TrimSuffix(s.key+": "+s.value, ": ") }

// grade is the weakest of its claims. It reports false if it makes none.
func (s statement) grade() (eventmap.Grade, bool) {
	grade := eventmap.Declared
	for _, claim := range s.claims {
		grade = mapgen.Weaker(grade, claim.Grade)
	}
	return grade, len(s.claims) > 0
}

// part is the statements of one binding, request or span, or those that stand outside any.
type part struct {
	label      string // "" for those outside any
	at         finding.Place
	statements []statement
}

// add appends a statement, unless it has no value.
func (p *part) add(s statement) {
	if s.value != "" {
		p.statements = append(p.statements, s)
	}
}

func (p *part) String() string {
	var all []string
	for _, s := range p.statements {
		all = append(all, s.String())
	}
	return "{" + strings.Join(all, "; ") + "}"
}

// sorted is a copy that is the same for any order of the keys.
func (p *part) sorted() *part {
	byKey := func(a, b statement) int { return strings.Compare(a.key, b.key) }
	return &part{label: p.label, at: p.at, statements: slices.SortedStableFunc(slices.Values(p.statements), byKey)}
}

// upstream is the first line that backs any of it.
func (p *part) upstream() finding.Place {
	var first finding.Place
	for _, s := range p.statements {
		first = cmp.Or(first, s.upstream)
	}
	return first
}

// compareParts reports the changes to a part, which either revision may lack.
func (c *comparison) compareParts(was, now *part) {
	switch {
	case was == nil && now == nil:
	case now == nil:
		f := finding.New(finding.BindingChanged, "%s no longer has %s %s", c.name(), was.label, was)
		f.Was = was.upstream()
		c.add(f)
	case was == nil:
		c.reportNewPart(now)
	default:
		c.compareStatements(was, now)
	}
}

func (c *comparison) reportNewPart(now *part) {
	if !c.isNew {
		f := finding.New(finding.BindingChanged, "%s now has %s %s", c.name(), now.label, now)
		c.add(f.Rated(finding.Note).In(now.at).From(now.upstream()))
	}
	for _, s := range now.statements {
		c.reportFirstGrade(now, s)
	}
}

func (c *comparison) compareStatements(was, now *part) {
	earlier := map[string][]statement{} // a key may come twice, as a test of one path does
	for _, s := range was.statements {
		earlier[s.key] = append(earlier[s.key], s)
	}

	for _, s := range now.statements {
		if len(earlier[s.key]) == 0 {
			c.reportAdded(now, s)
			continue
		}
		old := earlier[s.key][0]
		earlier[s.key] = earlier[s.key][1:]
		if old.value != s.value {
			c.report(now, old, s, finding.New(s.rule, "%s was %s, and is now %s", s.key, old.value, s.value))
		}
		c.compareGrades(now, old, s)
	}

	for _, s := range was.statements {
		if left := earlier[s.key]; len(left) > 0 {
			earlier[s.key] = left[1:]
			c.report(now, left[0], statement{}, finding.New(s.rule, "drops %s", left[0]).Rated(s.whenCut))
		}
	}
}

func (c *comparison) reportAdded(in *part, s statement) {
	if s.isTrust || !c.isNew {
		c.report(in, statement{}, s, finding.New(s.rule, "adds %s", s).Rated(s.whenAdded))
	}
	c.reportFirstGrade(in, s)
}

// reportFirstGrade reports a new statement that neither a file nor a capture shows.
func (c *comparison) reportFirstGrade(in *part, s statement) {
	grade, isClaimed := s.grade()
	if isClaimed && mapgen.Weaker(grade, eventmap.Extension) == grade {
		f := finding.New(finding.GradeChanged, "%s is new, and its grade is %s", s, mapgen.GradeName(grade))
		c.report(in, statement{}, s, withCause(f, s))
	}
}

func (c *comparison) compareGrades(in *part, was, now statement) {
	before, wasClaimed := was.grade()
	after, isClaimed := now.grade()
	if !wasClaimed || !isClaimed || before == after {
		return
	}
	f := finding.New(finding.GradeChanged,
		"the grade of %s falls from %s to %s", now.key, mapgen.GradeName(before), mapgen.GradeName(after))
	if mapgen.Weaker(before, after) == before {
		f = finding.New(finding.GradeChanged,
			"the grade of %s rises from %s to %s", now.key, mapgen.GradeName(before), mapgen.GradeName(after))
		f = f.Rated(finding.Note)
	}
	c.report(in, was, now, withCause(f, now))
}

// withCause adds why a statement fails, if it does.
func withCause(f finding.Finding, s statement) finding.Finding {
	for _, claim := range s.claims {
		if len(claim.Faults) > 0 {
			f.Cause = claim.Faults[0].Rule
			return f.Fix("%s", claim.Faults[0].Message)
		}
	}
	return f
}

// report adds a finding on a statement, with its lines at both revisions.
func (c *comparison) report(in *part, was, now statement, f finding.Finding) {
	f.Message = strings.TrimSuffix(c.name()+", "+in.label, ", ") + ": " + f.Message
	f.Was = was.upstream
	c.add(f.In(cmp.Or(now.at, in.at)).From(now.upstream))
}
