package clihelp

import (
	"testing"

	"evidence/internal/finding"
	kit "evidence/internal/testkit"
)

func TestRequirementsHaveDefaults(t *testing.T) {
	r, err := Parse("mine", "mine.yaml", []byte("binary: tool\n"))
	kit.Check(t, err)
	kit.Equal(t, r.Adapter, "mine")
	kit.Equal(t, r.helpCommand, []string{"tool", "--help"})
}

func TestAnotherToolsKeyIsOnlyANote(t *testing.T) {
	r, err := Parse("mine", "mine.yaml", []byte("binary: tool\nowner: us\n"))
	kit.Check(t, err)
	if len(r.Notes) != 1 {
		t.Fatalf("want one note, got %v", r.Notes)
	}
	kit.Equal(t, r.Notes[0].Message, `the key "owner" is not used`)
}

func TestFaultsInRequirements(t *testing.T) {
	const binary = "binary: tool\n"
	for _, c := range []struct{ name, text, want string }{
		{
			name: "a typo hides the missing key that it causes",
			text: "binery: tool",
			want: `unknown key "binery"`,
		},
		{
			name: "a requirement at the wrong level",
			text: binary + "required_present: [m]",
			want: `"required_present" would ask for nothing here`,
		},
		{
			name: "a flag with a value",
			text: binary + "required_flags: [--model=m]",
			want: `"--model=m" is not a flag`,
		},
		{
			name: "an option for a package",
			text: binary + "install: {method: pipx, spec: --editable}",
			want: "install has no usable spec",
		},
		{
			name: "a secret's value for its name",
			text: binary + "auth: {secret_env: not-a-name}",
			want: "secret_env is not the name of a variable",
		},
		{
			name: "models with no command",
			text: binary + "expected_models: {required_present: [m]}",
			want: "there are models to expect, and no command",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := Parse("mine", "mine.yaml", []byte(c.text))
			faults := finding.Of(err, finding.InputInvalid)
			if len(faults) != 1 {
				t.Fatalf("want one fault, got %v", err)
			}
			kit.Equal(t, faults[0].Message, c.want)
		})
	}
}

func FuzzRequirements(f *testing.F) {
	f.Add("binary: tool\nhelp_command: tool run --help\nrequired_flags: [-m]\nrequired_subcommands: run\n")
	f.Add("binary: tool\ninstall: {method: npm, spec: tool}\nauth: {secret_env: [KEY], required_for_models: true}\n")
	f.Add("binary: tool\nexpected_models: {command: [tool, models], required_present: [m]}\n")
	f.Add("binary: tool\nhelp_command: ''\n")
	f.Add("binary: tool\nexpected_models: {command: ' ', required_present: [m]}\n")
	f.Fuzz(func(t *testing.T, text string) {
		r, err := Parse("mine", "mine.yaml", []byte(text))
		if err != nil {
			return
		}
		if len(r.helpCommand) == 0 || r.modelsCommand != nil && len(r.modelsCommand) == 0 {
			t.Error("a command with no words would be run")
		}
	})
}
