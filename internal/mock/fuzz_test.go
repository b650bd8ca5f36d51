package mock_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"evidence/internal/listen"
	"evidence/internal/mapgen"
	"evidence/internal/mock"
	kit "evidence/internal/testkit"
)

// FuzzRequest wants each request answered or refused, and never a fault of the mock's own.
func FuzzRequest(f *testing.F) {
	f.Add("POST", "/say", "", streamed)
	f.Add("POST", "/say?a=b", "gzip", `{"prompt":5}`)
	f.Add("POST", "/runs/r%2F1/stop", "identity", "")
	f.Add("GET", "/modles", "", "")
	server, err := newMock(f, spec, definition).Serve(listen.AnyLoopbackPort, nil, nil)
	kit.Check(f, err)
	defer server.Stop()

	f.Fuzz(func(t *testing.T, method, path, encoding, body string) {
		request, err := http.NewRequest(method, path, io.NopCloser(strings.NewReader(body)))
		if err != nil {
			return
		}
		request.Header.Set("Content-Encoding", encoding)
		reply := httptest.NewRecorder()
		server.ServeHTTP(reply, request)
		if reply.Code >= http.StatusInternalServerError {
			t.Errorf("%d %s", reply.Code, reply.Body)
		}
	})
}

// FuzzCapture wants a mock with cases, whatever a capture holds.
func FuzzCapture(f *testing.F) {
	for _, tape := range []string{textTape, toolTape, socketTape} {
		f.Add(tape)
	}
	lines := kit.Judge(f, kit.Files{"openapi.yaml": linesSpec}, linesSurface+linesEvents)
	socket := kit.Judge(f, kit.Files{"openapi.yaml": socketSpec}, socketDefinition)

	f.Fuzz(func(t *testing.T, tape string) {
		for _, result := range []*mapgen.Result{lines, socket} {
			m, err := mock.New(result, result.Surfaces[0], asCaptures(tape), false)
			kit.Check(t, err)
			kit.Contains(t, strings.Join(caseNames(m), " "), "plain", "cut:connection")
		}
	})
}
