package project

import (
	"context"
	"maps"

	"golang.org/x/sync/errgroup"

	"evidence/internal/fetch"
	"evidence/internal/finding"
	"evidence/internal/ledger"
	"evidence/internal/read"
	"evidence/internal/read/source"
)

// LoadedPin is a pin with its bytes, which have been checked against it.
type LoadedPin struct {
	*ledger.Pin
	Content *fetch.Content
	Sources *source.Pin // the same bytes, as the readers take them
}

// NewLoadedPin joins a pin and its checked bytes.
func NewLoadedPin(pin *ledger.Pin, content *fetch.Content) *LoadedPin {
	sources := source.NewPin(pin.Name, content.Files)
	for _, file := range pin.Files {
		for _, earlierPath := range file.Was {
			sources.Aliases[earlierPath] = file.Path
		}
	}
	return &LoadedPin{Pin: pin, Content: content, Sources: sources}
}

// Snapshot is some loaded pins, each at one revision, ready to be read.
type Snapshot struct {
	Pins    map[string]*LoadedPin
	Library *read.Library
}

// NewSnapshot joins some loaded pins, by their names.
func NewSnapshot(pins map[string]*LoadedPin) *Snapshot {
	sources := map[string]*source.Pin{}
	for name, pin := range pins {
		sources[name] = pin.Sources
	}
	return &Snapshot{Pins: pins, Library: read.NewLibrary(sources)}
}

// With is the snapshot with one pin at another revision. The other pins' files are not parsed again.
func (s *Snapshot) With(pin *LoadedPin) *Snapshot {
	pins := maps.Clone(s.Pins)
	pins[pin.Name] = pin
	return NewSnapshot(pins)
}

// LoadMode says where a pin's bytes may come from.
type LoadMode int

const (
	// AsCommitted takes the vendored copies if the project has any, and fails
	// if they are wrong. Otherwise it takes the cache, and then upstream.
	AsCommitted LoadMode = iota
	// ConfirmUpstream is AsCommitted, and also asks upstream whether the revision is its own.
	ConfirmUpstream
	// AnySource falls back on the cache and upstream when the vendored copies
	// are wrong. It is for commands that replace those copies, or look past them.
	AnySource
)

// Snapshot loads the named pins of the ledger. One that fails is left out, and has a finding.
func (p *Project) Snapshot(ctx context.Context, names []string, mode LoadMode) (*Snapshot, finding.List) {
	return p.SnapshotOf(ctx, p.Ledger, names, mode)
}

// SnapshotOf is [Project.Snapshot] for the pins of another ledger.
func (p *Project) SnapshotOf(
	ctx context.Context, from *ledger.Ledger, names []string, mode LoadMode,
) (*Snapshot, finding.List) {
	snapshot, byPin := p.SnapshotByPin(ctx, from, names, mode)
	var findings finding.List
	for _, name := range names {
		findings = append(findings, byPin[name]...)
	}
	return snapshot, findings
}

// SnapshotByPin is [Project.SnapshotOf], with the findings under the names of their pins.
func (p *Project) SnapshotByPin(
	ctx context.Context, from *ledger.Ledger, names []string, mode LoadMode,
) (*Snapshot, map[string]finding.List) {
	loaded := make([]*LoadedPin, len(names))
	findings := make([]finding.List, len(names))
	EachPin(names, func(i int, name string) {
		loaded[i], findings[i] = p.LoadPin(ctx, from.Pins[name], mode)
	})

	pins := map[string]*LoadedPin{}
	byPin := map[string]finding.List{}
	for i, pin := range loaded {
		byPin[names[i]] = findings[i]
		if pin != nil {
			pins[pin.Name] = pin
		}
	}
	return NewSnapshot(pins), byPin
}

// maxParallelPins is how many pins are fetched at once.
const maxParallelPins = 8

// EachPin calls do for each name, several at a time, and waits for them all.
func EachPin(names []string, do func(i int, name string)) {
	var group errgroup.Group
	group.SetLimit(maxParallelPins)
	for i, name := range names {
		group.Go(func() error {
			do(i, name)
			return nil
		})
	}
	_ = group.Wait() // no task returns an error
}

// LoadPin gets one pin's bytes. It returns nil if they cannot be had, or are not what the ledger says.
func (p *Project) LoadPin(ctx context.Context, pin *ledger.Pin, mode LoadMode) (*LoadedPin, finding.List) {
	upstream := p.Fetcher.Open(pin, fetch.FromLedger)
	defer upstream.Close()

	content, err := p.readContent(ctx, upstream, pin, mode)
	if err == nil {
		content.Signature, err = fetch.WhoSigned(pin, content)
	}
	findings := finding.Of(err, finding.CheckIncomplete)
	couldNotAnswer := findings.Exit() == finding.ExitIncomplete
	if mode == ConfirmUpstream && !couldNotAnswer {
		findings = append(findings, upstream.Confirm(ctx, pin)...)
	}
	if err != nil {
		return nil, findings
	}
	return NewLoadedPin(pin, content), findings
}

func (p *Project) readContent(
	ctx context.Context, upstream fetch.Upstream, pin *ledger.Pin, mode LoadMode,
) (*fetch.Content, error) {
	if p.IsVendored() {
		content, err := fetch.ReadVendored(p.Folder.Read, pin)
		if err == nil || mode != AnySource {
			return content, err
		}
	}
	return fetch.Load(ctx, upstream, pin)
}
