package proto

import (
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/read/source"
	"evidence/internal/shape"
)

// maxQueryFields bounds the fields that are looked at for one route's query,
// since nested messages multiply them.
const maxQueryFields = 2000

// allFields is the body of a rule that sends every field which is not in the path.
const allFields = "*"

// request is the shape of a route's request. An HTTP rule shares out the fields
// of the RPC's input: the path takes those that its template names, the body takes
// what the rule selects, and whatever is left goes in the query.
//
//	patch: "/v1/{job.id}" body: "job"
//
//	message Input { Job job = 1; bool dry_run = 2; }
//	message Job { string id = 1; string title = 2; }
//
// Here the request is {title?: string, query:dryRun?: boolean}. The fields of the
// path are not part of it. They are given as dotted names, such as job.id.
func (r *reader) request(input typeName, rule *httpRule, pathFields []string) *shape.Shape {
	message, _ := r.resolve(input)
	hasKnownFields := message != nil && message.fault == nil
	if !hasKnownFields || rule.body == allFields {
		body := r.body(input, strings.TrimPrefix(rule.body, allFields), inRequest)
		return r.withoutFields(body, input, pathFields)
	}

	var body *shape.Shape
	if rule.body != "" {
		body = r.body(input, rule.body, inRequest)
		if selected, ok := message.field(rule.body); ok {
			body = r.withoutFields(body, selected.typ, inside(rule.body, pathFields))
		}
	}

	q := query{reader: r, object: &shape.Alt{Type: shape.Object, Implied: true, At: rule.at}}
	q.addFields(queryMessage{
		decl:     message,
		prefix:   eventmap.QueryPrefix,
		taken:    append(slices.Clip(pathFields), rule.body),
		required: true,
	})
	return source.Request(body, q.object)
}

// inside picks the dotted names that lead into a field, and returns what follows
// it. For job, the names job.id and page give id.
func inside(field string, names []string) []string {
	var inner []string
	for _, name := range names {
		if rest, ok := strings.CutPrefix(name, field+"."); ok {
			inner = append(inner, rest)
		}
	}
	return inner
}

// withoutFields returns s, which is the shape of a message, less the fields with
// some dotted names. For job.id, the field job stays, and loses its id.
func (r *reader) withoutFields(s *shape.Shape, typ typeName, names []string) *shape.Shape {
	if names == nil {
		return s
	}
	message, _ := r.resolve(typ)
	if message == nil {
		return s
	}

	replacements := map[string]*shape.Shape{} // by key in JSON, with nil for a field that goes
	for _, f := range message.fields {
		if slices.Contains(names, f.name) {
			replacements[f.jsonName] = nil
		} else if inner := inside(f.name, names); inner != nil {
			replacements[f.jsonName] = shape.Ref("", f.at, func() *shape.Shape {
				return r.withoutFields(r.jsonField(f, inRequest).Shape, f.typ, inner)
			})
		}
	}

	var alts []*shape.Alt
	for _, alt := range s.Alts() {
		alts = append(alts, replaceFields(alt, replacements))
	}
	return shape.Of(alts...)
}

// replaceFields returns a copy of an object in which some fields have other
// shapes. A field whose replacement is nil is left out.
func replaceFields(object *shape.Alt, replacements map[string]*shape.Shape) *shape.Alt {
	changed := object.Copy()
	changed.Fields = nil
	for _, f := range object.Fields {
		if replacement, ok := replacements[f.Name]; ok {
			f.Shape = replacement
		}
		if f.Shape != nil {
			changed.Fields = append(changed.Fields, f)
		}
	}
	return changed
}

// query gathers the fields that travel as query parameters.
type query struct {
	reader  *reader
	object  *shape.Alt
	trail   []*decl // the messages whose fields are being added, from the input inwards
	visited int     // how many fields have been looked at
}

// queryMessage is a message whose fields go in a query: the RPC's input, or one
// that is nested in it.
type queryMessage struct {
	decl       *decl
	prefix     string   // what the names of its parameters start with, such as "query:job."
	taken      []string // the dotted names of its fields that are in the path or the body
	required   bool     // every request has it, so its required fields stay required
	deprecated bool     // the field that holds it is, and so are all of its parameters
}

// addFields makes a parameter of each field of a message. Those of a nested
// message get dotted names, as in ?job.title=x. A map or a list of messages has
// no such form, so it cannot be in a query.
func (q *query) addFields(message queryMessage) {
	q.trail = append(q.trail, message.decl)
	for _, f := range message.decl.fields {
		if !f.isMap && !slices.Contains(message.taken, f.name) {
			q.addField(message, f)
		}
	}
	q.trail = q.trail[:len(q.trail)-1]
}

func (q *query) addField(owner queryMessage, f field) {
	q.visited++
	parameter := q.reader.jsonField(f, inRequest)
	parameter.Name = owner.prefix + f.jsonName
	parameter.OtherName = "" // it has no prefix, so it would be a key of the body
	parameter.Required = parameter.Required && owner.required
	parameter.Deprecated = parameter.Deprecated || owner.deprecated

	d, undeclared := q.reader.resolve(f.typ)
	if d == nil && len(undeclared.Objects()) > 0 {
		return // a well-known object, such as a Struct, has no fields to name
	}
	isMessage := d != nil && !d.isEnum && d.fault == nil
	if !isMessage {
		q.object.Fields = append(q.object.Fields, parameter)
		return
	}
	if f.repeated {
		return
	}

	isRecursive := slices.Contains(q.trail, d)
	if isRecursive || q.visited > maxQueryFields {
		q.object.Open = true
		q.object.Why = "its query has more nested fields than are listed"
		return
	}
	q.addFields(queryMessage{
		decl:       d,
		prefix:     parameter.Name + ".",
		taken:      inside(f.name, owner.taken),
		required:   parameter.Required && !parameter.ReadOnly,
		deprecated: parameter.Deprecated,
	})
}
