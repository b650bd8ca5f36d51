package impact_test

import (
	"strings"
	"testing"

	kit "evidence/internal/testkit"
)

const api = `
openapi: 3.1.0
paths:
  /runs/{id}:
    post:
      summary: run
      parameters:
        - {name: id, in: path, required: true, schema: {type: string}}
        - {name: page_token, in: query, schema: {type: string}}
        - {name: session, in: cookie, schema: {type: string}}
      requestBody:
        content:
          application/json:
            schema:
              required: [id]
              properties:
                model: {type: string}
                id: {type: string, readOnly: true}
                note: {type: string}
      responses:
        "200":
          content:
            application/json:
              schema:
                properties:
                  text: {type: string}
                  secret: {type: string, writeOnly: true}
  /stop/{n}:
    post:
      parameters: [{name: n, in: path, schema: {type: integer}}]
      responses: {"200": {content: {text/plain: {schema: {type: string}}}}}
`

const (
	onRoute      = "surfaces: {s: {route: 'POST /runs/{id}', routes: {cancel: 'POST /stop/{n}'}"
	unboundRoute = onRoute + "}}"
	boundRoute   = onRoute + ", request: {fields: {model_ref: model}}, " +
		"events: {completed: {fields: {finish_reason: text}}}}}"
)

// edited is a text with some replacements, which must change it.
func edited(t *testing.T, text string, oldNew ...string) string {
	t.Helper()
	after := strings.NewReplacer(oldNew...).Replace(text)
	if after == text {
		t.Fatal("the edit changes nothing")
	}
	return after
}

func TestChangesToARoute(t *testing.T) {
	const (
		pathParameter = "required: true, schema: {type: string}"
		replyStart    = "          content:\n            "
		jsonReply     = replyStart + "application/json:"
	)
	for _, c := range []struct {
		name           string
		edit           []string
		bound, unbound string // as kit.Rules lists the findings
		says           string // part of the bound surface's first finding
	}{
		{
			name:    "a path parameter becomes an integer enum",
			edit:    []string{pathParameter, "required: true, schema: {type: integer, enum: [1, 2]}"},
			bound:   "change-breaking path:id",
			unbound: "change-breaking path:id",
			says:    "path:id was string, and is now integer",
		},
		{
			name: "a path parameter is renamed",
			edit: []string{"{id}", "{run}", "name: id", "name: run"},
		},
		{
			name:    "a path parameter of a further route gets a maximum",
			edit:    []string{"{type: integer}", "{type: integer, maximum: 5}"},
			bound:   "change-breaking path:n",
			unbound: "change-breaking path:n",
			says:    "POST /stop/{n} requests: path:n now has maximum 5",
		},
		{
			name:    "a further route requires a new parameter",
			edit:    []string{"parameters: [", "parameters: [{name: why, in: query, required: true}, "},
			bound:   "change-breaking query:why",
			unbound: "change-breaking query:why",
		},
		{
			name:    "a parameter whose name sounds like a credential becomes required",
			edit:    []string{"in: query,", "in: query, required: true,"},
			bound:   "change-breaking query:page_token",
			unbound: "change-breaking query:page_token",
		},
		{
			name:    "a cookie becomes required",
			edit:    []string{"in: cookie,", "in: cookie, required: true,"},
			bound:   "change-breaking cookie:session",
			unbound: "change-breaking cookie:session",
		},
		{
			name:    "an optional cookie is narrowed",
			edit:    []string{"cookie, schema: {", "cookie, schema: {maxLength: 9, "},
			bound:   "warning change-notable cookie:session",
			unbound: "change-breaking cookie:session",
		},
		{
			name:    "the body becomes required",
			edit:    []string{"requestBody:", "requestBody:\n        required: true"},
			unbound: "change-breaking",
		},
		{
			name:    "a stream is added beside the JSON",
			edit:    []string{jsonReply, replyStart + "text/event-stream: " + textChunk + "\n            application/json:"},
			bound:   "change-breaking; note change-notable",
			unbound: "note change-notable",
			says:    "add stream: json",
		},
		{
			name:    "the JSON reply gives way to text",
			edit:    []string{jsonReply, replyStart + "text/plain:"},
			bound:   "change-breaking text; change-breaking; note change-notable",
			unbound: "change-breaking; note change-notable",
		},
		{
			name: "a read-only field of the request is retyped, and a write-only one of the reply",
			edit: []string{"string, readOnly", "integer, readOnly", "string, writeOnly", "integer, writeOnly"},
		},
		{
			name:    "a required field is no longer read-only",
			edit:    []string{", readOnly: true", ""},
			bound:   "change-breaking id",
			unbound: "change-breaking id",
		},
		{
			name:    "a field that is read becomes write-only",
			edit:    []string{"text: {type: string}", "text: {type: string, writeOnly: true}"},
			bound:   "change-breaking text",
			unbound: "change-breaking text",
		},
		{
			name:    "a bound field becomes deprecated",
			edit:    []string{"model: {", "model: {deprecated: true, "},
			bound:   "warning field-deprecated model",
			unbound: "note change-notable model",
		},
		{
			name:    "another field becomes deprecated",
			edit:    []string{"note: {", "note: {deprecated: true, "},
			bound:   "note change-notable note",
			unbound: "note change-notable note",
		},
		{
			name:    "the route becomes deprecated",
			edit:    []string{"summary: run", "deprecated: true"},
			bound:   "warning field-deprecated POST /runs/{id}",
			unbound: "warning field-deprecated POST /runs/{id}",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			after := edited(t, api, c.edit...)

			found := compare(t, boundRoute, api, after)
			kit.Equal(t, kit.Rules(found), c.bound)
			kit.Equal(t, kit.Rules(compare(t, unboundRoute, api, after)), c.unbound)
			if len(found) > 0 {
				kit.Contains(t, kit.Words(found[0]), c.says)
			}
		})
	}
}

