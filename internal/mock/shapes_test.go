package mock_test

import (
	"fmt"
	"strings"
	"testing"

	"evidence/internal/finding"
	kit "evidence/internal/testkit"
)

// withLine gives the frames of linesSpec more keys, and adds some schemas.
func withLine(t *testing.T, keys, schemas string) string {
	return kit.Replace(t, linesSpec, "done: {type: boolean}}", "done: {type: boolean}, "+keys+"}") + schemas
}

// linesClient fails on a reply that is not whole, or in which some line has a pattern.
func linesClient(t *testing.T, pattern string) string {
	kit.Program(t, "curl")
	return `r=$(curl -sf -X POST $EVIDENCE_URL/say) && echo "$r" | grep -q '"done":true.*}' && ! echo "$r" | grep -q '` + pattern + `'`
}

func findingsOn(t *testing.T, spec, definition, command string) []string {
	o := options(t, command)
	o.PrintsText = false
	return named(test(t, newMock(t, spec, definition), o).Findings)
}

func TestTwoChangesShareAFrameOnlyIfItStaysLegal(t *testing.T) {
	spec := withLine(t, "tags: {type: array, maxItems: 1, items: {enum: [x, y, z]}}", "")
	kit.Equal(t, findingsOn(t, spec, linesSurface+linesEvents, linesClient(t, `"[xyz]","[xyz]"`)), nil)
}

func TestAChangeThatSilencesAFrameHidesNoOther(t *testing.T) {
	spec := withLine(t, `lang: {type: [string, "null"]}`, "")
	found := findingsOn(t, spec, linesSurface+linesEvents, linesClient(t, `"lang":null.*"text":"Hello`))
	kit.Equal(t, found, []string{"error client-fails output_delta:lang=null"})
}

func TestShapesThatHoldThemselvesGiveFewCases(t *testing.T) {
	const objects = 12
	var keys, schemas strings.Builder
	for i := range objects {
		fmt.Fprintf(&keys, `o%d: {$ref: "#/components/schemas/O%d"}, `, i, i)
	}
	for i := range objects {
		fmt.Fprintf(&schemas, "    O%d: {type: object, properties: {%s}}\n", i, &keys)
	}
	schemas.WriteString(`    Sum:
      oneOf:
        - {type: object, required: [l, r], properties: {l: {$ref: "#/components/schemas/Sum"}, r: {$ref: "#/components/schemas/Sum"}}}
        - {type: object, required: [n], properties: {n: {type: integer}}}
`)
	spec := withLine(t, keys.String()+`sum: {$ref: "#/components/schemas/Sum"}`, schemas.String())
	names := caseNames(newMock(t, spec, linesSurface+linesEvents))
	kit.Contains(t, strings.Join(names, " "), "sum@1", "o11.o0")
	kit.Equal(t, len(names) < 25*objects*objects, true)
}

func TestTextThatIsNotKnownIsNoPass(t *testing.T) {
	document := strings.Replace(linesSurface, "ndjson", "json", 1)
	kit.Program(t, "curl")
	o := options(t, "curl -sf -X POST $EVIDENCE_URL/say")
	o.Cases = []string{"plain"}
	kit.Equal(t, test(t, newMock(t, linesSpec, document), o).Findings.Exit(), finding.ExitIncomplete)
}

func TestTextMayBeEmptyOrInTheLastFrame(t *testing.T) {
	m := newMock(t, linesSpec, linesSurface+linesEvents)
	kit.Contains(t, ask(serve(t, m, "text:in-the-last-frame"), "POST /say", ""), `{"done":true,"run":"mock","text":" Goodbye."}`)
	kit.Contains(t, ask(serve(t, m, "text:empty-piece"), "POST /say", ""), `{"done":false,"run":"mock","text":""}`)
}

func TestAWordForAFailureIsInNoSuccess(t *testing.T) {
	spec := withLine(t, "how: {enum: [failed, fine, slow]}", "")
	document := strings.Replace(linesSurface, "ndjson", "json", 1)
	names := strings.Join(caseNames(newMock(t, spec, document)), " ")
	kit.Contains(t, names, "how=slow")
	kit.Lacks(t, names, "how=failed")
}

func TestTheReplyThatStartsARunIsVaried(t *testing.T) {
	const surface = "surfaces:\n  say:\n    route: POST /runs\n    routes: {events: \"GET /runs/{run}/lines\"}\n    run_id: run"
	spec := kit.Replace(t, linesSpec, "properties: {run: {type: string}}}", `properties: {run: {type: string}, eta: {type: [integer, "null"]}}}`)
	client := `curl -sf -X POST $EVIDENCE_URL/runs | grep -v '"eta":null' | grep -q '}' && ` +
		strings.Replace(linesClient(t, "never"), "-X POST $EVIDENCE_URL/say", "$EVIDENCE_URL/runs/r/lines", 1)
	kit.Equal(t, findingsOn(t, spec, surface+linesEvents, client), []string{"error client-fails whole:eta=null"})

	// A client that only starts the run has read no frame.
	startsOnly, _, _ := strings.Cut(client, " && ")
	kit.Equal(t, findingsOn(t, spec, surface+linesEvents, startsOnly), []string{"warning check-incomplete"})
}

func TestAClientThatNeverRepeatsARequestIsNotPassedForGettingThePlainReply(t *testing.T) {
	kit.Program(t, "curl")
	o := options(t, `for n in $(seq 20); do curl -sf -d '{"stream":true,"prompt":"'$n'"}' $EVIDENCE_URL/say | grep -q ping || exit 0; done; exit 1`)
	o.PrintsText = false
	o.Cases = []string{"ping"}
	kit.Equal(t, named(test(t, newMock(t, spec, definition), o).Findings), []string{"warning check-partial ping"})
}

func TestNoCaseMakesAFrameAnotherEvent(t *testing.T) {
	names := strings.Join(caseNames(newMock(t, linesSpec, linesSurface+linesEvents)), " ")
	kit.Contains(t, names, "output_delta:done=absent")
	kit.Lacks(t, names, "output_delta:tool=string", "completed:done=false", "output_delta:done=true")
}

func TestAKeyMayComeLaterInsideAFrameToo(t *testing.T) {
	spec := withLine(t, "cost: {type: object, properties: {sum: {type: integer}}}", "")
	found := findingsOn(t, spec, linesSurface+linesEvents, linesClient(t, `"sum":1,"x_`))
	kit.Equal(t, found, []string{"warning client-fails completed:cost+later"})
}

func TestEachListOfASpecOnOneLineIsVaried(t *testing.T) {
	const list = "{type: array, items: {enum: [x]}}"
	spec := withLine(t, "a: "+list+", b: "+list+", c: "+list, "")
	kit.Contains(t, strings.Join(caseNames(newMock(t, spec, linesSurface+linesEvents)), " "), ":a+x", ":b+x", ":c+x")
}
