package clihelp

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"evidence/internal/finding"
)

// checkHelp looks for the required subcommands and flags in the program's help.
func (c *checker) checkHelp(ctx context.Context) error {
	secrets, err := c.secretsFor(c.required.helpNeedsSecret)
	if err != nil {
		return c.giveUp("its help needs a secret, and " + err.Error())
	}

	page, err := c.readHelp(ctx, c.required.helpCommand, secrets)
	c.outcome.HelpExitCode = page.exitCode
	if err != nil {
		return err
	}

	if err := c.checkSubcommands(ctx, page, secrets); err != nil {
		return err
	}
	if page.isHelp() {
		c.checkFlags(page.flags)
		return nil
	}

	// `tool exec --help` prints no help once exec is gone. That is a verdict, and not a failure to check.
	if len(c.outcome.CapabilityFailures) > 0 {
		return nil
	}
	return fmt.Errorf("`%s` printed no help with options (%s)", strings.Join(page.command, " "), page.summary())
}

// helpPage is what one help command printed, and what that declares.
type helpPage struct {
	command []string
	result
	help
}

func (c *checker) readHelp(ctx context.Context, command, secrets []string) (helpPage, error) {
	r, err := c.probe(ctx, invocation{words: command, limit: HelpLimit, inherit: secrets})
	return helpPage{command: command, result: r, help: parseHelp(r.output)}, err
}

// isHelp reports whether the page is the help that was asked for, and not a login
// prompt or an error. Only then does a flag's absence from it mean anything.
func (p helpPage) isHelp() bool {
	if len(p.flags) == 0 {
		return false
	}
	if p.exitCode == 0 {
		return true
	}

	// Some programs exit with an error after a good help, which then has a usage line.
	if !p.hasUsageLabel {
		return false
	}

	// But `tool gone --help` often fails with the help of tool itself.
	asksAboutSubcommand := len(p.command) > 2
	return !asksAboutSubcommand || slices.Contains(strings.Fields(p.usage), p.command[1])
}

// programName is the name by which the program calls itself in its help.
func (c *checker) programName() string { return filepath.Base(c.required.Binary) }

func (c *checker) checkFlags(declared []string) {
	for _, flag := range c.required.flags {
		if slices.Contains(declared, flag.name) {
			continue
		}
		otherCase := slices.IndexFunc(declared, func(name string) bool { return strings.EqualFold(name, flag.name) })
		switch {
		case otherCase < 0:
			c.failCapability(finding.FlagAbsent, "flag", flag, suggestion(flag.name, declared))
		case isOneLetter(flag.name):
			hint := declared[otherCase] + " is another flag, since the case of a single letter counts"
			c.failCapability(finding.FlagAbsent, "flag", flag, hint)
		default:
			c.warnOfLetterCase(flag, declared[otherCase])
		}
	}
}

// failCapability reports a flag or a subcommand that the program lacks.
func (c *checker) failCapability(rule finding.Rule, noun string, absent requirement, hint string) {
	message := c.reportAbsent(rule, noun, absent, hint)
	c.outcome.CapabilityFailures = append(c.outcome.CapabilityFailures, message)
}

func (c *checker) warnOfLetterCase(flag requirement, declared string) {
	f := finding.New(finding.FlagAbsent, "%s declares %s only as %s, in another letter case",
		c.programName(), flag.name, declared)
	f.Wire = flag.name
	c.report(f.Rated(finding.Warning).In(flag.at).Fix("most programs take these as two flags"))
}

func (c *checker) checkSubcommands(ctx context.Context, page helpPage, secrets []string) error {
	search := subcommandSearch{
		checker: c,
		secrets: secrets,
		pages:   map[string]helpPage{strings.Join(page.command, " "): page},
	}
	if page.isHelp() {
		search.sawHelp = true
		search.found = page.subcommandNames(c.programName())
	}
	for _, subcommand := range c.required.subcommands {
		if err := search.lookFor(ctx, subcommand.name); err != nil {
			return err
		}
	}
	if !search.sawHelp {
		return nil
	}

	for _, subcommand := range c.required.subcommands {
		if !slices.Contains(search.found, subcommand.name) {
			hint := suggestion(subcommand.name, search.found)
			c.failCapability(finding.SubcommandAbsent, "subcommand", subcommand, hint)
		}
	}
	return nil
}

// subcommandSearch finds subcommands in the help of the commands above them. A
// subcommand's own help may not name it, and is an error once it is gone, so only its
// parent can say whether it exists.
//
// For "auth login" it reads `tool --help`, and then, if that lists auth,
// `tool auth --help`. It stops as soon as it has seen the name. It never runs a word
// that no help has listed, which a program might take for a prompt.
type subcommandSearch struct {
	checker *checker
	secrets []string

	pages   map[string]helpPage // what each help command that has been run printed
	found   []string
	sawHelp bool // some page was real help, so what was not found is absent
}

func (s *subcommandSearch) lookFor(ctx context.Context, name string) error {
	words := strings.Fields(name)
	for depth := range words {
		if slices.Contains(s.found, name) {
			return nil
		}
		parent := words[:depth]
		parentExists := depth == 0 || slices.Contains(s.found, strings.Join(parent, " "))
		if !parentExists {
			continue
		}
		if err := s.readHelpOf(ctx, parent); err != nil {
			return err
		}
	}
	return nil
}

// readHelpOf adds what the help of a subcommand lists. With no words, that is the program's own help.
func (s *subcommandSearch) readHelpOf(ctx context.Context, parent []string) error {
	names, err := s.namesInHelpOf(ctx, parent)
	if err != nil {
		return err
	}
	if len(parent) == 0 {
		s.found = append(s.found, names...)
		return nil
	}

	// Some programs answer every --help with their own, which says nothing of what is below a subcommand.
	ownNames, err := s.namesInHelpOf(ctx, nil)
	if err != nil || slices.Equal(names, ownNames) {
		return err
	}

	// The help of auth may list "login" or "auth login". Either way, it is below auth.
	prefix := strings.Join(parent, " ") + " "
	for _, name := range names {
		s.found = append(s.found, prefix+strings.TrimPrefix(name, prefix))
	}
	return nil
}

// namesInHelpOf returns the subcommands that the help of a subcommand names. It runs each help command once.
func (s *subcommandSearch) namesInHelpOf(ctx context.Context, subcommand []string) ([]string, error) {
	command := slices.Concat([]string{s.checker.required.Binary}, subcommand, []string{"--help"})
	typed := strings.Join(command, " ")
	page, wasRun := s.pages[typed]
	if !wasRun {
		var err error
		page, err = s.checker.readHelp(ctx, command, s.secrets)
		if err != nil {
			return nil, err
		}
		s.pages[typed] = page
	}

	if page.isHelp() {
		s.sawHelp = true
	}
	return page.subcommandNames(s.checker.programName()), nil
}
