package project_test

import (
	"context"
	"testing"

	"evidence/internal/finding"
	"evidence/internal/project"
	kit "evidence/internal/testkit"
)

func TestWhoWaitsForWhom(t *testing.T) {
	cases := []struct {
		name          string
		first, second project.Access
		waits         bool
	}{
		{"a reader for a writer", project.Writes, project.Reads, true},
		{"a writer for a reader", project.Reads, project.Writes, true},
		{"a writer for a writer", project.Writes, project.Writes, true},
		{"no reader for a reader", project.Reads, project.Reads, false},
		{"no completion for a writer", project.Writes, project.Peeks, false},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			options := project.Options{Dir: t.TempDir(), Exact: true, Access: c.first}
			first, err := project.Open(t.Context(), options)
			kit.Check(t, err)
			defer first.Close()

			waited := false
			options.Access = c.second
			options.Progress = func(string) {
				waited = true
				first.Unlock()
			}
			second, err := project.Open(t.Context(), options)
			kit.Check(t, err)
			second.Close()
			kit.Equal(t, waited, c.waits)
		})
	}
}

func TestAWaitThatIsInterruptedChecksNothing(t *testing.T) {
	options := project.Options{Dir: t.TempDir(), Exact: true, Access: project.Writes}
	writer, err := project.Open(t.Context(), options)
	kit.Check(t, err)
	defer writer.Close()

	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	options.Access = project.Reads
	options.Progress = func(string) { interrupt() }
	_, err = project.Open(ctx, options)
	kit.Equal(t, finding.Is(err, finding.CheckIncomplete), true)
}
