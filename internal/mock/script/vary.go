package script

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/shape"
)

// varier makes the cases that change one frame. For {size?: integer | null, by?: Cat | Dog} and {"size": 1} they are
//
//	size=absent   size=null   by@cat   by@dog
//
// and then, from the last two, the cases that change one value of a cat or of a dog.
type varier struct {
	*filler
	play *Play
	kind *kind

	scene    *scene
	index    int
	original original

	inList  bool                // the case so far has added an element to a list
	entered map[*shape.Alt]bool // the objects that are being varied and, within a list, all that have been
	visits  map[*shape.Alt]int  // outside lists
}

const (
	maxVariedDepth = 12

	// maxOpenValues is how many names of an open enum get a case. A longer one is a list of models or the like.
	maxOpenValues = 20

	// maxPlacesForAnObject is in how many places of one frame a declaration is varied. Objects may all
	// refer to each other.
	maxPlacesForAnObject = 2
)

// vary adds the changes of one frame in a case's scene.
func (p *Play) vary(parent *Case, index int, k *kind) {
	frame := parent.scene.frames[index]
	v := &varier{
		filler:   p.script.fillerFor(k),
		play:     p,
		kind:     k,
		scene:    parent.scene,
		index:    index,
		original: p.originalOf(frame),
		visits:   map[*shape.Alt]int{},
		entered:  map[*shape.Alt]bool{},
	}
	if p.isWhole {
		v.limits = p.wholeLimits()
	} else {
		v.ties = append(v.ties, p.script.spanTies(frame)...)
	}
	if index := indexPath(k.binding); index != nil {
		v.ties = append(v.ties, index[:max(len(index)-1, 1)]) // the first piece of a call must have all of it
	}

	v.below(place{parent: parent, frame: frame}, k.shape)
}

// place is a value in a frame, as some case has it.
type place struct {
	parent *Case
	frame  any
	path   eventmap.Path
	label  string // the path without its indexes, and with the variants on the way

	variant string // the innermost of those
	isAdded bool   // the parent has put it there
}

func (at place) child(key string) place {
	at.path = at.path.Child(key)
	at.label = strings.TrimPrefix(at.label+"."+key, ".")
	return at
}

func (at place) firstElement() place {
	at.path = at.path.Child("0")
	return at
}

// below changes what is inside a value.
func (v *varier) below(at place, of *shape.Shape) {
	value := shape.ValueAt(at.frame, at.path)
	alt := altOf(of, value)
	if alt == nil || v.entered[alt] || len(at.path) > maxVariedDepth {
		return
	}
	if !v.inList && alt.Type == shape.Object {
		v.visits[alt]++
		if v.visits[alt] > maxPlacesForAnObject {
			return
		}
	}
	v.entered[alt] = true
	defer func() { v.entered[alt] = v.inList && alt.Type == shape.Object }()

	switch alt.Type {
	case shape.Array:
		v.varyList(at, alt)
	case shape.Object:
		v.addLaterKey(at, alt)
		for _, field := range alt.Fields {
			if !field.WriteOnly && !field.NameOnly {
				v.varyKey(at.child(field.Name), field)
			}
		}
		if object, _ := value.(map[string]any); alt.Extra != nil && len(object) == 0 && !alt.Extra.HasAny() {
			v.varyKey(at.child("key"), shape.Field{Shape: alt.Extra, At: alt.At})
		}
	}
}

// varyKey leaves a key out, gives it each other value, and goes on inside the one that it has.
func (v *varier) varyKey(at place, field shape.Field) {
	isTied := slices.ContainsFunc(v.ties, func(tie eventmap.Path) bool { return shape.HasPrefix(at.path, tie) })
	if isTied || v.scene.isFailure() && !leadsTo(v.kind.binding.Paths(), at.path) {
		return
	}
	current, isPresent := valueAt(at.frame, at.path)

	if !v.holdsTie(at) {
		if isPresent && !field.Required {
			v.add(at, field, without(at.frame, at.path), "=absent", "absent")
		}
		for _, alt := range field.Shape.KnownAlts() {
			v.varyValue(at, field, alt)
		}
	}
	if current != nil {
		v.below(at, field.Shape)
	}
}

// holdsTie reports whether a value has something in it that ties the run together.
func (v *varier) holdsTie(at place) bool {
	return slices.ContainsFunc(v.ties, func(tie eventmap.Path) bool {
		return shape.HasPrefix(tie, at.path) && has(at.frame, tie)
	})
}

// mayOnlyEmpty reports whether a key may be given no value but null.
func (v *varier) mayOnlyEmpty(at place, field shape.Field) bool {
	isBesideEcho := len(v.echoes) > 0 && len(at.path) <= echoDepth
	isRunsError := field.Name == errorKey && (len(at.path) == 1 || isBesideEcho)
	tellsOfRun := isRunsError || isAmong(v.quiet, at.path) || isAmong(v.echoes, at.path)
	isNeverSent := field.Deprecated || mayRepeatText(field)
	return tellsOfRun || isNeverSent || v.scene.isFailure()
}

