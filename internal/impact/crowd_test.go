package impact_test

import (
	"fmt"
	"strings"
	"testing"

	"evidence/internal/impact"
	kit "evidence/internal/testkit"
)

// Five oneofs make 243 variants with no tag, which is more than are weighed for any one.
func TestEachOfManyUntaggedVariantsFindsItsCounterpart(t *testing.T) {
	message := func(fields string) kit.Files {
		var oneofs []string
		for i := range 5 {
			oneofs = append(oneofs, fmt.Sprintf("oneof o%[1]d { T a%[1]d = 1%[1]d; T b%[1]d = 2%[1]d; }", i))
		}
		return kit.Files{"a.proto": `syntax = "proto3"; message T {` + fields + strings.Join(oneofs, "\n") + "}"}
	}
	const definition = "surfaces: {s: {stream: jsonl, event_schema: T}}"

	for _, c := range []struct{ name, added, want string }{
		{"nothing changes", "", ""},
		{"each gains a field", "string more = 1;", "note change-notable more"},
	} {
		t.Run(c.name, func(t *testing.T) {
			bump := impact.Bump{Before: kit.Judge(t, message(""), definition), After: kit.Judge(t, message(c.added), definition)}
			kit.Equal(t, kit.Rules(impact.Compare([]impact.Bump{bump})), c.want)
		})
	}
}
