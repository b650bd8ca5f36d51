package cli

import (
	"context"

	"github.com/spf13/cobra"

	"evidence/internal/command"
	"evidence/internal/project"
	"evidence/internal/report"
	"evidence/internal/subprocess"
)

func (a *app) recordCommand() *cobra.Command {
	var req command.RecordRequest
	cmd := &cobra.Command{
		Use:   "record ADAPTER/SURFACE (--to URL [--exec CMD] | --stdio CMD)",
		Short: "Pass real traffic on, check it, and save it as captures",
		Long: `Stand between a client and its upstream. Traffic is passed on as it arrives. What is the
surface's is saved in research/captures, with its credentials taken out, and checked.

--to is a proxy for HTTP and WebSocket. It runs until Ctrl-C or, with --exec, until CMD ends.
CMD gets the proxy's address in ` + subprocess.URLVariable + `.

--stdio wraps a program that speaks on standard input and output. The report goes to standard error.`,
		Example: `  evidence record parrot/say --to https://parrot.example --exec 'npm test' --env PARROT_API_KEY
  evidence record parrot/say --to http://127.0.0.1:9000 --listen 127.0.0.1:9001
  evidence record parrot/cli --stdio 'parrot --json Hello'`,
		Args:              takes(1, 1),
		PreRun:            func(*cobra.Command, []string) { a.stdoutIsData = req.Stdio != "" },
		ValidArgsFunction: a.completeFirst(surfaceNames),
		RunE: a.inProject(reads, func(ctx context.Context, p *project.Project, args []string) (report.Result, error) {
			req.Target = command.ParseTarget(args[0])
			req.Stdin = a.stdin
			req.Stdout = a.stdout
			req.Stderr = a.stderr
			isForProgram := a.json || a.output.Format != report.FormatText
			if isForProgram && req.Stdio == "" {
				req.Stdout = a.stderr // so that standard output is the report alone
			}
			req.Announce = a.announce
			return command.Record(ctx, p, req)
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&req.To, "to", "", "be a proxy for the server at `URL`")
	addListenFlag(cmd, &req.Listen)
	flags.StringVar(&req.Exec, "exec", "", "run the shell command `CMD` as the client")
	flags.StringVar(&req.Stdio, "stdio", "", "record the standard input and output of the shell command `CMD`")
	flags.StringArrayVar(&req.Env, "env", nil, "pass the variable `NAME` on to CMD")
	flags.StringVar(&req.Name, "name", "", "call the files `NAME`.capture, NAME-2.capture and so on")
	flags.BoolVar(&req.Strict, "strict", false, strictUsage+", and make every departure an error")
	a.addVerbose(cmd)
	cmd.MarkFlagsOneRequired("to", "stdio")
	for _, proxyFlag := range []string{"to", "listen", "exec"} {
		cmd.MarkFlagsMutuallyExclusive("stdio", proxyFlag)
	}
	return cmd
}
