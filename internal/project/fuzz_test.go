package project

import (
	"testing"

	"evidence/internal/project/workspace"
)

// A file that is read as YAML is never called ignored, and any other may hold anything.
func FuzzMisnamed(f *testing.F) {
	f.Add("new.json", `{"surfaces": {}}`)
	f.Add("#new.yaml#", "pin: [")
	f.Add("new.yaml", "pin: none")
	f.Fuzz(func(t *testing.T, file, content string) {
		read := func(string) ([]byte, error) { return []byte(content), nil }
		slips := yamlFolder{keys: []string{"surfaces", "pin"}, files: []string{file}, read: read}.misnamed()
		if _, isYAML := workspace.YAMLName(file); isYAML && len(slips) > 0 {
			t.Fatalf("%q is read, and is called ignored", file)
		}
	})
}
