package typescript

import (
	"bytes"
	"slices"
	"strings"

	"evidence/internal/read/source"
	"evidence/internal/read/syntax"
)

// Two habits of generated SDKs decide what their types mean on the wire.

// isDataClass reports whether a declaration is a class with fields and at most some getters, which
// JSON does not see. One with methods or private fields may be anything as JSON.
func isDataClass(class *syntax.Node) bool {
	if !isClass(class) {
		return false
	}
	hasData := class.Find("class_heritage").Find("extends_clause") != nil
	for _, n := range class.Get("body").Parts() {
		modifier := n.Find("accessibility_modifier").Str()
		isHidden := modifier == "private" || modifier == "protected" || n.Get("name").Is("private_property_identifier")
		switch {
		case hasToken(n, "static"), hasToken(n, "get"):
		case isHidden, n.Get("name").Str() == "toJSON":
			return false
		case n.Is("public_field_definition"), n.Is("index_signature"):
			hasData = true
		case n.Get("name").Str() == "constructor":
			hasData = hasData || n.Is("method_definition")
		default:
			return false
		}
	}
	return hasData
}

// generatorMarks are in the files that Smithy's generator writes.
var generatorMarks = []string{"smithy-typescript", `from "@smithy/`, `from "@aws-sdk/smithy-client"`}

// publicTag is in the comment of each member that it writes.
const publicTag = "@public"

// requiresWithUndefined reports whether an interface's body is written as Smithy's generator does:
//
//	name: string | undefined     required on the wire, though a caller may pass what might be undefined
//	note?: string | undefined    optional
//
// Elsewhere the first is optional too, since JSON leaves undefined out. So this takes both a mark of
// that generator, and that no member is required in the plain way.
func requiresWithUndefined(body *syntax.Node, file *source.File) bool {
	isMarked := false
	for _, n := range body.Parts() {
		if !hasToken(n, "?") && !strings.HasSuffix(n.Get("type").Str(), "| undefined") {
			return false
		}
		isMarked = isMarked || strings.Contains(n.Doc, publicTag)
	}
	const headSize = 2 << 10
	head := file.Data[:min(len(file.Data), headSize)]
	isInHead := func(mark string) bool { return bytes.Contains(head, []byte(mark)) }
	return isMarked || slices.ContainsFunc(generatorMarks, isInHead)
}

// requireMembers makes those members of an object required that such a body declares with no question mark.
func (r *reader) requireMembers(object *variant, body *syntax.Node, e *env) {
	for _, n := range body.Parts() {
		name, _ := r.propertyName(n.Get("name"), e) // one that is not known is no member
		if m, ok := object.member(name); ok && !hasToken(n, "?") {
			m.setPresence(required)
			object.setMember(m)
		}
	}
}
