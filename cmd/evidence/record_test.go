package main

import (
	"bufio"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"evidence/internal/finding"
	kit "evidence/internal/testkit"
)

const recordings = "research/captures/parrot/say/"

// proxy is a running `evidence record`.
type proxy struct {
	t      *testing.T
	url    string
	cmd    *exec.Cmd
	stderr *bufio.Reader
	stdout strings.Builder
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func startProxy(t *testing.T, p *kit.Project, target, to string) *proxy {
	x := &proxy{t: t, cmd: p.Command("record", target, "--to", to)}
	x.cmd.Stdout = &x.stdout
	stderr, err := x.cmd.StderrPipe()
	kit.Check(t, err)
	kit.Check(t, x.cmd.Start())
	t.Cleanup(func() { _ = x.cmd.Process.Kill() })

	x.stderr = bufio.NewReader(stderr)
	first, _ := x.stderr.ReadString('\n')
	address, _, _ := strings.Cut(strings.TrimPrefix(first, "listening on "), ";")
	x.url = address
	kit.Contains(t, x.url, "://127.0.0.1:")
	return x
}

// awaitSaved waits until one more capture has been written and checked.
func (x *proxy) awaitSaved() {
	line, _ := x.stderr.ReadString('\n')
	kit.Contains(x.t, line, "saved ")
}

// stop presses Ctrl-C, and returns all that was printed.
func (x *proxy) stop(exit int) string {
	x.t.Helper()
	kit.Check(x.t, x.cmd.Process.Signal(os.Interrupt))
	rest, _ := io.ReadAll(x.stderr)
	_ = x.cmd.Wait()
	out := string(rest) + x.stdout.String()
	if code := x.cmd.ProcessState.ExitCode(); code != exit {
		x.t.Errorf("record exited %d, want %d:\n%s", code, exit, out)
	}
	return out
}

func (x *proxy) say() *http.Response {
	x.t.Helper()
	response, err := http.Post(x.url+"/v1/say", "application/json", strings.NewReader(sayRequest))
	kit.Check(x.t, err)
	x.t.Cleanup(func() { _ = response.Body.Close() })
	return response
}

func send(w http.ResponseWriter, frames ...string) {
	w.Header().Set("Content-Type", "text/event-stream")
	_, _ = io.WriteString(w, sse(frames...))
	_ = http.NewResponseController(w).Flush()
}

func readExactly(t *testing.T, body io.Reader, want string) {
	t.Helper()
	got := make([]byte, len(want))
	_, err := io.ReadFull(body, got)
	kit.Check(t, err)
	kit.Equal(t, string(got), want)
}

func TestRecordHoldsNoFrameBack(t *testing.T) {
	w := pinned(t)
	clientHasIt := make(chan bool)
	x := startProxy(t, w.Project, "parrot", serve(t, func(out http.ResponseWriter, _ *http.Request) {
		send(out, word)
		<-clientHasIt
		send(out, done)
	}))
	response := x.say()
	readExactly(t, response.Body, sse(word))
	close(clientHasIt)
	readExactly(t, response.Body, sse(done))
	x.awaitSaved()

	kit.Contains(t, x.stop(0), "recording.capture: 1 request, 2 frames")
	kit.Equal(t, w.Read(recordings+"recording.capture"), "evidence-capture 1\n"+
		"request POST /v1/say\nheader Content-Type: application/json\n> "+sayRequest+"\n"+
		"status 200\nheader Content-Type: text/event-stream\n< data: "+word+"\n<\n< data: "+done+"\n<\nend\n")
	kit.Lacks(t, w.Run(0, "verify", "--strict"), "binding-unobserved")
}

func TestAReplyMayStartWhileItsRequestIsStillRead(t *testing.T) {
	x := startProxy(t, pinned(t).Project, "parrot", serve(t, func(out http.ResponseWriter, r *http.Request) {
		_ = http.NewResponseController(out).EnableFullDuplex()
		send(out, word)
		_, _ = io.Copy(out, r.Body)
	}))
	body, sending := io.Pipe()
	giveUp := time.AfterFunc(time.Minute, func() { _ = sending.CloseWithError(os.ErrDeadlineExceeded) })
	defer giveUp.Stop()
	go func() { _, _ = io.WriteString(sending, "early") }()
	response, err := http.Post(x.url+"/echo", "text/plain", body)
	kit.Check(t, err)
	defer func() { _ = response.Body.Close() }()

	readExactly(t, response.Body, sse(word))
	_, _ = io.WriteString(sending, " and late")
	kit.Check(t, sending.Close())
	readExactly(t, response.Body, "early and late")
}

func TestRecordKeepsWhatCameBeforeABreak(t *testing.T) {
	hang := func(out http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		send(out, word)
		<-r.Context().Done()
	}
	cases := []struct {
		name     string
		upstream http.HandlerFunc
		breakOff func(*proxy, *http.Response)
		exit     int
		lastLine string
	}{
		{
			name: "upstream drops the connection",
			upstream: func(out http.ResponseWriter, _ *http.Request) {
				send(out, word)
				panic(http.ErrAbortHandler)
			},
			breakOff: func(x *proxy, response *http.Response) {
				if _, err := io.ReadAll(response.Body); err == nil {
					x.t.Error("the client took a broken reply for a whole one")
				}
				x.awaitSaved()
			},
			exit:     finding.ExitFails,
			lastLine: "incomplete upstream dropped the connection",
		},
		{
			name: "upstream closes a reply that has no length",
			upstream: func(out http.ResponseWriter, r *http.Request) {
				_, _ = io.Copy(io.Discard, r.Body)
				conn, _, _ := http.NewResponseController(out).Hijack()
				_, _ = io.WriteString(conn, "HTTP/1.0 200 OK\r\n\r\n"+sse(word))
				_ = conn.Close()
			},
			breakOff: func(x *proxy, _ *http.Response) { x.awaitSaved() },
			exit:     finding.ExitFails,
			lastLine: "incomplete upstream dropped the connection",
		},
		{
			name:     "record is interrupted",
			upstream: hang,
			breakOff: func(*proxy, *http.Response) {},
			exit:     finding.ExitFails,
			lastLine: "incomplete the recording was interrupted",
		},
		{
			name:     "the client hangs up",
			upstream: hang,
			breakOff: func(x *proxy, response *http.Response) {
				_ = response.Body.Close()
				x.awaitSaved()
			},
			exit:     finding.ExitHolds,
			lastLine: "incomplete the client closed the connection",
		},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			w := pinned(t)
			x := startProxy(t, w.Project, "parrot", serve(t, c.upstream))
			response := x.say()
			readExactly(t, response.Body, sse(word))
			c.breakOff(x, response)

			kit.Contains(t, x.stop(c.exit), "the capture is incomplete")
			kit.Contains(t, w.Read(recordings+"recording.capture"), "< data: "+word+"\n<\n"+c.lastLine+"\n")
			kit.Contains(t, w.Run(c.exit, "verify"), "the capture is incomplete")
		})
	}
}

