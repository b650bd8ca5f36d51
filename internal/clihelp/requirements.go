// Package clihelp checks an installed command-line program against what an
// adapter relies on: its flags, its subcommands and its models.
package clihelp

import (
	"regexp"
	"slices"
	"strings"

	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/finding/suggest"
)

// Requirements is one file of research/contracts.
type Requirements struct {
	Name    string  `json:"name"`
	Adapter string  `json:"adapter"`
	Binary  string  `json:"binary"`
	Install Install `json:"install"`
	// Secrets names variables. One that is set is enough.
	Secrets []string `json:"secret_env"`

	At                             finding.Place `json:"-"`
	Notes                          finding.List  `json:"-"`
	helpNeedsSecret, modelsNeedOne bool
	flags, subcommands, models     []wanted
	helpCommand, modelsCommand     []string
}

// Install says how to get the program.
type Install struct {
	Method string `json:"method"`
	Spec   string `json:"spec"`
}

// wanted is a name, and the line that asks for it.
type wanted struct {
	name string
	at   finding.Place
}

// requirements are keys that plainly ask for something. Where one is not read, a note would let the contract pass unchecked.
var requirements = strings.Fields("required_flags required_subcommands required_present expected_models required_commands required_options required_models required flags subcommands models")

var variableName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// Parse reads a contract. Other tools share the format, so a key that is not
// ours is a note, unless it is a slip for one that is.
func Parse(name, file string, data []byte) (*Requirements, error) {
	f, top, err := doc.Open(file, data)
	if err != nil {
		return nil, err
	}
	c := &Requirements{Name: name, Secrets: []string{}}
	object := func(e doc.Entry, keys ...string) *doc.Node {
		for _, pair := range f.Pairs(e) {
			slip := slices.IndexFunc(keys, func(key string) bool { return suggest.Distance(key, pair.Key) <= min(2, len(key)/4) })
			if slices.Contains(keys, pair.Key) {
				continue
			} else if slip >= 0 {
				f.Fail(pair.Line, suggest.DidYouMean(keys[slip:slip+1]), "unknown key %q", pair.Key)
			} else if slices.Contains(requirements, pair.Key) {
				f.Fail(pair.Line, "check its name and its indentation; "+suggest.Hint("", keys), "%q would ask for nothing here", pair.Key)
			} else {
				c.note(f.At(pair.Line), "the key %q is not used", pair.Key)
			}
		}
		return e.Value
	}
	list := func(e doc.Entry) []wanted {
		var names []wanted
		for _, item := range f.Each(e) {
			if text := strings.TrimSpace(item.Value.Str()); text != "" {
				names = append(names, wanted{text, f.At(item.Line)})
			} else {
				f.Fail(item.Line, "write a name in quotes", "%s is not a name", item.Key)
			}
		}
		return names
	}
	command := func(e doc.Entry) []string {
		if e.Value.Is(doc.String) {
			return strings.Fields(e.Value.Text)
		}
		var words []string
		for _, w := range list(e) {
			words = append(words, w.name)
		}
		return words
	}
	n := object(top, "adapter", "binary", "install", "auth", "required_flags", "required_subcommands", "help_command", "expected_models")
	install := object(n.Entry("install"), "method", "spec")
	auth := object(n.Entry("auth"), "required_for_help", "required_for_models", "secret_env")
	models := object(n.Entry("expected_models"), "command", "required_present")
	if f.Faults == nil {
		f.Require(top, "binary")
	}
	c.At, c.Binary = f.At(n.Entry("binary").Line), f.String(n.Entry("binary"))
	if c.Adapter = f.String(n.Entry("adapter")); c.Adapter == "" {
		c.Adapter = name
	}
	c.Install = Install{f.String(install.Entry("method")), f.String(install.Entry("spec"))}
	if _, known := installers[c.Install.Method]; !known && c.Install.Method != "" {
		c.note(f.At(install.Entry("method").Line), "the install method %q is never run; %s must already be on PATH", c.Install.Method, c.Binary)
	} else if known && (c.Install.Spec == "" || c.Install.Spec[0] == '-') {
		f.Fail(n.Entry("install").Line, "name the package", "install has no usable spec")
	}
	c.helpNeedsSecret, c.modelsNeedOne = f.Bool(auth.Entry("required_for_help")), f.Bool(auth.Entry("required_for_models"))
	for _, secret := range f.Strings(auth.Entry("secret_env")) {
		if c.Secrets = append(c.Secrets, secret); !variableName.MatchString(secret) {
			f.Fail(auth.Entry("secret_env").Line, "give the variable's name, never its value", "secret_env is not the name of a variable")
		}
	}
	c.flags, c.subcommands, c.models = list(n.Entry("required_flags")), list(n.Entry("required_subcommands")), list(models.Entry("required_present"))
	for _, flag := range c.flags {
		if flagToken.FindString(flag.name) != flag.name {
			f.Fail(flag.at.Line, "write it as it is typed, with its dashes and no value", "%q is not a flag", flag.name)
		}
	}
	if c.helpCommand = command(n.Entry("help_command")); c.helpCommand == nil {
		c.helpCommand = []string{c.Binary, "--help"}
	}
	if c.modelsCommand = command(models.Entry("command")); c.modelsCommand == nil && c.models != nil {
		f.Fail(n.Entry("expected_models").Line, "add the command that lists them", "there are models to expect, and no command")
	}
	return c, f.Err()
}

func (c *Requirements) note(at finding.Place, format string, args ...any) {
	f := finding.New(finding.ContractNote, format, args...).In(at)
	f.Adapter = c.Name
	c.Notes = append(c.Notes, f)
}
