//go:build linux

package bench

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	kit "evidence/internal/testkit"
)

const (
	responsesDefinition = `surfaces:
  responses:
    route: POST /v1/responses
    stream: sse
    sequence: sequence_number
    events:
      output_delta: {when: {type: response.output_text.delta}, fields: {text: delta}}
      failed: {when: {type: error}, fields: {detail: message}}
`
	responsesRequest = `{"model":"m","input":"Hello","stream":true}`
	lastFrame        = `{"type":"error","sequence_number":%d,"code":null,"param":null,"message":"That is all"}`
)

func responsesProject(b *testing.B, more string) *kit.Project {
	p := pinnedProject(b, codexPin)
	p.Write(kit.Files{"research/adapters/codex.yaml": responsesDefinition + more})
	p.Run(0, "generate")
	return p
}

// nthFrame is a piece of text or, at the end of a stream, its last frame.
func nthFrame(n, count int) string {
	if n == count-1 {
		return fmt.Sprintf(lastFrame, n)
	}
	return fmt.Sprintf(deltaFormat, n)
}

func serve(b *testing.B, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	b.Cleanup(server.Close)
	return server.URL
}

// startRecording returns the address of a proxy, which must have found no fault when the benchmark ends.
func startRecording(b *testing.B, p *kit.Project, target, upstream string) string {
	cmd := p.Command("record", target, "--to", upstream)
	stderr, err := cmd.StderrPipe()
	kit.Check(b, err)
	kit.Check(b, cmd.Start())

	lines := bufio.NewReader(stderr)
	first, _ := lines.ReadString('\n')
	b.Cleanup(func() {
		saved, _ := lines.ReadString('\n')
		kit.Contains(b, saved, "saved ")
		kit.Check(b, cmd.Process.Signal(os.Interrupt))
		kit.Check(b, cmd.Wait())
	})
	address, _, _ := strings.Cut(strings.TrimPrefix(first, "listening on "), ";")
	return address
}

// lockstep sends each frame only once the client has the one before. So a frame that is held back stops it.
type lockstep struct {
	sentAt   chan time.Time
	received chan bool
}

const timedFrames = 5000

func newLockstep() lockstep {
	return lockstep{sentAt: make(chan time.Time, 1), received: make(chan bool)}
}

func (l lockstep) send(b *testing.B, write func(frame string)) {
	for n := range timedFrames {
		l.sentAt <- time.Now()
		write(nthFrame(n, timedFrames))
		select {
		case <-l.received:
			time.Sleep(time.Millisecond) // as between the tokens of a fast model, so that the proxy has gone idle
		case <-time.After(10 * time.Second):
			b.Errorf("frame %d was held back", n)
			return
		}
	}
}

// receive gives the median time that a frame took, in milliseconds.
func (l lockstep) receive(b *testing.B, read func() error) float64 {
	var delays []float64
	for range timedFrames {
		kit.Check(b, read())
		delays = append(delays, time.Since(<-l.sentAt).Seconds()*1000)
		l.received <- true
	}
	return median(delays)
}

func reportDelay(b *testing.B, direct, recorded float64) {
	report(b, metrics{"ms-added": recorded - direct, "x-direct": recorded / direct})
}

// BenchmarkRecordDelay gives the time from a server's write to a client's read, with and without the proxy.
func BenchmarkRecordDelay(b *testing.B) {
	b.Run("sse", func(b *testing.B) {
		steps := newLockstep()
		upstream := serve(b, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/event-stream")
			_ = http.NewResponseController(w).Flush()
			steps.send(b, func(frame string) {
				_, _ = io.WriteString(w, "data: "+frame+"\n\n")
				_ = http.NewResponseController(w).Flush()
			})
		})
		delayAt := func(address string) float64 {
			response, err := http.Post(address+"/v1/responses", "application/json", strings.NewReader(responsesRequest))
			kit.Check(b, err)
			defer func() { _ = response.Body.Close() }()
			lines := bufio.NewReader(response.Body)
			return steps.receive(b, func() error {
				_, _ = lines.ReadString('\n')
				_, err := lines.ReadString('\n')
				return err
			})
		}
		reportDelay(b, delayAt(upstream), delayAt(startRecording(b, responsesProject(b, ""), "codex", upstream)))
	})

	b.Run("websocket", func(b *testing.B) {
		p := responsesProject(b, "")
		onSocket := strings.NewReplacer("route: POST /v1/responses", "event_schema: ResponseStreamEvent", "sse", "json")
		p.Write(kit.Files{"research/adapters/codex.yaml": onSocket.Replace(responsesDefinition)})

		steps := newLockstep()
		upstream := serve(b, func(w http.ResponseWriter, r *http.Request) {
			socket, _ := websocket.Accept(w, r, nil)
			steps.send(b, func(frame string) { _ = socket.Write(r.Context(), websocket.MessageText, []byte(frame)) })
			_ = socket.Close(websocket.StatusNormalClosure, "")
		})
		delayAt := func(address string) float64 {
			socket, _, err := websocket.Dial(b.Context(), address, nil)
			kit.Check(b, err)
			defer func() { _, _, _ = socket.Read(b.Context()) }() // the server's close
			return steps.receive(b, func() error {
				_, _, err := socket.Read(b.Context())
				return err
			})
		}
		reportDelay(b, delayAt(upstream), delayAt(startRecording(b, p, "codex", upstream)))
	})
}

// BenchmarkRecord1GB passes one long reply on, saves it and checks it, beside a tenth of that. Each runs once.
func BenchmarkRecord1GB(b *testing.B) {
	costOf := func(size int) cost {
		count := size / len("data: "+nthFrame(0, 2)+"\n\n")
		upstream := serve(b, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/event-stream")
			for n := range count {
				_, _ = io.WriteString(w, "data: "+nthFrame(n, count)+"\n\n")
			}
		})
		client := kit.Program(b, "curl") + " -sSf -o /dev/null -d '" + responsesRequest + "' $EVIDENCE_URL/v1/responses"
		return runOnce(b, responsesProject(b, ""), commandOf(evidence, "record", "codex", "--strict", "--to", upstream, "--exec", client))
	}
	tenth, whole := costOf(100e6), costOf(1e9)
	report(b, metrics{"cpu-ms": whole.milliseconds, "MB": whole.megabytes, "x-memory": whole.megabytes / tenth.megabytes})
}

// BenchmarkCassettes verifies a folder of vcrpy's cassettes, each with a request and a reply of 50 frames.
func BenchmarkCassettes(b *testing.B) {
	const frames = 50
	cassette := "interactions:\n- request:\n    body: '" + responsesRequest + "'\n" +
		"    headers:\n      content-type:\n      - application/json\n    method: POST\n    uri: https://upstream.example/v1/responses\n" +
		"  response:\n    headers:\n      Content-Type:\n      - text/event-stream\n    status:\n      code: 200\n    body:\n      string: '"
	for n := range frames {
		cassette += "data: " + nthFrame(n, frames) + "\n\n\n        "
	}
	cassette += "'\nversion: 1\n"

	withCassettes := func(b *testing.B, count int) *kit.Project {
		p := responsesProject(b, "    captures: [cassettes/**]\n")
		for i := range count {
			p.Write(kit.Files{fmt.Sprintf("cassettes/test_%d.yaml", i): cassette})
		}
		return p
	}
	tenTimes(b, []load{{name: "cassettes", size: 1000, project: withCassettes, command: commandOf(evidence, "verify", "--strict")}})
}