const textChunk = "{schema: {properties: {text: {type: string}}}}"

func TestAReplyThatIsNotJSON(t *testing.T) {
	const (
		definition = "surfaces: {s: {route: 'POST /stop/{n}'}}"
		jsonToo    = "application/json: {schema: {type: array}}, text/plain:"
	)
	added := compare(t, definition, api, edited(t, api, "text/plain:", jsonToo))
	kit.Equal(t, kit.Rules(added), "note change-notable")
	kit.Contains(t, added[0].Message, "may now reply with application/json")

	replaced := compare(t, definition, api, edited(t, api, "text/plain:", "text/html:"))
	kit.Equal(t, kit.Rules(replaced), "change-breaking; note change-notable")
}

func TestAnOldDeprecationIsNoChange(t *testing.T) {
	deprecated := edited(t, api, "model: {", "model: {deprecated: true, ")
	kit.Equal(t, kit.Rules(compare(t, boundRoute, deprecated, deprecated)), "")
}

func TestChangesToParameters(t *testing.T) {
	const (
		listBody = "requestBody: {content: {application/json: {schema: {type: array}}}}, "
		text     = "{type: string}"
		integer  = "{type: integer}"
	)
	query := func(schema string) string { return "parameters: [{name: q, in: query, schema: " + schema + "}]" }

	for _, c := range []struct{ name, before, after, want string }{
		{name: "the first is added", after: query(text), want: notable},
		{name: "an integer becomes any text", before: query(integer), after: query(text), want: notable},
		{name: "any text becomes an integer", before: query(text), after: query(integer), want: breaking},
		{
			name:   "one becomes a list",
			before: query(text),
			after:  query("{type: array, items: " + text + "}"),
			want:   notable,
		},
		{
			name:   "one becomes a list of another type",
			before: query(text),
			after:  query("{type: array, items: " + integer + "}"),
			want:   breaking,
		},
		{
			name:   "an integer becomes a list of texts",
			before: query(integer),
			after:  query("{type: array, items: " + text + "}"),
			want:   notable,
		},
		{name: "a list becomes one text", before: query("{type: array}"), after: query(text), want: breaking},
		{name: "a cookie is gone", before: "parameters: [{name: c, in: cookie}]", want: notable},
		{
			name:   "a reply gets its first schema",
			before: "responses: {200: {content: {application/json: {}}}}",
			after:  "responses: {200: {content: {application/json: {schema: {type: array}}}}}",
			want:   notable,
		},
		{
			name:   "a body loses its schema",
			before: listBody,
			after:  "requestBody: {content: {application/json: {}}}",
			want:   notable,
		},
		{
			name:   "JSON is added beside a body of text",
			before: "requestBody: {content: {text/plain: {schema: " + text + "}}}",
			after:  "requestBody: {content: {text/plain: {schema: " + text + "}, application/json: " + textChunk + "}}",
			want:   notable,
		},
		{
			name:   "a form takes the place of JSON",
			before: "requestBody: {content: {application/json: " + textChunk + "}}",
			after:  "requestBody: {content: {multipart/form-data: " + textChunk + "}}",
			want:   breaking,
		},
		{
			name:   "one that the path forgets to show is retyped",
			before: "parameters: [{name: id, in: path, schema: " + text + "}]",
			after:  "parameters: [{name: id, in: path, schema: " + integer + "}]",
			want:   breaking,
		},
		{name: "the first cookie is added", after: "parameters: [{name: c, in: cookie}]", want: notable},
		{name: "one is added beside a list", before: listBody, after: listBody + query(text), want: notable},
		{
			name:   "one is retyped beside a list",
			before: listBody + query(text),
			after:  listBody + query(integer),
			want:   breaking,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			specWith := func(keys string) string { return "{openapi: 3.1.0, paths: {/a: {post: {" + keys + "}}}}" }

			found := compare(t, "surfaces: {s: {route: POST /a}}", specWith(c.before), specWith(c.after))
			if gravest(found) != c.want {
				t.Errorf("got %s, want %s\n%v", gravest(found), c.want, found)
			}
		})
	}
}
