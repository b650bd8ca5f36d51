//go:build cgo

package typescript_test

import (
	"testing"

	"evidence/internal/finding"
	kit "evidence/internal/testkit"
)

func TestAMemberOfAnEnumAsARoot(t *testing.T) {
	files := kit.Files{"a.ts": `enum E {Red = "red", Blue = "blue"}`}
	kit.Equal(t, kit.Sketch(root(t, files, "a.ts#E.Red")), `"red"`)

	_, err := kit.Library(files).Root("up", "a.ts#E.Rde")
	if err == nil {
		t.Fatal("a member that the enum lacks was found")
	}
	kit.Equal(t, finding.Of(err, finding.SourceUnreadable)[0].Hint, "did you mean E.Red?")
}
