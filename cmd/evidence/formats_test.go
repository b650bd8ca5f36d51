package main

import (
	"encoding/json"
	"strings"
	"testing"

	kit "evidence/internal/testkit"
)

// inSubfolder is a git repository that holds a project in the folder "a b,c".
// One of the project's claims fails, with a name that looks like a runner's command.
func inSubfolder(t *testing.T) *kit.Project {
	w := pinned(t)
	w.Edit(definitionFile, "{text: text}", `{text: "a%b\n::error::[x](y)"}`)
	top := kit.NewProject(t)
	top.Cache = w.Cache
	kit.NewRepo(t, top.Dir)
	kit.Write(t, top.Dir+"/a b,c", kit.Tree(t, w.Dir))
	return top
}

func TestAnnotations(t *testing.T) {
	out := inSubfolder(t).Run(2, "-C", "a b,c", "verify", "--format", "github")
	kit.Contains(t, out,
		"\n::error file=a b%2Cc/research/adapters/parrot.yaml,line=11,title=field-absent::",
		"a%25b",
		"%0Ahint: ",
		"\n::notice title=origin-unchecked::",
	)
	kit.Equal(t, strings.Count(out, "\n::error"), 1)
}

func TestSARIF(t *testing.T) {
	var log struct {
		Version string
		Runs    []struct {
			Tool struct {
				Driver struct{ Rules []struct{ ID string } }
			}
			Results []struct {
				RuleID, Level string
				RuleIndex     int
				Message       struct{ Text string }
				Locations     []struct {
					PhysicalLocation struct {
						ArtifactLocation struct{ URI string }
						Region           struct{ StartLine int }
					}
				}
			}
		}
	}
	out := inSubfolder(t).Run(2, "-C", "a b,c", "verify", "--format", "sarif")
	kit.Check(t, json.Unmarshal([]byte(out), &log))
	kit.Equal(t, log.Version, "2.1.0")

	run := log.Runs[0]
	failure := run.Results[0]
	kit.Equal(t, failure.RuleID, "field-absent")
	kit.Equal(t, failure.Level, "error")
	kit.Equal(t, run.Tool.Driver.Rules[failure.RuleIndex].ID, "field-absent")
	kit.Contains(t, failure.Message.Text, `\[x\]`)
	kit.Equal(t, len(failure.Locations), 1)
	kit.Equal(t, failure.Locations[0].PhysicalLocation.ArtifactLocation.URI, "a%20b,c/research/adapters/parrot.yaml")
	kit.Equal(t, failure.Locations[0].PhysicalLocation.Region.StartLine, 11)

	// A finding with no place of its own is put in the ledger.
	note := run.Results[1]
	kit.Equal(t, note.Locations[0].PhysicalLocation.ArtifactLocation.URI, "a%20b,c/research/evidence.json")
}

func TestUpstreamTextStaysText(t *testing.T) {
	w := newWorld(t)
	w.upstream.Commit(kit.Files{"s.json": `{"properties": {"a\u001b[2J\n::error::x\nrole: server": {}, "::warning::y": {}}}`})
	w.Run(0, "pin", "p", w.url, "s.json")
	out := w.Run(0, "show", "p", "s.json#")
	kit.Lacks(t, out, "\x1b", "\n::error", "  ::warning")
	w.Run(0, "draft", "p", "s.json#")
	w.Run(0, "generate")
	kit.Contains(t, w.Read("generated/p.map.json"), `"role": "client"`)
}
