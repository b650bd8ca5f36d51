package read_test

import (
	"runtime"
	"strings"
	"testing"

	"evidence/internal/finding"
	kit "evidence/internal/testkit"
)

func TestDeepSourceIsRefusedBeforeItIsParsed(t *testing.T) {
	const (
		levels  = 100_000
		allowed = 48 << 20 // bytes of heap and stack; a parser takes several times that
	)
	nested := func(opening, core, closing string) string {
		return strings.Repeat(opening, levels) + core + strings.Repeat(closing, levels)
	}
	examples := []struct{ name, file, code string }{
		{"messages", "a.proto", nested("message T {", "", "}") + "\nmessage Good { bool a = 1; }"},
		{"an option", "a.proto", "message T { option (x) = {" + nested("a<", "", ">") + "}; }\nmessage Good {}"},
		{"structs", "a.go", "package a\ntype T " + nested("struct{A ", "int", "}") + "\ntype Good int"},
	}
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			library := kit.Library(kit.Files{e.file: e.code})
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			deep, err := library.Root("up", e.file+"#T")
			runtime.ReadMemStats(&after)

			if err == nil && deep.Fault() != nil {
				err = *deep.Fault()
			}
			if err == nil || finding.Of(err, finding.RootAbsent)[0].Rule != finding.LimitExceeded {
				t.Errorf("got %v, want the limit on nesting", err)
			}
			allocated := after.TotalAlloc - before.TotalAlloc + after.StackInuse
			if allocated > allowed {
				t.Errorf("allocated %d MB", allocated>>20)
			}

			_, err = library.Root("up", e.file+"#Good")
			kit.Check(t, err)
		})
	}
}

func TestBracketsInCommentsAndStringsDoNotNest(t *testing.T) {
	braces := strings.Repeat("{", 5000)
	files := kit.Files{
		"a.proto": "// " + braces + "\nmessage T { bool a = 1 [(x) = '" + braces + "']; }",
		"a.go":    "package a /*" + braces + "*/\ntype T struct { A bool `" + braces + "` }",
	}
	for name := range files {
		s, err := kit.Library(files).Root("up", name+"#T")
		kit.Check(t, err)
		kit.Equal(t, len(s.Alts()[0].Fields), 1)
	}
}
