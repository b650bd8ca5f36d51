package clihelp

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/finding/suggest"
)

// Requirements is what an adapter needs of one CLI. Each file in research/contracts holds one.
type Requirements struct {
	Name    string  `json:"name"`
	Adapter string  `json:"adapter"`
	Binary  string  `json:"binary"`
	Install Install `json:"install"`
	// Secrets names the variables that may hold the program's key. One that is set is enough.
	Secrets []string `json:"secret_env"`

	// At is the line that names the binary. A finding about the program as a whole points there.
	At finding.Place `json:"-"`
	// Notes are about the parts of the file that have no effect.
	Notes finding.List `json:"-"`

	helpCommand     []string
	helpNeedsSecret bool
	flags           []requirement
	subcommands     []requirement

	modelsCommand    []string // nil if models are not checked
	modelsNeedSecret bool
	models           []requirement
}

// Install says how to get the program.
type Install struct {
	Method string `json:"method"`
	Spec   string `json:"spec"`
}

// requirement is the name of one flag, subcommand or model, and the line that asks for it.
type requirement struct {
	name string
	at   finding.Place
}

// Parse reads a CLI's requirements, and reports every fault in them at once.
func Parse(name, file string, data []byte) (*Requirements, error) {
	form, root, err := doc.Open(file, data)
	if err != nil {
		return nil, err
	}
	r := &Requirements{Name: name, Secrets: []string{}}
	p := parser{form: form, result: r}

	top := p.object(root,
		"adapter", "binary", "install", "auth",
		"required_flags", "required_subcommands", "help_command", "expected_models")
	install := p.object(top.Entry("install"), "method", "spec")
	auth := p.object(top.Entry("auth"), "required_for_help", "required_for_models", "secret_env")
	models := p.object(top.Entry("expected_models"), "command", "required_present")
	if form.Faults == nil { // otherwise the binary may be there under a misspelt key, which has been reported
		form.Require(root, "binary")
	}

	r.At = form.At(top.Entry("binary").Line)
	r.Binary = form.String(top.Entry("binary"))
	r.Adapter = cmp.Or(form.String(top.Entry("adapter")), name)
	p.readInstall(install, top.Entry("install").Line)
	p.readAuth(auth)

	r.flags = p.names(top.Entry("required_flags"))
	r.subcommands = p.names(top.Entry("required_subcommands"))
	r.models = p.names(models.Entry("required_present"))
	p.checkFlagSpellings()

	r.helpCommand = p.command(top.Entry("help_command"))
	if r.helpCommand == nil {
		r.helpCommand = []string{r.Binary, "--help"}
	}
	r.modelsCommand = p.command(models.Entry("command"))
	if r.modelsCommand == nil && r.models != nil {
		form.Fail(top.Entry("expected_models").Line,
			"add the command that lists them", "there are models to expect, and no command")
	}
	return r, form.Err()
}

// parser fills in a CLI's requirements. Its form gathers the faults.
type parser struct {
	form   *doc.Form
	result *Requirements
}

// note records a remark about a line, which does not make the file invalid.
func (p parser) note(line int, format string, args ...any) {
	note := finding.New(finding.RequirementsNote, format, args...).In(p.form.At(line))
	note.Adapter = p.result.Name
	p.result.Notes = append(p.result.Notes, note)
}

// demandingKeys plainly ask for something. If one of them in the wrong place were
// only a note, the check would pass without having looked for what it asks.
var demandingKeys = []string{
	"required", "required_flags", "required_options", "required_subcommands", "required_commands",
	"required_models", "required_present", "expected_models", "flags", "subcommands", "models",
}

// object reads a mapping that should have only the known keys. Other tools share the
// format, so an unknown key is only a note, unless it looks like a mistake.
func (p parser) object(e doc.Entry, known ...string) *doc.Node {
	for _, pair := range p.form.Pairs(e) {
		if slices.Contains(known, pair.Key) {
			continue
		}

		meant, isTypo := typoFor(pair.Key, known)
		switch {
		case isTypo:
			p.form.Fail(pair.Line, suggest.DidYouMean([]string{meant}), "unknown key %q", pair.Key)
		case slices.Contains(demandingKeys, pair.Key):
			hint := "check its name and its indentation; " + suggest.Hint("", known)
			p.form.Fail(pair.Line, hint, "%q would ask for nothing here", pair.Key)
		default:
			p.note(pair.Line, "the key %q is not used", pair.Key)
		}
	}
	return e.Value
}

// A typo has at most one edit for every four letters of the key that was meant, and two in all.
const (
	lettersPerEdit = 4
	maxEdits       = 2
)

// typoFor returns the first known key that an unknown one is a typo for.
func typoFor(unknown string, known []string) (meant string, found bool) {
	for _, key := range known {
		if suggest.Distance(key, unknown) <= min(maxEdits, len(key)/lettersPerEdit) {
			return key, true
		}
	}
	return "", false
}

func (p parser) readInstall(install *doc.Node, line int) {
	method := p.form.String(install.Entry("method"))
	spec := p.form.String(install.Entry("spec"))
	p.result.Install = Install{Method: method, Spec: spec}
	if method == "" {
		return
	}

	if _, known := installers[method]; !known {
		p.note(install.Entry("method").Line,
			"the install method %q is never run; %s must already be on PATH", method, p.result.Binary)
		return
	}
	if spec == "" || strings.HasPrefix(spec, "-") { // the installer would take that for an option
		p.form.Fail(line, "name the package", "install has no usable spec")
	}
}

var variableName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

func (p parser) readAuth(auth *doc.Node) {
	p.result.helpNeedsSecret = p.form.Bool(auth.Entry("required_for_help"))
	p.result.modelsNeedSecret = p.form.Bool(auth.Entry("required_for_models"))

	secrets := auth.Entry("secret_env")
	for _, name := range p.form.Strings(secrets) {
		p.result.Secrets = append(p.result.Secrets, name)
		if !variableName.MatchString(name) {
			// The text may be the secret itself, so the message leaves it out.
			p.form.Fail(secrets.Line,
				"give the variable's name, never its value", "secret_env is not the name of a variable")
		}
	}
}

// checkFlagSpellings refuses a required flag that no help could declare, such as "model" or "--model=x".
func (p parser) checkFlagSpellings() {
	for _, flag := range p.result.flags {
		if !isFlag(flag.name) {
			p.form.Fail(flag.at.Line,
				"write it as it is typed, with its dashes and no value", "%q is not a flag", flag.name)
		}
	}
}

// names reads a list of names, or one name.
func (p parser) names(e doc.Entry) []requirement {
	var names []requirement
	for _, item := range p.form.Each(e) {
		name := strings.TrimSpace(item.Value.Str())
		if name == "" {
			p.form.Fail(item.Line, "write a name in quotes", "%s is not a name", item.Key)
			continue
		}
		names = append(names, requirement{name: name, at: p.form.At(item.Line)})
	}
	return names
}

// command reads a command, as a list of words or as one text with spaces between them.
// It is nil if it has no words.
func (p parser) command(e doc.Entry) []string {
	var words []string
	if e.Value.Is(doc.String) {
		return append(words, strings.Fields(e.Value.Text)...)
	}
	for _, word := range p.names(e) {
		words = append(words, word.name)
	}
	return words
}
