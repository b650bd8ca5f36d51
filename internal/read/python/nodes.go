package python

import (
	"encoding/json"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"evidence/internal/finding/phrase"
)

// bare is an expression without its parentheses, or the grammar's wrapper for annotations.
func bare(n *node) *node {
	for (n.Is("type") || n.Is("parenthesized_expression")) && len(n.Parts()) == 1 {
		n = n.Parts()[0]
	}
	return n
}

func kindOf(n *node) string {
	if n == nil {
		return ""
	}
	return n.Kind
}

func is(n *node, kinds ...string) bool { return slices.Contains(kinds, kindOf(n)) }

// nth is an element, or nil past the end.
func nth(nodes []*node, i int) *node {
	if i < 0 || i >= len(nodes) {
		return nil
	}
	return nodes[i]
}

// walk visits n and what it holds, in order. It goes below a node only if visit returns true.
func walk(n *node, visit func(*node) bool) {
	if n != nil && visit(n) {
		for _, c := range n.Children {
			walk(c, visit)
		}
	}
}

// excerpt is the start of an expression, for a message.
func excerpt(n *node) string { return phrase.Shorten(n.Str(), 40) }

// subscripted splits Head[A, B], which the grammar spells one way in an annotation and another elsewhere.
func subscripted(n *node) (head *node, args []*node) {
	switch n = bare(n); kindOf(n) {
	case "generic_type":
		return nth(n.Parts(), 0), n.Find("type_parameter").Parts()
	case "subscript":
		return n.Get("value"), n.Parts()[1:]
	}
	return n, nil
}

// arguments is the argument list of a call, or of a class statement.
type arguments struct {
	plain  []*node
	named  map[string]*node
	spread bool // it has *more or **more
}

func argumentsOf(call *node) arguments {
	args := arguments{named: map[string]*node{}}
	for _, a := range call.Find("argument_list").Parts() {
		switch a.Kind {
		case "keyword_argument":
			args.named[a.Get("name").Str()] = a.Get("value")
		case "list_splat", "dictionary_splat":
			args.spread = true
		default:
			args.plain = append(args.plain, a)
		}
	}
	return args
}

// get is an argument that may be given by position or by name.
func (a arguments) get(i int, name string) *node {
	if n := nth(a.plain, i); n != nil {
		return n
	}
	return a.named[name]
}

// method splits the call receiver.name(…).
func method(call *node) (receiver *node, name string) {
	if f := call.Get("function"); call.Is("call") && f.Is("attribute") {
		return f.Get("object"), f.Get("attribute").Str()
	}
	return nil, ""
}

// stringPrefix is the letters before a string's quote, in lower case.
func stringPrefix(n *node) string {
	return strings.ToLower(strings.Trim(n.Find("string_start").Str(), `"'`))
}

// content is the text of one piece of a string, unless it has an escape that Go reads otherwise.
func content(piece *node, prefix string) (string, bool) {
	rest := piece.Text
	if strings.Contains(prefix, "f") {
		rest = strings.NewReplacer("{{", "{", "}}", "}").Replace(rest)
	}
	if strings.Contains(prefix, "r") {
		return rest, true
	}
	var out strings.Builder
	for {
		before, after, escaped := strings.Cut(rest, `\`)
		if out.WriteString(before); !escaped {
			return out.String(), true
		}
		quote := byte('"')
		if strings.HasPrefix(after, "'") {
			quote = '\''
		}
		c, _, tail, err := strconv.UnquoteChar(`\`+after, quote)
		if err != nil {
			return "", false
		}
		out.WriteRune(c)
		rest = tail
	}
}

// number is a numeric literal as JSON spells it.
func number(n *node) (json.Number, bool) {
	text := strings.ReplaceAll(n.Text, "_", "")
	if n.Is("integer") {
		i, ok := new(big.Int).SetString(text, 0)
		return json.Number(i.String()), ok
	}
	f, err := strconv.ParseFloat(text, 64)
	return json.Number(strconv.FormatFloat(f, 'g', -1, 64)), err == nil
}

// finishes reports whether control never runs off the end of a block.
func finishes(block *node) bool {
	parts := block.Parts()
	last := nth(parts, len(parts)-1)
	if last.Is("if_statement") && last.Find("else_clause") != nil {
		return finishes(last.Find("block")) && !slices.ContainsFunc(last.Children, func(c *node) bool {
			return c.Field == "alternative" && !finishes(c.Find("block"))
		})
	}
	return is(last, "return_statement", "raise_statement")
}
