package draft

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/doc"
	"evidence/internal/draft/guess"
	"evidence/internal/report"
)

// spellText leaves a text such as POST /v1/say bare, and quotes one that YAML would read otherwise.
func spellText(text string) string {
	parsed, _ := doc.Parse(".yaml", []byte("key: "+text))
	readsBack := parsed.Get("key").Is(doc.String) && parsed.Get("key").Text == text
	isVisible := report.Plain(text) == text && doc.EscapeForYAML(text) == text && !invisible.MatchString(text)
	if readsBack && isVisible {
		return text
	}
	return doc.Compact(text)
}

// plainPath matches the paths with an array's element that are safe without quotes, even between braces.
var plainPath = regexp.MustCompile(`^[A-Za-z_]\w*(:\w[\w-]*|(\.(\w+|\*))+)$`)

func spellPath(path eventmap.Path) string {
	if text := path.String(); plainPath.MatchString(text) {
		return text
	}
	return doc.Spell(path.String())
}

// spellValue writes any value on one line.
func spellValue(value any) string {
	var parts []string
	switch value := value.(type) {
	case []any:
		for _, element := range value {
			parts = append(parts, spellValue(element))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			parts = append(parts, doc.Spell(key)+": "+spellValue(value[key]))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return doc.Spell(value)
}

func spellOneOrList(values []any) string {
	if len(values) == 1 {
		return spellValue(values[0])
	}
	return spellValue(values)
}

func spellTests(tests []guess.Test) string {
	var parts []string
	for _, test := range tests {
		parts = append(parts, spellPath(test.Path)+": "+spellMatch(test.Match))
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

func spellMatch(match eventmap.Match) string {
	switch {
	case match.Is != nil:
		return spellOneOrList(match.Is)
	case match.Types != nil:
		return "{type: " + match.Types[0] + "}"
	case len(match.Not) == 1 && match.Not[0] == nil:
		return "{present: true}"
	}
	return "{not: " + spellOneOrList(match.Not) + "}"
}

func spellField(field *guess.Field) string {
	wire := spellPath(field.Path)
	switch {
	case field.Copy != nil:
		return "{wire: [" + wire + ", " + spellPath(field.Copy) + "]}"
	case field.IsJSON:
		return "{wire: " + wire + ", codec: json}"
	case field.Values != nil:
		return "{wire: " + wire + ", values: " + spellValue(field.Values) + "}"
	}
	return wire
}

// spellRoot writes a root as the user typed it. One that starts with a brace is an envelope, in YAML.
func spellRoot(root string) string {
	if envelope := envelopeIn(root); envelope != nil {
		return spellValue(envelope)
	}
	return spellText(root)
}

func envelopeIn(root string) any {
	parsed, fault := doc.Parse(".yaml", []byte(root))
	if fault != nil || !strings.HasPrefix(root, "{") {
		return nil
	}
	return parsed.Value()
}
