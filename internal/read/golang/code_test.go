package golang_test

import (
	"fmt"
	"strings"
	"testing"

	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/read/golang"
	"evidence/internal/read/source"
	"evidence/internal/shape"
	kit "evidence/internal/testkit"
)

func readCode(project kit.Folder, imports source.Imports, use source.Use, root string) (source.WireType, error) {
	file, name, _ := strings.Cut(root, "#")
	return golang.NewCode(imports, use).WireType(source.NewWorkTree(project).Lookup(file), name)
}

func wireType(t *testing.T, project kit.Folder, use source.Use, root string) *shape.Shape {
	t.Helper()
	wire, err := readCode(project, nil, use, root)
	kit.Check(t, err)
	kit.Equal(t, wire.Enforced, true)
	return wire.Shape
}

// typeT is the type T of one file, which [code] completes.
func typeT(t *testing.T, use source.Use, text string) *shape.Shape {
	t.Helper()
	return wireType(t, kit.Folder{"a.go": code(text)}, use, "a.go#T")
}

func TestNamedConstants(t *testing.T) {
	cases := []struct{ name, text, want string }{
		{"typed", "type T string\nconst A T = \"a\"\nconst B, C T = \"b\", \"c\"", `"a":2 "b":3 "c":3`},
		{"only the typed line of a group", "type T string\nconst (A T = \"a\"\nB = \"b\")", `"a":2`},
		{"iota", "type T int\nconst (A T = iota - 1\n_\nB)", "-1:2 1:4"},
		{"a conversion", `type T string; const A = T("a")`, `"a":1`},
		{"a sum", `type T string; const (A T = p + "a"; B = A + "b"; p = "p.")`, `"p.a":1 "p.ab":1`},
		{"through an alias", `type T string; type U = T; const A U = "a"`, `"a":1`},
		{"a repeat", "type T string; const A T = \"a\"\nconst B = A", `"a":1`},
		{"of another type", `type T U; type U string; const A U = "a"`, ""},
		{"flags", "type T int; const (None T = 0; A T = 1 << iota; B)", ""},
		{"units", "type T int; const (K T = 1000; M = 1000 * K)", ""},
		{"with a marshaller", "type T int; const A T = 1; func (T) MarshalText() ([]byte, error)", ""},
		{"a cycle", `type T string; const A T = B; const B = A`, ""},
		{"ill-typed", `type T int; const (A T = "a" + 1; B T = 1.5; C T = 1 << 99999999; D T = -"a")`, ""},
	}
	for _, c := range cases {
		for _, use := range []source.Use{source.Decodes, source.Encodes} {
			t.Run(c.name, func(t *testing.T) {
				var named []string
				for _, alt := range typeT(t, use, c.text).Alts() {
					kit.Equal(t, alt.Values, nil)
					for _, value := range alt.Named {
						named = append(named, fmt.Sprintf("%s:%d", doc.Compact(value.V), value.At.Line))
					}
				}
				kit.Equal(t, strings.Join(named, " "), c.want)
			})
		}
	}
}

func TestAZeroThatIsNeverSentHasNoName(t *testing.T) {
	const text = `type T struct { A Role; B Role 'json:",omitempty"' }
		type Role string
		const (None Role = ""; User Role = "user")`
	fields := typeT(t, source.Encodes, text).Alts()[0].Fields
	kit.Equal(t, len(fields[0].Shape.Alts()[0].Named), 2)
	kit.Equal(t, len(fields[1].Shape.Alts()[0].Named), 1)
}

func TestDropsZero(t *testing.T) {
	const others = `
		type Own int; func (Own) MarshalText() ([]byte, error)
		type Picky int; func (Picky) IsZero() bool`
	cases := []struct {
		name, field string
		want        bool
	}{
		{"no option", "bool", false},
		{"an empty bool", `bool 'json:",omitempty"'`, true},
		{"a zero number", `time.Duration 'json:",omitzero"'`, true},
		{"an empty slice", `[]int 'json:",omitempty"'`, true},
		{"a nil slice", `[]int 'json:",omitzero"'`, false},
		{"a pointer", `*bool 'json:",omitempty"'`, false},
		{"an interface", `any 'json:",omitempty"'`, false},
		{"raw JSON", `json.RawMessage 'json:",omitempty"'`, false},
		{"a number in a string", `int 'json:",omitempty,string"'`, false},
		{"a marshaller", `Own 'json:",omitempty"'`, false},
		{"an IsZero", `Picky 'json:",omitzero"'`, false},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			s := typeT(t, source.Encodes, "type T struct { A "+c.field+" }"+others)
			kit.Equal(t, s.Alts()[0].Fields[0].DropsZero, c.want)
		})
	}
}

