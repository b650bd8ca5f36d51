//go:build cgo

package main

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"evidence/internal/finding"
	"evidence/internal/report"
	kit "evidence/internal/testkit"
)

// An SDK in the style of many: its types have no routes, and its events have tags inside tags.
const lyreTypes = `
export interface SongParams {
  model: string;
  prompt: string;
  stream?: boolean;
  /** The maximum number of tokens to generate. */
  length?: number;
  /** @deprecated */
  temperature?: number;
  cover?: { format: string };
}
export type SongStreamEvent =
  | { type: "song_delta"; delta: { type: "text_delta"; text: string } | { type: "thought_delta"; text: string } }
  | { type: "chorus_delta"; chorus: { text: string } }
  | { type: "run_finished"; stop_reason: "end" | "cancelled"; usage?: { input_tokens: number; output_tokens: number } };
export interface Unrelated { id: string }
`

const lyreClient = "export const sing = (body) => client.post('/v2/songs', { body });\n"

const draftFile = "research/adapters/lyre.yaml"

func withPinned(t *testing.T, files kit.Files) *world {
	w := newWorld(t)
	w.upstream.Commit(files)
	args := []string{"pin", "lyre", w.url}
	for name := range files {
		args = append(args, name)
	}
	w.Run(0, args...)
	return w
}

func lyre(t *testing.T) *world {
	return withPinned(t, kit.Files{"sdk.d.ts": lyreTypes, "sdk.js": lyreClient})
}

// liveLines is a draft without its comments and its indentation, which must generate with no finding.
func liveLines(w *world) string {
	kit.Equal(w.T, len(w.Findings(0, "generate")), 0)
	var lines []string
	for line := range strings.Lines(w.Read(draftFile)) {
		if live, _, _ := strings.Cut(line, "# "); strings.TrimSpace(live) != "" {
			lines = append(lines, strings.TrimSpace(live))
		}
	}
	return strings.Join(lines, "\n") + "\n"
}

func hasLines(t testing.TB, text string, wanted ...string) {
	t.Helper()
	for _, line := range wanted {
		if !strings.Contains(text, line+"\n") {
			t.Errorf("no line %q in\n%s", line, text)
		}
	}
}

func TestADraftOfARequestTypeFindsItsEvents(t *testing.T) {
	w := lyre(t)
	var result report.Draft
	w.JSON(&result, 0, "draft", "lyre", "SongParams")
	kit.Equal(t, result.Proposed.Request, []string{"model_ref", "input", "generation.max_output_tokens"})
	kit.Equal(t, result.Proposed.Events, []string{"reasoning_delta", "output_delta", "usage", "cancelled", "completed"})

	hasLines(t, liveLines(w),
		"request_schema: SongParams",
		"event_schema: sdk.d.ts#SongStreamEvent",
		"stream: sse",
		"set:\nstream: true",
		"generation.max_output_tokens: length",
		"output_delta:\n- when: {type: song_delta, delta.type: text_delta}\nfields:\ntext: delta.text",
		"completed:\n- when: {type: run_finished, stop_reason: {not: cancelled}}",
	)
	hasLines(t, w.Read(draftFile), "#   in {type: song_delta} delta.type: text_delta, thought_delta")
}

func TestADraftOfAnEventTypeHasNoRequest(t *testing.T) {
	w := lyre(t)
	w.Run(0, "draft", "lyre", "SongStreamEvent")
	live := liveLines(w)
	hasLines(t, live, "event_schema: SongStreamEvent", "stream: jsonl")
	kit.Equal(t, strings.Contains(live, "request"), false)
}

func TestEachLiveLineOfADraftIsMarkedUnlessTheUserGaveIt(t *testing.T) {
	w := lyre(t)
	w.Run(0, "draft", "lyre", "POST /v2/songs", "--request", "SongParams", "--events", "SongStreamEvent")
	hasLines(t, liveLines(w), `witness: {file: sdk.js, quote: "post('/v2/songs'"}`)

	needsNoMark := regexp.MustCompile(`^\s*(#.*|\S.*:|(pin|role|route|request_schema|event_schema): .*)?\n$`)
	for line := range strings.Lines(w.Read(draftFile)) {
		if !needsNoMark.MatchString(line) && !strings.Contains(line, "  # proposed") {
			t.Errorf("not marked: %s", line)
		}
	}
}

