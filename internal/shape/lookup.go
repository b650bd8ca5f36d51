package shape

import (
	"cmp"
	"slices"

	"evidence/eventmap"
	"evidence/internal/finding"
)

// StepInfo is what a shape says of one step of a path, over all its variants.
type StepInfo struct {
	Element  bool  // it addresses an array's element
	Required bool  // every variant requires it
	Optional bool  // some variant declares it without requiring it
	Nullable bool  // its value may be null
	At       Place // where the first variant that has it declares it
}

// LookupResult is the result of following a path with [Lookup].
type LookupResult struct {
	Path  eventmap.Path
	Steps []StepInfo // one for each leading step that some variant declares
	Shape *Shape     // what the last declared step leads to, or the root if there is none

	// Lacking is the first variant on the way that does not declare its step, or
	// nil if all do. LackingDepth is the index of that step in Path.
	Lacking      *Alt
	LackingDepth int

	// Fault is the finding of something broken on the way, or nil.
	Fault *finding.Finding
}

// Lookup follows a path through every variant of s at once, for as long as some
// variant declares the next step. For example, in
//
//	{item: {name: string} | {id: integer}} | {item?: {name: null}}
//
// the path item.name is declared, and leads to string | null. Neither step is
// required, and {id: integer} is the variant that lacks one. The path item.size
// stops after one step, and the result's Shape is then the three objects that item
// may be.
func Lookup(s *Shape, path eventmap.Path) LookupResult {
	found := LookupResult{Path: path, Shape: s}
	for !found.Declared() {
		wentDown := found.descend()
		if !wentDown {
			return found
		}
	}
	if found.Fault == nil {
		found.Fault = found.Shape.Fault()
	}
	return found
}

// descend takes the next step of the path. It reports false if no variant
// declares that step.
func (f *LookupResult) descend() bool {
	depth := len(f.Steps)
	name := f.Path[depth].Name()

	step := StepInfo{Required: true}
	var children []*Shape
	for _, alt := range f.Shape.Alts() {
		if alt.Type == Null {
			continue // the step before has recorded it as Nullable
		}
		child, ok := alt.Child(name)
		// A field that can have no value is as good as undeclared.
		if !ok || child.Shape.Empty() {
			step.Required = false
			f.noteLacking(alt, depth)
			continue
		}
		if len(children) == 0 {
			step.At = child.At
			step.Element = alt.Type == Array
		}
		if !child.Required {
			step.Required = false
			step.Optional = true
		}
		children = append(children, child.Shape)
	}
	if len(children) == 0 {
		return false
	}

	// An element has no line of its own, so point at the field that holds the array.
	if step.Element && depth > 0 {
		step.At = f.Steps[depth-1].At
	}
	f.Shape = Union(children...)
	step.Nullable = f.Shape.Nullable()
	f.Steps = append(f.Steps, step)
	return true
}

func (f *LookupResult) noteLacking(alt *Alt, depth int) {
	f.Fault = cmp.Or(f.Fault, alt.Fault)
	if f.Lacking == nil {
		f.Lacking = alt
		f.LackingDepth = depth
	}
}

// Declared reports whether some variant declares the whole path.
func (f LookupResult) Declared() bool { return len(f.Steps) == len(f.Path) }

// At is the place of the last step that is declared, or of the root if none is.
func (f LookupResult) At() Place {
	if len(f.Steps) > 0 {
		return f.Steps[len(f.Steps)-1].At
	}
	return f.Shape.At()
}

// RequiredFrom is the length of the shortest prefix of the path whose presence
// means that the whole path is there. For usage.tokens it is
//
//	0 in {usage: {tokens: integer}}, where the path is always there
//	1 in {usage?: {tokens: integer}} and in {usage: {tokens: integer} | null}
//	2 in {usage: {tokens?: integer}}
func (f LookupResult) RequiredFrom() int {
	last := len(f.Steps) - 1
	for i, step := range slices.Backward(f.Steps) {
		// A null at the end is a value that is there. One on the way cuts the path off.
		mayCutOff := step.Nullable && i < last
		if !step.Required || mayCutOff {
			return i + 1
		}
	}
	return 0
}

// MapPath is the path as a map stores it. A definition writes an index and a key
// alike, as in choices.0, and only the shape can tell which is meant. Where the
// shape is silent, digits are an index.
func (f LookupResult) MapPath() eventmap.Path {
	wire := make(eventmap.Path, len(f.Path))
	for i, step := range f.Path {
		name := step.Name()
		declaredAsKey := i < len(f.Steps) && !f.Steps[i].Element
		if index, ok := parseIndex(name); ok && !declaredAsKey {
			wire[i] = eventmap.Step{Index: index}
		} else {
			wire[i] = eventmap.Step{Key: name}
		}
	}
	return wire
}
