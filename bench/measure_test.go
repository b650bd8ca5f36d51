//go:build linux

// Package bench measures the built binary beside other programs. Run it with `make bench`.
//
// measure_test.go runs and measures programs. The benchmarks are on real specs
// (specs_test.go), on every revision of one (revisions_test.go), on generated
// loads (scale_test.go, readers_test.go), on a real client's types (code_test.go),
// on a long stream (decode_test.go), on recorded traffic (record_test.go), and on the mock (mock_test.go).
//
// If EVIDENCE_BENCH_BASE is the path of an earlier build, absolute or from the top
// of the checkout, each run of evidence is paired with a run of that build. The
// x-base metrics then give our CPU time as a multiple of its own.
package bench

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	kit "evidence/internal/testkit"
)

// runs is how many times a command runs for one figure.
const runs = 5

// The programs that `make bench` builds.
var (
	evidence  = kit.Repository("bin", "evidence")
	bareparse = kit.Repository("bin", "bareparse")
	oasdiff   = kit.Repository("bin", "oasdiff")
)

func TestMain(m *testing.M) {
	// A kit.Project runs the evidence that is on PATH.
	_ = os.Setenv("PATH", filepath.Dir(evidence)+":"+os.Getenv("PATH"))
	for _, program := range []string{evidence, bareparse, oasdiff} {
		dropFromPageCache(program)
	}
	m.Run()
}

// dropFromPageCache makes the kernel read a program from disk again. A linker may leave it cached in large
// pages, which count as resident whole. That adds up to 15 MB to each figure, and an installed program lacks it.
func dropFromPageCache(program string) {
	file, err := os.Open(program)
	if err != nil {
		return // the benchmark that needs it says so
	}
	defer func() { _ = file.Close() }()
	_ = file.Sync() // a page that is not yet written would stay
	_ = unix.Fadvise(int(file.Fd()), 0, 0, unix.FADV_DONTNEED)
}

// baseBuild is the earlier build to compare with, if there is one.
func baseBuild() (string, bool) {
	path := os.Getenv("EVIDENCE_BENCH_BASE")
	if path == "" {
		return "", false
	}
	if !filepath.IsAbs(path) {
		path = kit.Repository(path)
	}
	return path, true
}

// command is something to measure.
type command struct {
	program string
	args    []string
	exit    int    // the exit code that it must give
	prepare func() // if set, it is called before each run and is not measured
}

func commandOf(program string, args ...string) command {
	return command{program: program, args: args}
}

// cost is what a command takes.
type cost struct {
	milliseconds float64 // of CPU, user and system, with its children
	megabytes    float64 // of memory at the peak
	timesBase    float64 // its CPU as a multiple of the base build's, if that ran too
}

// measure gives a command's median cost in a project, over the usual number of runs.
func measure(b *testing.B, p *kit.Project, c command) cost {
	b.Helper()
	return measureRuns(b, p, c, runs)
}

func measureRuns(b *testing.B, p *kit.Project, c command, count int) cost {
	b.Helper()
	baseProgram, hasBase := baseBuild()
	base := c
	base.program = baseProgram

	samples := make([]cost, count)
	for i := range samples {
		if !hasBase || c.program != evidence {
			samples[i] = runOnce(b, p, c)
			continue
		}

		// The two take turns to go first, so that neither always finds the processor's caches warm.
		var baseCost cost
		if i%2 == 0 {
			samples[i] = runOnce(b, p, c)
			baseCost = runOnce(b, p, base)
		} else {
			baseCost = runOnce(b, p, base)
			samples[i] = runOnce(b, p, c)
		}
		samples[i].timesBase = samples[i].milliseconds / baseCost.milliseconds
	}
	return medianCost(samples)
}

// runOnce runs a command through GNU time, because a child of this process would inherit its peak memory.
func runOnce(b *testing.B, p *kit.Project, c command) cost {
	b.Helper()
	if c.prepare != nil {
		c.prepare()
	}

	memoryFile := filepath.Join(p.Home, "time")
	args := append([]string{"-q", "-f", "%M", "-o", memoryFile, c.program}, c.args...)
	var stderr bytes.Buffer
	cmd := exec.Command(kit.Program(b, "time"), args...)
	cmd.Dir = p.Dir
	cmd.Env = p.Command().Env
	cmd.Stderr = &stderr

	err := cmd.Run()
	if cmd.ProcessState.ExitCode() != c.exit {
		b.Fatalf("%s %v: %v, want exit %d\n%s", c.program, c.args, err, c.exit, &stderr)
	}

	kilobytes, err := strconv.ParseFloat(strings.TrimSpace(kit.Read(b, memoryFile)), 64)
	kit.Check(b, err)
	cpu := cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	return cost{milliseconds: cpu.Seconds() * 1000, megabytes: kilobytes / 1000}
}

// medianCost takes the median of each figure on its own.
func medianCost(costs []cost) cost {
	var milliseconds, megabytes, timesBase []float64
	for _, c := range costs {
		milliseconds = append(milliseconds, c.milliseconds)
		megabytes = append(megabytes, c.megabytes)
		timesBase = append(timesBase, c.timesBase)
	}
	return cost{milliseconds: median(milliseconds), megabytes: median(megabytes), timesBase: median(timesBase)}
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	last := len(sorted) - 1
	return (sorted[last/2] + sorted[(last+1)/2]) / 2 // these are the same value if the count is odd
}

// metrics are a benchmark's figures, by unit. A unit that starts with "x-" is a ratio.
type metrics map[string]float64

// report prints metrics in place of the elapsed time, which would include the setup.
func report(b *testing.B, figures metrics) {
	b.ReportMetric(0, "ns/op")
	for unit, value := range figures {
		b.ReportMetric(value, unit)
	}
}

// reportBase prints how a run of evidence compares with the base build, if there is one.
func reportBase(b *testing.B, unit string, ours cost) {
	if _, hasBase := baseBuild(); hasBase {
		b.ReportMetric(ours.timesBase, unit)
	}
}
