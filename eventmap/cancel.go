package eventmap

import (
	"net/url"
	"strings"
)

// Cancel returns the request that cancels a run. It is a [CapabilityMismatch] unless
// the surface has a cancel route with exactly one parameter, which takes the run's id.
func (c *Codec) Cancel(runID string) (*Request, error) {
	if leavesRoute(runID) {
		return nil, fail(InvalidRequest, "%q is no run id", runID)
	}
	route := c.surface.Routes["cancel"]
	if route == nil || len(Parameter.FindAllString(route.Path, -1)) != 1 {
		return nil, fail(CapabilityMismatch, "this surface has no cancel route that takes a run id")
	}

	segment := url.PathEscape(runID)
	replacement := "${1}" + strings.ReplaceAll(segment, "$", "$$") // a lone $ would name a group
	return &Request{Method: route.Method, Path: Parameter.ReplaceAllString(route.Path, replacement)}, nil
}

// CheckCancel checks that the reply to a cancel is about the run.
//
// A reply is often the object that a frame wraps. So if frames have the run's id at
// response.id, it is looked for in the reply at response.id, and then at id.
func (c *Codec) CheckCancel(runID string, reply any) error {
	if _, err := c.Cancel(runID); err != nil {
		return err
	}
	object, err := asObject(reply, "a cancel's reply")
	if err != nil {
		return err
	}
	if c.surface.RunID == nil {
		return nil
	}

	for path := c.surface.RunID.Path; len(path) > 0; path = path[1:] {
		id := path.first(object)
		if id == nil {
			continue
		}
		if !Equal(id, runID) {
			return fail(ForeignRunID, "the reply is about the run %s, not %s", shortJSON(id), shortJSON(runID))
		}
		return nil
	}
	return fail(InvalidRequest, "the reply names no run")
}
