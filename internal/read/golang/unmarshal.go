package golang

import (
	"go/ast"
	"slices"

	"evidence/internal/shape"
)

// readUnmarshaler is what an UnmarshalJSON accepts, or nil if that cannot be told.
//
// Each way through the method passes some tests of the JSON and fails others, and then accepts it or refuses it:
//
//	if json.Unmarshal(data, &text) == nil { return nil }    passes text: accepts
//	return json.Unmarshal(data, &list)                      fails text, passes list: accepts
//	                                                        fails text, fails list: refuses
//
// The shape is the union of the ways that accept, each with the tests that it passes. Here that is
// text | list. It is exact if no value in it can go a way that refuses. That is so if each way
// that refuses has failed a test of each way that accepts. Otherwise the shape is guarded.
func (c *codeReader) readUnmarshaler(b *body, at shape.Place, why string) *shape.Shape {
	w := newWalker(c, b)
	if w == nil {
		return nil
	}
	w.block(b.node.Body.List, []way{{}})
	if w.isLost || w.accepting == nil {
		return nil
	}

	isExact := true
	var branches []*shape.Shape
	for _, passed := range w.accepting {
		if passed == 0 {
			return w.acceptedUntested(at)
		}
		mayRefuse := func(failed set) bool { return passed&failed == 0 }
		isExact = isExact && !slices.ContainsFunc(w.refusing, mayRefuse)

		// A way that asks for more than another one adds no value.
		isWider := func(other set) bool { return other != passed && other&passed == other }
		if !slices.ContainsFunc(w.accepting, isWider) {
			branches = append(branches, w.passing(passed))
		}
	}

	if isExact {
		return shape.Union(branches...)
	}
	return shape.Guarded(shape.Union(branches...), at, why+", which can refuse more")
}

// acceptedUntested is the shape of a method that may accept JSON which has passed no test. Either it
// never fails, or what it asks for is not understood.
func (w *walker) acceptedUntested(at shape.Place) *shape.Shape {
	if w.refusing != nil {
		return nil
	}
	return shape.Plain(shape.Any, at)
}

// passing is the values that pass some tests.
func (w *walker) passing(passed set) *shape.Shape {
	var shapes []*shape.Shape
	for i, test := range w.tests {
		if passed&member(i) != 0 {
			shapes = append(shapes, test.shape)
		}
	}
	return shape.Intersection(shapes...)
}

// test is an expression that asks something of the JSON, and the values that pass it.
type test struct {
	node  ast.Node
	shape *shape.Shape
}

// inputOf returns the parameter that has a method's JSON, or nil if the method may change it.
func (c *codeReader) inputOf(b *body) *local {
	parameters := b.node.Type.Params.List
	if len(parameters) != 1 || len(parameters[0].Names) != 1 {
		return nil
	}

	input := b.lookup(parameters[0].Names[0])
	if input == nil {
		return nil // the receiver has the same name, as it may if that is _
	}
	for _, u := range input.uses {
		if is[*ast.IndexExpr](u.up().node()) {
			u = u.up()
		}
		if u.isAddressed() || u.isAssigned() && !c.onlyTrims(b, u.up().node(), input) {
			return nil
		}
	}
	return input
}

// onlyTrims reports whether a statement is data = bytes.TrimSpace(data).
func (c *codeReader) onlyTrims(b *body, statement ast.Node, input *local) bool {
	assignment, ok := statement.(*ast.AssignStmt)
	if !ok || len(assignment.Rhs) != 1 {
		return false
	}
	call := c.callOf(b, assignment.Rhs[0], "bytes.TrimSpace", 1)
	return call != nil && b.lookup(call.Args[0]) == input
}

func (w *walker) isInput(expr ast.Expr) bool {
	return w.body.lookup(ast.Unparen(expr)) == w.input
}

// decodedBy is what passes json.Unmarshal(data, &x). It is nil for any other expression.
func (w *walker) decodedBy(expr ast.Expr) *shape.Shape {
	call := w.callOf(w.body, expr, jsonUnmarshal, 2)
	if call == nil || !w.isInput(call.Args[0]) {
		return nil
	}
	target := w.argumentOf(w.body, call)
	if w.kindOf(target) != kindPointer {
		return nil
	}

	v := target.pointee(w.underlying(target.typ).elem)
	if v.typ.kind == kindPointer && v.inner != nil {
		v = *v.inner // it is the &aux of aux := &struct{…}{…}
	}
	if v.fields == nil && w.mayHoldTarget(v) {
		return nil // the fields of a struct are asked one by one
	}
	if _, hasMethod := w.calledMethod(v.typ, unmarshalMethods, true); hasMethod {
		return w.wireShape(v.typ, true) // it may be the very method that is being read
	}
	return shape.Ref(v.typ.name, v.typ.at, func() *shape.Shape { return w.accepted(v) })
}

// firstBytes gives the type of JSON that starts with a byte.
var firstBytes = map[string]shape.Type{`'"'`: shape.String, `'['`: shape.Array, `'{'`: shape.Object, `'n'`: shape.Null}

// equalTo is what passes string(data) == "null", data[0] == '[' or the like, given the two sides.
// It is nil for any other comparison.
func (w *walker) equalTo(left, right ast.Expr) *shape.Shape {
	at := w.body.scope.file.at(left)
	switch left := ast.Unparen(left).(type) {
	case *ast.CallExpr:
		if w.isAppliedToInput("string", left) && w.constantText(w.body, right) == "null" {
			return shape.Plain(shape.Null, at)
		}
	case *ast.IndexExpr:
		if t, ok := firstBytes[spelling(right)]; ok && w.isInput(left.X) && spelling(left.Index) == "0" {
			return shape.Plain(t, at)
		}
	}
	return nil
}

// equalBytes is what passes bytes.Equal(data, []byte("null")). It is nil for any other expression.
func (w *walker) equalBytes(expr ast.Expr) *shape.Shape {
	call := w.callOf(w.body, expr, "bytes.Equal", 2)
	if call == nil || !w.isInput(call.Args[0]) {
		return nil
	}
	if text := w.textOfBytes(w.body, call.Args[1]); text == nil || w.constantText(w.body, text) != "null" {
		return nil
	}
	return shape.Plain(shape.Null, w.body.scope.file.at(call))
}

// isAppliedToInput reports whether an expression is name(data), for one of the language's own names such as len.
func (w *walker) isAppliedToInput(name string, expr ast.Expr) bool {
	call, ok := expr.(*ast.CallExpr)
	if !ok || len(call.Args) != 1 {
		return false
	}
	return w.body.isPredeclared(call.Fun, name) && w.isInput(call.Args[0])
}

// spelling is a literal as it is written. It is "" for any other expression.
func spelling(expr ast.Expr) string {
	if literal, ok := expr.(*ast.BasicLit); ok {
		return literal.Value
	}
	return ""
}
