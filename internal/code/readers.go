package code

import (
	"fmt"
	"slices"

	"evidence/internal/shape"
)

// readers is the types that a definition lists for a side that is read.
type readers struct {
	roots    []root
	unions   unions
	combined map[string]*shape.Shape // by the positions of their members
}

func newReaders(roots []root, known unions) *readers {
	return &readers{roots: roots, unions: known, combined: map[string]*shape.Shape{}}
}

// of is the union of the types that may be given a message of one of upstream's variants.
//
// A type that requires nothing, as a Go struct does, accepts nearly any message. Listed beside
// the type that is meant for one, it would hide all that that type refuses. So it counts only
// where no other type shares more fields with the variant.
func (r *readers) of(variant *shape.Alt) *shape.Shape {
	if len(r.roots) == 1 {
		return r.roots[0].Shape
	}
	shared := make([]int, len(r.roots))
	for i, one := range r.roots {
		shared[i] = mostShared(one.Shape.Objects(), variant)
	}

	var members []*shape.Shape
	var key string
	most := slices.Max(shared)
	for i, one := range r.roots {
		if shared[i] == most || requiresSomething(one.Shape) {
			members = append(members, one.Shape)
			key += fmt.Sprint(i, " ")
		}
	}
	if r.combined[key] == nil {
		r.combined[key] = shape.Union(members...)
	}
	return r.combined[key]
}

// enforce reports whether a decoder checks the types that are meant for a variant, whose tag has the given key.
func (r *readers) enforce(variant *shape.Alt, key string) bool {
	tag, _ := variant.Field(key)
	tags := constantsOf(tag)
	meant := best(r.roots, func(one root) int {
		objects := r.unions.of(one.Shape)
		if tags != nil {
			return mostShared(objects.selectedBy(key, tags[0]), variant)
		}
		return mostShared(objects.objects, variant)
	})
	return all(meant, func(one root) bool { return one.Enforced })
}

// mostShared is the most fields that one of some objects shares with a variant.
func mostShared(objects []*shape.Alt, variant *shape.Alt) int {
	most := 0
	for _, object := range objects {
		most = max(most, overlap(object, variant))
	}
	return most
}

func requiresSomething(s *shape.Shape) bool {
	return all(s.Objects(), func(object *shape.Alt) bool {
		return slices.ContainsFunc(object.Fields, func(field shape.Field) bool { return field.Required })
	})
}
