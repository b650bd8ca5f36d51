package typescript

import (
	"evidence/internal/read/syntax"
	"evidence/internal/shape"
)

func functionValue(n *syntax.Node, e *env, at shape.Place) *value {
	return &value{kind: functionKind, at: at, function: closure{node: n, env: e}}
}

// apply works out what a function in a pinned file returns for a call.
//
// Schemas are often made by small functions like this one:
//
//	function event(name, body = z.null()) {
//		const type = `event.${name}`
//		return z.object({type: z.literal(type), body})
//	}
//
// Its result is one expression, which can be read with the parameters and
// constants bound. A function that branches, loops or assigns would have to be
// run, so its result is unknown.
func (r *reader) apply(function closure, c call) *value {
	if r.readsCode() && len(c.args) == 0 {
		return r.applyOnce(function, c)
	}
	return r.applyAnew(function, c)
}

// applyOnce is [reader.apply] for a call without arguments. It gives the same value
// every time, so a schema that holds itself through a function comes back to where it began:
//
//	const tree = () => z.object({children: z.array(z.lazy(tree))})
func (r *reader) applyOnce(function closure, c call) *value {
	if r.code.results[function] == nil {
		c.depth = function.env.depth + 1
		r.code.results[function] = lazyValue(c.at, func() *value { return r.applyAnew(function, c) })
	}
	return r.code.results[function].get()
}

// applyAnew is [reader.apply] with nothing remembered.
func (r *reader) applyAnew(function closure, c call) *value {
	refuse := func(why string) *value {
		return unknownValue(c.at, "it comes from the function at %s, which %s", function.env.at(function.node), why)
	}

	if !r.mayExpand(function.node, c.depth) {
		return refuse("calls itself without end")
	}

	isAsync := hasToken(function.node, "async")
	isGenerator := hasToken(function.node, "*")
	if isAsync || isGenerator {
		return refuse("does not return its result")
	}

	e, ok := r.bindParameters(function, c)
	if !ok {
		return refuse("takes its parameters apart")
	}

	result, ok := r.evaluateBody(function.node.Get("body"), e)
	if !ok {
		return refuse("is more than one expression")
	}
	return result
}

// bindParameters returns the env for a function's body, in which each parameter
// stands for its argument. It fails for a pattern such as {a, b}.
func (r *reader) bindParameters(function closure, c call) (*env, bool) {
	e := function.env.inner(c.depth)
	for i, parameter := range parametersOf(function.node) {
		pattern := parameter
		if !parameter.Is("identifier") {
			pattern = parameter.Get("pattern")
		}

		switch {
		case pattern.Is("identifier"):
			e.values[pattern.Text] = r.argumentOrDefault(c, i, parameter.Get("value"), e)
		case pattern.Is("rest_pattern") && part(pattern, 0).Is("identifier"):
			rest := c.args[min(i, len(c.args)):]
			e.values[part(pattern, 0).Text] = readyValue(&value{kind: listKind, at: c.at, items: rest})
		default:
			return nil, false
		}
	}
	return e, true
}

func parametersOf(function *syntax.Node) []*syntax.Node {
	if bare := function.Get("parameter"); bare != nil { // x => ...
		return []*syntax.Node{bare}
	}
	return function.Get("parameters").Parts()
}

// argumentOrDefault returns argument i of a call. If that is undefined and the
// parameter has a default, it returns the default.
func (r *reader) argumentOrDefault(c call, i int, defaultValue *syntax.Node, e *env) *thunk {
	return lazyValue(c.at, func() *value {
		argument := c.arg(i)
		if argument.kind == undefinedKind && defaultValue != nil {
			return r.evaluate(defaultValue, e)
		}
		return argument
	})
}

// evaluateBody returns the result of a function's body. It fails unless all that
// comes before the return is constants, which it binds in e, and metadata for schemas.
func (r *reader) evaluateBody(body *syntax.Node, e *env) (*value, bool) {
	if !body.Is("statement_block") {
		return r.evaluate(body, e), true
	}

	for _, statement := range body.Parts() {
		switch {
		case statement.Is("return_statement"):
			return r.evaluate(part(statement, 0), e), true
		case declaresOneConstant(statement):
			declarator := part(statement, 0)
			e.values[declarator.Get("name").Text] = r.evaluateLater(declarator.Get("value"), e)
		case r.isMetadataStatement(statement, e):
			// It changes nothing that the schema accepts.
		default:
			return nil, false
		}
	}
	return nil, false
}

// declaresOneConstant reports whether a statement has the form `const name = ...`.
func declaresOneConstant(statement *syntax.Node) bool {
	if !statement.Is("lexical_declaration") || !hasToken(statement, "const") {
		return false
	}
	declarators := statement.Parts()
	return len(declarators) == 1 && declarators[0].Get("name").Is("identifier")
}

// isMetadataStatement reports whether a statement only adds metadata to a schema.
func (r *reader) isMetadataStatement(statement *syntax.Node, e *env) bool {
	if !statement.Is("expression_statement") {
		return false
	}

	expression := part(statement, 0)
	callee := expression.Get("function")
	if callee.Get("object").Str() != "Object" {
		return false
	}

	args := r.listValue(expression.Get("arguments"), e)
	return onlyAddsMetadata(call{name: callee.Get("property").Str(), args: args.items})
}
