package code

import (
	"math"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/shape"
)

// search finds the values that upstream allows and the user's decoder refuses.
//
// The judge gives one example for two shapes, and a user needs one for each cause. So the search
// goes down both shapes together, and asks the judge at each leaf. Given
//
//	upstream  {type: "call", name: string | null, id: string}
//	the type  {type: "call", name: string, id: number}  |  {type: "ping"}
//
// it pairs the two variants by their tag, and finds null at name and "" at id. On the way back up each
// is put into a whole object, as in {"type": "call", "name": null, "id": ""}, and judged again by both
// sides. So a value that another member of a union takes, such as a catch-all, is dropped there.
type search struct {
	*sideCheck
	found       map[[2]shape.Identity][]refusal
	constrained map[*shape.Shape]bool

	// These are for types that hold themselves. See [search.between].
	open      map[[2]shape.Identity]int // the pairs that are being searched, with their depths
	loopsBack int                       // the least depth among those that were met again
}

// refusal is a value that upstream allows and the user's type does not, and why.
type refusal struct {
	value any // for the shape that is being searched

	// Where in that value the cause is.
	path eventmap.Path
	tags []tag

	kind     refusalKind
	item     string // which of its kind it is, such as the constant that is refused
	says     string // more of why, if the kind does not say it all
	at       finding.Place
	upstream shape.Place
	limits   shape.Limits // the user's, if it is they that refuse it
	count    int          // how many places on the wire it stands for

	isUnenforced bool          // nothing holds a message to the type at run time
	catchAll     finding.Place // a guarded catch-all that is taken to refuse it too
}

// tag is the constant that selects a variant on the way to a refusal.
type tag struct {
	shape.Tag
	own any // the first constant that the user's type has for it, or nil if it has none
}

// between lists the refusals of one pair of shapes. A pair that is met inside itself has none there. The
// places on the wire are then without end, so what is refused in such a loop counts once.
func (s *search) between(upstream, own *shape.Shape) []refusal {
	if own == nil {
		return nil
	}
	key := [2]shape.Identity{upstream.Identity(), own.Identity()}
	if depth, isOpen := s.open[key]; isOpen {
		s.loopsBack = min(s.loopsBack, depth)
		return nil
	}
	if found, ok := s.found[key]; ok {
		return found
	}

	depth := len(s.open)
	s.open[key] = depth
	earlier := s.loopsBack
	s.loopsBack = noLoop
	var found []refusal
	for _, alt := range upstream.KnownAlts() {
		found = append(found, s.ofAlt(alt, upstream, own)...)
	}
	delete(s.open, key)

	found = byCause(found)
	if s.loopsBack <= depth {
		for i := range found {
			found[i].count = 1
		}
	}
	s.loopsBack = min(s.loopsBack, earlier)
	s.found[key] = found
	return found
}

const noLoop = math.MaxInt

// ofAlt lists the refusals among the values of one of upstream's alternatives.
func (s *search) ofAlt(alt *shape.Alt, upstream, own *shape.Shape) []refusal {
	switch {
	case alt.Type == shape.Unknown || own.Fault() != nil:
		return nil // the walk of the declarations reports it
	case alt.Type == shape.Any:
		return s.ofAnyValue(alt, own)
	case alt.Values != nil:
		return s.ofConstants(alt, upstream, own)
	case alt.Type == shape.Object && len(own.Objects()) > 0:
		return s.ofObject(alt, upstream, own)
	case alt.Type == shape.Array && len(ofType(own, shape.Array)) > 0:
		return s.ofContainer(alt, upstream, own, ofType(own, shape.Array))
	}
	return s.ofType(alt, upstream, own)
}

func (s *search) ofConstants(alt *shape.Alt, upstream, own *shape.Shape) []refusal {
	var found []refusal
	for _, constant := range alt.Values {
		if !s.judge.Allows(upstream, constant.V) || !s.refuses(own, constant.V) {
			continue
		}
		if !own.Takes(alt.Type) {
			return []refusal{{value: constant.V, kind: refusedType, item: string(alt.Type)}}
		}
		item := doc.Compact(constant.V)
		found = append(found, refusal{value: constant.V, kind: refusedValue, item: item, upstream: constant.At})
	}
	return found
}

// ofType asks the judge about an alternative as a whole.
func (s *search) ofType(alt *shape.Alt, upstream, own *shape.Shape) []refusal {
	fit := s.judge.Fits(shape.Of(withinFormat(alt)), own)
	if fit.Verdict == shape.No && !s.judge.Allows(upstream, fit.Example) {
		fit = s.judge.Fits(shape.Intersection(upstream, shape.Of(alt)), own) // a constraint rules that one out
	}
	if fit.Verdict != shape.No {
		return s.doubtOf(fit, own)
	}

	r := refusal{value: fit.Example, kind: refusedRange, item: string(alt.Type), says: shape.Excerpt(fit.Example)}
	isOtherType := func(other *shape.Alt) bool { return !other.Takes(alt.Type) }
	sameType := slices.DeleteFunc(slices.Clone(own.KnownAlts()), isOtherType)
	formatted := slices.IndexFunc(sameType, func(other *shape.Alt) bool { return other.Limits.Format != "" })
	switch {
	case alt.Type == shape.Null:
		r.kind = refusedNull
		r.item = ""
	case fit.Departure.Kind == shape.Mistyped && len(fit.Departure.Path) == 0:
		r.kind = refusedType
	case alt.Type == shape.String && formatted >= 0:
		r.kind = refusedFormat
		r.says = sameType[formatted].Limits.Format
	case len(sameType) > 0:
		r.limits = sameType[0].Limits
	}
	return []refusal{r}
}

