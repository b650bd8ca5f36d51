package conform_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/iotest"

	"evidence/internal/conform"
	"evidence/internal/finding"
	kit "evidence/internal/testkit"
)

const spec = `
$defs:
  Request: {properties: {model: {type: string}}}
  Event:
    oneOf:
      - required: [type, text]
        properties:
          type: {const: word}
          run: {type: string}
          n: {type: integer}
          text: {type: string}
          pitch: {type: integer, maximum: 9}
          marks: {type: array, items: {type: string}}
          counts: {type: object, additionalProperties: {type: integer}}
      - required: [type]
        additionalProperties: false
        properties:
          type: {const: ping}
          text: {type: string}
          pitch: {type: integer, maximum: 9}
      - required: [type]
        properties:
          type: {const: call}
          args: {properties: {depth: {type: integer}}}
          tool:
            oneOf:
              - {required: [kind], properties: {kind: {const: shell}, name: {type: string}}}
              - {required: [kind], properties: {kind: {const: web}, name: {type: string}}}
      - required: [type]
        properties:
          type: {const: done}
          reason: {enum: [stop, cut]}
          usage: {type: object, properties: {total: {type: integer}}}
`

const definition = `
allow_unproven: true
surfaces:
  say:
    stream: jsonl
    event_schema: Event
    run_id: run
    sequence: n
    events:
      output_delta: {when: {type: word}, fields: {text: text}}
      tool_call: {when: {type: call}, fields: {name: tool.name, arguments: args}}
      completed: {when: {type: done}, fields: {finish_reason: reason}}
`

const (
	word = `{"type": "word", "text": "hi"}`
	done = `{"type": "done"}`
)

func newChecker(t *testing.T, definition string) *conform.Checker {
	t.Helper()
	result := kit.Judge(t, kit.Files{"s.yaml": spec}, definition)
	if !result.Findings.Holds() {
		t.Fatal(result.Findings.Err())
	}
	checker, err := conform.New(result, result.Surfaces[0])
	kit.Check(t, err)
	return checker
}

// check runs a checker on a file with one frame a line.
func check(checker *conform.Checker, frames ...string) finding.List {
	found, _ := checker.Check("reply.jsonl", strings.NewReader(strings.Join(frames, "\n")+"\n"))
	return found
}

// only returns the finding of a list that must have just one.
func only(t *testing.T, found finding.List) finding.Finding {
	t.Helper()
	if len(found) != 1 {
		t.Fatalf("want one finding, got %d:\n%v", len(found), found.Err())
	}
	return found[0]
}

func TestSeverityDependsOnWhatTheAdapterUses(t *testing.T) {
	for _, c := range []struct {
		name, frame string
		want        string // as kit.Rules writes it, which leaves out "error"
	}{
		{"a frame that fits", word, ""},
		{"a bound field is missing", `{"type": "word"}`, "frame-invalid text"},
		{"a bound field is mistyped", `{"type": "word", "text": 1}`, "frame-invalid text"},
		{"a bound field is outside its enum", `{"type": "done", "reason": "full"}`, "frame-invalid reason"},
		// Neither variant of tool names a type, so by the letter a number fits both. That is the note.
		{"a bound field's parent is mistyped", `{"type": "call", "tool": 1}`, "note frame-invalid tool; frame-invalid tool"},
		{"inside a bound field", `{"type": "call", "args": {"depth": "a"}}`, "frame-invalid args.depth"},
		{"a bound field's variant is unknown", `{"type": "call", "tool": {"kind": "x"}}`, "frame-invalid tool.kind"},
		{"the run id is mistyped", `{"type": "word", "text": "a", "run": 1}`, "frame-invalid run"},
		{"the sequence number is mistyped", `{"type": "word", "text": "a", "n": "1"}`, "frame-invalid n"},
		{"the tag that a when tests is missing", `{"text": "a"}`, "frame-invalid type"},
		{"an unbound field is mistyped", `{"type": "word", "text": "a", "pitch": "a"}`, "warning frame-invalid pitch"},
		{"an unbound field is past its limit", `{"type": "ping", "pitch": 10}`, "warning frame-invalid pitch"},
		{"a bound path in an unbound event", `{"type": "ping", "text": 1}`, "warning frame-invalid text"},
		{"a forbidden key", `{"type": "ping", "extra": 1}`, "warning frame-invalid extra"},
		{"an undeclared key", `{"type": "word", "text": "a", "extra": 1}`, "note frame-invalid"},
		{"an unknown event", `{"type": "image", "text": 1}`, "warning frame-unknown type"},
	} {
		t.Run(c.name, func(t *testing.T) {
			kit.Equal(t, kit.Rules(check(newChecker(t, definition), c.frame, done)), c.want)
		})
	}
}

