package main

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"evidence/eventmap"
	"evidence/internal/finding"
	kit "evidence/internal/testkit"
)

const (
	word = `{"type":"word","text":"hi"}`
	done = `{"type":"done","reason":"finished"}`
)

func sse(frames ...string) string { return "data: " + strings.Join(frames, "\n\ndata: ") + "\n\n" }

func TestConform(t *testing.T) {
	w := newWorld(t)
	w.upstream.Commit(kit.Files{"openapi.yaml": strings.Replace(example(t, "v1/openapi.yaml"), "required: [type]\n", "required: [type, pitch]\n", 1)})
	w.Write(kit.Files{definitionFile: example(t, "parrot.yaml")})
	w.Run(0, "pin", "parrot", w.url, "openapi.yaml")
	for _, c := range []struct {
		stream       string
		exit, strict int
		want         string
	}{
		{sse(word, done), 0, 0, ""},
		{sse(`{"type":"keepalive"}`, word, done), 0, 2, "warning frame-unknown type"},
		{sse(`{"type":"word","text":5}`, done), 2, 2, "frame-invalid text"},
		{sse(`{"type":"word"}`, done), 2, 2, "frame-invalid text"},
		{sse(`{"text":"hi"}`, done), 2, 2, "frame-invalid type"},
		{sse(`{"type":"done","reason":"bored"}`), 2, 2, "frame-invalid reason"},
		{sse(`{"type":"squawk"}`, `{"type":"squawk"}`, done), 0, 2, "warning frame-invalid pitch"},
		{sse(`{"type":"word","text":"hi","mood":1}`, done), 0, 0, "note frame-invalid"},
		{sse(word), 2, 2, "stream-truncated"},
		{sse(done, word), 2, 2, "frame-invalid"},
		{sse("nonsense", done), 2, 2, "frame-invalid"},
		{word + "\n" + done + "\n", 2, 2, "stream-truncated"},
	} {
		w.Stdin = c.stream
		kit.Equal(t, c.stream+kit.Rules(w.Findings(c.exit, "conform", "parrot/say", "-")), c.stream+c.want)
		w.Run(c.strict, "conform", "parrot", "-", "--strict")
	}
	w.Stdin = sse(word, `{"type":"word"}`, `{"type":"word"}`, done)
	f := w.Fails(finding.FrameInvalid, "conform", "parrot/say", "-")
	kit.Loose(t, []int{f.At.Line, f.Upstream.Line, f.Count}, "[3 37 2]")
}

func TestVerifyRunsTheCaptures(t *testing.T) {
	w := pinned(t)
	const capture = "research/captures/parrot/say/one.sse"
	kit.Contains(t, w.Run(0, "verify"), "note[binding-unobserved]", "output_delta, completed")
	w.Write(kit.Files{capture: sse(done), "research/captures/README.md": "Notes"})
	kit.Contains(t, w.Run(0, "verify"), "has exercised output_delta\n")
	kit.Contains(t, w.Run(0, "audit"), "| declared † | – | – | – | – | declared | ")

	// A capture witnesses a field only in frames that the binding selects.
	w.Edit(definitionFile, "{text: text}", "{text: loud}")
	w.Write(kit.Files{definitionFile: w.Read(definitionFile) + "    exceptions: [{wire: loud, why: It is sent., witness: {capture: one.sse}}]\n"})
	w.Write(kit.Files{capture: sse(word, `{"type":"done","reason":"finished","loud":"HI"}`)})
	w.Fails(finding.WitnessAbsent, "generate")
	w.Write(kit.Files{capture: sse(`{"type":"word","text":"hi","loud":"HI"}`, done)})
	w.Run(0, "generate")
	kit.Contains(t, w.Read(mapFile), `"grade": "observed"`)
	kit.Lacks(t, w.Run(0, "verify"), "binding-unobserved")

	w.Write(kit.Files{"research/captures/parrot/say/cut.sse": sse(word)})
	w.Fails(finding.StreamTruncated, "verify")
	w.Remove("research/captures/parrot/say/cut.sse")
	w.Write(kit.Files{"research/captures/parrot/sya/two.sse": sse(word)})
	w.Fails(finding.CaptureOrphan, "verify")
}

func TestRealStreamsAgainstTodaysPin(t *testing.T) {
	t.Parallel()
	p := ownRecord(t)
	capture := func(name string) string { return kit.Shared(t, "captures/"+name) }
	found := p.Findings(2, "conform", "codex/responses", capture("responses-2025-no-sequence-number.sse"))
	kit.Loose(t, []any{found.Count(finding.Error), found[0].Message, found[0].Count}, "[1 sequence_number is missing, and upstream requires it 11]")
	for _, name := range []string{"responses-text.sse", "responses-function-call.sse", "responses-reasoning.sse"} {
		kit.Contains(t, p.Run(0, "conform", "codex/responses", capture(name)), "warning[frame-invalid]")
	}
	p.Run(0, "conform", "--strict", "codex/chat", capture("chat-text.sse"), capture("chat-tool-calls-usage.sse"))
	p.Run(0, "conform", "--strict", "ollama/chat", capture("ollama-chat-text.ndjson"), capture("ollama-chat-tool-call.ndjson"))
}

