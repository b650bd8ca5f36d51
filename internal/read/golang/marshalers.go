package golang

import (
	"go/ast"
	"slices"
)

// marshalMethods are the methods by which a type writes its own JSON.
var marshalMethods = []string{"MarshalJSON", "MarshalJSONTo", "MarshalText"}

// marshaler is a marshalling method, and the type that declares it.
type marshaler struct {
	method string
	owner  string // empty for an interface with no name
}

func (r *reader) hasMarshaler(t *goType) bool {
	_, ok := r.findMarshaler(t, marshalMethods)
	return ok
}

// ownMethod returns the first of some marshalling methods that a type declares itself.
func (t *goType) ownMethod(methods []string) (string, bool) {
	for _, method := range methods {
		if slices.Contains(t.marshalers, method) {
			return method, true
		}
	}
	return "", false
}

// findMarshaler finds one of some methods that a type has, whether it is its
// own or that of a type which it embeds:
//
//	type Event struct {
//		time.Time
//		Name string
//	}
//
// Event gets the MarshalJSON of Time, so its JSON has no Name.
//
// The search is breadth first, since the shallowest method wins. Two at one depth
// cancel out in Go. Here the first still counts, which errs towards unknown.
func (r *reader) findMarshaler(t *goType, methods []string) (marshaler, bool) {
	seen := map[*goType]bool{}
	queue := []*goType{t}
	for len(queue) > 0 {
		current := queue[0]
		queue = queue[1:]
		if method, ok := current.ownMethod(methods); ok {
			return marshaler{method: method, owner: current.name}, true
		}

		underlying := r.underlying(current)
		if seen[underlying] {
			continue
		}
		seen[underlying] = true

		for _, field := range r.fieldsOf(underlying) {
			if field.embedded {
				queue = append(queue, field.typ.withoutPointer())
			}
		}
		for _, element := range interfaceElements(underlying) {
			if element.Names == nil {
				queue = append(queue, r.typeOf(underlying.scope, element.Type))
				continue
			}
			if method := element.Names[0].Name; slices.Contains(methods, method) {
				return marshaler{method: method, owner: current.name}, true
			}
		}
	}
	return marshaler{}, false
}

// interfaceElements lists the methods of an interface and the types that it
// embeds, which have no names. Other types have none.
func interfaceElements(t *goType) []*ast.Field {
	if literal, ok := t.node.(*ast.InterfaceType); ok {
		return literal.Methods.List
	}
	return nil
}
