package adapter

import (
	"evidence/eventmap"
	"evidence/internal/shape"
)

// OutsideBody reports whether a path addresses something outside a request's body: a
// header, or a parameter of its query or its path. The path must not be empty.
func OutsideBody(path eventmap.Path) bool {
	return shape.IsParameter(path[0].Key)
}