// The planted secrets have no form that gives them away.
var planted = []string{"in-a-header-1", "in-a-cookie-2", "in-a-query-3", "in-a-body-4", "in-a-frame-5", "in-a-reply-6", "in-a-variable-7", "unnamed-8"}

func lacksPlanted(t *testing.T, p *kit.Project, output string) {
	t.Helper()
	kit.Lacks(t, output, planted...)
	for _, dir := range []string{p.Dir, p.Home, p.Cache} {
		for name, content := range kit.Tree(t, dir) {
			kit.Lacks(t, name+content, planted...)
		}
	}
}

func TestAPlantedSecretReachesNoFileAndNoOutput(t *testing.T) {
	w := pinned(t)
	kit.Program(t, "curl")
	var got strings.Builder
	upstream := serve(t, func(out http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprint(&got, r.URL, r.Header, string(body))
		out.Header().Set("Set-Cookie", "session=in-a-reply-6; Path=/")
		out.Header().Set("Content-Encoding", "gzip")
		zipped := gzip.NewWriter(out)
		echo := `{"type":"word","text":"in-a-header-1 in-a-cookie-2 in-a-query-3 in-a-body-4 in-a-reply-6 in-a-variable-7"}`
		_, _ = io.WriteString(zipped, sse(echo, `{"type":"done","reason":"in-a-header-1","token":"in-a-frame-5"}`))
		_ = zipped.Close()
	})

	w.Env = append(w.Env, "PARROT_KEY=in-a-variable-7")
	client := `curl -sS --compressed "$EVIDENCE_URL/v1/say?key=in-a-query-3&x=unnamed-8&unnamed-8" -H 'Authorization: Bearer in-a-header-1' ` +
		`-H 'X-Own: unnamed-8' -b id=in-a-cookie-2 -d '{"bird":"polly","prompt":"'$PARROT_KEY'","password":"in-a-body-4"}'`
	for _, format := range []string{"text", "json"} {
		out := w.Run(finding.ExitFails, "record", "parrot", "--to", upstream, "--exec", client, "--env", "PARROT_KEY", "--format", format)
		kit.Contains(t, out, "password is not declared", `"text":"REDACTED REDACTED`)
		lacksPlanted(t, w.Project, out)
	}
	kit.Contains(t, got.String(), "in-a-header-1", "in-a-cookie-2", "in-a-query-3", "in-a-body-4", "in-a-variable-7", "unnamed-8")
	kit.Contains(t, w.Read(recordings+"recording-2.capture"), "request POST /v1/say?REDACTED=&key=REDACTED&x=REDACTED\n", `"password":"REDACTED"`)
}

