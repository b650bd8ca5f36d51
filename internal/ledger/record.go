package ledger

import (
	"slices"
	"strings"

	"evidence/internal/doc"
	"evidence/internal/finding"
)

// RecordFormat names the hand-kept record that can stand in for a ledger.
const RecordFormat = "S18_PROTOCOL_EVIDENCE_V1"

// Record is a hand-kept file that lists adapters, each with its upstream and its routes:
//
//	{
//	  "record": "S18_PROTOCOL_EVIDENCE_V1",
//	  "adapters": {
//	    "parrot": {
//	      "authority": "https://example.com/acme/parrot",
//	      "commit": "0a1b...",
//	      "sources": [{"path": "openapi.yaml", "sha256": "9f86..."}],
//	      "surfaces": {"chat": {"method": "POST", "path": "/chat", "stream": "sse"}}
//	    }
//	  }
//	}
//
// An adapter's authority, commit and sources become a pin of the same name.
// Whatever has no place in a pin is kept in the notes, so an import loses nothing.
type Record struct {
	Ledger   *Ledger
	Adapters []RecordAdapter
}

// RecordAdapter is one adapter of a record. It has a pin of its name unless it speaks the canonical contract.
type RecordAdapter struct {
	Name      string
	Discovery *RecordRoute // nil if it has none
	Surfaces  []RecordRoute
}

// RecordRoute is a route that a record claims.
type RecordRoute struct {
	Name   string
	Method string // in upper case
	Path   string
	Stream string
	At     finding.Place
}

// ParseRecord reads a record. It returns nil and no error for a file that is not one.
func ParseRecord(file string, data []byte) (*Record, error) {
	form, top, err := doc.Open(file, data)
	if err != nil {
		return nil, err
	}
	fields := top.Value
	if fields.Get("record") == nil {
		return nil, nil
	}
	form.Choice(fields.Entry("record"), RecordFormat)
	if err := form.Err(); err != nil {
		return nil, err // the rest is in some other format
	}
	form.Require(top, "record", "adapters")

	record := &Record{Ledger: New()}
	notes := parseNotes(form, top, "adapters")
	unpinned := map[string]any{} // adapters with no pin to hold their notes
	observedAt := parseDate(form, fields.Entry("observed_at"))
	adapters := fields.Entry("adapters")
	for _, entry := range form.Pairs(adapters) {
		record.Adapters = append(record.Adapters, parseRecordAdapter(form, entry))
		pin := newPin(form, entry) // this checks the name, which matters even without a pin
		if !hasUpstream(entry.Value) {
			unpinned[entry.Key] = parseNotes(form, entry)
			continue
		}
		pin.parseUpstream(form, entry)
		pin.ObservedAt = observedAt
		record.Ledger.Pins[pin.Name] = pin
	}

	if len(unpinned) > 0 {
		notes["adapters"] = unpinned
	}
	record.Ledger.Notes = notes
	record.Ledger.checkAcrossPins(form, adapters.Line)
	return record, form.Err()
}

func parseRecordAdapter(form *doc.Form, entry doc.Entry) RecordAdapter {
	adapter := RecordAdapter{Name: entry.Key}
	discovery := entry.Value.Entry("discovery")
	if discovery.Value != nil && !discovery.Value.Is(doc.Null) {
		route := parseRecordRoute(form, discovery)
		adapter.Discovery = &route
	}
	for _, surface := range form.Pairs(entry.Value.Entry("surfaces")) {
		adapter.Surfaces = append(adapter.Surfaces, parseRecordRoute(form, surface))
	}
	return adapter
}

func parseRecordRoute(form *doc.Form, entry doc.Entry) RecordRoute {
	form.Require(entry, "method", "path")
	return RecordRoute{
		Name:   entry.Key,
		Method: strings.ToUpper(form.String(entry.Value.Entry("method"))),
		Path:   form.String(entry.Value.Entry("path")),
		Stream: form.String(entry.Value.Entry("stream")),
		At:     form.At(entry.Line),
	}
}

// hasUpstream reports whether a record's adapter gives anything to pin.
func hasUpstream(adapter *doc.Node) bool {
	return adapter.Get("commit").Str() != "" || len(adapter.Get("sources").Items()) > 0
}

// parseUpstream fills in a pin from a record's adapter.
func (p *Pin) parseUpstream(form *doc.Form, adapter doc.Entry) {
	form.Require(adapter, "authority", "commit", "sources")
	p.Git = parseAddress(form, adapter.Value.Entry("authority"))
	p.Commit = parseHex(form, adapter.Value.Entry("commit"), commitDigits)

	notes := parseNotes(form, adapter, "authority", "commit", "sources")
	files, notesByPath := splitSources(form, adapter.Value.Entry("sources"))
	p.parseFiles(form, files)
	if len(notesByPath) > 0 {
		notes["sources"] = notesByPath
	}
	p.Notes = notes
}

// splitSources separates a record's sources into a list of files as a ledger
// has them, and whatever else the record says of each file.
func splitSources(form *doc.Form, sources doc.Entry) (files doc.Entry, notesByPath map[string]any) {
	fileKeys := []string{"path", "sha256"}
	files = doc.Entry{Key: sources.Key, Line: sources.Line, Value: &doc.Node{Kind: doc.List}}
	notesByPath = map[string]any{}
	for _, source := range form.List(sources) {
		if notes := parseNotes(form, source, fileKeys...); len(notes) > 0 {
			notesByPath[source.Value.Get("path").Str()] = notes
		}
		source.Value = withOnlyKeys(source.Value, fileKeys)
		files.Value.Entries = append(files.Value.Entries, source)
	}
	return files, notesByPath
}

// withOnlyKeys returns a copy of a mapping that has none but the given keys.
func withOnlyKeys(mapping *doc.Node, keys []string) *doc.Node {
	kept := &doc.Node{Kind: doc.Map}
	for _, pair := range mapping.Pairs() {
		if slices.Contains(keys, pair.Key) {
			kept.Entries = append(kept.Entries, pair)
		}
	}
	return kept
}

// parseNotes returns a mapping as plain values, without the keys that are read elsewhere.
func parseNotes(form *doc.Form, entry doc.Entry, except ...string) map[string]any {
	notes := map[string]any{}
	for _, pair := range form.Pairs(entry) {
		if !slices.Contains(except, pair.Key) {
			notes[pair.Key] = pair.Value.Value()
		}
	}
	return notes
}

// HasFilesOf reports whether a pin has each path that another has.
func (p *Pin) HasFilesOf(other *Pin) bool {
	return !slices.ContainsFunc(other.Files, func(wanted File) bool {
		return !slices.ContainsFunc(p.Files, func(file File) bool { return file.Path == wanted.Path })
	})
}

// HasNotes reports whether some notes are those of a record, or have had those added.
func HasNotes(own, recorded any) bool {
	parts, _ := own.([]any)
	isSame := func(notes any) bool { return recorded != nil && doc.Compact(notes) == doc.Compact(recorded) }
	return isSame(own) || slices.ContainsFunc(parts, func(part any) bool { return HasNotes(part, recorded) })
}

// LacksSizes reports whether a pin was imported without its bytes.
func (p *Pin) LacksSizes() bool {
	return slices.ContainsFunc(p.Files, func(file File) bool { return file.Size == nil })
}
