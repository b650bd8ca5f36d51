package shape

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"evidence/internal/doc"
)

// applyUnion holds a value to the members of a union that it may fit, and returns the
// outcome for the one that suits it best. Take the union
//
//	{id: string, result: {ok: boolean}}  |  {id: string, error: string}
//
// The value {"id": "a", "result": {"ok": 1}} is wrong deep inside the first, and
// lacks a field of the second's own. The first costs less, so the answer is
// "result.ok is integer, and upstream says boolean".
func (v *validator) applyUnion(s *Shape, value any, here position) outcome {
	index := s.index()
	known, unknown := index.candidatesFor(value)
	switch len(known) + len(unknown) {
	case 0:
		return departing(index.noCandidate(s, value, here))
	case 1:
		return v.apply(slices.Concat(known, unknown)[0], value, here)
	}

	needsAll := v.isExclusive(s) || here.collecting
	tried := v.try(known, value, here, needsAll)
	selected := tried[:min(index.countSelected(value), len(tried))] // they come first among the candidates
	if !isSurelyKnown(selected, len(here.path)) {
		tried = append(tried, v.try(unknown, value, here, needsAll)...)
	}

	best := slices.MinFunc(tried, compareAttempts).outcome
	if !needsAll || best.departures.Verdict() != Yes {
		return best
	}
	return v.withOtherFits(s, best, tried, value, here)
}

// attempt is the outcome for one member of a union, and how badly the value suits it.
type attempt struct {
	outcome
	verdict Verdict
	faulty  bool
	cost    int
}

// try applies some members in turn. Unless it needs them all, it stops at a perfect fit.
func (v *validator) try(members []*Shape, value any, here position, needsAll bool) []attempt {
	var tried []attempt
	for _, member := range members {
		found := v.apply(member, value, here)
		counted := found
		if v.Excused != nil {
			counted.departures = found.departures.only(func(d Departure) bool { return !v.Excused(d) })
		}
		next := attempt{
			outcome: found,
			verdict: counted.departures.Verdict(),
			faulty:  counted.departures.hasFault(),
			cost:    cost(counted, value, len(here.path)),
		}
		tried = append(tried, next)
		if next.cost == 0 && !needsAll {
			break
		}
	}
	return tried
}

// compareAttempts puts the better of two attempts first.
func compareAttempts(a, b attempt) int {
	if a.faulty != b.faulty {
		if a.faulty {
			return 1
		}
		return -1
	}
	return cmp.Or(cmp.Compare(b.verdict, a.verdict), cmp.Compare(a.cost, b.cost))
}

// What a departure counts against a member. Each outweighs many of the next.
const (
	costOwnConstant = 1 << 24 // a wrong constant or limit in one of the variant's own fields
	costOwnField    = 1 << 16 // any other fault in one of those
	costNested      = 1 << 8  // a fault further down
	costRemark      = 1       // anything that is no fault, such as a key that is let through
)

// cost says how badly a member suits a value, given the length of the path to it.
func cost(found outcome, value any, depth int) int {
	total := 0
	if object, isObject := value.(map[string]any); isObject {
		total += costRemark * len(undeclaredKeys(found, object, false))
	}
	if found.offType {
		total += costRemark
	}

	for _, d := range found.departures {
		isOwn := len(d.Path) <= depth+1
		switch {
		case !d.IsFault():
			total += costRemark
		case isOwn && d.Kind == Disallowed:
			total += costOwnConstant
		case isOwn:
			total += costOwnField
		default:
			total += costNested
		}
	}
	return total
}

// withOtherFits adds, to the outcome for the best member that a value fits, what follows
// from the others that it fits.
func (v *validator) withOtherFits(union *Shape, best outcome, tried []attempt, value any, here position) outcome {
	var all outcome
	all.add(best)

	fits := 0
	var doubts Departures
	for _, other := range tried {
		switch other.verdict {
		case Yes:
			fits++
			if here.collecting {
				all.applied = append(all.applied, other.applied...)
			}
		case CannotTell:
			doubts = append(doubts, other.departures.OfKind(Unchecked)...)
			all.incomplete = true
		}
	}
	all.applied = distinct(all.applied)

	switch {
	case !v.isExclusive(union):
	case fits > 1:
		here.at = union.at
		says := fmt.Sprintf("fits %d branches of a oneOf, which allows only one", fits)
		all.departures = append(all.departures, here.departure(Overlapping, value, says))
	case doubts != nil:
		all.departures = append(all.departures, doubts[0]) // it may fit that member too
	}
	return all
}

// isSurelyKnown reports whether a value's tag selects a known member, given the attempts on those
// that it selects. An unknown member then does not excuse it, or one of those would turn
// off the check of every frame.
//
// Several variants may share a tag and differ in a second one, such as a subtype. A value
// whose second tag is none of theirs may well be the unknown member.
func isSurelyKnown(selected []attempt, depth int) bool {
	wrongTags := map[string]int{}
	for _, found := range selected {
		for _, d := range found.departures {
			isOwn := len(d.Path) == depth+1
			if isOwn && d.Kind == Untagged {
				return false // the member is a union itself, which has told its variants apart
			}
			if isOwn && d.MissesConstant() {
				wrongTags[d.Path[depth].Name()]++
			}
		}
	}
	if len(selected) < 2 {
		return len(selected) == 1
	}
	return !slices.Contains(slices.Collect(maps.Values(wrongTags)), len(selected))
}

// noCandidate is the departure of a value that every member of a union is sure to refuse.
func (u *unionIndex) noCandidate(union *Shape, value any, here position) Departure {
	object, isObject := value.(map[string]any)
	if !isObject {
		var constants []Value
		for _, alt := range union.Alts() {
			if alt.Takes(typeOf(value)) {
				constants = append(constants, alt.Values...)
			}
		}
		if constants == nil {
			return mistyped(union, value, here)
		}
		return notListed(union, constants, value, here)
	}

	key := u.objectIndex().Key
	if key == "" {
		return here.departure(Disallowed, value, "fits no variant")
	}
	here.path = here.path.Child(key)
	if tag, present := object[key]; present && tag == nil {
		return here.departure(Mistyped, nil, "is null, so no variant fits")
	}
	if object[key] == nil {
		return here.departure(Missing, nil, "is missing, so no variant fits")
	}
	return here.departure(Untagged, object[key], "is "+doc.Spell(object[key])+", which no variant has")
}
