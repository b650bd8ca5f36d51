package ledger

import (
	"slices"
	"strings"

	"evidence/internal/doc"
	"evidence/internal/finding"
)

// RecordFormat names the hand-kept record that can stand in for a ledger.
const RecordFormat = "S18_PROTOCOL_EVIDENCE_V1"

// Record is such a file. Whatever has no place in a pin is kept in its notes.
type Record struct {
	Ledger   *Ledger
	Adapters []RecordAdapter
}

// RecordAdapter is one adapter of a record. It has a pin of its name unless it speaks the canonical contract.
type RecordAdapter struct {
	Name      string
	Discovery *RecordRoute
	Surfaces  []RecordRoute
}

// RecordRoute is a route that a record claims.
type RecordRoute struct {
	Name, Method, Path, Stream string
	At                         finding.Place
}

// ParseRecord reads a record. It returns nil and no error for a file that is not one.
func ParseRecord(file string, data []byte) (*Record, error) {
	f, top, err := doc.Open(file, data)
	n := top.Value
	if err != nil || n.Get("record") == nil {
		return nil, err
	}
	if f.Choice(n.Entry("record"), RecordFormat) == "" && f.Faults != nil {
		return nil, f.Err()
	}
	f.Require(top, "record", "adapters")
	r := &Record{Ledger: New()}
	notes, unpinned := notesOf(f, top, "adapters"), map[string]any{}
	for _, e := range f.Pairs(n.Entry("adapters")) {
		a := RecordAdapter{Name: e.Key}
		if d := e.Value.Entry("discovery"); d.Value != nil && !d.Value.Is(doc.Null) {
			route := recordRoute(f, d)
			a.Discovery = &route
		}
		for _, s := range f.Pairs(e.Value.Entry("surfaces")) {
			a.Surfaces = append(a.Surfaces, recordRoute(f, s))
		}
		r.Adapters = append(r.Adapters, a)
		p := newPin(f, e)
		if e.Value.Get("commit").Str() == "" && len(e.Value.Get("sources").Items()) == 0 {
			unpinned[e.Key] = notesOf(f, e)
			continue
		}
		f.Require(e, "authority", "commit", "sources")
		p.Git, p.Commit = parseGit(f, e.Value.Entry("authority")), hexField(f, e.Value.Entry("commit"), commitSyntax, 40)
		p.ObservedAt = n.Get("observed_at").Str()
		own := notesOf(f, e, "authority", "commit", "sources")
		if remarks := p.parseSources(f, e.Value.Entry("sources")); len(remarks) > 0 {
			own["sources"] = remarks
		}
		p.Notes, r.Ledger.Pins[p.Name] = own, p
	}
	if len(unpinned) > 0 {
		notes["adapters"] = unpinned
	}
	r.Ledger.Notes = notes
	r.Ledger.check(f, n.Entry("adapters").Line)
	return r, f.Err()
}

// parseSources reads a record's files, and returns what else it says of each.
func (p *Pin) parseSources(f *doc.Form, sources doc.Entry) map[string]any {
	remarks, plain := map[string]any{}, &doc.Node{Kind: doc.List}
	for _, e := range f.List(sources) {
		if more := notesOf(f, e, "path", "sha256"); len(more) > 0 {
			remarks[e.Value.Get("path").Str()] = more
		}
		e.Value = &doc.Node{Kind: doc.Map, Entries: slices.DeleteFunc(slices.Clone(e.Value.Pairs()), func(pair doc.Entry) bool {
			return pair.Key != "path" && pair.Key != "sha256"
		})}
		plain.Entries = append(plain.Entries, e)
	}
	sources.Value = plain
	p.parseFiles(f, sources)
	return remarks
}

func notesOf(f *doc.Form, e doc.Entry, except ...string) map[string]any {
	notes := map[string]any{}
	for _, pair := range f.Pairs(e) {
		if !slices.Contains(except, pair.Key) {
			notes[pair.Key] = pair.Value.Value()
		}
	}
	return notes
}

func recordRoute(f *doc.Form, e doc.Entry) RecordRoute {
	f.Require(e, "method", "path")
	return RecordRoute{
		Name: e.Key, Method: strings.ToUpper(f.String(e.Value.Entry("method"))), Path: f.String(e.Value.Entry("path")),
		Stream: f.String(e.Value.Entry("stream")), At: f.At(e.Line),
	}
}
