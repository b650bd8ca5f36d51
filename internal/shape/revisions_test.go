package shape_test

import (
	"testing"

	"evidence/internal/shape"
	kit "evidence/internal/testkit"
)

func TestWhatTheJudgeOfRevisionsLetsPass(t *testing.T) {
	noneExclusive := func(*shape.Shape) bool { return false }
	for _, c := range []struct {
		name          string
		a, b          string
		judge         shape.Judge
		with, without shape.Verdict // with that judge, and with the zero one
	}{
		{
			name:    "an unknown part that has not changed",
			a:       "{type: object, properties: {x: {type: odd}, n: {type: integer}}}",
			b:       "{type: object, properties: {x: {type: odd}, n: {type: number}}}",
			judge:   shape.Judge{Revisions: true},
			with:    shape.Yes,
			without: shape.CannotTell,
		},
		{
			name:    "an unknown part that has changed",
			a:       "{type: array, items: {type: odd}}",
			b:       "{type: array, items: {type: even}}",
			judge:   shape.Judge{Revisions: true},
			with:    shape.CannotTell,
			without: shape.CannotTell,
		},
		{
			name:    "branches that overlap",
			a:       "{type: integer}",
			b:       "{oneOf: [{type: integer}, {type: number}]}",
			judge:   shape.Judge{Exclusive: noneExclusive},
			with:    shape.Yes,
			without: shape.No,
		},
		{
			name:    "a field that no request has",
			a:       "{type: object, properties: {id: {type: string, readOnly: true}}}",
			b:       "{type: object, properties: {id: {type: integer, readOnly: true}}}",
			judge:   shape.Judge{Request: true, Described: true},
			with:    shape.Yes,
			without: shape.No,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			a := kit.Schema(t, c.a)
			b := kit.Schema(t, c.b)
			kit.Equal(t, c.judge.Fits(a, b).Verdict, c.with)
			kit.Equal(t, shape.Judge{}.Fits(a, b).Verdict, c.without)
		})
	}
}

func TestAPatternThatMatchesEveryText(t *testing.T) {
	verdicts := map[string]shape.Verdict{".*": shape.Yes, "a?": shape.Yes, "^$": shape.No, ".+": shape.No}
	for pattern, want := range verdicts {
		matching := kit.Schema(t, "{type: string, pattern: '"+pattern+"'}")
		kit.Equal(t, shape.Judge{}.Fits(kit.Schema(t, "{type: string}"), matching).Verdict, want)
	}
}

func TestProofsThatABumpNeeds(t *testing.T) {
	for _, c := range []struct{ name, a, b string }{
		{
			name: "a condition holds less often",
			a:    "{type: object, if: {required: [x]}, then: {required: [y]}}",
			b:    "{type: object, if: {required: [x, z]}, then: {required: [y]}}",
		},
		{
			name: "a field that can have no value is no key",
			a:    "{type: object, properties: {x: {}, y: false}, additionalProperties: false}",
			b:    "{type: object, maxProperties: 1}",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			a := kit.Schema(t, c.a)
			b := kit.Schema(t, c.b)
			kit.Equal(t, shape.Judge{}.Fits(a, b).Verdict, shape.Yes)
			kit.Equal(t, shape.Judge{}.Fits(b, a).Verdict, shape.No)
		})
	}
}

func TestTheParametersBesideAList(t *testing.T) {
	list := kit.Schema(t, "{type: array}")
	parameters := &shape.Alt{Type: shape.Object, Implied: true, Fields: []shape.Field{{Name: "query:q"}}}
	kit.Equal(t, len(shape.WithParameters(list, parameters).Parameters().Fields), 1)
	kit.Equal(t, len(list.Parameters().Fields), 0)
}
