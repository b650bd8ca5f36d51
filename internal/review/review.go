// Package review says what a branch does to the record, apart from its pins. It does no I/O.
//
// Each revision of a definition is taken apart into statements (statement.go), such as
// "fields.text is delta.content" in the binding of output_delta. definition.go lists those of
// an adapter and its surfaces, and bindings.go those of a binding, a request and a span.
// Two statements with the same key in the same part are one thing at two revisions.
// files.go compares captures and other whole files, and baseline.go the accepted findings.
//
// A change is a warning if it takes something away, alters it or rests it on trust. One that only adds is a note.
package review

import (
	"cmp"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/code"
	"evidence/internal/finding"
	"evidence/internal/mapgen"
)

// Adapter is one revision of an adapter.
type Adapter struct {
	Definition *adapter.Definition
	Judged     *mapgen.Result      // nil if it was not judged; its grades and capabilities are then not compared
	Code       []*code.Result      // only for the witnesses of exceptions that the user's types need
	Captures   map[string]Versions // by surface
}

// Compare lists the changes to an adapter. Either revision is nil if it lacks the adapter.
func Compare(was, now *Adapter) finding.List {
	definition := cmp.Or(now, was).Definition
	top := &comparison{adapter: definition.Name, isNew: was == nil, fallback: finding.Place{File: definition.At.File}}
	if now != nil {
		top.compareParts(adapterPart(was), adapterPart(now))
	}

	findings := top.findings
	for _, name := range surfaceNames(was, now) {
		c := &comparison{adapter: top.adapter, surface: name, fallback: top.fallback}
		c.compareSurfaces(was.surface(name), now.surface(name))
		findings = append(findings, c.findings...)
	}
	return findings
}

func surfaceNames(revisions ...*Adapter) []string {
	var names []string
	for _, a := range revisions {
		if a == nil {
			continue
		}
		for _, surface := range a.Definition.Surfaces {
			if !slices.Contains(names, surface.Name) {
				names = append(names, surface.Name)
			}
		}
	}
	return names
}

// surface is one revision of a surface.
type surface struct {
	*adapter.Surface
	judged    *mapgen.Surface // nil if it was not judged
	claims    map[claimKey][]*mapgen.Claim
	witnesses map[*adapter.Exception]finding.Place
	captures  Versions
	isServer  bool
}

// surface finds one by its name, or gives nil. The adapter may be nil.
func (a *Adapter) surface(name string) *surface {
	if a == nil {
		return nil
	}
	i := slices.IndexFunc(a.Definition.Surfaces, func(s *adapter.Surface) bool { return s.Name == name })
	if i < 0 {
		return nil
	}
	s := &surface{Surface: a.Definition.Surfaces[i], captures: a.Captures[name]}
	s.isServer = a.Definition.Role == eventmap.Server
	if a.Judged != nil {
		s.judged = a.Judged.Surfaces[i]
		s.indexClaims(a.Code)
	}
	return s
}

// comparison collects the changes to one surface, or to the top of a definition.
type comparison struct {
	adapter, surface string
	isNew            bool          // all of it is new, so that only what it takes on trust is worth a line
	fallback         finding.Place // where a finding on something that is gone points
	findings         finding.List
}

func (c *comparison) add(f finding.Finding) {
	f.Adapter = c.adapter
	f.Surface = c.surface
	f.At = cmp.Or(f.At, c.fallback)
	c.findings = append(c.findings, f)
}

// name is ADAPTER or ADAPTER/SURFACE.
func (c *comparison) name() string { return strings.TrimSuffix(c.adapter+"/"+c.surface, "/") }

func (c *comparison) compareSurfaces(was, now *surface) {
	if now == nil {
		c.reportRemoval(was)
		return
	}
	c.fallback = now.At
	c.isNew = was == nil
	if c.isNew {
		was = &surface{Surface: &adapter.Surface{}}
		gained := finding.New(finding.CapabilityChanged, "%s is new%s", c.name(), with(now.capabilities()))
		c.add(gained.Rated(finding.Note))
	} else if was.judged != nil && now.judged != nil {
		c.compareCapabilities(was.capabilities(), now.capabilities())
	}

	c.compareParts(was.ownPart(), now.ownPart())
	c.compareParts(was.requestPart(), now.requestPart())
	c.compareBindings(was, now)
	c.compareParts(was.errorPart(), now.errorPart())
	c.compareSpans(was, now)
	c.compareCaptures(was.captures, now.captures)
}

// reportRemoval names all that a surface took with it. Its bindings need no lines of their own.
func (c *comparison) reportRemoval(was *surface) {
	c.add(finding.New(finding.CapabilityChanged, "%s is gone%s", c.name(), with(was.capabilities())))
	c.compareParts(&part{statements: was.codeStatements()}, &part{})
	c.compareCaptures(was.captures, nil)
}

func (s *surface) capabilities() []string {
	if s.judged == nil {
		return nil
	}
	return s.judged.Map.Capabilities
}

func with(capabilities []string) string {
	if len(capabilities) == 0 {
		return ""
	}
	return ", with " + strings.Join(capabilities, ", ")
}

func (c *comparison) compareCapabilities(was, now []string) {
	if lost := without(was, now); lost != nil {
		c.add(finding.New(finding.CapabilityChanged, "%s loses %s", c.name(), strings.Join(lost, ", ")))
	}
	if gained := without(now, was); gained != nil {
		f := finding.New(finding.CapabilityChanged, "%s gains %s", c.name(), strings.Join(gained, ", "))
		c.add(f.Rated(finding.Note))
	}
}

// without lists the names that are not among some others. It is nil if there are none.
func without(names, others []string) []string {
	var rest []string
	for _, name := range names {
		if !slices.Contains(others, name) {
			rest = append(rest, name)
		}
	}
	return rest
}
