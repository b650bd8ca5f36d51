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

// A setting is written out again for npm, where it must stay one line.
func FuzzNPMSettings(f *testing.F) {
	f.Add("\ufeff; ours\r\n@acme:registry = \"https://npm.example.com/\" # why\r//npm.example.com/:_authToken=${T}\n")
	f.Add("npmScopes:\n  acme: {npmRegistryServer: 'https://npm.example.com'}\n")
	f.Fuzz(func(t *testing.T, text string) {
		for _, setting := range parseNPMRC([]byte(text), ".npmrc") {
			if strings.ContainsAny(setting.key+setting.value, "\r\n") {
				t.Errorf("%q = %q brings another line along", setting.key, setting.value)
			}
		}
		for _, setting := range parseYarnRC([]byte(text), ".yarnrc.yml") {
			if !strings.HasPrefix(setting.key, "@") || !strings.HasSuffix(setting.key, ":registry") {
				t.Errorf("%q is no scope's registry", setting.key)
			}
		}
	})
}
