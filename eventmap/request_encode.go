package eventmap

import "strings"

// Request is a request on the wire. Credentials are the caller's to add.
type Request struct {
	Method  string            `json:"method,omitempty"`
	Path    string            `json:"path,omitempty"`
	Headers map[string]string `json:"headers,omitempty"`
	Query   map[string]string `json:"query,omitempty"`
	Body    any               `json:"body,omitempty"`
}

// EncodeRequest returns the wire form of a canonical request, which is any value that
// marshals to a JSON object. A field that the surface cannot carry is a [CapabilityMismatch].
func (c *Codec) EncodeRequest(canonical any) (*Request, error) {
	object, err := asObject(canonical, "a request")
	if err != nil {
		return nil, err
	}
	values := map[string]any{}
	if err := c.flatten(object, nil, values); err != nil {
		return nil, err
	}
	message, err := c.requestMessage()
	if err != nil {
		return nil, err
	}
	if err := c.limits.checkRequest(object); err != nil {
		return nil, err
	}
	for _, limit := range c.requiredObjects() {
		if name := limit.Path.String(); isEmptyContainer(values[name]) {
			delete(values, name) // it is there only because it must be
		}
	}

	// A surface that streams anyway grants this wish without a field for it.
	streamField := c.contract.StreamField
	streamsAnyway := c.surface.Stream != JSON && !message.binds(streamField)
	if streamsAnyway && Equal(true, values[streamField]) {
		delete(values, streamField)
	}

	rest := values[message.Rest]
	delete(values, message.Rest)

	body := map[string]any{}
	if _, err := message.write(body, values); err != nil {
		return nil, err
	}
	if err := message.writeRest(body, rest); err != nil {
		return nil, err
	}
	if err := message.fillRequired(body); err != nil {
		return nil, err
	}
	return c.newRequest(body)
}

func (c *Codec) requestMessage() (*Message, error) {
	if c.surface.Request == nil {
		return nil, fail(CapabilityMismatch, "this surface binds no request")
	}
	return c.surface.Request, nil
}

// flatten checks an object of a canonical request against the contract, and adds its
// fields to values under their dotted names. Nulls are left out.
//
//	{"model_ref": "m", "tools": null, "generation": {"top_p": 1}}
//
// gives "model_ref" and "generation.top_p".
func (c *Codec) flatten(object map[string]any, prefix Path, values map[string]any) error {
	for _, key := range sortedKeys(object) {
		path := prefix.Child(key)
		name := path.String()
		want := c.contract.Request[name]
		isGroup := c.isFieldGroup(name) && !c.surface.Request.takesWhole(name)
		if want == "" && !isGroup {
			if !c.isInsideField(prefix) {
				return fail(InvalidRequest, "a canonical request has no field %s", shortJSON(name))
			}
			want = "any" // the contract allows it, and it is refused later as one that is not carried
		}

		v := object[key]
		if v == nil {
			continue
		}
		if !isGroup {
			if !hasType(v, want) {
				return fail(InvalidRequest, "%s must be %s, not %s", name, want, TypeOf(v))
			}
			values[name] = v
			continue
		}

		group, isObject := v.(map[string]any)
		if !isObject {
			return fail(InvalidRequest, "%s must be object, not %s", name, TypeOf(v))
		}
		if err := c.flatten(group, path, values); err != nil {
			return err
		}
	}
	return nil
}

// isFieldGroup reports whether the contract has fields below a name, as it has below "generation".
func (c *Codec) isFieldGroup(name string) bool {
	prefix := name + "."
	for field := range c.contract.Request {
		if strings.HasPrefix(field, prefix) {
			return true
		}
	}
	return false
}

// isInsideField reports whether a path is at or below a field, and so in an object that may have any key.
func (c *Codec) isInsideField(path Path) bool {
	for length := range len(path) {
		if c.contract.Request[path[:length+1].String()] != "" {
			return true
		}
	}
	return false
}

// newRequest makes a request of a body in which headers and other parameters still
// stand as keys, such as "header:Idempotency-Key". It moves those out of the body.
func (c *Codec) newRequest(body map[string]any) (*Request, error) {
	r := &Request{Body: body}
	if route := c.surface.Route; route != nil {
		r.Method = route.Method
		r.Path = route.Path
	}
	if c.template != nil {
		path, err := c.template.fill(takeParameters(body, PathPrefix))
		if err != nil {
			return nil, err
		}
		r.Path = path
	}
	r.Headers = takeParameters(body, HeaderPrefix)
	r.Query = takeParameters(body, QueryPrefix)

	for _, name := range sortedKeys(r.Headers) {
		if !fitsInHeader(r.Headers[name]) {
			return nil, fail(CapabilityMismatch, "the header %s cannot hold a line break, or space at its ends", name)
		}
	}
	return r, nil
}

// takeParameters removes the keys with a prefix from a body, and returns their values
// as text, by name. It returns nil if there are none.
func takeParameters(body map[string]any, prefix string) map[string]string {
	var parameters map[string]string
	for key, v := range body {
		name, hasPrefix := strings.CutPrefix(key, prefix)
		if !hasPrefix {
			continue
		}
		if parameters == nil {
			parameters = map[string]string{}
		}
		parameters[name] = parameterText(v)
		delete(body, key)
	}
	return parameters
}

// parameterText is a string as it is, and any other value as JSON.
func parameterText(v any) string {
	if text, isText := v.(string); isText {
		return text
	}
	return jsonText(v)
}

// fitsInHeader reports whether a text would arrive unchanged. A line break would
// start another header, and HTTP drops the space around a value.
func fitsInHeader(text string) bool {
	return !strings.ContainsAny(text, "\r\n\x00") && text == strings.TrimSpace(text)
}
