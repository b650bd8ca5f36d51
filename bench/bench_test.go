//go:build linux

// Package bench measures the built binary beside other programs. Run it with `make bench`.
package bench

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"evidence/eventmap"
	kit "evidence/internal/testkit"
)

const runs = 5

// cost is a program's median CPU time, user and system with its children, and its peak memory.
type cost struct{ seconds, megabytes float64 }

// measure runs a command through GNU time: a child of this process would inherit its peak memory.
func measure(b *testing.B, p *kit.Project, before func(), exit int, program string, args ...string) cost {
	b.Helper()
	if built := kit.Repository("bin", program); !filepath.IsAbs(program) && slices.Contains([]string{"evidence", "bareparse", "oasdiff"}, program) {
		program = built
	}
	var seconds, megabytes []float64
	for range runs {
		if before != nil {
			before()
		}
		report := filepath.Join(p.Home, "time")
		cmd := exec.Command(kit.Program(b, "time"), append([]string{"-q", "-f", "%M", "-o", report, program}, args...)...)
		cmd.Dir, cmd.Env = p.Dir, p.Command().Env
		var stderr bytes.Buffer
		cmd.Stderr = &stderr
		if err := cmd.Run(); cmd.ProcessState.ExitCode() != exit {
			b.Fatalf("%s %v: %v\n%s", program, args, err, &stderr)
		}
		kilobytes, err := strconv.ParseFloat(strings.TrimSpace(kit.Read(b, report)), 64)
		kit.Check(b, err)
		seconds, megabytes = append(seconds, (cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime()).Seconds()), append(megabytes, kilobytes/1000)
	}
	slices.Sort(seconds)
	slices.Sort(megabytes)
	return cost{seconds[runs/2], megabytes[runs/2]}
}

func TestMain(m *testing.M) {
	_ = os.Setenv("PATH", kit.Repository("bin")+":"+os.Getenv("PATH"))
	m.Run()
}

func show(b *testing.B, metrics map[string]float64) {
	b.ReportMetric(0, "ns/op")
	for unit, value := range metrics {
		b.ReportMetric(value, unit)
	}
}

const (
	openAI    = "github.com/openai/openai-openapi"
	codexPin  = "9c8e1216bdaee0b020d1253ab7cc03a32eb36efe"
	ollamaPin = "a836eb8c3cc21a30020aadc70a1cc06012a4ef01"
)

func withSpec(b *testing.B, ref string) *kit.Project {
	p := kit.NewProject(b, "EVIDENCE_MIRROR="+kit.Shared(b, "upstream"))
	upstream := &kit.Repo{T: b, Dir: kit.Shared(b, "upstream/"+openAI+".git")}
	p.Write(kit.Files{"old.yaml": upstream.Git("show", ref+":openapi.yaml") + "\n", "new.yaml": upstream.Git("show", codexPin+":openapi.yaml") + "\n"})
	p.Run(0, "pin", "codex", openAI, "openapi.yaml", "--ref", ref)
	return p
}

func BenchmarkWarmVerify(b *testing.B) {
	p := withSpec(b, codexPin)
	definition := kit.Read(b, kit.Repository("research", "adapters", "codex.yaml"))
	p.Write(kit.Files{"research/adapters/codex.yaml": definition})
	p.Run(0, "generate")
	verify, parse, sum := measure(b, p, nil, 0, "evidence", "verify"), measure(b, p, nil, 0, "bareparse", "new.yaml"), measure(b, p, nil, 0, "sha256sum", "new.yaml")
	for i := range 9 {
		p.Write(kit.Files{fmt.Sprintf("research/adapters/a%d.yaml", i): "pin: codex\n" + definition})
	}
	p.Run(0, "generate")
	ten := measure(b, p, nil, 0, "evidence", "verify")
	show(b, map[string]float64{
		"cpu-ms": 1000 * verify.seconds, "MB": verify.megabytes, "x-bare-parse": verify.seconds / parse.seconds,
		"x-sha256sum": verify.seconds / sum.seconds, "x-bare-parse-with-10-adapters": ten.seconds / parse.seconds,
	})
}

