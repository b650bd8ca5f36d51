package proto

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bufbuild/protocompile/ast"

	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/read/source"
	"evidence/internal/shape"
)

// file is what one file declares, with no name resolved.
type file struct {
	src     *source.File
	pkg     string
	imports []dependency
	decls   []*decl
	named   map[string]*decl
	methods []method
	damaged []damage
}

type dependency struct {
	path   string
	public bool
}

// decl is a message or an enum.
type decl struct {
	file  *file
	name  string // within the package, as in Outer.Inner
	at    shape.Place
	fault *finding.Finding

	enum   bool
	values []shape.Value

	fields     []field
	oneofs     []*oneof
	extensible bool
}

type field struct {
	name, json string
	typ        string // of the values, for a map
	at         shape.Place
	oneof      *oneof

	repeated, mapped                bool
	required, outputOnly, inputOnly bool
}

type oneof struct {
	required bool // a validation rule says that some member is set
}

func (d *decl) fullName() string { return join(d.file.pkg, d.name) }

func (f *file) declare(d *decl) {
	d.file = f
	if first := f.named[d.name]; first != nil {
		first.fault = source.Unreadable(d.at, d.name+" is declared twice")
		return
	}
	f.decls, f.named[d.name] = append(f.decls, d), d
}

// find looks up a full name. What lies inside a broken declaration shares its fault.
func (f *file) find(full string) *decl {
	name, ok := strings.CutPrefix(full, join(f.pkg, ""))
	if !ok {
		return nil
	}
	for outer := parent(name); outer != ""; outer = parent(outer) {
		if d := f.named[outer]; d != nil && d.fault != nil {
			return d
		}
	}
	return f.named[name]
}

// piece is a syntax tree of all of a file, or of a part that follows some lines.
type piece struct {
	file  *file
	tree  *ast.FileNode
	lines int
}

func (p piece) at(n ast.Node) shape.Place {
	return p.file.src.At(p.lines + p.tree.NodeInfo(n).Start().Line)
}

func (p piece) top() {
	for _, n := range p.tree.Decls {
		switch n := n.(type) {
		case *ast.PackageNode:
			p.file.pkg = string(n.Name.AsIdentifier())
		case *ast.ImportNode:
			p.file.imports = append(p.file.imports, dependency{n.Name.AsString(), n.Public != nil})
		case *ast.MessageNode:
			p.message("", n.Name, n.Decls)
		case *ast.EnumNode:
			p.enum("", n)
		case *ast.ServiceNode:
			p.service(n)
		}
	}
}

func (p piece) enum(outer string, n *ast.EnumNode) {
	d := &decl{name: join(outer, n.Name.Val), at: p.at(n.Name), enum: true}
	// Of several names for one number, only the first is ever written.
	taken := map[int64]bool{}
	for _, e := range n.Decls {
		if v, ok := e.(*ast.EnumValueNode); ok {
			if number, _ := v.Number.AsInt64(); !taken[number] {
				taken[number] = true
				d.values = append(d.values, shape.Value{V: v.Name.Val, At: p.at(v.Name)})
			}
		}
	}
	p.file.declare(d)
}

func (p piece) message(outer string, name *ast.IdentNode, body []ast.MessageElement) {
	d := &decl{name: join(outer, name.Val), at: p.at(name)}
	p.file.declare(d)
	if strings.Count(d.name, ".") >= doc.MaxDepth {
		top, _, _ := strings.Cut(d.name, ".")
		p.file.named[top].fault = source.TooDeep(d.at)
		return
	}
	for _, n := range body {
		p.member(d, n, nil)
	}
}

func (p piece) member(d *decl, n ast.Node, within *oneof) {
	add := func(f field, name *ast.IdentNode, label ast.FieldLabel, options *ast.CompactOptionsNode) {
		f.name, f.at, f.oneof = cmp.Or(f.name, name.Val), p.at(name), within
		f.json, f.repeated, f.required = camel(f.name), label.Repeated, label.Required
		if options != nil {
			for _, o := range options.Options {
				f.apply(o)
			}
		}
		d.fields = append(d.fields, f)
	}
	switch n := n.(type) {
	case *ast.FieldNode:
		add(field{typ: string(n.FldType.AsIdentifier())}, n.Name, n.Label, n.Options)
	case *ast.MapFieldNode:
		add(field{typ: string(n.MapType.ValueType.AsIdentifier()), mapped: true}, n.Name, ast.FieldLabel{}, n.Options)
	case *ast.GroupNode:
		add(field{typ: n.Name.Val, name: strings.ToLower(n.Name.Val)}, n.Name, n.Label, n.Options)
		p.message(d.name, n.Name, n.Decls)
	case *ast.OneofNode:
		group := &oneof{}
		d.oneofs = append(d.oneofs, group)
		for _, e := range n.Decls {
			p.member(d, e, group)
		}
	case *ast.OptionNode:
		if within != nil && slices.Contains([]string{"validate.required", "buf.validate.oneof.required"}, optionName(n)) {
			within.required = text(n.Val) == "true"
		}
	case *ast.MessageNode:
		p.message(d.name, n.Name, n.Decls)
	case *ast.EnumNode:
		p.enum(d.name, n)
	case *ast.ExtensionRangeNode:
		d.extensible = true
	}
}

func (f *field) apply(o *ast.OptionNode) {
	switch optionName(o) {
	case "json_name":
		f.json = text(o.Val)
	case "features.field_presence":
		f.required = f.required || text(o.Val) == "LEGACY_REQUIRED"
	case "google.api.field_behavior":
		for _, v := range elements(o.Val) {
			f.required = f.required || text(v) == "REQUIRED"
			f.outputOnly = f.outputOnly || text(v) == "OUTPUT_ONLY"
			f.inputOnly = f.inputOnly || text(v) == "INPUT_ONLY"
		}
	}
}

// camel is the default JSON name: each underscore goes, and raises the letter after it.
func camel(name string) string {
	words := strings.Split(name, "_")
	for i, w := range words[1:] {
		if w != "" {
			words[i+1] = strings.ToUpper(w[:1]) + w[1:]
		}
	}
	return strings.Join(words, "")
}

// optionName is an option's dotted name, without its parentheses.
func optionName(o *ast.OptionNode) string {
	var parts []string
	for _, part := range o.Name.Parts {
		parts = append(parts, strings.TrimPrefix(string(part.Name.AsIdentifier()), "."))
	}
	return strings.Join(parts, ".")
}

// text is a string or an identifier, and "" for any other value.
func text(v ast.ValueNode) string {
	switch v := v.(type) {
	case ast.StringValueNode:
		return v.AsString()
	case ast.IdentValueNode:
		return string(v.AsIdentifier())
	}
	return ""
}

// elements is the members of a list, or a single value as a list.
func elements(v ast.ValueNode) []ast.ValueNode {
	if list, ok := v.(*ast.ArrayLiteralNode); ok {
		return list.Elements
	}
	return []ast.ValueNode{v}
}
