package conform

import (
	"maps"
	"net/textproto"
	"slices"

	"evidence/eventmap"
	"evidence/internal/shape"
)

// FlattenRequest gives a request as its shape and its map's paths see it: the body, with the
// headers and the parameters of its query and its path as further keys, such as "query:limit".
func FlattenRequest(root *shape.Shape, r *eventmap.Request, inPath map[string]string) any {
	body, isObject := r.Body.(map[string]any)
	if !isObject && r.Body != nil {
		return r.Body
	}

	flat := map[string]any{}
	maps.Copy(flat, body)
	// Of two spellings of one header, the first in sorted order counts, as it does for a codec.
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(r.Headers))) {
		key := eventmap.HeaderPrefix + textproto.CanonicalMIMEHeaderKey(name)
		flat[key] = parameterValue(root, key, r.Headers[name])
	}
	byPrefix := map[string]map[string]string{eventmap.QueryPrefix: r.Query, eventmap.PathPrefix: inPath}
	for prefix, parameters := range byPrefix {
		for name, text := range parameters {
			flat[prefix+name] = parameterValue(root, prefix+name, text)
		}
	}
	return flat
}

// parameterValue reads the text of a parameter as the type that upstream declares
// for it, so that "5" can be an integer, and "a" a list of one.
func parameterValue(root *shape.Shape, key, text string) any {
	found := shape.Lookup(root, eventmap.Keys(key))
	if !found.Declared() || found.Shape.Takes(shape.String) {
		return text
	}
	value, err := eventmap.ParseJSON([]byte(text))
	if err != nil {
		value = text
	}
	if _, isList := value.([]any); !isList && found.Shape.TypeName() == string(shape.Array) {
		return []any{value}
	}
	return value
}
