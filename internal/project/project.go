// Package project is the user's folder, loaded: its ledger, its canonical
// contract and its definitions, with the ways to get its pinned bytes and to
// prepare writes to it. It knows nothing of commands or of output.
//
// [Open] reads the small files at once. Pinned bytes may need a network, so a
// command asks for those that it needs, as a [Snapshot].
package project

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"evidence/internal/adapter"
	"evidence/internal/fetch"
	"evidence/internal/finding"
	"evidence/internal/ledger"
	"evidence/internal/project/workspace"
	"evidence/internal/read/source"
)

// Options say where a project is, and how it will be used.
type Options struct {
	Dir      string // where the command runs
	Exact    bool   // Dir is the project, so do not look above it
	Ledger   string // a ledger in place of the usual one
	Offline  bool   // use only vendored and cached bytes
	Access   Access
	Progress func(string) // tells the user what is taking time
}

// Access is what a command does to the project, and so which lock it takes.
type Access int

const (
	// Reads waits for a run that writes, and then keeps the next one waiting.
	Reads Access = iota
	// Writes waits for every other run.
	Writes
	// Peeks takes no lock. It is for a shell's completion, which must not wait.
	Peeks
)

// Project is a user's folder, loaded.
type Project struct {
	Options  Options
	Folder   *workspace.Workspace
	Fetcher  *fetch.Fetcher
	Ledger   *ledger.Ledger // empty if there is no such file
	Record   *ledger.Record // set when a hand-kept record stands in for the ledger
	Contract *adapter.Contract

	// BesideRecord says what a check of the record leaves out, in a project that has a ledger too.
	BesideRecord finding.List

	files     files // the folder's, or those of an earlier commit
	hasLedger bool
	adapters  map[string]definitionFile
	vendored  []string // every file in research/sources
	unlock    func()
}

// files is what the definitions, the contract, the captures, the baseline and the vendored sources are read from.
type files interface {
	source.Folder
	List(dir string) ([]string, error)
	Open(name string) (io.ReadCloser, error)
}

