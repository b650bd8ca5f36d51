package conform_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"evidence/internal/conform"
	"evidence/internal/doc"
	"evidence/internal/finding"
	kit "evidence/internal/testkit"
)

// group is one schema of the official JSON Schema test suite, with its cases.
type group struct {
	Schema json.RawMessage
	Tests  []struct {
		Data  json.RawMessage
		Valid bool
	}
}

// What conform --strict can make of a value.
const (
	passes    = "passes"
	fails     = "fails"
	partial   = "partial"
	unchecked = "unchecked" // the schema refers to a file that is not there
)

// strictChecker is what conform --strict uses, for frames that hold a value of the schema under one
// key. It is nil if the schema refers to a file that is not there.
func strictChecker(t *testing.T, schema string) *conform.Checker {
	const (
		frame      = `{"type": "object", "required": ["value"], "properties": {"value": {"$ref": "case.json"}}}`
		definition = "surfaces: {s: {stream: jsonl, event_schema: 'frame.json#'}}"
	)
	result := kit.Judge(t, kit.Files{"frame.json": frame, "case.json": schema}, definition)
	if !result.Findings.Holds() {
		kit.Equal(t, result.Findings[0].Rule, finding.SourceUnpinned)
		return nil
	}
	checker, err := conform.New(result, result.Surfaces[0])
	kit.Check(t, err)
	checker.Strict = true
	return checker
}

func outcomeOf(checker *conform.Checker, value string) string {
	if checker == nil {
		return unchecked
	}
	found, _ := checker.Check("frames.jsonl", strings.NewReader(`{"value": `+value+"}\n"))
	switch found.Strictly().Exit() {
	case finding.ExitHolds:
		return passes
	case finding.ExitIncomplete:
		return partial
	}
	return fails
}

// inDraft names the draft in a schema that does not, since the suite gives it by the folder.
func inDraft(t *testing.T, schema json.RawMessage, uri string) string {
	value := kit.ParseJSON(t, string(schema))
	if object, ok := value.(map[string]any); ok && object["$schema"] == nil {
		object["$schema"] = uri
	}
	return doc.Compact(value)
}

// recordedMisses reads the cases that are known not to come out right, as "file group.case outcome".
func recordedMisses(t *testing.T) []string {
	text, err := os.ReadFile("testdata/json-schema-suite.tsv")
	kit.Check(t, err)

	var misses []string
	for line := range strings.Lines(string(text)) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		columns := strings.Split(strings.TrimSpace(line), "\t")
		if len(columns) != 4 {
			t.Fatalf("want a file, its cases, the outcome and the reason: %q", line)
		}
		for number := range strings.FieldsSeq(columns[1]) {
			misses = append(misses, fmt.Sprint(columns[0], " ", number, " ", columns[2]))
		}
	}
	slices.Sort(misses)
	return misses
}

func TestTheOfficialJSONSchemaSuite(t *testing.T) {
	suite := kit.Shared(t, "json-schema-suite")
	drafts := map[string]string{
		"draft7":       "http://json-schema.org/draft-07/schema#",
		"draft2020-12": "https://json-schema.org/draft/2020-12/schema",
	}

	var misses []string
	total := 0
	notThere := 0
	files, err := filepath.Glob(filepath.Join(suite, "draft*", "*.json"))
	kit.Check(t, err)
	for _, file := range files {
		draft := filepath.Base(filepath.Dir(file))
		text, err := os.ReadFile(file)
		kit.Check(t, err)
		var groups []group
		kit.Check(t, json.Unmarshal(text, &groups))

		for i, g := range groups {
			checker := strictChecker(t, inDraft(t, g.Schema, drafts[draft]))
			for j, c := range g.Tests {
				total++
				name := fmt.Sprintf("%s/%s %d.%d", draft, filepath.Base(file), i+1, j+1)
				outcome := outcomeOf(checker, doc.Compact(kit.ParseJSON(t, string(c.Data))))
				switch {
				case outcome == passes && c.Valid, outcome == fails && !c.Valid:
					continue
				case outcome == passes:
					t.Errorf("%s: an invalid value passes", name)
				case outcome == unchecked:
					notThere++
				}
				misses = append(misses, name+" "+outcome)
			}
		}
	}

	slices.Sort(misses)
	kit.Equal(t, misses, recordedMisses(t))

	right := total - len(misses)
	judged := total - notThere
	t.Logf("%d of %d are right; %d more refer to files that the suite's folder lacks", right, judged, notThere)
	if judged < 2000 || right*100 < judged*99 {
		t.Errorf("only %d of %d are right", right, judged)
	}
}
