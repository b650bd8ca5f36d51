//go:build linux

package bench

import (
	"bufio"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"evidence/eventmap"
	"evidence/internal/mock"
	kit "evidence/internal/testkit"
)

// ownResponses is a project with our own surfaces for OpenAI's spec, which is also in old.yaml.
func ownResponses(b *testing.B) *kit.Project {
	p := pinnedProject(b, codexPin)
	definition, _, _ := strings.Cut(kit.Read(b, kit.Repository("research", "adapters", "codex.yaml")), "\n  chat:")
	p.Write(kit.Files{"research/adapters/codex.yaml": definition})
	p.Run(0, "generate")
	return p
}

// startServer returns once a server has printed a line with some words, with the address that follows them.
// stop ends it, and gives the CPU that it has used, in milliseconds.
func startServer(b *testing.B, cmd *exec.Cmd, words string) (address string, stop func() float64) {
	output, input, err := os.Pipe()
	kit.Check(b, err)
	cmd.Stdout = input
	cmd.Stderr = input
	kit.Check(b, cmd.Start())
	kit.Check(b, input.Close())

	for lines := bufio.NewScanner(output); address == ""; {
		if !lines.Scan() {
			b.Fatalf("%s ended before it was ready", cmd.Path)
		}
		_, rest, _ := strings.Cut(lines.Text(), words)
		address, _, _ = strings.Cut(rest, ";")
	}
	go func() { _, _ = io.Copy(io.Discard, output) }()

	return address, func() float64 {
		kit.Check(b, cmd.Process.Signal(os.Interrupt))
		_ = cmd.Wait() // a server may well exit with the signal
		return (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds() * 1000
	}
}

// postStream gives a whole reply, or what went wrong.
func postStream(address, body string) string {
	response, err := http.Post(address+"/v1/responses", "application/json", strings.NewReader(body))
	if err != nil {
		return err.Error()
	}
	defer func() { _ = response.Body.Close() }()
	reply, err := io.ReadAll(response.Body)
	if err != nil {
		return err.Error()
	}
	return response.Status + "\n" + string(reply)
}

// BenchmarkMockReady is the CPU up to the end of the mock's first stream, beside that until Prism listens.
func BenchmarkMockReady(b *testing.B) {
	p := ownResponses(b)
	var ours, theirs []float64
	for range runs {
		address, stop := startServer(b, p.Command("mock", "codex"), "listening on ")
		kit.Contains(b, postStream(address, responsesRequest), "200 OK", "response.completed")
		ours = append(ours, stop())

		// Without --multiprocess=false, its work would be in a child whose time is lost.
		prism := exec.Command(kit.Repository("bin", "node_modules", ".bin", "prism"),
			"mock", "--multiprocess=false", "--host", "127.0.0.1", "--port", "0", "old.yaml")
		prism.Dir = p.Dir
		prism.Env = p.Command().Env
		_, stop = startServer(b, prism, "Prism is listening on ")
		theirs = append(theirs, stop())
	}
	report(b, metrics{"cpu-ms": median(ours), "prism-ms": median(theirs), "x-prism": median(ours) / median(theirs)})
}

const soundClient = `const { OpenAI } = require("openai");
const client = new OpenAI({ baseURL: process.env.EVIDENCE_URL + "/v1", apiKey: "dummy", maxRetries: 0 });
client.responses.create({ model: "m", input: "Hi", stream: true }).then(async (stream) => {
  process.exitCode = 1;
  for await (const event of stream) {
    if (event.type === "response.output_text.delta") process.stdout.write(event.delta);
    if (["response.completed", "response.incomplete"].includes(event.type)) process.exitCode = 0;
  }
});`

// BenchmarkMockCases counts the runs that all cases for Responses take. It runs once, since they are always the same.
func BenchmarkMockCases(b *testing.B) {
	p := ownResponses(b)
	p.Write(kit.Files{"client.cjs": soundClient})
	p.Env = append(p.Env, "NODE_PATH="+kit.Repository("bin", "node_modules"))

	var result struct {
		Findings []any
		Tally    mock.Tally
	}
	p.JSON(&result, 0, "mock", "codex", "--strict", "--prints-text", "--exec", "node client.cjs")
	kit.Equal(b, len(result.Findings), 0)
	cases, clientRuns := float64(result.Tally.Cases), float64(result.Tally.Runs)
	report(b, metrics{"cases": cases, "runs": clientRuns, "x-one-each": clientRuns / cases})
}

// BenchmarkMockStreams is the elapsed time of 200 streams at once, with and without clients that misbehave beside them.
func BenchmarkMockStreams(b *testing.B) {
	const streams, rude = 200, 4
	address, stop := startServer(b, ownResponses(b).Command("mock", "codex"), "listening on ")
	defer stop()
	want := postStream(address, responsesRequest)

	allAtOnce := func() float64 {
		var group sync.WaitGroup
		start := time.Now()
		for range streams {
			group.Go(func() { kit.Equal(b, postStream(address, responsesRequest), want) })
		}
		group.Wait()
		return time.Since(start).Seconds() * 1000
	}
	medianTime := func(beside func(*sync.WaitGroup)) float64 {
		var times []float64
		for range runs {
			var others sync.WaitGroup
			beside(&others)
			times = append(times, allAtOnce())
			others.Wait()
		}
		return median(times)
	}

	tooLarge := strings.Repeat(" ", eventmap.MaxFrame+1)
	alone := medianTime(func(*sync.WaitGroup) {})
	disturbed := medianTime(func(others *sync.WaitGroup) {
		others.Go(func() { kit.Contains(b, postStream(address, tooLarge), "413 ") })
		for range rude {
			stalled, err := net.Dial("tcp", strings.TrimPrefix(address, "http://"))
			kit.Check(b, err)
			b.Cleanup(func() { _ = stalled.Close() })
			_, _ = io.WriteString(stalled, "POST /v1/responses HTTP/1.1\r\nHost: x\r\nContent-Length: 100\r\n\r\n{")
		}
	})
	report(b, metrics{"ms": alone, "x-undisturbed": disturbed / alone})
}