func BenchmarkDiff(b *testing.B) {
	p := withSpec(b, "db14b6e")
	p.Write(kit.Files{"research/adapters/codex.yaml": "surfaces: {responses: {route: POST /v1/responses}}"})
	p.Run(2, "diff", "codex", "--ref", codexPin)
	ours, theirs := measure(b, p, nil, 2, "evidence", "diff", "codex", "--ref", codexPin), measure(b, p, nil, 0, "oasdiff", "breaking", "old.yaml", "new.yaml")
	show(b, map[string]float64{"cpu-ms": 1000 * ours.seconds, "MB": ours.megabytes, "x-oasdiff-cpu": ours.seconds / theirs.seconds, "x-oasdiff-memory": ours.megabytes / theirs.megabytes})
}

func BenchmarkColdVerify(b *testing.B) {
	host := kit.NewHost(b, kit.Backend(b, kit.Shared(b, "upstream")))
	p := kit.NewProject(b, "EVIDENCE_MIRROR="+host.URL)
	p.Run(0, "pin", "ollama", "github.com/ollama/ollama", "docs/openapi.yaml", "--ref", ollamaPin)
	host.Bytes.Store(0)
	ours := measure(b, p, func() { kit.Check(b, os.RemoveAll(p.Cache)) }, 0, "evidence", "verify")
	moved := host.Bytes.Swap(0)
	theirs := measure(b, p, func() { p.Remove("clone") }, 0, "sh", "-c", "git init -q clone && cd clone && git remote add origin "+host.URL+
		"/github.com/ollama/ollama.git && git fetch -q --depth=1 --filter=tree:0 origin "+ollamaPin+" && git cat-file blob "+ollamaPin+":docs/openapi.yaml")
	show(b, map[string]float64{"kB": float64(moved) / runs / 1000, "x-git-bytes": float64(moved) / float64(host.Bytes.Load()), "x-git-cpu": ours.seconds / theirs.seconds})
}

func repeat(n int, separator, format string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = strings.ReplaceAll(format, "%", strconv.Itoa(i))
	}
	return strings.Join(parts, separator)
}

// synthetic is a project on an upstream of one schema, with a pin for each name.
func synthetic(b *testing.B, schema, events string, pins int) *kit.Project {
	p, upstream := kit.NewProject(b), kit.NewRepo(b, b.TempDir())
	upstream.Commit(kit.Files{"s.json": schema})
	p.Run(0, "pin", "p0", upstream.Dir, "s.json")
	_, pin, _ := strings.Cut(strings.TrimSuffix(p.Read("research/evidence.json"), "  }\n}\n"), `"p0":`)
	p.Write(kit.Files{"research/evidence.json": `{"format": 1, "pins": {` + repeat(pins, ",", `"p%":`+pin) + "}}"})
	for i := range pins {
		p.Write(kit.Files{fmt.Sprintf("research/adapters/p%d.yaml", i): "surfaces:\n  s:\n    stream: jsonl\n    event_schema: Event\n    events:\n" + events})
	}
	p.Run(0, "generate")
	return p
}

