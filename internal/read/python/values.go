package python

import (
	"encoding/json"
	"slices"
	"strings"

	"evidence/internal/shape"
)

const (
	// maxAlts bounds what one expression may evaluate to, since each branch can double it.
	maxAlts = 256
	// maxStringLength keeps a string that is doubled line after line from filling memory.
	maxStringLength = 1 << 16
)

// valueOf returns what an expression may evaluate to. It takes every branch, and follows variables and calls:
//
//	status = "done" if ok else None
//	{"status": status, "size": len(text), "id": fetch()}
//
// The dict is an object whose status is "done" or null, whose size is an integer
// and whose id is unknown. Only the top level is worked out at once, and the
// fields when they are looked at. The result is never empty, and must not be changed.
func (r *reader) valueOf(n *node) []*shape.Alt {
	if known := r.values[n]; known != nil {
		return known
	}

	// An expression that depends on itself, as "e = e or {}" does in a loop, finds this in the cache.
	r.values[n] = r.unknownValue(n)

	// Going through a union joins the constants of each type and drops repeats. One needs two members.
	alts := shape.Union(shape.Of(r.evaluate(n)...), shape.Of()).Alts()
	if len(alts) > 0 && len(alts) <= maxAlts {
		r.values[n] = alts
	}
	return r.values[n]
}

// lazyValue returns the shape of an expression's value, without evaluating it yet.
func (r *reader) lazyValue(n *node) *shape.Shape {
	return shape.Ref("", r.at(n), func() *shape.Shape {
		return shape.Of(r.valueOf(n)...)
	})
}

func (r *reader) unknownValue(n *node) []*shape.Alt {
	return shape.Unresolved(r.at(n), "the source does not show the type of "+excerpt(n)).Alts()
}

func (r *reader) constantValue(v any, n *node) []*shape.Alt {
	return shape.Enum(shape.Value{V: v, At: r.at(n)}).Alts()
}

func (r *reader) valueOfType(t shape.Type, n *node) []*shape.Alt {
	return shape.Plain(t, r.at(n)).Alts()
}

// constant returns an expression's value, if that is one known scalar. The value of None is nil.
func (r *reader) constant(n *node) (any, bool) {
	if n == nil {
		return nil, false
	}

	alts := r.valueOf(n)
	if len(alts) != 1 {
		return nil, false
	}
	if values := alts[0].Values; len(values) == 1 {
		return values[0].V, true
	}
	return nil, alts[0].Type == shape.Null
}

// constantString returns an expression's value, if that is one known string.
func (r *reader) constantString(n *node) (string, bool) {
	v, _ := r.constant(n)
	text, ok := v.(string)
	return text, ok
}

// constantNumber returns an expression's value, if that is one known number.
func (r *reader) constantNumber(n *node) (json.Number, bool) {
	v, _ := r.constant(n)
	number, ok := v.(json.Number)
	return number, ok
}

// evaluate does the work of valueOf. Like the functions that it calls, it returns nil where the value is not known.
func (r *reader) evaluate(n *node) []*shape.Alt {
	if n.Broken {
		return shape.Broken(*r.syntaxError(n)).Alts()
	}

	parts := n.Parts()
	switch n.Kind {
	case "type", "parenthesized_expression", "await":
		if len(parts) == 1 {
			return r.valueOf(parts[0])
		}
	case "none":
		return r.constantValue(nil, n)
	case "true", "false":
		return r.constantValue(n.Is("true"), n)
	case "integer", "float":
		if number, ok := numberLiteral(n); ok {
			return r.constantValue(number, n)
		}
	case "string", "concatenated_string":
		return r.joinStrings(n, parts)
	case "list", "tuple":
		return r.evaluateList(n)
	case "list_comprehension":
		return shape.ArrayOf(r.lazyValue(n.Get("body")), r.at(n)).Alts()
	case "dictionary":
		return r.evaluateDict(n, parts)

	case "not_operator", "comparison_operator":
		return r.valueOfType(shape.Boolean, n)
	case "unary_operator":
		return r.evaluateNegation(n)
	case "binary_operator":
		return r.evaluateBinary(n)
	case "boolean_operator":
		return r.evaluateAndOr(n)
	case "conditional_expression":
		return slices.Concat(r.valueOf(parts[0]), r.valueOf(parts[len(parts)-1]))

	case "identifier":
		return r.evaluateVariable(n, skipNoEdit)
	case "attribute":
		return r.evaluateAttribute(n)
	case "call":
		return r.evaluateCall(n)
	}
	return nil
}