func TestATestForPresenceCopesWithNull(t *testing.T) {
	const usage = "      usage: {when: {type: done, usage: {present: true}}, fields: {input_tokens: usage.total}}"
	checker := newChecker(t, definition+usage)

	kit.Equal(t, kit.Rules(check(checker, `{"type": "done", "usage": null}`)), "warning frame-invalid usage")
	kit.Equal(t, kit.Rules(check(checker, `{"type": "done", "usage": 1}`)), "frame-invalid usage")
}

func TestStrictRaisesWarningsButNotNotes(t *testing.T) {
	checker := newChecker(t, definition)
	checker.Strict = true

	found := check(checker, `{"type": "word", "text": "a", "pitch": 10, "extra": 1}`, `{"type": "image"}`, done)
	kit.Equal(t, kit.Rules(found), "frame-invalid pitch; frame-unknown type; note frame-invalid")
}

func TestAFindingNamesBothLinesAndTheEvent(t *testing.T) {
	found := check(newChecker(t, definition), word, `{"type": "word", "text": 1}`, done)

	kit.Equal(t, found, finding.List{{
		Rule:     finding.FrameInvalid,
		Severity: finding.Error,
		Adapter:  "up",
		Surface:  "say",
		Wire:     "text",
		Message:  "text is integer, and upstream says string",
		Hint:     "the adapter uses it; first met in type=word",
		At:       finding.Place{File: "reply.jsonl", Line: 2},
		Upstream: finding.Place{Pin: "up", File: "s.yaml", Line: 11},
		Subject:  "type=word: text is integer",
		Count:    1,
	}})
}

func TestGrouping(t *testing.T) {
	type group struct {
		wire, hint  string
		line, count int
	}
	for _, c := range []struct {
		name   string
		frames []string
		want   []group
	}{
		{
			name:   "one departure in several events keeps the first one's line and event",
			frames: []string{word, `{"type": "ping", "pitch": 10}`, `{"type": "word", "text": "a", "pitch": 11}`},
			want:   []group{{wire: "pitch", hint: "first met in type=ping", line: 2, count: 2}},
		},
		{
			name:   "the elements of an array",
			frames: []string{`{"type": "word", "text": "a", "marks": [1, "b", 2, 3]}`},
			want:   []group{{wire: "marks.*", hint: "first met in type=word", line: 1, count: 3}},
		},
		{
			name:   "two departures at one path stay apart",
			frames: []string{`{"type": "ping", "pitch": 10}`, `{"type": "ping", "pitch": "a"}`},
			want: []group{
				{wire: "pitch", hint: "first met in type=ping", line: 1, count: 1},
				{wire: "pitch", hint: "first met in type=ping", line: 2, count: 1},
			},
		},
		{
			name:   "unknown events group by their tag",
			frames: []string{`{"type": "image"}`, `{"type": "video"}`, `{"type": "image"}`},
			want:   []group{{wire: "type", line: 1, count: 2}, {wire: "type", line: 2, count: 1}},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			var got []group
			for _, f := range check(newChecker(t, definition), append(c.frames, done)...) {
				got = append(got, group{wire: f.Wire, hint: f.Hint, line: f.At.Line, count: f.Count})
			}
			kit.Equal(t, got, c.want)
		})
	}
}

func TestUndeclaredFieldsMakeOneNote(t *testing.T) {
	found := check(newChecker(t, definition),
		`{"type": "word", "text": "a", "zeta": 1}`,
		`{"type": "done", "zeta": 2, "usage": {"cached": 1}}`)

	const want = "frames hold fields that upstream allows and does not declare: usage.cached, zeta"
	kit.Equal(t, only(t, found).Message, want)
}