// BenchmarkTenTimes gives the cost of each load as a multiple of that of a tenth of it.
func BenchmarkTenTimes(b *testing.B) {
	const (
		one     = "      completed: {when: {type: v1}, fields: {finish_reason: text}}\n"
		variant = `"V%": {"required": ["type"], "properties": {"type": {"const": "v%"}, "text": {"type": "string"}, "inner": {"$ref": "#/$defs/Event"}}}`
	)
	union := func(schemas, members int) string {
		return `{"$defs": {"Event": {"oneOf": [` + repeat(members, ",\n", `{"$ref": "#/$defs/V%"}`) + "]},\n" + repeat(schemas, ",\n", variant) + "}}"
	}
	for _, c := range []struct {
		name string
		size int
		load func(b *testing.B, n int) (*kit.Project, []string)
	}{
		{"schemas", 50_000, func(b *testing.B, n int) (*kit.Project, []string) {
			return synthetic(b, union(n, 5), one, 1), []string{"verify"}
		}},
		{"variants", 20_000, func(b *testing.B, n int) (*kit.Project, []string) {
			return synthetic(b, union(n, n), one, 1), []string{"verify"}
		}},
		{"variants-diffed", 20_000, func(b *testing.B, n int) (*kit.Project, []string) {
			return synthetic(b, union(n, n), "", 1), []string{"diff", "p0"}
		}},
		{"pins", 200, func(b *testing.B, n int) (*kit.Project, []string) {
			return synthetic(b, union(50, 50), one, n), []string{"verify"}
		}},
		{"claims", 10_000, func(b *testing.B, n int) (*kit.Project, []string) {
			schema := `{"$defs": {"Event": {"properties": {` + repeat(n, ",\n", `"f%": {"type": "string"}`) + "}}}}"
			return synthetic(b, schema, "      output_delta:\n"+repeat(n, "", "        - fields: {text: f%}\n"), 1), []string{"verify"}
		}},
		{"frames", 200_000, func(b *testing.B, n int) (*kit.Project, []string) {
			p := synthetic(b, union(50, 50), one, 1)
			p.Write(kit.Files{"frames.jsonl": repeat(n, "", `{"type": "v2", "text": "word %"}`+"\n") + `{"type": "v1"}`})
			return p, []string{"conform", "p0/s", "frames.jsonl"}
		}},
	} {
		b.Run(fmt.Sprint(c.size, "-", c.name), func(b *testing.B) {
			var costs []cost
			for _, n := range []int{c.size / 10, c.size} {
				p, args := c.load(b, n)
				costs = append(costs, measure(b, p, nil, 0, "evidence", args...))
			}
			show(b, map[string]float64{"cpu-ms": 1000 * costs[1].seconds, "MB": costs[1].megabytes, "x-cpu": costs[1].seconds / costs[0].seconds, "x-memory": costs[1].megabytes / costs[0].megabytes})
		})
	}
}

func BenchmarkDecode100MB(b *testing.B) {
	p := kit.NewProject(b)
	text := kit.Read(b, kit.Repository("generated", "codex.map.json"))
	var frames [][]byte
	var stream bytes.Buffer
	for i := 0; stream.Len() < 100e6; i++ {
		frames = append(frames, fmt.Appendf(nil, `{"type":"response.output_text.delta","sequence_number":%d,"item_id":"msg_0123456789abcdef","output_index":0,"content_index":0,"delta":" word","logprobs":[]}`, i))
		fmt.Fprintf(&stream, "event: response.output_text.delta\ndata: %s\n\n", frames[i])
	}
	stream.WriteString("data: {\"type\":\"response.completed\"}\n\n")
	p.Write(kit.Files{"generated/codex.map.json": text, "stream.sse": stream.String()})
	m, err := eventmap.Load(strings.NewReader(text))
	kit.Check(b, err)
	codec, err := m.Codec("responses")
	kit.Check(b, err)
	var ratios []float64
	for range runs {
		start := time.Now()
		for _, frame := range frames {
			kit.Check(b, json.Unmarshal(frame, new(any)))
		}
		plain := time.Since(start)
		start = time.Now()
		decoder, count := codec.NewDecoder(bufio.NewReader(bytes.NewReader(stream.Bytes()))), 0
		for _, err = decoder.Next(); err == nil; _, err = decoder.Next() {
			count++
		}
		if ratios = append(ratios, float64(time.Since(start))/float64(plain)); !errors.Is(err, io.EOF) || count != len(frames)+1 {
			b.Fatal(count, err)
		}
	}
	slices.Sort(ratios)
	show(b, map[string]float64{"x-json.Unmarshal": ratios[runs/2], "MB-of-translate": measure(b, p, nil, 0, "evidence", "translate", "codex/responses", "stream.sse").megabytes})
}
