package command

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"evidence/internal/fetch"
	"evidence/internal/finding"
	"evidence/internal/finding/phrase"
	"evidence/internal/finding/suggest"
	"evidence/internal/ledger"
	"evidence/internal/project"
	"evidence/internal/project/workspace"
	"evidence/internal/report"
)

// ListReady lists the adapters that [Add] can copy.
func ListReady() (*report.ReadyList, error) {
	all, err := project.ReadyAdapters()
	if err != nil {
		return nil, err
	}
	result := &report.ReadyList{}
	for _, ready := range all {
		result.Adapters = append(result.Adapters, report.ReadyAdapter{
			Name: ready.Name, Summary: ready.Summary, Surfaces: surfaceNamesOf(ready.Definition),
		})
	}
	return result, nil
}

// Add copies one of the tool's own adapters into the project, and generates its map. It never
// replaces a file or a pin, and writes nothing until upstream has given the bytes that the pins name.
func Add(ctx context.Context, p *project.Project, name string) (*report.Add, error) {
	ready, err := findReady(name)
	if err != nil {
		return nil, err
	}
	if err := checkFilesAreNew(p, ready); err != nil {
		return nil, err
	}
	if err := checkPinsAgree(p, ready); err != nil {
		return nil, err
	}

	result := &report.Add{Adapter: name, Surfaces: surfaceNamesOf(ready.Definition), Pins: []report.AddedPin{}}
	newPins := slices.DeleteFunc(ready.Pins(), p.HasPin)
	snapshot, faults := p.SnapshotOf(ctx, ready.Ledger, newPins, project.AnySource)
	result.Add(faults...)
	changes := workspace.Changes{Write: ready.Files}
	for _, loaded := range snapshot.Pins {
		p.Ledger.Pins[loaded.Name] = loaded.Pin
		if p.IsVendored() {
			result.Add(finding.Of(project.StageSources(changes, loaded), finding.WriteFailed)...)
		}
	}
	if !result.Findings.Holds() {
		return result, nil
	}
	if len(newPins) > 0 {
		changes.Ledger = p.Ledger.Encode()
	}

	result.Writes = apply(ctx, p, changes, &result.Outcome)
	if result.State != report.Finished {
		return result, nil
	}
	generateAdded(ctx, p, result)
	result.Pins = describeAdded(ctx, p, ready, newPins)
	return result, nil
}

func findReady(name string) (project.ReadyAdapter, error) {
	all, err := project.ReadyAdapters()
	if err != nil {
		return project.ReadyAdapter{}, err
	}
	var names []string
	for _, ready := range all {
		if ready.Name == name {
			return ready, nil
		}
		names = append(names, ready.Name)
	}

	hint := "`evidence add` lists them, and `evidence draft` starts another"
	if near := suggest.Nearest(name, names, 1); near != nil {
		hint = suggest.DidYouMean(near)
	}
	return project.ReadyAdapter{}, invalid("there is no ready adapter %q", name).Fix("%s", hint)
}

// checkFilesAreNew lets pass a file that is just what would be written, since a run that was cut off leaves those.
func checkFilesAreNew(p *project.Project, ready project.ReadyAdapter) error {
	definition := project.DefinitionPath(ready.Name)
	existing, _ := p.Folder.Read(definition) // one that cannot be read is not ours
	lacksPin := func(pin string) bool { return !p.HasPin(pin) }
	wasCutOff := bytes.Equal(existing, ready.Files[definition]) && slices.ContainsFunc(ready.Pins(), lacksPin)
	if err := p.CheckNewAdapterName(ready.Name); err != nil && !wasCutOff {
		return finding.Of(err, finding.InputInvalid)[0].Fix("keep it, or rename it first")
	}

	files := slices.Sorted(maps.Keys(ready.Files))
	if !wasCutOff {
		files = append(files, workspace.MapFile(ready.Name))
	}
	for _, file := range files {
		existing, err := p.Folder.Read(file)
		isOurs := err == nil && ready.Files[file] != nil && bytes.Equal(existing, ready.Files[file])
		if !isOurs && !errors.Is(err, fs.ErrNotExist) {
			return invalid("%s already exists", file).Fix("move it away first")
		}
	}
	return nil
}

// checkPinsAgree refuses a pin of the project that has the name of a needed one, and cannot stand in for it.
// One at another revision may, and the map then shows whether the claims hold there.
func checkPinsAgree(p *project.Project, ready project.ReadyAdapter) error {
	var faults finding.List
	for _, name := range ready.Pins() {
		wanted := ready.Ledger.Pins[name]
		for _, other := range p.PinNames() {
			if strings.EqualFold(other, name) {
				err := checkStandsIn(p.Ledger.Pins[other], wanted)
				faults = append(faults, finding.Of(err, finding.InputInvalid)...)
			}
		}
	}
	return faults.Err()
}

func checkStandsIn(own, wanted *ledger.Pin) error {
	if own.Name != wanted.Name || own.Source() != wanted.Source() {
		return invalid("the pin %s already exists, for %s; this adapter needs the name %s for %s",
			own.Name, own.Source(), wanted.Name, wanted.Source()).
			In(own.At).
			Fix("give yours another name, in the ledger and in its definitions")
	}

	var lacking []string
	for _, file := range wanted.Paths() {
		if !slices.Contains(own.Paths(), file) {
			lacking = append(lacking, phrase.ShellWord(file))
		}
	}
	if lacking == nil {
		return nil
	}
	command := "evidence pin " + own.Name + " " + strings.Join(lacking, " ")
	if own.Revision() != wanted.Revision() {
		command += " --ref " + wanted.Revision()
	}
	return invalid("the pin %s already exists, and lacks %s that this adapter needs",
		own.Name, phrase.Count(len(lacking), "file")).
		In(own.At).
		Fix("first run: %s", command)
}

func generateAdded(ctx context.Context, p *project.Project, result *report.Add) {
	if err := p.Reload(); err != nil {
		result.AddError(err)
		return
	}
	generated, err := Generate(ctx, p, []string{result.Adapter})
	if err != nil {
		result.AddError(err)
		return
	}
	result.Add(generated.Findings...)
	result.Written = append(result.Written, generated.Written...)
}

// describeAdded says of each pin whether the project had it, and whether upstream has moved on.
func describeAdded(
	ctx context.Context, p *project.Project, ready project.ReadyAdapter, newPins []string,
) []report.AddedPin {
	added := make([]report.AddedPin, len(ready.Pins()))
	project.EachPin(ready.Pins(), func(i int, name string) {
		pin := p.Ledger.Pins[name]
		added[i] = report.AddedPin{Name: name, Source: pin.Source(), Label: pin.Short(), Revision: pin.Revision()}
		added[i].Existed = !slices.Contains(newPins, name)
		if wanted := ready.Ledger.Pins[name]; wanted.Revision() != pin.Revision() {
			added[i].WrittenFor = wanted.Short()
		}

		upstream := p.Fetcher.Open(pin, fetch.FromLedger)
		defer upstream.Close()
		newest, err := resolveNewest(ctx, upstream, pin, false)
		added[i].NewestUnknown = err != nil
		if err == nil && newest.Revision() != pin.Revision() {
			added[i].Newer = newest.Short()
		}
	})
	return added
}
