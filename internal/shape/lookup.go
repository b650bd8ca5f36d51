package shape

import (
	"strconv"

	"evidence/eventmap"
	"evidence/internal/finding"
)

// Child is what one step of a path leads to. An array's element counts as required.
func (a *Alt) Child(name string) (Field, bool) {
	if a.Type == Object {
		f, ok := a.Field(name)
		return f, ok && name != eventmap.Each
	}
	if a.Type != Array || !IsElement(name) {
		return Field{}, false
	}
	f := Field{Name: name, Shape: a.Items, Required: true, At: a.At}
	if slot := a.Slots[name]; slot != nil {
		f.Shape = slot
	} else if a.Items == nil {
		f.Shape = Plain(Any, a.At)
	}
	return f, true
}

// withChild is a copy in which one step leads to f.
func (a *Alt) withChild(f Field) *Alt {
	if a.Type == Object {
		return a.With(f)
	}
	c := a.Copy()
	c.Slots = map[string]*Shape{f.Name: f.Shape}
	for name, slot := range a.Slots {
		if name != f.Name {
			c.Slots[name] = slot
		}
	}
	return c
}

// IsElement reports whether a step could address an array's element.
func IsElement(name string) bool {
	i, err := strconv.Atoi(name)
	return name == eventmap.Each || err == nil && i >= 0 && i <= eventmap.MaxIndex && name == strconv.Itoa(i)
}

// Step is what a shape says of one step of a path, over all its variants.
type Step struct {
	Element  bool // it addresses an array
	Required bool // every variant has it
	Optional bool // a variant that declares it does not require it
	Nullable bool
	At       Place
}

// Found is the result of following a path.
type Found struct {
	Path  eventmap.Path
	Steps []Step // one for each leading step that some variant declares
	Shape *Shape // what the last declared step leads to

	Lacking      *Alt // a variant on the way that does not declare its step
	LackingDepth int
	Fault        *finding.Finding // something broken on the way
}

// Lookup follows a path through every variant of s.
func Lookup(s *Shape, path eventmap.Path) Found {
	found := Found{Path: path, Shape: s}
	for depth := range path {
		step := Step{Required: true}
		var next []*Shape
		for _, a := range found.Shape.Alts() {
			f, ok := a.Child(path[depth].Name())
			switch {
			case a.Type == Null:
			case ok && len(f.Shape.Alts()) > 0:
				if next = append(next, f.Shape); len(next) == 1 {
					step.At, step.Element = f.At, a.Type == Array
				}
				step.Required, step.Optional = step.Required && f.Required, step.Optional || !f.Required
			default:
				step.Required = false
				if found.Fault == nil {
					found.Fault = a.Fault
				}
				if found.Lacking == nil {
					found.Lacking, found.LackingDepth = a, depth
				}
			}
		}
		if len(next) == 0 {
			return found
		}
		if step.Element && depth > 0 {
			step.At = found.Steps[depth-1].At
		}
		found.Shape = Union(next...)
		step.Nullable = found.Shape.Nullable()
		found.Steps = append(found.Steps, step)
	}
	if found.Fault == nil {
		found.Fault = found.Shape.Fault()
	}
	return found
}

// Declared reports whether some variant declares the whole path.
func (f Found) Declared() bool { return len(f.Steps) == len(f.Path) }

// At is the place of the last step that is declared.
func (f Found) At() Place {
	if len(f.Steps) > 0 {
		return f.Steps[len(f.Steps)-1].At
	}
	return f.Shape.At()
}

// RequiredFrom is the length of the shortest prefix of the path whose presence
// means that the whole path is there. It is 0 for a path that always is.
func (f Found) RequiredFrom() int {
	for i := len(f.Steps) - 1; i >= 0; i-- {
		if s := f.Steps[i]; !s.Required || s.Nullable && i < len(f.Steps)-1 {
			return i + 1
		}
	}
	return 0
}

// Wire is the path as a map stores it. Where the shape is silent, digits are an index.
func (f Found) Wire() eventmap.Path {
	path := make(eventmap.Path, len(f.Path))
	for i, name := range f.Path.Names() {
		path[i].Key = name
		if name != eventmap.Each && IsElement(name) && (i >= len(f.Steps) || f.Steps[i].Element) {
			index, _ := strconv.Atoi(name)
			path[i] = eventmap.Step{Index: index}
		}
	}
	return path
}
