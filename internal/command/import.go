package command

import (
	"bytes"
	"context"
	"maps"
	"os"
	"slices"

	"evidence/internal/adapter"
	"evidence/internal/finding"
	"evidence/internal/finding/phrase"
	"evidence/internal/ledger"
	"evidence/internal/project"
	"evidence/internal/project/workspace"
	"evidence/internal/report"
)

// importing is one run of [Import].
type importing struct {
	*project.Project
	record   *ledger.Record
	again    string // the command that goes on from here
	snapshot *project.Snapshot
	changes  workspace.Changes
	result   *report.Import

	isResumed bool // this record has been imported before
}

// Import converts a hand-kept record into pins and definitions, and keeps all else that it says as notes.
//
// Each adapter stands alone. One whose upstream does not answer is entered as the record has it, and
// one that is at fault is left out. Another import of the same record then takes up just those.
func Import(ctx context.Context, p *project.Project, file string) (*report.Import, error) {
	record, err := readRecord(p, file)
	if err != nil {
		return nil, err
	}
	im := &importing{
		Project: p,
		record:  record,
		again:   "evidence import " + phrase.ShellWord(file),
		changes: newChanges(),
		result:  &report.Import{},

		isResumed: ledger.HasNotes(p.Ledger.Notes, record.Ledger.Notes),
	}
	todo, err := im.adaptersToImport()
	if err != nil {
		return nil, err
	}

	faults := im.load(ctx, todo)
	for _, recorded := range todo {
		im.importAdapter(recorded, faults[recorded.Name])
	}
	if im.result.Imported == nil && im.result.Unchecked == nil {
		return im.result, nil
	}

	if !im.isResumed {
		p.Ledger.Notes = joinNotes(p.Ledger.Notes, record.Ledger.Notes)
	}
	im.changes.Ledger = p.Ledger.Encode()
	im.result.Writes = apply(ctx, p, im.changes, &im.result.Outcome)
	return im.result, nil
}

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
	if err == nil && record == nil {
		err = invalid("it is not a %s record", ledger.RecordFormat).In(finding.Place{File: file, Line: 1})
	}
	return record, err
}

func joinNotes(own, imported any) any {
	if own == nil {
		return imported
	}
	return []any{own, imported}
}

// adaptersToImport leaves out those that an earlier import has finished. It refuses a record
// that has nothing else, or one of whose names is another pin's.
func (im *importing) adaptersToImport() ([]ledger.RecordAdapter, error) {
	finished := map[string]bool{}
	for _, name := range im.record.Ledger.Names() {
		if !im.HasPin(name) {
			continue
		}
		own := im.Ledger.Pins[name]
		recorded := im.record.Ledger.Pins[name]
		if !im.isOwnCopy(own, recorded) {
			return nil, invalid("the ledger already has a pin %s", name).
				Fix("remove it first, or import into an empty folder with -C")
		}
		lacksNotes := own.Notes == nil && recorded.Notes != nil
		if lacksNotes {
			own.Notes = recorded.Notes
		}
		finished[name] = im.isResumed && !lacksNotes && !own.LacksSizes()

		// A pin that was never checked gives way to the record, which may have been mended since.
		if own.LacksSizes() {
			recorded.Notes = own.Notes
		} else {
			im.record.Ledger.Pins[name] = own
		}
		if lacksNotes && !own.LacksSizes() {
			im.result.OwnPins = append(im.result.OwnPins, name)
		}
	}

	todo := slices.DeleteFunc(slices.Clone(im.record.Adapters), func(recorded ledger.RecordAdapter) bool {
		isCanonical := im.record.Ledger.Pins[recorded.Name] == nil
		wasDefined := im.isResumed && im.HasAdapter(recorded.Name)
		return finished[recorded.Name] || isCanonical && wasDefined
	})
	if len(todo) == 0 && len(finished) > 0 {
		return nil, invalid("the ledger already has every pin of this record").
			Fix("import into an empty folder with -C")
	}
	return todo, nil
}

// isOwnCopy reports whether a pin of the project, which may be nil, stands for one of the record's. An
// earlier import made it, or the user did so by hand in place of one that was left out.
func (im *importing) isOwnCopy(own, recorded *ledger.Pin) bool {
	switch {
	case own == nil || own.Git != recorded.Git:
		return false
	case im.isResumed && ledger.HasNotes(own.Notes, recorded.Notes):
		return true // it may have been moved since, and have other files
	}
	isBare := own.Notes == nil && !im.HasAdapter(own.Name)
	return own.HasFilesOf(recorded) && (im.isResumed || isBare)
}

