package golang

import (
	"cmp"
	"go/ast"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"evidence/internal/shape"
)

// structField is a field as it is declared.
type structField struct {
	name       string // for an embedded field, the name of its type
	typ        *goType
	tag        jsonTag
	at         shape.Place
	embedded   bool
	deprecated bool
	comment    *ast.CommentGroup // the one above it, or nil
}

// key is the field's key in JSON.
func (f structField) key() string {
	return cmp.Or(f.tag.name, f.name)
}

// jsonTag is a field's tag, such as `json:"id,omitempty"`.
type jsonTag struct {
	name    string // empty if the tag gives none that encoding/json accepts
	options []string
	skip    bool // the tag is "-"
}

func (t jsonTag) has(option string) bool {
	return slices.Contains(t.options, option)
}

// parseTag reads the tag of a field. The literal is nil if the field has none.
func parseTag(literal *ast.BasicLit) jsonTag {
	if literal == nil {
		return jsonTag{}
	}
	text, _ := strconv.Unquote(literal.Value) // the parser has checked the literal
	value := reflect.StructTag(text).Get("json")
	parts := strings.Split(value, ",")

	tag := jsonTag{options: parts[1:], skip: value == "-"}
	if !strings.ContainsFunc(parts[0], invalidInTagName) {
		tag.name = parts[0]
	}
	return tag
}

// invalidInTagName reports whether a character makes encoding/json ignore a tag's name.
func invalidInTagName(c rune) bool {
	if c > unicode.MaxASCII {
		return !unicode.IsLetter(c) && !unicode.IsDigit(c)
	}
	return unicode.IsControl(c) || strings.ContainsRune("\"'`\\", c)
}

var deprecationNotice = regexp.MustCompile(`(?m)^\s*Deprecated:`)

// isDeprecated reports whether the comment above a field or beside it has a line that starts with "Deprecated:".
func isDeprecated(field *ast.Field) bool {
	return deprecationNotice.MatchString(field.Doc.Text() + field.Comment.Text())
}

// fieldsOf lists the exported and the embedded fields of a struct. Other types have none.
func (r *reader) fieldsOf(t *goType) []structField {
	if t.kind != kindStruct || t.fields != nil {
		return t.fields
	}

	t.fields = []structField{} // not nil, so that a struct with none is read only once
	for _, node := range t.node.(*ast.StructType).Fields.List {
		field := structField{
			typ:        r.typeOf(t.scope, node.Type),
			tag:        parseTag(node.Tag),
			deprecated: isDeprecated(node),
			comment:    node.Doc,
		}
		if node.Names == nil {
			field.name = baseName(node.Type)
			field.at = t.scope.file.at(node)
			field.embedded = true
			t.fields = append(t.fields, field)
			t.allFields = append(t.allFields, field)
			continue
		}
		for _, name := range node.Names {
			field.name = name.Name
			field.at = t.scope.file.at(name)
			t.allFields = append(t.allFields, field)
			if name.IsExported() {
				t.fields = append(t.fields, field)
			}
		}
	}
	return t.fields
}

// allFieldsOf lists every field of a struct, in order.
func (r *reader) allFieldsOf(t *goType) []structField {
	r.fieldsOf(t)
	return t.allFields
}

// jsonField is the key of an object that a struct's field is written as.
//
// A nil pointer, slice or map is written as null, unless the field is left out
// when it is empty. So the same *int is one of two things:
//
//	A *int                       A: integer | null
//	A *int `json:",omitempty"`   A?: integer
func (r *reader) jsonField(f structField) shape.Field {
	omittable := r.isOmittable(f)
	build := func() *shape.Shape {
		if r.isQuoted(f) {
			text := shape.Plain(shape.String, f.at)
			if f.typ.kind == kindPointer && !omittable {
				return orNull(text, f.at)
			}
			return text
		}
		if omittable {
			return r.nonNilShape(f.typ)
		}
		return r.shapeOf(f.typ)
	}
	return shape.Field{
		Name:       f.key(),
		Shape:      shape.Ref("", f.at, build),
		Required:   !omittable,
		Deprecated: f.deprecated,
		At:         f.at,

		Description: f.comment.Text(),
	}
}

// isQuoted reports whether the option string puts a field's value inside a
// string, as in "42". It has that effect only on a basic type or a pointer to one.
func (r *reader) isQuoted(f structField) bool {
	value := f.typ.withoutPointer()
	return f.tag.has("string") && r.underlying(value).kind == kindBasic && !r.hasMarshaler(value)
}

// isOmittable reports whether a field's tag leaves it out for some values.
func (r *reader) isOmittable(f structField) bool {
	if f.tag.has("omitzero") {
		return true
	}
	return f.tag.has("omitempty") && canBeEmpty(r.underlying(f.typ))
}

// canBeEmpty reports whether omitempty may leave out a value of an underlying
// type. A struct is never empty, and an array only if its length is zero.
func canBeEmpty(t *goType) bool {
	if t.kind != kindArray {
		return t.kind != kindStruct
	}
	length, ok := t.node.(*ast.ArrayType).Len.(*ast.BasicLit)
	if !ok {
		return true // the length is a constant or an expression, which may be zero
	}
	const zeroInAnyBase = "0xXoObB_"
	return strings.Trim(length.Value, zeroInAnyBase) == ""
}
