package project_test

import (
	"testing"

	"evidence/internal/project"
	kit "evidence/internal/testkit"
)

// stored opens a copy of the project in testdata/format1, with some more files. Its one pin is vendored.
func stored(t *testing.T, more kit.Files) *project.Project {
	dir := t.TempDir()
	t.Setenv("EVIDENCE_CACHE", t.TempDir())
	kit.Write(t, dir, kit.Tree(t, kit.Repository("testdata", "format1")))
	kit.Write(t, dir, more)
	p, err := project.Open(t.Context(), project.Options{Dir: dir, Exact: true, Offline: true, Progress: func(string) {}})
	kit.Check(t, err)
	t.Cleanup(p.Close)
	return p
}

func TestABadDefinitionFailsAlone(t *testing.T) {
	cases := []struct{ name, file, content, says string }{
		{"not YAML", "bad.yaml", "[", "not valid YAML"},
		{"a pin that the ledger lacks", "bad.yaml", "surfaces: {s: {route: GET /}}", `the ledger has no pin "bad"`},
		{"in a subfolder", "old/bad.yaml", "pin: none", "in a subfolder"},
		{"a name that differs only in case", "pARROT.yaml", "pin: none", "defines the same adapter"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			p := stored(t, kit.Files{"research/adapters/" + c.file: c.content})
			definitions, faults := p.Definitions(p.AdapterNames())
			kit.Equal(t, len(definitions), 2)
			kit.Equal(t, len(faults), 1)
			kit.Contains(t, faults[0].Message, c.says)
		})
	}
}

func TestADefinitionThatCannotBeReadMightUseAnyPin(t *testing.T) {
	p := stored(t, kit.Files{"research/adapters/bad.yaml": "["})
	kit.Equal(t, p.AdaptersUsing("parrot"), []string{"bad", "parrot"})
}

func TestAStoredMapIsTheOneThatItsPinGives(t *testing.T) {
	p := stored(t, nil)
	snapshot, faults := p.Snapshot(t.Context(), p.PinNames(), project.AsCommitted)
	kit.Equal(t, kit.Rules(faults), "")
	definition, _ := p.Definition("parrot")
	judged := p.Judge(snapshot, definition)
	kit.Equal(t, kit.Rules(p.CheckMap(judged)), "")

	judged.Map.Adapter = "another"
	kit.Equal(t, kit.Rules(p.CheckMap(judged)), "map-drift")
}

func TestAWrongVendoredFile(t *testing.T) {
	cases := []struct {
		name string
		mode project.LoadMode
		want string
	}{
		{"is the answer, as committed", project.AsCommitted, "digest-mismatch"},
		{"is passed over for other sources, of which there are none offline", project.AnySource, "warning check-incomplete"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			p := stored(t, kit.Files{"research/sources/parrot/openapi.yaml": "forged"})
			snapshot, faults := p.Snapshot(t.Context(), p.PinNames(), c.mode)
			kit.Equal(t, kit.Rules(faults), c.want)
			kit.Equal(t, len(snapshot.Pins), 0)
		})
	}
}

func TestFilesThatBelongToNothing(t *testing.T) {
	p := stored(t, kit.Files{
		"research/sources/parrot/extra":      "",
		"research/sources/gone/extra":        "",
		"research/captures/parrot/sya/a.sse": "",
		"research/captures/parrot/README.md": "",
		"generated/old.map.json":             "",
	})
	kit.Equal(t, p.Leftovers(p.Ledger), []string{"research/sources/gone/extra", "research/sources/parrot/extra"})
	kit.Equal(t, p.LeftoversOf(p.Ledger, "parrot"), []string{"research/sources/parrot/extra"})
	kit.Equal(t, kit.Rules(p.OrphanCaptures()), "capture-orphan")
	maps, err := p.OrphanMaps()
	kit.Check(t, err)
	kit.Equal(t, kit.Rules(maps), "map-orphan")
}
