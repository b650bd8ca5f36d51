package python

import (
	"cmp"
	"regexp"
	"slices"

	"evidence/internal/shape"
)

// hookNames are the decorators by which a method takes part in decoding or encoding.
var hookNames = setOf(
	"pydantic.computed_field", "pydantic.field_serializer", "pydantic.field_validator", "pydantic.model_serializer",
	"pydantic.model_validator", "pydantic.root_validator", "pydantic.validator",
)

// hookLike matches the names of other decorators that may stand for one of those.
var hookLike = regexp.MustCompile(`(?i)validator|serializer|computed_field`)

// schemaHooks are the methods by which a class tells pydantic how to handle it.
var schemaHooks = []string{"__get_pydantic_core_schema__", "__get_validators__"}

// hook is a function that a class has pydantic call.
type hook struct {
	name      string // one of hookNames, or "" if the decorator only looks like one
	attribute string // the name that it has in the class
	decorator *node
	function  *node // its definition, or nil if that cannot be found
}

// hooksOf lists the hooks of a class, with those that it inherits. A hook replaces an inherited one of the
// same name. A plain method of that name only replaces the function. There are two spellings:
//
//	@field_validator("role")
//	def check_role(cls, role): ...
//
//	check_role = field_validator("role")(is_known)
func (c *codeReader) hooksOf(h *hierarchy) []hook {
	var hooks []hook
	for _, class := range h.classes {
		body := c.scopes[class]
		for _, name := range body.order {
			own := c.hooksNamed(body, name)
			if own != nil {
				hooks = slices.DeleteFunc(hooks, func(k hook) bool { return k.attribute == name })
			}
			for i := range hooks {
				if hooks[i].attribute == name {
					hooks[i].function = body.names[name][0].node
				}
			}
			hooks = append(hooks, own...)
		}
	}
	return hooks
}

// hooksNamed lists the hooks that a class's own body has under one name.
func (c *codeReader) hooksNamed(body *scope, attribute string) []hook {
	var hooks []hook
	for _, b := range c.finalBindings(body.names[attribute]) {
		function := b.node
		decorators := c.decoratorsOf(b.node)
		if call := unwrap(b.value); call.Is("call") && call.Get("function").Is("call") {
			function = c.functionNamedBy(nth(argumentsOf(call).positional, 0))
			decorators = []*node{call.Get("function")}
		}

		for _, decorator := range decorators {
			found := hook{attribute: attribute, decorator: c.dereference(decorator), function: function}
			if name := c.libraryName(found.decorator); hookNames[name] {
				found.name = name
			}
			if found.name != "" || hookLike.MatchString(c.headOf(decorator).Str()) {
				hooks = append(hooks, found)
			}
		}
	}
	return hooks
}

// runsAfter reports whether a validator gets a value only once pydantic has checked its type.
func (c *codeReader) runsAfter(k hook) bool {
	options := argumentsOf(k.decorator).named
	if options["pre"] != nil {
		return c.isOff(options, "pre")
	}
	mode, _ := c.constantString(options["mode"])
	hasKeywordSplat := k.decorator.Find("argument_list").Find("dictionary_splat") != nil
	return mode == "after" || options["mode"] == nil && !hasKeywordSplat
}

// isFor reports whether a hook on fields may be for the field of a name.
func (c *codeReader) isFor(k hook, field string) bool {
	args := argumentsOf(k.decorator)
	return args.hasSplat || slices.ContainsFunc(args.positional, func(arg *node) bool {
		name, isConstant := c.constantString(arg)
		return !isConstant || name == field || name == allFields
	})
}

// withFieldHooks applies the validators or the serializers of one field to its shape.
func (c *codeReader) withFieldHooks(s *shape.Shape, field string, hooks []hook) *shape.Shape {
	for _, k := range hooks {
		switch k.name {
		case "pydantic.field_validator", "pydantic.validator":
			if c.isFor(k, field) {
				s = c.withValidator(s, k)
			}
		case "pydantic.field_serializer":
			if c.isFor(k, field) {
				s = c.withSerializer(s, k)
			}
		}
	}
	return s
}

// withModelHooks applies the validators or the serializers of a whole class to its shape.
func (c *codeReader) withModelHooks(s *shape.Shape, hooks []hook) *shape.Shape {
	for _, k := range hooks {
		switch k.name {
		case "pydantic.model_validator", "pydantic.root_validator":
			s = c.withValidator(s, k)
		case "pydantic.model_serializer":
			s = c.withSerializer(s, k)
		case "":
			s = shape.Unresolved(c.at(k.decorator), "the decorator "+excerpt(k.decorator)+" is not one of pydantic's")
		}
	}
	return s
}

func (c *codeReader) withValidator(s *shape.Shape, k hook) *shape.Shape {
	switch {
	case !c.decodes():
		return s
	case !c.runsAfter(k):
		return shape.Unresolved(c.at(k.decorator), "the validator "+k.attribute+" decides what it accepts")
	case mayRaise(k.function):
		return c.guard(s, k.decorator, "the validator "+k.attribute+" checks it")
	}
	return s
}

func (c *codeReader) withSerializer(s *shape.Shape, k hook) *shape.Shape {
	if c.decodes() {
		return s
	}
	return shape.Unresolved(c.at(k.decorator), "the serializer "+k.attribute+" decides how it is written")
}

// methodOf returns the declaration of the first of some names that a class has or inherits, or nil.
func (c *codeReader) methodOf(h *hierarchy, names ...string) *node {
	for _, name := range names {
		for _, class := range slices.Backward(h.classes) {
			if bindings := c.scopes[class].names[name]; bindings != nil {
				return bindings[len(bindings)-1].node
			}
		}
	}
	return nil
}

// nameOfMethod returns the name that a method or an attribute has in its class.
func nameOfMethod(declaration *node) string {
	return cmp.Or(declaration.Get("name"), declaration.Get("left")).Str()
}

// harmlessKinds are the parts of a function that cannot raise an exception by themselves.
var harmlessKinds = setOf(
	"assignment", "block", "boolean_operator", "conditional_expression", "elif_clause", "ellipsis", "else_clause",
	"expression_statement", "false", "float", "identifier", "if_statement", "integer", "list", "none", "not_operator",
	"parenthesized_expression", "pass_statement", "return_statement", "string", "string_content", "string_end",
	"string_start", "true",
)

// mayRaise reports whether a function may refuse a value. One that only picks and stores values cannot:
//
//	def default_role(cls, role):
//	    return "user" if role is None else role
//
// Any call, index or arithmetic may, and so may a function that cannot be found.
func mayRaise(function *node) bool {
	if !isOneOf(function, "function_definition", "lambda") {
		return true
	}

	found := false
	walk(function.Get("body"), func(n *node) bool {
		isOwnAttribute := n.Is("attribute") && isSelf(n.Get("object"))
		isOrdering := slices.ContainsFunc(n.Children, func(sign *node) bool {
			return isOneOf(sign, "<", "<=", ">", ">=", "in", "not in")
		})
		isEquality := n.Is("comparison_operator") && !isOrdering
		isHarmless := !n.Named || harmlessKinds[n.Kind] || isOwnAttribute || isEquality
		found = found || !isHarmless
		return n.Named && !found
	})
	return found
}
