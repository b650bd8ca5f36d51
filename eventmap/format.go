package eventmap

import "slices"

// The versions of the map format. This package reads them all.
const (
	// Format is the first version. A map is written in it unless it needs a later one.
	Format = 1
	// LatestFormat is the highest version. It adds Opening, StreamField, Open and Limits
	// to the [Contract], and all that [Surface.NeedsLatestFormat] looks for.
	LatestFormat = 2
)

// The first format has no keys for a contract's Opening and StreamField. It gives
// those roles to these two names instead.
const (
	firstFormatOpening     = "started"
	firstFormatStreamField = "generation.stream"
)

// What an HTTP error becomes where the map does not say, if the contract has these names.
// Outside this file, the package knows no canonical name.
const (
	failureEvent  = "failed"
	failureCode   = "code"
	failureDetail = "detail"
)

// InFirstFormat returns the contract as a map in the first [Format] means it: with the
// Opening and the StreamField that this format implies, in place of its own.
func (c Contract) InFirstFormat() Contract {
	c.Opening = nil
	c.StreamField = ""
	if c.Events[firstFormatOpening] != nil {
		c.Opening = []string{firstFormatOpening}
	}
	if c.Request[firstFormatStreamField] != "" {
		c.StreamField = firstFormatStreamField
	}
	return c
}

func (c Contract) withoutLaterKeys() Contract {
	c.Opening = nil
	c.StreamField = ""
	c.Open = nil
	c.Limits = Limits{}
	return c
}

// SetContract gives a new map its contract, and the oldest format that can hold that.
// So a program with an older copy of this package refuses only a map that it would run wrongly.
// Open and Limits alone do not raise the format, and the first one leaves them out.
func (m *Map) SetContract(c Contract) {
	implied := c.InFirstFormat()
	if slices.Equal(c.Opening, implied.Opening) && c.StreamField == implied.StreamField {
		m.Format = Format
		m.Canonical = c.withoutLaterKeys()
		return
	}
	m.Format = LatestFormat
	m.Canonical = c
}

// NeedsLatestFormat reports whether a surface says anything that the first format cannot.
func (s *Surface) NeedsLatestFormat() bool {
	hasLaterKeys := s.Links != nil || s.HTTPError != nil || s.Spans != nil
	if hasLaterKeys || s.HasEnvelope() {
		return true
	}
	if s.Request != nil && s.Request.needsLatestFormat() {
		return true
	}
	return slices.ContainsFunc(s.Events, (*Binding).needsLatestFormat)
}

func (b *Binding) needsLatestFormat() bool {
	dependsOnRun := b.Once || b.Unless != nil || b.Merge != nil
	testsType := slices.ContainsFunc(b.When, func(test Condition) bool { return test.Types != nil })
	hasOwnPaths := b.RunIDAt != nil || b.Total != nil || b.Payload != nil
	return dependsOnRun || testsType || hasOwnPaths || b.Message.needsLatestFormat()
}

func (m *Message) needsLatestFormat() bool {
	omits := slices.ContainsFunc(m.Fields, func(f Field) bool { return f.Omit != nil })
	takesLeftovers := m.Ignore != nil || m.Rest != ""
	return omits || takesLeftovers || m.writesInPath()
}

// contract returns the map's contract, with all that its format implies.
func (m *Map) contract() Contract {
	if m.Format <= Format {
		return m.Canonical.InFirstFormat()
	}
	return m.Canonical
}

// checkFormat reads the format's number alone, so that a map in a later format is
// refused for that reason, and not for some key whose type has changed.
func checkFormat(data []byte) error {
	var header struct{ Format int }
	readable := new(parser).parse(data, &header) == nil // if not, parsing the whole map says why
	isKnown := header.Format >= Format && header.Format <= LatestFormat
	if readable && !isKnown {
		return fail(InvalidMap, "the map is in format %d, and this package reads formats %d to %d",
			header.Format, Format, LatestFormat)
	}
	return nil
}
