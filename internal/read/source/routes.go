package source

import "evidence/internal/shape"

// JSONType is the media type of a body that its format takes to be JSON.
const JSONType = "application/json"

// Request joins a route's body, which may be nil, and the parameters that a map can write.
// Where there are none of those, it is the body itself.
func Request(body *shape.Shape, parameters *shape.Alt) *shape.Shape {
	if body != nil && len(parameters.Fields) == 0 {
		return body
	}
	return shape.WithParameters(body, parameters)
}

// AssumedCallerParts is the parts of a route whose format says nothing of media types,
// and whose logins are not read. Its reader adds those of the parameters.
func AssumedCallerParts(route shape.Route) shape.CallerParts {
	return shape.CallerParts{
		Logins:   []shape.Login{{At: route.At, Assumed: true}},
		BodyType: JSONType,
		Requests: map[string]*shape.Shape{JSONType: route.Request},
	}
}
