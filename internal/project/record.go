package project

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/ledger"
	"evidence/internal/project/workspace"
	"evidence/internal/report"
	"evidence/internal/shape"
)

func (p *Project) recordHas(name string) bool {
	return p.record != nil && slices.ContainsFunc(p.record.Adapters, func(a ledger.RecordAdapter) bool { return a.Name == name })
}

// judgeRecord checks a record's routes. A record has no maps, and no way to
// cite prose, so a route is judged only where a pinned file declares routes.
func (p *Project) judgeRecord(v *verification, names []string) {
	for _, a := range p.record.Adapters {
		if p.ledger.Pins[a.Name] == nil || len(names) > 0 && !slices.Contains(names, a.Name) {
			continue
		}
		v.adapters = append(v.adapters, a.Name)
		d := &adapter.Definition{Name: a.Name, Pin: a.Name, Role: eventmap.Client, AllowUnproven: true, At: p.ledger.Pins[a.Name].At}
		for _, claimed := range recordRoutes(a) {
			route, isHTTP := httpRoute(claimed)
			s := &adapter.Surface{Name: claimed.Name, Pin: a.Name, At: claimed.At, StreamAt: claimed.At, Stream: claimed.Stream, Route: &adapter.Route{Want: route, At: claimed.At}}
			if !isHTTP || !v.snapshot.specifies(a.Name, route) {
				s.Exceptions = []*adapter.Exception{{At: claimed.At, Route: &route, Why: unspecified}}
			}
			d.Surfaces = append(d.Surfaces, s)
		}
		if result := p.judge(v.snapshot, d); result != nil {
			v.results[a.Name] = result
			for _, f := range result.Findings {
				if f.Rule == finding.ClaimUnproven {
					f = f.Fix("no pinned file declares it; after `evidence import`, an exception can cite the prose")
				}
				v.findings = append(v.findings, f)
			}
		}
	}
}

const unspecified = "The record claims it, and no pinned file was seen to declare it."

// recordRoutes is an adapter's surfaces, and then its discovery route.
func recordRoutes(a ledger.RecordAdapter) []ledger.RecordRoute {
	if a.Discovery == nil {
		return a.Surfaces
	}
	return append(slices.Clone(a.Surfaces), *a.Discovery)
}

func httpRoute(r ledger.RecordRoute) (shape.Route, bool) {
	if route, ok := shape.ParseRoute(r.Method + " " + r.Path); ok {
		return route, true
	}
	return shape.Route{Method: r.Method, Path: r.Path}, false
}

// specifies reports whether a pin can settle a route: it declares that one, or
// it has a specification, which lists them all or cannot be read.
func (s *snapshot) specifies(pin string, route shape.Route) bool {
	if s.pins[pin] == nil {
		return false
	}
	_, err := s.library.Route(pin, route)
	return err == nil || s.library.Specified(pin)
}

// Import converts a record into pins and definitions, and keeps all else that it says as notes.
func (p *Project) Import(ctx context.Context, file string) (*report.Result, error) {
	data, err := os.ReadFile(p.typedPath(file))
	if err != nil {
		return nil, usage("%v", err)
	}
	record, err := ledger.ParseRecord(file, data)
	if err != nil {
		return nil, err
	} else if record == nil {
		return nil, usage("it is not a %s record", ledger.RecordFormat).In(finding.Place{File: file, Line: 1})
	}
	for _, name := range record.Ledger.Names() {
		if p.ledger.Pins[name] != nil {
			return nil, usage("the ledger already has a pin %s", name).Fix("remove it first, or import into an empty folder with -C")
		}
	}
	s, found := p.loadPins(ctx, slices.Collect(maps.Values(record.Ledger.Pins)), anyhow)
	r := &report.Result{}
	for _, f := range found {
		if f.Rule == finding.CheckIncomplete {
			f.Rule, f.Severity, f.Hint = finding.OriginUnchecked, finding.Warning, "it is imported as the record has it; `evidence verify` checks it"
		}
		r.Add(f)
	}
	changes := workspace.Changes{Write: map[string][]byte{}}
	for _, a := range record.Adapters {
		text := importedDefinition(a, record.Ledger.Pins[a.Name] != nil, s)
		if same, _ := p.folder.Read(definitionFile(a.Name)); text != nil && string(same) != string(text) { // an interrupted import may have written it
			r.Fail(p.unused(a.Name))
		}
		if text == nil {
			continue
		}
		changes.Write[definitionFile(a.Name)] = text
		d, err := adapter.Parse(a.Name, definitionFile(a.Name), text, p.contract)
		if r.Fail(err); err == nil {
			if result := p.judge(s, d); result != nil && result.Findings.Holds() {
				p.stageMap(changes, result)
			}
		}
	}
	if !r.Findings.Holds() {
		r.Close("nothing was written")
		return r, nil
	}
	for name, l := range s.pins {
		record.Ledger.Pins[name].Files = l.content.Describe()
		if p.vendored != nil {
			r.Fail(stageSources(changes, l))
		}
	}
	maps.Copy(p.ledger.Pins, record.Ledger.Pins)
	if p.ledger.Notes != nil {
		record.Ledger.Notes = []any{p.ledger.Notes, record.Ledger.Notes}
	}
	p.ledger.Notes = record.Ledger.Notes
	if changes.Ledger = p.ledger.Encode(); p.apply(ctx, r, changes) {
		r.Close("next: bind each surface's request and events, then run `evidence generate` and `evidence verify --upstream`")
	}
	return r, nil
}

// importedDefinition claims an adapter's HTTP routes, and binds nothing. It is nil if there are none.
func importedDefinition(a ledger.RecordAdapter, pinned bool, s *snapshot) []byte {
	if !pinned {
		return []byte("pin: " + ledger.NoPin + "\n")
	}
	var surfaces strings.Builder
	unproven := false
	for _, claimed := range recordRoutes(a) {
		route, isHTTP := httpRoute(claimed)
		if !isHTTP {
			fmt.Fprintf(&surfaces, "  # %s is not an HTTP route (%s); give it an event_schema to claim it.\n", doc.Spell(claimed.Name), doc.Compact(route.String()))
			continue
		}
		fmt.Fprintf(&surfaces, "  %s:\n", doc.Spell(claimed.Name))
		if a.Discovery != nil && claimed == *a.Discovery {
			fmt.Fprintf(&surfaces, "    routes: {models: %s}\n", doc.Compact(route.String()))
		} else {
			fmt.Fprintf(&surfaces, "    route: %s\n", doc.Compact(route.String()))
		}
		if claimed.Stream != "" {
			fmt.Fprintf(&surfaces, "    stream: %s\n", doc.Spell(claimed.Stream))
		}
		if !s.specifies(a.Name, route) {
			unproven = true
			fmt.Fprintf(&surfaces, "    exceptions:\n      - route: %s\n        why: %s\n", doc.Compact(route.String()), unspecified)
		}
	}
	head := "pin: " + doc.Spell(a.Name) + "\n"
	if unproven {
		head += "allow_unproven: true # until each exception below has a witness\n"
	}
	if !slices.ContainsFunc(recordRoutes(a), func(r ledger.RecordRoute) bool { _, isHTTP := httpRoute(r); return isHTTP }) {
		return nil
	}
	return []byte(head + "surfaces:\n" + surfaces.String())
}
