package shape

import (
	"slices"
	"strconv"

	"evidence/eventmap"
)

// MissingField is a required field that no write covers.
type MissingField struct {
	Path eventmap.Path
	At   Place
}

// ChooseVariant picks the variant of s that a set of writes is meant for. A message must
// be valid under a single variant, so it is not enough that each write is declared
// by some variant.
//
// At each level it takes the variant with the fewest mismatches, then the one with
// the fewest required fields missing, then the first. It returns that part of s,
// and the missing fields. For example, given
//
//	{type: "text", text: string} | {type: "image", url: string, size: integer}
//
// and writes of type = "image" and of url, it returns the second variant, with
// size missing. Writes of text and of url fit neither. One variant is chosen all the
// same, and the caller then finds the other write undeclared in it.
//
// If s is the shape of a request, its read-only fields are not required.
func ChooseVariant(s *Shape, writes []Write, request bool) (*Shape, []MissingField) {
	f := fitter{Judge: Judge{Request: request}, results: map[fitKey]candidate{}}
	best := f.fit(s, nil, writes)
	return best.shape, best.missing
}

// rankVariants orders some alternatives by how well a partial value suits them, as
// [ChooseVariant] does. What the value still lacks does not count, and a nil in it
// stands for a value that is still to be made.
func (j Judge) rankVariants(alts []*Alt, partial any) []*Alt {
	writes := writesOf(partial, nil)
	mismatches := map[*Alt]int{}
	f := fitter{Judge: j, results: map[fitKey]candidate{}}
	for _, alt := range alts {
		mismatches[alt] = f.choose(Of(alt), nil, writes).mismatches
	}
	return slices.SortedStableFunc(slices.Values(alts), func(a, b *Alt) int { return mismatches[a] - mismatches[b] })
}

// wrongConstantCost is what a constant that is refused adds to a candidate's
// mismatches. An undeclared write adds one. A wrong tag counts for more, since it
// is the surer sign that another variant is meant.
const wrongConstantCost = 2

// candidate is one choice of variants, and how well the writes suit it.
type candidate struct {
	shape      *Shape
	mismatches int
	missing    []MissingField
}

func (c candidate) betterThan(other candidate) bool {
	if c.mismatches != other.mismatches {
		return c.mismatches < other.mismatches
	}
	return len(c.missing) < len(other.missing)
}

// fitter is one call of [ChooseVariant].
type fitter struct {
	Judge

	// results keeps the work linear in the length of a path. Recursive variants
	// lead to the same shape many times at each step.
	results map[fitKey]candidate
}

type fitKey struct {
	shape Identity
	path  string
}

// fit returns the best candidate for the value at path, whose shape is s. All the
// writes are at or below that path.
func (f fitter) fit(s *Shape, path eventmap.Path, writes []Write) candidate {
	key := fitKey{shape: s.Identity(), path: path.String()}
	best, known := f.results[key]
	if !known {
		best = f.choose(s, path, writes)
		f.results[key] = best
	}
	return best
}

// choose does the work of [fitter.fit], by trying each variant of s in turn.
func (f fitter) choose(s *Shape, path eventmap.Path, writes []Write) candidate {
	var children grouping[string, Write]
	for _, write := range writes {
		switch {
		case len(write.Path) > len(path):
			children.add(write.Path[len(path)].Name(), write)
		case write.writesEmptyObject():
			// It has no children, but still needs the object's required fields.
		default:
			return fitWholeValue(s, write)
		}
	}

	var best *candidate
	for _, alt := range s.Alts() {
		writtenAsArray := alt.Type == Array && len(children.keys) > 0
		if alt.Type != Object && !writtenAsArray {
			continue
		}
		next := f.fitVariant(alt, path, children)
		if best == nil || next.betterThan(*best) {
			best = &next
		}
	}
	if best == nil {
		return candidate{shape: s, mismatches: len(children.keys)}
	}
	return *best
}

// fitWholeValue is the candidate for a value that one write gives whole. What is
// inside it is the caller's data, so nothing there counts as missing.
func fitWholeValue(s *Shape, write Write) candidate {
	if write.Constant {
		if support, _ := s.SupportFor(write.Value); support == Refused {
			return candidate{shape: s, mismatches: wrongConstantCost}
		}
	}
	return candidate{shape: s}
}

// fitVariant is the candidate in which the value at path is the given object or
// array. The writes are grouped by the child that they go into.
func (f fitter) fitVariant(alt *Alt, path eventmap.Path, children grouping[string, Write]) candidate {
	var result candidate
	chosen := alt
	for name, writes := range children.all() {
		index, _ := strconv.Atoi(name) // a step that is no index needs just one element
		if alt.Type == Array && alt.EndsBefore(index) {
			// With no value possible there, a later lookup finds the element undeclared.
			chosen = chosen.withChild(Field{Name: name, Shape: Of()})
			result.mismatches += len(writes)
			continue
		}
		child, ok := alt.Child(name)
		if !ok {
			result.mismatches += len(writes)
			continue
		}

		isConstant := func(write Write) bool { return write.Constant }
		if child.Inherited != nil && !slices.ContainsFunc(writes, isConstant) {
			child.Shape = child.Inherited
		}

		inner := f.fit(child.Shape, path.Child(name), writes)
		result.mismatches += inner.mismatches
		result.missing = append(result.missing, inner.missing...)
		child.Shape = inner.shape
		chosen = chosen.withChild(child)
	}

	for _, field := range alt.Fields {
		if f.Requires(field) && !children.has(field.Name) {
			result.missing = append(result.missing, MissingField{Path: path.Child(field.Name), At: field.At})
		}
	}
	if alt.Type == Array {
		if index, ok := firstMissingElement(alt, children); ok {
			result.missing = append(result.missing, MissingField{Path: path.Child(index), At: alt.At})
		}
	}

	result.shape = Of(chosen)
	return result
}

// firstMissingElement finds an index that must be written and is not. An array has
// no gaps, so writing element 2 calls for 0 and 1, and so does a minimum length of 2.
func firstMissingElement(array *Alt, children grouping[string, Write]) (string, bool) {
	if children.has(eventmap.Each) {
		return "", false
	}
	needed := int64(countOf(array.Limits.MinItems, 0))
	for _, name := range children.keys {
		index, _ := strconv.ParseInt(name, 10, 0)
		needed = max(needed, index)
	}
	for index := range min(needed, eventmap.MaxIndex) {
		name := strconv.FormatInt(index, 10)
		if !children.has(name) {
			return name, true
		}
	}
	return "", false
}
