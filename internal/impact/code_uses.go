package impact

import (
	"cmp"
	"slices"

	"evidence/eventmap"
	"evidence/internal/code"
	"evidence/internal/finding"
	"evidence/internal/mapgen"
	"evidence/internal/shape"
)

// This file is for the changes that bring about no fault in the user's types, and matter all the same.
// One struct may stand for many variants, so a field that one of them loses is still declared by
// another. And a string is no fault beside an enum, though the program may write a value that is gone.

// codeUses finds the user's fields by the declarations of upstream's that they are held to.
type codeUses struct {
	byValue map[shape.Identity][]*code.Field // at the old revision
	byPlace map[shape.Place][]*code.Field    // likewise, by the line that declares them
	writers map[shape.Place][]*code.Writer   // likewise, by the line of each variant

	// These are at the new revision.
	heldTo map[heldField]bool
	absent map[absentField]bool
}

type heldField struct {
	at    finding.Place
	value shape.Identity
}

type absentField struct {
	at   finding.Place
	wire string
}

func newCodeUses(before, after *code.Result) *codeUses {
	u := &codeUses{
		byValue: map[shape.Identity][]*code.Field{},
		byPlace: map[shape.Place][]*code.Field{},
		writers: map[shape.Place][]*code.Writer{},
		heldTo:  map[heldField]bool{},
		absent:  map[absentField]bool{},
	}
	for i, field := range before.Fields {
		for _, declared := range field.Declared {
			value := known(declared.Shape).Identity()
			u.byValue[value] = append(u.byValue[value], &before.Fields[i])
			u.byPlace[declared.At] = append(u.byPlace[declared.At], &before.Fields[i])
		}
	}
	for i, writer := range before.Writers {
		for _, variant := range writer.Variants {
			u.writers[variant.At] = append(u.writers[variant.At], &before.Writers[i])
		}
	}

	for _, field := range after.Fields {
		for _, declared := range field.Declared {
			u.heldTo[heldField{at: field.At, value: known(declared.Shape).Identity()}] = true
		}
	}
	for _, fault := range after.Faults {
		if fault.Rule == finding.FieldAbsent {
			u.absent[absentField{at: fault.At, wire: fault.Wire}] = true
		}
	}
	return u
}

// concern is what a change means for one line of the user's.
type concern struct {
	at       finding.Place
	path     eventmap.Path // of the user's field, which a shared schema may have under another than the change's
	severity finding.Severity
	hint     string
}

const (
	hintLost   = "the type has this field, and may be used there"
	hintUnsent = "the type may be used for this, and does not always write the field"
	hintWider  = "the type allows more than upstream now does, so see what the program puts there"
)

// inCode points a change at the user's line that it touches, if there is one, and rates it by that.
func (s *surface) inCode(reported candidate, c change, side *mapgen.Side) candidate {
	if s.oldCode == nil {
		return reported
	}
	if s.uses == nil {
		s.uses = newCodeUses(s.oldCode, s.newCode)
	}
	concerns := s.uses.concernsOf(c, side)
	if concerns == nil {
		return reported
	}

	byGravity := func(a, b concern) int { return finding.CompareSeverities(a.severity, b.severity) }
	gravest := slices.MinFunc(concerns, byGravity)
	reported = s.report(c, side, gravest.at, gravest.severity)
	reported.Hint = cmp.Or(reported.Hint, gravest.hint)
	if !shape.HasPrefix(c.path, gravest.path) {
		reported.Message += "; the type meets this in " + gravest.path.String()
	}
	return reported
}

func (u *codeUses) concernsOf(c change, side *mapgen.Side) []concern {
	var concerns []concern
	if c.concernsField() {
		concerns = u.ofField(c, side)
	} else {
		concerns = u.ofValue(c, side)
	}
	if c.kind == newlyRequired && side.Writes {
		concerns = append(concerns, u.ofRequired(c, side)...)
	}
	if side.Writes && c.breaks(true) {
		concerns = append(concerns, u.ofOpaque(c, side)...)
	}
	return concerns
}

// ofField is for a change to a field itself, and not to its value. One that the type has must not go.
func (u *codeUses) ofField(c change, side *mapgen.Side) []concern {
	isChanged := func(declared code.Declared) bool {
		isItsName := len(c.path) > 0 && declared.Name == c.path[len(c.path)-1].Name()
		return isItsName && isSameVariant(declared.Holder, c.holder)
	}

	var concerns []concern
	for _, field := range u.byPlace[c.was] {
		if field.Side.Request != side.Request || !slices.ContainsFunc(field.Declared, isChanged) {
			continue
		}
		isReported := u.absent[absentField{at: field.At, wire: field.Path.String()}]
		if c.kind == fieldRemoved && !isReported {
			return []concern{{at: field.At, path: field.Path, severity: finding.Error, hint: hintLost}}
		}
		concerns = append(concerns, concern{at: field.At, severity: finding.Note})
	}
	return concerns
}