func TestTranslate(t *testing.T) {
	w := pinned(t)
	w.host.Close()
	w.Cold()
	w.Stdin = sse(word, done)
	events := w.Run(0, "translate", "parrot/say")
	kit.Contains(t, events, `"sequence":0,"type":"output_delta","payload":{"text":"hi"}}`+"\n")
	w.Stdin = events
	kit.Equal(t, w.Run(0, "translate", "parrot/say", "--encode"), sse(`{"text":"hi","type":"word"}`, `{"reason":"finished","type":"done"}`))
	w.Stdin = sse(word)
	kit.Contains(t, w.Run(2, "translate", "parrot/say"), "output_delta", "stream-truncated")

	w.Stdin = `{"input":"hi","model_ref":"polly"}` + "\n"
	canonical, wire := w.Stdin, w.Run(0, "translate", "parrot/say", "--request", "--encode")
	kit.Equal(t, wire, `{"method":"POST","path":"/v1/say","body":{"bird":"polly","prompt":"hi","volume":"quiet"}}`+"\n")
	for _, w.Stdin = range []string{wire, `{"bird":"polly","prompt":"hi"}`} {
		kit.Equal(t, w.Run(0, "translate", "parrot/say", "--request"), canonical)
	}
	w.Stdin = `{"tools":[]}`
	kit.Loose(t, w.Fails(finding.TranslationRefused, "translate", "parrot/say", "--request", "--encode").Code, eventmap.CapabilityMismatch)
}

func TestTheSuitePassesForEveryAdapter(t *testing.T) {
	for _, project := range []string{".", "examples/server"} {
		for file, text := range kit.Tree(t, kit.Repository(project, "generated")) {
			m, err := eventmap.Load(strings.NewReader(text))
			kit.Check(t, err)
			t.Run(filepath.Join(project, file), func(t *testing.T) {
				p := recordAt(t, project, m)
				// The shared mirror lacks one upstream, and a build without cgo reads no source code. .ci/run names what goes unchecked.
				if out, _ := p.Command("verify", m.Adapter).Output(); regexp.MustCompile(`EVIDENCE_MIRROR: it holds no|made without cgo`).Match(out) {
					t.Logf("unchecked:\n%s", out)
					p.Fails(finding.CheckIncomplete, "verify", m.Adapter)
					return
				}
				for _, surface := range slices.Sorted(maps.Keys(m.Surfaces)) {
					target := m.Adapter + "/" + surface
					out := p.Run(0, "conform", target, "--exec", "evidence translate "+target+" --exchange")
					kit.Contains(t, out, ", 0 failed")
					kit.Equal(t, strings.Count(out, "skipped "), strings.Count(out, ": the map lacks "))
				}
			})
		}
	}
}

func TestTheSuiteCatchesFaultsInAdaptersWrittenByHand(t *testing.T) {
	for _, c := range []struct{ project, program, file, sound, faulty, says string }{
		{"examples/server", "python3", "examples/server/adapter.py", `"tool_calls": [call]`, `"tool_calls": {"0": call}`, "message.tool_calls is object, and upstream says array"},
		{"examples/server", "python3", "examples/server/adapter.py", `"name": payload["name"], `, "", "function.name is missing, and upstream requires it"},
		{".", "node", "examples/client/adapter.mjs", "messages: input,", "messages: { ...input },", "messages is object, and upstream says array"},
		{".", "node", "examples/client/adapter.mjs", "    model: model_ref,\n", "", "model is missing, and upstream requires it"},
		{".", "node", "examples/client/adapter.mjs", "messages: input,", `messages: [{ role: "system", content: "" }],`, "messages: got"},
		{".", "node", "examples/client/adapter.mjs", "if (frame.done) terminal", `if ("done" in frame) terminal`, "event"},
		{".", "node", "examples/client/adapter.mjs", "of tool_calls)", "of tool_calls.slice(0, 1))", "event tool_call"},
		{".", "node", "examples/client/adapter.mjs", " : options,", " : options && {},", "request with generation.options"},
		{".", "node", "examples/client/adapter.mjs", "    if (content)", "    else if (content)", "several events in one frame"},
		{".", "node", "examples/client/adapter.mjs", "= parse(line)", "= JSON.parse(line)", "a large integer"},
	} {
		t.Run(c.says, func(t *testing.T) {
			t.Parallel()
			kit.Program(t, c.program)
			p, name := copyOfRecord(t, c.project), filepath.Base(c.file)
			p.Write(kit.Files{name: kit.Read(t, kit.Repository(c.file))})
			p.Run(0, "conform", "ollama/chat", "--exec", c.program+" "+name)
			p.Edit(name, c.sound, c.faulty)
			kit.Contains(t, p.Fails(finding.CaseFailed, "conform", "ollama/chat", "--exec", c.program+" "+name).Message, c.says)
		})
	}
}

func TestAnAdapterThatDoesNotAnswer(t *testing.T) {
	w := pinned(t)
	w.Env = []string{"API_KEY=" + token}
	kit.Contains(t, w.Fails(finding.CaseFailed, "conform", "parrot/say", "--exec", "sleep 600", "--timeout", "100ms").Message, "no answer in 100ms")
	kit.Contains(t, w.Fails(finding.CaseFailed, "conform", "parrot/say", "--exec", `echo "key [$API_KEY]" >&2`).Message, "key []")
	kit.Contains(t, w.Fails(finding.CaseFailed, "conform", "parrot/say", "--exec", "echo starting").Message, "not a JSON object")
	w.Fails(finding.CaseFailed, "conform", "parrot/say", "--exec", "cat")
	w.Fails(finding.CheckIncomplete, "conform", "parrot/say", "--exec", "./no-such-adapter")
	kit.Contains(t, w.Run(0, "conform", "parrot/say", "--samples"),
		`{"name":"event output_delta","op":"decode_events","input":[{"text":"sample text é","type":"word"}`, `"skip":"the map lacks the capability event.usage"`)
}