func TestTheNullOfANilIsUnset(t *testing.T) {
	s := typeT(t, source.Encodes, "type T struct { A *int; B []int; C map[string]int }")
	for _, field := range s.Alts()[0].Fields {
		null := field.Shape.Alts()[1]
		kit.Equal(t, null.Type, shape.Null)
		kit.Equal(t, null.Unset, true)
	}
}

func TestMethodsThatAreNotRead(t *testing.T) {
	const (
		marshal   = "type T struct { A int }\nfunc (t T) MarshalJSON() (data []byte, err error) { %s }"
		unmarshal = "type T struct { A int }\nfunc (t *T) UnmarshalJSON(data []byte) (err error) { %s }"
	)
	cases := []struct{ name, method, body string }{
		{"a helper writes", marshal, "return encode(t)"},
		{"another package", marshal, "return far.Marshal(t.A)"},
		{"a shadowed json", marshal, "json := far.New(); return json.Marshal(t.A)"},
		{"changed bytes", marshal, "b, _ := json.Marshal(t.A); b[0] = 1; return b, nil"},
		{"a filled map", marshal, "m := map[string]any{}; fill(m); return json.Marshal(m)"},
		{"a reassigned interface", marshal, "var v any = 1; v = t.A; return json.Marshal(v)"},
		{"a defer", marshal, "defer func() { data = nil }(); return json.Marshal(t.A)"},
		{"a bare return", marshal, "data, err = json.Marshal(t.A); return"},
		{"a helper reads", unmarshal, "return decode(data, t)"},
		{"a decoder", unmarshal, "return json.NewDecoder(bytes.NewReader(data)).Decode(&t.A)"},
		{"other bytes", unmarshal, "return json.Unmarshal(data[1:], &t.A)"},
		{"shadowed bytes", unmarshal, "{ data := clean(data); return json.Unmarshal(data, &t.A) }"},
		{"a goto", unmarshal, "goto end; end: return json.Unmarshal(data, &t.A)"},
		{"an unknown way in", unmarshal, "if odd(data) { return nil }; return json.Unmarshal(data, &t.A)"},
		{"too many ways", unmarshal, strings.Repeat("err = json.Unmarshal(data, &t.A);", 70) + "return"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			use, other, why := source.Encodes, source.Decodes, "T has its own MarshalJSON"
			if c.method == unmarshal {
				use, other, why = source.Decodes, source.Encodes, "T has its own UnmarshalJSON"
			}
			text := fmt.Sprintf(c.method, c.body)

			s := typeT(t, use, text)
			kit.Equal(t, kit.Sketch(s), "unknown")
			kit.Equal(t, s.Alts()[0].Why, why)
			kit.Equal(t, s.Alts()[0].At, shape.Place{File: "a.go", Line: 2})
			kit.Contains(t, kit.Sketch(typeT(t, other, text)), "{A")
		})
	}
}

func TestAMethodThatNamesNeitherItsReceiverNorItsJSON(t *testing.T) {
	s := typeT(t, source.Decodes, "type T int; func (_ *T) UnmarshalJSON(_ []byte) error { return nil }")
	kit.Equal(t, s.Alts()[0].Why, "T has its own UnmarshalJSON")
}

func TestTheBranchesThatCanBeReadAre(t *testing.T) {
	const text = `type T struct { A int }
		func (t T) MarshalJSON() ([]byte, error) {
			type alias T
			base, err := json.Marshal(alias(t))
			if err != nil || t.A == 0 { return base, err }
			return extend(t)
		}`
	kit.Equal(t, kit.Sketch(typeT(t, source.Encodes, text)), "unknown | {A: integer}")
}

func TestAChangeAfterTheCallCountsOnlyInALoop(t *testing.T) {
	const method = `type T int
		func (T) MarshalJSON() ([]byte, error) {
			aux := struct{ A string }{"a"}
			%s { if done() { return json.Marshal(aux) }; aux.A = "b" }
			return nil, errBad
		}`
	kit.Equal(t, kit.Sketch(typeT(t, source.Encodes, fmt.Sprintf(method, "if ok()"))), `{A: "a"}`)
	kit.Equal(t, kit.Sketch(typeT(t, source.Encodes, fmt.Sprintf(method, "for"))), "{A: string}")
}

