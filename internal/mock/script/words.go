package script

import (
	"fmt"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/doc"
	"evidence/internal/shape"
)

// describe words a value, for a case's name and for a sentence.
func describe(of *shape.Shape, alt *shape.Alt, value any) (suffix, says string) {
	if variant := variantName(of, alt); variant != "" {
		return "@" + variant, "as the variant " + variant
	}
	text, isText := value.(string)
	switch {
	case isText && alt.Values != nil:
		return "=" + text, "set to " + doc.Spell(value)
	case isText, alt.Type == shape.Integer && alt.Values == nil:
		return "=" + string(alt.Type), "as " + withArticle(string(alt.Type))
	case alt.Type == shape.Array, alt.Type == shape.Object, alt.Untyped():
		return "=" + eventmap.TypeOf(value), "as " + withArticle(eventmap.TypeOf(value))
	}
	if value == nil {
		return "=null", "null"
	}
	return "=" + doc.Compact(value), "set to " + doc.Compact(value)
}

func withArticle(noun string) string {
	if strings.ContainsAny(noun[:1], "aeiou") {
		return "an " + noun
	}
	return "a " + noun
}

// variantName tells an object from the others in a union. It is "" if there are none.
func variantName(of *shape.Shape, alt *shape.Alt) string {
	variants := of.Objects()
	if alt.Type != shape.Object || len(variants) < 2 {
		return ""
	}
	if values := alt.TagValues(shape.TagOf(variants)); len(values) > 0 {
		return fmt.Sprint(values[0].V)
	}
	if alt.Name != "" {
		return alt.Name
	}
	return fmt.Sprint(slices.Index(variants, alt) + 1)
}

// words names the frame that is being varied, in a sentence.
func (v *varier) words() string {
	switch {
	case v.play.isWhole && v.script.HasEventsRoute():
		return "the reply that starts the run"
	case v.play.isWhole:
		return "a reply that is not streamed"
	case v.script.isDocument():
		return "the reply"
	}
	return v.kind.words()
}
