package eventmap

import (
	"net/textproto"
	"slices"
	"strings"
)

// DecodeRequest returns the canonical form of a request. Only bound headers are
// read. What no field carries is a [CapabilityMismatch] that names it all, unless the map ignores or keeps it.
func (c *Codec) DecodeRequest(r *Request) (map[string]any, error) {
	if r == nil {
		return nil, fail(InvalidRequest, "the request is nil")
	}
	body, err := asObject(r.Body, "a request's body")
	if err != nil {
		return nil, err
	}
	message, err := c.requestMessage()
	if err != nil {
		return nil, err
	}

	reader := newRequestReader(r, body)
	if c.template != nil {
		var matches bool
		reader.inPath, matches = c.template.Match(r.Path)
		if !matches {
			return nil, fail(InvalidRequest,
				"the path %s is not of the form %s", shortJSON(r.Path), c.surface.Route.Path)
		}
	}
	if err := reader.checkConstants(message.Set); err != nil {
		return nil, err
	}
	canonical, err := reader.readFields(message.Fields, c.contract.Request)
	if err != nil {
		return nil, err
	}
	if err := message.settleLeftovers(reader.unread, canonical); err != nil {
		return nil, err
	}

	for _, limit := range c.requiredObjects() {
		if parent, key := limit.placeIn(canonical); parent != nil && parent[key] == nil {
			parent[key] = map[string]any{}
		}
	}
	addNulls(c.limits.Request, canonical)
	if err := c.limits.checkRequest(canonical); err != nil {
		return nil, err
	}
	return canonical, nil
}

// requestReader takes a request's body apart. Each value that it reads is removed, so
// what remains at the end is what no field carries. With the fields
//
//	model_ref: model
//	generation.options: options
//	generation.top_p: options.top_p
//
// and the body {"model":"m","options":{"top_p":1,"seed":7},"x":true}, top_p gets 1,
// options gets {"seed":7}, model_ref gets "m", and {"x":true} remains.
type requestReader struct {
	request  *Request
	unread   map[string]any // the body, less what has been read
	original any            // a copy of the whole body

	inPath map[string]string // the parameters of the route; nil unless one of them is bound
}

func newRequestReader(r *Request, body map[string]any) *requestReader {
	original, _ := normalize(body) // it came from JSON
	return &requestReader{request: r, unread: body, original: original}
}

// checkConstants refuses a request that contradicts a constant. It may leave one out.
func (r *requestReader) checkConstants(constants []Constant) error {
	for _, constant := range constants {
		v := r.take(constant.Path, TypeOf(constant.Value))
		if v != nil && !Equal(v, constant.Value) {
			return constant.contradicted()
		}
	}
	return nil
}

// readFields builds the canonical request.
func (r *requestReader) readFields(fields []Field, canonicalTypes map[string]string) (map[string]any, error) {
	// The deepest go first, so that a field inside one that is passed through whole is taken out of it.
	fields = slices.Clone(fields)
	slices.SortStableFunc(fields, func(a, b Field) int { return len(b.Path) - len(a.Path) })

	canonical := map[string]any{}
	for _, f := range fields {
		wireValue, err := r.takeField(f)
		if err != nil {
			return nil, err
		}
		if wireValue == nil {
			continue
		}

		v, err := f.toCanonical(wireValue, canonicalTypes[f.Name])
		if err != nil {
			return nil, err
		}
		if v == nil {
			continue
		}
		if _, err := FieldPath(f.Name).Put(canonical, v); err != nil {
			return nil, err
		}
	}
	return canonical, nil
}

// takeField takes and checks the value in each of a field's places. It returns that of
// the first place that has one, or nil.
func (r *requestReader) takeField(f Field) (any, error) {
	var wireValue any
	for _, w := range reversed(f.Wires()) {
		v := r.take(w.Path, w.Type)
		if v == nil {
			mustBePresent := w.Required && !w.Nullable
			if mustBePresent && w.Path.first(r.original) == nil {
				return nil, fail(InvalidRequest, "%s is missing", w.Path)
			}
			continue
		}
		if !hasType(v, w.Type) {
			return nil, fail(InvalidRequest, "%s must be %s, not %s", w.Path, w.Type, TypeOf(v))
		}
		wireValue = v
	}
	return wireValue, nil
}

// take returns the value at a path, or nil, and marks it as read.
func (r *requestReader) take(path Path, wireType string) any {
	if key := path[0].Key; isParameterKey(key) {
		text, found := r.request.lookUpParameter(key)
		return parameterValue(text, found, wireType)
	}
	if name, isInPath := strings.CutPrefix(path[0].Key, PathPrefix); isInPath && r.inPath != nil {
		text, found := r.inPath[name]
		return parameterValue(text, found, wireType)
	}
	if v := path.take(r.unread); v != nil {
		return v
	}

	// The value is absent, or was read before. An object that is gone has had all its
	// keys taken by deeper fields. Any other value is shared by two fields with one path.
	original := path.first(r.original)
	if TypeOf(original) == "object" {
		return nil
	}
	return original
}

// isParameterKey reports whether the first key of a path names a header or a query parameter.
func isParameterKey(key string) bool {
	return strings.HasPrefix(key, HeaderPrefix) || strings.HasPrefix(key, QueryPrefix)
}

// parameterValue returns the value of a header or another parameter, or nil. These are
// always text, so where upstream wants another type, "7" is read as JSON and gives 7.
func parameterValue(text string, found bool, wireType string) any {
	if !found {
		return nil
	}
	if hasType(text, wireType) {
		return text
	}
	parsed, err := ParseJSON([]byte(text))
	if err != nil {
		return text // the caller reports its type
	}
	return parsed
}

func (r *Request) lookUpParameter(key string) (text string, found bool) {
	name, isHeader := strings.CutPrefix(key, HeaderPrefix)
	name = strings.TrimPrefix(name, QueryPrefix)
	if !isHeader {
		text, found = r.Query[name]
		return text, found
	}

	// Of two spellings of one header, the first in sorted order counts.
	for _, header := range sortedKeys(r.Headers) {
		if textproto.CanonicalMIMEHeaderKey(header) == name {
			return r.Headers[header], true
		}
	}
	return "", false
}
