package suite_test

import (
	"strings"
	"testing"
	"time"

	"evidence/internal/doc"
	"evidence/internal/subprocess"
	"evidence/internal/suite"
	kit "evidence/internal/testkit"
)

const taggedSpec = `
$defs:
  Frame:
    oneOf:
      - required: [type]
        properties: {type: {enum: [text, aside]}, text: {type: [string, "null"]}}
      - required: [type, reason]
        properties:
          type: {const: end}
          reason: {enum: [stop, length, filter]}
          usage: {type: [object, "null"], properties: {tokens: {type: integer}}}
`

const taggedClient = `
surfaces:
  s:
    event_schema: Frame
    events:
      output_delta: {when: {type: [text, aside]}, fields: {text: text}}
      usage: {fields: {output_tokens: usage.tokens}}
      completed: {when: {type: end}, fields: {finish_reason: reason}}
`

// endsOn runs the suite on an adapter that is sound, but ends at any question that has some text in it.
func endsOn(t *testing.T, text string) (suite.Tally, string) {
	f := build(t, taggedSpec, taggedClient)
	files := kit.Files{"poison": text}
	for id, c := range f.Cases {
		var reply strings.Builder
		question := doc.Compact(map[string]any{"id": id, "op": c.Op, "input": c.Input})
		kit.Check(t, suite.Serve(f.codec, strings.NewReader(question), &reply))
		files[doc.Compact(id)] = reply.String()
	}
	dir := t.TempDir()
	kit.Write(t, dir, files)

	kit.Program(t, "sh")
	const adapter = `poison=$(cat poison); while read -r line; do
		case $line in *"$poison"*) printf 'TypeError: no\n    at main\n' >&2; exit 1;; esac
		id=${line#*:}; cat "${id%%,*}"
	done`
	tally, found := f.Run(t.Context(), subprocess.Exec{Command: adapter, Dir: dir, Timeout: time.Minute})
	kit.Equal(t, tally.Reached(), len(f.Cases))
	if len(found) == 0 {
		return tally, ""
	}
	return tally, found.Err().Error()
}

func TestAnAdapterThatThrowsFailsJustThatCase(t *testing.T) {
	for poison, name := range map[string]string{
		`"reason":"filter"`:      "event completed with reason filter",
		`"type":"aside"`:         "event output_delta with type aside",
		`"type":"x_added_later"`: "a frame with an unknown type is skipped",
		`"x_added_later":`:       "a frame with an unknown key is read all the same",
		`"text":null`:            "event output_delta with text null",
		`[{"type":"text"}`:       "event output_delta without text",
		`"usage":null`:           "event usage with usage null",
		`"usage":{}`:             "event usage without usage.tokens",
	} {
		t.Run(name, func(t *testing.T) {
			tally, failures := endsOn(t, poison)
			kit.Equal(t, tally.Failed, 1)
			kit.Contains(t, failures, name+": the adapter ended (exit status 1) with no answer: TypeError: no")
		})
	}

	tally, _ := endsOn(t, "in no question")
	kit.Equal(t, tally.Failed, 0)
}

func TestAnAdapterMayPutADefaultWhereAValueIsMissing(t *testing.T) {
	f := build(t, taggedSpec, taggedClient)
	_, failures := f.runWith(t, quirk{reply: edit{`"type":"output_delta","payload":{}`, `"type":"output_delta","payload":{"text":""}`}})
	kit.Equal(t, failures, "")

	_, failures = f.runWith(t, quirk{reply: edit{`"type":"output_delta","payload":{}`, `"type":"output_delta","payload":{"text":"None"}`}})
	kit.Contains(t, failures, "event output_delta without text: got")
}

func TestValuesThatFailAlikeAreOneFinding(t *testing.T) {
	tally, failures := build(t, taggedSpec, taggedClient).runWith(t, quirk{reply: edit{`"sequence":0`, `"sequence":"0"`}})
	kit.Lacks(t, failures, "with reason length")
	kit.Equal(t, tally.Failed > strings.Count(failures, "\n"), true)
}
