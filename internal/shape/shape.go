// Package shape is the one model of wire data. Readers build shapes, and
// nothing after them knows a file format.
//
// A [Shape] is a set of JSON values, written as an expression of unions,
// intersections and references. [Shape.Alts] works that expression out into a
// flat list of alternatives, each an [Alt] of one type. It goes one level deep:
// the fields of an alternative are shapes again, and stay untouched until
// someone asks. So a large or recursive schema costs only what is looked at.
// Because they remember what was worked out, shapes are not safe for
// concurrent use.
//
// The alternatives say what is declared where. They may allow more than the shape
// does, since a list cannot express "exactly one of these", or "not that". So a
// verdict on values comes from the [Judge], which follows the expression itself.
// It answers three questions, and no other package has a version of its own:
//
//	Does this value fit this shape?     [Judge.Validate]   validate*.go
//	Does every value of A fit B?        [Judge.Fits]       fits*.go
//	Which values fit this shape?        [Sampler.Samples]  sample*.go
//
// They share admission.go, for the types that a shape admits, index.go, for the members of a
// union that a value may fit, cases.go, which takes a shape apart, and same.go, which tells whether
// two are written alike. writes.go and typefilter.go put a claim's questions to the judge.
//
// The other files fall into four groups:
//
//   - The model. shape.go, constraint.go and conditional.go build shapes. alt.go describes one
//     alternative, with limits.go, pattern.go and formats.go. route.go describes an HTTP
//     operation, and parameters.go joins the parts of its request.
//   - Working a shape out. resolve.go follows unions and references. intersect.go
//     with merge.go and summary.go combines the members of an intersection.
//   - Questions about its alternatives. facts.go asks for its types, constant.go
//     whether it allows a constant, lookup.go what is at a path, walk.go what is
//     below it, and events.go with tags.go and payload.go which events it holds. narrow.go,
//     mount.go, envelope.go and variant.go each derive a new shape from it.
//   - Plain data. path.go compares paths, and values.go reads and edits JSON values.
//
// The examples in this package write shapes much as TypeScript does. So
// {type: "text", id?: string} | null is either null or an object that requires
// the key type and may have the key id.
package shape

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"sync/atomic"

	"evidence/internal/finding"
)

// Place is where upstream declares something.
type Place = finding.Place

// Shape is a set of JSON values. A nil *Shape says nothing, and so allows every
// value.
type Shape struct {
	id      uint64 // unique, and higher for a newer shape
	kind    kind
	members []*Shape // of a union or an intersection; for a loaded reference, what it refers to

	exclusive  bool        // it is a union of which a value must fit just one member
	constraint *Constraint // of kindConstraint
	outline    *Shape      // of kindOutlined: the shape that gives it its alternatives

	// Only a reference has these. An exclusive union has a place too.
	name string
	at   Place
	load func() *Shape // nil once it has been called

	// intersections holds the results of [Intersection] in which this shape is the newest
	// member. Keeping them here, and not in one table, frees them with the shape.
	intersections map[string]*Shape

	// These are filled in when the shape is first asked about.
	state        state
	alts         []*Alt
	aliasOf      *Shape // the shape whose alternatives this reference shares
	cachedFacts  *facts
	cachedTypes  *admission
	cachedTarget *Shape
	cachedIndex  *unionIndex
	cachedParts  []*Shape // see [Shape.conjuncts]
}

// kind is how a shape is put together.
type kind uint8

const (
	kindAlts kind = iota // its alternatives are given outright
	kindUnion
	kindIntersection
	kindRef
	kindConstraint // a demand that no list of alternatives can express
	kindOutlined   // it means its one member, and has the alternatives of its outline
)

// state is how far a shape's alternatives have been worked out.
type state uint8

const (
	unresolved state = iota
	resolving        // a call of Alts is under way, so to meet the shape again is to have found a cycle
	resolved
)

var lastID atomic.Uint64

// Of is the shape with the given alternatives. With none, no value fits it.
func Of(alts ...*Alt) *Shape {
	return &Shape{id: lastID.Add(1), kind: kindAlts, state: resolved, alts: alts}
}

// Plain is every value of a type.
func Plain(t Type, at Place) *Shape {
	return Of(&Alt{Type: t, At: at})
}

// ArrayOf is an array of items.
func ArrayOf(items *Shape, at Place) *Shape {
	return Of(&Alt{Type: Array, Items: items, At: at})
}

