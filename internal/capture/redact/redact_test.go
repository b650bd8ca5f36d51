package redact_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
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
	`{"api_key": {"value": "@"}}`,
	`{"auth": {"user": "me", "pass": "@"}}`,
	`{"value": "@", "name": "API_KEY"}`,
	`{"headers": [["Accept", "anything"], ["Authorization", "@"]]}`,
	`{"args": ["run", "--api-key", "@", "--verbose"]}`,
	`{"command": "run --api-key @ --verbose"}`,
	`{"file": "[default]\napi_key = \"@\"\n"}`,
	`{"file": "api_key: '@'"}`,
	`{"file": "password = @"}`,
	`{"piece_token": "@"}`,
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
		`{"logprobs": [{"logprob": -1, "token": "wonderful"}]}`,
		`{"eos_token": 128001, "text": "token = tokenizer.encode(text2)"}`,
		`{"required": ["password", "username"]}`,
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

func TestAPasswordMayBeShortOrANumber(t *testing.T) {
	kit.Equal(t, cautious().Text(`{"password": 1234, "a": "password=short"}`), `{"password": 0, "a": "password=REDACTED"}`)
	kit.Equal(t, cautious().Text(`{"password": "short"}`), `{"password": "REDACTED"}`)
}

func TestOnlyThePathThatABindingReadsIsLeftAlone(t *testing.T) {
	frames := cautious().NewFrameStream()
	frames.Clean([]byte("[a log line that leaves {brackets open"))
	clean := frames.Clean([]byte(`data: {"piece_token": "wonderful", "login": {"piece_token": "` + secret + `"}}`))
	kit.Equal(t, string(clean), `data: {"piece_token": "wonderful", "login": {"piece_token": "REDACTED"}}`)
}

func TestAPrivateKeyOverSeveralLines(t *testing.T) {
	stream := cautious().NewStream()
	var clean []string
	for _, line := range []string{"-----BEGIN " + "PRIVATE KEY-----", "MIIEvQIBADAN+/", "Ag==", "-----END PRIVATE KEY-----", "Done"} {
		clean = append(clean, string(stream.Clean([]byte(line))))
	}
	kit.Equal(t, strings.Join(clean, " "), "REDACTED REDACTED REDACTED REDACTED Done")
}

func TestKeysAndNumbersStayWhateverHasBeenMet(t *testing.T) {
	r := cautious()
	r.Header(http.Header{"Cookie": {"consent=finished; session=required; sid=1798284413"}})
	kit.Equal(t,
		r.Text(`{"required": ["finished"], "at": 1798284413, "text": "required, unrequired, 1798284413"}`),
		`{"required": ["finished"], "at": 1798284413, "text": "REDACTED, unrequired, REDACTED"}`)
}

func TestCookiesThatChangeCrowdOutNoKey(t *testing.T) {
	r := cautious()
	r.Header(http.Header{"X-Api-Key": {"early-key-1"}})
	for i := range 1100 {
		r.Header(http.Header{"Set-Cookie": {fmt.Sprint("a=rotating-", i)}})
	}
	r.Header(http.Header{"Sec-Websocket-Protocol": {"realtime, insecure-api-key.late-key-2"}})
	kit.Equal(t, r.Text("early-key-1 late-key-2 rotating-1099"), "REDACTED REDACTED REDACTED")
}

func TestAPlaceholderIsNoFinding(t *testing.T) {
	cases := map[string]bool{
		"Bearer " + secret: true, "Bearer not-a-real-token-1234": true,
		"Bearer <API_KEY>": false, "REDACTED": false, "Bearer test-key": false, "[FILTERED]": false, "Bearer sk-***abc": false,
		"finish_reason": false, "os.getenv(name)": false,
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

// FuzzHeaderAndAddress wants a credential to stay known, whatever else a request has.
func FuzzHeaderAndAddress(f *testing.F) {
	f.Add("Authorization", "Basic bWU6cGFzcy93b3JkMQ==", "https://me:password1@h/p?key=abcdefgh1")
	f.Add("Cookie", `a="b"; sid=1798284413`, "/")
	f.Add("Sec-Websocket-Protocol", "realtime, api-key.late-key-2", "/?sig")
	f.Fuzz(func(t *testing.T, name, value, address string) {
		r := cautious()
		r.Learn(secret)
		r.Header(http.Header{name: {value}})
		if parsed, err := url.Parse(address); err == nil {
			r.Address(parsed)
		}
		kit.Lacks(t, r.Message(value+"… "+secret), secret)
	})
}
