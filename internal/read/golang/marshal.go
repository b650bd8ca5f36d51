package golang

import (
	"go/ast"
	"go/constant"
	"go/token"
	"strings"

	"evidence/eventmap"
	"evidence/internal/shape"
)

const (
	jsonMarshal   = "encoding/json.Marshal"
	jsonUnmarshal = "encoding/json.Unmarshal"
)

// readMarshaler is what a MarshalJSON writes: the union of what each of its return statements gives.
//
//	if t.Bad { return nil, errBad }               nothing
//	if t.Empty { return []byte("null"), nil }     null
//	if t.Short { return json.Marshal(t.Text) }    string
//	return encode(t)                              unread
//
// Which of them is reached is not worked out. The shape unread stands for those that are not understood.
func (c *codeReader) readMarshaler(b *body, unread *shape.Shape) *shape.Shape {
	var branches []*shape.Shape
	isComplete := true
	for _, statement := range returnsIn(b.node.Body) {
		if len(statement.Results) == 2 && b.isPredeclared(statement.Results[0], "nil") {
			continue
		}
		if branch := c.returnedJSON(b, statement.Results); branch != nil {
			branches = append(branches, branch)
		} else {
			isComplete = false
		}
	}

	switch {
	case branches == nil || b.hasJumps():
		return unread
	case !isComplete:
		branches = append(branches, unread)
	}
	return shape.Union(branches...)
}

// returnedJSON is the JSON in the results of a return statement, or nil if that cannot be told.
func (c *codeReader) returnedJSON(b *body, results []ast.Expr) *shape.Shape {
	if len(results) == 0 {
		return nil
	}
	data := ast.Unparen(results[0])
	if l := b.lookup(data); l != nil && l.init != nil && c.staysAsItIs(b, l) {
		data = l.init
	}

	if call := c.callOf(b, data, jsonMarshal, 1); call != nil {
		return c.marshalled(b, call)
	}
	if text := c.textOfBytes(b, data); text != nil {
		return c.spelledJSON(b, text)
	}
	return nil
}

// staysAsItIs reports whether a variable's bytes are only returned, counted or decoded.
func (c *codeReader) staysAsItIs(b *body, l *local) bool {
	for _, u := range l.uses {
		parent := u.up().node()
		call, isCall := parent.(*ast.CallExpr)
		isRead := isCall && (b.isPredeclared(call.Fun, "len") || c.calleeOf(b, call) == jsonUnmarshal)
		if !isRead && !is[*ast.ReturnStmt](parent) {
			return false
		}
	}
	return true
}

// marshalled is what a call of json.Marshal writes, or nil if that cannot be told.
func (c *codeReader) marshalled(b *body, call *ast.CallExpr) *shape.Shape {
	v := c.argumentOf(b, call)
	if v.typ == nil {
		return nil
	}

	// The type of a map or an interface that the method fills in says nothing of what it puts there.
	content := v
	if v.typ.kind == kindPointer {
		content = v.pointee(v.typ.elem)
	}
	kind := c.kindOf(content)
	if content.isChanged && (kind == kindMap || kind == kindInterface) {
		return nil
	}
	return c.writtenValue(v, false)
}

// textOfBytes returns the x of []byte(x), or nil for any other expression.
func (c *codeReader) textOfBytes(b *body, expr ast.Expr) ast.Expr {
	call, ok := expr.(*ast.CallExpr)
	if !ok || len(call.Args) != 1 {
		return nil
	}
	if t := c.typeOf(b.scope, call.Fun); t.kind != kindSlice || !t.elem.isByte() {
		return nil
	}
	return ast.Unparen(call.Args[0])
}

// constantText is the string that an expression spells out. It is "" if the expression is no such constant.
func (c *codeReader) constantText(b *body, expr ast.Expr) string {
	known := c.constantOf(b.scope, expr, nil).constant
	if known == nil || known.Kind() != constant.String {
		return ""
	}
	return constant.StringVal(known)
}

// spelledJSON is the JSON in a string that a method puts together itself, or nil if that cannot be told.
// Marshal refuses what is not valid, so whatever starts with a quote is a string.
func (c *codeReader) spelledJSON(b *body, text ast.Expr) *shape.Shape {
	at := b.scope.file.at(text)
	if whole := c.constantText(b, text); whole != "" {
		return constantJSON(whole, at)
	}

	start := firstSummand(text)
	if strings.HasPrefix(c.constantText(b, start), `"`) || c.callOf(b, start, "strconv.Quote", 1) != nil {
		return shape.Plain(shape.String, at)
	}
	return nil
}

// firstSummand is the a of a + b + c. Any other expression is returned as it is.
func firstSummand(expr ast.Expr) ast.Expr {
	for {
		sum, ok := expr.(*ast.BinaryExpr)
		if !ok || sum.Op != token.ADD {
			return expr
		}
		expr = sum.X
	}
}

// constantJSON is the one value in a text, or nil if it is not JSON.
// A null is taken to stand for a value that is not set.
func constantJSON(text string, at shape.Place) *shape.Shape {
	known, err := eventmap.ParseJSON([]byte(text))
	switch {
	case err != nil:
		return nil
	case known == nil:
		return unsetNull(at)
	}
	return shape.Enum(shape.Value{V: known, At: at})
}
