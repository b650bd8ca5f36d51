package suite_test

import (
	"strings"
	"testing"

	"evidence/eventmap"
	"evidence/internal/capture"
	"evidence/internal/suite"
	kit "evidence/internal/testkit"
)

func TestParseRequest(t *testing.T) {
	const text = `{"method": "POST", "path": "/say", "headers": {"A": "b"}, "query": {"c": "d"}, "body": {"e": true}}`

	request, err := capture.ParseRequest(kit.ParseJSON(t, text))
	kit.Check(t, err)
	kit.Equal(t, request, &eventmap.Request{
		Method:  "POST",
		Path:    "/say",
		Headers: map[string]string{"A": "b"},
		Query:   map[string]string{"c": "d"},
		Body:    map[string]any{"e": true},
	})
}

func TestParseRequestRefuses(t *testing.T) {
	for _, c := range []struct{ name, text string }{
		{"a list", `[]`},
		{"no body", `{"method": "POST"}`},
		{"a null body", `{"body": null}`},
		{"an unknown key", `{"body": {}, "url": "/say"}`},
		{"a method that is not a text", `{"body": {}, "method": 1}`},
		{"a path that is not a text", `{"body": {}, "path": ["say"]}`},
		{"headers that are not an object", `{"body": {}, "headers": []}`},
		{"a query parameter that is not a text", `{"body": {}, "query": {"limit": 1}}`},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := capture.ParseRequest(kit.ParseJSON(t, c.text))
			kit.Equal(t, eventmap.CodeOf(err), eventmap.InvalidRequest)
		})
	}
}

func TestServeRefusesAnUnknownOperationAndStopsAtWhatIsNotJSON(t *testing.T) {
	questions := strings.NewReader(`{"id": "a", "op": "sing"}` + "\noops\n" + `{"id": "b"}` + "\n")
	var replies strings.Builder

	err := suite.Serve(build(t, spec, client).codec, questions, &replies)
	kit.Equal(t, eventmap.CodeOf(err), eventmap.InvalidRequest)
	kit.Equal(t, kit.ParseJSON(t, replies.String()),
		kit.ParseJSON(t, `{"id": "a", "error": "INVALID_REQUEST", "message": "INVALID_REQUEST: there is no operation sing"}`))
}
