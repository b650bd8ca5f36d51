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

// The shared mirror lacks one upstream, and a build without cgo reads no source code. .ci/run names what goes unchecked.
var cannotBeHad = regexp.MustCompile(`EVIDENCE_MIRROR: it holds no|made without cgo`)

func TestTheSuitePassesForEveryAdapter(t *testing.T) {
	for _, project := range []string{".", "examples/server", "examples/responses-server"} {
		for file, text := range kit.Tree(t, kit.Repository(project, "generated")) {
			m, err := eventmap.Load(strings.NewReader(text))
			kit.Check(t, err)
			t.Run(filepath.Join(project, file), func(t *testing.T) {
				p := recordAt(t, project, m)
				out, _ := p.Command("verify", m.Adapter).Output()
				if cannotBeHad.Match(out) {
					t.Logf("unchecked:\n%s", out)
					p.Fails(finding.CheckIncomplete, "verify", m.Adapter)
					return
				}
				for _, surface := range slices.Sorted(maps.Keys(m.Surfaces)) {
					target := m.Adapter + "/" + surface
					out := p.Run(0, "conform", target, "--exec", "evidence translate "+target+" --exchange")
					kit.Contains(t, out, ", 0 failed")
					kit.Lacks(t, out, "could not derive")
					kit.Equal(t, strings.Count(out, "skipped "), strings.Count(out, ": the map lacks "))
				}
			})
		}
	}
}

func TestTheSuiteCatchesFaultsInAdaptersWrittenByHand(t *testing.T) {
	type adapter struct{ project, program, file string }
	server := adapter{project: "examples/server", program: "python3", file: "examples/server/adapter.py"}
	client := adapter{project: ".", program: "node", file: "examples/client/adapter.mjs"}
	cases := []struct {
		name          string
		adapter       adapter
		sound, faulty string
		says          string
	}{
		{
			name:    "a list written as an object",
			adapter: server,
			sound:   `"tool_calls": [call]`,
			faulty:  `"tool_calls": {"0": call}`,
			says:    "message.tool_calls is object, and upstream says array",
		},
		{
			name:    "a required field of a frame left out",
			adapter: server,
			sound:   `"name": payload["name"], `,
			faulty:  "",
			says:    "function.name is missing, and upstream requires it",
		},
		{
			name:    "a request with an object for a list",
			adapter: client,
			sound:   "messages: input,",
			faulty:  "messages: { ...input },",
			says:    "messages is object, and upstream says array",
		},
		{
			name:    "a required field of a request left out",
			adapter: client,
			sound:   "    model: model_ref,\n",
			faulty:  "",
			says:    "model is missing, and upstream requires it",
		},
		{
			name:    "the input replaced",
			adapter: client,
			sound:   "messages: input,",
			faulty:  `messages: [{ role: "system", content: "" }],`,
			says:    "messages: got",
		},
		{
			name:    "a flag tested for presence",
			adapter: client,
			sound:   "if (frame.done) terminal",
			faulty:  `if ("done" in frame) terminal`,
			says:    "event",
		},
		{
			name:    "only the first tool call read",
			adapter: client,
			sound:   "of tool_calls)",
			faulty:  "of tool_calls.slice(0, 1))",
			says:    "event tool_call",
		},
		{
			name:    "options dropped",
			adapter: client,
			sound:   " : options,",
			faulty:  " : options && {},",
			says:    "request with generation.options",
		},
		{
			name:    "only one event taken from a frame",
			adapter: client,
			sound:   "    if (content)",
			faulty:  "    else if (content)",
			says:    "several events in one frame",
		},
		{
			name:    "a large integer rounded",
			adapter: client,
			sound:   "= parse(line)",
			faulty:  "= JSON.parse(line)",
			says:    "a large integer",
		},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			kit.Program(t, c.adapter.program)
			p := copyOfRecord(t, c.adapter.project)
			script := filepath.Base(c.adapter.file)
			p.Write(kit.Files{script: kit.Read(t, kit.Repository(c.adapter.file))})
			args := []string{"conform", "ollama/chat", "--exec", c.adapter.program + " " + script}

			p.Run(0, args...)
			p.Edit(script, c.sound, c.faulty)
			kit.Contains(t, p.Fails(finding.CaseFailed, args...).Message, c.says)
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
		`{"name":"event output_delta","op":"decode_events","input":[{"text":"sample text é","type":"word"}`,
		`"skip":"the map lacks the capability event.usage"`)
}

func TestTheSuiteNeedsOnlyItsOwnSurfaceToHold(t *testing.T) {
	w := pinned(t)
	w.Edit(definitionFile, "surfaces:\n", "surfaces:\n  broken: {route: POST /v1/shout}\n")
	w.Fails(finding.RouteAbsent, "conform", "parrot/broken", "--samples")
	kit.Contains(t, w.Run(0, "conform", "parrot/say", "--exec", "evidence translate parrot/say --exchange"), ", 0 failed")
}
