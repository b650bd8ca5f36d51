package python

import (
	"cmp"
	"slices"
	"strings"

	"evidence/internal/shape"
)

// resultTypes gives what some library functions return, whatever they are given.
var resultTypes = map[string]shape.Type{
	"builtins.bool":  shape.Boolean,
	"builtins.float": shape.Number,
	"builtins.int":   shape.Integer,
	"builtins.len":   shape.Integer,
	"builtins.str":   shape.String,
	"json.dumps":     shape.String,
}

// evaluateCall returns what a call may return, or nil if that is not known.
func (r *reader) evaluateCall(call *node) []*shape.Alt {
	name := r.calledName(call)
	if t, ok := resultTypes[name]; ok {
		return r.valueOfType(t, call)
	}
	if args := call.Get("arguments"); name == "builtins.dict" && args.Is("argument_list") {
		return r.evaluateDict(call, args.Parts())
	}
	if name == "builtins.list" || name == "builtins.sorted" {
		return shape.ArrayOf(shape.Of(r.unknownValue(call)...), r.at(call)).Alts()
	}
	if fallback := scalarDefault(call); fallback != nil {
		return slices.Concat(r.unknownValue(call), r.valueOf(fallback))
	}
	return r.evaluatePinnedCall(call)
}

// scalarDefault returns the 0 of x.get("n", 0), which is one value that the lookup may give. Otherwise it returns nil.
func scalarDefault(call *node) *node {
	if _, method := splitMethodCall(call); method != "get" {
		return nil
	}
	args := argumentsOf(call).positional
	if len(args) != 2 || !isOneOf(args[1], "string", "integer", "float", "true", "false") {
		return nil
	}
	return args[1]
}

// evaluatePinnedCall joins all that a pinned function returns. The call's arguments play no part.
func (r *reader) evaluatePinnedCall(call *node) []*shape.Alt {
	function := r.callee(call)
	if function == nil {
		return nil
	}
	givesCoroutine := function.Find("async") != nil && !r.parent(call).Is("await")
	if givesCoroutine {
		return nil
	}

	var alts []*shape.Alt
	for _, returned := range r.returnedBy(function) {
		if returned.Is("return_statement") {
			alts = append(alts, r.constantValue(nil, returned)...)
		} else {
			alts = append(alts, r.valueOf(returned)...)
		}
	}

	// Running off the end would give None, but the function may never get there.
	if alts != nil && !alwaysExits(function.Get("body")) {
		alts = append(alts, r.unknownValue(call)...)
	}
	return alts
}

// returnedBy lists the expressions that a function returns. For a bare return
// it lists the statement. For a generator it lists nothing.
func (r *reader) returnedBy(function *node) []*node {
	var found []*node
	isGenerator := false
	walk(function.Get("body"), func(n *node) bool {
		switch n.Kind {
		case "return_statement":
			found = append(found, cmp.Or(nth(n.Parts(), 0), n))
		case "yield":
			isGenerator = true
		}
		return !r.opensScope(n)
	})

	if isGenerator {
		return nil
	}
	return found
}

// alwaysExits reports whether a block ends in a return or a raise, or in an if
// statement that has an else and exits on each of its branches.
func alwaysExits(block *node) bool {
	statements := block.Parts()
	last := nth(statements, len(statements)-1)
	if !last.Is("if_statement") || last.Find("else_clause") == nil {
		return isOneOf(last, "return_statement", "raise_statement")
	}

	for _, clause := range last.Children {
		if clause.Field == "alternative" && !alwaysExits(clause.Find("block")) {
			return false
		}
	}
	return alwaysExits(last.Find("block"))
}

// callee returns the definition of the pinned function that a call runs, or nil.
func (r *reader) callee(call *node) *node {
	if !call.Is("call") {
		return nil
	}

	t := r.resolve(call.Get("function"))
	if receiver, method := splitMethodCall(call); isSelf(receiver) {
		if class := r.enclosing(call, "class_definition"); class != nil {
			t = r.classMember(class, method, bindingSet{})
		}
	}
	if t.decl == nil {
		return nil
	}

	function := t.decl.node
	if !function.Is("function_definition") || function.Broken {
		return nil
	}
	for _, decorator := range r.decoratorsOf(function) {
		if decorator.Text != "staticmethod" {
			return nil // it could put another function in this one's place
		}
	}
	return function
}

func isSelf(n *node) bool { return n.Str() == "self" }

// passedTo returns the parameter of a pinned function that receives an argument, or nil.
func (r *reader) passedTo(arg *node) *binding {
	list := r.parent(arg)
	keyword := ""
	if list.Is("keyword_argument") {
		keyword = list.Get("name").Str()
		list = r.parent(list)
	}

	call := r.parent(list)
	function := r.callee(call)
	if function == nil || !list.Is("argument_list") {
		return nil
	}

	if keyword != "" {
		return r.parameterNamed(function, keyword)
	}
	return r.positionalParameter(function, call, arg)
}

// positionalParameter returns the parameter that receives a positional argument
// of a call. It returns nil where a * or a / makes the count unsure.
func (r *reader) positionalParameter(function, call, arg *node) *binding {
	args := argumentsOf(call)
	position := slices.Index(args.positional, arg)

	// A method gets self first. The only decorator that callee lets through is @staticmethod.
	receiver, _ := splitMethodCall(call)
	if isSelf(receiver) && r.decoratorsOf(function) == nil {
		position++
	}

	parameters := function.Get("parameters").Parts()
	if args.hasSplat || position >= len(parameters) {
		return nil
	}
	for _, parameter := range parameters[:position+1] {
		if strings.HasPrefix(parameter.Text, "*") || parameter.Text == "/" {
			return nil
		}
	}
	return r.parameterNamed(function, firstIdentifier(nth(parameters, position)))
}

// parameterNamed returns the binding of a function's parameter, or nil if it has none of that name.
func (r *reader) parameterNamed(function *node, name string) *binding {
	bindings := r.scopes[function].names[name]
	if bindings == nil || !r.isParameter(bindings[0]) {
		return nil
	}
	return bindings[0]
}

func (r *reader) isParameter(b *binding) bool {
	return r.parent(b.node).Is("parameters")
}
