package cli

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"evidence/eventmap"
	"evidence/internal/command"
	"evidence/internal/listen"
	"evidence/internal/mock"
	"evidence/internal/subprocess"
)

const unlimited = math.MaxInt

// strictUsage is what --strict means in every command that has it.
const strictUsage = "exit 3 if some part could not be judged"

// takes checks the number of arguments, and answers a wrong one with the command's usage.
func takes(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return fmt.Errorf("usage: %s %s", cmd.Parent().CommandPath(), cmd.Use)
		}
		return nil
	}
}

// optionalArg is an argument that may have been left out.
func optionalArg(args []string, i int) string {
	if i < len(args) {
		return args[i]
	}
	return ""
}

// choice is the value of a flag that takes one of a few words.
type choice struct {
	value   *string
	choices []string
}

func oneOf(value *string, choices ...string) choice { return choice{value: value, choices: choices} }

func (c choice) String() string { return *c.value }

func (c choice) Type() string { return strings.Join(c.choices, "|") }

func (c choice) Set(text string) error {
	if !slices.Contains(c.choices, text) {
		return errors.New("choose from " + strings.Join(c.choices, ", "))
	}
	*c.value = text
	return nil
}

func addStreamFlag(cmd *cobra.Command, stream *string) {
	kinds := oneOf(stream, eventmap.Streams()...)
	cmd.Flags().Var(kinds, "stream", "the kind of reply (default: the one that streams)")
}

func addMoveFlags(cmd *cobra.Command, move *command.Move) {
	flags := cmd.Flags()
	flags.StringVar(&move.Ref, "ref", "", "the `REF`: a branch, tag or commit, or an npm version or dist-tag")
	flags.StringArrayVar(&move.Drop, "drop", nil, "take `PATH` out of the pin")
	flags.StringArrayVar(&move.Follow, "path", nil, "follow a file or folder that upstream moved, as `OLD=NEW`")
}

func addListenFlag(cmd *cobra.Command, address *string) {
	const usage = "listen at `ADDR`, where the port 0 is any free one"
	cmd.Flags().StringVar(address, "listen", listen.AnyLoopbackPort, usage)
}

const suiteUsage = "run the suite against the shell command `CMD`"

// addClientFlags adds what the mock's test of a client takes besides [addExecFlags].
func addClientFlags(cmd *cobra.Command, options *mock.Options) {
	flags := cmd.Flags()
	flags.BoolVar(&options.PrintsText, "prints-text", false, "CMD must also print the reply's text")
	addListenFlag(cmd, &options.Listen)
	flags.IntVar(&options.Jobs, "jobs", 0, "run CMD `N` times side by side (default: once on each processor)")
}

func addExecFlags(cmd *cobra.Command, exec *subprocess.Exec, usage string) {
	flags := cmd.Flags()
	flags.StringVar(&exec.Command, "exec", "", usage)
	flags.DurationVar(&exec.Timeout, "timeout", 20*time.Second, "the time limit for each case of --exec")
	flags.StringArrayVar(&exec.Env, "env", nil, "pass the variable `NAME` on to the command of --exec")
}

func (a *app) addVerbose(cmd *cobra.Command) {
	cmd.Flags().BoolVarP(&a.output.Verbose, "verbose", "v", false,
		"list every note and every file, where like ones are folded")
}

func (a *app) addOffline(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&a.offline, "offline", false, "use only vendored and cached files")
}

func (a *app) addVerifyFlags(cmd *cobra.Command, req *command.VerifyRequest) {
	flags := cmd.Flags()
	a.addOffline(cmd)
	flags.BoolVar(&req.Upstream, "upstream", false, "also ask each host whether the pinned revision is its own")
	flags.BoolVar(&req.Strict, "strict", false, strictUsage+", and make every departure of a capture an error")
	cmd.MarkFlagsMutuallyExclusive("offline", "upstream")
}
