package shape

import "slices"

// Branch is a declaration of a field that holds only for the objects on one side of a condition.
type Branch struct {
	Condition *Shape
	IfMet     bool // it holds for the objects that fit the condition, and not for those that do not
	Shape     *Shape
}

// InBranches is the field as one that only some branches declare. All that is known of it, without
// an object to test, is that it may be there. So a map gives its type as unknown.
func (f Field) InBranches(branches []Branch) Field {
	var shapes []*Shape
	for _, branch := range branches {
		shapes = append(shapes, branch.Shape)
	}
	f.Tentative = true
	f.Branches = branches
	f.Shape = Of(&Alt{Type: Unknown, At: f.At, Why: "it depends on an if", StandsFor: Union(shapes...)})
	return f
}

// withoutDeadBranches is an object without the declarations whose condition it is sure not to meet.
// If purr is declared only for a kind of "cat", then {kind: "dog", purr?} becomes {kind: "dog"}.
func (a *Alt) withoutDeadBranches() *Alt {
	if !slices.ContainsFunc(a.Fields, func(field Field) bool { return field.Branches != nil }) {
		return a
	}
	object := a.Copy()
	object.Implied = false
	self := Of(object)
	isDead := func(branch Branch) bool {
		if branch.IfMet {
			return Judge{}.Disjoint(self, branch.Condition)
		}
		return newProver(Judge{}).compare(self, branch.Condition) == nil
	}

	settled := a.Copy()
	settled.Fields = nil
	for _, field := range a.Fields {
		live := slices.DeleteFunc(slices.Clone(field.Branches), isDead)
		switch {
		case len(live) == len(field.Branches), len(live) > 0 && field.Shape.TypeName() != string(Unknown):
			settled.Fields = append(settled.Fields, field)
		case len(live) > 0:
			settled.Fields = append(settled.Fields, field.InBranches(live))
		}
	}
	return settled
}
