package python

import (
	"cmp"

	"evidence/internal/shape"
)

// limitKeywords are the options of Field and its like that rule out values.
var limitKeywords = [...]string{
	"gt", "ge", "lt", "le", "multiple_of", "min_length", "max_length", "min_items", "max_items", "unique_items",
	"pattern", "regex", "max_digits", "decimal_places", "const", "ascii_only",
}

// keywordsByType has those of them that a shape can express, for each type.
var keywordsByType = map[shape.Type]map[string]bool{
	shape.Integer: setOf("gt", "ge", "lt", "le", "multiple_of"),
	shape.Number:  setOf("gt", "ge", "lt", "le", "multiple_of"),
	shape.String:  setOf("min_length", "max_length", "pattern", "regex"),
	shape.Array:   setOf("min_length", "max_length", "min_items", "max_items", "unique_items"),
	shape.Object:  setOf("min_length", "max_length"),
}

// limits has the argument that is given for each of limitKeywords, or nil.
type limits [len(limitKeywords)]*node

// first returns one of the arguments, or nil if there is none.
func (l limits) first() *node { return cmp.Or(l[:]...) }

// demands is what Field and the notes in Annotated ask of the values in one place.
type demands struct {
	limits limits

	// These are the arguments of options that override a setting. Each is nil if it is not given.
	strict, allowsInfinity, coercesNumbers, stripsBlanks *node

	isStrict  bool   // it has the note Strict(), or a type such as StrictInt
	isKey     bool   // it is the key of a dict
	tag       string // the field by which a union picks its member
	omitsNull bool   // None is not written as null

	isOutermost bool // the program converts the class itself, and no model round it does
}

// withOptions adds the arguments of a call such as Field(ge=1). Notes are
// read from the outside in, and the outer one wins, so what is there already stands.
func (c *codeReader) withOptions(d demands, args arguments) demands {
	given := func(keyword string) *node {
		if arg := args.named[keyword]; !arg.Is("none") {
			return arg
		}
		return nil
	}

	for i, keyword := range limitKeywords {
		if !c.isOff(args.named, keyword) {
			d.limits[i] = cmp.Or(d.limits[i], given(keyword))
		}
	}
	d.strict = cmp.Or(d.strict, given("strict"))
	d.allowsInfinity = cmp.Or(d.allowsInfinity, given("allow_inf_nan"))
	d.coercesNumbers = cmp.Or(d.coercesNumbers, given("coerce_numbers_to_str"))
	d.stripsBlanks = cmp.Or(d.stripsBlanks, given("strip_whitespace"))
	return d
}

// option returns whether an option is on: by its own argument, or else by one of some settings.
func (c *codeReader) option(own *node, in reading, settings ...string) bool {
	if value, ok := c.constant(own); ok {
		return value == true
	}
	return c.isOn(in.rules.settings, settings...)
}

// coerces reports whether pydantic takes values of other types too, and converts them.
func (c *codeReader) coerces(in reading) bool {
	if in.demands.isKey {
		return true
	}
	if in.demands.isStrict && in.demands.strict == nil {
		return false
	}
	return c.validates(in) && !c.option(in.demands.strict, in, "strict")
}

// limited returns an alternative with the limits that are demanded of it. One that cannot be expressed is a guard.
func (c *codeReader) limited(alt *shape.Alt, in reading) *shape.Shape {
	args := arguments{named: map[string]*node{}}
	var others limits
	for i, arg := range in.demands.limits {
		if _, isConstant := c.constant(arg); isConstant && keywordsByType[alt.Type][limitKeywords[i]] {
			args.named[limitKeywords[i]] = arg
		} else {
			others[i] = arg
		}
	}

	alt.Limits = c.limitsOf(alt, args)
	return c.guardLimits(shape.Of(alt), others)
}

// guardLimits guards a shape if there are limits on it, which cannot be expressed.
func (c *codeReader) guardLimits(s *shape.Shape, l limits) *shape.Shape {
	if arg := l.first(); arg != nil {
		return c.guard(s, arg, "the limit "+excerpt(c.parent(arg))+" cannot be checked")
	}
	return s
}

// inertNotes say nothing of the values on the wire.
var inertNotes = setOf(
	"annotated_types.Unit", "annotated_types.doc", "pydantic.Examples", "pydantic.FailFast", "pydantic.SkipJsonSchema",
	"pydantic.Tag", "pydantic.WithJsonSchema", "typing.Doc", "typing.deprecated", "warnings.deprecated",
)

// The notes that bear on one direction only. Each of these leaves the values to a function.
var (
	decodingNotes = setOf("pydantic.BeforeValidator", "pydantic.PlainValidator", "pydantic.WrapValidator")
	encodingNotes = setOf("pydantic.PlainSerializer", "pydantic.SerializeAsAny", "pydantic.WrapSerializer")
)

