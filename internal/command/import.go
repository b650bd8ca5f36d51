package command

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"

	"evidence/internal/adapter"
	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/ledger"
	"evidence/internal/project"
	"evidence/internal/project/workspace"
	"evidence/internal/report"
)

// Import converts a hand-kept record into pins and definitions, and keeps all
// else that it says as notes. It writes nothing if a pin or a definition is at fault.
func Import(ctx context.Context, p *project.Project, file string) (*report.Import, error) {
	record, err := readRecord(p, file)
	if err != nil {
		return nil, err
	}
	result := &report.Import{}
	snapshot, faults := p.SnapshotOf(ctx, record.Ledger, record.Ledger.Names(), project.AnySource)
	for _, f := range faults {
		if f.Rule == finding.CheckIncomplete {
			f.Rule = finding.OriginUnchecked
			f = f.Rated(finding.Warning).Fix("it is imported as the record has it; `evidence verify` checks it")
		}
		result.Add(f)
	}

	changes := newChanges()
	for _, recorded := range record.Adapters {
		text := []byte("pin: " + ledger.NoPin + "\n")
		if record.Ledger.Pins[recorded.Name] != nil {
			text = importedDefinition(recorded, snapshot)
		}
		if text != nil {
			result.Add(stageAdapter(p, changes, snapshot, recorded.Name, text)...)
		}
	}
	if !result.Findings.Holds() {
		return result, nil
	}

	for _, name := range slices.Sorted(maps.Keys(snapshot.Pins)) {
		pin := snapshot.Pins[name]
		pin.Files = pin.Content.Describe() // a record has no sizes
		if p.IsVendored() {
			result.AddError(project.StageSources(changes, pin))
		}
	}
	if !result.Findings.Holds() {
		return result, nil
	}
	mergeLedger(p.Ledger, record.Ledger)
	changes.Ledger = p.Ledger.Encode()
	result.Writes = apply(ctx, p, changes, &result.Outcome)
	return result, nil
}

// readRecord reads a record whose pins would all be new to the project.
func readRecord(p *project.Project, file string) (*ledger.Record, error) {
	stream, err := os.Open(p.AbsPath(file))
	if err != nil {
		return nil, invalid("%v", err)
	}
	defer func() { _ = stream.Close() }()
	data, err := workspace.ReadAll(stream, file)
	if err != nil {
		return nil, err
	}
	record, err := ledger.ParseRecord(file, data)
	if err != nil {
		return nil, err
	}
	if record == nil {
		return nil, invalid("it is not a %s record", ledger.RecordFormat).In(finding.Place{File: file, Line: 1})
	}
	for _, name := range record.Ledger.Names() {
		if p.HasPin(name) {
			return nil, invalid("the ledger already has a pin %s", name).
				Fix("remove it first, or import into an empty folder with -C")
		}
	}
	return record, nil
}

func mergeLedger(into, imported *ledger.Ledger) {
	maps.Copy(into.Pins, imported.Pins)
	if into.Notes == nil {
		into.Notes = imported.Notes
	} else {
		into.Notes = []any{into.Notes, imported.Notes}
	}
}

// stageAdapter adds a new definition to the changes, with its map if its claims hold.
func stageAdapter(
	p *project.Project, changes workspace.Changes, snapshot *project.Snapshot, name string, text []byte,
) finding.List {
	var faults finding.List
	file := project.DefinitionPath(name)
	// The very same file is no clash: an import that was interrupted may have written it.
	if existing, _ := p.Folder.Read(file); !bytes.Equal(existing, text) {
		faults = finding.Of(p.CheckNewAdapterName(name), finding.InputInvalid)
	}
	changes.Write[file] = text

	definition, err := adapter.Parse(name, file, text, p.Contract)
	if err != nil {
		return append(faults, finding.Of(err, finding.InputInvalid)...)
	}
	if judged := p.Judge(snapshot, definition); judged != nil && judged.Findings.Holds() {
		p.StageMap(changes, judged)
	}
	return faults
}

// importedDefinition claims an adapter's HTTP routes, and binds nothing. It is nil if there are none.
func importedDefinition(recorded ledger.RecordAdapter, snapshot *project.Snapshot) []byte {
	var surfaces bytes.Buffer
	var hasHTTP, hasUnproven bool
	for _, claimed := range recordedRoutes(recorded) {
		route, isHTTP := httpRoute(claimed)
		name := doc.Spell(claimed.Name)
		quoted := doc.Compact(route.String())
		if !isHTTP {
			fmt.Fprintf(&surfaces, "  # %s is not an HTTP route (%s); give it an event_schema to claim it.\n",
				name, quoted)
			continue
		}
		hasHTTP = true

		fmt.Fprintf(&surfaces, "  %s:\n", name)
		if recorded.Discovery != nil && claimed == *recorded.Discovery {
			fmt.Fprintf(&surfaces, "    routes: {models: %s}\n", quoted)
		} else {
			fmt.Fprintf(&surfaces, "    route: %s\n", quoted)
		}
		if claimed.Stream != "" {
			fmt.Fprintf(&surfaces, "    stream: %s\n", doc.Spell(claimed.Stream))
		}
		if !canSettle(snapshot, recorded.Name, route) {
			hasUnproven = true
			fmt.Fprintf(&surfaces, "    exceptions:\n      - route: %s\n        why: %s\n", quoted, whyUnsettled)
		}
	}
	if !hasHTTP {
		return nil
	}

	head := "pin: " + doc.Spell(recorded.Name) + "\n"
	if hasUnproven {
		head += "allow_unproven: true # until each exception below has a witness\n"
	}
	return []byte(doc.EscapeForYAML(head + "surfaces:\n" + surfaces.String()))
}
