package impact

import (
	"slices"

	"evidence/internal/code"
	"evidence/internal/finding"
	"evidence/internal/mapgen"
	"evidence/internal/shape"
)

// codeOf finds the check of a surface's types. It is nil if the surface names none.
func codeOf(results []*code.Result, surface *mapgen.Surface) *code.Result {
	if i := slices.IndexFunc(results, func(r *code.Result) bool { return r.Surface == surface }); i >= 0 {
		return results[i]
	}
	return nil
}

// changedCode reports the faults in the user's types that the new revision brings about. Those
// that were there before are for verify to report, or for the baseline to accept.
func (s *surface) changedCode() []candidate {
	if s.newCode == nil {
		return nil
	}
	before := map[code.ID]*code.Fault{}
	for _, fault := range s.oldCode.Faults {
		before[fault.ID()] = fault
	}

	var findings finding.List
	for _, fault := range s.newCode.Faults {
		f, isNews := s.asChange(fault, before[fault.ID()])
		if isNews {
			findings = append(findings, f)
		}
	}

	if !s.newCode.Complete {
		unjudged := finding.New(finding.CheckPartial, "the bump was not judged by all of the types under code")
		unjudged.Adapter = s.bump.After.Definition.Name
		unjudged.Surface = s.after.Name
		findings = append(findings, unjudged.In(s.after.At))
	}

	var candidates []candidate
	for _, f := range code.Fold(findings, s.newCode) {
		candidates = append(candidates, candidate{Finding: f})
	}
	return candidates
}

// asChange words a fault as a change, given the same fault at the old revision, which may be
// nil. It reports false if the bump has nothing to do with it.
func (s *surface) asChange(fault, old *code.Fault) (finding.Finding, bool) {
	f := fault.Finding
	switch {
	case f.Rule == finding.CheckPartial:
		// A change behind a part that cannot be judged would go unseen.
		return f, old == nil || s.changesBelow(fault)
	case fault.StopsCheck():
		return f, true
	case old != nil && !fault.IsWorseThan(old):
		return f, false
	}

	f.Cause = f.Rule
	f.Rule = finding.ChangeNotable
	lost, wasDeclared := s.oldDeclaration(fault)
	switch {
	case f.Cause == finding.ExceptionStale:
		f.Severity = finding.Warning
	case f.Severity == finding.Error, f.Cause == finding.FieldAbsent && wasDeclared:
		f.Rule = finding.ChangeBreaking
		f.Severity = finding.Error
	}
	f.Was = lost
	if old != nil && fault.HasSpreadSince(old) {
		f.Hint = "it did so before, but now at more places on the wire; " + f.Hint
	}

	if cause, ok := s.causeOfFault(fault, lost); ok {
		s.explained[cause.id()] = true
		f.Was = cause.was
		if cause.hint != "" {
			f.Hint = cause.hint
			f.Upstream = cause.now
		}
	}
	return f, true
}

// oldDeclaration finds where the old revision declares the field that a fault is about.
func (s *surface) oldDeclaration(fault *code.Fault) (shape.Place, bool) {
	for _, field := range s.oldCode.Fields {
		if field.At == fault.At && field.Path.String() == fault.Wire && len(field.Upstream) > 0 {
			return field.Upstream[0], true
		}
	}
	return shape.Place{}, false
}

// causeOfFault finds the change behind a fault: one to the line that it cites, or to the field that it relied on.
func (s *surface) causeOfFault(fault *code.Fault, reliedOn shape.Place) (change, bool) {
	for _, c := range s.changes.all {
		isOnItsLine := c.now == fault.Upstream && c.path.String() == fault.Wire
		isOfItsField := c.was == reliedOn && reliedOn.File != ""
		if isOnItsLine || isOfItsField {
			return c, true
		}
	}
	return change{}, false
}

// changesBelow reports whether anything has changed at or below the place on the wire that a fault is about.
func (s *surface) changesBelow(fault *code.Fault) bool {
	return slices.ContainsFunc(s.changes.all, func(c change) bool {
		return c.inRequest == fault.Side.Request && shape.HasPrefix(c.path, fault.Path)
	})
}
