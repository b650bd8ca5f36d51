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

// A request's headers and query parameters are addressed as top-level keys
// with these prefixes.
const (
	HeaderPrefix = "header:"
	QueryPrefix  = "query:"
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
	if s.Key == "" {
		return json.Marshal(s.Index)
	}
	return json.Marshal(s.Key)
}

// MaxIndex is the highest array index that a path may hold.
const MaxIndex = 9999

// UnmarshalJSON is the reverse of MarshalJSON.
func (s *Step) UnmarshalJSON(data []byte) error {
	*s = Step{}
	if json.Unmarshal(data, &s.Key) == nil && s.Key != "" {
		return nil
	}
	if i, err := strconv.Atoi(string(data)); err == nil && i >= 0 && i <= MaxIndex {
		s.Index = i
		return nil
	}
	return fmt.Errorf("the path step %s is neither a key nor an index from 0 to %d", data, MaxIndex)
}

// emptyKey stands for the key "", which a frame may have though no map binds it.
var emptyKey = Step{Index: math.MinInt}

// Keys is the path through the named keys.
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

// Child is the path to a key one step further down. It leaves p as it is.
func (p Path) Child(name string) Path { return append(slices.Clip(p), keyStep(name)) }

// Name is the step's key, or its index as text.
func (s Step) Name() string {
	if s.Key != "" || s == emptyKey {
		return s.Key
	}
	return strconv.Itoa(s.Index)
}

// Names is the name of each step.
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

// Credential reports whether the path names a header or query parameter that
// carries a credential or a cookie. No map may bind one.
func (p Path) Credential() bool {
	if len(p) == 0 {
		return false
	}
	name, ok := strings.CutPrefix(strings.ToLower(p[0].Key), HeaderPrefix)
	if !ok {
		if name, ok = strings.CutPrefix(name, QueryPrefix); !ok {
			return false
		}
	}
	name = strings.NewReplacer("-", "", "_", "").Replace(name)
	for _, ending := range []string{"authorization", "auth", "cookie", "apikey", "accesskey", "subscriptionkey", "secret", "password", "token"} {
		if strings.HasSuffix(name, ending) && !strings.Contains(name, "idempotency") {
			return true
		}
	}
	return name == "key"
}
