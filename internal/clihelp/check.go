package clihelp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"evidence/internal/fetch/secret"
	"evidence/internal/finding"
	"evidence/internal/finding/suggest"
	"evidence/internal/subprocess"
)

// The time limits, unless Options says otherwise.
const (
	HelpLimit   = 30 * time.Second
	ModelsLimit = 60 * time.Second
)

// Options are the settings of a check.
type Options struct {
	Install bool
	Timeout time.Duration // in place of both limits
}

// Outcome is the result of one contract. Other tools' scripts read its keys.
type Outcome struct {
	Name               string       `json:"name"`
	Adapter            string       `json:"adapter"`
	Binary             string       `json:"binary"`
	BinaryInstalled    bool         `json:"binary_installed"`
	Version            string       `json:"version"`
	HelpExitCode       int          `json:"help_exit_code"` // -1 if the help did not run to its end
	CapabilityFailures []string     `json:"capability_failures"`
	ModelFailures      []string     `json:"model_failures"`
	ModelsChecked      bool         `json:"models_checked"`
	Coverage           string       `json:"coverage"` // none, help-only or help-and-models
	SkippedReason      string       `json:"skipped_reason"`
	RuntimeFailure     string       `json:"runtime_failure"`
	Passed             bool         `json:"passed"`
	Findings           finding.List `json:"findings"`
}

type check struct {
	*Requirements
	Options
	Outcome
	sandbox sandbox
	program string
}

// Check probes the program. It never uses the user's home or login.
func (c *Requirements) Check(ctx context.Context, o Options) Outcome {
	k := &check{Requirements: c, Options: o, Outcome: Outcome{
		Name: c.Name, Adapter: c.Adapter, Binary: c.Binary, HelpExitCode: -1, Coverage: "none",
		CapabilityFailures: []string{}, ModelFailures: []string{}, Findings: append(finding.List{}, c.Notes...),
	}}
	if err := k.run(ctx); err != nil {
		k.RuntimeFailure = secret.Mask(err.Error())
		k.report(finding.New(finding.CheckIncomplete, "could not check %s: %s", c.Name, k.RuntimeFailure).In(c.At))
	}
	k.Passed = k.Findings.Holds()
	return k.Outcome
}

func (k *check) report(f finding.Finding) {
	f.Adapter = k.Requirements.Name
	k.Findings = append(k.Findings, f)
}

// secrets is those of the contract's variables that are set, if a command needs one.
func (k *check) secrets(needed bool) (set []string, missing string) {
	for _, name := range k.Secrets {
		if secret.Keep(os.Getenv(name)) != "" && needed {
			set = append(set, name)
		}
	}
	if needed && set == nil {
		return nil, cmp.Or(strings.Join(k.Secrets, " or "), "a secret, which secret_env must name,") + " is not set"
	}
	return set, ""
}

func (k *check) probe(ctx context.Context, limit time.Duration, allowed []string, words ...string) (probe, error) {
	typed := strings.Join(words, " ")
	if words = slices.Clone(words); words[0] == k.Requirements.Binary {
		words[0] = k.program
	}
	p, err := k.sandbox.run(ctx, cmp.Or(k.Timeout, limit), allowed, nil, words...)
	if err != nil {
		err = fmt.Errorf("`%s`: %w", typed, err)
	}
	return p, err
}

func (k *check) run(ctx context.Context) (err error) {
	if k.sandbox.dir, err = os.MkdirTemp("", "evidence-contract-"); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(k.sandbox.dir) }()
	if err = os.Mkdir(k.sandbox.home(), 0o700); err == nil && k.Options.Install {
		err = k.sandbox.install(ctx, k.Requirements.Install)
	}
	if err != nil {
		return err
	}
	if k.program, err = k.sandbox.find(k.Requirements.Binary); err != nil {
		if k.SkippedReason = k.Requirements.Binary + " is not installed"; k.sandbox.bin != "" {
			k.SkippedReason = k.Requirements.Install.Spec + " installs no program " + k.Requirements.Binary
		}
		return errors.New(k.SkippedReason)
	}
	k.BinaryInstalled = true
	if err := k.help(ctx); err != nil {
		return err
	}
	k.Coverage = "help-only"
	if p, err := k.probe(ctx, HelpLimit/3, nil, k.Requirements.Binary, "--version"); err == nil && p.exit == 0 {
		k.Version = version.FindString(p.output)
	}
	return k.listModels(ctx)
}

var version = regexp.MustCompile(`\d+\.\d+(\.\d+)*([-+][\w.-]+)?`)

// readHelp runs a help command. The reason is why its output cannot be taken as help.
func (k *check) readHelp(ctx context.Context, allowed, words []string) (h help, exit int, reason, err error) {
	p, err := k.probe(ctx, HelpLimit, allowed, words...)
	if h = parseHelp(p.output); err == nil && (len(h.flags) == 0 || p.exit != 0 && (!h.hasUsage || len(words) > 2 && !slices.Contains(strings.Fields(h.usages), words[1]))) {
		reason = fmt.Errorf("`%s` printed no help with options (%s)", strings.Join(words, " "), p.failure())
	}
	return h, p.exit, reason, err
}

