package suite

import (
	"maps"
	"slices"
	"strconv"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/baseline"
	"evidence/internal/shape"
)

// subject names a wrong reply for a baseline, as in "event completed: its output differs at
// 0.payload.finish_reason". So an entry does not accept a case that comes to fail in another
// way. It has none of the reply's values, which may be secret, or new on each run.
func (c Case) subject(reply map[string]any) string {
	switch {
	case reply["error"] != nil:
		return c.Name + ": it is refused with " + c.spellCode(reply["error"])
	case c.wantsRefusal():
		return c.Name + ": it is not refused"
	}

	got := reply["output"]
	want := shape.DeepCopy(c.Output)
	if c.freeRunID {
		adoptRunID(want, got)
	}
	return c.Name + ": its output differs at " + baseline.Join(differences(got, want, nil), ", ")
}

// adoptRunID gives the wanted events the id that the adapter chose for its first.
func adoptRunID(want, got any) {
	id, _ := members(members(got)["0"])["run_id"].(string)
	if id == "" {
		return
	}
	for _, event := range members(want) {
		members(event)["run_id"] = id
	}
}

func (c Case) spellCode(value any) string {
	code, _ := value.(string)
	known := slices.Concat(adapter.RefusalCodes, slices.Concat(slices.Collect(maps.Values(c.ownCodes))...))
	if slices.Contains(known, code) {
		return code
	}
	return "an unknown code"
}

// differences lists the deepest paths at which two JSON values differ.
func differences(got, want any, at eventmap.Path) []string {
	if eventmap.Equal(got, want) {
		return nil
	}
	gotMembers := members(got)
	wantMembers := members(want)
	if wantMembers == nil || eventmap.TypeOf(got) != eventmap.TypeOf(want) {
		return []string{baseline.Path(at) + " (" + eventmap.TypeOf(got) + ")"}
	}

	keys := maps.Clone(wantMembers)
	maps.Copy(keys, gotMembers)
	var paths []string
	for key := range keys {
		paths = append(paths, differences(gotMembers[key], wantMembers[key], at.Child(key))...)
	}
	return paths
}

// members gives an object's fields, a list's elements by their indexes, and nil for any other value.
func members(value any) map[string]any {
	list, isList := value.([]any)
	if !isList {
		object, _ := value.(map[string]any)
		return object
	}
	byIndex := map[string]any{}
	for i, element := range list {
		byIndex[strconv.Itoa(i)] = element
	}
	return byIndex
}
