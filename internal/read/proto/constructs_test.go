package proto_test

import (
	"testing"

	kit "evidence/internal/testkit"
)

// constructs each declare a message M. In a sketch, a field with no type after
// its colon is one that must not be there.
var constructs = []struct{ name, text, want string }{
	{
		name: "names",
		text: `message M {
			string run_id = 1;
			string a_1b = 2;
			string _x = 3;
			string Up_down = 4;
			string k = 5 [json_name = "k_" "k"];
		}`,
		want: `{UpDown?: string, X?: string, a1b?: string, k_k?: string, runId?: string}`,
	},
	{
		name: "scalars",
		text: `message M {
			sint32 a = 1;
			fixed32 b = 2;
			int64 c = 3;
			fixed64 d = 4;
			double e = 5;
			bool f = 6;
			bytes g = 7;
			optional float h = 8;
		}`,
		want: `{a?: integer, b?: integer, c?: string, d?: string, e?: number, f?: boolean, g?: string, h?: number}`,
	},
	{
		name: "enum",
		text: `
			message M { E e = 1; }
			enum E { option allow_alias = true; OFF = 0; ON = 1; YES = 1; LOW = -1; }`,
		want: `{e?: "LOW" | "OFF" | "ON"}`,
	},
	{
		name: "collections",
		text: `
			message M { repeated string a = 1; map<int32, N> b = 2; }
			message N { bool x = 1; }`,
		want: `{a?: [string], b?: {*: {x?: boolean}}}`,
	},
	{
		name: "recursion",
		text: `message M { repeated M more = 1; }`,
		want: `{more?: […]}`,
	},
	{
		name: "oneof",
		text: `message M {
			bool z = 3;
			oneof o { string a = 1; int32 b = 2; }
		}`,
		want: `{a: string, z?: boolean} | {a?: , b?: , z?: boolean} | {b: integer, z?: boolean}`,
	},
	{
		name: "required oneof",
		text: `message M {
			oneof o { option (buf.validate.oneof).required = true; string a = 1; int32 b = 2; }
		}`,
		want: `{a: string} | {b: integer}`,
	},
	{
		name: "two oneofs",
		text: `message M {
			oneof o { bool a = 1; }
			oneof p { bool b = 2; }
		}`,
		want: `{a: boolean, b: boolean} | {a: boolean, b?: } | {a?: , b: boolean} | {a?: , b?: }`,
	},
	{
		name: "behaviour",
		text: `message M {
			bool a = 1 [(google.api.field_behavior) = IMMUTABLE, (google.api.field_behavior) = REQUIRED];
			bool b = 2 [(other) = REQUIRED];
		}`,
		want: `{a: boolean, b?: boolean}`,
	},
	{
		name: "required",
		text: `message M {
			required bool a = 1;
			bool b = 2 [features.field_presence = LEGACY_REQUIRED];
		}`,
		want: `{a: boolean, b: boolean}`,
	},
	{
		name: "group",
		text: `message M { repeated group MyRow = 1 { required bool x = 2; } }`,
		want: `{myrow?: [{x: boolean}]}`,
	},
	{
		name: "extensions",
		text: `message M {
			extensions 10 to 20;
			extend M { optional bool x = 10; }
		}`,
		want: `{...}`,
	},
	{
		name: "scopes",
		text: `
			message N { bool outer = 1; }
			message M {
				message N { bool inner = 1; }
				N a = 1;
				.acme.v1.N b = 2;
				v1.N c = 3;
				M.N d = 4;
			}`,
		want: `{a?: {inner?: boolean}, b?: {outer?: boolean}, c?: {outer?: boolean}, d?: {inner?: boolean}}`,
	},
	{
		name: "first part decides",
		text: `
			message A { message B {} }
			message M { message A {} A.B b = 1; }`,
		want: `{b?: unknown}`,
	},
	{
		name: "well-known",
		text: `message M {
			google.protobuf.Timestamp a = 1;
			google.protobuf.Struct b = 2;
			google.protobuf.Value c = 3;
			google.protobuf.ListValue d = 4;
			google.protobuf.NullValue e = 5;
			google.protobuf.Empty f = 6;
			google.protobuf.Any g = 7;
			google.protobuf.Duration h = 8;
			google.protobuf.FieldMask i = 9;
		}`,
		want: `{a?: string, b?: {*: any}, c?: any, d?: [any], e?: null, ` +
			`f?: {}, g?: {@type?: string, ...}, h?: string, i?: string}`,
	},
	{
		name: "wrappers",
		text: `message M {
			google.protobuf.UInt32Value a = 1;
			google.protobuf.Int64Value b = 2;
			google.protobuf.BoolValue c = 3;
			google.protobuf.EnumValue d = 4;
		}`,
		want: `{a?: integer, b?: string, c?: boolean, d?: unknown}`,
	},
	{
		name: "other google types",
		text: `
			import "google/rpc/status.proto";
			import "mine.proto";
			message M { google.rpc.Status s = 1; }`,
		want: `{s?: unknown}`,
	},
}

func TestEachConstructReadsAsItsJSON(t *testing.T) {
	for _, c := range constructs {
		t.Run(c.name, func(t *testing.T) {
			s := root(t, kit.Files{"a.proto": header + c.text}, "a.proto#M")
			kit.Equal(t, kit.Sketch(s), c.want)
			kit.Equal(t, s.FirstFault(), nil)
		})
	}
}