// isSameVariant reports whether two objects of one revision are the same, though one may have
// its tag narrowed, or the parameters of a request among its fields.
func isSameVariant(a, b *shape.Alt) bool {
	if a == b {
		return true
	}
	if b == nil || a.At != b.At {
		return false
	}
	isSameField := func(x, y shape.Field) bool {
		isTag := a.TagValues(x.Name) != nil
		return x.Name == y.Name && (x.Shape == y.Shape || isTag)
	}
	hasSameFields := slices.EqualFunc(bodyFields(a), bodyFields(b), isSameField)
	return hasSameFields && !shape.Judge{}.Disjoint(shape.Of(a), shape.Of(b))
}

func bodyFields(object *shape.Alt) []shape.Field {
	isParameter := func(field shape.Field) bool { return shape.IsParameter(field.Name) }
	return slices.DeleteFunc(slices.Clone(object.Fields), isParameter)
}

// ofRequired is for a field that one variant now requires. An object that stands for several need
// not be used for that one, so this is a warning.
func (u *codeUses) ofRequired(c change, side *mapgen.Side) []concern {
	if c.holder == nil {
		return nil
	}
	isChanged := func(variant *shape.Alt) bool { return isSameVariant(variant, c.holder) }
	for _, writer := range u.writers[c.holder.At] {
		field, _ := writer.Object.Field(c.path[len(c.path)-1].Name())
		if writer.Side.Request == side.Request && !field.Required && slices.ContainsFunc(writer.Variants, isChanged) {
			return []concern{{at: writer.At, severity: finding.Warning, hint: hintUnsent}}
		}
	}
	return nil
}

// ofValue is for a change to the value of one of the user's fields, or to its elements.
func (u *codeUses) ofValue(c change, side *mapgen.Side) []concern {
	var concerns []concern
	isArray := func(parent *comparison) bool { return len(altsOfType(parent.before, shape.Array)) > 0 }
	for compared, depth := range c.in.andParents(isArray) {
		for _, field := range u.fieldsAt(compared, side) {
			own := field.Own
			for range depth {
				own = elementsOf(altsOfType(own, shape.Array), eventmap.Each)
			}
			weighed := weigh(c, own, side)
			weighed.at = field.At
			weighed.path = field.Path
			concerns = append(concerns, weighed)
		}
	}
	return concerns
}

// ofOpaque is for a change inside a value that the user's type says nothing of, as any does.
func (u *codeUses) ofOpaque(c change, side *mapgen.Side) []concern {
	for compared := range c.in.andParents(func(*comparison) bool { return true }) {
		for _, field := range u.fieldsAt(compared, side) {
			if isOpaque(field.Own, maxOpaqueDepth) {
				return []concern{{at: field.At, path: field.Path, severity: finding.Warning, hint: hintWider}}
			}
		}
	}
	return nil
}

// isOpaque reports whether a type leaves its value to the program. So does a list or a map of such values.
func isOpaque(own *shape.Shape, depth int) bool {
	return own.HasAny() || depth > 0 && slices.ContainsFunc(own.Alts(), func(alt *shape.Alt) bool {
		if alt.Type == shape.Array {
			return alt.Slots == nil && isOpaque(alt.Items, depth-1)
		}
		return len(alt.Fields) == 0 && alt.Extra != nil && isOpaque(alt.Extra, depth-1)
	})
}

// maxOpaqueDepth is enough for a list of maps, and ends the look at a list that holds itself.
const maxOpaqueDepth = 3

// fieldsAt lists the user's fields whose value is the one that is compared, at both revisions.
func (u *codeUses) fieldsAt(compared *comparison, side *mapgen.Side) []*code.Field {
	return slices.DeleteFunc(slices.Clone(u.byValue[compared.before.Identity()]), func(field *code.Field) bool {
		isStillHeld := u.heldTo[heldField{at: field.At, value: compared.after.Identity()}]
		return field.Side.Request != side.Request || !isStillHeld
	})
}

// weigh rates a change to a value, given what the user's type has there.
func weigh(c change, own *shape.Shape, side *mapgen.Side) concern {
	judge := judgeFor(side, nil)
	before, after := c.in.before, c.in.after
	changesType := c.after != nil

	switch {
	case side.Writes && c.name == variantRemoved:
		if c.breaks(true) && !judge.Disjoint(own, shape.Of(c.holder)) {
			return concern{severity: finding.Warning, hint: hintWider}
		}
	case side.Writes:
		if c.breaks(true) && !judge.Fits(shape.Intersection(own, before), after).Holds() {
			return concern{severity: finding.Warning, hint: hintWider}
		}
	case changesType && after.TypeName() == string(shape.Null):
		return concern{severity: finding.Error, hint: "the type has this field, which will now be empty"}
	case changesType && len(own.Objects()) > 0 && after.HasAny():
		return concern{severity: finding.Warning, hint: "the type has fields for it, which upstream no longer declares"}
	case c.kind == loosened && c.fit != nil && c.fit.Verdict == shape.No:
		if judge.Validate(own, c.fit.Example).Verdict() == shape.No {
			return concern{severity: finding.Warning, hint: "the type refuses that too"}
		}
	}
	return concern{severity: finding.Note}
}
