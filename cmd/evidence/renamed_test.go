package main

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"evidence/internal/adapter"
	kit "evidence/internal/testkit"
)

// No name on this wire is a canonical one, so renaming leaves the wire alone.
const plainWireSpec = `
openapi: 3.1.0
paths:
  /say:
    post:
      requestBody:
        content:
          application/json:
            schema: {required: [bird], properties: {bird: {type: string}}}
      responses:
        "200":
          content:
            application/x-ndjson:
              schema:
                oneOf:
                  - {required: [is, bird], properties: {is: {const: hello}, bird: {type: string}}}
                  - {required: [is, word], properties: {is: {const: talk}, word: {type: string}}}
                  - {required: [is, n], properties: {is: {const: bill}, n: {type: integer}}}
                  - {required: [is, why], properties: {is: {const: bye}, why: {type: string}}}
                  - {required: [is, why], properties: {is: {const: oops}, why: {type: string}}}
`

const plainWireDefinition = `pin: up
surfaces:
  say:
    route: POST /say
    request:
      fields: {model_ref: bird}
    events:
      started: {when: {is: hello}, fields: {model_ref: bird}}
      output_delta: {when: {is: talk}, fields: {text: word}}
      usage: {when: {is: bill}, fields: {output_tokens: n}}
      completed: {when: {is: bye}, fields: {finish_reason: why}}
      failed: {when: {is: oops}, fields: {detail: why}}
`

// renaming gives other names to a contract's events and fields, in any text.
type renaming map[string]string

var identifier = regexp.MustCompile(`\w+`)

func (r renaming) apply(text string) string {
	return identifier.ReplaceAllStringFunc(text, func(name string) string {
		if renamed, ok := r[name]; ok {
			return renamed
		}
		return name
	})
}

func (r renaming) reversed() renaming {
	back := renaming{}
	for name, renamed := range r {
		back[renamed] = name
	}
	return back
}

// renameEverything renames each event, payload key and request field of the built-in contract.
// Samples are made from a field's name and its length, and JSON keys are sorted. So a new name is the
// old one in capitals, which keeps its length and its order.
func renameEverything(t *testing.T) renaming {
	contract := kit.Contract(t)
	names := slices.Concat(contract.Events, slices.Collect(maps.Keys(contract.Request)))
	for _, payload := range contract.Payloads {
		names = slices.AppendSeq(names, maps.Keys(payload))
	}

	r := renaming{}
	for _, name := range identifier.FindAllString(strings.Join(names, " "), -1) {
		r[name] = strings.ToUpper(name)
	}
	return r
}

// withContract is a generated project with a client, a server and an adapter that speaks the contract itself.
func withContract(t *testing.T, upstream *kit.Repo, contract string, r renaming) *kit.Project {
	p := kit.NewProject(t)
	p.Write(kit.Files{
		"research/canonical.json":       contract,
		"research/adapters/client.yaml": r.apply(plainWireDefinition),
		"research/adapters/server.yaml": "role: server\n" + r.apply(plainWireDefinition),
		"research/adapters/own.yaml":    "pin: none\n",
	})
	p.Run(0, "pin", "up", upstream.Dir, "openapi.yaml")
	p.Run(0, "generate")
	return p
}

func plainWireUpstream(t *testing.T) *kit.Repo {
	upstream := kit.NewRepo(t, t.TempDir())
	upstream.Commit(kit.Files{"openapi.yaml": plainWireSpec})
	return upstream
}

// renamedContract is the built-in contract with new names. Its own keys, such as x-stream-field, stay.
func renamedContract(r renaming) string {
	return regexp.MustCompile(`"[\w.]+"`).ReplaceAllStringFunc(string(adapter.BuiltIn), r.apply)
}

// canonicalEvents writes a run, from each event's type and payload.
func canonicalEvents(typesAndPayloads ...string) string {
	var lines []string
	for event := range slices.Chunk(typesAndPayloads, 2) {
		const form = `{"run_id":"r","sequence":%d,"type":%q,"payload":%s}` + "\n"
		lines = append(lines, fmt.Sprintf(form, len(lines), event[0], event[1]))
	}
	return strings.Join(lines, "")
}

const (
	helloFrame     = `{"is":"hello","bird":"polly"}` + "\n"
	bareHelloFrame = `{"is":"hello"}` + "\n"
	talkFrame      = `{"is":"talk","word":"hi"}` + "\n"
	billFrame      = `{"is":"bill","n":3}` + "\n"
	byeFrame       = `{"is":"bye","why":"tired"}` + "\n"
)

