package mock_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"evidence/internal/finding"
	"evidence/internal/mock"
	kit "evidence/internal/testkit"
)

func TestASoundClientGetsNoFinding(t *testing.T) {
	for _, quirks := range []string{"", "whole"} {
		t.Run(quirks, func(t *testing.T) {
			t.Parallel()
			result := test(t, newMock(t, spec, definition), options(t, clientWith(t, quirks)))
			kit.Equal(t, named(result.Findings), nil)
			kit.Equal(t, result.Tally.Passed, result.Tally.Cases)
			kit.Equal(t, result.Tally.Runs < result.Tally.Cases, true)

			covered := result.Covered[0]
			kit.Equal(t, covered.Events.Sent, covered.Events.Declared)
			kit.Equal(t, covered.Fields.Declared > 10, true)
		})
	}
}

func TestAFaultIsShrunkToItsOneChange(t *testing.T) {
	for quirks, want := range map[string][]string{
		"title":        {"error client-fails block.closed/search:block.hits.title=null"},
		"usage":        {"error client-fails run.completed:run.usage=absent"},
		"tier":         {"error client-fails run.completed:run.tier=fast"},
		"cost":         {"error client-fails run.completed:run.usage.cost=0.5"},
		"ping":         {"error client-fails ping"},
		"toneless":     {"error client-fails text.piece:tone=null"},
		"comments":     {"error client-fails sent:comments"},
		"scanner":      {"error client-fails sent:long-frame"},
		"chunks":       {"error client-fails sent:odd-chunks"},
		"closed-world": {"warning client-fails later:event"},
		"exact":        {"warning client-fails run.completed:later"},
		"pair":         {"error client-fails ping with search.going"},
		"429":          {"error failure-ignored status:429"},
		"errorless":    {"error failure-ignored run.failed:run.error=null"},
		"cut":          {"error failure-ignored cut:before-the-end"},

		"whole usage":       {"error client-fails whole:usage=absent"},
		"whole first-block": {"error client-fails whole:blocks+text", "error client-fails whole:blocks+search"},
		"usage tier": {
			"error client-fails run.completed:run.tier=fast", "error client-fails run.completed:run.usage=absent",
		},
	} {
		t.Run(quirks, func(t *testing.T) {
			t.Parallel()
			o := options(t, clientWith(t, quirks))
			found := test(t, newMock(t, spec, definition), o).Findings
			kit.Equal(t, named(found), want)

			// The hint repeats it alone, and upstream's line is named.
			_, flags, _ := strings.Cut(found[0].Hint, "repeat it with --case ")
			o.Cases = strings.Split(strings.ReplaceAll(flags, "'", ""), " --case ")
			again := test(t, newMock(t, spec, definition), o)
			kit.Equal(t, named(again.Findings), want[:1])
			kit.Equal(t, found[0].Upstream.Line > 0, true)
		})
	}
}

func TestWhatBuildsOnAFailedCaseIsCountedAndNotTried(t *testing.T) {
	tally := test(t, newMock(t, spec, definition), options(t, clientWith(t, "exact"))).Tally
	kit.Equal(t, tally.Failed, 1)
	kit.Equal(t, tally.Hidden > 0, true)
	kit.Equal(t, tally.Reached(), tally.Cases)
}

func TestLostTextIsSeenOnlyIfTheClientPrintsIt(t *testing.T) {
	o := options(t, clientWith(t, "toneless"))
	o.PrintsText = false
	kit.Equal(t, named(test(t, newMock(t, spec, definition), o).Findings), nil)
}

func TestStrictMakesAnErrorOfWhatMayComeLater(t *testing.T) {
	m, err := tryMock(t, spec, definition, true)
	kit.Check(t, err)
	kit.Equal(t, named(test(t, m, options(t, clientWith(t, "closed-world"))).Findings), []string{"error client-fails later:event"})
}

