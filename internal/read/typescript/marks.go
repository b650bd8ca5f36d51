package typescript

import (
	"regexp"

	"evidence/internal/read/syntax"
	"evidence/internal/shape"
)

// marks is a set of things that are said of a member, and not of its values.
// They are written in two places:
//
//	/** @deprecated */ a: string       on the member itself
//	b: Type.String({writeOnly: true})  on a schema, for whichever member holds it
type marks uint8

const (
	deprecatedMark marks = 1 << iota
	writeOnlyMark
)

func (m marks) has(mark marks) bool { return m&mark != 0 }

// deprecatedTag matches the tag after a blank or a star, so not in `@deprecated` or in an email address.
var deprecatedTag = regexp.MustCompile(`[\s*]@deprecated(\s|\*/|[:.,(])`)

// marksInDoc reads the JSDoc comment of a property.
func marksInDoc(property *syntax.Node) marks {
	if deprecatedTag.MatchString(property.Doc) {
		return deprecatedMark
	}
	return 0
}

// marksInOptions reads the options of a TypeBox builder, or the metadata of a zod schema.
func marksInOptions(options *value) marks {
	var found marks
	if options.entry("deprecated").isTrue() {
		found |= deprecatedMark
	}
	if options.entry("writeOnly").isTrue() {
		found |= writeOnlyMark
	}
	return found
}

// withMarks returns the term with more marks. It asks for them only when the term is worked out.
func (t *term) withMarks(at shape.Place, added func() marks) *term {
	return lazyTerm(at, func() *term {
		marked := termOf(t.variants()...)
		marked.marks = t.marks | added()
		return marked
	})
}

// keepingMarksOf gives a new, lazy term the marks of the term that it is worked out from, and returns it.
func (t *term) keepingMarksOf(original *term) *term {
	t.original = original
	return t
}

// allMarks works out a member's term, and returns its marks with the member's own.
func (m member) allMarks() marks {
	m.term.variants()
	return m.marks | m.term.marks
}
