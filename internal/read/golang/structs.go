package golang

import (
	"cmp"
	"go/ast"
	"go/token"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"evidence/internal/doc"
	"evidence/internal/read/source"
	"evidence/internal/shape"
)

// structField is a field as it is declared.
type structField struct {
	name     string
	key      string // from its tag; "" if that gives none
	options  []string
	typ      *typ
	at       shape.Place
	embedded bool
	skipped  bool // its tag is "-"
}

// fieldsOf lists the exported and the embedded fields of a struct. Other types have none.
func (r *reader) fieldsOf(t *typ) []structField {
	if t.kind != kindStruct || t.fields != nil {
		return t.fields
	}
	t.fields = []structField{}
	for _, n := range t.node.(*ast.StructType).Fields.List {
		f := structField{typ: r.typeOf(t.scope, n.Type), at: t.scope.file.at(n)}
		if n.Tag != nil {
			text, _ := strconv.Unquote(n.Tag.Value)
			tag := reflect.StructTag(text).Get("json")
			parts := strings.Split(tag, ",")
			if f.options, f.skipped = parts[1:], tag == "-"; !strings.ContainsFunc(parts[0], barredFromKey) {
				f.key = parts[0]
			}
		}
		if n.Names == nil {
			f.name, f.embedded = baseName(n.Type), true
			t.fields = append(t.fields, f)
		}
		for _, name := range n.Names {
			if f.name, f.at = name.Name, t.scope.file.at(name); name.IsExported() {
				t.fields = append(t.fields, f)
			}
		}
	}
	return t.fields
}

// barredFromKey reports whether a character makes encoding/json ignore a tag's name.
func barredFromKey(c rune) bool {
	if c > unicode.MaxASCII {
		return !unicode.IsLetter(c) && !unicode.IsDigit(c)
	}
	return unicode.IsControl(c) || strings.ContainsRune("\"'`\\", c)
}

// embedding is a struct whose fields are written as those of the outermost one.
type embedding struct {
	typ      *typ
	order    []int // the position of each field on the way to it
	optional bool  // its fields may be left out, as when a pointer on the way is nil
	twice    bool  // it is embedded more than once at its depth
}

// candidate is a field that is written unless another takes its key.
type candidate struct {
	structField
	from  embedding
	order []int
}

// object is the shape of the struct t, which is declared as named. It goes
// through embedded structs a depth at a time, since a shallower key hides deeper ones.
func (r *reader) object(t, named *typ) *shape.Shape {
	a := &shape.Alt{Type: shape.Object, Name: named.name, At: named.at}
	var written []candidate
	settled, met := map[string]bool{}, map[*typ]bool{t: true}
	for level, depth := []embedding{{typ: t}}, 0; level != nil; depth++ {
		if depth > doc.MaxDepth {
			return shape.Broken(*source.TooDeep(level[0].typ.at))
		}
		var next []embedding
		rivals := map[string][]candidate{}
		contested := a.Open // the fields of an unknown embedded type may cancel those from here down
		for _, e := range level {
			e.optional = e.optional || contested
			for i, f := range r.fieldsOf(e.typ) {
				c := candidate{f, e, append(slices.Clip(e.order), i)}
				inner := f.typ
				if f.embedded {
					if inner = r.underlying(f.typ.target()); inner.kind == kindUnknown && inner.shape.Fault() != nil {
						return inner.shape
					}
				}
				flattened := f.embedded && f.key == ""
				switch {
				case f.skipped:
				case inner.kind == kindUnknown && (flattened || !token.IsExported(f.name)):
					a.Open, a.Why = true, "it embeds "+f.name+": "+inner.shape.Alts()[0].Why
				case inner.kind == kindStruct && flattened:
					if !met[inner] {
						met[inner] = true
						next = append(next, embedding{typ: inner, order: c.order, optional: e.optional || f.typ.kind == kindPointer})
					} else if j := slices.IndexFunc(next, func(x embedding) bool { return x.typ == inner }); j >= 0 {
						next[j].twice = true
					}
				case inner.kind == kindStruct || token.IsExported(f.name):
					key := cmp.Or(f.key, f.name)
					rivals[key] = append(rivals[key], c)
				}
			}
		}
		for key, all := range rivals {
			if c, ok := dominant(all); ok && !settled[key] {
				written = append(written, c)
			}
			settled[key] = true
		}
		level = next
	}
	slices.SortFunc(written, func(x, y candidate) int { return slices.Compare(x.order, y.order) })
	for _, c := range written {
		a.Fields = append(a.Fields, r.field(c))
	}
	return shape.Of(a)
}

// dominant picks among the fields that have one key at one depth. A tagged one
// beats the others, and a tie means that none is written.
func dominant(all []candidate) (candidate, bool) {
	if tagged := slices.DeleteFunc(slices.Clone(all), func(c candidate) bool { return c.key == "" }); len(tagged) > 0 {
		all = tagged
	}
	return all[0], len(all) == 1 && !all[0].from.twice
}

func (r *reader) field(c candidate) shape.Field {
	omitted := slices.Contains(c.options, "omitzero") || slices.Contains(c.options, "omitempty") && canBeEmpty(r.underlying(c.typ))
	build := func() *shape.Shape {
		quoted := slices.Contains(c.options, "string") && r.underlying(c.typ.target()).kind == kindBasic && r.marshalerOf(c.typ.target()) == nil
		switch {
		case quoted && c.typ.kind == kindPointer && !omitted:
			return shape.Union(shape.Plain(shape.String, c.at), shape.Plain(shape.Null, c.at))
		case quoted:
			return shape.Plain(shape.String, c.at)
		case omitted:
			return r.present(c.typ)
		}
		return r.shape(c.typ)
	}
	return shape.Field{Name: cmp.Or(c.key, c.name), Shape: shape.Ref("", c.at, build), Required: !omitted && !c.from.optional, At: c.at}
}

// canBeEmpty reports whether omitempty may leave out a value of an underlying type.
func canBeEmpty(t *typ) bool {
	if t.kind == kindArray {
		length, literal := t.node.(*ast.ArrayType).Len.(*ast.BasicLit)
		return !literal || strings.Trim(length.Value, "0xXoObB_") == ""
	}
	return t.kind != kindStruct
}
