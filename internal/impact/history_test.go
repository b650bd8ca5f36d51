package impact_test

import (
	"slices"
	"strings"
	"testing"

	"evidence/internal/adapter"
	"evidence/internal/finding"
	"evidence/internal/impact"
	"evidence/internal/mapgen"
	kit "evidence/internal/testkit"
)

// history is a real spec, with surfaces that bind nothing and so use all of it.
type history struct {
	name, repo string
	paths      []string // where the spec has been, the preferred one first
	definition string
}

// TestEveryRevision compares each revision of the real specs with the one
// before it, and some with themselves. With -v it prints the breaking verdicts.
func TestEveryRevision(t *testing.T) {
	for _, h := range []history{
		{
			name:       "ollama",
			repo:       "ollama/ollama",
			paths:      []string{"docs/openapi.yaml"},
			definition: "surfaces: {chat: {route: POST /api/chat}, generate: {route: POST /api/generate}}",
		},
		{
			name:       "openai-openapi",
			repo:       "openai/openai-openapi",
			paths:      []string{"openapi.yaml"},
			definition: "surfaces: {responses: {route: POST /v1/responses}, chat: {route: POST /v1/chat/completions}}",
		},
		{
			name:  "agent-client-protocol",
			repo:  "agentclientprotocol/agent-client-protocol",
			paths: []string{"schema/v1/schema.json", "schema/schema.json"},
			definition: "surfaces: {session: " +
				"{request_schema: PromptRequest, event_schema: [SessionNotification, PromptResponse]}}",
		},
	} {
		t.Run(h.name, func(t *testing.T) {
			t.Parallel()
			h.compareRevisions(t)
		})
	}
}

func (h history) compareRevisions(t *testing.T) {
	const (
		selfCompareEvery = 4 // it takes a second reading of the spec
		minRevisions     = 5
	)
	git := &kit.Repo{T: t, Dir: kit.Shared(t, "upstream/github.com/"+h.repo+".git")}
	contract := kit.Contract(t)
	definition, err := adapter.Parse("up", "up.yaml", []byte(h.definition), contract)
	kit.Check(t, err)
	judge := func(files kit.Files) *mapgen.Result {
		return mapgen.Generate(mapgen.Input{Definition: definition, Contract: contract, Sources: kit.Library(files)})
	}

	var previous *mapgen.Result
	var revisions, breaking int
	commits := git.Git(append([]string{"rev-list", "--reverse", "--topo-order", "HEAD", "--"}, h.paths...)...)
	for commit := range strings.FieldsSeq(commits) {
		files, ok := h.specAt(git, commit)
		if !ok {
			continue
		}
		current := judge(files)
		revisions++

		if revisions%selfCompareEvery == 0 {
			if found := changesBetween(judge(files), current); len(found) > 0 {
				t.Errorf("%s differs from itself: %v", commit, found)
			}
		}
		if previous != nil {
			breaking += logBreaks(t, commit, changesBetween(previous, current))
		}
		previous = current
	}

	t.Logf("%d revisions, %d breaking changes", revisions, breaking)
	if revisions < minRevisions {
		t.Error("too few revisions were read")
	}
}

func (h history) specAt(git *kit.Repo, commit string) (kit.Files, bool) {
	for _, path := range h.paths {
		if text, err := git.Raw("", "cat-file", "blob", commit+":"+path); err == nil {
			return kit.Files{path: text}, true
		}
	}
	return nil, false
}

// changesBetween leaves out the findings that a revision has by itself.
func changesBetween(before, after *mapgen.Result) finding.List {
	found := impact.Compare([]impact.Bump{{Before: before, After: after}})
	return slices.DeleteFunc(found, func(f finding.Finding) bool {
		return f.Rule != finding.ChangeBreaking && f.Rule != finding.ChangeNotable
	})
}

// logBreaks prints the breaking changes, and returns how many there are.
func logBreaks(t *testing.T, commit string, changes finding.List) int {
	count := 0
	for _, f := range changes {
		if f.Rule == finding.ChangeBreaking {
			count++
			t.Logf("%.8s %s (lines %d → %d) %s", commit, f.Message, f.Was.Line, f.Upstream.Line, f.Hint)
		}
	}
	return count
}
