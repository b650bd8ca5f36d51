package suite

import (
	"fmt"
	"slices"

	"evidence/eventmap"
	"evidence/internal/doc"
)

// Case is one question for an adapter, with its answer: an output or an error code.
type Case struct {
	Name   string        `json:"name"`
	Op     string        `json:"op"`
	Input  any           `json:"input"`
	Output any           `json:"output,omitempty"`
	Error  eventmap.Code `json:"error,omitempty"`
	Skip   string        `json:"skip,omitempty"` // why it does not apply: what the map or the contract lacks

	otherError eventmap.Code // one that is as right as Error

	// Where the adapter has its own names for codes, Error is the first of those.
	ownCodes   map[eventmap.Code][]string
	rightCodes []string

	// isVariation marks one of the many cases that differ from a plain one in a single value.
	isVariation bool

	// freeRunID is set where the wire has no run id, so that the adapter chooses one.
	freeRunID bool

	// check says what is wrong with an adapter's output. Output is only one of
	// the right answers: an adapter may write more than the sample has.
	check func(output any) error
}

func (c Case) isSkipped() bool { return c.Skip != "" }

func (c Case) wantsRefusal() bool { return c.Error != "" }

// judge says what is wrong with an adapter's reply to the case.
func (c Case) judge(reply map[string]any) error {
	if reply["error"] != nil {
		return c.judgeRefusal(reply)
	}
	if c.wantsRefusal() {
		return fmt.Errorf("got %s, want the error %s", doc.Compact(reply["output"]), c.Error)
	}
	return c.check(reply["output"])
}

func (c Case) judgeRefusal(reply map[string]any) error {
	code, _ := reply["error"].(string)
	if slices.Contains(c.rightCodes, code) {
		return nil
	}

	want := "an output"
	if c.wantsRefusal() {
		want = string(c.Error)
	}
	if message, _ := reply["message"].(string); message != "" {
		want += " (it said: " + message + ")"
	}
	return fmt.Errorf("got the error %s, want %s", doc.Spell(reply["error"]), want)
}

// sameJSON reports whether two Go values are written as the same JSON value.
func sameJSON(a, b any) bool {
	first, _ := eventmap.ParseJSON([]byte(doc.Compact(a)))
	second, _ := eventmap.ParseJSON([]byte(doc.Compact(b)))
	return eventmap.Equal(first, second)
}

// checkSame returns an error that shows both values, unless they are the same as JSON.
func checkSame(got, want any) error {
	if sameJSON(got, want) {
		return nil
	}
	return fmt.Errorf("got %s, want %s", doc.Compact(got), doc.Compact(want))
}
