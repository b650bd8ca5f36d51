package conform_test

import (
	"slices"
	"strings"
	"testing"

	"evidence/internal/conform"
	kit "evidence/internal/testkit"
)

// subjects is what a baseline would hold for a stream.
func subjects(t *testing.T, frames ...string) string {
	t.Helper()
	checker := newChecker(t, definition)
	checker.Thorough = true
	var all []string
	for _, f := range check(checker, frames...) {
		if f.Subject != "" {
			all = append(all, f.Subject)
		}
	}
	slices.Sort(all)
	return strings.Join(all, "\n")
}

func TestASubjectTellsFaultsApart(t *testing.T) {
	seen := map[string]string{}
	for _, frame := range []string{
		`{"type": "word"}`,
		`{"type": "word", "text": 1}`,
		`{"type": "word", "text": null}`,
		`{"type": "word", "text": "a", "pitch": 10}`,
		`{"type": "ping", "pitch": 10}`,
		`{"type": "done", "reason": "secret"}`,
		`{"type": "done", "reason": "secret too"}`,
		`{"type": "secret"}`,
		`{"type": "secret too"}`,
		`{"type": "ping", "secret-0123456789": 1}`,
		`secret`,
		`secret too`,
	} {
		subject := subjects(t, frame, done)
		if subject == "" || strings.Contains(subject, "secret") || seen[subject] != "" {
			t.Errorf("%s has the subject %q, like %q", frame, subject, seen[subject])
		}
		seen[subject] = frame

		if moved := subjects(t, word, word, frame, done); moved != subject {
			t.Errorf("%q becomes %q when its frame moves", subject, moved)
		}
	}
}

func TestAnAcceptedFaultHidesNoLaterOne(t *testing.T) {
	const first = `{"type": "word", "text": 1, "run": "a", "n": 1}`
	const sound = "type=word: text is integer"
	for _, c := range []struct {
		name   string
		frames []string
		want   string
	}{
		{"none", []string{first, `{"type": "done", "run": "a", "n": 2}`}, sound},
		{"no end", []string{first}, "there is no terminal event\n" + sound},
		{"a gap", []string{first, `{"type": "done", "n": 3}`}, "type=done: SEQUENCE_GAP\n" + sound},
		{"another run", []string{first, `{"type": "done", "run": "b"}`}, "type=done: FOREIGN_RUN_ID\n" + sound},
		{"a straggler", []string{first, done, word}, "type=word: EVENT_AFTER_TERMINAL\n" + sound},
		{"an end that is itself wrong", []string{`{"type": "done", "reason": 1}`}, "type=done: reason is integer"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := subjects(t, c.frames...); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestAfterAFaultARunsIDIsStillReadWhereItsBindingHasIt(t *testing.T) {
	result := judgeRelay(t, onSocket+"run_id: run, events: {"+words+"completed: {when: {type: end}, run_id: room}}")
	const first = `{"type": "word", "text": 1, "run": "a"}`
	for _, c := range []struct {
		name, last string
		isForeign  bool
	}{
		{"another run's", `{"type": "end", "room": "b"}`, true},
		{"its own, beside some other id", `{"type": "end", "room": "a", "run": "b"}`, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			checker, err := conform.New(result, result.Surfaces[0])
			kit.Check(t, err)
			checker.Thorough = true
			found := check(checker, first, c.last)
			kit.Equal(t, strings.Contains(found.Err().Error(), "FOREIGN_RUN_ID"), c.isForeign)
		})
	}
}

func TestAfterAFaultABindingIsStillKeptFromFiring(t *testing.T) {
	const (
		events = "events: {started: {when: {type: ack}, once: true}, output_delta: [" +
			"{when: {type: word}, fields: {text: text}}, " +
			"{when: {type: result}, unless: output_delta, fields: {text: text}}], " + ends + "}"
		ack   = `{"type": "ack"}`
		whole = `{"type": "result", "text": "a"}`
		end   = `{"type": "end"}`
	)
	result := judgeRelay(t, onSocket+"sequence: in, "+events)
	for _, c := range []struct {
		name          string
		before, after string
		isTooLate     bool
	}{
		{"once, again", ack, ack, false},
		{"once, for the first time", word, ack, true},
		{"unless, after the other", word, whole, false},
		{"unless, alone", ack, whole, true},
		{"unless, after an empty text", `{"type": "word", "text": ""}`, whole, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			checker, err := conform.New(result, result.Surfaces[0])
			kit.Check(t, err)
			checker.Thorough = true
			found := check(checker, `{"type": "call", "in": 1}`, `{"type": "call", "in": 3}`, c.before, end, c.after)
			kit.Contains(t, found.Err().Error(), "SEQUENCE_GAP")
			kit.Equal(t, strings.Contains(found.Err().Error(), "EVENT_AFTER_TERMINAL"), c.isTooLate)
		})
	}
}