// withNotes reads Annotated[type, notes…], from the last note inwards. In
//
//	Annotated[int, Field(gt=0), AfterValidator(is_even)]
//
// the validator guards what is inside it, and Field adds a demand, with which int is then read.
func (c *codeReader) withNotes(in reading, notes []*node) *shape.Shape {
	if len(notes) == 0 || !in.rules.isPydantic {
		return c.shapeOf(in)
	}
	note := c.dereference(notes[len(notes)-1])
	rest := notes[:len(notes)-1]
	name := c.libraryName(note)
	args := argumentsOf(note)

	if keywords, ok := annotatedTypes[name]; ok {
		args = args.byKeyword(keywords)
		name = "pydantic.Field"
	}

	switch {
	case args.hasSplat:
		return shape.Unresolved(c.at(note), "the arguments of "+excerpt(note)+" cannot be read")
	case name == "pydantic.Field", name == "pydantic.StringConstraints":
		return c.withField(in, args, rest)
	case name == "pydantic.Strict":
		return c.withStrict(in, args.get(0, "strict"), rest)
	case name == "pydantic.AllowInfNan":
		in.demands = c.withOptions(in.demands, args.byKeyword([]string{"allow_inf_nan"}))
	case name == "pydantic.Discriminator":
		return c.withDiscriminator(in, note, rest)
	case name == "pydantic.AfterValidator", name == "annotated_types.Predicate":
		return c.withCheck(in, note, rest)
	case decodingNotes[name] && c.decodes():
		return shape.Unresolved(c.at(note), "the validator "+excerpt(args.get(0, "func"))+" decides what it accepts")
	case encodingNotes[name] && !c.decodes():
		return shape.Unresolved(c.at(note), whySerialized)
	case name == "pydantic.SkipValidation" && c.decodes():
		return shape.Plain(shape.Any, c.at(note))
	case name == "pydantic.Json" && c.decodes():
		return c.guard(shape.Plain(shape.String, c.at(note)), note, "pydantic reads the text as JSON")
	case !c.isInert(note):
		return shape.Unresolved(c.at(note), "the note "+excerpt(note)+" may change how it is read and written")
	}
	return c.withNotes(in, rest)
}

// withField is withNotes inside of Field(…).
func (c *codeReader) withField(in reading, args arguments, rest []*node) *shape.Shape {
	in.demands = c.withOptions(in.demands, args)
	for _, option := range []*node{in.demands.strict, in.demands.coercesNumbers, in.demands.stripsBlanks} {
		if _, isConstant := c.constant(option); option != nil && !isConstant && c.decodes() {
			return shape.Unresolved(c.at(option), excerpt(c.parent(option))+" is not a constant")
		}
	}
	if discriminator := args.named["discriminator"]; discriminator != nil && !discriminator.Is("none") {
		return c.withDiscriminator(in, c.dereference(discriminator), rest)
	}
	return c.withNotes(in, rest)
}

// withStrict is withNotes inside of Strict(…), whose argument may be left out.
func (c *codeReader) withStrict(in reading, strict *node, rest []*node) *shape.Shape {
	in.demands.isStrict = in.demands.isStrict || strict == nil
	return c.withField(in, arguments{named: map[string]*node{"strict": strict}}, rest)
}

// withDiscriminator is withNotes inside of "type", Discriminator("type") or Discriminator(function).
func (c *codeReader) withDiscriminator(in reading, discriminator *node, rest []*node) *shape.Shape {
	if c.libraryName(discriminator) == "pydantic.Discriminator" {
		discriminator = cmp.Or(argumentsOf(discriminator).get(0, "discriminator"), discriminator)
	}

	tag, isConstant := c.constantString(discriminator)
	if !isConstant {
		return c.guard(c.withNotes(in, rest), discriminator, excerpt(discriminator)+" picks the member of the union")
	}
	if c.decodes() {
		in.demands.tag = tag
	}
	return c.withNotes(in, rest)
}

// withCheck is withNotes inside of a function that gets the value once it has its type.
func (c *codeReader) withCheck(in reading, note *node, rest []*node) *shape.Shape {
	// Limits further out are for what the function returns.
	outer := in.demands.limits
	in.demands.limits = limits{}
	s := c.guardLimits(c.withNotes(in, rest), outer)

	function := argumentsOf(note).get(0, "func")
	if c.libraryName(note) == "pydantic.AfterValidator" && !mayRaise(c.functionNamedBy(function)) {
		return s
	}
	return c.guard(s, note, "the validator "+excerpt(function)+" checks it")
}

// functionNamedBy returns the definition or the lambda that an expression stands for, or nil.
func (c *codeReader) functionNamedBy(n *node) *node {
	if function := c.dereference(n); function.Is("lambda") {
		return function
	}
	decl := c.resolve(n).decl
	if decl == nil || !decl.node.Is("function_definition") || c.decoratorsOf(decl.node) != nil {
		return nil
	}
	return decl.node
}

// isInert reports whether a note leaves the values alone, in the direction that is being read.
func (c *codeReader) isInert(note *node) bool {
	name := c.libraryName(note)
	isForOtherDirection := decodingNotes[name] || encodingNotes[name] || name == "pydantic.SkipValidation"
	if inertNotes[name] || isForOtherDirection || name == "pydantic.Json" {
		return true
	}
	if _, isConstant := c.constant(note); isConstant || isOneOf(note, "string", "dictionary") {
		return true
	}

	// pydantic passes over an object of the project's, unless its class has a hook.
	class := c.classNamedBy(c.headOf(note))
	if class == nil {
		return false
	}
	h := c.hierarchyOf(class)
	return !h.hasUnknownBase() && h.broken == nil && c.methodOf(h, schemaHooks...) == nil
}