// Open loads a project. A definition that cannot be read is no error here: it
// fails only the commands that need it.
func Open(ctx context.Context, options Options) (*Project, error) {
	folder, err := findFolder(options)
	if err != nil {
		return nil, err
	}
	p := &Project{Options: options, Folder: folder, files: folder, Fetcher: fetch.New(folder.Dir)}
	p.Fetcher.Offline = options.Offline
	p.Fetcher.Progress = options.Progress

	switch options.Access {
	case Reads:
		p.unlock, err = folder.LockShared(ctx, p.sayWaiting)
	case Writes:
		p.unlock, err = folder.Lock(ctx, p.sayWaiting)
	}
	if err == nil {
		err = p.load()
	}
	if err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

// Unlock lets other runs write. A command calls it once it has read the ledger, the
// pins and the maps, if it goes on to a live stream or to the user's own program.
func (p *Project) Unlock() {
	if p.unlock != nil {
		p.unlock()
		p.unlock = nil
	}
}

// Relock takes the lock for writing again, after [Project.Unlock]. Files may have changed in between.
func (p *Project) Relock(ctx context.Context) error {
	unlock, err := p.Folder.Lock(ctx, p.sayWaiting)
	p.unlock = unlock
	return err
}

func (p *Project) sayWaiting() { p.Options.Progress("waiting for another run to finish") }

// Close releases the project, and its lock.
func (p *Project) Close() {
	p.Unlock()
	p.Folder.Close()
}

// Locate says where a project is, even one that cannot be opened: its folder
// from the top of its git repository, and its ledger from that folder.
func Locate(options Options) (dir, ledgerFile string) {
	folder, err := findFolder(options)
	if err != nil {
		return "", workspace.LedgerFile
	}
	defer folder.Close()
	return folder.Prefix(), folder.Ledger
}

func findFolder(options Options) (*workspace.Workspace, error) {
	searchAbove := !options.Exact
	return workspace.Find(options.Dir, options.Ledger, searchAbove)
}

// Reload reads the project's files again, for a command that goes on from what it has written.
func (p *Project) Reload() error { return p.load() }

func (p *Project) load() error {
	if p.Options.Access == Writes {
		if err := p.checkLedgerPlace(); err != nil {
			return err
		}
	}
	if err := p.loadLedger(); err != nil {
		return err
	}
	if err := p.loadContract(); err != nil {
		return err
	}
	if p.Record != nil {
		return p.checkRecordPlace() // a record has no definitions and no vendored files
	}

	var err error
	p.vendored, err = p.Folder.List(fetch.SourcesDir)
	if err != nil {
		return err
	}
	return p.loadDefinitions()
}

// checkLedgerPlace refuses to write to a ledger that is among the project's other
// files. There it would be taken for one of them, and replaced or removed as a leftover.
func (p *Project) checkLedgerPlace() error {
	folders := []string{fetch.SourcesDir, workspace.AdaptersDir, workspace.CapturesDir, workspace.RequirementsDir}
	for _, name := range p.Folder.LedgerNames() {
		name = strings.ToLower(name) // as some file systems see it
		inFolder := slices.ContainsFunc(folders, func(dir string) bool { return strings.HasPrefix(name, dir+"/") })
		_, isMap := mapName(name)
		isReserved := name == workspace.CanonicalFile || name == workspace.BaselineFile
		if inFolder || isMap || isReserved {
			return finding.New(finding.InputInvalid, "a ledger cannot be kept among the project's other files").
				In(finding.Place{File: p.Folder.Ledger}).
				Fix("move it, for instance to %s", workspace.LedgerFile)
		}
	}
	return nil
}

func (p *Project) loadLedger() error {
	data, err := p.Folder.ReadLedger()
	if errors.Is(err, fs.ErrNotExist) {
		p.Ledger = ledger.New()
		return nil
	}
	if err != nil {
		return err
	}
	p.hasLedger = true

	p.Record, err = ledger.ParseRecord(p.Folder.Ledger, data)
	if err != nil {
		return err
	}
	if p.Record != nil {
		p.Ledger = p.Record.Ledger
		return nil
	}
	p.Ledger, err = ledger.Parse(p.Folder.Ledger, data)
	return err
}

func builtInContract() (*adapter.Contract, error) {
	return adapter.ParseContract(nil, "the built-in contract", adapter.BuiltIn)
}

func (p *Project) loadContract() error {
	data, err := p.files.Read(workspace.CanonicalFile)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		p.Contract, err = builtInContract()
	case err == nil:
		p.Contract, err = adapter.ParseContract(p.files, workspace.CanonicalFile, data)
	}
	return err
}

// RequireContent refuses a project that has no pins and no adapters. A check
// would pass there for lack of anything to check, most likely in the wrong folder.
func (p *Project) RequireContent() error {
	recordHasAdapters := p.Record != nil && p.Record.Adapters != nil
	if len(p.Ledger.Pins) > 0 || len(p.adapters) > 0 || recordHasAdapters {
		return nil
	}
	message := "there is no ledger here or in a folder above"
	switch {
	case p.hasLedger:
		message = "the ledger has no pins, and there are no adapters"
	case p.Options.Exact || p.Options.Ledger != "":
		message = "there is no such file"
	}
	return finding.New(finding.InputInvalid, "%s", message).
		In(finding.Place{File: p.Folder.Ledger}).
		Fix("start with `evidence pin NAME SOURCE PATH`")
}

// RequireNamedLedger refuses a ledger that was asked for by name and is not there.
func (p *Project) RequireNamedLedger() error {
	if p.hasLedger || p.Options.Ledger == "" {
		return nil
	}
	return finding.New(finding.InputInvalid, "there is no such file").In(finding.Place{File: p.Folder.Ledger})
}

// AbsPath is the absolute form of a path that the user typed. Such a path is
// relative to where the command runs, which may be below the project's folder.
func (p *Project) AbsPath(typed string) string {
	if filepath.IsAbs(typed) {
		return filepath.Clean(typed)
	}
	return filepath.Join(p.Options.Dir, typed)
}
