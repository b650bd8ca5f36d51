package eventmap

import (
	"cmp"
	"errors"
	"fmt"
	"net/textproto"
	"strings"
)

var (
	errEmptyStep     = errors.New("one of its steps is empty")
	errLoneBackslash = errors.New("a backslash goes only before a dot or a backslash")
)

// ParsePath reads a path as a definition writes it: a.b, choices.0.delta,
// calls.*.name, dotted\.key or header:Name.
//
// Every step comes back as a key, digits too, since only upstream's shape can
// say whether 0 is an index.
func ParsePath(text string) (Path, error) {
	if name, isHeader := strings.CutPrefix(text, HeaderPrefix); isHeader {
		return headerPath(strings.TrimSpace(name))
	}

	path, err := splitAtDots(text)
	if err != nil {
		return nil, err
	}
	return path, nil
}

// FieldPath returns the place in a canonical request of the field with a dotted
// name, such as generation.top_p. Unlike [ParsePath] it accepts any text.
func FieldPath(name string) Path {
	path, _ := splitAtDots(name) // the names in a generated map have no faults
	return path
}

// headerPath gives a header's name its usual letter case, so that two spellings of it are one path.
func headerPath(name string) (Path, error) {
	if name == "" || strings.ContainsFunc(name, forbiddenInHeader) {
		return nil, fmt.Errorf("%q is not the name of a header", name)
	}
	return Keys(HeaderPrefix + textproto.CanonicalMIMEHeaderKey(name)), nil
}

func forbiddenInHeader(r rune) bool {
	isVisibleASCII := r > ' ' && r <= '~'
	return !isVisibleASCII || strings.ContainsRune(`"(),/:;<=>?@[\]{}`, r)
}

// splitAtDots splits a text into keys at each dot that is not escaped. It reads
// on past a fault, and returns the first one beside the keys:
//
//	a\.b.c   "a.b", "c"
//	a\\.b    `a\`, "b"
//	a..b     "a", "b"     and errEmptyStep
//	a\b      `a\b`        and errLoneBackslash
//	a\       "a"          and errLoneBackslash
//
// A backslash before a line feed is like one at the end of the text: it is
// dropped, and it ends the key. Only [FieldPath] returns keys despite a fault,
// and its results for such names are part of this package's interface.
func splitAtDots(text string) (Path, error) {
	var s keySplitter
	for text != "" {
		text = s.consume(text)
	}
	s.endKey()
	return s.path, s.firstFault
}

// keySplitter is the state of [splitAtDots].
type keySplitter struct {
	path       Path
	key        []byte // the key that is being read
	firstFault error
}

// consume reads one byte or one escape from the start of a text, and returns the rest.
func (s *keySplitter) consume(text string) (rest string) {
	first := text[0]
	rest = text[1:]

	switch {
	case first == '.':
		s.endKey()
	case first != '\\':
		s.key = append(s.key, first)
	case rest == "" || rest[0] == '\n':
		s.noteFault(errLoneBackslash)
		s.endKey()
	case rest[0] == '.' || rest[0] == '\\':
		s.key = append(s.key, rest[0])
		return rest[1:]
	default:
		s.noteFault(errLoneBackslash)
		s.key = append(s.key, first)
	}
	return rest
}

func (s *keySplitter) endKey() {
	if len(s.key) == 0 {
		s.noteFault(errEmptyStep)
		return
	}
	s.path = append(s.path, Step{Key: string(s.key)})
	s.key = s.key[:0]
}

func (s *keySplitter) noteFault(err error) {
	s.firstFault = cmp.Or(s.firstFault, err)
}
