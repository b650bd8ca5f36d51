package adapter

import (
	"errors"
	"fmt"
	"net/textproto"
	"strings"

	"evidence/eventmap"
	"evidence/internal/doc"
)

// ParsePath splits a wire path into its names.
func ParsePath(text string) ([]string, error) {
	if name, ok := strings.CutPrefix(text, eventmap.HeaderPrefix); ok {
		if name = strings.TrimSpace(name); name == "" || strings.ContainsFunc(name, notInHeader) {
			return nil, fmt.Errorf("%q is not the name of a header", name)
		}
		return []string{eventmap.HeaderPrefix + textproto.CanonicalMIMEHeaderKey(name)}, nil
	}
	var path []string
	var name []byte
	for i := 0; i <= len(text); i++ {
		switch {
		case i == len(text) || text[i] == '.':
			if len(name) == 0 {
				return nil, errors.New("one of its steps is empty")
			}
			path, name = append(path, string(name)), nil
		case text[i] != '\\':
			name = append(name, text[i])
		case i+1 < len(text) && (text[i+1] == '.' || text[i+1] == '\\'):
			i++
			name = append(name, text[i])
		default:
			return nil, errors.New("a backslash goes only before a dot or a backslash")
		}
	}
	if len(path) > doc.MaxDepth {
		return nil, fmt.Errorf("it is past the limit of %d levels", doc.MaxDepth)
	}
	return path, nil
}

func notInHeader(r rune) bool {
	return r <= ' ' || r > '~' || strings.ContainsRune(`"(),/:;<=>?@[\]{}`, r)
}

// Outside reports whether a path addresses a header or a query parameter.
func Outside(path []string) bool {
	return strings.HasPrefix(path[0], eventmap.HeaderPrefix) || strings.HasPrefix(path[0], eventmap.QueryPrefix)
}
