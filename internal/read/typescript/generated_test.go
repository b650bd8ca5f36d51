//go:build cgo

package typescript_test

import "testing"

func TestAClassThatOnlyHoldsDataIsAType(t *testing.T) {
	checkExamples(t, "", []example{
		{"fields and a getter", "declare class T { a?: string; get text(): string; static of(): T }", "{a?: string}"},
		{
			"a base",
			"class B { a = 1 }\nclass T extends B { constructor(public b: string) { super() } }",
			"{a: number, b: string}",
		},
		{"a method", "class C { a: string; send(): void {} }\ninterface T { c: C }", "{c: unknown}"},
		{"a private field", "declare class C { a: string; private b }\ninterface T { c: C }", "{c: unknown}"},
		{"no field", "class C { get a(): string { return '' } }\ninterface T { c: C }", "{c: unknown}"},
	})
}

func TestUndefinedInAGeneratedSDK(t *testing.T) {
	const generated = "import { DocumentType } from \"@smithy/types\";\n"
	checkExamples(t, "", []example{
		{
			"by its import",
			generated + "interface T { a: string | undefined; b?: string | undefined }",
			"{a: string, b?: string}",
		},
		{"by its comments", "interface T {\n/** @public */\na: string | undefined }", "{a: string}"},
		{"written by hand", "interface T { a: string | undefined }", "{a?: string}"},
		{
			"beside a plain member",
			generated + "interface T { a: string | undefined; b: string }",
			"{a?: string, b: string}",
		},
	})
}
