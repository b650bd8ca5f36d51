package schema

import (
	"evidence/internal/doc"
	"evidence/internal/shape"
)

// constraints reads the keywords that are no part of any one alternative. Each gives a
// shape, which is nil if the schema does not use the keyword.
func (r *Reader) constraints(schema cursor) []*shape.Shape {
	all := []*shape.Shape{r.negation(schema), r.conditional(schema)}
	all = append(all, r.dependencies(schema)...)

	if contains := schema.keyword("contains"); contains.Value != nil {
		all = append(all, shape.Constraint{
			Keyword: shape.Contains,
			At:      contains.at(),
			Subject: r.shapeOf(contains),
			Least:   numberIn(schema.keyword("minContains").Value),
			Most:    numberIn(schema.keyword("maxContains").Value),
		}.Shape())
	}
	if names := schema.keyword("propertyNames"); names.Value != nil {
		rule := shape.Constraint{Keyword: shape.PropertyNames, At: names.at(), Subject: r.shapeOf(names)}
		all = append(all, rule.Shape())
	}
	return all
}

// negation reads not. One that only lists constants, such as not: {enum: [a, b]}, also takes
// them out of the alternatives.
func (r *Reader) negation(schema cursor) *shape.Shape {
	not := schema.get("not")
	if not.Value == nil {
		return nil
	}
	exact := shape.Constraint{Keyword: shape.Not, At: not.at(), Subject: r.shapeOf(not)}.Shape()

	listed := constants(not)
	if len(not.Value.Pairs()) != 1 || listed == nil {
		return exact
	}
	outline := &shape.Alt{Type: shape.Any, At: not.at()}
	values, _ := listed.Constants()
	for _, value := range values {
		outline.Except = append(outline.Except, value.V)
	}
	return shape.Outlined(shape.Of(outline), exact)
}

// conditional reads if, then and else.
func (r *Reader) conditional(schema cursor) *shape.Shape {
	condition := schema.keyword("if")
	if condition.Value == nil {
		return nil
	}
	return r.outlinedIf(schema, shape.Constraint{
		Keyword: shape.If,
		At:      condition.at(),
		Subject: r.shapeOf(condition),
		Then:    r.shapeOf(schema.get("then")),
		Else:    r.shapeOf(schema.get("else")),
	})
}

// dependencies reads what must hold of an object that has a certain key. That is a list of
// keys that it must have too, or a schema. Later drafts have a keyword for each.
func (r *Reader) dependencies(schema cursor) []*shape.Shape {
	var all []*shape.Shape
	for _, keyword := range []string{"dependencies", "dependentRequired", "dependentSchemas"} {
		for _, entry := range schema.keyword(keyword).Value.Pairs() {
			dependency := schema.enter(entry)
			at := dependency.at()

			then := objectWithKeys(dependency.Value.Items(), at)
			if !dependency.Value.Is(doc.List) {
				then = r.shapeOf(dependency)
			}
			hasKey := objectWithKeys([]doc.Entry{{Value: &doc.Node{Kind: doc.String, Text: entry.Key}}}, at)
			rule := shape.Constraint{Keyword: shape.If, At: at, Subject: hasKey, Then: then}
			all = append(all, r.outlinedIf(schema, rule))
		}
	}
	return all
}

// objectWithKeys is an object that requires the keys in a list, and says nothing more.
func objectWithKeys(keys []doc.Entry, at shape.Place) *shape.Shape {
	object := &shape.Alt{Type: shape.Object, At: at}
	for _, key := range keys {
		object = object.With(requiredName(key.Value.Text, at))
	}
	return shape.Of(object)
}

// outlinedIf is a conditional, whose alternative shows the fields that only its branches declare:
//
//	properties: {kind: {type: string}}
//	if:   {properties: {kind: {const: cat}}}
//	then: {required: [lives], properties: {lives: {type: integer}}}
//
// This gives an optional field lives.
func (r *Reader) outlinedIf(schema cursor, c shape.Constraint) *shape.Shape {
	outline := shape.Ref("", c.At, func() *shape.Shape {
		object := &shape.Alt{Type: shape.Object, Implied: true, Fields: branchFields(schema, c), At: schema.at()}
		if object.Fields == nil {
			return shape.Plain(shape.Any, c.At)
		}
		return shape.Of(object)
	})
	return shape.Outlined(outline, c.Shape())
}

// branchFields lists the fields that only a conditional's then or else declares, and not the schema around it.
func branchFields(schema cursor, c shape.Constraint) []shape.Field {
	var fields []shape.Field
	branches := map[string][]shape.Branch{}
	add := func(branch *shape.Shape, ifMet bool) {
		for _, object := range branch.Objects() {
			for _, field := range object.Fields {
				if field.NameOnly || schema.Value.Get("properties").Get(field.Name) != nil {
					continue
				}
				if branches[field.Name] == nil {
					fields = append(fields, field)
				}
				declared := shape.Branch{Condition: c.Subject, IfMet: ifMet, Shape: field.Shape}
				branches[field.Name] = append(branches[field.Name], declared)
			}
		}
	}
	add(c.Then, true)
	add(c.Else, false)

	for i, field := range fields {
		field.Required = false
		fields[i] = field.InBranches(branches[field.Name])
	}
	return fields
}

// withUnevaluated adds to the shape of all a schema's other keywords what it says of
// the keys and elements that those leave out.
func (r *Reader) withUnevaluated(schema cursor, others *shape.Shape) *shape.Shape {
	for _, keyword := range []shape.Keyword{shape.UnevaluatedProperties, shape.UnevaluatedItems} {
		rest := schema.keyword(string(keyword))
		if rest.Value == nil {
			continue
		}
		if others == nil {
			others = shape.Plain(shape.Any, schema.at())
		}
		exact := shape.Constraint{Keyword: keyword, At: rest.at(), Subject: others, Then: r.shapeOf(rest)}
		others = shape.Outlined(others, exact.Shape())
	}
	return others
}
