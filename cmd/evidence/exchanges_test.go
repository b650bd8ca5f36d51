package main

import (
	"strings"
	"testing"

	"evidence/internal/finding"
	kit "evidence/internal/testkit"
)

// exchange is a capture of one call of Parrot's, given the request's further header lines and the reply.
func exchange(headers, contentType, body string) string {
	return "evidence-capture 1\nrequest POST /v1/say\n" + headers + "> " + sayRequest + "\nstatus 200\n" +
		"header Content-Type: " + contentType + "\n< " + strings.ReplaceAll(strings.TrimSuffix(body, "\n"), "\n", "\n< ") + "\nend\n"
}

func connection(lines ...string) string {
	return "evidence-capture 1\nconnection stdio\n" + strings.Join(lines, "\n") + "\nend\n"
}

func TestNoFaultHidesInAnExchange(t *testing.T) {
	const events = "text/event-stream"
	good := exchange("", events, sse(word, done))
	badWord := `{"type":"word","text":5}`
	cases := map[string]struct{ capture, says string }{
		"a stream that is labelled JSON":     {good + exchange("", "application/json", sse(badWord, done)), "text is integer"},
		"a document where there are streams": {good + exchange("", "application/json", `{"a":1}`), "holds no sse frame"},
		"a value that a cookie has too": {
			exchange("header Cookie: session=deafening\n", events, sse(`{"type":"deafening"}`, done)), "no event whose type is",
		},
		"a mark where upstream lists the values": {
			strings.Replace(good, sayRequest, `{"bird":"a","prompt":"b","volume":"REDACTED"}`, 1), "volume is",
		},
	}
	w := pinned(t)
	for name, c := range cases {
		t.Log(name)
		w.Stdin = c.capture
		kit.Contains(t, w.Run(finding.ExitFails, "conform", "parrot", "--strict", "-"), c.says)
	}

	w.Stdin = "HTTP/1.1 302 Found\nLocation: /login\n\n<h1>Log in</h1>"
	kit.Contains(t, w.Run(finding.ExitUsage, "conform", "parrot", "-"), "redirected with 302")
}

func TestAReplyThatWasNotAskedToStreamIsCounted(t *testing.T) {
	w := newWorld(t)
	w.upstream.Commit(kit.Files{"api.yaml": `
openapi: 3.1.0
paths:
  /v1/say:
    post:
      requestBody: {content: {application/json: {schema: {properties: {bird: {}, prompt: {}, stream: {type: boolean}}}}}}
      responses: {"200": {content: {application/json: {}, text/event-stream: {schema: {properties: {reason: {type: string}}}}}}}
`})
	w.Write(kit.Files{"research/adapters/up.yaml": "surfaces: {s: {route: POST /v1/say, stream: sse, " +
		"request: {set: {stream: true}}, events: {completed: {fields: {finish_reason: reason}}}}}"})
	w.Run(0, "pin", "up", w.url, "api.yaml")

	document := exchange("", "application/json", `{"text":"hi"}`)
	w.Stdin = document
	kit.Contains(t, w.Run(0, "conform", "up", "-"), "1 unstreamed response", "check-partial")
	w.Stdin = strings.Replace(document, `"bird"`, `"stream":true,"bird"`, 1)
	kit.Contains(t, w.Run(finding.ExitFails, "conform", "up", "-"), "holds no sse frame")
}

func TestABrokenRequestOnAConnection(t *testing.T) {
	w := withSocket(t)
	w.Stdin = connection("> "+askA, "< "+finalA, `> {"channel":`)
	kit.Contains(t, w.Run(finding.ExitFails, "conform", "socket", "-"), ":5: error[request-invalid]")
}

func TestTurnsThatOverlapKeepTheirOwnText(t *testing.T) {
	w := withSocket(t)
	second := `{"channel":"a","payload":{"n":2}}`
	w.Write(kit.Files{"second.json": second})
	w.Stdin = connection("> "+askA, "> "+second, "< "+partialA, "< "+finalA,
		`< {"state":"partial","talk":"a","text":"later"}`, "< "+finalA)
	out := w.Run(0, "translate", "socket", "--for", "second.json")
	kit.Contains(t, out, "later")
	kit.Lacks(t, out, "mine")
}

func TestAFrameThatNamesNoRunIsNotLostInSilence(t *testing.T) {
	w := withSocket(t)
	w.Write(kit.Files{"ask.json": askA})
	nameless := `{"state":"partial","text":"whose?"}`
	for _, capture := range []string{nameless + "\n" + finalA, connection("> "+askA, "< "+nameless, "< "+finalA)} {
		w.Stdin = capture
		kit.Contains(t, w.Run(0, "translate", "socket", "--for", "ask.json"), "warning[text-unread]", "names no run")
	}
}

func TestForFollowsARunToItsEventsRoute(t *testing.T) {
	w := newWorld(t)
	w.upstream.Commit(kit.Files{"api.yaml": `
openapi: 3.1.0
paths:
  /runs: {post: {responses: {"200": {description: Its id}}}}
  /runs/{id}/events:
    get: {responses: {"200": {content: {text/event-stream: {schema: {properties: {text: {type: string}}}}}}}}
`})
	run := func(id string) string {
		return "request POST /runs\n> {\"ask\":\"" + id + "\"}\nstatus 200\n< {\"id\":\"" + id + "\"}\nend\n" +
			"request GET /runs/" + id + "/events\nstatus 200\n< data: {\"text\":\"of " + id + "\"}\n<\nend\n"
	}
	w.Write(kit.Files{
		"research/adapters/up.yaml": "surfaces: {s: {route: POST /runs, routes: {events: 'GET /runs/{id}/events'}, stream: sse, " +
			"events: {completed: {fields: {finish_reason: text}}}}}",
		"b.json": `{"ask":"b"}`,
		"c.json": `{"ask":"c"}`,
	})
	w.Run(0, "pin", "up", w.url, "api.yaml")
	w.Stdin = "evidence-capture 1\n" + run("a") + run("b")
	out := w.Run(0, "translate", "up", "--for", "b.json")
	kit.Contains(t, out, "of b")
	kit.Lacks(t, out, "of a")
	kit.Contains(t, w.Run(finding.ExitUsage, "translate", "up", "--for", "c.json"), "does not hold the request")
}
