package golang

import (
	"go/ast"
	"iter"
	"slices"
)

// The methods by which a type writes its own JSON and reads it. Of each kind, an earlier one beats a later one.
var (
	marshalMethods   = []string{"MarshalJSON", "MarshalJSONTo", "MarshalText"}
	unmarshalMethods = []string{"UnmarshalJSON", "UnmarshalJSONFrom", "UnmarshalText"}

	// calledMethods are all that encoding/json calls.
	calledMethods = slices.Concat(marshalMethods, unmarshalMethods, []string{"IsZero"})
)

// marshaler is a marshalling method, and the type that declares it.
type marshaler struct {
	method string
	owner  *goType

	depth         int  // how many times it is promoted from an embedded field
	behindPointer bool // one of those fields is a pointer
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
	for found := range r.marshalersOf(t, methods) {
		return found, true
	}
	return marshaler{}, false
}

// marshalersOf yields each type that declares one of some methods, among t and
// what it embeds. The shallowest come first.
func (r *reader) marshalersOf(t *goType, methods []string) iter.Seq[marshaler] {
	return func(yield func(marshaler) bool) {
		seen := map[*goType]bool{}
		queue := []marshaler{{owner: t}}
		for len(queue) > 0 {
			current := queue[0]
			queue = queue[1:]
			current.method = r.declaredMethod(current.owner, methods)
			if current.method != "" {
				if !yield(current) {
					return
				}
				continue
			}

			underlying := r.underlying(current.owner)
			if seen[underlying] {
				continue
			}
			seen[underlying] = true

			for _, embedded := range r.embeddedTypes(underlying) {
				queue = append(queue, marshaler{
					owner:         embedded.withoutPointer(),
					depth:         current.depth + 1,
					behindPointer: current.behindPointer || embedded.kind == kindPointer,
				})
			}
		}
	}
}

// declaredMethod is one of some methods that a type declares, or lists as an interface. It is "" if there is none.
func (r *reader) declaredMethod(t *goType, methods []string) string {
	if method, ok := t.ownMethod(methods); ok {
		return method
	}
	for _, element := range interfaceElements(r.underlying(t)) {
		if element.Names != nil && slices.Contains(methods, element.Names[0].Name) {
			return element.Names[0].Name
		}
	}
	return ""
}

// embeddedTypes lists what a struct or an interface embeds.
func (r *reader) embeddedTypes(underlying *goType) []*goType {
	var embedded []*goType
	for _, field := range r.fieldsOf(underlying) {
		if field.embedded {
			embedded = append(embedded, field.typ)
		}
	}
	for _, element := range interfaceElements(underlying) {
		if element.Names == nil {
			embedded = append(embedded, r.typeOf(underlying.scope, element.Type))
		}
	}
	return embedded
}

// interfaceElements lists the methods of an interface and the types that it
// embeds, which have no names. Other types have none.
func interfaceElements(t *goType) []*ast.Field {
	if literal, ok := t.node.(*ast.InterfaceType); ok {
		return literal.Methods.List
	}
	return nil
}
