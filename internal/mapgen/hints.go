package mapgen

import (
	"fmt"
	"slices"

	"evidence/eventmap"
	"evidence/internal/doc"
	"evidence/internal/finding/phrase"
	"evidence/internal/finding/suggest"
	"evidence/internal/shape"
)

// hintDepth is how far below a root a hint looks for a name.
const hintDepth = 5

// elsewhere finds the shallowest other path that ends in the same name.
func elsewhere(s *shape.Shape, path eventmap.Path) (other eventmap.Path, at shape.Place) {
	name := path[len(path)-1].Name()
	shape.Walk(s, func(p eventmap.Path, f shape.Field) bool {
		if other == nil && f.Name == name && !shape.IsElement(name) && !shape.SamePath(p, path) {
			other, at = p, f.At
		}
		// Among many variants some will have any common name, which would point nowhere useful.
		return other == nil && len(p) < hintDepth && len(f.Shape.Objects()) <= 3
	})
	return other, at
}

// absentHint says what to do about an undeclared path, with the line to look at.
func absentHint(s *shape.Shape, found shape.Found) (string, shape.Place) {
	depth := len(found.Steps)
	var names []string
	for _, a := range found.Shape.Alts() {
		for _, f := range a.Children() {
			if len(f.Shape.Alts()) > 0 {
				names = append(names, f.Name)
			}
		}
	}
	slices.Sort(names)
	names = slices.Compact(names)
	try := func(name string) (string, shape.Place, bool) {
		path := slices.Clone(found.Path)
		path[depth] = eventmap.Keys(name)[0]
		near := shape.Lookup(s, path)
		return suggest.DidYouMean([]string{path.String()}), near.At(), near.Declared()
	}
	near := suggest.Nearest(found.Path[depth].Name(), names, 3)
	if near != nil && suggest.Distance(near[0], found.Path[depth].Name()) <= 1 {
		if hint, at, ok := try(near[0]); ok {
			return hint, at
		}
	}
	if other, at := elsewhere(s, found.Path); other != nil {
		return suggest.DidYouMean([]string{other.String()}), at
	}
	const cite = "if upstream has it all the same, add an exception with a witness"
	for _, name := range near {
		if hint, at, ok := try(name); ok {
			return hint + " Or, " + cite, at
		}
	}
	if i := slices.IndexFunc(found.Shape.Alts(), func(a *shape.Alt) bool { return a.Why != "" }); i >= 0 {
		return "this part is not fully known (" + found.Shape.Alts()[i].Why + "); " + cite, found.At()
	}
	if len(names) == 0 {
		return "upstream declares no fields there; " + cite, found.At()
	}
	return "declared there: " + phrase.List(names, 10) + "; " + cite, found.At()
}

// partialHint proposes the test that would leave only variants that declare a path.
func partialHint(s *shape.Shape, found shape.Found) string {
	prefix := found.Path[:found.LackingDepth]
	var tests []string
	for _, e := range shape.Events(shape.Lookup(s, prefix).Shape) {
		if e.Tags != nil && shape.Lookup(e.Shape, found.Path[len(prefix):]).Declared() {
			tag := e.Tags[len(e.Tags)-1]
			tests = append(tests, slices.Concat(prefix, tag.Path).String()+": "+doc.Spell(tag.Value))
		}
	}
	if tests == nil {
		return "add to when: " + found.Path.String() + ": {present: true}"
	}
	return "add one of these to when: " + phrase.List(tests, 12)
}

// valueHint says what may stand in place of a constant that is not allowed.
func valueHint(s *shape.Shape, v any) (string, shape.Place) {
	values, _ := s.Constants()
	names := make([]string, len(values))
	for i, x := range values {
		names[i] = doc.Spell(x.V)
	}
	if near := suggest.Nearest(doc.Spell(v), names, 1); near != nil {
		return suggest.DidYouMean(near), values[slices.Index(names, near[0])].At
	}
	if len(names) > 0 {
		return "upstream has " + phrase.List(names, 12), shape.Place{}
	}
	for _, a := range s.Alts() {
		if breach := a.Breach(v); breach != "" {
			return "it " + breach, a.At
		}
	}
	return fmt.Sprintf("the field is %s, and this is %s", s.TypeName(), eventmap.TypeOf(v)), shape.Place{}
}
