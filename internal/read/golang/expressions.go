package golang

import (
	"go/ast"
	"go/constant"
	"go/token"
	"slices"

	"evidence/internal/doc"
	"evidence/internal/shape"
)

// evaluator works out what is known of the values in a method, at one call of json.Marshal or json.Unmarshal.
type evaluator struct {
	*codeReader
	body      *body
	call      *ast.CallExpr
	variables map[*local]value
}

// argumentOf is the value that a call hands to encoding/json, which is its last argument.
func (c *codeReader) argumentOf(b *body, call *ast.CallExpr) value {
	e := evaluator{codeReader: c, body: b, call: call, variables: map[*local]value{}}
	return e.valueOf(call.Args[len(call.Args)-1])
}

func (e evaluator) at(node ast.Node) shape.Place { return e.body.scope.file.at(node) }

// valueOf works out an expression. For one that is not understood, the value has no type.
func (e evaluator) valueOf(expr ast.Expr) value {
	if e.depth >= doc.MaxDepth {
		return value{}
	}
	e.depth++
	defer func() { e.depth-- }()

	if v := e.constantOf(e.body.scope, expr, nil); v.constant != nil {
		v.at = e.at(expr)
		return v
	}
	switch node := ast.Unparen(expr).(type) {
	case *ast.Ident:
		return e.variable(e.body.lookup(node))
	case *ast.UnaryExpr:
		if node.Op == token.AND {
			return addressOf(e.valueOf(node.X))
		}
	case *ast.StarExpr:
		if v := e.valueOf(node.X); e.kindOf(v) == kindPointer {
			return v.pointee(e.underlying(v.typ).elem)
		}
	case *ast.SelectorExpr:
		v := e.valueOf(node.X)
		if f, ok := e.fieldNamed(v.typ, node.Sel.Name); ok {
			return value{typ: f.typ, isChanged: v.field(f).isChanged}
		}
	case *ast.CompositeLit:
		return e.literal(node)
	case *ast.CallExpr:
		return e.result(node)
	}
	return value{}
}

func addressOf(v value) value {
	if v.typ == nil {
		return value{}
	}
	return value{typ: &goType{kind: kindPointer, at: v.typ.at, elem: v.typ}, isSet: true, inner: &v}
}

// fieldNamed finds a field that a struct declares itself. The type may be a pointer to the struct.
func (e evaluator) fieldNamed(t *goType, name string) (structField, bool) {
	if t == nil {
		return structField{}, false
	}
	fields := e.allFieldsOf(e.underlying(t.withoutPointer()))
	i := slices.IndexFunc(fields, func(f structField) bool { return f.name == name })
	if i < 0 {
		return structField{}, false
	}
	return fields[i], true
}

// result works out a conversion, or a call of new or make.
func (e evaluator) result(call *ast.CallExpr) value {
	if len(call.Args) == 0 {
		return value{}
	}
	isNew := e.body.isPredeclared(call.Fun, "new")
	isMake := e.body.isPredeclared(call.Fun, "make")
	typeExpr := call.Fun
	if isNew || isMake {
		typeExpr = call.Args[0]
	}

	t := e.typeOf(e.body.scope, typeExpr)
	switch {
	case e.underlying(t.withoutPointer()).kind == kindUnknown:
		return value{}
	case isNew:
		return addressOf(value{typ: t, at: e.at(call), isZero: true})
	case isMake:
		return e.mapOf(t, &ast.CompositeLit{Lbrace: call.Pos()})
	}
	return e.converted(call.Args[0], t)
}

// converted works out an expression that is converted to a type, or is put where that type is wanted.
func (e evaluator) converted(expr ast.Expr, t *goType) value {
	result := value{typ: t, at: e.at(expr)}
	if e.body.isPredeclared(expr, "nil") {
		result.isZero = true
		return result
	}

	v := e.valueOf(expr)
	target := e.underlying(t)
	from := e.kindOf(v)
	switch {
	case v.typ == nil:
		result.isChanged = true
	case target.kind == kindInterface && from != kindInterface:
		result.isSet = true
		result.inner = &v
	case v.constant != nil && target.kind == kindBasic:
		result.constant = e.convertedConstant(v, t).constant
		known, ok := result.asJSON(target)
		result.isZero = ok && known == zeroes[target.jsonType()]
		result.isSet = ok && !result.isZero
	case from == target.kind && from != kindBasic:
		result = v
		result.typ = t
		if from == kindPointer && v.inner != nil {
			inner := *v.inner
			inner.typ = target.elem
			result.inner = &inner
		}
	}
	return result
}

// literal works out a composite literal.
func (e evaluator) literal(node *ast.CompositeLit) value {
	if node.Type == nil {
		return value{}
	}
	t := e.typeOf(e.body.scope, node.Type)
	underlying := e.underlying(t)
	if underlying.kind != kindStruct {
		return e.mapOf(t, node)
	}

	v := value{typ: t, at: e.at(node), fields: map[string]value{}}
	declared := e.allFieldsOf(underlying)
	for i, element := range node.Elts {
		name := ""
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			name = baseName(pair.Key)
			element = pair.Value
		} else if i < len(declared) {
			name = declared[i].name
		}
		f, ok := e.fieldNamed(t, name)
		if !ok {
			return value{}
		}
		v.fields[name] = e.converted(element, f.typ)
	}
	return v
}

// mapOf works out the literal of a map with strings for keys. Of any other, it gives only that it is not nil.
func (e evaluator) mapOf(t *goType, node *ast.CompositeLit) value {
	v := value{typ: t, at: e.at(node), isSet: true}
	underlying := e.underlying(t)
	if underlying.kind != kindMap || !e.underlying(underlying.key).isString() {
		return v
	}

	v.object = &mapLiteral{}
	for _, element := range node.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			v.object = e.withEntry(v, pair.Key, pair.Value, true)
		}
	}
	return v
}

// withEntry is the literal of a map with one more key.
func (e evaluator) withEntry(m value, key, expr ast.Expr, isThere bool) *mapLiteral {
	object := *m.object
	name := e.constantOf(e.body.scope, key, nil).constant
	if name == nil || name.Kind() != constant.String {
		object.hasOtherKeys = true
		return &object
	}

	object.entries = append(slices.Clip(object.entries), entry{
		key:     constant.StringVal(name),
		value:   e.converted(expr, e.underlying(m.typ).elem),
		isThere: isThere,
		at:      e.at(key),
	})
	return &object
}
