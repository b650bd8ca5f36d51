package proto

import (
	"strings"

	"github.com/bufbuild/protocompile/ast"

	"evidence/internal/doc"
	"evidence/internal/read/source"
	"evidence/internal/shape"
)

// treeReader copies what a syntax tree declares into a file. The tree is of the
// whole file, or of one statement if the file has a syntax error.
type treeReader struct {
	file        *file
	tree        *ast.FileNode
	linesBefore int
}

func (t treeReader) at(node ast.Node) shape.Place {
	return t.file.src.At(t.linesBefore + t.tree.NodeInfo(node).Start().Line)
}

func (t treeReader) readFile() {
	const topLevel = ""
	for _, node := range t.tree.Decls {
		switch node := node.(type) {
		case *ast.PackageNode:
			t.file.packageName = string(node.Name.AsIdentifier())
		case *ast.ImportNode:
			spec := importSpec{path: node.Name.AsString(), public: node.Public != nil}
			t.file.imports = append(t.file.imports, spec)
		case *ast.MessageNode:
			t.readMessage(topLevel, node.Name, node.Decls)
		case *ast.EnumNode:
			t.readEnum(topLevel, node)
		case *ast.ServiceNode:
			t.readService(node)
		}
	}
}

// readEnum declares an enum, whose values are written in JSON by name. Of several
// names for one number, only the first is ever written.
func (t treeReader) readEnum(outer string, node *ast.EnumNode) {
	enum := &decl{name: join(outer, node.Name.Val), at: t.at(node.Name), isEnum: true}
	taken := map[int64]bool{}
	for _, element := range node.Decls {
		value, ok := element.(*ast.EnumValueNode)
		if !ok {
			continue
		}
		number, _ := value.Number.AsInt64()
		if !taken[number] {
			taken[number] = true
			enum.values = append(enum.values, shape.Value{V: value.Name.Val, At: t.at(value.Name)})
		}
	}
	t.file.declare(enum)
}

// readMessage declares a message, and all that is nested in it.
func (t treeReader) readMessage(outer string, name *ast.IdentNode, body []ast.MessageElement) {
	message := &decl{name: join(outer, name.Val), at: t.at(name)}
	t.file.declare(message)

	if depth := strings.Count(message.name, "."); depth >= doc.MaxDepth {
		// All that lies inside the outermost message shares its fault.
		outermost, _, _ := strings.Cut(message.name, ".")
		t.file.byName[outermost].fault = source.TooDeep(message.at)
		return
	}
	for _, element := range body {
		t.readElement(message, element, nil)
	}
}

// readElement reads one statement in the body of a message. inOneof is the
// oneof that the statement is in, or nil.
func (t treeReader) readElement(message *decl, node ast.Node, inOneof *oneof) {
	switch node := node.(type) {
	case *ast.FieldNode:
		f := t.newField(message, inOneof, node.Name, node.FldType)
		f.comment = t.commentAbove(node)
		message.addField(f, node.Label, node.Options)

	case *ast.MapFieldNode:
		f := t.newField(message, inOneof, node.Name, node.MapType.ValueType)
		f.isMap = true
		message.addField(f, ast.FieldLabel{}, node.Options)

	case *ast.GroupNode:
		// In proto2, group Row = 1 { … } declares both a message Row and a field row.
		f := t.newField(message, inOneof, node.Name, node.Name)
		f.name = strings.ToLower(f.name)
		message.addField(f, node.Label, node.Options)
		t.readMessage(message.name, node.Name, node.Decls)

	case *ast.OneofNode:
		inner := &oneof{}
		message.oneofs = append(message.oneofs, inner)
		for _, element := range node.Decls {
			t.readElement(message, element, inner)
		}

	case *ast.OptionNode:
		if inOneof != nil {
			inOneof.applyOption(node)
		}

	case *ast.MessageNode:
		t.readMessage(message.name, node.Name, node.Decls)

	case *ast.EnumNode:
		t.readEnum(message.name, node)

	case *ast.ExtensionRangeNode:
		message.extensible = true
	}
}

func (t treeReader) commentAbove(node ast.Node) string {
	comments := t.tree.NodeInfo(node).LeadingComments()
	var lines []string
	for i := range comments.Len() {
		lines = append(lines, strings.TrimPrefix(comments.Index(i).RawText(), "//"))
	}
	return strings.Join(lines, "")
}

// newField starts a field from what every kind of field has: a name and a type.
func (t treeReader) newField(message *decl, inOneof *oneof, name *ast.IdentNode, typ ast.IdentValueNode) field {
	at := t.at(name)
	return field{
		name:  name.Val,
		typ:   typeName{text: string(typ.AsIdentifier()), file: t.file, message: message, at: at},
		at:    at,
		oneof: inOneof,
	}
}

// addField completes a field from its label and its options, and adds it.
func (d *decl) addField(f field, label ast.FieldLabel, options *ast.CompactOptionsNode) {
	f.jsonName = defaultJSONName(f.name)
	f.repeated = label.Repeated
	f.required = label.Required
	if options != nil {
		for _, option := range options.Options {
			f.applyOption(option)
		}
	}
	d.fields = append(d.fields, f)
}

// defaultJSONName drops each underscore and raises the letter after it, so that
// run_id is runId. No other letter changes.
func defaultJSONName(name string) string {
	words := strings.Split(name, "_")
	for i, word := range words {
		if i > 0 && word != "" {
			words[i] = strings.ToUpper(word[:1]) + word[1:]
		}
	}
	return strings.Join(words, "")
}
