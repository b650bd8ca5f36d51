package proto

import (
	"slices"
	"strings"

	"github.com/bufbuild/protocompile/ast"

	"evidence/internal/shape"
)

// rpc is a method of a service.
type rpc struct {
	input, output typeName
	streams       bool // the server sends many replies
	rules         []*httpRule
}

// httpRule is one way to call an RPC over HTTP, from its google.api.http option.
type httpRule struct {
	at       shape.Place
	method   string // such as POST
	template string // such as /v1/{name=jobs/*}:watch

	body         string // the field of the input that is the body, "*" for all of them, or "" for no body
	responseBody string // the field of the output that is the body, or "" for all of them
}

func (t treeReader) readService(node *ast.ServiceNode) {
	for _, element := range node.Decls {
		if method, ok := element.(*ast.RPCNode); ok {
			t.file.rpcs = append(t.file.rpcs, t.readRPC(method))
		}
	}
}

func (t treeReader) readRPC(node *ast.RPCNode) rpc {
	at := t.at(node.Name)
	return rpc{
		input:   typeName{text: string(node.Input.MessageType.AsIdentifier()), file: t.file, at: at},
		output:  typeName{text: string(node.Output.MessageType.AsIdentifier()), file: t.file, at: at},
		streams: node.Output.Stream != nil,
		rules:   t.readHTTPRules(node),
	}
}

// wholeRule is the key of an HTTP rule itself, and not of one of its fields.
const wholeRule = ""

// readHTTPRules lists the HTTP rules of an RPC that have a method and a path. A
// rule can be written whole or one key at a time, and these two mean the same:
//
//	option (google.api.http) = { post: "/v1/jobs" body: "*" };
//
//	option (google.api.http).post = "/v1/jobs";
//	option (google.api.http).body = "*";
func (t treeReader) readHTTPRules(node *ast.RPCNode) []*httpRule {
	reader := ruleReader{treeReader: t, primary: &httpRule{}}
	for _, element := range node.Decls {
		option, ok := element.(*ast.OptionNode)
		if !ok {
			continue
		}
		name := optionName(option)
		if name == "google.api.http" {
			reader.set(reader.primary, wholeRule, option, option.Val)
		} else if key, ok := strings.CutPrefix(name, "google.api.http."); ok {
			reader.set(reader.primary, key, option, option.Val)
		}
	}

	rules := append([]*httpRule{reader.primary}, reader.additional...)
	return slices.DeleteFunc(rules, func(rule *httpRule) bool {
		return rule.method == "" || !strings.HasPrefix(rule.template, "/")
	})
}

// ruleReader gathers the HTTP rules of one RPC.
type ruleReader struct {
	treeReader
	primary    *httpRule
	additional []*httpRule // from the primary one's additional_bindings
}

// set reads the value of one key into a rule. A nested key has dots, as in
// custom.path. The rule's place becomes that of the key which gives its path.
func (r *ruleReader) set(rule *httpRule, key string, keyNode ast.Node, value ast.ValueNode) {
	switch key {
	case wholeRule, "custom":
		literal, ok := value.(*ast.MessageLiteralNode)
		if !ok {
			return
		}
		for _, element := range literal.Elements {
			innerKey := join(key, string(element.Name.Name.AsIdentifier()))
			r.set(rule, innerKey, element.Name, element.Val)
		}

	case "get", "put", "post", "delete", "patch":
		rule.method = strings.ToUpper(key)
		rule.template = textOf(value)
		rule.at = r.at(keyNode)

	case "custom.kind":
		rule.method = strings.ToUpper(textOf(value))

	case "custom.path":
		rule.template = textOf(value)
		rule.at = r.at(keyNode)

	case "body":
		rule.body = textOf(value)

	case "response_body":
		rule.responseBody = textOf(value)

	case "additional_bindings":
		if rule != r.primary {
			return // they may be nested only one deep
		}
		for _, element := range elementsOf(value) {
			another := &httpRule{}
			r.additional = append(r.additional, another)
			r.set(another, wholeRule, keyNode, element)
		}
	}
}
