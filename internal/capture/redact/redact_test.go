package redact_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"evidence/eventmap"
	"evidence/internal/capture/redact"
	kit "evidence/internal/testkit"
)

const secret = "s3cr3t-Value-0123456789"

func cautious() *redact.Redactor {
	piece := eventmap.Field{Wire: eventmap.Wire{Path: eventmap.Keys("piece_token")}}
	r := redact.New(&eventmap.Surface{Events: []*eventmap.Binding{{Message: eventmap.Message{Fields: []eventmap.Field{piece}}}}})
	r.Cautious = true
	return r
}

// credentials are texts in which @ stands for one.
var credentials = []string{
	`{"api_key": "@"}`,
	`data: {"auth":{"deviceToken":"@","role":"a"}}`,
	"{\n  \"apiKeys\": [\n    {\"id\": 1},\n    \"@\"\n  ]\n}",
	`{"env": [{"name": "GITHUB_TOKEN", "value": "@"}]}`,
	`{"arguments": "{\"password\":\"@\"}"}`,
	`grant_type=x&client_secret=@&scope=y`,
	`{"text": "run with\nACCESS_TOKEN=@ set"}`,
	`export TOKEN="@"`,
	`{"text": "Authorization: Bearer @"}`,
	`{"url": "https://me:@@example.com/"}`,
	`{"url": "https://example.com/?api_key=@"}`,
	`{"password": "@`,
}

func TestACredentialIsKnownByItsName(t *testing.T) {
	for _, text := range credentials {
		stream := cautious().NewStream()
		clean := ""
		for line := range strings.Lines(strings.Replace(text, "@", secret, 1)) {
			clean += string(stream.Clean([]byte(line)))
		}
		kit.Equal(t, clean, strings.Replace(text, "@", redact.Mark, 1))
	}
}

func TestACredentialIsKnownByItsForm(t *testing.T) {
	filler := strings.Repeat("A1", 12)
	forms := []string{
		"sk-" + filler, "ghp_" + filler, "AIza" + filler, "AKIA" + filler[:16], "eyJ" + filler + "." + filler + "." + filler,
		"-----BEGIN " + `EC PRIVATE KEY-----\n` + filler + `\n-----END EC PRIVATE KEY-----`,
	}
	for _, form := range forms {
		kit.Equal(t, cautious().Text(`{"text":"use\n`+form+` now"}`), `{"text":"use\nREDACTED now"}`)
	}
}

func TestWhatIsNoCredentialStays(t *testing.T) {
	for _, text := range []string{
		`{"max_tokens": 100, "page_token": "a1b2c3d4e5f6", "idempotencyKey": "a1b2c3d4e5f6", "sessionKey": "agent:main:1"}`,
		`{"logprobs": [{"token": "wonderful", "logprob": -1}]}`,
		`{"piece_token": "wonderful"}`,
		`{"required": ["password"], "properties": {"password": {"type": "string", "description": "Yours"}}}`,
		`{"name": "token", "description": "A piece"}, {"value": "kept-as-it-is"}`,
		`{"text": "The password: whatever you like. Set npm_config_user_agent_name, or ask-me-anything-at-all-today."}`,
	} {
		kit.Equal(t, cautious().Text(text), text)
	}
}

func TestACredentialIsKnownOnceItHasBeenMet(t *testing.T) {
	r := cautious()
	r.Header(http.Header{"Authorization": {"Basic bWU6cGFzcy93b3JkMQ=="}, "Cookie": {"a=b; id=" + secret}})
	kit.Equal(t, r.Text(`{"error": "`+secret+`, pass\/word1 and pass%2Fword1 are wrong"}`), `{"error": "REDACTED, REDACTED and REDACTED are wrong"}`)
}

func TestAPlaceholderIsNoFinding(t *testing.T) {
	cases := map[string]bool{
		"Bearer " + secret: true, "Bearer not-a-real-token-1234": true,
		"Bearer <API_KEY>": false, "REDACTED": false, "Bearer test-key": false, "[FILTERED]": false, "Bearer sk-***abc": false,
	}
	for value, isReal := range cases {
		r := redact.New(&eventmap.Surface{})
		found := false
		r.Found = func(string) { found = true }
		r.Header(http.Header{"Authorization": {value}})
		kit.Equal(t, found, isReal)
	}
}

// FuzzClean wants JSON to stay JSON, unless a credential that it holds is also a part of its syntax.
func FuzzClean(f *testing.F) {
	for _, text := range credentials {
		f.Add(strings.Replace(text, "@", secret, 1))
	}
	f.Fuzz(func(t *testing.T, text string) {
		cautious().Text(text)
		inString, _ := json.Marshal(map[string]string{"text": text})
		if clean := cautious().Text(string(inString)); !json.Valid([]byte(clean)) {
			t.Errorf("%s became %s", inString, clean)
		}
	})
}
