package adapter

import (
	"strings"

	"evidence/eventmap"
)

// OutsideBody reports whether a path addresses something outside a request's body: a
// header or a query parameter. The path must not be empty.
func OutsideBody(path eventmap.Path) bool {
	first := path[0].Key
	return strings.HasPrefix(first, eventmap.HeaderPrefix) || strings.HasPrefix(first, eventmap.QueryPrefix)
}