func TestARouteThatNothingShowsIsOnlyAComment(t *testing.T) {
	w := lyre(t)
	w.Run(0, "draft", "lyre", "POST /v2/poems", "--events", "SongStreamEvent")
	kit.Equal(t, strings.Contains(liveLines(w), "route:"), false)
	kit.Equal(t, strings.Contains(w.Read(draftFile), "# route: POST /v2/poems  # unsure: "), true)
}

func TestACandidateCanBeTakenOutOfItsComment(t *testing.T) {
	w := pinned(t)
	w.Run(0, "draft", "lyre", "--pin", "parrot", "/v1/say")
	w.Edit(draftFile, "    # request:", "    request:")
	w.Edit(draftFile, "    #   fields:\n    #     input: prompt",
		"      fields:\n        input: prompt\n        model_ref: bird")
	hasLines(t, liveLines(w), "model_ref: bird")
}

const lyreRecording = `data: {"type":"song_delta","delta":{"type":"text_delta","text":"la"},"run_id":"r1"}

data: {"type":"error","message":"A string broke","run_id":"r1"}

data: [DONE]

`

func TestARecordingShowsADraftWhatNoSchemaHas(t *testing.T) {
	w := lyre(t)
	w.Write(kit.Files{"tests/song[1].txt": lyreRecording})
	w.Run(0, "draft", "lyre", "SongStreamEvent", "--capture", "tests/song[1].txt")
	hasLines(t, liveLines(w),
		"stream: sse",
		"done: true",
		"run_id: run_id",
		"failed:\n- when: {type: error}\nfields:\ndetail: message",
		"- wire: type\nvalue: error",
	)
	w.Run(0, "verify")
	w.Remove("tests")
	w.Fails(finding.WitnessAbsent, "generate")
}

func TestARecordingOutsideTheProjectIsNoWitness(t *testing.T) {
	w := lyre(t)
	elsewhere := t.TempDir()
	kit.Write(t, elsewhere, kit.Files{"song.txt": lyreRecording, "notes.txt": "la la"})
	findings := w.Findings(0, "draft", "lyre", "SongStreamEvent",
		"--capture", filepath.Join(elsewhere, "song.txt"), "--capture", filepath.Join(elsewhere, "notes.txt"))
	kit.Equal(t, kit.Rules(findings), "warning capture-orphan; warning capture-skipped")

	live := liveLines(w)
	hasLines(t, live, "stream: sse")
	kit.Equal(t, strings.Contains(live, "run_id"), false)
	kit.Equal(t, strings.Contains(w.Read(draftFile), elsewhere), false)
}

func TestADraftFindsTheUsersOwnTypes(t *testing.T) {
	w := pinned(t)
	w.Write(kit.Files{
		"client/types.go": "package client\n" +
			"type Options struct { Bird string `json:\"bird\"`; Host, Port, User string }\n" +
			"type Ask struct { Bird string `json:\"bird\"`; Prompt string `json:\"prompt\"` }\n" +
			"type Said struct { Type string `json:\"type\"`; Text string `json:\"text\"`; Reason int `json:\"reason\"` }\n",
		"client/types_test.go": "package client\ntype Fake struct { Said }\n",
	})
	w.Run(0, "draft", "lyre", "--pin", "parrot", "/v1/say", "--code", "client")
	hasLines(t, liveLines(w), "code:\nrequest: client/types.go#Ask\nevents: client/types.go#Said")
	w.Fails(finding.CodeTooStrict, "verify", "lyre")
}

func TestADraftForAServerSetsWhatFramesRequire(t *testing.T) {
	w := withPinned(t, kit.Files{
		"sdk.d.ts": `export type Event = { type: "delta"; text: string; index: number } | { type: "done" };`,
	})
	w.Run(0, "draft", "lyre", "Event", "--role", "server")
	hasLines(t, liveLines(w), "- when: {type: delta}\nset:\nindex: 0\nfields:\ntext: text")
}

func TestADraftProposesTheNamesOfTheUsersOwnContract(t *testing.T) {
	w := withPinned(t, kit.Files{"sdk.d.ts": `export type Event = { type: "song.verse"; line: string } | { type: "done" };`})
	w.Write(kit.Files{"research/canonical.json": `{"x-terminal": ["completed"], "$defs": {"Request": {"type": "object"},
		"Event": {"oneOf": [{"properties": {"type": {"const": "completed"}}},
		{"properties": {"type": {"const": "verse"}, "payload": {"properties": {"line": {"type": "string"}}}}}]}}}`})
	w.Run(0, "draft", "lyre", "Event")
	hasLines(t, liveLines(w), "verse:\n- when: {type: song.verse}\nfields:\nline: line", "completed:\n- when: {type: done}")
}

