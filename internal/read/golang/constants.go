package golang

import (
	"go/ast"
	"go/constant"
	"go/token"
	"slices"

	"evidence/eventmap"
	"evidence/internal/doc"
	"evidence/internal/shape"
)

// maxConstantSize bounds the bits of a number and the bytes of a string, which a few lines could make huge.
const maxConstantSize = 1 << 12

// constDecl is a constant that a package declares.
type constDecl struct {
	file *file
	name string
	at   shape.Place
	typ  ast.Expr // nil if it has the type of its expression
	expr ast.Expr
	iota int
}

// constantsIn lists a group of constants. A line with no expression repeats the last one that has one.
func (f *file) constantsIn(group *ast.GenDecl) []*constDecl {
	var constants []*constDecl
	last := &ast.ValueSpec{}
	for iota, spec := range group.Specs {
		spec := spec.(*ast.ValueSpec)
		if spec.Values != nil {
			last = spec
		}
		for i, name := range spec.Names {
			if name.Name == "_" || i >= len(last.Values) {
				continue
			}
			d := &constDecl{file: f, name: name.Name, at: f.at(name), typ: last.Type, expr: last.Values[i], iota: iota}
			constants = append(constants, d)
		}
	}
	return constants
}

// namedValues lists the constants of a defined type that its package declares, if they are an enum on the wire.
// They are not if the type writes itself in another form, or if they are flags or units, as in 1 << iota.
func (c *codeReader) namedValues(t *goType) []shape.Value {
	if _, hasMethod := t.ownMethod(slices.Concat(marshalMethods, unmarshalMethods)); hasMethod || t.decl == nil {
		return nil
	}

	var named []shape.Value
	for _, f := range c.packageOf(t.decl.file).files {
		for _, d := range f.constants {
			v := c.declaredConstant(d)
			if v.typ != t {
				continue
			}
			if v.isComputed {
				return nil
			}
			known, ok := v.asJSON(c.underlying(t))
			isSame := func(other shape.Value) bool { return eventmap.Equal(other.V, known) }
			if ok && !slices.ContainsFunc(named, isSame) {
				named = append(named, shape.Value{V: known, At: d.at})
			}
		}
	}
	return named
}

// lengthOf is the length of an array, if it can be worked out.
func (c *codeReader) lengthOf(array *goType) (int, bool) {
	v := c.constantOf(array.scope, array.node.(*ast.ArrayType).Len, nil)
	if v.constant == nil || constant.ToInt(v.constant).Kind() != constant.Int {
		return 0, false
	}
	length, isExact := constant.Int64Val(constant.ToInt(v.constant))
	return int(length), isExact && length >= 0
}

// declaredConstant works out a package's constant.
func (c *codeReader) declaredConstant(d *constDecl) value {
	if known, ok := c.constants[d]; ok {
		return known
	}
	c.constants[d] = value{} // a constant that leads back to itself meets this

	c.constants[d] = c.constantIn(&scope{file: d.file}, d)
	return c.constants[d]
}

// localConstant works out a name that a method declares, if it is a constant.
func (c *codeReader) localConstant(s *scope, l *local) value {
	if l.constant == nil {
		return value{}
	}
	if _, ok := c.constants[l.constant]; !ok {
		c.constants[l.constant] = c.constantIn(s, l.constant)
	}
	return c.constants[l.constant]
}

func (c *codeReader) constantIn(s *scope, d *constDecl) value {
	v := c.constantOf(s, d.expr, d)
	if d.typ != nil {
		v = c.convertedConstant(v, c.typeOf(s, d.typ))
	}
	v.at = d.at
	return v
}

// constantOf works out a constant expression, which may be part of a declaration.
// For any other expression, the result has no constant.
func (c *codeReader) constantOf(s *scope, expr ast.Expr, in *constDecl) value {
	if c.depth >= doc.MaxDepth {
		return value{}
	}
	c.depth++
	defer func() { c.depth-- }()

	switch node := ast.Unparen(expr).(type) {
	case *ast.BasicLit:
		return untyped(constant.MakeFromLiteral(node.Value, node.Kind, 0), s.file.at(node))
	case *ast.Ident, *ast.SelectorExpr:
		return c.namedConstant(s, node, in)
	case *ast.UnaryExpr:
		zero := untyped(constant.MakeInt64(0), s.file.at(node))
		if node.Op == token.ADD || node.Op == token.SUB {
			return combined(zero, node.Op, c.constantOf(s, node.X, in))
		}
	case *ast.BinaryExpr:
		return combined(c.constantOf(s, node.X, in), node.Op, c.constantOf(s, node.Y, in))
	case *ast.CallExpr:
		if len(node.Args) == 1 {
			return c.convertedConstant(c.constantOf(s, node.Args[0], in), c.typeOf(s, node.Fun))
		}
	}
	return value{}
}