// withinFormat gives an integer of a format such as int32 the bounds that go with that.
func withinFormat(alt *shape.Alt) *shape.Alt {
	limits, isSized := shape.IntegerLimits(alt.Limits.Format)
	if alt.Type != shape.Integer || !isSized {
		return alt
	}
	bounded := shape.Intersection(shape.Of(alt), shape.Of(&shape.Alt{Type: shape.Integer, Limits: limits}))
	if bounded.Empty() {
		return alt
	}
	return bounded.Alts()[0]
}

// ofAnyValue is for a value that upstream gives no type. An object of the user's is then taken to know better.
func (s *search) ofAnyValue(alt *shape.Alt, own *shape.Shape) []refusal {
	if len(own.Objects()) > 0 {
		return nil
	}
	if fit := s.judge.Fits(shape.Of(alt), own); fit.Verdict == shape.No {
		return []refusal{{value: fit.Example, kind: refusedUntyped}}
	}
	return nil
}

// doubtOf keeps what the judge cannot tell, unless the walk of the declarations has reported the reason.
func (s *search) doubtOf(fit shape.Fit, own *shape.Shape) []refusal {
	isReported := unknownIn(own) != nil || len(guardsOf(own)) > 0 || s.isPartialAt(fit.Departure.Upstream)
	if fit.Holds() || isReported {
		return nil
	}

	// The judge takes the shape that it holds a value to for upstream's.
	says := strings.ReplaceAll(fit.Departure.Says, "upstream", "the type")
	return []refusal{{kind: undecided, path: fit.Departure.Path, says: says}}
}

func (s *search) isPartialAt(at shape.Place) bool {
	return slices.ContainsFunc(s.Faults, func(f *Fault) bool { return f.Rule == finding.CheckPartial && f.At == at })
}

// ofObject pairs one of upstream's variants with the user's, for each tag that it may have.
func (s *search) ofObject(variant *shape.Alt, upstream, own *shape.Shape) []refusal {
	if isFreeForm(variant) {
		return nil
	}
	objects := own.Objects()
	key := s.tagKey(upstream, own)
	field, _ := variant.Field(key)
	values := constantsOf(field)
	if values == nil {
		closest := best(narrowedBy(objects, variant), func(object *shape.Alt) int { return overlap(object, variant) })
		return s.ofContainer(variant, upstream, own, closest)
	}

	var found []refusal
	for _, value := range values {
		tagged := variant.Tagged(key, value)
		selected := narrowedBy(s.unions.of(own).selectedBy(key, value), tagged)
		if selected == nil {
			found = append(found, s.ofLackingVariant(tagged, value, upstream, own)...)
			continue
		}

		ownField, _ := selected[0].Field(key)
		selector := tag{Tag: shape.Tag{Path: eventmap.Keys(key), Value: value.V}}
		if ownValues := constantsOf(ownField); ownValues != nil {
			selector.own = ownValues[0].V
		}
		for _, r := range s.ofContainer(tagged, upstream, own, selected) {
			r.tags = append([]tag{selector}, r.tags...)
			found = append(found, r)
		}
	}
	return found
}

// ofLackingVariant is for a variant whose tag none of the user's has.
func (s *search) ofLackingVariant(variant *shape.Alt, tag shape.Value, upstream, own *shape.Shape) []refusal {
	key := s.tagKey(upstream, own)
	lacking := change{
		refusal: refusal{path: eventmap.Keys(key), kind: refusedVariant, item: doc.Compact(tag.V), upstream: tag.At},
		apply:   func(object any) any { return shape.WithKey(object, key, tag.V) },
	}
	return s.confirmed(variant, nil, upstream, own, []change{lacking})
}

// ofContainer holds an object or an array to the closest of some of the user's.
func (s *search) ofContainer(alt *shape.Alt, upstream, own *shape.Shape, candidates []*shape.Alt) []refusal {
	changes := map[*shape.Alt][]change{}
	for _, candidate := range candidates {
		changes[candidate] = s.inside(alt, candidate)
	}
	closest := best(candidates, func(candidate *shape.Alt) int { return -len(changes[candidate]) })[0]
	return s.confirmed(alt, closest, upstream, own, changes[closest])
}

// byCause makes one refusal, with a count, of those that one edit would mend. The one with the
// shortest path is kept, so that the choice does not depend on the order of upstream's variants.
func byCause(found []refusal) []refusal {
	type cause struct {
		at           finding.Place
		kind         refusalKind
		item         string
		name         string
		isUnenforced bool
	}
	var merged []refusal
	positions := map[cause]int{}
	for _, r := range found {
		r.count = max(r.count, 1)
		key := cause{at: r.at, kind: r.kind, item: r.item, name: lastKey(r.path), isUnenforced: r.isUnenforced}
		i, isKnown := positions[key]
		if !isKnown {
			positions[key] = len(merged)
			merged = append(merged, r)
			continue
		}
		count := min(merged[i].count+r.count, maxCount)
		if comparePaths(r.path, merged[i].path) < 0 {
			merged[i] = r
		}
		merged[i].count = count
	}
	return merged
}

// maxCount ends a count that would double at each level of a type whose parts are shared.
const maxCount = 9999

func comparePaths(a, b eventmap.Path) int {
	if len(a) != len(b) {
		return len(a) - len(b)
	}
	return slices.Compare(a.Names(), b.Names())
}

// lastKey is the name of the last field on a path, or "" if there is none.
func lastKey(path eventmap.Path) string {
	for _, step := range slices.Backward(path) {
		if step.Key != eventmap.Each {
			return step.Name()
		}
	}
	return ""
}
