package conform_test

import (
	"strings"
	"testing"

	"evidence/internal/conform"
	kit "evidence/internal/testkit"
)

// FuzzCheck requires that no file makes a checker panic, and that a thorough check passes what a plain one does.
func FuzzCheck(f *testing.F) {
	const (
		request = "request: {fields: {input: prompt, context_ref: id}}, "
		events  = "run_id: run, events: {" + words + ends + "}"
	)
	var checkers []*conform.Checker
	for _, surface := range []string{
		onRoute + request + "http_error: {fields: {detail: fault}}, " + events,
		onSocket + request + "match: {id: id}, " + events,
	} {
		result := judgeRelay(f, surface)
		if !result.Findings.Holds() {
			f.Fatal(result.Findings.Err())
		}
		ofFrames, err := conform.New(result, result.Surfaces[0])
		kit.Check(f, err)
		ofRequests, err := conform.NewForRequests(result, result.Surfaces[0])
		kit.Check(f, err)
		checkers = append(checkers, ofFrames, ofRequests)
	}

	f.Add("data: {\"type\":\"word\",\"text\":\"a b\",\"run\":\"r\"}\n\ndata: {\"type\":\"end\"}\n\n")
	f.Add(`{"type":"word","id":1,"text":1}` + "\n" + `{"type":"end","id":2}` + "\n")
	f.Add(`[{"method":"POST","path":"/models/a:talk","query":{"q":"1"},"body":{"id":1,"promt":[{"":2}]}}]`)
	f.Add("HTTP/1.1 404 Not Found\r\n\r\n" + `{"fault":1}`)
	f.Add(`{"log":{"entries":[{"request":{"method":"GET","url":"ws://a/"},"response":{"status":101},
"_webSocketMessages":[{"type":"send","data":"{\"id\":1}"},{"type":"receive","data":"{\"type\":\"end\",\"id\":1}"}]}]}}`)

	f.Fuzz(func(t *testing.T, file string) {
		for _, checker := range checkers {
			checker.Thorough = false
			plain, _ := checker.Check("file", strings.NewReader(file))
			checker.Thorough = true
			thorough, _ := checker.Check("file", strings.NewReader(file))
			kit.Equal(t, thorough.Holds(), plain.Holds())
		}
	})
}
