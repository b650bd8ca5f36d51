package project

import (
	"slices"

	"evidence/internal/finding"
	"evidence/internal/finding/phrase"
	"evidence/internal/ledger"
	"evidence/internal/project/workspace"
)

// maxListedFiles is how many files a message names.
const maxListedFiles = 3

const importHint = "move it out of the ledger's place, and convert it with `evidence import FILE`"

// checkRecordPlace refuses a record where a ledger is needed: to be written, or
// to check the project's definitions and maps, of which a record knows nothing.
func (p *Project) checkRecordPlace() error {
	at := finding.Place{File: p.Folder.Ledger}
	if p.Options.Access == Writes {
		return finding.New(finding.InputInvalid, "a %s record is read, never written", ledger.RecordFormat).
			In(at).Fix(importHint)
	}

	files, err := p.filesThatNeedLedger()
	if err != nil || len(files) == 0 {
		return err
	}
	hidden := phrase.List(files, maxListedFiles)
	if !p.hasOwnLedger() {
		return finding.New(finding.InputInvalid, "it is a hand-kept record, which would leave %s unchecked", hidden).
			In(at).Fix("restore the ledger, or else %s", importHint)
	}
	p.BesideRecord = finding.List{
		finding.New(finding.CheckPartial, "only the record was checked, and not %s", hidden).
			In(at).Fix("run it without --ledger to check the project"),
	}
	return nil
}

// filesThatNeedLedger lists the project's definitions and maps.
func (p *Project) filesThatNeedLedger() ([]string, error) {
	definitions, err := p.Folder.List(workspace.AdaptersDir)
	if err != nil {
		return nil, err
	}
	definitions = slices.DeleteFunc(definitions, func(file string) bool {
		_, isYAML := workspace.YAMLName(file)
		return !isYAML
	})

	maps, err := p.Folder.List(workspace.MapsDir)
	maps = slices.DeleteFunc(maps, func(file string) bool {
		_, isMap := mapName(file)
		return !isMap || !p.IsGeneratedMap(file)
	})
	return slices.Concat(definitions, maps), err
}

// hasOwnLedger reports whether the usual place has a ledger, and not a record.
func (p *Project) hasOwnLedger() bool {
	data, err := p.Folder.Read(workspace.LedgerFile)
	if err != nil {
		return false
	}
	_, err = ledger.Parse(workspace.LedgerFile, data)
	return err == nil
}