func TestAClientThatFailsFromTheStartIsOneFinding(t *testing.T) {
	for _, c := range []struct{ name, command, want string }{
		{"it is not there", "./absent", "could not start the client"},
		{"it never connects", "echo all is well", "never connected (exit status 0)"},
		{"it fails", clientWith(t, "") + "; echo broken >&2; exit 4", "fails on the plainest reply (exit status 4)"},
		{"it prints nothing", clientWith(t, "") + " >/dev/null", "output lacks"},
		{"it has the wrong path", "EVIDENCE_URL=$EVIDENCE_URL/say " + clientWith(t, "") + " && exit 5", "exit status 5"},
		{"it has no such route", "EVIDENCE_URL=$EVIDENCE_URL/x?y= " + clientWith(t, ""), "never sent the surface's request"},
	} {
		t.Run(c.name, func(t *testing.T) {
			result := test(t, newMock(t, spec, definition), options(t, c.command))
			kit.Equal(t, result.Findings.Exit(), finding.ExitIncomplete)
			kit.Equal(t, len(result.Findings), 1)
			kit.Contains(t, result.Findings[0].Message, c.want)
			kit.Equal(t, result.Tally.Runs, 1)
		})
	}
}

func TestTheOutputOfAClientIsShownWithoutItsSecrets(t *testing.T) {
	t.Setenv("SERVICE_API_KEY", "first-not-a-real-key")
	t.Setenv("OTHER_API_KEY", "second-not-a-real-key")
	o := options(t, `echo "given: $SERVICE_API_KEY."; echo "withheld: $OTHER_API_KEY." >&2`)
	o.Exec.Env = []string{"SERVICE_API_KEY"}
	detail := test(t, newMock(t, spec, definition), o).Findings[0].Detail
	kit.Equal(t, detail, "given: REDACTED.\nwithheld: .")
}

func TestAFaultyRequestIsRefusedUnlessItIsAccepted(t *testing.T) {
	m := newMock(t, spec, definition)
	found := test(t, m, options(t, clientWith(t, "typo"))).Findings
	kit.Equal(t, kit.Rules(found), "request-invalid streem; warning check-incomplete")

	m.Accepts = func(f finding.Finding) bool { return f.Wire == "streem" }
	result := test(t, m, options(t, clientWith(t, "typo")))
	kit.Equal(t, kit.Rules(result.Findings), "request-invalid streem")
	kit.Equal(t, result.Tally.Passed, result.Tally.Cases)
}

func TestARetryHidesNothing(t *testing.T) {
	twice := clientWith(t, "usage") + " || " + clientWith(t, "usage")
	found := test(t, newMock(t, spec, definition), options(t, twice)).Findings
	kit.Equal(t, named(found), []string{"error client-fails run.completed:run.usage=absent"})
}

func TestAFailureThatDoesNotComeAgainIsNoPassAndNoError(t *testing.T) {
	o := options(t, clientWith(t, "")+` && echo >>runs && test $(wc -l <runs) -ne 2`)
	o.Cases = []string{"ping"}
	kit.Equal(t, named(test(t, newMock(t, spec, definition), o).Findings), []string{"warning check-partial ping"})
}

func TestThePlainReplyMayBeAmongCasesThatFailTogether(t *testing.T) {
	// The second run and the fifth have both cases. Those between have one each.
	o := options(t, clientWith(t, "")+` && echo >>runs && test $(($(wc -l <runs) % 3)) -ne 2`)
	o.Cases = []string{"plain", "ping"}
	found := test(t, newMock(t, spec, definition), o).Findings
	kit.Equal(t, named(found), []string{"error client-fails ping with plain"})
}

func TestTextThatIsLostOnlyOnceIsSaidToBe(t *testing.T) {
	o := options(t, clientWith(t, "")+` >text && echo >>runs && { test $(wc -l <runs) -eq 2 || cat text; }`)
	o.Cases = []string{"ping"}
	o.PrintsText = true
	found := test(t, newMock(t, spec, definition), o).Findings
	kit.Equal(t, named(found), []string{"warning check-partial ping"})
	kit.Contains(t, found[0].Message, "lost text once")
}

func TestAClientThatStopsAskingPassesNoFailureCase(t *testing.T) {
	o := options(t, "test ! -e ran && touch ran && "+clientWith(t, ""))
	o.Cases = []string{"status:500"}
	result := test(t, newMock(t, spec, definition), o)
	kit.Equal(t, result.Findings.Exit(), finding.ExitIncomplete)
	kit.Equal(t, result.Tally.Passed, 0)
}

