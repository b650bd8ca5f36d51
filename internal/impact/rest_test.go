package impact_test

import (
	"testing"

	"evidence/internal/finding"
	"evidence/internal/impact"
	kit "evidence/internal/testkit"
)

// revision reads some files, among which there must be a guide.md.
func revision(t *testing.T, files kit.Files) impact.Revision {
	t.Helper()
	library := kit.Library(files)
	index, err := library.Index("up")
	kit.Check(t, err)
	guide, err := library.File("up", "guide.md")
	kit.Check(t, err)
	return impact.Revision{Pin: guide.Pin, Index: index}
}

func TestRestCountsWhatNoFindingIsAbout(t *testing.T) {
	const (
		header   = "$defs:\n"
		a        = "  A:\n    type: string\n"
		b        = "  B:\n    type: string\n"
		retypedA = "  A:\n    type: integer\n"
		guide    = "# Guide\n"
	)
	line := func(n int) finding.Place { return finding.Place{Pin: "up", File: "s.yaml", Line: n} }

	for _, c := range []struct {
		name                string
		after               kit.Files
		moved               map[string]string
		reported            finding.Finding
		declarations, files int
	}{
		{
			name:  "declarations change places",
			after: kit.Files{"s.yaml": header + b + a, "guide.md": guide},
		},
		{
			name:         "a declaration changes",
			after:        kit.Files{"s.yaml": header + retypedA + b, "guide.md": guide},
			declarations: 1,
		},
		{
			name:     "a finding points into the changed declaration",
			after:    kit.Files{"s.yaml": header + retypedA + b, "guide.md": guide},
			reported: finding.Finding{Upstream: line(3)},
		},
		{
			name:         "a finding points into the next declaration",
			after:        kit.Files{"s.yaml": header + retypedA + b, "guide.md": guide},
			reported:     finding.Finding{Upstream: line(4)},
			declarations: 1,
		},
		{
			name:         "a declaration goes",
			after:        kit.Files{"s.yaml": header + a, "guide.md": guide},
			declarations: 1,
		},
		{
			name:     "a finding points to where it was",
			after:    kit.Files{"s.yaml": header + a, "guide.md": guide},
			reported: finding.Finding{Was: line(4)},
		},
		{
			name:  "one file with no declarations changes, and one is new",
			after: kit.Files{"s.yaml": header + a + b, "guide.md": guide + "More.\n", "faq.md": "# FAQ\n"},
			files: 2,
		},
		{
			name:  "a file moves",
			after: kit.Files{"v2/s.yaml": header + a + b, "guide.md": guide},
			moved: map[string]string{"s.yaml": "v2/s.yaml"},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			before := revision(t, kit.Files{"s.yaml": header + a + b, "guide.md": guide})
			after := revision(t, c.after)
			after.Pin.Aliases = c.moved

			declarations, files := impact.Rest(before, after, finding.List{c.reported})
			kit.Equal(t, declarations, c.declarations)
			kit.Equal(t, files, c.files)
		})
	}
}
