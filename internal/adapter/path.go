package adapter

import (
	"strings"

	"evidence/eventmap"
)

// Outside reports whether a path addresses a header or a query parameter.
func Outside(path eventmap.Path) bool {
	return strings.HasPrefix(path[0].Key, eventmap.HeaderPrefix) || strings.HasPrefix(path[0].Key, eventmap.QueryPrefix)
}
