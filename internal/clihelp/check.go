package clihelp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"evidence/internal/fetch/secret"
	"evidence/internal/finding"
	"evidence/internal/finding/suggest"
)

// The time limits, unless Options says otherwise.
const (
	HelpLimit    = 30 * time.Second
	ModelsLimit  = 60 * time.Second
	versionLimit = 10 * time.Second
)

// Options are the settings of a check.
type Options struct {
	Install bool          // install the program into a scratch folder, and check that copy
	Timeout time.Duration // if set, the limit on each run of the program
}

// How far a check got.
const (
	coverageNone          = "none"
	coverageHelpOnly      = "help-only"
	coverageHelpAndModels = "help-and-models"
)

// Outcome is the result of checking one CLI's requirements. Other tools' scripts read its keys.
type Outcome struct {
	Name               string       `json:"name"`
	Adapter            string       `json:"adapter"`
	Binary             string       `json:"binary"`
	BinaryInstalled    bool         `json:"binary_installed"`
	Version            string       `json:"version"`
	HelpExitCode       int          `json:"help_exit_code"`      // -1 if the help did not run to its end
	CapabilityFailures []string     `json:"capability_failures"` // a message for each absent flag or subcommand
	ModelFailures      []string     `json:"model_failures"`      // a message for each absent model
	ModelsChecked      bool         `json:"models_checked"`
	Coverage           string       `json:"coverage"`        // none, help-only or help-and-models
	SkippedReason      string       `json:"skipped_reason"`  // why a step was not tried
	RuntimeFailure     string       `json:"runtime_failure"` // why the check could not finish
	Passed             bool         `json:"passed"`
	Findings           finding.List `json:"findings"`
}

// checker is the state of one [Requirements.Check].
type checker struct {
	required    *Requirements
	options     Options
	sandbox     sandbox
	programPath string // where required.Binary was found
	outcome     Outcome
}

// Check runs the program, and compares what it offers with the requirements. It never
// uses the user's home or login. A check that cannot finish says so in a finding.
func (r *Requirements) Check(ctx context.Context, o Options) Outcome {
	c := &checker{required: r, options: o}
	c.outcome = Outcome{
		Name:         r.Name,
		Adapter:      r.Adapter,
		Binary:       r.Binary,
		HelpExitCode: noExitCode,
		Coverage:     coverageNone,

		// Scripts expect lists in the JSON, and never null.
		CapabilityFailures: []string{},
		ModelFailures:      []string{},
		Findings:           append(finding.List{}, r.Notes...),
	}

	if err := c.run(ctx); err != nil {
		reason := secret.Mask(err.Error())
		c.outcome.RuntimeFailure = reason
		c.report(finding.New(finding.CheckIncomplete, "could not check %s: %s", r.Name, reason).In(r.At))
	}
	c.outcome.Passed = c.outcome.Findings.Holds()
	return c.outcome
}

// run takes each step of the check. What the program lacks is a finding. The error is
// for a step that could not be taken.
func (c *checker) run(ctx context.Context) error {
	dir, err := os.MkdirTemp("", "evidence-contract-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()

	c.sandbox = sandbox{dir: dir}
	if err := os.Mkdir(c.sandbox.home(), 0o700); err != nil {
		return err
	}
	if c.options.Install {
		if err := c.sandbox.install(ctx, c.required.Install); err != nil {
			return err
		}
	}
	if err := c.findProgram(); err != nil {
		return err
	}

	if err := c.checkHelp(ctx); err != nil {
		return err
	}
	c.outcome.Coverage = coverageHelpOnly
	c.outcome.Version = c.readVersion(ctx)
	return c.checkModels(ctx)
}

func (c *checker) findProgram() error {
	binary := c.required.Binary
	path, err := c.sandbox.find(binary)
	if err != nil {
		if c.sandbox.hasInstall() {
			return c.giveUp(c.required.Install.Spec + " installs no program " + binary)
		}
		return c.giveUp(binary + " is not installed")
	}
	c.programPath = path
	c.outcome.BinaryInstalled = true
	return nil
}

// giveUp records why the rest of the check is skipped, and returns that as an error.
func (c *checker) giveUp(reason string) error {
	c.outcome.SkippedReason = reason
	return errors.New(reason)
}

var versionNumber = regexp.MustCompile(`\d+\.\d+(\.\d+)*([-+][\w.-]+)?`)

// readVersion returns the program's version, or "" if it gives none. That is no fault.
func (c *checker) readVersion(ctx context.Context) string {
	r, err := c.probe(ctx, invocation{words: []string{c.required.Binary, "--version"}, limit: versionLimit})
	if err != nil || r.exitCode != 0 {
		return ""
	}
	return versionNumber.FindString(r.output)
}

// probe runs a command as the requirements spell it, with the program that was found
// and the user's own time limit, if there is one.
func (c *checker) probe(ctx context.Context, call invocation) (result, error) {
	typed := strings.Join(call.words, " ")
	call.limit = cmp.Or(c.options.Timeout, call.limit)
	if call.words[0] == c.required.Binary {
		call.words = slices.Concat([]string{c.programPath}, call.words[1:])
	}

	r, err := c.sandbox.run(ctx, call)
	if err != nil {
		return r, fmt.Errorf("`%s`: %w", typed, err)
	}
	return r, nil
}

// secretsFor returns the names of the secret variables that a command gets: those
// that are set if it needs one, and otherwise none. The error says what to set.
// Either way, the secrets are masked in all output from here on.
func (c *checker) secretsFor(needsSecret bool) ([]string, error) {
	var set []string
	for _, name := range c.required.Secrets {
		value := os.Getenv(name)
		secret.Keep(value)
		if value != "" {
			set = append(set, name)
		}
	}

	switch {
	case !needsSecret:
		return nil, nil
	case len(set) > 0:
		return set, nil
	case len(c.required.Secrets) == 0:
		return nil, errors.New("a secret, which secret_env must name, is not set")
	default:
		return nil, fmt.Errorf("%s is not set", strings.Join(c.required.Secrets, " or "))
	}
}

func (c *checker) report(f finding.Finding) {
	f.Adapter = c.required.Name
	c.outcome.Findings = append(c.outcome.Findings, f)
}

// reportAbsent reports a flag, subcommand or model that the program lacks, and returns the message.
func (c *checker) reportAbsent(rule finding.Rule, noun string, absent requirement, hint string) string {
	f := finding.New(rule, "%s has no %s %s", c.required.Binary, noun, absent.name).In(absent.at)
	f.Wire = absent.name
	f.Hint = hint
	c.report(f)
	return f.Message
}

// suggestion proposes the offered names that are like an absent one. It is empty if there are none.
func suggestion(absent string, offered []string) string {
	similar := similarNames(absent, offered)
	if len(similar) == 0 {
		return ""
	}
	return suggest.DidYouMean(similar)
}

const maxSuggestions = 3

// similarNames returns the offered names that an absent one may have become.
func similarNames(absent string, offered []string) []string {
	nearest := suggest.Nearest(absent, offered, 1)
	if nearest != nil || !isOneLetter(absent) {
		return nearest
	}

	// A short flag is most often the first letter of a long one, as -m is of --model.
	letter := strings.TrimLeft(absent, "-")
	var longFlags []string
	for _, name := range offered {
		if strings.HasPrefix(name, "--"+letter) {
			longFlags = append(longFlags, name)
		}
	}
	return longFlags[:min(len(longFlags), maxSuggestions)]
}