func (k *check) help(ctx context.Context) error {
	allowed, missing := k.secrets(k.helpNeedsSecret)
	if missing != "" {
		k.SkippedReason = "its help needs a secret, and " + missing
		return errors.New(k.SkippedReason)
	}
	h, exit, unusable, err := k.readHelp(ctx, allowed, k.helpCommand)
	if k.HelpExitCode = exit; err != nil {
		return err
	}
	program := filepath.Base(k.Requirements.Binary)
	var commands []string
	if unusable == nil {
		commands = h.names(program)
	}
	// A subcommand's own help may not name it, and is an error once it is gone. The top of the program settles both.
	judged := unusable == nil
	asked := map[string]bool{strings.Join(k.helpCommand, " "): true}
	for _, w := range k.subcommands {
		// For "auth login", that is the program's own help and then auth's.
		for words, n := strings.Fields(w.name), 0; n < len(words) && !slices.Contains(commands, w.name); n++ {
			parent := slices.Concat([]string{k.Requirements.Binary}, words[:n], []string{"--help"})
			if asked[strings.Join(parent, " ")] || n > 0 && !slices.Contains(commands, strings.Join(words[:n], " ")) {
				continue
			}
			asked[strings.Join(parent, " ")] = true
			above, _, bad, err := k.readHelp(ctx, allowed, parent)
			if err != nil {
				return err
			}
			for _, name := range above.names(program) {
				commands = append(commands, name, strings.Join(append(words[:n:n], name), " "))
			}
			judged = judged || bad == nil
		}
	}
	for _, w := range k.subcommands {
		if judged && !slices.Contains(commands, w.name) {
			k.drift(&k.CapabilityFailures, w, finding.SubcommandAbsent, "subcommand", commands)
		}
	}
	for _, w := range k.flags {
		switch i := slices.IndexFunc(h.flags, func(flag string) bool { return strings.EqualFold(flag, w.name) }); {
		case unusable != nil, slices.Contains(h.flags, w.name):
		case i >= 0:
			f := finding.New(finding.FlagAbsent, "%s declares %s only as %s, in another letter case", program, w.name, h.flags[i])
			f.Wire = w.name
			k.report(f.Rated(finding.Warning).In(w.at).Fix("most programs take these as two flags"))
		default:
			k.drift(&k.CapabilityFailures, w, finding.FlagAbsent, "flag", h.flags)
		}
	}
	if len(k.CapabilityFailures) > 0 {
		return nil
	}
	return unusable
}

func (k *check) drift(failures *[]string, w wanted, rule finding.Rule, what string, present []string) {
	f := finding.New(rule, "%s has no %s %s", k.Requirements.Binary, what, w.name).In(w.at)
	near := suggest.Nearest(w.name, present, 1)
	if bare := strings.TrimLeft(w.name, "-"); near == nil && len(bare) == 1 {
		// A short flag is most often the first letter of a long one.
		near = slices.DeleteFunc(slices.Clone(present), func(flag string) bool { return !strings.HasPrefix(flag, "--"+bare) })
	}
	if f.Wire = w.name; len(near) > 0 {
		f.Hint = suggest.DidYouMean(near[:min(3, len(near))])
	}
	*failures = append(*failures, f.Message)
	k.report(f)
}

var modelName = regexp.MustCompile(`[\w@][\w@.:/+-]*\w|\w`)

func (k *check) listModels(ctx context.Context) error {
	if k.modelsCommand == nil {
		return nil
	}
	allowed, missing := k.secrets(k.modelsNeedOne)
	if missing != "" {
		k.SkippedReason = "the model check needs a secret, and " + missing
		k.note(k.At, "%s; coverage is help-only", k.SkippedReason)
		k.Findings = append(k.Findings, k.Notes[len(k.Notes)-1])
		return nil
	}
	p, err := k.probe(ctx, ModelsLimit, slices.Concat(allowed, subprocess.Network), k.modelsCommand...)
	names := modelName.FindAllString(escapes.ReplaceAllString(cmp.Or(strings.TrimSpace(p.stdout), p.output), ""), -1)
	if err == nil && (p.exit != 0 || names == nil) {
		err = fmt.Errorf("`%s` listed no models (%s)", strings.Join(k.modelsCommand, " "), p.failure())
	}
	if err != nil {
		return err
	}
	k.ModelsChecked, k.Coverage = true, "help-and-models"
	for _, w := range k.models {
		// A listing may put the provider in front, and a name may have spaces.
		listed := func(name string) bool {
			return strings.HasSuffix(strings.ToLower("/"+name), strings.ToLower("/"+w.name))
		}
		spaced := strings.Contains(w.name, " ") && strings.Contains(" "+strings.Join(names, " ")+" ", " "+strings.Join(modelName.FindAllString(w.name, -1), " ")+" ")
		if !spaced && !slices.ContainsFunc(names, listed) {
			k.drift(&k.ModelFailures, w, finding.ModelAbsent, "model", names)
		}
	}
	return nil
}