func TestCodeThatLeadsBackToItselfEnds(t *testing.T) {
	cases := []struct{ name, text string }{
		{"a struct", `type T struct { A T 'json:",omitzero"' }`},
		{"a pointer", "type T *T"},
		{"a local alias", `type T int
			func (t T) MarshalJSON() ([]byte, error) { type a = a; return json.Marshal(a(t)) }`},
		{"a reading method", "type T int; func (t *T) UnmarshalJSON(b []byte) error { return json.Unmarshal(b, t) }"},
		{"a writing method", `type T []int
			func (t T) MarshalJSON() ([]byte, error) { return json.Marshal(struct{ A T 'json:",omitempty"' }{t}) }`},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			for _, use := range []source.Use{source.Decodes, source.Encodes} {
				kit.Lacks(t, kit.Sketch(typeT(t, use, c.text)), "{A?: {A?: {A?: {A?:")
			}
		})
	}
}

func TestImportsInTheProject(t *testing.T) {
	const (
		model    = "package model; type M bool"
		importer = `package api; import (%s); type T model.M`
		direct   = `"example.com/m/model"`
	)
	cases := []struct {
		name, imports string
		files         kit.Folder
		isFound       bool
	}{
		{"a module at the top", direct, kit.Folder{"go.mod": "module example.com/m", "model/m.go": model}, true},
		{"the nearest module", direct, kit.Folder{
			"go.mod": "module example.com/top", "app/go.mod": "module example.com/m", "app/model/m.go": model,
		}, true},
		{"a workspace", direct, kit.Folder{
			"go.work": "go 1.26\nuse (\n./app // this\n\"./lib\"\n)", "app/go.mod": "module app",
			"lib/go.mod": "module example.com/m", "lib/model/m.go": model,
		}, true},
		{"a replace", direct, kit.Folder{
			"app/go.mod": "module app\nreplace example.com/m v1.0.0 => ../lib", "lib/model/m.go": model,
		}, true},
		{"vendor", direct, kit.Folder{"go.mod": "module app", "vendor/example.com/m/model/m.go": model}, true},
		{"a module above the project", direct, kit.Folder{"model/m.go": model}, true},
		{"the top of such a project", direct, kit.Folder{"m.go": model}, true},
		{"two guesses at its path", direct + `; x "other.org/model"`, kit.Folder{"model/m.go": model}, false},
		{"a namesake in another module", direct, kit.Folder{"go.mod": "module app", "model/m.go": model}, false},
		{"a replace that leaves the project", direct, kit.Folder{
			"go.mod": "module app\nreplace example.com/m => ../lib", "../lib/model/m.go": model,
		}, false},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			c.files["app/api/a.go"] = fmt.Sprintf(importer, c.imports)
			alt := wireType(t, c.files, source.Encodes, "app/api/a.go#T").Alts()[0]
			kit.Equal(t, alt.Type == shape.Boolean, c.isFound)
			if !c.isFound {
				kit.Equal(t, alt.Why, "model.M is not declared in the project")
				kit.Equal(t, alt.Fault, nil)
			}
		})
	}
}

func TestImportsFromAPin(t *testing.T) {
	pin := source.NewPin("sdk", map[string][]byte{"m.go": []byte("package far\ntype M struct { A bool }")})
	project := kit.Folder{"go.mod": "module app", "a.go": code("type T far.M")}
	wire, err := readCode(project, source.Imports{"example.com/far": pin}, source.Encodes, "a.go#T")
	kit.Check(t, err)
	kit.Equal(t, wire.Shape.Alts()[0].Fields[0].At, shape.Place{Pin: "sdk", File: "m.go", Line: 2})
}

func TestSyntaxErrorsInCode(t *testing.T) {
	cases := []struct {
		name, text string
		isNeeded   bool
	}{
		{"in the type", "\ntype T struct { A int", true},
		{"in its method", "type T int\nfunc (t *T) UnmarshalJSON(b []byte) error { return (", true},
		{"in its constants", "type T int\nconst A T = (", true},
		{"elsewhere", "type T int\nfunc f( {", false},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			fault := typeT(t, source.Decodes, c.text).Fault()
			kit.Equal(t, fault != nil, c.isNeeded)
			if fault != nil {
				kit.Contains(t, fault.Message, "a.go, line 2")
			}
		})
	}
}

func TestAnUnknownNameInCode(t *testing.T) {
	_, err := readCode(kit.Folder{"a.go": code("type Request int")}, nil, source.Decodes, "a.go#Reqest")
	fault := finding.Of(err, finding.InputInvalid)[0]
	kit.Equal(t, fault.Rule, finding.RootAbsent)
	kit.Contains(t, fault.Hint, "Request")
}