func TestASecretInAnothersCaptureIsNamedAndNotPrinted(t *testing.T) {
	w := pinned(t)
	long := "in-a-header-1" + strings.Repeat("x1", 40)
	w.Stdin = "HTTP/1.1 200 OK\nX-Api-Key: " + long + "\nSet-Cookie: a=in-a-cookie-2\n\n" +
		sse(`{"type":"`+long+`"}`, `{"type":"done","reason":"finished","secret":"in-a-frame-5"}`)
	out := w.Run(0, "conform", "parrot", "-")
	kit.Contains(t, out, "warning[capture-secret]", "in a cookie, the header X-Api-Key, the key secret")
	lacksPlanted(t, w.Project, out)
}

const socketDefinition = `pin: parrot
surfaces:
  talk:
    stream: json
    request_schema: socket.schema.json#/$defs/Frame
    event_schema: socket.schema.json#/$defs/Speech
    match: {talk: channel}
    events:
      output_delta: {when: {state: partial}, fields: {text: text}}
      completed: {when: {state: final}}
`

func withSocket(t *testing.T) *world {
	w := newWorld(t)
	w.upstream.Commit(kit.Files{"socket.schema.json": example(t, "common/socket.schema.json")})
	w.Write(kit.Files{"research/adapters/socket.yaml": socketDefinition})
	w.Run(0, "pin", "parrot", w.url, "socket.schema.json")
	return w
}

const (
	socketCapture = "research/captures/socket/talk/recording.capture"
	askA          = `{"channel":"a","payload":{}}`
	partialA      = `{"state":"partial","talk":"a","text":"mine"}`
	finalA        = `{"state":"final","talk":"a"}`
)

func TestRecordAWebSocket(t *testing.T) {
	frames := []string{`{"hello":{"deviceToken":"in-a-frame-5"}}`, `{"state":"partial","talk":"b","text":"in-a-body-4"}`, partialA, finalA}
	for _, drops := range []bool{false, true} {
		t.Run(fmt.Sprint("upstream drops it: ", drops), func(t *testing.T) {
			w := withSocket(t)
			sent := frames
			if drops {
				sent = frames[:3]
			}
			upstream := serve(t, func(out http.ResponseWriter, r *http.Request) {
				if r.URL.Query().Get("token") != "in-a-query-3" || r.Header.Get("Authorization") != "Bearer in-a-header-1" {
					http.Error(out, "who are you?", http.StatusUnauthorized)
					return
				}
				socket, _ := websocket.Accept(out, r, &websocket.AcceptOptions{Subprotocols: []string{"talk"}})
				defer func() { _ = socket.CloseNow() }()
				_, _, _ = socket.Read(r.Context())
				for _, frame := range sent {
					_ = socket.Write(r.Context(), websocket.MessageText, []byte(frame))
				}
				if !drops {
					_ = socket.Close(4000, "that is all")
				}
			})
			x := startProxy(t, w.Project, "socket", "ws"+strings.TrimPrefix(upstream, "http"))

			_, refusal, _ := websocket.Dial(t.Context(), x.url, nil)
			kit.Equal(t, refusal.StatusCode, http.StatusUnauthorized)
			socket, _, err := websocket.Dial(t.Context(), x.url+"/?token=in-a-query-3", &websocket.DialOptions{
				HTTPHeader:   http.Header{"Authorization": {"Bearer in-a-header-1"}},
				Subprotocols: []string{"unnamed-8", "talk"},
			})
			kit.Check(t, err)
			kit.Equal(t, socket.Subprotocol(), "talk")
			kit.Check(t, socket.Write(t.Context(), websocket.MessageText, []byte(`{"channel":"a","payload":{"auth":{"token":"in-a-body-4"}}}`)))
			for _, frame := range sent {
				_, data, err := socket.Read(t.Context())
				kit.Check(t, err)
				kit.Equal(t, string(data), frame)
			}
			_, _, err = socket.Read(t.Context())
			x.awaitSaved()

			if drops {
				kit.Equal(t, websocket.CloseStatus(err), -1)
				lacksPlanted(t, w.Project, x.stop(finding.ExitFails))
				kit.Contains(t, w.Read(socketCapture), partialA+"\nincomplete upstream dropped the connection\n")
				return
			}
			kit.Equal(t, websocket.CloseStatus(err), 4000)
			out := x.stop(0)
			kit.Contains(t, out, "1 request, 2 frames; not checked: 2 frames of other traffic")
			lacksPlanted(t, w.Project, out)
			kit.Equal(t, strings.Count(w.Run(0, "translate", "socket", socketCapture), "\n"), 2)
		})
	}
}

