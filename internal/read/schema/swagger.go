package schema

import (
	"cmp"
	"slices"
	"strings"

	"evidence/internal/doc"
	"evidence/internal/read/source"
	"evidence/internal/shape"
)

// Swagger 2 has OpenAPI's paths and operations. This file has what it puts elsewhere: the base path,
// the body, which is a parameter, and the media types, which stand apart from their schemas.

const multipartForm = "multipart/form-data"

func isSwagger(top cursor) bool { return top.dialect.swagger }

func swaggerBasePath(top cursor) string {
	return strings.TrimRight(top.Value.Get("basePath").Str(), "/")
}

// mediaTypes reads consumes or produces. An operation's own list replaces the document's.
func (op operation) mediaTypes(key string) (types []string) {
	for _, item := range cmp.Or(op.Value.Get(key), op.top.Value.Get(key)).Items() {
		types = append(types, item.Value.Str())
	}
	if types == nil {
		return []string{source.JSONType}
	}
	return types
}

// swaggerContent is [Reader.content] for a response, whose one schema is that of every media type.
func (r *Reader) swaggerContent(op operation, response cursor) map[string]*shape.Shape {
	if response.Value.Get("schema") == nil {
		return nil
	}
	content := map[string]*shape.Shape{}
	for _, mediaType := range op.mediaTypes("produces") {
		content[mediaType] = r.frameShape(op, response, shape.StreamOf(mediaType))
	}
	return content
}

// swaggerBody is the parameter that is in: body, or else an object of those that are in: formData.
func (r *Reader) swaggerBody(op operation) (requestBody, error) {
	declared, err := r.declaredParameters(op)
	if err != nil {
		return requestBody{}, err
	}
	form := &shape.Alt{Type: shape.Object, At: op.at()}
	for _, p := range declared {
		switch p.in {
		case "body":
			body := requestBody{content: map[string]*shape.Shape{}, isRequired: p.Required}
			for _, mediaType := range op.mediaTypes("consumes") {
				body.content[mediaType] = p.Shape
			}
			return body, nil
		case "formData":
			form.Fields = append(form.Fields, p.Field)
		}
	}
	if form.Fields == nil {
		return requestBody{}, nil
	}

	formType := "application/x-www-form-urlencoded"
	if slices.Contains(op.mediaTypes("consumes"), multipartForm) {
		formType = multipartForm
	}
	return requestBody{
		content:    map[string]*shape.Shape{formType: shape.Of(form)},
		isRequired: slices.ContainsFunc(form.Fields, func(f shape.Field) bool { return f.Required }),
	}, nil
}

// inlineParameterShape reads a parameter that has the keywords of a schema beside its own.
func (r *Reader) inlineParameterShape(node cursor) *shape.Shape {
	if node.Value.Get("type").Str() == "file" || !node.Value.Get("type").Is(doc.String) {
		return nil
	}
	return shape.Intersection(r.typeShape(node), constants(node))
}