// namedConstant works out N or p.N.
func (c *codeReader) namedConstant(s *scope, name ast.Expr, in *constDecl) value {
	pkg := c.packageOf(s.file)
	first, isPlain := name.(*ast.Ident)
	if !isPlain {
		first, _ = name.(*ast.SelectorExpr).X.(*ast.Ident)
	}
	if first == nil {
		return value{}
	}
	if declared := s.body.lookup(first); declared != nil {
		return c.localConstant(s, declared)
	}
	if !isPlain {
		_, pkg = c.findImport(s.file, first.Name)
	}
	if pkg == nil {
		return value{}
	}

	declared := pkg.constants[baseName(name)]
	switch {
	case len(declared) == 1:
		return c.declaredConstant(declared[0])
	case declared != nil || !isPlain:
	case first.Name == "iota" && in != nil:
		return untyped(constant.MakeInt64(int64(in.iota)), in.at)
	case first.Name == "true" || first.Name == "false":
		return untyped(constant.MakeBool(first.Name == "true"), s.file.at(name))
	}
	return value{}
}

// untyped is a constant with no type of its own. It has the one that Go gives it by default.
func untyped(known constant.Value, at shape.Place) value {
	names := map[constant.Kind]string{
		constant.Bool:   "bool",
		constant.String: "string",
		constant.Int:    "int",
		constant.Float:  "float64",
	}
	name, ok := names[known.Kind()]
	if !ok {
		return value{}
	}
	return value{typ: predeclaredType(name, at), at: at, constant: known, isUntyped: true}
}

// convertedConstant gives a constant another type. If that is no basic type of its kind, the result is no constant.
func (c *codeReader) convertedConstant(v value, t *goType) value {
	underlying := c.underlying(t)
	if v.constant == nil || underlying.kind != kindBasic {
		return value{}
	}
	if _, ok := v.asJSON(underlying); !ok {
		return value{}
	}

	v.typ = t
	v.isUntyped = false
	switch underlying.jsonType() {
	case shape.Integer:
		v.constant = constant.ToInt(v.constant)
	case shape.Number:
		v.constant = constant.ToFloat(v.constant)
	}
	return v
}

// combined applies an operator to two constants. The result has the type of whichever has one.
func combined(x value, op token.Token, y value) value {
	if x.constant == nil || y.constant == nil {
		return value{}
	}
	result := x
	isShift := op == token.SHL || op == token.SHR
	if x.isUntyped && !y.isUntyped && !isShift {
		result = y
	}
	isSum := op == token.ADD || op == token.SUB
	result.isComputed = x.isComputed || y.isComputed || !isSum
	result.constant = operated(x.constant, op, y.constant)
	if result.constant == nil {
		return value{}
	}
	if result.isUntyped {
		result.typ = untyped(result.constant, result.at).typ
	}
	return result
}

// operated is x op y, or nil if that is not worked out.
// Package constant would panic on operands that do not go together.
func operated(x constant.Value, op token.Token, y constant.Value) constant.Value {
	var result constant.Value
	areStrings := x.Kind() == constant.String && y.Kind() == constant.String
	areNumbers := isNumeric(x) && isNumeric(y)
	areIntegers := x.Kind() == constant.Int && y.Kind() == constant.Int
	isArithmetic := op == token.ADD || op == token.SUB || op == token.MUL

	switch {
	case areStrings && op == token.ADD, areNumbers && isArithmetic, areIntegers && op == token.OR:
		result = constant.BinaryOp(x, op, y)
	case areIntegers && op == token.SHL:
		bits, ok := constant.Uint64Val(y)
		if !ok || bits > maxConstantSize {
			return nil
		}
		result = constant.Shift(x, op, uint(bits))
	default:
		return nil
	}

	if result.Kind() == constant.Unknown || len(result.ExactString()) > maxConstantSize {
		return nil
	}
	return result
}

func isNumeric(v constant.Value) bool {
	return v.Kind() == constant.Int || v.Kind() == constant.Float
}
