package script

import (
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/shape"
)

// This file says which of its optional keys the usual value of an object has, and which stay null.

// errorKey names what would make any reply look like a failure.
const errorKey = "error"

// blank gives the value that says nothing, for a field that must not say anything.
func (f *filler) blank(field shape.Field, path eventmap.Path) (value any, mustBeBlank bool) {
	if f.isOthersText(path) {
		return "", true
	}
	if !field.Shape.Nullable() || field.Shape.HasAny() || isAmong(f.echoes, path) {
		return nil, false
	}
	isDeep := len(path)-f.given > 2*maxOptionalDepth
	isUnsure := f.keepsToSure && (f.isError(field) || len(field.Shape.Objects()) > 0)
	maySaySomething := isAmong(f.quiet, path) || isAmong(f.taken, path) || f.isBesideText(field, path)
	return nil, maySaySomething || isDeep || isUnsure
}

func (f *filler) isError(field shape.Field) bool { return field.Name == errorKey && !f.keepsErrors }

// isBesideText reports whether a field is in the object that holds a reply's text, as a refusal or a thought may be.
func (f *filler) isBesideText(field shape.Field, path eventmap.Path) bool {
	last := len(path) - 1
	if last < 1 || len(f.text) != len(path) {
		return false
	}
	isSibling := shape.SamePath(f.text[:last], path[:last]) && !shape.SamePath(f.text, path)
	return isSibling && usualTexts[field.Name] == "" && !field.Shape.Takes(shape.Boolean)
}

// isOthersText reports whether the text of a reply would be read at a path, though the frame is of another kind.
func (f *filler) isOthersText(path eventmap.Path) bool {
	text := f.script.text
	if text == nil || text.binding.When != nil {
		return false
	}
	return isAmong(f.taken, path) && shape.SamePath(textField(text.binding).Path, path)
}

// wants reports whether the usual value has an optional field.
func (f *filler) wants(field shape.Field, path eventmap.Path) bool {
	if isAmong(f.echoes, path) || f.isOthersText(path) {
		return true
	}
	isUnusual := field.Deprecated || field.WriteOnly || field.Tentative || f.isError(field)
	maySaySomething := mayRepeatText(field) || f.isBesideText(field, path) || isAmong(f.quiet, path)
	if isUnusual || maySaySomething || len(path)-f.given > maxOptionalDepth {
		return false
	}

	isNull := func(alt *shape.Alt) bool { return alt.Type == shape.Null }
	alts := slices.DeleteFunc(slices.Clone(field.Shape.KnownAlts()), isNull)
	if len(alts) != 1 || alts[0].Untyped() {
		return false
	}
	only := alts[0]
	switch {
	case leadsTo(f.taken, path):
		return only.Type == shape.Boolean || only.Type == shape.Object && f.holdsOthersText(only, path)
	case only.Type == shape.Object:
		isUnsure := f.keepsToSure && field.Shape.Nullable()
		return len(only.Fields) > 0 && !f.made[only] && !isUnsure
	}
	return len(only.Values) < 2 || !f.keepsToSure
}

// mayRepeatText reports whether a field has a name such as output_text. A client may show it in place of the pieces.
func mayRepeatText(field shape.Field) bool {
	return strings.HasSuffix(field.Name, "_text") && field.Shape.Takes(shape.String)
}

func (f *filler) holdsOthersText(object *shape.Alt, path eventmap.Path) bool {
	isText := func(field shape.Field) bool { return f.isOthersText(path.Child(field.Name)) }
	return slices.ContainsFunc(object.Fields, isText)
}