func TestARenamedContractBehavesAsTheBuiltInOne(t *testing.T) {
	t.Parallel()
	upstream := plainWireUpstream(t)
	r := renameEverything(t)
	builtIn := withContract(t, upstream, string(adapter.BuiltIn), nil)
	renamed := withContract(t, upstream, renamedContract(r), r)
	kit.Contains(t, builtIn.Read("generated/client.map.json"), `"format": 1`)
	kit.Contains(t, renamed.Read("generated/client.map.json"), `"format": 2`)

	decode := []string{"translate", "client"}
	encode := []string{"translate", "server", "--encode"}
	request := []string{"translate", "client", "--request", "--encode"}
	conform := []string{"conform", "client", "-"}
	exec := func(name string) []string {
		return []string{"conform", name, "--exec", "evidence translate " + name + " --exchange"}
	}
	for _, c := range []struct {
		name  string
		args  []string
		stdin string
		exit  int
	}{
		{"decode a whole run", decode, helloFrame + talkFrame + byeFrame + billFrame, 0},
		{"decode an opening frame that lacks a field", decode, bareHelloFrame + byeFrame, 0},
		{"decode a terminal frame that lacks a field", decode, `{"is":"oops"}`, 0},
		{"decode another frame that lacks a field", decode, `{"is":"talk"}` + "\n" + byeFrame, 2},
		{"decode a frame after the end", decode, byeFrame + talkFrame, 2},
		{"decode a run with no end", decode, helloFrame, 2},
		{"encode a whole run", encode,
			canonicalEvents("started", `{"model_ref":"m"}`, "completed", `{"finish_reason":"x"}`), 0},
		{"encode an event that lacks a field", encode, canonicalEvents("started", "{}"), 2},
		{"encode an unbound event", encode, canonicalEvents("cancelled", "{}"), 2},
		{"ask for a stream", request, `{"model_ref":"m","generation":{"stream":true}}`, 0},
		{"ask for no stream", request, `{"model_ref":"m","generation":{"stream":false}}`, 2},
		{"read a request", []string{"translate", "server", "--request"}, `{"bird":"m"}`, 0},
		{"conform a whole run", conform, helloFrame + talkFrame + byeFrame + billFrame, 0},
		{"conform a run with two faults", conform, bareHelloFrame + byeFrame + talkFrame, 2},
		{"the client's samples", []string{"conform", "client", "--samples"}, "", 0},
		{"the server's samples", []string{"conform", "server", "--samples"}, "", 0},
		{"the client's suite", exec("client"), "", 0},
		{"the server's suite", exec("server"), "", 0},
		{"the suite with no upstream", exec("own"), "", 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			before := builtIn.In(t)
			before.Stdin = c.stdin
			after := renamed.In(t)
			after.Stdin = r.apply(c.stdin)
			kit.Equal(t, r.reversed().apply(after.Run(c.exit, c.args...)), before.Run(c.exit, c.args...))
		})
	}
}

func TestTheBuiltInNamesMeanNothingWhereAContractSaysSo(t *testing.T) {
	t.Parallel()
	contract := kit.Replace(t, string(adapter.BuiltIn), `["started"]`, "[]")
	contract = kit.Replace(t, contract, `"generation.stream"`, "null")
	p := withContract(t, plainWireUpstream(t), contract, nil)

	p.Stdin = bareHelloFrame + byeFrame
	kit.Contains(t, p.Run(2, "translate", "client"), "bird is missing")
	p.Stdin = `{"model_ref":"m","generation":{"stream":true}}`
	kit.Contains(t, p.Run(2, "translate", "client", "--request", "--encode"), "does not carry generation.stream")
}

// The first release wrote contracts with no x-opening and no x-stream-field.
func TestAContractThatLeavesOutTheRolesKeepsTheFirstFormat(t *testing.T) {
	t.Parallel()
	upstream := plainWireUpstream(t)
	laterKeys := regexp.MustCompile(`.*"x-(opening|stream-field)".*\n`)
	for _, c := range []struct {
		name     string
		renaming renaming
		exit     int // of decoding a first frame that lacks a field
	}{
		{"with the built-in names", nil, 0},
		{"with other names", renameEverything(t), 2},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := withContract(t, upstream, laterKeys.ReplaceAllString(renamedContract(c.renaming), ""), c.renaming)
			generated := p.Read("generated/client.map.json")
			kit.Contains(t, generated, `"format": 1`)
			kit.Lacks(t, generated, "opening", "stream_field")

			p.Stdin = bareHelloFrame + byeFrame
			p.Run(c.exit, "translate", "client")
		})
	}
}

func TestTheSuiteOfAContractWithNoEventInTheMiddle(t *testing.T) {
	t.Parallel()
	p := kit.NewProject(t)
	p.Write(kit.Files{
		"research/adapters/own.yaml": "pin: none\n",
		"research/canonical.json": `{"x-terminal": ["end"], "$defs": {
			"Request": {"type": "object", "properties": {"prompt": {"type": "string"}}},
			"Event": {"type": "object", "properties": {
				"run_id": {"type": "string"},
				"sequence": {"type": "integer"},
				"type": {"const": "end"},
				"payload": {"type": "object"}
			}}
		}}`,
	})
	p.Run(0, "generate")

	const reason = "the contract has no event for the middle of a run"
	kit.Contains(t, p.Run(0, "conform", "own", "--samples"), reason)
	kit.Contains(t, p.Run(0, "conform", "own", "--exec", "evidence translate own --exchange"), reason, ", 0 failed")
}