func TestADraftWritesNothingOnBadInput(t *testing.T) {
	w := lyre(t)
	w.Write(kit.Files{"notes/a.txt": "", "cut.capture": "evidence-capture 1\nnonsense\n"})
	for _, c := range []struct {
		args []string
		want string
	}{
		{nil, "needs a route or a schema"},
		{[]string{"POST /v2/songs"}, "route-absent"},
		{[]string{"--events", "SongStreamEvnt"}, "SongStreamEvent"},
		{[]string{"--events", "other:Event"}, `no pin "other"`},
		{[]string{"--events", "{.: Unrelated, payload: SongStreamEvent}"}, `declares no field "payload"`},
		{[]string{"SongParams", "--capture", "gone.har"}, "gone.har"},
		{[]string{"SongParams", "--capture", "cut.capture"}, "cut.capture:2"},
		{[]string{"SongParams", "--code", "notes"}, "has no type"},
		{[]string{"SongParams", "--code", ".."}, "no file or folder of the project"},
	} {
		w.Unchanged(func() {
			output, err := w.Command(append([]string{"draft", "lyre"}, c.args...)...).CombinedOutput()
			if err == nil || !strings.Contains(string(output), c.want) || strings.Contains(string(output), draftFile) {
				t.Errorf("%v: %v\n%s", c.args, err, output)
			}
		})
	}
}

func TestADraftHoldsNoSecretOrPathOfARecording(t *testing.T) {
	w := lyre(t)
	key := "sk-proj-" + strings.Repeat("Zx8Q", 10)
	w.Write(kit.Files{"song.txt": sse(
		`{"type":"song_delta","auth":{"type":"`+key+`"},"session":{"status":"/home/me"},"tune":{"kind":"minor"}}`,
		`{"type":"`+key+`","by_key":{"`+key+`":{"output_tokens":1}}}`,
	)})
	w.Run(0, "draft", "lyre", "SongStreamEvent", "--capture", "song.txt")
	text := w.Read(draftFile)
	hasLines(t, text, "tune.kind: minor")
	kit.Equal(t, regexp.MustCompile(`Zx8Q|/home`).FindString(text), "")
}

func TestADraftGivesEachTextOnceWhereEventsHaveNamesOfTheirOwn(t *testing.T) {
	w := pinned(t)
	w.Write(kit.Files{"say.txt": "event: chunk\ndata: " + word + "\n\nevent: end\ndata: " + done + "\n\n"})
	w.Run(0, "draft", "lyre", "--pin", "parrot", "/v1/say", "--capture", "say.txt")
	hasLines(t, liveLines(w), "envelope: true")
	kit.Equal(t, strings.Count(w.Run(0, "translate", "lyre/say", "say.txt"), `"text":"hi"`), 1)
}

func TestADraftTakesNoFramesOfAnotherRoute(t *testing.T) {
	w := withPinned(t, kit.Files{"openapi.yaml": `
openapi: 3.1.0
paths:
  /songs: {post: {
    requestBody: {content: {application/json: {schema: {properties: {prompt: {type: string}, stream: {type: boolean}}}}}},
    responses: {"200": {content: {application/json: {schema: {properties: {text: {type: string}}}}}}}}}
  /poems: {post: {
    requestBody: {content: {application/json: {schema: {properties: {prompt: {type: string}, stream: {type: boolean}}}}}},
    responses: {"200": {content: {application/json: {schema: {properties: {text: {type: string}}}}}}}}}
  /sounds: {post: {responses: {"200": {content: {audio/mpeg: {}}}}}}
components: {schemas: {PoemChunk: {properties: {delta: {type: string}}}}}
`})
	for route, want := range map[string]string{
		"/poems":  "event_schema: openapi.yaml#/components/schemas/PoemChunk\nstream: sse",
		"/songs":  "route: POST /songs\nstream: json\nrequest:\nset:\nstream: false",
		"/sounds": "route: POST /sounds",
	} {
		w.Remove(draftFile)
		w.Run(0, "draft", "lyre", route)
		hasLines(t, liveLines(w), want)
	}
}
