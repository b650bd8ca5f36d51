//go:build cgo

package read_test

import (
	"strings"
	"testing"

	kit "evidence/internal/testkit"
)

// In each example, a field's name says what it is: "old" is deprecated, and "secret" is write-only.
func TestReadersMarkDeprecatedAndWriteOnlyFields(t *testing.T) {
	const (
		zod      = `import {z} from "zod";`
		typeBox  = `import {Type} from "@sinclair/typebox";`
		pydantic = "from typing import *\nfrom pydantic import BaseModel, Field, computed_field\n" +
			"from typing_extensions import deprecated\nimport warnings\n"
	)
	examples := []struct{ name, file, code string }{
		{"Go", "a.go", `package a
			type T struct {
				// Old1 is a name.
				//
				// Deprecated: use A.
				Old1 string
				// A is not Deprecated: use it.
				A string
				Old2, Old3 int // Deprecated: use B.
				B int
				Base
			}
			type Base struct {
				/* Deprecated: gone soon. */
				Old4 int
			}`},
		{"proto", "a.proto", `syntax = "proto3";
			message T {
				string old = 1 [deprecated = true];
				string a = 2 [deprecated = false];
				string secret = 3 [(google.api.field_behavior) = INPUT_ONLY];
			}`},
		{"an interface", "a.ts", `interface Base { /** @deprecated */ old1: 1; a: 1 }
			/** @deprecated */
			interface T extends Base {
				b: string
				/**
				 * A name.
				 * @deprecated Use c.
				 */
				// a note for the linter
				readonly old2?: string
				/** Ask me@deprecated.example about @deprecatedSince. */
				c: string; /** @deprecated is about this line */
				d: Base["old1"]
				// @deprecated is not JSDoc
				e: string
				/** @deprecated*/
				get old3(): string
			}`},
		{"derived types", "a.ts", `type A = { /** @deprecated */ old1: 1; a: 1; b: 1 }
			type B = { /** @deprecated */ old2: 1; c: 1 }
			type Flat<X> = {[K in keyof X]: X[K]}
			type T = Partial<Omit<A, "b">> & Flat<B> & {old1: 1}`},
		{"zod", "a.ts", zod + `const Base = z.object({
				/** @deprecated */
				old1: z.string(),
			})
			const Retired = z.string().meta({deprecated: true})
			const T = z.object({
				...Base.shape,
				a: Base.shape.old1,
				old2: Retired.min(1).nullable().describe("x").optional(),
				old3: z.string().optional().openapi("Name", {deprecated: true}),
				b: z.string().meta({deprecated: false}),
				c: z.array(Retired),
				d: z.union([Retired, z.number()]),
			}).partial()`},
		{"TypeBox", "a.ts", typeBox + `const T = Type.Object({
				/** @deprecated */
				old1: Type.String(),
				old2: Type.Optional(Type.String({deprecated: true})),
				old3: Type.Union([Type.Null(), Type.Number()], {deprecated: true}),
				secret: Type.Optional(Type.Record(Type.String(), Type.Any(), {writeOnly: true})),
				a: Type.Object({deprecated: Type.Boolean()}),
				b: Type.Array(Type.String({deprecated: true}), {writeOnly: false}),
			}, {deprecated: true})`},
		{"pydantic", "a.py", pydantic + `class T(BaseModel):
				old1: int = Field(deprecated=True)
				old2: Annotated[int, Field(deprecated="Use a")]
				old3: Annotated[int, deprecated("Use a")] = 1
				old4: int = Field(1, deprecated=warnings.deprecated("Use a"))
				old5: int = Field(json_schema_extra={"deprecated": True})
				a: int = Field(deprecated=False)
				b: int = Field(deprecated=None, json_schema_extra={"x": True})
				c: list[Annotated[int, deprecated("x")]]
				@computed_field
				@deprecated("Use a")
				def old6(self) -> int: ...`},
		{"a TypedDict", "a.py", pydantic + `class T(TypedDict):
				old: NotRequired[Annotated[int, deprecated("Use a")]]
				a: int`},
	}
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			s, err := kit.Library(kit.Files{e.file: e.code}).Root("up", e.file+"#T")
			kit.Check(t, err)
			fields := s.Alts()[0].Fields
			if len(fields) < 2 {
				t.Fatalf("too few fields in %s", kit.Sketch(s))
			}

			for _, field := range fields {
				isOld := strings.HasPrefix(strings.ToLower(field.Name), "old")
				if field.Deprecated != isOld || field.WriteOnly != (field.Name == "secret") {
					t.Errorf("%s: deprecated %t, write-only %t", field.Name, field.Deprecated, field.WriteOnly)
				}
			}
		})
	}
}