func TestAnEventInNoSpanMayFailForItsOrder(t *testing.T) {
	o := options(t, clientWith(t, ""))
	o.Cases = []string{"search.going"}
	noSearch, _, _ := strings.Cut(definition, "      search:")
	kit.Equal(t, named(test(t, newMock(t, spec, noSearch), o).Findings), []string{"warning check-partial search.going"})
}

// holdsOpen starts a child that keeps a named pipe open, and waits for ever.
const holdsOpen = "sleep 600 >held & sleep 600"

// waitForChild returns once the client's child has started, with a function that returns once that has ended.
func waitForChild(t *testing.T, o mock.Options) (waitForEnd func()) {
	pipe, err := os.Open(filepath.Join(o.Exec.Dir, "held"))
	kit.Check(t, err)
	return func() {
		_, _ = pipe.Read(make([]byte, 1)) // it ends when the last writer does
		kit.Check(t, pipe.Close())
	}
}

func withPipe(t *testing.T, command string) mock.Options {
	o := options(t, command)
	kit.Program(t, "mkfifo")
	o.Exec.Command = "mkfifo held"
	test(t, newMock(t, spec, definition), o)
	o.Exec.Command = command
	return o
}

func TestTheTimeLimitEndsTheWholeProcessGroup(t *testing.T) {
	o := withPipe(t, holdsOpen)
	o.Exec.Timeout = 2 * time.Second
	m := newMock(t, spec, definition)
	done := make(chan mock.Result)
	go func() { done <- test(t, m, o) }()
	waitForChild(t, o)()
	kit.Contains(t, (<-done).Findings[0].Message, "it was stopped after 2s")
}

func TestAnInterruptedTestIsNoPass(t *testing.T) {
	o := withPipe(t, holdsOpen)
	m := newMock(t, spec, definition)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	done := make(chan mock.Result)
	go func() {
		result, _ := m.Test(ctx, o)
		done <- result
	}()
	waitForEnd := waitForChild(t, o)
	interrupt()
	waitForEnd()
	kit.Equal(t, (<-done).Findings.Exit(), finding.ExitIncomplete)
}

func TestRunsGoSideBySide(t *testing.T) {
	// Each run after the first waits until two have begun, so one at a time would never end.
	const meets = `echo >>runs; test $(wc -l <runs) -eq 1 || until test $(wc -l <runs) -gt 2; do sleep 0.01; done; `
	o := options(t, meets+clientWith(t, ""))
	o.Jobs = 2
	var runs []string
	o.Progress = func(tally mock.Tally) { runs = append(runs, strconv.Itoa(tally.Runs)) }
	result := test(t, newMock(t, spec, definition), o)
	kit.Equal(t, named(result.Findings), nil)
	kit.Equal(t, len(slices.Compact(runs)), result.Tally.Runs)
}

func TestCasesAreTheSameOnEveryRun(t *testing.T) {
	kit.Equal(t, caseNames(newMock(t, spec, definition)), caseNames(newMock(t, spec, definition)))
}

func caseNames(m *mock.Mock) (names []string) {
	for _, c := range m.Cases() {
		names = append(names, c.Name)
	}
	return names
}

func TestANameThatIsNoCaseIsRefused(t *testing.T) {
	for want, names := range map[string][]string{
		`there is no case "pong"`:  {"pong"},
		"one reply cannot be both": {"status:400", "ping"},
	} {
		o := options(t, "true")
		o.Cases = names
		_, err := newMock(t, spec, definition).Test(t.Context(), o)
		kit.Equal(t, finding.Is(err, finding.InputInvalid), true)
		kit.Contains(t, err.Error(), want)
	}
}

func TestARequestThatOnlyACaseLeadsToNamesThatCase(t *testing.T) {
	kit.Program(t, "curl")
	o := options(t, `say() { curl -sf -d "$1" $EVIDENCE_URL/say; }; r=$(say '{"prompt":"","stream":true}') && `+
		`case "$r" in *ping*) say '{"prompt":5}';; esac`)
	o.PrintsText = false
	o.Cases = []string{"ping"}
	found := test(t, newMock(t, spec, definition), o).Findings
	kit.Equal(t, kit.Rules(found), "request-invalid prompt")
	kit.Equal(t, found[0].Hint, "repeat it with --case ping")
}