func TestRecordAProgram(t *testing.T) {
	w := withSocket(t)
	w.Env = append(w.Env, "UNNAMED=unnamed-8")
	w.Stdin = askA + "\n"
	output := `{"token":"in-a-frame-5"}` + "\r\n" + partialA + "\n" + finalA
	w.Write(kit.Files{"frames.txt": output})

	var stdout, stderr strings.Builder
	cmd := w.Command("record", "socket", "--stdio", "read request; cat frames.txt; rm frames.txt; echo in-a-frame-5 $UNNAMED >&2; exit 5")
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	kit.Check(t, cmd.Run())
	kit.Equal(t, stdout.String(), output)
	kit.Equal(t, w.Read(socketCapture), "evidence-capture 1\nconnection stdio\n> "+askA+"\n< {\"token\":\"REDACTED\"}\n< "+partialA+"\n< "+finalA+"\nend\n")
	kit.Lacks(t, stderr.String(), "unnamed-8")

	kit.Contains(t, w.Run(finding.ExitFails, "record", "socket", "--name", "crash", "--stdio", "read request; echo '"+partialA+"'"), "upstream dropped")
	kit.Contains(t, w.Run(finding.ExitIncomplete, "record", "socket", "--stdio", "no-such-program"), "could not start")
	kit.Equal(t, len(kit.Tree(t, filepath.Join(w.Dir, filepath.Dir(socketCapture)))), 2)
}

func TestASlowReaderGetsAllThatAProgramPrinted(t *testing.T) {
	w := withSocket(t)
	w.Stdin = askA + "\n"
	output := strings.Repeat(partialA+"\n", 2600) + finalA + "\n" // more than one pipe holds, and less than two
	w.Write(kit.Files{"frames.txt": output})
	cmd := w.Command("record", "socket", "--stdio", "read request; cat frames.txt")
	stdout, err := cmd.StdoutPipe()
	kit.Check(t, err)
	kit.Check(t, cmd.Start())

	time.Sleep(2 * time.Second) // past the time that a program's leftovers are waited for
	got, _ := io.ReadAll(stdout)
	kit.Check(t, cmd.Wait())
	kit.Equal(t, len(got), len(output))
}

func TestRecordSaysWhyItHasNothing(t *testing.T) {
	w := pinned(t)
	kit.Program(t, "curl")
	upstream := serve(t, func(http.ResponseWriter, *http.Request) {})
	gone := httptest.NewServer(nil)
	gone.Close()

	cases := []struct {
		to, client string
		exit       int
		says       string
	}{
		{upstream, "true", 3, "no traffic came"},
		{upstream, "exit 4", 3, "exit status 4"},
		{upstream, "curl -s $EVIDENCE_URL/say", 3, "what passed was GET /say"},
		{gone.URL, "curl -s -d {} $EVIDENCE_URL/v1/say?key=in-a-query-3", 3, "upstream did not answer"},
		{"parrot.example", "true", 1, "not the address of a server"},
		{"http://me:in-a-header-1@127.0.0.1:1", "true", 1, "holds a login"},
	}
	for _, c := range cases {
		out := w.Run(c.exit, "record", "parrot", "--to", c.to, "--exec", c.client)
		kit.Contains(t, out, c.says)
		lacksPlanted(t, w.Project, out)
	}
	if _, err := os.Stat(filepath.Join(w.Dir, recordings)); err == nil {
		t.Error("it has made a folder for nothing")
	}
}

func TestARecorderThatIsKilledLosesNothing(t *testing.T) {
	w := pinned(t)
	x := startProxy(t, w.Project, "parrot", serve(t, func(out http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		send(out, word, done)
		<-r.Context().Done()
	}))
	readExactly(t, x.say().Body, sse(word, done))
	for !strings.Contains(w.Read(recordings+"recording.capture"), done) {
		time.Sleep(time.Millisecond)
	}
	kit.Check(t, x.cmd.Process.Kill())
	kit.Contains(t, w.Fails(finding.StreamTruncated, "verify").Message, "the file is cut off")
}
