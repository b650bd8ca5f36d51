package command

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	kit "evidence/internal/testkit"
)

// No typed path may lead out of upstream's repository.
func FuzzMove(f *testing.F) {
	f.Add("/api/", "docs/b.md", "old.yaml=spec.yaml")
	f.Add("**/*.{md,yaml}", "spec.yaml", "docs=guide/../x")
	f.Fuzz(func(t *testing.T, add, drop, follow string) {
		move := Move{Add: strings.Fields(add), Drop: strings.Fields(drop), Follow: strings.Fields(follow)}
		selected, err := selectFiles(guides(), move)
		if err != nil {
			return
		}
		for _, name := range slices.Concat(selected.paths, selected.patterns) {
			if strings.HasPrefix(name, "/") || slices.Contains(strings.Split(name, "/"), "..") {
				t.Fatalf("%q is outside the repository", name)
			}
		}
	})
}

const sayings = `
oneOf:
  - {required: [type], properties: {type: {const: word}, text: {type: string}, loud: {type: boolean}}}
  - {required: [type], properties: {type: {const: end}}}
`

// What `show` selects is never empty: it says so in place of that.
func FuzzSelection(f *testing.F) {
	f.Add("word", "loud=true")
	f.Add("type=end", "request")
	frames, err := kit.Library(kit.Files{"a.yaml": sayings}).Root("up", "a.yaml#")
	kit.Check(f, err)
	f.Fuzz(func(t *testing.T, first, second string) {
		selected, err := root{frames: frames}.narrow([]string{first, second})
		if err == nil && len(selected.Alts()) == 0 {
			t.Fatal("nothing is selected")
		}
	})
}

// However a capture is broken, what is decoded from it is JSON Lines.
func FuzzTranslation(f *testing.F) {
	const stream = "data: {\"type\":\"word\",\"text\":\"a\"}\n\ndata: {\"type\":\"end\"}\n\n"
	f.Add(stream)
	f.Add("HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\n\r\n" + stream)
	f.Add("HTTP/1.1 429 Too Many Requests\r\n\r\n{}")

	judged := kit.Judge(f, kit.Files{"a.yaml": sayings}, `
surfaces:
  s:
    stream: sse
    event_schema: "a.yaml#"
    events:
      output_delta: {when: {type: word}, fields: {text: text}}
      completed: {when: {type: end}}
`)
	kit.Check(f, judged.Findings.Err())
	codec, err := judged.Codec("s")
	kit.Check(f, err)
	f.Fuzz(func(t *testing.T, capture string) {
		var out bytes.Buffer
		_, err := TranslateRequest{}.translate(codec, nil, strings.NewReader(capture), &out)
		if err == nil && out.Len() == 0 {
			t.Fatal("it passed with no event")
		}
		for line := range bytes.Lines(out.Bytes()) {
			if !json.Valid(line) {
				t.Fatalf("%q is not JSON", line)
			}
		}
	})
}
