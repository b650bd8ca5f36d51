package shape

import (
	"encoding/json"
	"iter"
	"math/big"
	"slices"
	"strconv"

	"evidence/eventmap"
)

// proveAlt shows that every value of a source fits one alternative.
func (p *prover) proveAlt(from source, to *Alt) []obstacle {
	// Samples near the limits of either side are the likeliest to tell them apart.
	blockedBy := func(why string) []obstacle {
		return []obstacle{{at: to.At, why: why, vary: func(value any) iter.Seq[any] { return p.probes(from.Alt, to, value) }}}
	}

	takesType := to.Takes(from.Type) || to.Type == Integer && from.isAlwaysWhole()
	hasSameDoubt := p.Revisions && from.Type == to.Type && from.Open == to.Open && from.Why == to.Why
	switch {
	case to.allowsEverything():
		return nil
	case to.StandsFor != nil:
		return p.prove(from, to.StandsFor)
	case to.Type == Unknown && hasSameDoubt:
		return nil
	case to.Type == Unknown, to.Open && !hasSameDoubt:
		return blockedBy(to.Why)
	case from.Type == Unknown:
		return []obstacle{{at: from.At, why: from.Why}}
	case !takesType && !to.Implied:
		return blockedBy("it may be " + string(from.Type) + ", and must be " + string(to.Type))
	case to.Values != nil:
		return blockedBy("it must be one of a few constants")
	}

	var obstacles []obstacle
	for _, excluded := range to.Except {
		if !p.rulesOut(from, excluded) {
			obstacles = append(obstacles, obstacle{at: to.At, why: "a constant is ruled out", vary: proposing(excluded)})
		}
	}
	if why := p.limitsInTheWay(from.Alt, to.Limits); why != "" {
		obstacles = append(obstacles, blockedBy(why)...)
	}

	switch {
	case from.Type == Object && to.Type == Object:
		return append(obstacles, p.proveObject(from.Alt, to)...)
	case from.Type == Array && to.Type == Array:
		return append(obstacles, p.proveArray(from.Alt, to)...)
	}
	return obstacles
}

func (a *Alt) isAlwaysWhole() bool {
	return a.Type == Integer || a.Type == Number && a.Limits.MultipleOf != "" && isMultiple(a.Limits.MultipleOf, "1") == Yes
}

// limitsInTheWay names a limit that some value of an alternative may be past, or is "" if there is none.
func (p *prover) limitsInTheWay(from *Alt, to Limits) string {
	own := from.Limits
	switch from.Type {
	case Integer, Number:
		return numberLimitsInTheWay(from, to)

	case String:
		if to.Pattern != own.Pattern && !matchesEveryText(to.Pattern) {
			return "it must match the pattern " + to.Pattern
		}
		return sizesInTheWay(countOf(own.MinLength, 0), countOf(own.MaxLength, maxCount), to.MinLength, to.MaxLength)

	case Array:
		if to.UniqueItems && !own.UniqueItems && from.mostItems() > 1 {
			return "its items must differ"
		}
		return sizesInTheWay(countOf(own.MinItems, 0), from.mostItems(), to.MinItems, to.MaxItems)

	case Object:
		least, most := p.keyCounts(from)
		return sizesInTheWay(least, most, to.MinKeys, to.MaxKeys)
	}
	return ""
}

func sizesInTheWay(least, most int, mustLeast, mustMost json.Number) string {
	switch {
	case least < countOf(mustLeast, 0):
		return "its size must be at least " + string(mustLeast)
	case most > countOf(mustMost, maxCount):
		return "its size must be at most " + string(mustMost)
	}
	return ""
}

func numberLimitsInTheWay(from *Alt, to Limits) string {
	own := from.Limits
	if from.isAlwaysWhole() {
		own = own.forIntegers()
	}

	step := own.MultipleOf
	stepDivides := step != "" && isMultiple(step, to.MultipleOf) == Yes
	oneDivides := from.isAlwaysWhole() && isMultiple("1", to.MultipleOf) == Yes
	switch {
	case !keepsBound(own.Min, own.AboveMin, to.Min, to.AboveMin, LowerBound):
		return "it has a minimum of " + string(to.Min)
	case !keepsBound(own.Max, own.BelowMax, to.Max, to.BelowMax, UpperBound):
		return "it has a maximum of " + string(to.Max)
	case to.MultipleOf != "" && !stepDivides && !oneDivides:
		return "it must be a multiple of " + string(to.MultipleOf)
	}
	return ""
}

