package typescript

import (
	"encoding/hex"
	"regexp"
	"strings"

	"evidence/internal/doc"
	"evidence/internal/read/source"
	"evidence/internal/read/syntax"
)

// encodedImportPrefix starts the identifier that stands for an inline import.
const encodedImportPrefix = "import$"

var (
	inlineImport = regexp.MustCompile(`\bimport\((?:"[^"\\\n]*"|'[^'\\\n]*')\)`)

	// encodedImport asks for ten bytes, the length of import(""), which is the shortest inline import.
	encodedImport = regexp.MustCompile(`import\$((?:[0-9a-f]{2}){10,})`)

	exportTypeStar = regexp.MustCompile(`(?m)^export type \*`)
)

// markupEndings are those of the files that may hold JSX, and so cannot have a cast such as <T>x.
var markupEndings = []string{".tsx", ".js", ".mjs", ".cjs", ".jsx"}

// parse returns a file's syntax tree. The file is parsed only once.
func parse(f *source.File) (*syntax.Node, error) {
	return source.Parsed(f, func(f *source.File) (*syntax.Node, error) {
		respelled := &source.File{Pin: f.Pin, Path: f.Path, Data: respell(f.Data)}
		if source.HasEnding(f.Path, markupEndings) {
			return syntax.Parse(respelled, syntax.TSX)
		}
		return syntax.Parse(respelled, syntax.TypeScript)
	})
}

// respell rewrites two valid forms that the grammar cannot parse, and keeps every line where it is:
//
//	export type * from "x"    becomes    export * from "x"
//	import("x").T[]           becomes    import$696d706f72742822782229.T[]
//
// The long identifier is the inline import itself in hexadecimal, so nothing is lost.
func respell(data []byte) []byte {
	text, fault := doc.Text(data)
	if fault != nil {
		return data // the parser reports the fault
	}

	text = inlineImport.ReplaceAllFunc(text, func(call []byte) []byte {
		return hex.AppendEncode([]byte(encodedImportPrefix), call)
	})
	return exportTypeStar.ReplaceAll(text, []byte("export *"))
}

// restoreImports undoes the respelling of inline imports. Messages need that,
// and so do strings, since respell does not know where a string starts.
func restoreImports(text string) string {
	return encodedImport.ReplaceAllStringFunc(text, func(name string) string {
		call, _ := hex.DecodeString(strings.TrimPrefix(name, encodedImportPrefix))
		if !inlineImport.Match(call) {
			return name
		}
		return string(call)
	})
}

// inlineImportModule returns x if an identifier is a respelled import("x").
func inlineImportModule(identifier string) (module string, ok bool) {
	if !strings.HasPrefix(identifier, encodedImportPrefix) {
		return "", false
	}

	call := restoreImports(identifier)
	if inlineImport.FindString(call) != call {
		return "", false
	}
	return call[len(`import("`) : len(call)-len(`")`)], true
}
