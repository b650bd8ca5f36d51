package draft

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/finding"
	"evidence/internal/project"
	"evidence/internal/read"
)

// loadPins loads the adapter's pin, those that its files import, and those that the roots borrow from.
func (d *drafter) loadPins(ctx context.Context) error {
	named := &plan{pin: d.Pin, role: d.Role, surface: defaultSurface, requestRoots: d.Requests, eventRoots: d.Events}
	pins := []string{d.Pin}
	if d.Requests != nil || d.Events != nil {
		named.stream = setting{key: "stream", value: eventmap.JSON}
		definition, err := d.parse(named.page(nil))
		if err != nil {
			return outsideDraft(finding.Of(err, finding.InputInvalid))
		}
		pins = definition.Pins()
	}
	for _, pin := range pins {
		if _, err := d.Project.Pin(pin); err != nil {
			return err
		}
	}

	snapshot, faults := d.Project.Snapshot(ctx, pins, project.AsCommitted)
	if faults.Err() != nil {
		return faults.Err()
	}
	d.snapshot = snapshot
	return d.loadImports(ctx)
}

// loadImports proposes each pinned npm package that the pin's files import. The pin's other adapters may know more.
func (d *drafter) loadImports(ctx context.Context) error {
	d.imports = d.Project.ImportsFor(d.Pin)
	for _, name := range d.Project.PinNames() {
		pkg := d.Project.Ledger.Pins[name].NPM
		isOther := pkg != "" && pkg != d.snapshot.Pins[d.Pin].NPM && d.imports[pkg] == ""
		if isOther && d.pinMentions("from '"+pkg, `from "`+pkg) {
			d.imports[pkg] = name
		}
	}

	for _, pkg := range slices.Sorted(maps.Keys(d.imports)) {
		pin, err := d.Project.Pin(d.imports[pkg])
		if err != nil {
			return err
		}
		loaded, faults := d.Project.LoadPin(ctx, pin, project.AsCommitted)
		if faults.Err() != nil {
			return faults.Err()
		}
		d.snapshot = d.snapshot.With(loaded)
		d.plan.imports = append(d.plan.imports, &setting{key: pkg, value: pin.Name})
	}
	return nil
}

func (d *drafter) library() *read.Library { return d.snapshot.Library.With(d.imports) }

// pinnedText is a file of the adapter's own pin.
type pinnedText struct{ name, text string }

func (d *drafter) pinnedTexts() []pinnedText {
	if d.texts != nil {
		return d.texts
	}
	for _, name := range d.snapshot.Pins[d.Pin].Paths() {
		if text, err := d.snapshot.Library.Text(d.Pin, name); err == nil && path.Ext(name) != ".map" {
			d.texts = append(d.texts, pinnedText{name: name, text: text})
		}
	}
	return d.texts
}

// pinMentions reports whether a file of the adapter's own pin has one of some texts.
func (d *drafter) pinMentions(texts ...string) bool {
	return slices.ContainsFunc(d.pinnedTexts(), func(file pinnedText) bool {
		return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(file.text, text) })
	})
}
