package shape_test

import (
	"flag"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"evidence/internal/doc"
	reader "evidence/internal/read/schema"
	"evidence/internal/read/source"
	"evidence/internal/shape"
	kit "evidence/internal/testkit"
)

// These tests hold the judge to an independent validator, on schemas that are made at random.

var seeds = flag.Uint64("seeds", 600, "how many random schemas each property is tried on")

// subject is one schema, as the judge and the library have read it.
type subject struct {
	text   string
	shape  *shape.Shape
	oracle *jsonschema.Schema
}

func (s subject) allows(value any) bool { return s.oracle.Validate(value) == nil }

func (g generator) read(t *testing.T, schema any) subject {
	if object, ok := schema.(jsonObject); ok {
		object = maps.Clone(object)
		object["$schema"] = "https://json-schema.org/draft/2020-12/schema"
		if g.draft7 {
			object["$schema"] = "http://json-schema.org/draft-07/schema#"
		}
		schema = object
	}
	text := doc.Compact(schema)

	root, err := reader.New().Root(source.NewPin("up", map[string][]byte{"s.json": []byte(text)}).Files["s.json"], "")
	kit.Check(t, err)
	compiler := jsonschema.NewCompiler()
	kit.Check(t, compiler.AddResource("s.json", schema))
	oracle, err := compiler.Compile("s.json")
	kit.Check(t, err)
	return subject{text: text, shape: root, oracle: oracle}
}

func forEachSeed(t *testing.T, try func(g generator)) {
	for seed := range *seeds {
		try(generator{Rand: rand.New(rand.NewPCG(seed, 1)), draft7: seed%4 == 0})
		if t.Failed() {
			t.Fatalf("with the seed %d", seed)
		}
	}
}

// valuesFor is some samples of a schema, and some random values.
func (g generator) valuesFor(s subject) []any {
	values := slices.Collect(shape.Sampler{}.Samples(s.shape))
	for range 40 {
		values = append(values, g.value(2))
	}
	return values
}

// atLeast guards against a property that holds only because it was seldom put to the test.
func atLeast(t *testing.T, percent, count, total int, what string) {
	t.Helper()
	t.Logf("%d of %d %s", count, total, what)
	if count*100 < total*percent {
		t.Errorf("want at least %d%%", percent)
	}
}

func TestValidationAgreesWithTheLibrary(t *testing.T) {
	var valid, total int
	forEachSeed(t, func(g generator) {
		schema := g.schema(3, false)
		s := g.read(t, schema)
		neighbour := g.read(t, g.edited(schema, false))

		for _, value := range g.valuesFor(neighbour) {
			want := shape.No
			if s.allows(value) {
				want = shape.Yes
				valid++
			}
			total++
			if departures := (shape.Judge{}).Validate(s.shape, value); departures.Verdict() != want {
				t.Errorf("%s under %s: want %v, got %v", doc.Compact(value), s.text, want, departures)
				return
			}
		}
	})
	atLeast(t, 25, valid, total, "values are valid")
	atLeast(t, 25, total-valid, total, "values are not")
}

func TestEverySampleIsValid(t *testing.T) {
	var sampled, inhabited int
	forEachSeed(t, func(g generator) {
		s := g.read(t, g.schema(3, false))
		samples := slices.Collect(shape.Sampler{}.Samples(s.shape))
		for _, sample := range samples {
			if !s.allows(sample) {
				t.Errorf("%s is not valid under %s", doc.Compact(sample), s.text)
			}
		}

		if slices.ContainsFunc(g.valuesFor(s), s.allows) {
			inhabited++
		}
		if len(samples) > 0 {
			sampled++
		}
	})
	atLeast(t, 95, sampled, inhabited, "schemas that are known to allow a value have a sample")
}

func TestFitsIsNeverWrong(t *testing.T) {
	verdicts := map[shape.Verdict]int{}
	total := 0
	check := func(g generator, a, b subject) {
		fit := shape.Judge{}.Fits(a.shape, b.shape)
		verdicts[fit.Verdict]++
		total++

		isCounterexample := func(value any) bool { return a.allows(value) && !b.allows(value) }
		if fit.Verdict == shape.No && !isCounterexample(fit.Example) {
			t.Errorf("%s does not tell\n%s from\n%s", doc.Compact(fit.Example), a.text, b.text)
		}
		if fit.Verdict != shape.Yes {
			return
		}
		values := slices.Concat(g.valuesFor(a), g.valuesFor(b))
		if i := slices.IndexFunc(values, isCounterexample); i >= 0 {
			t.Errorf("%s refutes that\n%s fits\n%s", doc.Compact(values[i]), a.text, b.text)
		}
	}

	forEachSeed(t, func(g generator) {
		schema := g.schema(3, false)
		original := g.read(t, schema)
		edited := g.read(t, g.edited(schema, false))
		check(g, original, edited)
		check(g, edited, original)
		check(g, original, g.read(t, g.schema(2, false)))

		if fit := (shape.Judge{}).Fits(original.shape, g.read(t, schema).shape); !fit.Holds() {
			t.Errorf("%s does not fit itself: %v", original.text, fit)
		}
	})
	atLeast(t, 25, verdicts[shape.Yes], total, "pairs fit")
	atLeast(t, 25, verdicts[shape.No], total, "pairs do not")
	atLeast(t, 90, total-verdicts[shape.CannotTell], total, "pairs are decided")
}

func TestDisjointShapesHaveNoValueInCommon(t *testing.T) {
	var disjoint, total int
	forEachSeed(t, func(g generator) {
		a := g.read(t, g.schema(2, false))
		b := g.read(t, g.schema(2, false))
		total++
		if !(shape.Judge{}).Disjoint(a.shape, b.shape) {
			return
		}
		disjoint++
		for _, value := range slices.Concat(g.valuesFor(a), g.valuesFor(b)) {
			if a.allows(value) && b.allows(value) {
				t.Errorf("%s fits both\n%s and\n%s", doc.Compact(value), a.text, b.text)
			}
		}
	})
	atLeast(t, 25, disjoint, total, "pairs are disjoint")
}
