package shape

import (
	"iter"
	"slices"
)

// proveUnion shows that every value of a source fits some member of a union, and of a
// oneOf no other. It looks for one member that takes them all. Failing that, it splits the source into cases.
func (p *prover) proveUnion(from source, to *Shape) []obstacle {
	members := membersFor(from.Alt, to)
	if len(members) == 0 {
		return []obstacle{{at: to.At(), why: "no variant takes it"}}
	}

	var obstacles []obstacle
	for i, member := range members {
		blocked := p.prove(from, member)
		if blocked == nil && p.isExclusive(to) {
			// No case would do better, if the whole source fits this member and may fit another.
			return p.proveExclusive(from, member, slices.Delete(members, i, i+1), to.at)
		}
		if blocked == nil {
			return nil
		}
		obstacles = append(obstacles, blocked...)
	}

	if cases := p.split(from, obstacles); cases != nil {
		return p.proveCases(cases, to)
	}
	return obstacles
}

// membersFor lists the members of a union that some value of an alternative may fit.
func membersFor(alt *Alt, union *Shape) []*Shape {
	index := union.index()
	if alt.Type == Object {
		byTag := index.objectIndex()
		tag, _ := alt.Field(byTag.Key)
		if tags := alt.TagValues(byTag.Key); tag.isAlwaysSent() && len(tags) == 1 {
			return index.pick(slices.Concat(byTag.Select(tags[0].V), byTag.Untagged, index.unknown), map[int]bool{})
		}
	}
	return slices.DeleteFunc(slices.Clone(index.members), func(member *Shape) bool {
		return member.admits().possible&typesTakenBy(alt) == 0
	})
}

// proveExclusive shows that no value of a source, which fits one member of a oneOf, fits any of the others.
func (p *prover) proveExclusive(from source, member *Shape, others []*Shape, at Place) []obstacle {
	var obstacles []obstacle
	for _, other := range others {
		if !p.isDisjoint(from.Alt, other, maxDisjointDepth) {
			obstacles = append(obstacles, obstacle{
				at:   at,
				why:  "it may fit several branches of a oneOf",
				vary: p.samplesWithin(from.Alt, member, other),
			})
		}
	}
	return obstacles
}

// maxSplits is how many fields of one source it may be split by.
const maxSplits = 3

// split divides an object into cases, by the first field with an obstacle that can be
// divided: by its constants, or by whether it is there. It returns nil if none can.
//
// So {kind: "a" | "b"} fits neither member of {kind: "a"} | {kind: "b"}, but each of its two cases fits one.
func (p *prover) split(from source, obstacles []obstacle) []source {
	if from.Type != Object || from.splits == maxSplits {
		return nil
	}
	for _, blocked := range obstacles {
		if len(blocked.path) == 0 || blocked.path[0].Name() == AnyKey {
			continue
		}
		fields := p.casesOfField(from.Alt, blocked.path[0].Name())
		if len(fields) < 2 {
			continue
		}

		cases := make([]source, len(fields))
		for i, field := range fields {
			// A case has not been compared with anything yet.
			cases[i] = source{Alt: from.With(field), within: from.within, splits: from.splits + 1}
		}
		return cases
	}
	return nil
}

// casesOfField lists declarations of a key that, between them, allow all that an object does.
func (p *prover) casesOfField(object *Alt, key string) []Field {
	declared, _ := object.Field(key)
	values := p.valueOf(object, key)
	if p.NeverHas(declared) || values.admits().possible == 0 {
		return nil
	}

	var fields []Field
	if !declared.Required {
		fields = append(fields, Field{Name: key, Shape: Of(), At: declared.At})
	}
	for _, one := range p.eachConstant(values) {
		fields = append(fields, Field{Name: key, Shape: one, Required: true, At: declared.At})
	}
	return fields
}

// eachConstant gives a shape for each value of a shape that has few. Any other is divided by its types.
func (p *prover) eachConstant(s *Shape) []*Shape {
	var constants []*Shape
	for _, alt := range casesOf(s, false) {
		values, isFinite := alt.everyValue()
		if !isFinite && s == nil {
			return []*Shape{p.anyValue}
		}
		if !isFinite {
			return eachType(s)
		}
		for _, value := range values {
			if p.Validate(s, value).Verdict() != No {
				constants = append(constants, Enum(Value{V: value, At: alt.At}))
			}
		}
	}
	return constants
}

// eachType gives the values of each type that a shape admits.
func eachType(s *Shape) []*Shape {
	if len(s.Alts()) < 2 {
		return []*Shape{s}
	}
	var parts []*Shape
	for _, t := range jsonTypes {
		if s.admits().possible.has(t) {
			parts = append(parts, Intersection(s, Plain(t, s.At())))
		}
	}
	return parts
}

// proveCases proves each case of a source. An obstacle then proposes values of its own case.
func (p *prover) proveCases(cases []source, to *Shape) []obstacle {
	var obstacles []obstacle
	for _, one := range cases {
		for _, blocked := range p.prove(one, to) {
			obstacles = append(obstacles, blocked.startingFrom(p.samplesWithin(one.Alt)))
		}
	}
	return obstacles
}

// startingFrom is the obstacle with its proposals made from other values than the one that it is given.
func (o obstacle) startingFrom(starts func(any) iter.Seq[any]) obstacle {
	original := o
	o.vary = func(value any) iter.Seq[any] {
		return func(yield func(any) bool) {
			for start := range firstFew(starts(value), maxStarts) {
				for proposed := range original.proposals(start) {
					if !yield(proposed) {
						return
					}
				}
			}
		}
	}
	return o
}