// keepsBound reports whether every number within one bound is within another, in the same direction.
func keepsBound(own json.Number, ownExclusive bool, other json.Number, otherExclusive bool, direction int) bool {
	if other == "" || Tighter(own, other, direction) {
		return true
	}
	isEqual := own != "" && eventmap.CompareNumbers(own, other) == 0
	return isEqual && (ownExclusive || !otherExclusive)
}

// forIntegers moves the bounds to the nearest integers that they allow. So "below 10" becomes "at most 9".
func (l Limits) forIntegers() Limits {
	if bound, ok := rational(l.Min); ok {
		l.Min = json.Number(nextMultiple(bound, big.NewRat(1, 1), l.AboveMin).RatString())
		l.AboveMin = false
	}
	if bound, ok := rational(l.Max); ok {
		l.Max = json.Number(nextMultiple(bound, big.NewRat(-1, 1), l.BelowMax).RatString())
		l.BelowMax = false
	}
	return l
}

// nextMultiple is the first multiple of a step that is at or past a bound, in the direction of
// the step's sign. With exclusive, it is past the bound.
func nextMultiple(bound, step *big.Rat, exclusive bool) *big.Rat {
	steps := new(big.Rat).Quo(bound, step)
	whole := new(big.Int).Div(steps.Num(), steps.Denom()) // this rounds down
	if exclusive || !steps.IsInt() {
		whole.Add(whole, big.NewInt(1))
	}
	return steps.Mul(steps.SetInt(whole), step)
}

// mostItems is the greatest length that an array may have.
func (a *Alt) mostItems() int {
	most := countOf(a.Limits.MaxItems, maxCount)
	for i := range a.tupleLength() + 1 {
		if a.elementAt(i).admits().possible == 0 {
			return min(most, i)
		}
	}
	return most
}

// keyCounts is the least and the greatest number of keys that an object may have.
func (p *prover) keyCounts(object *Alt) (least, most int) {
	possible := 0
	for _, field := range object.Fields {
		if p.requires(field) {
			least++
		}
		if object.ValueOf(field.Name).admits().possible != 0 {
			possible++
		}
	}
	most = countOf(object.Limits.MaxKeys, maxCount)
	if p.hasOnlyFields(object) {
		most = min(most, possible)
	}
	return max(least, countOf(object.Limits.MinKeys, 0)), most
}

func (p *prover) hasOnlyFields(object *Alt) bool {
	return object.Patterns == nil && p.otherValues(object).admits().possible == 0
}

// otherValues is what the first shape's object may hold under a key that it does not name.
func (p *prover) otherValues(object *Alt) *Shape {
	others := object.otherValues()
	if p.Described && others == nil && len(object.Fields) > 0 {
		return Of()
	}
	return others
}

// valueOf is [Alt.ValueOf] for an object of the first shape.
func (p *prover) valueOf(object *Alt, key string) *Shape {
	field, isField := object.Field(key)
	switch {
	case p.Described && p.neverHas(field):
		return Of()
	case isField || object.describesKey(key):
		return object.ValueOf(key)
	}
	return p.otherValues(object)
}

// below compares the shapes of a key or an element, and returns the obstacle there if
// there is one. The function put gives a copy of the parent with a value in that place.
func (p *prover) below(name string, a, b *Shape, put func(parent, child any) any) []obstacle {
	gap := p.compare(a, b)
	if gap == nil {
		return nil
	}
	found := gap.failures[0].obstacles[0]
	found.path = slices.Concat(eventmap.Keys(name), found.path)
	found.vary = func(parent any) iter.Seq[any] {
		return func(yield func(any) bool) {
			for _, child := range gap.examples() {
				if !yield(put(parent, child)) {
					return
				}
			}
		}
	}
	return []obstacle{found}
}

