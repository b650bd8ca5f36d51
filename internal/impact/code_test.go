package impact_test

import (
	"strings"
	"testing"

	"evidence/internal/code"
	"evidence/internal/finding"
	"evidence/internal/impact"
	kit "evidence/internal/testkit"
)

const typedSpec = `
$defs:
  Request:
    type: object
    required: [parts]
    properties:
      unused: {$ref: "#/$defs/Mode"}
      modes: {type: array, items: {$ref: "#/$defs/Mode"}}
      size: {type: [integer, string]}
      format: {type: object, properties: {depth: {type: integer, maximum: 9}}}
      parts:
        type: array
        items:
          oneOf:
            - {type: object, required: [type], properties: {type: {const: text}, text: {type: string}}}
            - {type: object, required: [type], properties: {type: {const: image}, url: {type: string}}}
            - {type: object, required: [type, id], properties: {type: {const: file}, id: {type: string}}}
  Mode: {enum: [fast, slow]}
  Event:
    oneOf:
      - type: object
        properties: {type: {const: word}, text: {type: string}, cost: {type: number}, other: {type: string}}
      - type: object
        properties:
          type: {const: note}
          text: {type: string, title: of a note}
          cost: {type: integer}
          rank: {type: integer, minimum: 0, maximum: 300}
          usage: {type: object, properties: {tokens: {type: integer}}}
`

// typedClient has one struct for all parts, and one for all events. It refuses a word's cost, and a high rank.
var typedClient = strings.ReplaceAll(`package p
type Request struct {
	Modes  []string 'json:"modes,omitempty"'
	Size   int      'json:"size"'
	Format any      'json:"format"'
	Parts  []Part   'json:"parts"'
}
type Part struct {
	Type string 'json:"type"'
	Text string 'json:"text,omitempty"'
	URL  string 'json:"url,omitempty"'
}
type Event struct {
	Text  string               'json:"text"'
	Cost  int                  'json:"cost"'
	Rank  uint8                'json:"rank"'
	Usage struct{ Tokens int } 'json:"usage"'
}`, "'", "`")

// compareWithCode lists what is no note, each as its severity and the first word of the user's line.
func compareWithCode(t *testing.T, after string) string {
	t.Helper()
	b := bump(t, roots+", code: {request: t.go#Request, events: t.go#Event}}}", typedSpec, after)
	folder := kit.Folder{"t.go": typedClient}
	oldLibrary := kit.Library(kit.Files{"s.yaml": typedSpec})
	newLibrary := kit.Library(kit.Files{"s.yaml": after})
	b.CodeBefore = code.Check(b.Before, oldLibrary.Code(folder), oldLibrary)
	b.CodeAfter = code.Check(b.After, newLibrary.Code(folder), newLibrary)

	var found []string
	for _, f := range impact.Compare([]impact.Bump{b}) {
		if f.Severity != finding.Note {
			line := strings.TrimPrefix(strings.Split(typedClient, "\n")[f.At.Line-1], "type")
			found = append(found, string(f.Severity)+" "+strings.Fields(line)[0])
		}
	}
	return strings.Join(found, "; ")
}

func TestABumpIsJudgedByWhatTheTypesUse(t *testing.T) {
	const usage = "{type: object, properties: {tokens: {type: integer}}}"
	for _, c := range []struct{ name, old, new, want string }{
		{"a field that is not read goes", ", other: {type: string}", "", ""},
		{"one variant renames a field that is read", "text: {type: string, title", "body: {type: string, title", "error Text"},
		{"one variant loses a field that is written", ", url: {type: string}", "", "error URL"},
		{"a field that is read is now always null", usage, "{type: 'null'}", "error Usage"},
		{"an object that is read loses its fields", usage, "{type: object}", "error Usage"},
		{"an object that is read loses its type", usage, "{}", "warning Usage"},
		{"an old fault spreads to another variant", "cost: {type: integer}", "cost: {type: number}", "error Cost"},
		{"more is allowed of what was refused", "maximum: 300", "maximum: 900", "warning Rank"},
		{"the elements of a list lose a value", "[fast, slow]", "[fast]", "warning Modes"},
		{"a type goes that the field cannot hold", "[integer, string]", "integer", ""},
		{"less is allowed inside any", "maximum: 9}", "maximum: 5}", "warning Format"},
		{"more is allowed inside any", "maximum: 9}", "maximum: 15}", ""},
		{"a variant that can be sent needs more", "[type], properties: {type: {const: image}", "[type, size], properties: {type: {const: image}", "warning Part"},
		{"one that cannot be sent needs more", "[type, id]", "[type, id, size]", ""},
		{"a variant that can be sent goes", "{const: image}, url", "{const: picture}, url", "warning Parts"},
	} {
		t.Run(c.name, func(t *testing.T) {
			kit.Equal(t, compareWithCode(t, kit.Replace(t, typedSpec, c.old, c.new)), c.want)
		})
	}
}
