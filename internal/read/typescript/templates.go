package typescript

import (
	"regexp"
	"strings"

	"evidence/internal/read/syntax"
	"evidence/internal/shape"
)

// templateType reads a template literal type. If every placeholder is a few
// constants, it spells out all the strings. Otherwise it gives a pattern:
//
//	`${"a" | "b"}.done`    is    "a.done" | "b.done"
//	`id_${string}`         is    a string that matches ^id_[\s\S]*$
func (r *reader) templateType(n *syntax.Node, e *env) *term {
	at := e.at(n)
	texts, placeholders := splitTemplate(n, "template_type")

	spelled := []string{texts[0]}
	for i, placeholder := range placeholders {
		t := r.typeAt(part(placeholder, 0), e)
		if unknown := t.firstUnknown(); unknown != nil {
			return termOf(unknown)
		}

		choices, notConstant := keyNames(t, at)
		if notConstant != nil || len(choices)*len(spelled) > maxSize {
			return templatePattern(texts, at)
		}

		var longer []string
		for _, start := range spelled {
			for _, choice := range choices {
				if len(start)+len(choice) > maxSize {
					return tooLarge(at)
				}
				longer = append(longer, start+choice+texts[i+1])
			}
		}
		spelled = longer
	}

	literals := make([]*term, len(spelled))
	for i, text := range spelled {
		literals[i] = literal(text, at)
	}
	return union(at, literals...)
}

// templatePattern returns the strings that have the texts in order, with anything between them.
func templatePattern(texts []string, at shape.Place) *term {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = regexp.QuoteMeta(text)
	}

	pattern := "^" + strings.Join(quoted, `[\s\S]*`) + "$"
	return limited(shape.String, shape.Limits{Pattern: pattern}, at)
}

// templateString evaluates a template that is an expression, and not a type.
func (r *reader) templateString(n *syntax.Node, e *env) *value {
	at := e.at(n)
	texts, placeholders := splitTemplate(n, "template_substitution")

	result := constantValue(texts[0], at)
	for i, placeholder := range placeholders {
		result = binaryOperation("+", result, r.evaluate(part(placeholder, 0), e), at)
		result = binaryOperation("+", result, constantValue(texts[i+1], at), at)
	}
	return result
}

// splitTemplate returns a template's placeholders, and the texts around them.
// There is always one text more: `a${x}${y}` has the texts "a", "" and "".
func splitTemplate(n *syntax.Node, placeholderKind string) (texts []string, placeholders []*syntax.Node) {
	texts = []string{""}
	for _, piece := range n.Parts() {
		if piece.Is(placeholderKind) {
			placeholders = append(placeholders, piece)
			texts = append(texts, "")
		} else {
			texts[len(texts)-1] += piece.Text
		}
	}

	for i, text := range texts {
		texts[i] = unescape(text)
	}
	return texts, placeholders
}
