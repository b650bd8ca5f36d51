//go:build cgo

package syntax

import (
	"context"
	"strings"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/python"
	"github.com/smacker/go-tree-sitter/typescript/tsx"
	"github.com/smacker/go-tree-sitter/typescript/typescript"

	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/read/source"
)

// Available reports whether this build can parse.
const Available = true

var grammars = map[Language]func() *sitter.Language{
	TypeScript: typescript.GetLanguage,
	TSX:        tsx.GetLanguage,
	Python:     python.GetLanguage,
}

// maxNodeDepth is the limit on nesting, in nodes. It is far above the limit on
// brackets, because one level of data takes several nodes, and a long union or
// sum takes one for each member.
const maxNodeDepth = 100 * doc.MaxDepth

func parse(f *source.File, text []byte, language Language) (*Node, error) {
	parser := sitter.NewParser()
	defer parser.Close()
	parser.SetLanguage(grammars[language]())

	prepared := text
	if language == Python {
		prepared = joinComments(text)
	}

	tree, err := parser.ParseCtx(context.Background(), nil, prepared)
	if err != nil {
		return nil, finding.New(finding.SourceUnreadable, "%s cannot be parsed: %v", f.Path, err).From(f.At(0))
	}
	defer tree.Close()

	cursor := sitter.NewTreeCursor(tree.RootNode())
	defer cursor.Close()
	c := converter{file: f, cursor: cursor, text: string(text), line: 1}
	root, fault := c.convert(nesting{})
	if fault != nil {
		return nil, *fault
	}
	return root, nil
}

// converter copies tree-sitter's tree, which lives in C's memory, into Nodes.
type converter struct {
	file   *source.File
	cursor *sitter.TreeCursor
	text   string
	doc    string // a documentation comment that waits for the next node

	// These say where the last node started.
	offset int
	line   int
}

// nesting is how deep a node lies, by both of the measures that have a limit.
type nesting struct {
	nodes    int // its ancestors
	brackets int // the brackets that are open where it starts
}

// convert copies the node under the cursor with all that it holds, and leaves
// the cursor on that node. It gives up at the first node that lies too deep.
func (c *converter) convert(depth nesting) (*Node, *finding.Finding) {
	node := c.current()
	c.passOnDoc(node)
	if depth.nodes > maxNodeDepth || depth.brackets > doc.MaxDepth {
		return nil, source.TooDeep(c.file.At(node.Line))
	}
	if !c.cursor.GoToFirstChild() {
		return node, nil
	}

	depth.nodes++
	for more := true; more; more = c.cursor.GoToNextSibling() {
		child, fault := c.convert(depth)
		if fault != nil {
			return nil, fault
		}
		switch child.Kind {
		case "comment":
			continue
		case "(", "[", "{":
			depth.brackets++
		case ")", "]", "}":
			depth.brackets--
		}
		node.Children = append(node.Children, child)
	}
	c.cursor.GoToParent()
	return node, nil
}

// passOnDoc keeps a documentation comment, and gives it to the next node that is not a comment.
func (c *converter) passOnDoc(node *Node) {
	if node.Kind != "comment" {
		node.Doc = c.doc
		c.doc = ""
		return
	}
	if strings.HasPrefix(node.Text, "/**") && !c.isTrailing() {
		c.doc = node.Text
	}
}

// isTrailing reports whether the comment under the cursor ends a line of code. It is then not about the next line.
func (c *converter) isTrailing() bool {
	const blanks = " \t\r"
	raw := c.cursor.CurrentNode()
	before := strings.TrimRight(c.text[:raw.StartByte()], blanks)
	after := strings.TrimLeft(c.text[raw.EndByte():], blanks)

	followsCode := before != "" && !strings.HasSuffix(before, "\n") && !strings.HasSuffix(before, "{")
	return followsCode && strings.HasPrefix(after, "\n")
}

// current copies the node under the cursor, without its children.
func (c *converter) current() *Node {
	raw := c.cursor.CurrentNode()

	// Nodes come in the order of the text. The parser's own rows will not do, if it saw comments joined.
	start := int(raw.StartByte())
	if start > c.offset {
		c.line += strings.Count(c.text[c.offset:start], "\n")
		c.offset = start
	}

	return &Node{
		Kind:   raw.Type(),
		Field:  c.cursor.CurrentFieldName(),
		Text:   c.text[start:raw.EndByte()],
		Line:   c.line,
		Named:  raw.IsNamed(),
		Broken: raw.HasError(),
	}
}
