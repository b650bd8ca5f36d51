package golang

import (
	"bytes"
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/read/source"
	"evidence/internal/shape"
)

// file is what one file declares, with no name resolved.
type file struct {
	src         *source.File
	packageName string // empty if the package clause does not parse
	imports     []importSpec
	decls       []*decl
	byName      map[string]*decl
	marshalers  map[string][]string // the marshalling methods, by the name of their receiver's type
	methods     []*method           // those of them that parse
	constants   []*constDecl
	brokenDecls []brokenDecl

	// A file with a syntax error is parsed in parts, and the parser takes each
	// part for a file that starts on line 1.
	positions   *token.FileSet
	linesBefore map[*token.File]int
}

// importSpec is one import of a file.
type importSpec struct {
	alias string // the name before the path, if there is one
	path  string
}

// decl is a type declaration. It has either a spec or a fault.
type decl struct {
	file  *file
	name  string
	at    shape.Place
	spec  *ast.TypeSpec
	fault *finding.Finding
}

// isAlias reports whether the declaration has the form type A = B.
func (d *decl) isAlias() bool {
	return d.spec != nil && d.spec.Assign.IsValid()
}

// parameters lists the type parameters, in order.
func (d *decl) parameters() []*ast.Ident {
	if d.spec.TypeParams == nil {
		return nil
	}
	var names []*ast.Ident
	for _, group := range d.spec.TypeParams.List {
		names = append(names, group.Names...)
	}
	return names
}

// open returns what a file declares. It cannot fail: a syntax error is kept, and
// is reported only if a root needs what it hides.
func open(src *source.File) *file {
	f, _ := source.Parsed(src, func(src *source.File) (*file, error) { return parse(src), nil })
	return f
}

func parse(src *source.File) *file {
	f := &file{
		src:         src,
		byName:      map[string]*decl{},
		marshalers:  map[string][]string{},
		positions:   token.NewFileSet(),
		linesBefore: map[*token.File]int{},
	}
	text, fault := doc.Text(src.Data)
	if fault != nil {
		text = bytes.ToValidUTF8(src.Data, []byte("\uFFFD")) // a stray byte in a comment does no harm
	}

	if fault := f.read(text, 0); fault != nil {
		f.readInParts(text)
	}
	return f
}

// read adds what a text declares. The text is the whole file or a part of it. If
// it has a syntax error, read adds nothing and returns the error.
func (f *file) read(text []byte, linesBefore int) *finding.Finding {
	if line, tooDeep := source.FarTooDeep(text, "{[(", "}])"); tooDeep {
		return source.TooDeep(f.src.At(linesBefore + line))
	}

	tree, err := parser.ParseFile(f.positions, "", text, parser.SkipObjectResolution|parser.ParseComments)
	if err != nil {
		line, why := firstError(err, text)
		at := f.src.At(linesBefore + line)
		if strings.Contains(why, "max nesting depth") {
			return source.TooDeep(at)
		}
		return source.Unreadable(at, why)
	}

	f.linesBefore[f.positions.File(tree.Pos())] = linesBefore
	if tree.Name.Name != placeholderPackage {
		f.packageName = tree.Name.Name
	}
	for _, node := range tree.Decls {
		switch node := node.(type) {
		case *ast.GenDecl:
			for _, spec := range node.Specs {
				f.addSpec(spec)
			}
			if node.Tok == token.CONST {
				f.constants = append(f.constants, f.constantsIn(node)...)
			}
		case *ast.FuncDecl:
			f.addFunc(node)
		}
	}
	return nil
}

// firstError gives the line and the message of the parser's first complaint.
func firstError(err error, text []byte) (line int, message string) {
	list, ok := errors.AsType[scanner.ErrorList](err)
	if !ok || len(list) == 0 {
		return 1, err.Error()
	}
	// The offset, unlike the line, is not moved by a //line directive. An error at
	// the end of the text belongs on the last line that is not empty.
	end := len(bytes.TrimRight(text, "\r\n"))
	return doc.LineAt(text, min(list[0].Pos.Offset, end)), list[0].Msg
}

// addSpec notes a type or an import.
func (f *file) addSpec(spec ast.Spec) {
	switch spec := spec.(type) {
	case *ast.TypeSpec:
		f.declare(&decl{name: spec.Name.Name, at: f.at(spec.Name), spec: spec})
	case *ast.ImportSpec:
		path, _ := strconv.Unquote(spec.Path.Value) // the parser has checked the literal
		imported := importSpec{path: path}
		if spec.Name != nil {
			imported.alias = spec.Name.Name
		}
		f.imports = append(f.imports, imported)
	}
}

// addFunc notes a function if it is a method that encoding/json calls.
func (f *file) addFunc(fn *ast.FuncDecl) {
	isMethod := fn.Recv.NumFields() > 0
	if isMethod && slices.Contains(calledMethods, fn.Name.Name) {
		receiver := baseName(fn.Recv.List[0].Type)
		f.marshalers[receiver] = append(f.marshalers[receiver], fn.Name.Name)
		f.methods = append(f.methods, &method{file: f, receiver: receiver, node: fn})
	}
}

// declare adds a type. If the name is taken, there is no telling which of the
// two is meant, so the first one gets a fault.
func (f *file) declare(d *decl) {
	if d.name == "_" {
		return
	}
	if first := f.byName[d.name]; first != nil {
		first.spec = nil
		first.fault = source.Unreadable(d.at, d.name+" is declared twice")
		return
	}

	d.file = f
	f.decls = append(f.decls, d)
	f.byName[d.name] = d
}

// at is where a node starts in the pinned file, whatever a //line directive says.
func (f *file) at(node ast.Node) shape.Place {
	const followDirectives = false
	part := f.positions.File(node.Pos())
	return f.src.At(f.linesBefore[part] + part.PositionFor(node.Pos(), followDirectives).Line)
}

// baseName strips a type expression down to a name: it is the T of *p.T[A]. For
// a type with no name, such as []T, it is "".
func baseName(expr ast.Expr) string {
	for {
		switch node := expr.(type) {
		case *ast.Ident:
			return node.Name
		case *ast.SelectorExpr:
			return node.Sel.Name
		case *ast.StarExpr:
			expr = node.X
		case *ast.ParenExpr:
			expr = node.X
		case *ast.IndexExpr:
			expr = node.X
		case *ast.IndexListExpr:
			expr = node.X
		default:
			return ""
		}
	}
}