// joinStrings evaluates a string that is made of pieces. It is a constant if they all are.
func (r *reader) joinStrings(n *node, pieces []*node) []*shape.Alt {
	prefix := prefixOfString(n)
	if prefix.isBytes() {
		return nil
	}

	var joined strings.Builder
	for _, piece := range pieces {
		text, isConstant := r.pieceText(piece, prefix)
		if !isConstant || joined.Len()+len(text) > maxStringLength {
			return r.valueOfType(shape.String, n)
		}
		joined.WriteString(text)
	}
	return r.constantValue(joined.String(), n)
}

// pieceText returns the text of one part of a string literal, or of one operand of a concatenation.
func (r *reader) pieceText(piece *node, prefix stringPrefix) (string, bool) {
	switch piece.Kind {
	case "string_start", "string_end":
		return "", true
	case "string_content":
		return stringContent(piece, prefix)
	case "interpolation":
		expression := piece.Get("expression")
		text, isConstant := r.constantString(expression)

		// Only a bare {name} is sure: two braces and an identifier. More children are a conversion or a
		// format. {Size.BIG} gives the member's name or its value, depending on the version of Python.
		isBareName := len(piece.Children) == 3 && expression.Is("identifier")
		return text, isConstant && isBareName
	}
	return r.constantString(piece)
}

func (r *reader) evaluateList(n *node) []*shape.Alt {
	var items []*shape.Shape
	for _, item := range n.Parts() {
		items = append(items, r.lazyValue(item))
	}

	array := &shape.Alt{Type: shape.Array, At: r.at(n)}
	if items != nil {
		array.Items = shape.Union(items...)
	}
	return []*shape.Alt{array}
}

// evaluateNegation reads a negative number, which the grammar has as an operator on a positive one.
func (r *reader) evaluateNegation(n *node) []*shape.Alt {
	operand, isNumber := r.constantNumber(n.Get("argument"))
	if !isNumber || operand[0] == '-' || n.Get("operator").Str() != "-" {
		return nil
	}
	return r.constantValue("-"+operand, n)
}

// evaluateBinary knows two operations: + on strings and | on dicts. One operand of that type is enough to tell.
func (r *reader) evaluateBinary(n *node) []*shape.Alt {
	left := n.Get("left")
	right := n.Get("right")

	switch n.Get("operator").Str() {
	case "+":
		if r.isSurely(left, shape.String) || r.isSurely(right, shape.String) {
			return r.joinStrings(n, []*node{left, right})
		}
	case "|":
		if r.isSurely(left, shape.Object) || r.isSurely(right, shape.Object) {
			return r.evaluateDict(n, []*node{left, right})
		}
	}
	return nil
}

// isSurely reports whether every value of an expression has a type.
func (r *reader) isSurely(n *node, t shape.Type) bool {
	for _, a := range r.valueOf(n) {
		if a.Type != t {
			return false
		}
	}
	return true
}

// evaluateAndOr gives the values of both operands, except that "a or b" never gives a's None.
func (r *reader) evaluateAndOr(n *node) []*shape.Alt {
	operands := n.Parts()
	alts := slices.Clone(r.valueOf(operands[0]))
	if n.Get("operator").Str() == "or" {
		alts = slices.DeleteFunc(alts, func(a *shape.Alt) bool { return a.Type == shape.Null })
	}
	return append(alts, r.valueOf(operands[len(operands)-1])...)
}

// evaluateVariable returns what a name may hold where it is used: the value of
// each binding that reaches it, with that binding's edits, except those that skip picks.
func (r *reader) evaluateVariable(use *node, skip editFilter) []*shape.Alt {
	skipHere := func(e edit) bool {
		return r.onExclusiveBranches(e.at, use) || skip(e)
	}

	var alts []*shape.Alt
	for _, b := range r.reachingBindings(use) {
		if b.isImport() {
			b = r.follow(b, bindingSet{}).decl
		}
		if b == nil || b.value == nil {
			return r.unknownValue(use)
		}
		alts = append(alts, r.withEdits(r.valueOf(b.value), b, skipHere)...)
	}
	return alts
}

// evaluateAttribute reads a constant of another module or of a class, or a
// member of an enum. Size.BIG and Size.BIG.value are the same on the wire.
func (r *reader) evaluateAttribute(n *node) []*shape.Alt {
	decl := r.resolve(n).decl
	if decl == nil && n.Get("attribute").Str() == "value" {
		member := r.resolve(n.Get("object")).decl
		if member != nil && r.isEnum(member.scope.node) {
			decl = member
		}
	}

	switch {
	case decl == nil || decl.value == nil:
		return nil
	case r.isEnum(decl.scope.node):
		return r.enumValue(decl.scope.node, decl.node)
	}
	return r.withEdits(r.valueOf(decl.value), decl, skipNoEdit)
}
