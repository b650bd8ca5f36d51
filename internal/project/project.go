// Package project does the work of each command on a user's folder. It joins
// the other packages: fetch, read, mapgen, report.
package project

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"evidence/internal/adapter"
	"evidence/internal/fetch"
	"evidence/internal/finding"
	"evidence/internal/finding/phrase"
	"evidence/internal/finding/suggest"
	"evidence/internal/ledger"
	"evidence/internal/project/workspace"
	"evidence/internal/report"
)

// Options locate a project.
type Options struct {
	Dir      string // where the command runs
	Exact    bool   // Dir is the project, so do not look above it
	Ledger   string
	Offline  bool
	Write    bool // take the lock
	Progress func(string)
}

// Project is a user's folder, loaded.
type Project struct {
	options Options
	folder  *workspace.Workspace
	fetcher *fetch.Fetcher
	unlock  func()

	ledger    *ledger.Ledger
	hasLedger bool
	record    *ledger.Record // set when the ledger is a hand-kept record
	contract  *adapter.Contract
	adapters  map[string]*adapter.Definition // nil for a definition that cannot be read
	faults    map[string]finding.List        // why, by adapter
	vendored  []string                       // every file in research/sources
}

// Open loads a project. A definition that cannot be read fails only the commands that need it.
func Open(ctx context.Context, o Options) (*Project, error) {
	folder, err := workspace.Find(o.Dir, o.Ledger, !o.Exact)
	if err != nil {
		return nil, err
	}
	p := &Project{options: o, folder: folder, fetcher: fetch.New(folder.Dir), unlock: func() {}}
	p.fetcher.Offline, p.fetcher.Progress = o.Offline, o.Progress
	if o.Write {
		unlock, err := folder.Lock(ctx, func() { o.Progress("waiting for another run to finish") })
		if err != nil {
			folder.Close()
			return nil, err
		}
		p.unlock = unlock
	}
	if err := p.load(); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

// Close releases the project.
func (p *Project) Close() {
	p.unlock()
	p.folder.Close()
}

func (p *Project) load() error {
	data, err := p.folder.ReadLedger()
	p.hasLedger, p.ledger = err == nil, ledger.New()
	if p.hasLedger {
		if p.record, err = ledger.ParseRecord(p.folder.Ledger, data); p.record != nil {
			p.ledger = p.record.Ledger
		} else if err == nil {
			p.ledger, err = ledger.Parse(p.folder.Ledger, data)
		}
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if p.record != nil && p.options.Write {
		return finding.New(finding.InputInvalid, "a %s record is read, never written", ledger.RecordFormat).
			In(finding.Place{File: p.folder.Ledger}).Fix("move it out of the ledger's place, and convert it with `evidence import FILE`")
	}
	file := workspace.CanonicalFile
	if data, err = p.folder.Read(file); errors.Is(err, fs.ErrNotExist) {
		file, data = "the built-in contract", adapter.BuiltIn
	} else if err != nil {
		return err
	}
	if p.contract, err = adapter.ParseContract(file, data); err != nil || p.record != nil {
		return err
	}
	if p.vendored, err = p.folder.List(fetch.SourcesDir); err != nil {
		return err
	}
	return p.loadAdapters()
}

func (p *Project) loadAdapters() error {
	files, err := p.folder.List(workspace.AdaptersDir)
	p.adapters, p.faults = map[string]*adapter.Definition{}, map[string]finding.List{}
	first := map[string]string{}
	for _, file := range files {
		name, isYAML := workspace.YAMLName(file)
		if !isYAML {
			continue
		}
		var d *adapter.Definition
		data, err := p.folder.Read(file)
		switch other := first[strings.ToLower(name)]; {
		case path.Dir(file) != workspace.AdaptersDir:
			err = finding.New(finding.InputInvalid, "a definition in a subfolder is not read").In(finding.Place{File: file}).Fix("move it to %s", workspace.AdaptersDir)
		case other != "":
			err = finding.New(finding.InputInvalid, "%s defines the same adapter", other).In(finding.Place{File: file}).Fix("keep one of them")
		case errors.Is(err, fs.ErrNotExist):
			err = finding.New(finding.InputInvalid, "it is a link that leads nowhere").In(finding.Place{File: file})
		case err == nil:
			d, err = adapter.Parse(name, file, data, p.contract)
		}
		if first[strings.ToLower(name)] = file; err != nil {
			d = nil
		}
		p.adapters[name], p.faults[name] = d, append(p.faults[name], finding.Of(err, finding.InputInvalid)...)
	}
	return err
}

// AdapterNames lists the adapters, sorted.
func (p *Project) AdapterNames() []string { return slices.Sorted(maps.Keys(p.adapters)) }

// PinNames lists the pins, sorted.
func (p *Project) PinNames() []string { return p.ledger.Names() }

// nothing is the error for a folder in which a check would pass for lack of anything to check.
func (p *Project) nothing() error {
	if len(p.ledger.Pins) > 0 || len(p.adapters) > 0 || p.record != nil && p.record.Adapters != nil {
		return nil
	}
	f := finding.New(finding.InputInvalid, "there is no ledger here or in a folder above")
	if p.hasLedger {
		f.Message = "the ledger has no pins, and there are no adapters"
	} else if p.options.Exact || p.options.Ledger != "" {
		f.Message = "there is no such file"
	}
	return f.In(finding.Place{File: p.folder.Ledger}).Fix("start with `evidence pin NAME SOURCE PATH`")
}

func (p *Project) pin(name string) (*ledger.Pin, error) {
	if pin := p.ledger.Pins[name]; pin != nil {
		return pin, nil
	}
	hint := "add it with `evidence pin " + phrase.ShellWord(name) + " SOURCE PATH`"
	if len(p.ledger.Pins) > 0 {
		hint = suggest.Hint(name, p.PinNames()) + "; or " + hint
	}
	return nil, finding.New(finding.InputInvalid, "the ledger has no pin %q", name).Fix("%s", strings.Replace(hint, "?;", "?", 1))
}

// definitions returns the named adapters that can be judged, and the faults of the rest.
func (p *Project) definitions(names []string) ([]*adapter.Definition, finding.List) {
	var defs []*adapter.Definition
	var faults finding.List
	for _, name := range names {
		d, known := p.adapters[name]
		before := len(faults)
		faults = append(faults, p.faults[name]...)
		if !known {
			faults = append(faults, finding.New(finding.InputInvalid, "there is no adapter %q in %s", name, workspace.AdaptersDir).Fix("%s", suggest.Hint(name, p.AdapterNames())))
		}
		if d == nil {
			continue
		}
		for _, pin := range d.Pins() {
			if _, err := p.pin(pin); err != nil {
				faults = append(faults, finding.Of(err, finding.InputInvalid)[0].In(d.PinAt(pin)))
			}
		}
		if len(faults) == before {
			defs = append(defs, d)
		}
	}
	return defs, faults
}

// users names the adapters that need a pin, and those that might because they cannot be read.
func (p *Project) users(pin string) []string {
	return slices.DeleteFunc(p.AdapterNames(), func(name string) bool {
		return p.adapters[name] != nil && !slices.Contains(p.adapters[name].Pins(), pin)
	})
}

func pinsOf(defs []*adapter.Definition, more ...string) []string {
	for _, d := range defs {
		more = append(more, d.Pins()...)
	}
	slices.Sort(more)
	return slices.Compact(more)
}

// Places says where the project's files are, for formats that name them from the top of a repository.
func Places(o Options) report.Options {
	folder, err := workspace.Find(o.Dir, o.Ledger, !o.Exact)
	if err != nil {
		return report.Options{Ledger: workspace.LedgerFile}
	}
	defer folder.Close()
	return report.Options{Prefix: folder.Prefix(), Ledger: folder.Ledger}
}

// SurfaceNames lists each ADAPTER/SURFACE, sorted by adapter.
func (p *Project) SurfaceNames() []string {
	var names []string
	defs, _ := p.definitions(p.AdapterNames()) // one that cannot be read has none to offer
	for _, d := range defs {
		for _, s := range d.Surfaces {
			names = append(names, d.Name+"/"+s.Name)
		}
	}
	return names
}
