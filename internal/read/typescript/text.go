package typescript

import (
	"encoding/hex"
	"encoding/json"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"

	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/finding/phrase"
	"evidence/internal/read/source"
	"evidence/internal/read/syntax"
)

var (
	inlineImport = regexp.MustCompile(`\bimport\((?:"[^"\\\n]*"|'[^'\\\n]*')\)`)
	importName   = regexp.MustCompile(`import\$((?:[0-9a-f]{2}){10,})`)
	typeStar     = regexp.MustCompile(`(?m)^export type \*`)
)

// parse gives a file's tree. The grammar stumbles on import("x").T[] and on
// `export type *`, so both are respelled first, on the same lines: an inline
// import becomes a name that encodes it.
func parse(f *source.File) (*syntax.Node, error) {
	return source.Parsed(f, func(f *source.File) (*syntax.Node, error) {
		data := f.Data
		if text, fault := doc.Text(data); fault == nil {
			data = inlineImport.ReplaceAllFunc(text, func(call []byte) []byte { return hex.AppendEncode([]byte("import$"), call) })
			data = typeStar.ReplaceAll(data, []byte("export *"))
		}
		return syntax.Parse(&source.File{Pin: f.Pin, Path: f.Path, Data: data}, syntax.TypeScript)
	})
}

// original undoes the respelling of inline imports.
func original(text string) string {
	return importName.ReplaceAllStringFunc(text, func(name string) string {
		if call, _ := hex.DecodeString(strings.TrimPrefix(name, "import$")); inlineImport.Match(call) {
			return string(call)
		}
		return name
	})
}

// importedInline is the module that a respelled import("x") names.
func importedInline(name string) (string, bool) {
	if !strings.HasPrefix(name, "import$") {
		return "", false
	}
	call := original(name)
	if inlineImport.FindString(call) != call {
		return "", false
	}
	return call[len(`import("`) : len(call)-len(`")`)], true
}

// syntaxError is the finding for the first error within a node.
func syntaxError(f *source.File, n *syntax.Node, name string) *finding.Finding {
	for i := 0; i < len(n.Children); i++ {
		if n.Children[i].Broken {
			n, i = n.Children[i], -1
		}
	}
	fault := finding.New(finding.SourceUnreadable, "%s, line %d: a syntax error touches %s", f.Path, n.Line, name).
		From(f.At(n.Line)).Fix("pin a revision in which it parses, or name another root")
	return &fault
}

// excerpt is the start of a node's text, for a message.
func excerpt(n *syntax.Node) string {
	text := n.Str()
	start := text[:min(len(text), 400)] // enough, even if respelled imports fill it
	return strings.TrimSpace(phrase.Shorten(original(start), 40))
}

// part is a node's i-th named child, or nil.
func part(n *syntax.Node, i int) *syntax.Node {
	if parts := n.Parts(); i < len(parts) {
		return parts[i]
	}
	return nil
}

// dotted splits a name such as A.B.C, and is nil for any other node.
func dotted(n *syntax.Node) []string {
	switch {
	case n.Is("identifier"), n.Is("type_identifier"), n.Is("property_identifier"):
		return []string{n.Text}
	case n.Is("nested_identifier"), n.Is("nested_type_identifier"), n.Is("member_expression"):
		if left := dotted(part(n, 0)); left != nil {
			return append(left, part(n, 1).Str())
		}
	}
	return nil
}

// word is the text of a name, or of a string that stands for one.
func word(n *syntax.Node) string {
	if n.Is("string") && len(n.Text) >= 2 {
		return unescape(n.Text[1 : len(n.Text)-1])
	}
	return n.Str()
}

var (
	escape  = regexp.MustCompile(`(?s)(?:\\u[0-9a-fA-F]{4})+|\\(?:x[0-9a-fA-F]{2}|u\{[0-9a-fA-F]{1,6}\}|\r\n|.)`)
	escaped = map[string]string{"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f", "v": "\v", "0": "\x00", "\n": "", "\r\n": ""}
)

func unescape(text string) string {
	return escape.ReplaceAllStringFunc(original(text), func(e string) string {
		if s, ok := escaped[e[1:]]; ok {
			return s
		}
		if e[1] != 'u' && e[1] != 'x' || len(e) == 2 {
			return e[1:]
		}
		var units []uint16
		for _, digits := range strings.FieldsFunc(e, func(c rune) bool { return strings.ContainsRune(`\ux{}`, c) }) {
			code, _ := strconv.ParseInt(digits, 16, 32)
			if code > math.MaxUint16 {
				return string(rune(code))
			}
			units = append(units, uint16(code))
		}
		return string(utf16.Decode(units))
	})
}

// parseNumber reads a numeric literal as JavaScript does, into a float.
func parseNumber(text string) (json.Number, bool) {
	if i, err := strconv.ParseInt(text, 0, 64); err == nil {
		return number(float64(i))
	}
	f, err := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64)
	if err != nil {
		return "", false
	}
	return number(f)
}

// number fails for what JSON cannot hold.
func number(f float64) (json.Number, bool) {
	if f == 0 {
		return "0", true
	}
	text, err := json.Marshal(f)
	return json.Number(text), err == nil
}

// keyOf is the property that a constant names.
func keyOf(v any) (string, bool) {
	switch v := v.(type) {
	case string:
		return v, true
	case json.Number:
		return string(v), true
	}
	return "", false
}
