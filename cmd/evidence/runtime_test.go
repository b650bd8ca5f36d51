package main

import (
	"encoding/json"
	"os/exec"
	"strings"
	"testing"

	kit "evidence/internal/testkit"
)

func TestTheRuntimeBuildsInAnotherModuleAndIsUpdated(t *testing.T) {
	t.Parallel()
	p := kit.NewProject(t)
	p.Write(kit.Files{"go.mod": "module example.com/app\n\ngo 1.22\n"})
	p.Run(0, "runtime", "go", "internal/eventmap")
	first := kit.Tree(t, p.Dir)

	// For a module of that version, vet also refuses what the library got later.
	vet := exec.Command(kit.Program(t, "go"), "vet", "./...")
	vet.Dir = p.Dir
	if printed, err := vet.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, printed)
	}

	p.Edit("internal/eventmap/load.go", "package eventmap", "package older")
	p.Write(kit.Files{"internal/eventmap/dropped.go": p.Read("internal/eventmap/doc.go")})
	kit.Contains(t, p.Run(0, "runtime", "go", "internal/eventmap"), "changed 2 files")
	kit.Equal(t, kit.Tree(t, p.Dir), first)

	p.Write(kit.Files{"main.go": "package main\n"})
	p.Unchanged(func() {
		kit.Contains(t, p.Run(1, "runtime", "go", "."), "main.go is not a file that this command wrote")
	})
}

func TestTheHookVerifiesEachProjectInASubfolder(t *testing.T) {
	w := newWorld(t)
	for _, dir := range []string{"a", "b/c"} {
		w.Write(kit.Files{dir + "/" + definitionFile: example(t, "parrot.yaml")})
		w.Run(0, "-C", dir, "pin", "parrot", w.url, "openapi.yaml", "--ref", "v1")
	}
	w.Run(0, "pre-commit")
	w.Remove("a/generated")
	kit.Contains(t, w.Run(2, "pre-commit"), `in "a"`, `in "b/c"`)
	w.Run(0, "pre-commit", "-C", "b/c")
}

func TestEachRuleHasHelpInSARIF(t *testing.T) {
	var log struct {
		Runs []struct {
			Tool struct {
				Driver struct {
					Rules []struct {
						ID                    string
						FullDescription, Help struct{ Text string }
					}
				}
			}
		}
	}
	printed, err := pinned(t).Command("verify", "--format", "sarif").Output()
	kit.Check(t, err)
	kit.Check(t, json.Unmarshal(printed, &log))
	for _, rule := range log.Runs[0].Tool.Driver.Rules {
		if len(rule.Help.Text) < 20 || rule.FullDescription.Text == "" || strings.Contains(rule.Help.Text, "](") {
			t.Errorf("%+v", rule)
		}
	}
}
