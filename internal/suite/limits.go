package suite

import (
	"encoding/json"
	"math/big"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/shape"
)

// This file has the cases for what a contract of the user's own requires, and for its patterns and bounds.
// They are for the side that is given canonical values: a client's requests, and a server's events.

// badValue is a canonical value that is changed so as to break a limit.
type badValue struct {
	name  string // as in "without model_ref"
	value any
}

// waysToBreak changes a sound value in each way that the map then refuses as invalid.
func waysToBreak(sound any, limit eventmap.Limit, run func(any) error) (broken []badValue) {
	if limit.Path.Values(sound) == nil {
		return nil
	}
	isRefused := func(value any) bool { return eventmap.CodeOf(run(value)) == eventmap.InvalidRequest }

	lacking := shape.EditAt(sound, limit.Path, nil)
	if limit.Required && isRefused(lacking) {
		name := "without " + limit.Path.String() + ", which the contract requires"
		broken = append(broken, badValue{name: name, value: lacking})
	}
	for _, outside := range valuesOutside(limit.AnyOf) {
		name := "with " + limit.Path.String() + " " + outside.name + " for the contract"
		changed, err := withValue(sound, limit.Path, outside.value)
		isNew := !slices.ContainsFunc(broken, func(b badValue) bool { return b.name == name })
		if err == nil && isNew && isRefused(changed) {
			broken = append(broken, badValue{name: name, value: changed})
		}
	}
	return broken
}

// maxSampleLength keeps a case small enough to print.
const maxSampleLength = 5000

// valuesOutside proposes a value that may break each of some bounds, with a word for what is wrong with it.
func valuesOutside(bounds []eventmap.Bound) (values []badValue) {
	add := func(name string, proposed ...any) {
		for _, value := range proposed {
			values = append(values, badValue{name: name, value: value})
		}
	}
	for _, bound := range bounds {
		add("too small", beyond(bound.Minimum, -1, bound.ExclusiveMinimum)...)
		add("too large", beyond(bound.Maximum, 1, bound.ExclusiveMaximum)...)
		if bound.Type == "array" && bound.MinSize > 0 {
			add("too short", []any{})
		}
		if bound.Type != "string" {
			continue
		}
		if bound.Pattern != "" || bound.Enum != nil {
			add("in the wrong form", "? not allowed\n?")
		}
		if bound.MinSize > 0 && bound.MinSize <= maxSampleLength {
			add("too short", strings.Repeat("x", bound.MinSize-1))
		}
		if bound.MaxSize != nil && *bound.MaxSize < maxSampleLength {
			add("too long", strings.Repeat("x", *bound.MaxSize+1))
		}
	}
	return values
}

// beyond is a number just on the wrong side of a bound. There is none if the bound is absent, or too
// large to be one in practice.
func beyond(bound json.Number, step int64, isExclusive bool) []any {
	n, isNumber := new(big.Float).SetString(bound.String())
	if !isNumber || n.MantExp(nil) > floatDigits {
		return nil
	}
	if isExclusive {
		return []any{bound}
	}
	whole, _ := n.Int64()
	return []any{whole + step}
}

// floatDigits is how many binary digits a float64 holds exactly.
const floatDigits = 53

func (s *Suite) addRequestLimitCases() {
	encode := func(request any) error {
		_, err := s.codec.EncodeRequest(request)
		return err
	}
	for _, limit := range s.limits.Request {
		sample, err := s.sampleRequest(s.fieldsAround(limit.Path)...)
		if err != nil {
			continue
		}
		for _, b := range waysToBreak(sample.canonical, limit, encode) {
			s.addRefusal("request "+b.name, EncodeRequest, b.value, eventmap.InvalidRequest)
		}
	}
}

// addEventLimitCases breaks the first sample of each event. A run's id is the same in all, so it is broken once.
func (s *Suite) addEventLimitCases(terminal framePlan) {
	tried := map[string]bool{}
	for i, b := range s.surface.Map.Events {
		run, err := s.sampleRun(s.wholeRun(framePlan{binding: i}, terminal)...)
		at := slices.IndexFunc(run.events, func(event eventmap.Event) bool { return event.Type == b.Type })
		if err != nil || at < 0 {
			continue
		}
		inRun := func(event any) []any {
			events, _ := shape.DeepCopy(run.events).([]any)
			events[at] = event
			return events
		}
		encode := func(event any) error {
			_, err := s.codec.EncodeEvents(inRun(event))
			return err
		}

		for _, limit := range s.limits.Events[b.Type] {
			isOnRunID := len(limit.Path) == 1
			if isOnRunID && at > 0 {
				continue // a later event with another id would be of another run
			}
			subject := "event " + b.Type + " "
			if isOnRunID {
				subject = "an event "
			}
			for _, broken := range waysToBreak(shape.DeepCopy(run.events[at]), limit, encode) {
				if name := subject + broken.name; !tried[name] {
					tried[name] = true
					s.addRefusal(name, EncodeEvents, inRun(broken.value), eventmap.InvalidRequest)
				}
			}
		}
	}
}
