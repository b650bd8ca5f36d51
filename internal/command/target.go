package command

import (
	"context"
	"slices"
	"strings"

	"evidence/internal/adapter"
	"evidence/internal/finding"
	"evidence/internal/finding/suggest"
	"evidence/internal/mapgen"
	"evidence/internal/project"
)

// Target names a surface. Surface may be empty, for an adapter that has only one.
type Target struct {
	Adapter string
	Surface string
}

// ParseTarget reads ADAPTER/SURFACE, or ADAPTER alone.
func ParseTarget(text string) Target {
	adapterName, surface, _ := strings.Cut(text, "/")
	return Target{Adapter: adapterName, Surface: surface}
}

// pick finds the target among its adapter's surfaces.
func (t Target) pick(surfaces []string) (string, error) {
	if t.Surface == "" && len(surfaces) == 1 {
		return surfaces[0], nil
	}
	if !slices.Contains(surfaces, t.Surface) {
		return "", invalid("the adapter %s has no surface %q", t.Adapter, t.Surface).
			Fix("%s", suggest.Hint(t.Surface, surfaces))
	}
	return t.Surface, nil
}

func surfaceNamesOf(definition *adapter.Definition) (names []string) {
	for _, surface := range definition.Surfaces {
		names = append(names, surface.Name)
	}
	return names
}

// judgeTarget judges one surface, with the pins that it needs. Nothing can be checked against it unless
// its claims hold. Findings under the tolerated rules do not count.
func judgeTarget(
	ctx context.Context, p *project.Project, target Target, tolerated ...finding.Rule,
) (*mapgen.Result, *mapgen.Surface, error) {
	definitions, faults := p.Definitions([]string{target.Adapter})
	if len(faults) > 0 {
		return nil, nil, faults.Err()
	}
	definition := definitions[0]
	surfaces := surfaceNamesOf(definition)
	name, err := target.pick(surfaces)
	if err != nil {
		return nil, nil, err
	}
	definition = definition.Only(definition.Surfaces[slices.Index(surfaces, name)])

	snapshot, faults := p.Snapshot(ctx, project.PinsOf(definition), project.AsCommitted)
	judged := p.Judge(snapshot, definition)
	if judged == nil {
		return nil, nil, faults.Err()
	}
	counts := func(f finding.Finding) bool { return !slices.Contains(tolerated, f.Rule) }
	if faults := matching(judged.Findings, counts); !faults.Holds() {
		return nil, nil, faults.Err()
	}
	return judged, judged.Surfaces[0], nil
}
