package subprocess_test

import (
	"io"
	"slices"
	"strings"
	"testing"

	"evidence/internal/subprocess"
	kit "evidence/internal/testkit"
)

func TestWhichVariablesAProgramGets(t *testing.T) {
	allowed := []string{"TOOL_KEY", "TOOL_CONFIG_*"}
	for _, c := range []struct {
		name, variable string
		want           bool
	}{
		{"one that any program needs", "LANG", true},
		{"an allowed name", "TOOL_KEY", true},
		{"an allowed name in lower case", "tool_key", true},
		{"an allowed prefix", "TOOL_CONFIG_URL", true},
		{"a longer name than the allowed one", "TOOL_KEY_2", false},
		{"any other", "OTHER_TOKEN", false},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Setenv(c.variable, "value")
			cmd := subprocess.Command(t.Context(), allowed, "tool")
			kit.Equal(t, slices.Contains(cmd.Env, c.variable+"=value"), c.want)
		})
	}
}

func TestOutputKeepsUpToItsLimit(t *testing.T) {
	overflows := 0
	output := &subprocess.Output{Limit: 4, Overflow: func() { overflows++ }}

	_, err := io.WriteString(output, "abcd")
	kit.Check(t, err)
	kit.Equal(t, output.Exceeded(), false)

	written, err := io.WriteString(output, "ef")
	kit.Check(t, err)
	kit.Equal(t, written, 2)
	kit.Equal(t, output.Exceeded(), true)
	kit.Equal(t, overflows, 1)
	kit.Equal(t, string(output.Bytes()), "abcd")
}

func TestLastLine(t *testing.T) {
	almostFull := strings.Repeat("x", 299)
	for _, c := range []struct{ name, output, want string }{
		{"nothing", "", ""},
		{"blank lines at the end", "first\nlast\r\n\n", "last"},
		{"a long line is cut between characters", almostFull + "é and more", almostFull},
	} {
		t.Run(c.name, func(t *testing.T) {
			kit.Equal(t, subprocess.LastLine([]byte(c.output)), c.want)
		})
	}
}
