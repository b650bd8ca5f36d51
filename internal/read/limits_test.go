//go:build cgo

package read_test

import (
	"encoding/json"
	"strings"
	"testing"

	"evidence/internal/shape"
	kit "evidence/internal/testkit"
)

// limitExample is a type, and values that it takes, that it refuses and of which that cannot be told.
// Each list is of JSON values, with blanks between them.
type limitExample struct{ name, code, takes, refuses, doubts string }

func TestTypeScriptKeepsLimits(t *testing.T) {
	const prelude = `import {z} from "zod"; import {Type} from "@sinclair/typebox"; import {N} from "other";`
	checkLimits(t, "a.ts", prelude, []limitExample{
		{"an equal, exclusive bound", `const T = z.number().min(0).positive().max(5).lt(5)`, `1`, `0 5`, ``},
		{"two patterns", `const T = z.string().regex(/^a/).regex(/z$/)`, `"az"`, `"ab" "bz"`, ``},
		{"flags", `const T = z.string().regex(/^a.$/gis)`, `"A\n"`, `"bb"`, ``},
		{"parts", `const T = z.string().startsWith("a.").includes("m").endsWith("z")`, `"a.mz"`, `"abmz" "a.z"`, ``},
		{"two divisors", `const T = z.number().multipleOf(2).step(3)`, `6`, `2 3`, ``},
		{"checks", `const T = z.string().check(z.minLength(2), z.regex(/^a/), () => {})`, `"ab"`, `"a" "bb"`, ``},
		{"an unknown bound", `const T = z.string().min(2).max(N)`, ``, `"a"`, `"ab"`},
		{"a safe integer", `const T = z.int().max(Number.MAX_SAFE_INTEGER)`, `1`, `9007199254740992`, ``},
		{"both sides", `const T = z.number().min(1).and(z.int().max(3))`, `1 3`, `0 4 1.5`, ``},
		{"a constant and a limit", `const T = z.enum(["a", "bb"]).and(z.string().min(2))`, `"bb"`, `"a"`, ``},
		{"two templates", "type T = `a${string}` & `${string}z`", `"az"`, `"ab" "bz"`, ``},
		{"an array and a tuple", `type T = (1 | 2)[] & [1, number]`, `[1,2]`, `[2,2] [1,3] [1] [1,1,1]`, ``},
		{"a tuple", `type T = [1, 2, 3?]`, `[1,2] [1,2,3]`, `[] [1]`, ``},
		{"a tuple with a rest", `const T = z.tuple([z.number()], z.string())`, `[1] [1,"a"]`, `[]`, ``},
		{"a recursive tuple", `type T = [T | null]`, `[[null]]`, `[[]]`, ``},
		{"Pick of a record", `type T = Pick<Record<string, 1>, "a">`, `{"a":1}`, `{} {"a":2}`, ``},
		{"RegExp", `const T = Type.RegExp(/^a/i, {maxLength: 2})`, `"Ab"`, `"b" "abc"`, ``},
		{
			"an intersection of patterns",
			`const T = Type.Intersect([Type.String({pattern: "^a"}), Type.String({pattern: "z$"})])`,
			`"az"`, `"ab" "bz"`, ``,
		},
		{"multipleOf", `const T = Type.Number({multipleOf: 0.5, minLength: 9})`, `1.5`, `1.2`, ``},
		{"uniqueItems", `const T = Type.Array(Type.Number(), {uniqueItems: true})`, `[1,2]`, `[1,1]`, ``},
		{
			"a count of keys",
			`const T = Type.Record(Type.String(), Type.Any(), {minProperties: 1, maxProperties: 1})`,
			`{"a":1}`, `{} {"a":1,"b":1}`, ``,
		},
		{"an unread keyword", `const T = Type.Object({a: Type.Number()}, {not: {}})`, ``, `{}`, `{"a":1}`},
	})
}

func TestPythonKeepsLimits(t *testing.T) {
	const prelude = "from typing import *\nfrom dataclasses import dataclass, field\n" +
		"from annotated_types import Gt, Len\nfrom pydantic import Field, PositiveInt, conlist, conint, constr\n"
	checkLimits(t, "a.py", prelude, []limitExample{
		{"conlist", `T = conlist(int, min_length=1, max_length=2)`, `[1]`, `[] [1,2,3]`, ``},
		{"both spellings", `T = Annotated[list, Field(min_length=1, min_items=3)]`, `[1]`, `[]`, ``},
		{"both kinds of bound", `T = conint(gt=0, ge=5, lt=9, le=9)`, `5 8`, `4 9`, ``},
		{"a sign", `T = Annotated[PositiveInt, Field(ge=0)]`, `1`, `0`, ``},
		{"annotated_types", `T = Annotated[list[Annotated[int, Gt(0)]], Len(1, 2)]`, `[1]`, `[] [0] [1,1,1]`, ``},
		{"a pattern is searched for", `T = constr(pattern="a|b")`, `"az" "zb"`, `"z"`, ``},
		{"a regex matches from the start", `T = constr(regex="a|b")`, `"az" "bz"`, `"za" "zb"`, ``},
		{"multiple_of", `T = conint(multiple_of=5)`, `10`, `3`, ``},
		{"unique_items", `T = conlist(int, unique_items=True)`, `[1,2]`, `[1,1]`, ``},
		{"a count of keys", `T = Annotated[dict[str, int], Field(min_length=1)]`, `{"a":1}`, `{}`, ``},
		{"a tuple", `T = tuple[int, str]`, `[1,"a"]`, `[1] [1,"a",1]`, ``},
		{"an empty tuple", `T = tuple[()]`, `[]`, ``, ``},
		{
			"a dataclass's underscores",
			"@dataclass\nclass T:\n  _id: int\n  _cache: int = field(init=False)\n  __own: int",
			`{"_id":1}`, `{} {"_id":"a"}`, ``,
		},
	})
}

func checkLimits(t *testing.T, file, prelude string, examples []limitExample) {
	t.Helper()
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			s, err := kit.Library(kit.Files{file: prelude + e.code}).Root("up", file+"#T")
			kit.Check(t, err)

			lists := map[shape.Verdict]string{shape.Yes: e.takes, shape.No: e.refuses, shape.CannotTell: e.doubts}
			for want, list := range lists {
				for text := range strings.FieldsSeq(list) {
					var value any
					decoder := json.NewDecoder(strings.NewReader(text))
					decoder.UseNumber()
					kit.Check(t, decoder.Decode(&value))

					departures := shape.Judge{}.Validate(s, value)
					if departures.Verdict() != want {
						t.Errorf("%s: got the verdict %v, want %v: %v", text, departures.Verdict(), want, departures)
					}
				}
			}
		})
	}
}
