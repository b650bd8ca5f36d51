package impact_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"evidence/internal/adapter"
	"evidence/internal/finding"
	"evidence/internal/impact"
	"evidence/internal/mapgen"
	kit "evidence/internal/testkit"
)

// TestEveryRevision compares each revision of the real specs with the one
// before it and with itself. With -v it prints the breaking verdicts.
func TestEveryRevision(t *testing.T) {
	for repo, c := range map[string]struct {
		paths    []string
		surfaces string
	}{
		"ollama/ollama":         {[]string{"docs/openapi.yaml"}, "chat: {route: POST /api/chat}, generate: {route: POST /api/generate}"},
		"openai/openai-openapi": {[]string{"openapi.yaml"}, "responses: {route: POST /v1/responses}, chat: {route: POST /v1/chat/completions}"},
		"agentclientprotocol/agent-client-protocol": {
			[]string{"schema/v1/schema.json", "schema/schema.json"}, "session: {request_schema: PromptRequest, event_schema: [SessionNotification, PromptResponse]}",
		},
	} {
		t.Run(filepath.Base(repo), func(t *testing.T) {
			t.Parallel()
			git, contract := &kit.Repo{T: t, Dir: kit.Shared(t, "upstream/github.com/"+repo+".git")}, kit.Contract(t)
			d, err := adapter.Parse("up", "up.yaml", []byte("surfaces: {"+c.surfaces+"}"), contract)
			kit.Check(t, err)
			var previous *mapgen.Result
			revisions, breaking := 0, 0
			for commit := range strings.FieldsSeq(git.Git(append([]string{"rev-list", "--reverse", "--topo-order", "HEAD", "--"}, c.paths...)...)) {
				files := kit.Files{}
				for _, path := range c.paths {
					if text, err := git.Raw("", "cat-file", "blob", commit+":"+path); err == nil && len(files) == 0 {
						files[path] = text
					}
				}
				if len(files) == 0 {
					continue
				}
				judge := func() *mapgen.Result {
					return mapgen.Generate(mapgen.Input{Definition: d, Contract: contract, Sources: kit.Library(files)})
				}
				current := judge()
				changes := func(before *mapgen.Result) finding.List {
					return slices.DeleteFunc(impact.Compare([]impact.Bump{{Before: before, After: current}}), func(f finding.Finding) bool {
						return f.Rule != finding.ChangeBreaking && f.Rule != finding.ChangeNotable
					})
				}
				if revisions++; revisions%4 == 0 {
					kit.Equal(t, commit+fmt.Sprint(changes(judge())), commit+"[]")
				}
				if previous != nil {
					for _, f := range changes(previous) {
						if f.Rule == finding.ChangeBreaking {
							breaking++
							t.Logf("%.8s %s (lines %d → %d) %s", commit, f.Message, f.Was.Line, f.Upstream.Line, f.Hint)
						}
					}
				}
				previous = current
			}
			if t.Logf("%d revisions, %d breaking changes", revisions, breaking); revisions < 5 {
				t.Error("too few revisions were read")
			}
		})
	}
}
