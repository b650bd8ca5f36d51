package schema

import (
	"maps"
	"net/textproto"
	"regexp"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/shape"
)

var methods = []string{"get", "put", "post", "delete", "options", "head", "patch", "trace"}

func (r *Reader) routes(top spot) []shape.Route {
	if top.Value.Get("openapi") == nil {
		return nil
	}
	var routes []shape.Route
	for _, e := range top.Value.Get("paths").Pairs() {
		item, err := r.inline(top.enter(e))
		if err != nil {
			// Its methods are not known, so the fault stands for any of them.
			fault := finding.Of(err, finding.SourceUnreadable)[0]
			for _, base := range basePaths(top.Value) {
				routes = append(routes, shape.Route{Path: base + e.Key, At: top.file.At(e.Line), Fault: &fault})
			}
			continue
		}
		for _, m := range item.Value.Pairs() {
			if !slices.Contains(methods, m.Key) || !m.Value.Is(doc.Map) {
				continue
			}
			op := item.enter(m)
			route := shape.Route{Method: strings.ToUpper(m.Key), At: op.at(), Request: r.request(item, op)}
			route.Replies, route.Fault = r.replies(op)
			for _, base := range basePaths(op.Value, item.Value, top.Value) {
				route.Path = base + e.Key
				routes = append(routes, route)
			}
		}
	}
	return routes
}

// inline follows the references of an OpenAPI object that is not a schema.
func (r *Reader) inline(s spot) (spot, error) {
	seen := map[*doc.Node]bool{}
	for s.Value.Get("$ref") != nil {
		if seen[s.Value] {
			return s, finding.New(finding.SourceUnreadable, "a reference leads only to itself: %s", s.Value.Get("$ref").Str()).From(s.at())
		}
		seen[s.Value] = true
		var err error
		if s, err = r.follow(s, "$ref"); err != nil {
			return s, err
		}
	}
	return s, nil
}

var origin = regexp.MustCompile(`^([^/]*:)?//[^/]*|^[^/]+`)

// basePaths is the paths of the servers of the first owner that lists any.
func basePaths(owners ...*doc.Node) []string {
	for _, owner := range owners {
		var bases []string
		for _, server := range owner.Get("servers").Items() {
			addresses := []string{server.Value.Get("url").Str()}
			for _, v := range server.Value.Get("variables").Pairs() {
				var next []string
				for _, choice := range append([]doc.Entry{v.Value.Entry("default")}, v.Value.Get("enum").Items()...) {
					for _, address := range addresses[:min(len(addresses), 20)] {
						next = append(next, strings.ReplaceAll(address, "{"+v.Key+"}", choice.Value.Str()))
					}
				}
				addresses = next
			}
			for _, address := range addresses {
				if base := strings.TrimRight(origin.ReplaceAllString(address, ""), "/"); !slices.Contains(bases, base) {
					bases = append(bases, base)
				}
			}
		}
		if bases != nil {
			return bases
		}
	}
	return []string{""}
}

func broken(err error) *shape.Shape {
	return shape.Broken(finding.Of(err, finding.SourceUnreadable)[0])
}

func (r *Reader) request(item, op spot) *shape.Shape {
	return shape.Ref("", op.at(), func() *shape.Shape {
		body, err := r.inline(op.get("requestBody"))
		if err != nil {
			return broken(err)
		}
		outside := &shape.Alt{Type: shape.Object, Implied: true, At: op.at()}
		for _, owner := range []spot{item, op} {
			for _, e := range owner.Value.Get("parameters").Items() {
				p, err := r.inline(owner.enter(e))
				if err != nil {
					return broken(err)
				}
				if f, ok := r.parameter(p); ok {
					outside = outside.With(f)
				}
			}
		}
		content := r.content(body)
		chosen := content["application/json"]
		for _, onlyJSON := range []bool{true, false} {
			for _, media := range slices.Sorted(maps.Keys(content)) {
				if chosen == nil && (!onlyJSON || shape.StreamOf(media) == eventmap.JSON) {
					chosen = content[media]
				}
			}
		}
		if chosen != nil && outside.Fields == nil {
			return chosen
		}
		return shape.All(chosen, shape.Of(outside))
	})
}

func (r *Reader) parameter(p spot) (shape.Field, bool) {
	name := p.get("name")
	f := shape.Field{Required: p.Value.Get("required").True(), At: name.at(), Shape: r.optional(p.get("schema"))}
	switch p.Value.Get("in").Str() {
	case "header":
		f.Name = eventmap.HeaderPrefix + textproto.CanonicalMIMEHeaderKey(name.Value.Str())
	case "query":
		f.Name = eventmap.QueryPrefix + name.Value.Str()
	default:
		return f, false
	}
	if f.Shape == nil {
		f.Shape = shape.Plain(shape.String, f.At)
	}
	// OpenAPI ignores these two, and credentials are the caller's to add.
	ignored := f.Name == eventmap.HeaderPrefix+"Accept" || f.Name == eventmap.HeaderPrefix+"Content-Type"
	return f, !ignored && !(eventmap.Path{{Key: f.Name}}).Credential()
}

func (r *Reader) content(owner spot) map[string]*shape.Shape {
	content := map[string]*shape.Shape{}
	for _, e := range owner.Value.Get("content").Pairs() {
		media := owner.enter(e)
		if content[e.Key] = r.optional(media.get("itemSchema")); content[e.Key] == nil {
			content[e.Key] = r.optional(media.get("schema"))
		}
	}
	return content
}

// replies is the content of the 2xx responses, or of the default one if there is no other.
func (r *Reader) replies(op spot) (map[string]*shape.Shape, *finding.Finding) {
	responses := op.Value.Get("responses")
	successes := slices.DeleteFunc(slices.Clone(responses.Pairs()), func(e doc.Entry) bool { return !strings.HasPrefix(e.Key, "2") })
	if len(successes) == 0 && responses.Get("default") != nil {
		successes = []doc.Entry{responses.Entry("default")}
	}
	replies := map[string]*shape.Shape{}
	for _, e := range successes {
		response, err := r.inline(op.enter(e))
		if err != nil {
			return nil, &finding.Of(err, finding.SourceUnreadable)[0]
		}
		for media, s := range r.content(response) {
			if earlier := replies[media]; earlier == nil {
				replies[media] = s
			} else if s != nil {
				replies[media] = shape.Union(earlier, s)
			}
		}
	}
	return replies, nil
}
