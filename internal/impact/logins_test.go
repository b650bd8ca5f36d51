package impact_test

import (
	"testing"

	"evidence/internal/impact"
	"evidence/internal/mapgen"
	kit "evidence/internal/testkit"
)

func TestAChangeToARoutesSecurity(t *testing.T) {
	const (
		bearer = "{type: http, scheme: bearer}"
		key    = "{type: apiKey, in: header, name: X-Key}"
		both   = "a: " + bearer + ", b: " + key
	)
	spec := func(schemes, security string) string {
		return "openapi: 3.1.0\ncomponents: {securitySchemes: {" + schemes + "}}\n" +
			"paths: {/say: {post: {" + security + "}}}"
	}
	for _, c := range []struct{ name, before, after, want, says string }{
		{
			name: "a credential is newly required", before: spec("", ""), after: spec(both, "security: [{a: []}]"),
			want: "change-breaking", says: "must now come with a bearer token (was no credential)",
		},
		{
			name: "another takes its place", before: spec(both, "security: [{a: []}]"), after: spec(both, "security: [{b: []}]"),
			want: "change-breaking", says: "must now come with header:X-Key (was a bearer token)",
		},
		{
			name: "a second is needed too", before: spec(both, "security: [{a: []}]"),
			after: spec(both, "security: [{a: [], b: []}]"),
			want:  "change-breaking", says: "a bearer token and header:X-Key",
		},
		{
			name: "another will do as well", before: spec(both, "security: [{a: []}]"),
			after: spec(both, "security: [{a: []}, {b: []}]"),
			want:  "note change-notable", says: "a bearer token or header:X-Key",
		},
		{
			name: "a scheme is renamed", before: spec("a: "+bearer, "security: [{a: []}]"),
			after: spec("z: "+bearer, "security: [{z: []}]"),
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			judge := func(text string) *mapgen.Result {
				return kit.Judge(t, kit.Files{"s.yaml": text}, "surfaces: {s: {route: POST /say}}")
			}
			found := impact.Compare([]impact.Bump{{Before: judge(c.before), After: judge(c.after)}})
			kit.Equal(t, kit.Rules(found), c.want)
			if c.says != "" {
				kit.Contains(t, found[0].Message, c.says)
			}
		})
	}
}

func TestACredentialThatIsOnlyNowWrittenDownIsAWarningWithBindings(t *testing.T) {
	judge := func(security string) *mapgen.Result {
		spec := "openapi: 3.1.0\ncomponents: {securitySchemes: {}}\npaths: {/say: {post: {" + security +
			"requestBody: {content: {application/json: {schema: {properties: {model: {}}}}}}}}}"
		return kit.Judge(t, kit.Files{"s.yaml": spec}, "surfaces: {s: {route: POST /say, request: {fields: {model_ref: model}}}}")
	}
	rulesFrom := func(security string) string {
		return kit.Rules(impact.Compare([]impact.Bump{{Before: judge(security), After: judge("security: [{a: []}], ")}}))
	}

	kit.Equal(t, rulesFrom(""), "warning change-notable")
	kit.Equal(t, rulesFrom("security: [], "), "change-breaking")
}