// load fetches the adapters' pins, and returns what is wrong with each.
func (im *importing) load(ctx context.Context, adapters []ledger.RecordAdapter) map[string]finding.List {
	var names []string
	for _, recorded := range adapters {
		if im.record.Ledger.Pins[recorded.Name] != nil {
			names = append(names, recorded.Name)
		}
	}
	var faults map[string]finding.List
	im.snapshot, faults = im.SnapshotByPin(ctx, im.record.Ledger, names, project.AnySource)
	return faults
}

// importAdapter adds an adapter's pin and files to the changes, unless any of them is at fault.
func (im *importing) importAdapter(recorded ledger.RecordAdapter, faults finding.List) {
	name := recorded.Name
	pin := im.record.Ledger.Pins[name]
	loaded := im.snapshot.Pins[name]
	staged := newChanges()

	faults = slices.Concat(im.withNextStep(faults, pin), im.stageDefinition(staged, recorded))
	if loaded != nil {
		loaded.Files = loaded.Content.Describe() // a record has no sizes
		if im.IsVendored() {
			faults = append(faults, finding.Of(project.StageSources(staged, loaded), finding.WriteFailed)...)
		}
	}
	im.result.Add(faults...)

	switch {
	case !faults.Holds():
		im.result.LeftOut = append(im.result.LeftOut, name)
		return
	case pin != nil && loaded == nil:
		im.result.Unchecked = append(im.result.Unchecked, name)
	default:
		im.result.Imported = append(im.result.Imported, name)
	}
	im.result.Again = im.again
	if pin != nil {
		im.Ledger.Pins[name] = pin
	}
	maps.Copy(im.changes.Write, staged.Write)
}

// withNextStep gives the findings on a pin a command that helps. That upstream does not answer stops nothing.
func (im *importing) withNextStep(faults finding.List, pin *ledger.Pin) finding.List {
	for i, f := range faults {
		switch {
		case f.Rule == finding.CheckIncomplete:
			f.Rule = finding.OriginUnchecked
			faults[i] = f.Rated(finding.Warning).
				Fix("it is entered as the record has it, with no map; once upstream answers, run `%s` again", im.again)
		case f.Severity == finding.Error:
			faults[i].Hint = "mend the record, and run `" + im.again + "` again"
			if command := pinCommand(f.Rule, pin); command != "" && !im.HasPin(pin.Name) {
				faults[i].Hint += "; or first pin what upstream has, with `" + command + "`"
			}
		}
	}
	return faults
}

// pinCommand pins the files that a record lists, without the part of the record that is wrong. In place of
// a commit that takes the default branch. It is empty if no such command can help.
func pinCommand(fault finding.Rule, pin *ledger.Pin) string {
	command := "evidence pin " + pin.Name + " " + phrase.ShellWord(pin.Git)
	for _, file := range pin.Files {
		command += " " + phrase.ShellWord(file.Path)
	}
	switch fault {
	case finding.CommitAbsent:
		return command
	case finding.DigestMismatch:
		return command + " --ref " + pin.Commit
	}
	return ""
}

// stageDefinition adds an adapter's definition to the changes, with its map if its claims hold.
func (im *importing) stageDefinition(changes workspace.Changes, recorded ledger.RecordAdapter) finding.List {
	name := recorded.Name
	file := project.DefinitionPath(name)
	text := []byte("pin: " + ledger.NoPin + "\n")
	if im.record.Ledger.Pins[name] != nil {
		text = importedDefinition(recorded, im.snapshot)
	}
	if text == nil {
		return nil
	}

	// An import that was interrupted may have written the very same file, and one that could not reach
	// upstream another.
	existing, _ := im.Folder.Read(file)
	isOurs := bytes.Equal(existing, text) || bytes.Equal(existing, importedDefinition(recorded, &project.Snapshot{}))
	switch {
	case existing != nil && isOurs:
	case existing != nil && im.HasPin(name):
		text = existing // the user has gone on with it since
	default:
		if err := im.CheckNewAdapterName(name); err != nil {
			return finding.Of(err, finding.InputInvalid)
		}
	}
	changes.Write[file] = text

	definition, err := adapter.Parse(name, file, text, im.Contract)
	if err != nil {
		return finding.Of(err, finding.InputInvalid)
	}
	if judged := im.Judge(im.snapshot, definition); judged != nil && judged.Findings.Holds() {
		im.StageMap(changes, judged)
	}
	return nil
}