// varyValue gives a key the values of one alternative.
func (v *varier) varyValue(at place, field shape.Field, alt *shape.Alt) {
	current, isPresent := valueAt(at.frame, at.path)
	if alt.Type != shape.Null && v.mayOnlyEmpty(at, field) {
		return
	}
	isCurrent := isPresent && altOf(field.Shape, current) == alt

	for _, value := range v.valuesOf(field.Shape, alt, at.path, isCurrent) {
		if isPresent && eventmap.Equal(value, current) || v.mayTellOfFailure(value) {
			continue
		}
		suffix, says := describe(field.Shape, alt, value)
		c := v.add(at, field, with(at.frame, at.path, value), suffix, says)
		if c != nil {
			v.below(at.madeBy(c, suffix), shape.Of(alt))
		}
	}
}

// mayTellOfFailure reports whether a constant is a word such as "failed", at the end of a run whose
// failures the map cannot tell.
func (v *varier) mayTellOfFailure(value any) bool {
	word, _ := value.(string)
	s := v.play.script
	isEnd := v.scene.place == asEnd || v.scene.place == asPlain && v.index == v.play.end
	isTold := s.firstBound(is(s.failure)) != nil && v.original.effect.gives(s.codec.Succeeds)
	namesAnEnd := !v.inList && slices.Contains(endWords, word)
	return isEnd && !isTold && namesAnEnd
}

// madeBy is the place of the value that a case has put there.
func (at place) madeBy(c *Case, suffix string) place {
	at.parent = c
	at.frame = c.frame
	at.isAdded = true
	if strings.HasPrefix(suffix, "@") {
		at.label += suffix
		at.variant = suffix[1:]
	}
	return at
}

// valuesOf lists the values of an alternative that are worth a case.
func (v *varier) valuesOf(of *shape.Shape, alt *shape.Alt, path eventmap.Path, isCurrent bool) (values []any) {
	switch {
	case alt.Values != nil:
		_, isClosed := of.Constants()
		for i, value := range alt.Values {
			if isClosed || len(alt.Values) <= maxOpenValues || i == 0 {
				values = append(values, value.V)
			}
		}
		return values
	case alt.Type == shape.Boolean:
		return []any{false, true}
	case alt.Type == shape.Number && !isIndexKey(keyOf(path)):
		values = append(values, json.Number("0.5"))
	case alt.Type == shape.Unknown:
		return nil
	}
	v.start(path)
	if value, ok := v.fillAlt(alt, nil, path); ok && !isCurrent && values == nil {
		values = append(values, value)
	}
	return values
}

func (v *varier) add(at place, field shape.Field, frame any, suffix, says string) *Case {
	c := v.change(at, field, frame, suffix, says)
	if c == nil {
		return nil
	}
	return v.play.add(c)
}

// change makes the case for a changed frame. It is nil if upstream does not allow that, or its meaning has changed.
func (v *varier) change(at place, field shape.Field, frame any, suffix, says string) *Case {
	if !v.play.allows(v.original, frame) {
		return nil
	}
	c := v.newCase(at, frame, at.label+suffix)
	c.Wire = shape.WithoutIndexes(at.path).String()
	c.Says = fmt.Sprintf("%s %s in %s", c.Wire, says, v.words())
	if at.variant != "" {
		c.Says += ", in the variant " + at.variant
	}
	// Another variant at the top of such a frame may be what needs a span, as much as the frame itself.
	isVariantOnTop := len(at.path) == 1 && strings.HasPrefix(suffix, "@")
	c.IsUnplaced = at.parent.IsUnplaced && !at.isAdded && isVariantOnTop
	c.Upstream = field.At
	c.mayMute = v.mayMute(at, frame)
	c.field = field
	c.path = at.path
	return c
}

// mayMute reports whether a change is at or around what a client reads, or makes the frame give less. The
// client may then skip the frame, and so miss any other change in it.
func (v *varier) mayMute(at place, frame any) bool {
	read := []eventmap.Path{v.play.textPath}
	for _, b := range v.original.effect.fired {
		read = slices.Concat(read, b.Paths(), testedPaths(b))
	}
	givesLess := len(v.play.effectOf(frame).fired) != len(v.original.effect.fired)
	return givesLess || leadsTo(read, at.path) && !v.inList
}

func (v *varier) newCase(at place, frame any, name string) *Case {
	c := &Case{Name: name, Class: at.parent.Class, Parent: at.parent, scene: v.scene, index: v.index, frame: frame}
	if !v.play.isWhole {
		c.Name = v.kind.name + ":" + name
	}
	c.anchor = at.path
	if at.isAdded {
		c.anchor = at.parent.anchor
		c.addsToList = at.parent.addsToList
	}
	return c
}
