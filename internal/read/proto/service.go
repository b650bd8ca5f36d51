package proto

import (
	"strings"

	"github.com/bufbuild/protocompile/ast"

	"evidence/internal/shape"
)

// method is an RPC.
type method struct {
	at            shape.Place
	input, output string
	streams       bool // the server sends many replies
	bindings      []*binding
}

// binding is one HTTP rule of an RPC.
type binding struct {
	at                 shape.Place
	verb, template     string
	body, responseBody string
}

func (p piece) service(n *ast.ServiceNode) {
	for _, e := range n.Decls {
		rpc, ok := e.(*ast.RPCNode)
		if !ok {
			continue
		}
		rules := []*binding{{}}
		for _, e := range rpc.Decls {
			if o, ok := e.(*ast.OptionNode); ok {
				if key, ok := strings.CutPrefix(optionName(o)+".", "google.api.http."); ok {
					p.rule(&rules, rules[0], strings.TrimSuffix(key, "."), o, o.Val)
				}
			}
		}
		m := method{
			at: p.at(rpc.Name), streams: rpc.Output.Stream != nil,
			input: string(rpc.Input.MessageType.AsIdentifier()), output: string(rpc.Output.MessageType.AsIdentifier()),
		}
		for _, b := range rules {
			if b.verb != "" && strings.HasPrefix(b.template, "/") {
				m.bindings = append(m.bindings, b)
			}
		}
		p.file.methods = append(p.file.methods, m)
	}
}

// rule reads one key of an HTTP rule into b. The key "" is the rule as a whole.
func (p piece) rule(rules *[]*binding, b *binding, key string, where ast.Node, value ast.ValueNode) {
	switch key {
	case "", "custom":
		if literal, ok := value.(*ast.MessageLiteralNode); ok {
			for _, e := range literal.Elements {
				p.rule(rules, b, join(key, string(e.Name.Name.AsIdentifier())), e.Name, e.Val)
			}
		}
	case "get", "put", "post", "delete", "patch":
		b.verb, b.template, b.at = strings.ToUpper(key), text(value), p.at(where)
	case "custom.kind":
		b.verb = strings.ToUpper(text(value))
	case "custom.path":
		b.template, b.at = text(value), p.at(where)
	case "body":
		b.body = text(value)
	case "response_body":
		b.responseBody = text(value)
	case "additional_bindings":
		if b != (*rules)[0] {
			return // they may be nested only one deep
		}
		for _, v := range elements(value) {
			more := &binding{}
			*rules = append(*rules, more)
			p.rule(rules, more, "", where, v)
		}
	}
}
