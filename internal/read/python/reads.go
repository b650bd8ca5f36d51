package python

import (
	"bytes"
	"sort"
	"strings"

	"evidence/internal/finding"
	"evidence/internal/shape"
)

// reads answers reads(VARIABLE, HANDLER…). It is the object whose keys the handlers read from a variable:
//
//	def handle(body):
//	    model = body["model"]
//	    for message in body.get("messages"):
//	        print(message["role"])
//
// This gives a required model, and an optional list of messages that may each
// have a role. The types of model and role are unknown, since nothing declares them.
//
// The first step, in usages.go, follows the variable through the handlers and
// records what they do as a tree of usages. The second turns that tree into a shape.
func (r *reader) reads(variable string, handlers []*scope) (*shape.Shape, error) {
	body := &usage{isBody: true, at: handlers[0].node}
	for _, handler := range handlers {
		r.traceHandler(handler, variable, body)
	}

	object := r.objectFromUsage(body)
	if len(object.Fields) == 0 {
		name := handlers[0].node.Get("name").Str()
		return nil, finding.New(finding.RootAbsent, "%s reads no constant key of %s", name, variable).
			From(r.at(body.at)).
			Fix("name the variable that holds the request's body")
	}

	// Only a key at the top can be required. With several handlers, a request may never meet the one that needs it.
	if len(handlers) == 1 {
		for i, field := range object.Fields {
			key := body.key(field.Name)
			object.Fields[i].Required = key.alwaysIndexed && !key.mayBeAbsent
		}
	}
	return shape.Of(object), nil
}

// traceHandler records what one handler does with the body. The variable is a
// local name, or an expression such as request.json, which is matched by its text.
func (r *reader) traceHandler(handler *scope, variable string, body *usage) {
	if bindings := handler.names[variable]; bindings != nil {
		// A name that is bound again later holds something else by then.
		r.traceVariable(bindings[0], body, bindingSet{})
		return
	}
	if !strings.Contains(variable, ".") {
		return
	}

	walk(handler.node, func(n *node) bool {
		if n.Text == variable && isOneOf(n, "attribute", "call") {
			r.traceUse(n, body, bindingSet{})
		}
		return true
	})
}

// objectFromUsage returns an object with an optional field for each key that is read from a value.
func (r *reader) objectFromUsage(value *usage) *shape.Alt {
	object := newObject(r.at(value.at))
	object.markOpen(value.whyOpen)
	for _, key := range value.keys {
		if !key.setByHandler {
			field := shape.Field{Name: key.name, Shape: r.shapeFromUsage(key), At: r.at(key.at)}
			object.Fields = append(object.Fields, field)
		}
	}
	return object.Alt
}

// shapeFromUsage returns what the handlers' use of a value shows of its type:
// an object, a list of objects, something unknown, or several of these.
func (r *reader) shapeFromUsage(value *usage) *shape.Shape {
	var members []*shape.Shape
	if object := r.objectFromUsage(value); object.Fields != nil {
		members = append(members, shape.Of(object))
	}
	if value.items != nil && value.items.keys != nil {
		members = append(members, shape.ArrayOf(r.shapeFromUsage(value.items), r.at(value.at)))
	}
	if members == nil || value.typeIsTested {
		members = append(members, shape.Unresolved(r.at(value.at), "the handler does not declare its type"))
	}
	return shape.Union(members...)
}

// isUnavoidable reports whether a handler that has its body cannot finish
// without evaluating a subscript of a variable. In doubt, it reports false.
func (r *reader) isUnavoidable(subscript, variable *node) bool {
	handler := r.scopeOf(subscript)
	bindings := r.reachingBindings(variable)
	if len(bindings) != 1 || bindings[0].scope != handler {
		return false
	}

	// A function that gets the body from elsewhere in the file may be called under a condition.
	bound := bindings[0]
	if r.isParameter(bound) && r.isCalledInOwnFile(handler.node) {
		return false
	}

	block := handler.node.Get("body")
	for n := subscript; r.parent(n) != block; n = r.parent(n) {
		if !r.runsWithParent(n) {
			return false
		}
	}
	return !r.returnsBetween(block, bound.node, subscript)
}

// isCalledInOwnFile goes by the text. The first "name(" in the file is taken for the function's definition.
func (r *reader) isCalledInOwnFile(function *node) bool {
	isCalled, done := r.calledInFile[function]
	if !done {
		isCalled = bytes.Count(r.fileOf(function).Data, []byte(function.Get("name").Str()+"(")) > 1
		r.calledInFile[function] = isCalled
	}
	return isCalled
}

// runsWithParent reports whether n is evaluated whenever its parent is. That
// rules out a branch, the body of a loop or a try, and an operand of "and" or "or".
func (r *reader) runsWithParent(n *node) bool {
	switch kindOf(r.parent(n)) {
	case "if_statement":
		return n.Field == "condition"
	case "for_statement":
		return n.Field == "right"
	case "assignment", "expression_statement", "return_statement",
		"call", "argument_list", "keyword_argument", "attribute", "subscript", "await",
		"dictionary", "pair", "list", "tuple",
		"binary_operator", "comparison_operator", "not_operator":
		return true
	}
	return false
}

// returnsBetween reports whether a function's block has a return statement between two of its nodes.
func (r *reader) returnsBetween(block, first, last *node) bool {
	returns, done := r.returns[block]
	if !done {
		walk(block, func(n *node) bool {
			if n.Is("return_statement") {
				returns = append(returns, n)
			}
			return !r.opensScope(n)
		})
		r.returns[block] = returns
	}

	next := sort.Search(len(returns), func(i int) bool { return r.precedes(first, returns[i]) })
	return next < len(returns) && r.precedes(returns[next], last)
}
