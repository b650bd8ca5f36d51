package project

import (
	"context"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/fetch"
	"evidence/internal/finding"
	"evidence/internal/ledger"
	"evidence/internal/mapgen"
	"evidence/internal/read"
	"evidence/internal/read/source"
)

// sideBySide is how many pins are fetched at once.
const sideBySide = 8

// snapshot is some pins whose bytes have been checked.
type snapshot struct {
	pins    map[string]*loaded
	library *read.Library
}

type loaded struct {
	*ledger.Pin
	content *fetch.Content
	source  *source.Pin
}

func newLoaded(pin *ledger.Pin, content *fetch.Content) *loaded {
	l := &loaded{pin, content, source.NewPin(pin.Name, content.Files)}
	for _, f := range pin.Files {
		for _, was := range f.Was {
			l.source.Aliases[was] = f.Path
		}
	}
	return l
}

func newSnapshot(pins map[string]*loaded) *snapshot {
	sources := map[string]*source.Pin{}
	for name, l := range pins {
		sources[name] = l.source
	}
	return &snapshot{pins, read.NewLibrary(sources)}
}

// with is the snapshot with one pin at another revision. The other pins' files are not parsed again.
func (s *snapshot) with(l *loaded) *snapshot {
	pins := maps.Clone(s.pins)
	pins[l.Name] = l
	return newSnapshot(pins)
}

// loading says how pins are loaded.
type loading int

const (
	// asCommitted takes the vendored copies if the project has any, and fails if they are wrong.
	asCommitted loading = iota
	// confirmed is asCommitted, and asks upstream too.
	confirmed
	// anyhow falls back on the cache and upstream, for commands that rewrite the vendored copies.
	anyhow
)

// snapshot loads the named pins of the ledger. One that fails is left out.
func (p *Project) snapshot(ctx context.Context, names []string, how loading) (*snapshot, finding.List) {
	pins := make([]*ledger.Pin, len(names))
	for i, name := range names {
		pins[i] = p.ledger.Pins[name]
	}
	return p.loadPins(ctx, pins, how)
}

func (p *Project) loadPins(ctx context.Context, pins []*ledger.Pin, how loading) (*snapshot, finding.List) {
	contents, found := make([]*fetch.Content, len(pins)), make([]finding.List, len(pins))
	eachSideBySide(len(pins), func(i int) { contents[i], found[i] = p.loadPin(ctx, pins[i], how) })
	good := map[string]*loaded{}
	for i, pin := range pins {
		if contents[i] != nil {
			good[pin.Name] = newLoaded(pin, contents[i])
		}
	}
	return newSnapshot(good), slices.Concat(found...)
}

func eachSideBySide(n int, do func(i int)) {
	var group errgroup.Group
	group.SetLimit(sideBySide)
	for i := range n {
		group.Go(func() error { do(i); return nil })
	}
	_ = group.Wait() // no task returns an error
}

func (p *Project) loadPin(ctx context.Context, pin *ledger.Pin, how loading) (*fetch.Content, finding.List) {
	upstream := p.fetcher.Open(pin, false)
	defer upstream.Close()
	var content *fetch.Content
	var err error
	if p.vendored != nil {
		content, err = fetch.ReadVendored(p.folder.Read, pin)
	}
	if p.vendored == nil || err != nil && how == anyhow {
		content, err = fetch.Load(ctx, upstream, pin)
	}
	found := finding.Of(err, finding.CheckIncomplete)
	if how == confirmed && found.Exit() != finding.ExitIncomplete {
		found = append(found, upstream.Confirm(ctx, pin)...)
	}
	if err != nil {
		return nil, found
	}
	return content, found
}

// judge checks a definition against a snapshot. It returns nil if a pin that the definition needs is not there.
func (p *Project) judge(s *snapshot, d *adapter.Definition) *mapgen.Result {
	in := mapgen.Input{Definition: d, Contract: p.contract, Sources: s.library.With(d.Imports), Capture: p.witnessFrames(d.Name)}
	for _, name := range d.Pins() {
		l := s.pins[name]
		if l == nil {
			return nil
		}
		block := &eventmap.Pin{Name: name, Commit: l.Commit, Version: l.Version, Integrity: l.Integrity, SHA256: map[string]string{}}
		for _, f := range l.Files {
			block.SHA256[f.Path] = f.SHA256
		}
		if in.Pin == nil {
			in.Pin = block
		} else {
			in.Pin.Others = append(in.Pin.Others, block)
		}
	}
	return mapgen.Generate(in)
}
