package read_test

import (
	"testing"

	"evidence/internal/finding"
	kit "evidence/internal/testkit"
)

func TestABareNameMayHoldDots(t *testing.T) {
	library := kit.Library(kit.Files{
		"api.yaml": "$defs: {schema.Chunk: {type: string}, chunk.json: {type: string}}",
		"a.proto":  `syntax = "proto3"; message Outer { message Inner { string id = 1; } }`,
	})
	cases := []struct {
		name, root string
		rule       finding.Rule // empty if it is found
		says       string
	}{
		{name: "a schema", root: "schema.Chunk"},
		{name: "a schema that is named like a file", root: "chunk.json"},
		{name: "a nested message", root: "Outer.Inner"},
		{"a misspelt schema", "schema.Chnk", finding.RootAbsent, "did you mean schema.Chunk?"},
		{"a file that is not pinned", "other.json", finding.SourceUnpinned, "evidence pin up other.json"},
		{"a path that is not pinned", "docs/a.md", finding.SourceUnpinned, "evidence pin up docs/a.md"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			_, err := library.Root("up", c.root)
			if c.rule == "" {
				kit.Check(t, err)
				return
			}
			fault := finding.Of(err, "")[0]
			kit.Equal(t, fault.Rule, c.rule)
			kit.Contains(t, kit.Words(fault), c.says)
		})
	}
}

func TestAWholeDocumentIsSuggestedByItsRoot(t *testing.T) {
	_, err := kit.Library(kit.Files{"s.json": `{"type": "object"}`}).Root("up", "Nope")
	kit.Contains(t, finding.Of(err, finding.RootAbsent)[0].Hint, "s.json#")
}
