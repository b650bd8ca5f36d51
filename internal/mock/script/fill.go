package script

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/shape"
)

// The values that are made up.
const (
	// idPrefix starts each id and each name.
	idPrefix = "mock_"

	madeUpRunID = "run-mock"
	someText    = "mock" // it is valid base64 too
	someTime    = "2026-01-02T03:04:05Z"
	someJSON    = `{"note":"mock"}`
)

// usualWords are the constants that a real reply is likely to have, where upstream lists them.
var usualWords = []any{"assistant", "stop", "end_turn"}

// usualTexts is for keys that upstream may leave open, and that clients take to be narrower.
var usualTexts = map[string]string{"role": "assistant", argumentsField: someJSON}

const (
	maxOptionalDepth = 4      // further than this from what was given, an object has only what it requires
	maxFillDepth     = 24     // a shape that requires itself ends here
	maxFillSteps     = 20_000 // alternatives tried for one value
)

// filler makes the usual value of a shape. That has what is required, and is not null. It also has each
// optional key whose value takes no choice. So {id: string | null, size?: integer, by?: A | B} gives
//
//	{"id": "mock_id", "size": 1}
//
// A client that needs size then fails on the case that leaves out just that, and not on this value.
type filler struct {
	limits
	script *Script

	words []any // the constants to prefer, the best first

	// These are about the value that is being made.
	given  int                 // the length of the path to the nearest object that was not made up
	made   map[*shape.Alt]bool // the objects that it has
	within []*shape.Alt        // those that are not finished
	steps  int

	// keepsToSure does without an optional enum, and without an object that may be null. That is for the plain
	// reply, since a client that refuses it can be told nothing more.
	keepsToSure bool
	// fillsLists gives an element to each list that is a key of the value itself.
	fillsLists bool
	// keepsErrors is for the body of an error, which may well have an optional key of that name.
	keepsErrors bool
}

func (s *Script) fillerFor(k *kind) *filler {
	return &filler{limits: s.limitsOf(k), script: s, words: slices.Concat([]any{k.lastWord()}, usualWords)}
}

// start begins another value, at a path.
func (f *filler) start(path eventmap.Path) {
	f.given = len(path)
	f.made = nil
	f.steps = 0
}

// complete fills in a whole frame or document. The caller must still check it.
func (f *filler) complete(of *shape.Shape, given any) any {
	f.start(nil)
	value, _ := f.fill(of, given, nil)
	if !(shape.Judge{}).Allows(of, value) {
		return shape.Sampler{Formats: true}.Complete(of, value) // some constraint asks for more
	}
	return value
}

// plainestFirst is the order in which the alternatives of a union are tried.
var plainestFirst = []shape.Type{
	shape.String, shape.Integer, shape.Number, shape.Boolean, shape.Object, shape.Array, shape.Any, shape.Unknown,
	shape.Null,
}

// fill completes a value, or makes one if it is given nil. It takes the first alternative that it can make valid.
func (f *filler) fill(of *shape.Shape, given any, path eventmap.Path) (any, bool) {
	alts := slices.Clone(of.KnownAlts())
	slices.SortStableFunc(alts, func(a, b *shape.Alt) int { return cmp.Compare(f.rank(a, given), f.rank(b, given)) })

	first := given
	found := given != nil
	hasTried := false
	for _, alt := range alts {
		f.steps++
		if len(path) > maxFillDepth || f.steps > maxFillSteps {
			break
		}
		if given != nil && !mayBe(alt, given) {
			continue
		}
		value, ok := f.fillAlt(alt, given, path)
		if ok && (len(alts) == 1 || isValid(of, value)) {
			return value, true
		}
		if ok && !hasTried {
			first = value
			found = true
			hasTried = true
		}
	}
	return first, found
}

// rank puts last an object that the value is already inside, so that a shape which holds itself comes to an end.
// One that lacks a key of the value comes last too. It may fit as well, and would add a second member to a oneof.
func (f *filler) rank(alt *shape.Alt, given any) int {
	if given == nil && slices.Contains(f.within, alt) || lacksKeyOf(alt, given) {
		return len(plainestFirst)
	}
	return slices.Index(plainestFirst, alt.Type)
}

func lacksKeyOf(alt *shape.Alt, value any) bool {
	object, _ := value.(map[string]any)
	for key := range object {
		if _, isDeclared := alt.Field(key); !isDeclared && alt.Type == shape.Object {
			return true
		}
	}
	return false
}

