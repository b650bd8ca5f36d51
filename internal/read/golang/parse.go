package golang

import (
	"bytes"
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/read/source"
	"evidence/internal/shape"
)

// file is what one file declares, with no name resolved.
type file struct {
	src        *source.File
	pkg        string
	imports    []dependency
	decls      []*decl
	named      map[string]*decl
	marshalers map[string]string // a marshalling method, by the name of its receiver's type
	damaged    []damage

	positions *token.FileSet
	lines     map[*token.File]int // how many lines come before each part that was parsed
}

type dependency struct{ name, path string }

// decl is a type declaration. It has a spec or a fault.
type decl struct {
	file  *file
	name  string
	at    shape.Place
	spec  *ast.TypeSpec
	fault *finding.Finding
}

// damage is a top-level declaration that does not parse.
type damage struct {
	words []string
	fault *finding.Finding
}

var marshalMethods = []string{"MarshalJSON", "MarshalJSONTo", "MarshalText"}

func open(src *source.File) *file {
	f, _ := source.Parsed(src, func(src *source.File) (*file, error) { return parse(src), nil })
	return f
}

// parse reads a file with a syntax error one top-level declaration at a time.
// The parser's own recovery can swallow a later marshaller, or lift a local
// type out of its function.
func parse(src *source.File) *file {
	f := &file{
		src: src, named: map[string]*decl{}, marshalers: map[string]string{},
		positions: token.NewFileSet(), lines: map[*token.File]int{},
	}
	text, fault := doc.Text(src.Data)
	if fault != nil {
		text = bytes.ToValidUTF8(src.Data, []byte("\uFFFD")) // a stray byte in a comment does no harm
	}
	if f.read(text, 0) == nil {
		return f
	}
	code := source.Blanked(text, inert)
	start, lines := 0, 0
	for i, span := range append(margin.FindAllIndex(code, -1), []int{len(text)}) {
		part := text[start:span[0]]
		if i > 0 {
			part = slices.Concat([]byte("package _;"), part)
		}
		if fault := f.read(part, lines); fault != nil {
			f.salvage(code[start:span[0]], lines, fault)
		}
		start, lines = span[0], lines+bytes.Count(part, []byte("\n"))
	}
	return f
}

var (
	margin  = regexp.MustCompile(`(?m)^(import|type|func|var|const)\b`)
	inert   = regexp.MustCompile("//.*|/\\*(?s:.*?)\\*/|`[^`]*`" + `|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'`)
	heading = regexp.MustCompile(`^type\s+([\pL_][\pL\pN_]*)`)
	method  = regexp.MustCompile(`(?m)^\s*func\b(.*)\b(` + strings.Join(marshalMethods, "|") + `)\b`)
)

func words(code []byte) []string {
	return strings.FieldsFunc(string(code), func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// salvage notes what a declaration with a syntax error would have declared.
func (f *file) salvage(code []byte, lines int, fault *finding.Finding) {
	if m := heading.FindSubmatch(code); m != nil {
		f.declare(&decl{name: string(m[1]), at: f.src.At(lines + 1), fault: fault})
	}
	// An unclosed string upsets what was blanked, so marshallers are looked for in the text itself.
	if f.damaged == nil {
		for _, m := range method.FindAllSubmatch(f.src.Data, -1) {
			for _, name := range words(m[1]) {
				f.marshalers[name] = string(m[2])
			}
		}
	}
	f.damaged = append(f.damaged, damage{words(code), fault})
}

// hides is the first syntax error that may have cost a type or an import of that name, or nil.
func (f *file) hides(name string) *finding.Finding {
	for _, d := range f.damaged {
		declares := slices.Contains(d.words, "type") || slices.Contains(d.words, "import")
		if declares && slices.Contains(d.words, name) {
			return d.fault
		}
	}
	return nil
}

// read adds what a text declares, or nothing if it has a syntax error. The
// text begins after the given number of lines.
func (f *file) read(text []byte, lines int) *finding.Finding {
	tree, err := parser.ParseFile(f.positions, "", text, parser.SkipObjectResolution)
	if err != nil {
		line, why := 1, err.Error()
		var list scanner.ErrorList
		if errors.As(err, &list) && len(list) > 0 {
			// The offset, unlike the line, is not moved by a line directive.
			line, why = doc.LineAt(text, min(list[0].Pos.Offset, len(bytes.TrimRight(text, "\r\n")))), list[0].Msg
		}
		if strings.Contains(why, "max nesting depth") {
			return source.TooDeep(f.src.At(lines + line))
		}
		return source.Unreadable(f.src.At(lines+line), why)
	}
	f.lines[f.positions.File(tree.Pos())] = lines
	if tree.Name.Name != "_" {
		f.pkg = tree.Name.Name
	}
	for _, n := range tree.Decls {
		switch n := n.(type) {
		case *ast.GenDecl:
			for _, spec := range n.Specs {
				f.spec(spec)
			}
		case *ast.FuncDecl:
			if n.Recv.NumFields() > 0 && slices.Contains(marshalMethods, n.Name.Name) {
				f.marshalers[baseName(n.Recv.List[0].Type)] = n.Name.Name
			}
		}
	}
	return nil
}

func (f *file) spec(spec ast.Spec) {
	switch spec := spec.(type) {
	case *ast.TypeSpec:
		f.declare(&decl{name: spec.Name.Name, at: f.at(spec.Name), spec: spec})
	case *ast.ImportSpec:
		var dep dependency
		if dep.path, _ = strconv.Unquote(spec.Path.Value); spec.Name != nil {
			dep.name = spec.Name.Name
		}
		f.imports = append(f.imports, dep)
	}
}

func (f *file) declare(d *decl) {
	d.file = f
	if first := f.named[d.name]; first != nil {
		first.spec, first.fault = nil, source.Unreadable(d.at, d.name+" is declared twice")
	} else if d.name != "_" {
		f.decls, f.named[d.name] = append(f.decls, d), d
	}
}

func (f *file) at(n ast.Node) shape.Place {
	part := f.positions.File(n.Pos())
	return f.src.At(f.lines[part] + part.PositionFor(n.Pos(), false).Line)
}

// baseName is the T of *p.T[A], or "".
func baseName(e ast.Expr) string {
	for {
		switch n := e.(type) {
		case *ast.Ident:
			return n.Name
		case *ast.SelectorExpr:
			return n.Sel.Name
		case *ast.StarExpr:
			e = n.X
		case *ast.ParenExpr:
			e = n.X
		case *ast.IndexExpr:
			e = n.X
		case *ast.IndexListExpr:
			e = n.X
		default:
			return ""
		}
	}
}