func TestTheGroupsOfAStreamAreBounded(t *testing.T) {
	const limit = 1000
	var frames []string
	for i := range limit + 5 {
		frames = append(frames, fmt.Sprintf(`{"type": "word", "text": "a", "counts": {"k%d": "x"}}`, i))
	}
	frames = append(frames, `{"type": "word"}`, done)

	found := check(newChecker(t, definition), frames...)
	if len(found) != limit+2 {
		t.Fatalf("got %d findings", len(found))
	}
	kit.Equal(t, found[limit].Message, "there are more kinds of departure than are listed")
	kit.Equal(t, found[limit].Count, 5)
	// An error past the limit must still fail the check.
	kit.Equal(t, kit.Rules(found[limit:]), "warning frame-invalid; frame-invalid")
}

func TestTheRulesOfARun(t *testing.T) {
	numbered := func(n int) string { return fmt.Sprintf(`{"type": "word", "text": "a", "n": %d}`, n) }
	ofRun := func(id string) string { return fmt.Sprintf(`{"type": "word", "text": "a", "run": %q}`, id) }
	for _, c := range []struct {
		name   string
		frames []string
		rule   finding.Rule
		code   string
		line   int
	}{
		{"no frames", nil, finding.StreamTruncated, "", 0},
		{"no terminal event", []string{word, word}, finding.StreamTruncated, "STREAM_TRUNCATED", 2},
		{"an event after the end", []string{done, word}, finding.FrameInvalid, "EVENT_AFTER_TERMINAL", 2},
		{"a gap", []string{numbered(1), numbered(3), done}, finding.FrameInvalid, "SEQUENCE_GAP", 2},
		{"another run", []string{ofRun("a"), ofRun("b"), done}, finding.FrameInvalid, "FOREIGN_RUN_ID", 2},
		{"a line that is not JSON", []string{word, "oops", done}, finding.FrameInvalid, "INVALID_REQUEST", 2},
		{
			name:   "only the first fault counts",
			frames: []string{numbered(1), numbered(3), numbered(7)},
			rule:   finding.FrameInvalid,
			code:   "SEQUENCE_GAP",
			line:   2,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := only(t, check(newChecker(t, definition), c.frames...))
			kit.Equal(t, f.Rule, c.rule)
			kit.Equal(t, f.Code, c.code)
			kit.Equal(t, f.At.Line, c.line)
			kit.Equal(t, f.Count, 1)
		})
	}
}

func TestAStreamNeedsNoEndIfTheMapBindsNone(t *testing.T) {
	checker := newChecker(t, "surfaces: {say: {stream: jsonl, event_schema: Event}}")
	kit.Equal(t, kit.Rules(check(checker, word)), "")
}

func TestAFileThatCannotBeRead(t *testing.T) {
	found, frames := newChecker(t, definition).Check("reply.jsonl", iotest.ErrReader(errors.New("bad disk")))

	kit.Equal(t, frames.Frames, 0)
	kit.Equal(t, only(t, found).Rule, finding.InputInvalid)
	kit.Equal(t, only(t, found).Message, "it cannot be read: bad disk")
}

func TestExercisedBindingsAddUpOverStreams(t *testing.T) {
	checker := newChecker(t, definition)
	exercised := func() map[string]bool {
		types := map[string]bool{}
		for binding := range checker.Coverage {
			types[binding.Type] = true
		}
		return types
	}

	_, frames := checker.Check("first.jsonl", strings.NewReader(word+"\n"+word+"\n"))
	kit.Equal(t, frames.Frames, 2)
	kit.Equal(t, exercised(), map[string]bool{"output_delta": true})

	check(checker, done)
	kit.Equal(t, exercised(), map[string]bool{"output_delta": true, "completed": true})
}

func TestASurfaceWithNoFramesCannotBeChecked(t *testing.T) {
	result := kit.Judge(t, kit.Files{"s.yaml": spec}, "surfaces: {say: {request_schema: Request}}")

	_, err := conform.New(result, result.Surfaces[0])
	if !finding.Is(err, finding.InputInvalid) {
		t.Fatalf("got %v", err)
	}
	kit.Contains(t, err.Error(), "the surface say has no frames")
}
