package python

import (
	"strings"

	"evidence/internal/shape"
)

// parameterSource is where FastAPI takes a handler's parameter from.
type parameterSource int

const (
	dependsOnType    parameterSource = iota // nothing says: a model or a list is the body, and a scalar is not
	fromBody                                // Body(…)
	fromEmbeddedBody                        // Body(embed=True), which puts it under a key of the body
	fromElsewhere                           // Query(…), Depends(…) and their like, or a type such as Request
)

// requestBody returns the shape that FastAPI reads from a handler's request, or nil if that is not known.
//
//	def add(pet: Pet, raw: Request, limit: int = 1, user: User = Depends(auth)): ...
//
// Here it is Pet. FastAPI itself supplies raw and user, and takes limit from the query.
func (r *reader) requestBody(handler *node) *shape.Shape {
	var bodies []*shape.Shape
	for _, parameter := range handler.Get("parameters").Parts() {
		source := r.sourceOf(parameter)
		if source == fromEmbeddedBody {
			return nil
		}

		s := r.typeOf(parameter.Get("type"))
		if s != nil && isBody(source, s) {
			bodies = append(bodies, s)
		}
	}

	if len(bodies) != 1 {
		return nil // several are each put under a key, and one of unknown type may or may not count
	}
	return bodies[0]
}

func isBody(source parameterSource, s *shape.Shape) bool {
	if source == dependsOnType {
		return len(s.Objects()) > 0 || s.Takes(shape.Array)
	}
	return source == fromBody
}

// sourceOf reads what a parameter's annotation and default say of its source. The last word stands.
func (r *reader) sourceOf(parameter *node) parameterSource {
	wrapped := r.wrappersOf(parameter.Get("type"))

	source := dependsOnType
	for _, marker := range append(wrapped.metadata, parameter.Get("value")) {
		name := r.calledName(marker)
		if !strings.HasPrefix(name, "fastapi.") {
			continue
		}
		switch {
		case argumentsOf(marker).named["embed"].Is("true"):
			return fromEmbeddedBody
		case lastPart(name) == "Body":
			source = fromBody
		case lastPart(name) == "": // a syntax error has taken the name
			source = dependsOnType
		default:
			source = fromElsewhere
		}
	}

	for name := range wrapped.names {
		if strings.HasPrefix(name, "fastapi.") || strings.HasPrefix(name, "starlette.") {
			return fromElsewhere
		}
	}
	return source
}
