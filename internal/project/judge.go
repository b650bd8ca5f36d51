package project

import (
	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/mapgen"
)

// Judge checks a definition's claims against a snapshot, and builds its map.
// It returns nil if the snapshot lacks a pin that the definition needs; the
// finding that says why came with the snapshot.
func (p *Project) Judge(snapshot *Snapshot, definition *adapter.Definition) *mapgen.Result {
	var pins []*eventmap.Pin
	for _, name := range definition.Pins() {
		pin := snapshot.Pins[name]
		if pin == nil {
			return nil
		}
		pins = append(pins, pinInMap(pin))
	}

	input := mapgen.Input{
		Definition: definition,
		Contract:   p.Contract,
		Sources:    snapshot.Library.With(definition.Imports),
		Capture:    p.traffic(definition.Name),
	}
	if len(pins) > 0 {
		input.Pin = pins[0] // the adapter's own
		input.Pin.Others = append(input.Pin.Others, pins[1:]...)
	}
	return mapgen.Generate(input)
}

// pinInMap is what a map records of a pin.
func pinInMap(pin *LoadedPin) *eventmap.Pin {
	digests := map[string]string{}
	for _, file := range pin.Files {
		digests[file.Path] = file.SHA256
	}
	return &eventmap.Pin{
		Name:      pin.Name,
		Commit:    pin.Commit,
		Version:   pin.Version,
		Integrity: pin.Integrity,
		SHA256:    digests,
	}
}
