package script

import (
	"errors"
	"fmt"
	"strings"

	"evidence/eventmap"
	"evidence/internal/finding"
)

// rigour says which of conform's findings rule a reply out.
type rigour bool

const (
	strict  rigour = true  // any that would keep conform --strict from passing
	lenient rigour = false // only its errors without that flag
)

// check holds a whole reply to conform, and to the end that its class calls for. No case may rest on a wrong reply.
func (s *Script) check(frames []any, class Class, r rigour) error {
	var body strings.Builder
	for _, frame := range frames {
		text, err := s.surface.Map.Spell(frame)
		if err != nil {
			return err
		}
		body.WriteString(text)
	}

	found, _ := s.checker.Check("", strings.NewReader(body.String()))
	for _, f := range found {
		isRuledOut := f.Lenient() == finding.Error
		if r == strict {
			isRuledOut = f.Severity == finding.Error || f.Rule == finding.CheckPartial
		}
		if isRuledOut {
			return errors.New(f.Message)
		}
	}

	got, isKnown := s.classOf(frames)
	if !isKnown || got != class {
		return fmt.Errorf("by the map, its run does not end as a %s reply does", class)
	}
	return nil
}

// classOf says how a run ends, by the map. Where that binds no end, a run that can be read is taken for a success.
func (s *Script) classOf(frames []any) (class Class, isKnown bool) {
	events, err := s.codec.DecodeFrames(frames)
	if !s.codec.BindsTerminal() {
		return Legal, err == nil || eventmap.CodeOf(err) == eventmap.StreamTruncated
	}
	if err != nil {
		return "", false
	}
	switch last := events[len(events)-1].Type; {
	case s.codec.Succeeds(last):
		return Legal, true
	case last == s.failure:
		return Failure, true
	}
	return "", false
}
