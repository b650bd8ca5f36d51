package shape

import (
	"encoding/json"
	"math/big"

	"evidence/eventmap"
)

func (a *Alt) isAlwaysWhole() bool {
	hasWholeStep := a.Limits.MultipleOf != "" && isMultiple(a.Limits.MultipleOf, "1") == Yes
	return a.Type == Integer || a.Type == Number && hasWholeStep
}

// limitsInTheWay names a limit that some value of an alternative may be past, or is "" if there is none.
func (p *prover) limitsInTheWay(from *Alt, to Limits) string {
	own := from.Limits
	switch from.Type {
	case Integer, Number:
		return numberLimitsInTheWay(from, to)

	case String:
		if to.Format != own.Format && p.holdsTo(to.Format) {
			return "it must have the format " + to.Format
		}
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
	if a.Limits.UniqueItems && a.Slots == nil {
		return min(most, countValues(a.Items))
	}
	return most
}

// countValues is at least the number of values that a shape allows. It is [maxCount] if those are not few.
func countValues(s *Shape) int {
	count := 0
	for _, alt := range casesOf(s, false) {
		values, isFinite := alt.everyValue()
		if !isFinite {
			return maxCount
		}
		count += len(values)
	}
	return count
}

// keyCounts is the least and the greatest number of keys that an object may have.
func (p *prover) keyCounts(object *Alt) (least, most int) {
	possible := 0
	for _, field := range object.Fields {
		if p.Requires(field) {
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
