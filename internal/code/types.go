package code

import (
	"fmt"
	"strings"

	"evidence/internal/adapter"
	"evidence/internal/finding"
	"evidence/internal/mapgen"
	"evidence/internal/read/source"
	"evidence/internal/shape"
)

// root is one of the types that a definition names.
type root struct {
	source.WireType
	named adapter.CodeType
}

// place is where the type is declared, or else the line of the definition that names it.
func (r root) place() finding.Place { return ownPlaceOr(r.Shape.At(), r.named.At) }

// load reads the types of one side. It reports false if one cannot be read, since
// the rest of a union would then seem to lack variants.
func (c *surfaceCheck) load(side *mapgen.Side, named []adapter.CodeType) ([]root, bool) {
	use := source.Decodes
	if side.Writes {
		use = source.Encodes
	}

	var roots []root
	for _, name := range named {
		wireType, err := c.types.WireType(name.File, name.Name, use)
		if err == nil {
			err = whyUnusable(name, wireType.Shape)
		}
		for _, fault := range finding.Of(err, finding.InputInvalid) {
			c.addUnreadable(inUsersTerms(fault, name.At))
		}
		if err == nil {
			roots = append(roots, root{WireType: wireType, named: name})
		}
	}
	return roots, len(roots) == len(named)
}

// whyUnusable refuses a type of which nothing at all could be checked.
func whyUnusable(name adapter.CodeType, s *shape.Shape) error {
	if fault := s.Fault(); fault != nil {
		return *fault
	}
	if s.Empty() {
		return finding.New(finding.InputInvalid, "no JSON value fits %s", name).Fix("name the type of a whole message")
	}
	if alts := s.Alts(); len(alts) == 1 && alts[0].Type == shape.Any {
		return finding.New(finding.InputInvalid, "%s allows any value, so there is nothing to check", name).
			Fix("name the type of a whole message")
	}
	return nil
}

// inUsersTerms rewords a reader's finding, which speaks of pins and of upstream, for the user's own file.
// It is placed at the fault if that has a line, and otherwise at the given place.
func inUsersTerms(fault finding.Finding, at finding.Place) finding.Finding {
	isInPin := fault.Upstream.Pin != "" || fault.Rule == finding.SourceUnpinned
	switch {
	case fault.At.File != "":
		return fault
	case isInPin || fault.Rule == finding.CheckIncomplete:
		return fault.In(at)
	case fault.Upstream.Line > 0:
		at = fault.Upstream
	}
	if fault.Rule == finding.SourceUnreadable {
		fault.Hint = "mend the file; its types are checked once it can be read"
	}
	fault.Rule = finding.InputInvalid
	fault.Message = strings.TrimPrefix(fault.Message, fmt.Sprintf("%s, line %d: ", at.File, at.Line))
	return fault.In(at).From(finding.Place{})
}

// addUnreadable records why a part of the user's source, or of upstream's, could not be read.
func (c *surfaceCheck) addUnreadable(f finding.Finding) {
	c.Complete = false
	f.Adapter = c.adapter
	f.Surface = c.Surface.Name
	c.Faults = append(c.Faults, &Fault{Finding: f, stopsCheck: true})
}
