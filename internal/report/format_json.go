package report

import (
	"encoding/json"

	"evidence/internal/doc"
)

// asJSON writes one object: the result's own keys and "findings", sorted.
func asJSON(r *Report, _ Options) []byte {
	object := jsonKeys(r.result)
	object["findings"] = r.Findings
	return doc.Indented(object)
}

// jsonKeys is a result as a JSON object to which keys can be added. Each value
// stays encoded, so it keeps its own order of keys and its numbers' digits.
func jsonKeys(result Result) map[string]any {
	var encoded map[string]json.RawMessage
	if err := json.Unmarshal([]byte(doc.Compact(result)), &encoded); err != nil {
		panic(err) // every result is a struct
	}
	object := map[string]any{}
	for key, value := range encoded {
		object[key] = value
	}
	return object
}
