package eventmap

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Each is the key of the step that stands for every element of an array.
const Each = "*"

// MaxIndex is the highest array index that a path may hold.
const MaxIndex = 9999

// A path addresses a request's headers, its query parameters and the parameters of its
// route as top-level keys with these prefixes, as in header:Idempotency-Key.
const (
	HeaderPrefix = "header:"
	QueryPrefix  = "query:"
	PathPrefix   = "path:"
)

// Step is an object's key or, when Key is empty, an array's index.
type Step struct {
	Key   string
	Index int
}

// Path leads to a value in a frame or a request. In JSON it is an array, with
// indexes as numbers.
type Path []Step

// MarshalJSON writes a key as a string and an index as a number.
func (s Step) MarshalJSON() ([]byte, error) {
	if s.isIndex() {
		return json.Marshal(s.Index)
	}
	return json.Marshal(s.Key)
}

// UnmarshalJSON is the reverse of MarshalJSON.
func (s *Step) UnmarshalJSON(data []byte) error {
	*s = Step{}
	if json.Unmarshal(data, &s.Key) == nil && s.Key != "" {
		return nil
	}

	index, err := strconv.Atoi(string(data))
	if err != nil || !indexInRange(index) {
		return fmt.Errorf("the path step %s is neither a key nor an index from 0 to %d", data, MaxIndex)
	}
	s.Index = index
	return nil
}

func indexInRange(index int) bool { return index >= 0 && index <= MaxIndex }

func (s Step) isIndex() bool { return s.Key == "" }

func (s Step) isEach() bool { return s.Key == Each }

func (s Step) isObjectKey() bool { return !s.isIndex() && !s.isEach() }

// emptyKey stands for the key "", since Step{Key: ""} is the index 0. No map binds
// that key, but a frame may have it, and a message must then be able to name it.
// It leads to no value, because no array has such an index.
var emptyKey = Step{Index: math.MinInt}

// Keys returns the path through the named keys.
func Keys(names ...string) Path {
	var path Path
	for _, name := range names {
		path = append(path, keyStep(name))
	}
	return path
}

func keyStep(name string) Step {
	if name == "" {
		return emptyKey
	}
	return Step{Key: name}
}

// Child returns the path to a key one step further down. It leaves p as it is.
func (p Path) Child(name string) Path { return append(slices.Clip(p), keyStep(name)) }

// Name returns the step's key, or its index as text.
func (s Step) Name() string {
	if s.Key != "" || s == emptyKey {
		return s.Key
	}
	return strconv.Itoa(s.Index)
}

// Names returns the name of each step.
func (p Path) Names() []string {
	names := make([]string, len(p))
	for i, step := range p {
		names[i] = step.Name()
	}
	return names
}

var pathEscapes = strings.NewReplacer(`\`, `\\`, ".", `\.`)

// String writes the path as a definition does, and as [ParsePath] reads it.
func (p Path) String() string {
	names := p.Names()
	for i, name := range names {
		names[i] = pathEscapes.Replace(name)
	}
	return strings.Join(names, ".")
}

// JoinPath writes the names of a path with dots between them.
//
// Deprecated: Use [Keys] and [Path.String].
func JoinPath(names []string) string { return Keys(names...).String() }
