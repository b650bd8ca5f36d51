package baseline_test

import (
	"testing"

	"evidence/internal/baseline"
	"evidence/internal/finding"
	kit "evidence/internal/testkit"
)

var (
	code    = baseline.Scope{Adapter: "parrot", Surface: "say", Kind: baseline.Code}
	capture = baseline.Scope{Adapter: "parrot", Surface: "say", Kind: baseline.Capture, File: "a.sse"}
)

func found(rule finding.Rule, subject string, count int) finding.Finding {
	f := finding.New(rule, "it is wrong")
	f.Subject = subject
	f.Count = count
	return f
}

// accepting gives the file that accepts the findings, as it reads after it was saved.
func accepting(t *testing.T, scope baseline.Scope, findings ...finding.Finding) baseline.File {
	t.Helper()
	run := baseline.NewRun(baseline.File{}, baseline.Accepting)
	run.Accept(scope, findings)
	file, err := baseline.Parse("b.json", run.Update().File.Bytes())
	kit.Check(t, err)
	return file
}

func TestANewFindingIsNotHidden(t *testing.T) {
	old := found(finding.FrameInvalid, "text", 2).Rated(finding.Warning)
	file := accepting(t, capture, old)
	otherFile := capture
	otherFile.File = "b.sse"
	otherSurface := capture
	otherSurface.Surface = "sing"

	for _, c := range []struct {
		name     string
		scope    baseline.Scope
		finding  finding.Finding
		accepted bool
	}{
		{"the same on another line", capture, old.In(finding.Place{File: "a.sse", Line: 9}), true},
		{"the same under --strict", capture, old.Raised(), true},
		{"it has become an error", capture, old.Rated(finding.Error), false},
		{"once more", capture, found(finding.FrameInvalid, "text", 3).Rated(finding.Warning), false},
		{"another subject", capture, found(finding.FrameInvalid, "pitch", 2).Rated(finding.Warning), false},
		{"another rule", capture, found(finding.FrameUnknown, "text", 2), false},
		{"another file", otherFile, old, false},
		{"another surface", otherSurface, old, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := baseline.NewRun(file, baseline.Checking).Accept(c.scope, finding.List{c.finding})[0]
			kit.Equal(t, got.Accepted, c.accepted)
			kit.Equal(t, got.Severity == finding.Note, c.accepted)
		})
	}
}

func TestSomeFindingsAreNeverAccepted(t *testing.T) {
	for _, f := range []finding.Finding{
		found(finding.FieldAbsent, "", 0),
		found(finding.CheckPartial, "text", 0),
		found(finding.CheckIncomplete, "text", 0),
		found(finding.InputInvalid, "text", 0),
		found(finding.MapDrift, "text", 0),
	} {
		run := baseline.NewRun(baseline.File{}, baseline.Accepting)
		kit.Equal(t, run.Accept(code, finding.List{f})[0], f)
		kit.Equal(t, run.Update().IsEmpty(), true)
	}
}

func TestAnEntryIsStaleOnlyIfItsCheckRan(t *testing.T) {
	old := found(finding.FieldAbsent, "a subject that is not UTF-8: \xff", 5)
	file := accepting(t, code, old)
	checks := func(scope baseline.Scope, findings ...finding.Finding) func(*baseline.Run) {
		return func(run *baseline.Run) { run.Accept(scope, findings) }
	}
	retires := func(run *baseline.Run) { run.Retire(func(baseline.Scope) string { return "it is gone" }) }

	for _, c := range []struct {
		name string
		do   func(*baseline.Run)
		want baseline.State
	}{
		{"it occurs, and this rule is not counted", checks(code, found(old.Rule, old.Subject, 1)), baseline.Occurs},
		{"it is mended", checks(code), baseline.Stale},
		{"its check is gone", retires, baseline.Stale},
		{"another check ran", checks(capture), baseline.Unchecked},
		{"its check could not run", checks(code, found(finding.CheckIncomplete, "", 0)), baseline.Unchecked},
		{"its check met an error", checks(code, found(finding.RootAbsent, "", 0)), baseline.Unchecked},
	} {
		t.Run(c.name, func(t *testing.T) {
			run := baseline.NewRun(file, baseline.Checking)
			c.do(run)
			kit.Equal(t, run.StateOf(file.Entries[0]), c.want)
			kit.Equal(t, len(run.Stale()) == 1, c.want == baseline.Stale)
			kit.Equal(t, len(run.Update().File.Entries) == 0, c.want == baseline.Stale)
		})
	}
}

func TestAFaultInCodeThatSpreadsIsNew(t *testing.T) {
	refused := found(finding.CodeTooStrict, "text", 2)
	absent := found(finding.FieldAbsent, "cost", 0)
	file := accepting(t, code, refused, absent)
	for _, c := range []struct {
		name     string
		findings finding.List
		accepted bool
	}{
		{"as it was", finding.List{refused, absent}, true},
		{"a decoder refuses it at one more place", finding.List{found(finding.CodeTooStrict, "text", 3)}, false},
		{"a second type has it", finding.List{absent, absent}, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			kit.Equal(t, baseline.NewRun(file, baseline.Checking).Accept(code, c.findings)[0].Accepted, c.accepted)
		})
	}
}

func TestPruningLowersACountAndNeverRaisesIt(t *testing.T) {
	file := accepting(t, capture, found(finding.FrameInvalid, "text", 2))
	for count, want := range map[int]int{1: 1, 2: 2, 3: 2} {
		run := baseline.NewRun(file, baseline.Checking)
		run.Accept(capture, finding.List{found(finding.FrameInvalid, "text", count)})
		kit.Equal(t, run.Update().File.Entries[0].Count, want)
	}
}
