//go:build cgo

package typescript_test

import (
	"fmt"
	"testing"

	kit "evidence/internal/testkit"
)

func TestLargeObjectsFindTheirMembers(t *testing.T) {
	prelude := "interface Big {"
	for i := range 40 {
		prelude += fmt.Sprintf("f%d: %d;", i, i)
	}
	prelude += "}\n"

	checkExamples(t, prelude, []example{
		{"after an override", `interface B extends Big {f3: "x"}; type T = B["f3" | "f39"]`, `"x" | 39`},
		{"after a removal", `type T = Omit<Big | Big & {}, "f0">["f30"]`, `30`},
	})
}

func TestALargeIndexPassesOnEveryName(t *testing.T) {
	files := kit.Files{"inner.ts": "export type C = 3", "a.ts": `import {A, B, C} from "./index"; type T = A | B | C`}
	for i := range 30 {
		files["index.ts"] += fmt.Sprintf("export * from './m%d'\n", i)
		files[fmt.Sprintf("m%d.ts", i)] = "type A = 0; export * from './index'"
	}
	delete(files, "m1.ts")
	files["m5.ts"] = "export type A = 1"
	files["m9.ts"] = "type X = 2; export {X as B}"
	files["m20.ts"] = "export * from './inner'"

	kit.Equal(t, kit.Sketch(root(t, files, "a.ts#T")), "1 | 2 | 3")
}
