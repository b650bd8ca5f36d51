//go:build cgo

package syntax

import (
	"context"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/python"
	"github.com/smacker/go-tree-sitter/typescript/typescript"

	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/read/source"
)

// Available reports whether this build can parse.
const Available = true

var grammars = map[Language]func() *sitter.Language{TypeScript: typescript.GetLanguage, Python: python.GetLanguage}

// maxDepth is the limit on nesting, in nodes. One level of data takes several,
// and a long union or sum takes one for each member.
const maxDepth = 100 * doc.MaxDepth

func parse(f *source.File, text []byte, language Language) (*Node, error) {
	parser := sitter.NewParser()
	defer parser.Close()
	parser.SetLanguage(grammars[language]())
	tree, err := parser.ParseCtx(context.Background(), nil, text)
	if err != nil {
		return nil, finding.New(finding.SourceUnreadable, "%s cannot be parsed: %v", f.Path, err).From(f.At(0))
	}
	defer tree.Close()
	c := converter{cursor: sitter.NewTreeCursor(tree.RootNode()), text: string(text)}
	defer c.cursor.Close()
	root := c.convert(0, 0)
	if c.tooDeep > 0 {
		return nil, *source.TooDeep(f.At(c.tooDeep))
	}
	return root, nil
}

type converter struct {
	cursor  *sitter.TreeCursor
	text    string
	tooDeep int // the line on which the limit was passed
}

func (c *converter) convert(depth, brackets int) *Node {
	raw := c.cursor.CurrentNode()
	n := &Node{
		Kind: raw.Type(), Field: c.cursor.CurrentFieldName(), Text: c.text[raw.StartByte():raw.EndByte()],
		Line: int(raw.StartPoint().Row) + 1, Named: raw.IsNamed(), Broken: raw.HasError(),
	}
	if depth > maxDepth || brackets > doc.MaxDepth {
		c.tooDeep = n.Line
	}
	if c.tooDeep > 0 || !c.cursor.GoToFirstChild() {
		return n
	}
	for more := true; more && c.tooDeep == 0; more = c.cursor.GoToNextSibling() {
		child := c.convert(depth+1, brackets)
		switch child.Kind {
		case "comment":
			continue
		case "(", "[", "{":
			brackets++
		case ")", "]", "}":
			brackets--
		}
		n.Children = append(n.Children, child)
	}
	c.cursor.GoToParent()
	return n
}