// Enum is the shape of the given constants.
func Enum(values ...Value) *Shape {
	alts := make([]*Alt, len(values))
	for i, value := range values {
		alts[i] = constantAlt(value)
	}
	return Of(simplify(alts)...)
}

// constantAlt is the alternative that allows one value. A constant object
// becomes a closed object with constant fields, so that a path can lead into it.
func constantAlt(value Value) *Alt {
	alt := &Alt{Type: typeOf(value.V), At: value.At}
	switch v := value.V.(type) {
	case nil:
		// The type null has only this value, so there is nothing to list.
	case map[string]any:
		alt.Closed = true
		alt.Literal = true
		for _, key := range slices.Sorted(maps.Keys(v)) {
			alt.Fields = append(alt.Fields, Field{
				Name:     key,
				Shape:    Enum(Value{V: v[key], At: value.At}),
				Required: true,
				At:       value.At,
			})
		}
	default:
		alt.Values = []Value{value}
	}
	return alt
}

// Unresolved is what a reader gives for something that it cannot work out. A claim
// about its inside needs a witness.
func Unresolved(at Place, why string) *Shape {
	return Of(&Alt{Type: Unknown, At: at, Why: why})
}

// Broken is what a reader gives for something that is faulty, such as a
// reference to a file that is not pinned. The finding is reported for each claim
// that needs this shape, and the rest of the file stays usable.
func Broken(fault finding.Finding) *Shape {
	return Of(&Alt{Type: Unknown, At: fault.Upstream, Why: fault.Message, Fault: &fault})
}

// Ref is a shape that is loaded when it is first needed, which is how a
// declaration can refer to itself. A name, if given, is that of the declaration.
func Ref(name string, at Place, load func() *Shape) *Shape {
	return &Shape{id: lastID.Add(1), kind: kindRef, name: name, at: at, load: load}
}

// Union is the values that fit any member.
func Union(members ...*Shape) *Shape {
	if len(members) == 1 {
		return members[0]
	}
	return &Shape{id: lastID.Add(1), kind: kindUnion, members: members}
}

// OneOf is the values that fit exactly one member. Its alternatives are those of
// the [Union].
func OneOf(at Place, members ...*Shape) *Shape {
	union := Union(members...)
	if len(members) > 1 {
		union.exclusive = true
		union.at = at
	}
	return union
}

// Outlined is the same values as exact, with the alternatives of outline. A reader
// uses it to show fields that a [Constraint] would hide. The outline should allow
// every value that exact does.
func Outlined(outline, exact *Shape) *Shape {
	if outline == nil {
		return exact
	}
	return &Shape{id: lastID.Add(1), kind: kindOutlined, outline: outline, members: []*Shape{exact}}
}

// Intersection is the values that fit every member. Nil members say nothing and are left
// out, so the result is nil if there are no others.
//
// The same members always give the same *Shape. Recursive shapes depend on that.
// Given A = {next: A} and B = {next: B}, the field next of Intersection(A, B) is
// Intersection(A, B) again. If that were a new shape each time, a walk would never end.
func Intersection(members ...*Shape) *Shape {
	members = distinctMembers(members)
	switch len(members) {
	case 0:
		return nil
	case 1:
		return members[0]
	}

	newest := slices.MaxFunc(members, func(a, b *Shape) int { return cmp.Compare(a.id, b.id) })
	key := intersectionKey(members)
	if known, ok := newest.intersections[key]; ok {
		return known
	}

	intersection := &Shape{id: lastID.Add(1), kind: kindIntersection, members: members}
	if newest.intersections == nil {
		newest.intersections = map[string]*Shape{}
	}
	newest.intersections[key] = intersection
	return intersection
}

// distinctMembers spreads nested intersections and drops nils and repeats, so
// that Intersection(Intersection(A, B), A) has the members A and B.
func distinctMembers(members []*Shape) []*Shape {
	var distinct []*Shape
	seen := map[*Shape]bool{}
	for _, member := range members {
		if member == nil {
			continue
		}
		parts := []*Shape{member}
		if member.kind == kindIntersection {
			parts = member.members
		}
		for _, part := range parts {
			if !seen[part] {
				seen[part] = true
				distinct = append(distinct, part)
			}
		}
	}
	return distinct
}

// intersectionKey spells out the members' ids, in their order.
func intersectionKey(members []*Shape) string {
	const shortestBase = 36
	var key []byte
	for _, member := range members {
		key = strconv.AppendUint(key, member.id, shortestBase)
		key = append(key, ' ')
	}
	return string(key)
}
