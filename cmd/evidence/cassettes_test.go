package main

import (
	"fmt"
	"strings"
	"testing"

	"evidence/internal/doc"
	"evidence/internal/finding"
	kit "evidence/internal/testkit"
)

// tape is one exchange of a cassette.
type tape struct {
	method, url, request string
	status               int
	reply                string
}

const sayRequest = `{"bird":"polly","prompt":"Hello"}`

func sayAt(host string) tape {
	return tape{method: "POST", url: "https://" + host + "/v1/say", request: sayRequest, status: 200, reply: sse(word, done)}
}

// cassette writes exchanges as vcrpy does.
func cassette(tapes ...tape) string {
	text := "interactions:\n"
	for _, t := range tapes {
		text += fmt.Sprintf("- request:\n    method: %s\n    uri: %s\n    body: %s\n", t.method, t.url, doc.Compact(t.request))
		text += fmt.Sprintf("  response:\n    body: {string: %s}\n    status: {code: %d}\n", doc.Compact(t.reply), t.status)
	}
	return text + "version: 1\n"
}

func TestAPatternIsEnoughForAProjectsCassettes(t *testing.T) {
	w := pinned(t)
	w.Edit(definitionFile, "    stream: sse\n", "    stream: sse\n    captures: [tests/**]\n")
	w.Fails(finding.InputInvalid, "verify")

	birds := tape{method: "GET", url: "https://parrot.example/v1/birds?key=" + token, status: 200, reply: "[]"}
	w.Write(kit.Files{"tests/birds.yaml": cassette(birds), "tests/README.md": "# Tapes"})
	nothing := w.Fails(finding.InputInvalid, "verify")
	kit.Equal(t, kit.Words(nothing), "of 1 exchange, none is POST /v1/say\nit has GET parrot.example/v1/birds")
	kit.Equal(t, nothing.At.File, definitionFile)

	refused := sayAt("parrot.example")
	refused.status, refused.reply = 429, "Slow down"
	w.Write(kit.Files{"tests/deep/say.yaml": cassette(birds, sayAt("parrot.example"), refused)})
	out := w.Run(0, "verify", "--strict")
	kit.Contains(t, out, "2 requests, 2 frames, 1 HTTP error; not checked: 2 exchanges", "capture-secret")
	kit.Lacks(t, out, "binding-unobserved", token)

	t.Run("a wrong request fails, at its line", func(t *testing.T) {
		p := w.In(t)
		wrong := sayAt("parrot.example")
		wrong.request = `{"bird":"polly"}`
		p.Write(kit.Files{"tests/wrong.yaml": cassette(birds, wrong)})
		defer p.Remove("tests/wrong.yaml")
		kit.Equal(t, p.Fails(finding.RequestInvalid, "verify").At, finding.Place{File: "tests/wrong.yaml", Line: 12})
	})
	t.Run("another host's exchanges can be left out", func(t *testing.T) {
		p := w.In(t)
		copycat := sayAt("copycat.example")
		copycat.reply = sse(word)
		p.Write(kit.Files{"tests/copycat.yaml": cassette(copycat)})
		kit.Contains(t, p.Run(2, "verify"), "capture-mixed", "copycat.example, parrot.example")
		p.Edit(definitionFile, "    stream: sse\n", "    stream: sse\n    hosts: [parrot.example]\n")
		kit.Lacks(t, p.Run(0, "verify"), "capture-mixed")
	})
	t.Run("a file that is no capture can be left out", func(t *testing.T) {
		p := w.In(t)
		p.Write(kit.Files{"tests/bird.png": "\x89PNG\r\n"})
		kit.Contains(t, p.Fails(finding.StreamTruncated, "verify").Hint, `"!tests/bird.png"`)
		p.Edit(definitionFile, "tests/**", `tests/**, "!**/*.png"`)
		p.Run(0, "verify")
	})
}

func TestBadCapturesGetAClearError(t *testing.T) {
	w := pinned(t)
	sound := cassette(sayAt("parrot.example"))
	own := "evidence-capture 1\nrequest POST /v1/say\n> " + sayRequest + "\nstatus 200\n< data: " + done + "\n<\n"
	cases := []struct {
		name, content string
		exit          int
		says          string
	}{
		{"a cassette cut inside a text", sound[:len(sound)-60], 1, "if the file is cut off"},
		{"a cassette cut before a status", sound[:strings.Index(sound, "    status")], 1, "in:2: error[input-invalid]: this exchange has no reply with a status"},
		{"a cassette with nothing in it", "interactions: []\nversion: 1\n", 1, "it holds no exchange"},
		{"a HAR file cut short", `{"log": {"entries": [{"request": `, 1, "if the file is cut off"},
		{"headers cut short", "HTTP/1.1 200 OK\r\nContent-Ty", 1, "stops inside its headers"},
		{"compressed data cut short", "\x1f\x8b\x08\x00", 1, "cut off"},
		{"a recording with no last line", own, 2, "the capture is incomplete: the file is cut off"},
		{"a recording of a later release", "evidence-capture 2\n", 1, "upgrade evidence"},
		{"a recording with a stray line", own + "oops\nend\n", 1, "in:7: error[input-invalid]: `<`, `end` or `incomplete` is due"},
		{"an unknown form", "<html>\n", 2, "no sse frame"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			p := w.In(t)
			p.Write(kit.Files{"in": c.content})
			kit.Contains(t, p.Run(c.exit, "conform", "parrot", "in"), c.says)
			p.Run(c.exit, "translate", "parrot", "in")
		})
	}
}

func TestLikeFindingsAreFoldedUnlessAskedFor(t *testing.T) {
	w := pinned(t)
	for i := range 3 {
		stream := sse(`{"type":"ping"}`, fmt.Sprintf(`{"type":"done","reason":"finished","extra%d":1}`, i))
		w.Write(kit.Files{fmt.Sprintf("research/captures/parrot/say/%d.sse", i): stream})
	}
	folded := w.Run(0, "verify")
	kit.Equal(t, strings.Count(folded, "[frame-"), 2)
	kit.Contains(t, folded, "the same is in 2 other files", "(3 notes on parrot/say; --verbose lists them)", "holds: 3 warnings")

	kit.Equal(t, strings.Count(w.Run(0, "verify", "--verbose"), "[frame-"), 6)
	kit.Equal(t, strings.Count(w.Run(0, "verify", "--json"), `"frame-`), 6)
}
