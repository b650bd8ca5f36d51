package redact

import "slices"

// span is a part of a text.
type span struct {
	start, end int
	isNumber   bool // it is one in JSON, and so a 0 takes its place
}

func (s span) shifted(by int) span {
	s.start += by
	s.end += by
	return s
}

// isWordOf reports whether no letter of a text touches the span. That of an escape such as \n does not count.
func (s span) isWordOf(text []byte) bool {
	followsEscape := s.start >= 2 && text[s.start-2] == '\\'
	startsWord := s.start == 0 || !isWordByte(text[s.start-1]) || followsEscape
	return startsWord && (s.end == len(text) || !isWordByte(text[s.end]))
}

// isWithin reports whether one of some spans, which are in order, holds this one.
func (s span) isWithin(spans []span) bool {
	i, _ := slices.BinarySearchFunc(spans, s, func(a, b span) int { return a.end - b.end })
	return i < len(spans) && spans[i].start <= s.start
}

// replaced returns data with a mark for each span. Those that overlap get one.
func replaced(data []byte, secrets []span) []byte {
	if secrets == nil {
		return data
	}
	slices.SortStableFunc(secrets, func(a, b span) int { return a.start - b.start })
	var clean []byte
	from := 0
	for _, secret := range secrets {
		if secret.start >= from {
			clean = append(clean, data[from:secret.start]...)
			clean = append(clean, secret.mark()...)
		}
		from = max(from, secret.end)
	}
	return append(clean, data[from:]...)
}

func (s span) mark() string {
	if s.isNumber {
		return "0"
	}
	return Mark
}
