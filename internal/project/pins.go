package project

import (
	"maps"
	"slices"
	"strings"

	"evidence/internal/adapter"
	"evidence/internal/finding"
	"evidence/internal/finding/phrase"
	"evidence/internal/finding/suggest"
	"evidence/internal/ledger"
)

// PinNames lists the pins, sorted.
func (p *Project) PinNames() []string { return p.Ledger.Names() }

// HasPin reports whether the ledger has a pin of that name.
func (p *Project) HasPin(name string) bool { return p.Ledger.Pins[name] != nil }

// Pin finds a pin that the user named.
func (p *Project) Pin(name string) (*ledger.Pin, error) {
	if !p.HasPin(name) {
		return nil, p.noSuchPin(name)
	}
	return p.Ledger.Pins[name], nil
}

func (p *Project) noSuchPin(name string) finding.Finding {
	hint := "add it with `evidence pin " + phrase.ShellWord(name) + " SOURCE PATH`"
	if len(p.Ledger.Pins) > 0 {
		hint = suggest.Hint(name, p.PinNames()) + "; or " + hint
	}
	hint = strings.Replace(hint, "?;", "?", 1) // a question needs no semicolon after it
	return finding.New(finding.InputInvalid, "the ledger has no pin %q", name).Fix("%s", hint)
}

// LedgerWith is a copy of the ledger in which a pin is added or replaced.
func (p *Project) LedgerWith(pin *ledger.Pin) *ledger.Ledger {
	updated := p.LedgerWithout(pin.Name)
	updated.Pins[pin.Name] = pin
	return updated
}

// LedgerWithout is a copy of the ledger that lacks a pin.
func (p *Project) LedgerWithout(name string) *ledger.Ledger {
	updated := *p.Ledger
	updated.Pins = maps.Clone(p.Ledger.Pins)
	delete(updated.Pins, name)
	return &updated
}

// PinsOf names the pins that some definitions need, sorted.
func PinsOf(definitions ...*adapter.Definition) []string {
	var names []string
	for _, definition := range definitions {
		names = append(names, definition.Pins()...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}
