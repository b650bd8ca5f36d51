package command

import (
	"testing"

	"evidence/internal/ledger"
	kit "evidence/internal/testkit"
)

// guides has spec.yaml by name, and two files through a pattern.
func guides() *ledger.Pin {
	return &ledger.Pin{
		Name:     "p",
		Patterns: []string{"docs/*.md"},
		Files:    []ledger.File{{Path: "docs/a.md"}, {Path: "docs/b.md"}, {Path: "spec.yaml", Was: []string{"old.yaml"}}},
	}
}

func TestSelectFiles(t *testing.T) {
	cases := []struct {
		name            string
		move            Move
		paths, patterns []string
	}{
		{
			name:     "a plain move leaves a pattern's files to upstream",
			paths:    []string{"spec.yaml"},
			patterns: []string{"docs/*.md"},
		},
		{
			name:     "a drop gives up the pattern, and keeps its other files by name",
			move:     Move{Drop: []string{"docs/b.md"}},
			paths:    []string{"docs/a.md", "spec.yaml"},
			patterns: []string{},
		},
		{
			name:     "an addition is cleaned, and added once",
			move:     Move{Add: []string{"/api/", "./api", "docs/*.md"}},
			paths:    []string{"spec.yaml"},
			patterns: []string{"docs/*.md", "api"},
		},
		{
			name:     "a folder that moved takes its pattern along",
			move:     Move{Follow: []string{"docs=guide"}},
			paths:    []string{"spec.yaml"},
			patterns: []string{"guide/*.md"},
		},
		{
			name:     "a move that was followed before is no error",
			move:     Move{Follow: []string{"old.yaml=spec.yaml"}},
			paths:    []string{"spec.yaml"},
			patterns: []string{"docs/*.md"},
		},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			selected, err := selectFiles(guides(), c.move)
			kit.Check(t, err)
			kit.Equal(t, selected.paths, c.paths)
			kit.Equal(t, selected.patterns, c.patterns)
		})
	}
}

func TestAFileThatMovesBackForgetsItsPresentPath(t *testing.T) {
	selected, err := selectFiles(guides(), Move{Follow: []string{"spec.yaml=old.yaml"}})
	kit.Check(t, err)
	kit.Equal(t, selected.earlierPaths["old.yaml"], []string{"spec.yaml"})
}

func TestSelectFilesRefuses(t *testing.T) {
	cases := []struct {
		name string
		move Move
		says string
	}{
		{"dropping what is not pinned", Move{Drop: []string{"other"}}, "the pin p has no other"},
		{"dropping everything", Move{Drop: []string{"."}}, "with no files"},
		{"following what is not pinned", Move{Follow: []string{"doc=guide"}}, "the pin p has no doc"},
		{"half a pair", Move{Follow: []string{"docs"}}, "--path takes OLD=NEW"},
		{"an empty path", Move{Add: []string{""}}, "cannot be pinned"},
		{"a broken glob", Move{Add: []string{"*["}}, "not a valid glob"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			_, err := selectFiles(guides(), c.move)
			if err == nil {
				t.Fatal("it was accepted")
			}
			kit.Contains(t, err.Error(), c.says)
		})
	}
}
