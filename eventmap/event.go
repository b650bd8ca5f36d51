package eventmap

// Event is a canonical event. The map's [Contract] lists the types, and the keys of each one's payload.
type Event struct {
	RunID    string         `json:"run_id"`
	Sequence int64          `json:"sequence"`
	Type     string         `json:"type"`
	Payload  map[string]any `json:"payload"`
}

// eventKeys is the number of keys in an event's JSON form.
const eventKeys = 4

// ParseEvent turns a JSON value into an event. It checks only the value's form.
// An [Encoder] checks the type and the payload against the contract.
func ParseEvent(v any) (Event, error) {
	object, err := asObject(v, "an event")
	if err != nil {
		return Event{}, err
	}

	runID, hasRunID := object["run_id"].(string)
	sequence, hasSequence := asInt64(object["sequence"])
	eventType, hasEventType := object["type"].(string)
	payload, hasPayload := object["payload"].(map[string]any)
	event := Event{RunID: runID, Sequence: sequence, Type: eventType, Payload: payload}

	hasPosition := hasRunID && hasSequence
	hasContent := hasEventType && hasPayload
	if !hasPosition || !hasContent || len(object) != eventKeys {
		return event, fail(InvalidRequest,
			"an event has a run_id, an integer sequence, a type and a payload object, and nothing else")
	}
	return event, nil
}

// Carries reports whether a payload has every value of another that is neither null nor "".
func Carries(payload, of map[string]any) bool {
	for key, v := range of {
		if !isBlank(v) && !Equal(payload[key], v) {
			return false
		}
	}
	return true
}
