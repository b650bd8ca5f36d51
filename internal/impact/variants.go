package impact

import (
	"cmp"
	"slices"
	"strings"

	"evidence/internal/doc"
	"evidence/internal/finding/phrase"
	"evidence/internal/finding/suggest"
	"evidence/internal/shape"
)

// variant is one object of a union, with what tells it from the others.
type variant struct {
	*shape.Alt
	key       string // the union's tag, if this variant has it
	value     shape.Value
	signature string // all its fixed values
	matched   bool
}

// variantsOf gives each object once for each value of the union's tag, so that
// joining or splitting variants that share a shape is no change.
func variantsOf(alts []*shape.Alt, tag string) []*variant {
	var variants []*variant
	for _, a := range alts {
		values := a.TagValues(tag)
		if len(values) == 0 {
			variants = append(variants, &variant{Alt: a, value: shape.Value{At: a.At}})
		}
		for _, v := range values {
			variants = append(variants, &variant{Alt: a.Tagged(tag, v), key: tag, value: v})
		}
	}
	for _, v := range variants {
		var fixed []string
		for _, f := range v.Fields {
			if values := v.TagValues(f.Name); len(values) == 1 {
				fixed = append(fixed, f.Name+"="+doc.Spell(values[0].V))
			}
		}
		slices.Sort(fixed)
		v.signature = strings.Join(fixed, " ")
	}
	return variants
}

func (v *variant) name(at spot) string {
	if v.key == "" {
		var keys []string
		for _, f := range v.Fields {
			keys = append(keys, f.Name)
		}
		return "{" + phrase.List(keys, 4) + "}"
	}
	return shape.Tag{Path: at.path.Child(v.key), Value: v.value.V}.String()
}

// likeness is the share of their fields that two objects have in common, with
// a little for each that has the same type too.
func likeness(a, b *variant) float64 {
	common, score := 0, 0.0
	for _, f := range a.Fields {
		if g, ok := b.Field(f.Name); ok {
			if common, score = common+1, score+1; f.Required == g.Required && f.Shape.TypeName() == g.Shape.TypeName() {
				score += 0.1
			}
			if f.Shape.Identity() == g.Shape.Identity() || len(f.Shape.Objects()) > 0 && keysOf(f.Shape) == keysOf(g.Shape) {
				score += 0.1
			}
		}
	}
	if len(a.Fields)+len(b.Fields) == 0 {
		return 1
	}
	return score / float64(len(a.Fields)+len(b.Fields)-common)
}

func keysOf(s *shape.Shape) string {
	var keys []string
	for _, f := range s.Objects()[:min(1, len(s.Objects()))] {
		for _, field := range f.Fields {
			keys = append(keys, field.Name)
		}
	}
	slices.Sort(keys)
	return strings.Join(keys, " ")
}

// apart reports whether no message could be both: they fix one key to different values.
func apart(a, b *variant) bool {
	return slices.ContainsFunc(a.Fields, func(f shape.Field) bool {
		x, y := a.TagValues(f.Name), b.TagValues(f.Name)
		return len(x) == 1 && len(y) > 0 && len(without(x, y)) == 1
	})
}

// searchLimit bounds the candidates that are weighed for one variant.
const searchLimit = 200

func best(v *variant, candidates []*variant, allowed func(*variant) bool) *variant {
	var found *variant
	top := -1.0
	for _, c := range candidates[:min(len(candidates), searchLimit)] {
		if !allowed(c) {
			continue
		}
		score := likeness(v, c)
		if !c.matched {
			score += 0.01
		}
		if score > top {
			found, top = c, score
		}
	}
	return found
}

// variants pairs the objects of two unions by their tags, and then by their
// fields. Names and positions play no part.
func (d *differ) variants(oldAlts, newAlts []*shape.Alt, at spot) {
	if len(oldAlts) == 1 && len(newAlts) == 1 {
		d.fields(oldAlts[0], newAlts[0], at)
		return
	}
	oldTag, newTag := shape.TagOf(oldAlts), shape.TagOf(newAlts)
	before, after := variantsOf(oldAlts, cmp.Or(oldTag, newTag)), variantsOf(newAlts, cmp.Or(newTag, oldTag))
	bySignature, byValue := map[string][]*variant{}, map[any][]*variant{}
	for _, v := range after {
		bySignature[v.signature], byValue[v.value.V] = append(bySignature[v.signature], v), append(byValue[v.value.V], v)
	}
	first := len(d.changes)
	pair := func(was, now *variant) {
		if now == nil {
			return
		}
		was.matched, now.matched = true, true
		here := at
		if here.sometimes = at.sometimes || len(before) > 1; was.key != "" {
			here.variants = append(slices.Clip(at.variants), was.name(at))
		}
		d.fields(was.Alt, now.Alt, here)
	}
	for _, candidates := range []func(*variant) []*variant{
		func(v *variant) []*variant { return bySignature[v.signature] },
		func(v *variant) []*variant { return byValue[v.value.V] }, // the tag's key may have been renamed
		func(*variant) []*variant { return after },
	} {
		for _, v := range before {
			if !v.matched {
				pair(v, best(v, candidates(v), func(c *variant) bool {
					sameTag := v.key != "" && c.key != "" && v.value.V == c.value.V
					return sameTag && (len(byValue[c.value.V]) == 1 && !c.matched || !apart(v, c)) || !apart(v, c) && (v.key == "" || c.key == "") && likeness(v, c) >= 0.5
				}))
			}
		}
	}
	// A change to every variant is met by every value.
	count := map[string]int{}
	for _, c := range d.changes[first:] {
		count[c.wire()+c.says]++
	}
	for i, c := range d.changes[first:] {
		if count[c.wire()+c.says] >= len(before) && c.kind == newlyRequired {
			d.changes[first+i].sometimes = at.sometimes
		}
	}
	d.unpaired(before, after, at)
}

func (d *differ) unpaired(before, after []*variant, at spot) {
	isMatched := func(v *variant) bool { return v.matched }
	gone, added := slices.DeleteFunc(slices.Clone(before), isMatched), slices.DeleteFunc(slices.Clone(after), isMatched)
	isBlank := func(v *variant) bool { return len(v.Fields) == 0 && !v.Closed }
	noun, blank := "variant", slices.ContainsFunc(after, isBlank) // a blank object still takes whatever was written
	if len(at.path) == 0 {
		noun = "event"
	}
	for _, v := range gone {
		here := at
		here.was, here.sometimes = v.value.At, at.sometimes || len(before) > 1
		// A reader has no tag by which to miss an untagged variant.
		unmissed := isBlank(v) || v.key == "" && len(before) > len(gone)
		k := kind{variantRemoved.name, !unmissed, !blank}
		c := d.add(k, here, "lost the %s %s", noun, v.name(at))
		var names []string
		var alike []*variant
		for _, other := range added[:min(len(added), searchLimit)] {
			if !other.matched && other.key != "" && v.key != "" && (likeness(v, other) >= 0.6 || suggest.Distance(doc.Spell(v.value.V), doc.Spell(other.value.V)) <= 2) {
				names, alike = append(names, doc.Spell(other.value.V)), append(alike, other)
			}
		}
		if i := likeliest(doc.Spell(v.value.V), names, len(gone) == 1); i >= 0 {
			c.hint, c.now, alike[i].matched = "likely renamed to "+names[i], alike[i].value.At, true
		}
	}
	for _, v := range added {
		if here := at; !v.matched {
			here.was, here.now = shape.Place{}, v.value.At
			d.add(variantAdded, here, "gained the %s %s", noun, v.name(at))
		}
	}
}