func (f *filler) fillAlt(alt *shape.Alt, given any, path eventmap.Path) (any, bool) {
	switch {
	case alt.Type == shape.Object:
		return f.fillObject(alt, given, path)
	case alt.Type == shape.Array:
		return f.fillList(alt, given, path)
	case given != nil:
		return given, true
	case alt.Type == shape.Null:
		return nil, true
	case alt.Untyped():
		return map[string]any{}, true
	case alt.Values != nil:
		return f.constant(alt, path), true
	}

	value := f.scalar(alt.Type, path)
	hasFormat := alt.Type == shape.String && alt.Limits.Format != ""
	if hasFormat || alt.Violation(value) != "" || hasNoRoomToGrow(alt, value) {
		value = shape.Sampler{Formats: true, Word: someText}.Complete(shape.Of(alt), nil)
	}
	return value, value != nil
}

// hasNoRoomToGrow reports whether an id could not take the number that a reply adds to it.
func hasNoRoomToGrow(alt *shape.Alt, value any) bool {
	text, _ := value.(string)
	return strings.HasPrefix(text, idPrefix) && alt.Violation(numbered(text, 9999)) != ""
}

func keyOf(path eventmap.Path) string {
	if len(path) == 0 {
		return ""
	}
	return path[len(path)-1].Name()
}

func (f *filler) scalar(t shape.Type, path eventmap.Path) any {
	key := keyOf(path)
	switch {
	case t == shape.Boolean:
		return false
	case t != shape.String && isIndexKey(key):
		return json.Number("0")
	case t != shape.String:
		return json.Number("1")
	case namingKey.MatchString(key):
		return idPrefix + key
	case strings.HasSuffix(key, "_at"):
		return someTime
	}
	return cmp.Or(usualTexts[key], someText)
}

var namingKey = regexp.MustCompile(`^(id|name)$|_id$|Id$`)

func isIndexKey(key string) bool { return strings.HasSuffix(strings.ToLower(key), indexField) }

func (f *filler) constant(alt *shape.Alt, path eventmap.Path) any {
	for _, word := range f.words {
		if value, isListed := alt.FindValue(word); isListed {
			return value.V
		}
	}
	goesOn := func(value shape.Value) bool { return !f.script.isEndWord(value.V) }
	return alt.Values[max(slices.IndexFunc(alt.Values, goesOn), 0)].V
}

func (f *filler) fillList(alt *shape.Alt, given any, path eventmap.Path) (any, bool) {
	elements, _ := given.([]any)
	if elements == nil && f.fillsLists && len(path) <= 1 {
		elements = []any{nil}
	}
	if elements == nil {
		return shape.Sampler{Formats: true}.Complete(shape.Of(alt), []any{}), true // as short as it may be
	}

	list := make([]any, len(elements))
	for i, element := range elements {
		var ok bool
		list[i], ok = f.fill(alt.Items, element, path.Child(eventmap.Each))
		if !ok {
			return nil, false
		}
	}
	return list, true
}

func (f *filler) fillObject(alt *shape.Alt, given any, path eventmap.Path) (any, bool) {
	if given != nil {
		defer func(outer int) { f.given = outer }(f.given)
		f.given = len(path)
	}
	if f.made == nil {
		f.made = map[*shape.Alt]bool{}
	}
	f.made[alt] = true
	f.within = append(f.within, alt)
	defer func() { f.within = f.within[:len(f.within)-1] }()

	object := map[string]any{}
	own, _ := given.(map[string]any)
	maps.Copy(object, own)
	for _, field := range alt.Fields {
		at := path.Child(field.Name)
		value, isGiven := object[field.Name]
		isRequired := field.Required && !field.WriteOnly
		isLeftOut := !isGiven && !isRequired && !f.wants(field, at)
		if isLeftOut || isGiven && value == nil {
			continue
		}

		if blank, mustBeBlank := f.blank(field, at); !isGiven && mustBeBlank {
			object[field.Name] = blank
			continue
		}
		if !isGiven && field.Default != nil && f.suitsDefault(field, at) {
			value = field.Default.V
		}
		filled, ok := f.fill(alt.ValueOf(field.Name), value, at)
		switch {
		case ok:
			object[field.Name] = filled
		case isRequired:
			return nil, false
		}
	}
	return object, true
}

func (f *filler) suitsDefault(field shape.Field, path eventmap.Path) bool {
	_, isEnum := field.Shape.Constants()
	return isEnum && !isAmong(f.echoes, path) && isValid(field.Shape, field.Default.V)
}
