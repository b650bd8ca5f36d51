package fetch

import (
	"strings"
	"testing"

	kit "evidence/internal/testkit"
)

// With no home, the working folder's file is still the project's, which a stranger may have written.
func TestAProjectsNPMRCIsNeverTakenForTheUsers(t *testing.T) {
	for _, name := range []string{"HOME", "USERPROFILE", "NPM_CONFIG_USERCONFIG", "npm_config_userconfig"} {
		t.Setenv(name, "")
	}
	project := t.TempDir()
	kit.Write(t, project, kit.Files{".npmrc": "@acme:registry=${ANY_VARIABLE}\n"})
	t.Chdir(project)
	kit.Equal(t, len(readUserSettings()), 0)
}

// The values are those that npm's own parser gives, but for the last, which it leaves in its quotes.
func TestAValueInAnNPMRCIsReadAsNPMDoes(t *testing.T) {
	for written, want := range map[string]string{
		`plain ; why`:    "plain",
		`"a#b;c"`:        "a#b;c",
		`'a#b;c'`:        "a#b;c",
		`a\#b\;c\\#why`:  `a#b;c\`,
		`a\b`:            `a\b`,
		`"a\"b\u0041"`:   `a"bA`,
		`"quoted" # why`: "quoted",
	} {
		line := "//npm.example.com/:_password = " + written
		settings := parseNPMRC([]byte(line), ".npmrc")
		kit.Equal(t, settings[0].value, want)

		passedOn := parseNPMRC(loginsFor("https://npm.example.com", settings), ".npmrc")
		kit.Equal(t, passedOn, settings)
	}
}

// A login is written out again for npm, where it must bring no other setting along.
func FuzzNPMSettings(f *testing.F) {
	f.Add("\ufeff; ours\r\n@acme:registry = \"https://npm.example.com/\" # why\r//npm.example.com/:_authToken=${T}\n")
	f.Add(`//npm.example.com/:_auth="a\nregistry=https://other.example.com"`)
	f.Add("npmScopes:\n  acme: {npmRegistryServer: 'https://npm.example.com'}\n")
	f.Fuzz(func(t *testing.T, text string) {
		logins := loginsFor("https://npm.example.com", parseNPMRC([]byte(text), ".npmrc"))
		for line := range strings.Lines(string(logins)) {
			if !strings.HasPrefix(line, "//npm.example.com/:") || strings.Contains(line, "\r") {
				t.Errorf("%q is no login for that registry", line)
			}
		}
		for _, setting := range parseYarnRC([]byte(text), ".yarnrc.yml") {
			if !strings.HasPrefix(setting.key, "@") || !strings.HasSuffix(setting.key, ":registry") {
				t.Errorf("%q is no scope's registry", setting.key)
			}
		}
	})
}