func (p *prover) proveObject(from, to *Alt) []obstacle {
	var obstacles []obstacle
	for _, field := range to.Fields {
		if own, _ := from.Field(field.Name); p.requires(field) && !p.requires(own) {
			obstacles = append(obstacles, obstacle{
				path: eventmap.Keys(field.Name),
				at:   field.At,
				why:  "it is required",
				vary: func(object any) iter.Seq[any] { return only(withoutKey(object, field.Name)) },
			})
		}
	}

	for _, name := range fieldNames(from, to) {
		put := func(object, value any) any { return withKey(object, name, value) }
		obstacles = append(obstacles, p.below(name, p.valueOf(from, name), to.ValueOf(name), put)...)
	}
	return append(obstacles, p.proveOtherKeys(from, to)...)
}

// fieldNames lists the names of the fields of two objects, each once.
func fieldNames(a, b *Alt) []string {
	var names []string
	for _, field := range a.Fields {
		names = append(names, field.Name)
	}
	for _, field := range b.Fields {
		if _, shared := a.Field(field.Name); !shared {
			names = append(names, field.Name)
		}
	}
	return names
}

// AnyKey is the step of a path that stands for the keys which an object does not declare.
const AnyKey = "{key}"

// proveOtherKeys compares what two objects say of the keys that are a field of neither. Whether
// two patterns overlap is not worked out, so a key of one is taken to match any other.
func (p *prover) proveOtherKeys(from, to *Alt) []obstacle {
	var obstacles []obstacle
	compare := func(a, b *Shape, patterns ...string) {
		put := func(object, value any) any { return withKey(object, freshKey(object, patterns, from, to), value) }
		obstacles = append(obstacles, p.below(AnyKey, a, b, put)...)
	}

	compare(p.otherValues(from), to.otherValues())
	for _, own := range from.Patterns {
		if to.patternLike(own) == nil {
			compare(own.Shape, to.otherValues(), own.Pattern)
		}
	}
	for _, wanted := range to.Patterns {
		if own := from.patternLike(wanted); own != nil {
			compare(own.Shape, wanted.Shape, wanted.Pattern)
			continue
		}
		compare(p.otherValues(from), wanted.Shape, wanted.Pattern)
		for _, own := range from.Patterns {
			compare(own.Shape, wanted.Shape, wanted.Pattern, own.Pattern)
		}
	}
	return obstacles
}

func (a *Alt) patternLike(other KeyPattern) *KeyPattern {
	i := slices.IndexFunc(a.Patterns, func(own KeyPattern) bool { return own.Pattern == other.Pattern })
	if i < 0 {
		return nil
	}
	return &a.Patterns[i]
}

// freshKey makes up a key that an object does not have, and that is no field of the given alternatives.
// It is likely to match the patterns.
func freshKey(object any, patterns []string, alts ...*Alt) string {
	key := ""
	for _, pattern := range patterns {
		key += textMatching(pattern)
	}
	if key == "" {
		key = "other"
	}

	present, _ := object.(map[string]any)
	isField := func(alt *Alt) bool {
		_, ok := alt.Field(key)
		return ok
	}
	for {
		if _, taken := present[key]; !taken && !slices.ContainsFunc(alts, isField) {
			return key
		}
		key += "x"
	}
}

func (p *prover) proveArray(from, to *Alt) []obstacle {
	// The index past both tuples stands for all the rest.
	rest := max(from.tupleLength(), to.tupleLength())

	var obstacles []obstacle
	for i := range min(rest+1, from.mostItems()) {
		name := strconv.Itoa(i)
		if i == rest {
			name = eventmap.Each
		}
		put := func(array, element any) any {
			list := p.sampler().ofLength(from, array, i+1)
			list[i] = element
			return list
		}
		obstacles = append(obstacles, p.below(name, from.elementAt(i), to.elementAt(i), put)...)
	}
	return obstacles
}

// withKey is a copy of an object, with a value under a key.
func withKey(object any, key string, value any) map[string]any {
	clone := withoutKey(object, key)
	clone[key] = value
	return clone
}

func withoutKey(object any, key string) map[string]any {
	clone := copyOf(object)
	delete(clone, key)
	return clone
}
