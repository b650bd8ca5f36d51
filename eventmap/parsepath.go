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

// FieldPath is where a canonical request holds the field of a dotted name.
func FieldPath(name string) Path {
	path, _ := splitAtDots(name) // a map's names come from Path.String, which writes no faults
	return path
}

func headerPath(name string) (Path, error) {
	if name == "" || strings.ContainsFunc(name, forbiddenInHeader) {
		return nil, fmt.Errorf("%q is not the name of a header", name)
	}
	return Keys(HeaderPrefix + textproto.CanonicalMIMEHeaderKey(name)), nil
}

func forbiddenInHeader(r rune) bool {
	return r <= ' ' || r > '~' || strings.ContainsRune(`"(),/:;<=>?@[\]{}`, r)
}

// splitAtDots splits a text at each dot that has no backslash before it, so
// that a\.b.c is the keys "a.b" and "c". It reads on past a fault, and returns
// the first one beside the keys.
func splitAtDots(text string) (Path, error) {
	var path Path
	var key []byte
	var fault error
	endKey := func() {
		if len(key) == 0 {
			fault = cmp.Or(fault, errEmptyStep)
			return
		}
		path = append(path, Step{Key: string(key)})
		key = key[:0]
	}
	for i := 0; i < len(text); i++ {
		switch rest := text[i:]; {
		case rest[0] == '.':
			endKey()
		case rest[0] != '\\':
			key = append(key, rest[0])
		case strings.HasPrefix(rest, `\.`), strings.HasPrefix(rest, `\\`):
			key = append(key, rest[1])
			i++
		default:
			fault = cmp.Or(fault, errLoneBackslash)
			key = append(key, rest[0])
		}
	}
	endKey()
	return path, fault
}
