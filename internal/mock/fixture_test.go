package mock_test

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"evidence/internal/finding"
	"evidence/internal/mock"
	"evidence/internal/mock/script"
	"evidence/internal/subprocess"
	kit "evidence/internal/testkit"
)

const spec = `openapi: 3.1.0
paths:
  /say:
    post:
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [prompt]
              properties: {prompt: {type: string}, stream: {type: boolean, default: false}}
      responses:
        "200":
          content:
            application/json: {schema: {$ref: "#/components/schemas/Run"}}
            text/event-stream: {schema: {$ref: "#/components/schemas/Event"}}
        "400":
          content:
            application/json:
              schema: {type: object, required: [why], properties: {why: {type: string}}}
  /runs/{run}/stop:
    post:
      responses:
        "200": {content: {application/json: {schema: {$ref: "#/components/schemas/Run"}}}}
  /models:
    get:
      responses:
        "200":
          content:
            application/json:
              schema:
                type: object
                properties: {models: {type: array, items: {type: object, properties: {name: {type: string}}}}}
components:
  schemas:
    Run:
      type: object
      required: [id, status, error, blocks]
      properties:
        id: {type: string}
        status: {enum: [running, completed, failed, cancelled]}
        error: {type: [object, "null"], required: [message], properties: {message: {type: string}}}
        blocks: {type: array, items: {$ref: "#/components/schemas/Block"}}
        tier: {enum: [cheap, fast]}
        usage: {type: object, required: [tokens], properties: {tokens: {type: integer}, cost: {type: number}}}
    Block:
      oneOf:
        - {type: object, required: [kind, id, text], properties: {kind: {const: text}, id: {type: string}, text: {type: string}}}
        - type: object
          required: [kind, id, hits]
          properties:
            kind: {const: search}
            id: {type: string}
            hits:
              type: array
              items: {type: object, required: [title], properties: {title: {type: [string, "null"]}}}
    Event:
      oneOf:
        - type: object
          required: [type, run]
          properties:
            type: {enum: [run.started, run.completed, run.failed]}
            run: {$ref: "#/components/schemas/Run"}
        - type: object
          required: [type, index, block]
          properties:
            type: {enum: [block.opened, block.closed]}
            index: {type: integer}
            block: {$ref: "#/components/schemas/Block"}
        - type: object
          required: [type, index, piece]
          properties: {type: {const: text.piece}, index: {type: integer}, piece: {type: string}, tone: {type: [string, "null"]}}
        - {type: object, required: [type, index], properties: {type: {const: search.going}, index: {type: integer}}}
        - {type: object, required: [type], properties: {type: {const: ping}}}
`

const bindings = `allow_unproven: true
surfaces:
  say:
    route: POST /say
    routes: {cancel: "POST /runs/{run}/stop", models: GET /models}
    stream: sse
    run_id: run.id
    request: {set: {stream: true}, fields: {input: prompt}}
    events:
      started: {when: {type: run.started}}
      output_delta: {when: {type: text.piece}, fields: {text: piece}}
      completed: {when: {type: run.completed}}
      failed: {when: {type: run.failed}, fields: {detail: run.error.message}}
    http_error: {fields: {detail: why}}
`

const definition = bindings + `    spans:
      run:
        open: {when: {type: run.started}}
        close: {when: {type: run.completed}}
        abort: {when: {type: run.failed}}
      text:
        <<: &block {in: run, key: index, id: block.id, repeat: {block: run.blocks}}
        open: {when: {type: block.opened, block.kind: text}}
        inside: {when: {type: text.piece}}
        close: {when: {type: block.closed, block.kind: text}}
        text: [piece, block.text]
      search:
        <<: *block
        open: {when: {type: block.opened, block.kind: search}}
        close: {when: {type: block.closed, block.kind: search}}
`

func newMock(t testing.TB, spec, definition string, captures ...string) *mock.Mock {
	t.Helper()
	m, err := tryMock(t, spec, definition, false, captures...)
	kit.Check(t, err)
	return m
}

func tryMock(t testing.TB, spec, definition string, strict bool, captures ...string) (*mock.Mock, error) {
	t.Helper()
	result := kit.Judge(t, kit.Files{"openapi.yaml": spec}, definition)
	if !result.Findings.Holds() {
		t.Fatal(result.Findings)
	}
	return mock.New(result, result.Surfaces[0], asCaptures(captures...), strict)
}

func asCaptures(texts ...string) (files []script.Capture) {
	for i, text := range texts {
		open := func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil }
		files = append(files, script.Capture{File: fmt.Sprintf("tape-%d.capture", i+1), Open: open})
	}
	return files
}

// TestMain makes this binary the client too.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "client" {
		if err := (client{quirks: os.Args[2:]}).takeTurn(); err != nil {
			fmt.Fprintln(os.Stderr, "Error:", err)
			os.Exit(1)
		}
		return
	}
	m.Run()
}

func options(t *testing.T, command string) mock.Options {
	kit.Program(t, "sh")
	return mock.Options{Exec: subprocess.Exec{Command: command, Dir: t.TempDir(), Timeout: time.Minute}, PrintsText: true}
}

func clientWith(t *testing.T, quirks string) string {
	self, err := os.Executable()
	kit.Check(t, err)
	return "'" + self + "' client " + quirks
}

func test(t *testing.T, m *mock.Mock, o mock.Options) mock.Result {
	t.Helper()
	result, err := m.Test(t.Context(), o)
	kit.Check(t, err)
	return result
}

// named gives each finding as its severity, its rule and its case.
func named(found finding.List) (lines []string) {
	for _, f := range found {
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s %s %s", f.Severity, f.Rule, f.Subject)))
	}
	return lines
}

// client is as strict about order as an SDK. It shares no code with the mock. With no quirk, it is sound.
type client struct {
	quirks []string
}

func (c client) has(quirk string) bool { return slices.Contains(c.quirks, quirk) }

type frame struct {
	Type  string
	Index int
	Piece string
	Tone  json.RawMessage
	Block block
	Run   run
}

type block struct {
	Kind, ID, Text string
	Hits           []struct{ Title *string }
}

type run struct {
	ID, Status, Tier string
	Error            *struct{ Message string }
	Blocks           []block
	Usage            *struct {
		Tokens int
		Cost   json.Number
	}
}

func (c client) takeTurn() error {
	body := `{"prompt":"Hello","stream":` + strconv.FormatBool(!c.has("whole")) + `}`
	if c.has("typo") {
		body = `{"prompt":"Hello","stream":true,"streem":true}`
	}
	if c.has("chunks") {
		return readChunks(body)
	}
	response, err := http.Post(os.Getenv("EVIDENCE_URL")+"/say", "application/json", strings.NewReader(body))
	switch {
	case err != nil:
		return err
	case response.StatusCode == http.StatusTooManyRequests && c.has("429"):
		return nil
	case response.StatusCode != http.StatusOK:
		return fmt.Errorf("status %d", response.StatusCode)
	case !c.has("whole"):
		return c.readStream(response.Body)
	}
	var whole run
	if err := json.NewDecoder(response.Body).Decode(&whole); err != nil {
		return err
	}
	for i, b := range whole.Blocks {
		if i == 0 || !c.has("first-block") {
			fmt.Print(b.Text)
		}
	}
	return c.checkEnd(whole)
}

func (c client) readStream(body io.Reader) error {
	lines := bufio.NewScanner(body)
	if !c.has("scanner") {
		lines.Buffer(nil, 1<<20)
	}
	var blocks []block
	seen := map[string]bool{}
	for lines.Scan() {
		data, isData := strings.CutPrefix(lines.Text(), "data: ")
		if !isData {
			if c.has("comments") && data != "" {
				return fmt.Errorf("a line of no known kind: %s", data)
			}
			continue
		}
		var f frame
		decoder := json.NewDecoder(strings.NewReader(data))
		if c.has("exact") {
			decoder.DisallowUnknownFields()
		}
		if err := decoder.Decode(&f); err != nil {
			return err
		}
		seen[f.Type] = true
		if c.has("pair") && seen["ping"] && seen["search.going"] {
			return fmt.Errorf("both came")
		}

		var err error
		switch f.Type {
		case "run.completed":
			if !slices.EqualFunc(blocks, f.Run.Blocks, func(a, b block) bool { return a.ID == b.ID && a.Text == b.Text }) {
				return fmt.Errorf("the run has %v, and the stream had %v", f.Run.Blocks, blocks)
			}
			return c.checkEnd(f.Run)
		case "run.failed":
			if f.Run.Error == nil && c.has("errorless") {
				return nil
			}
			return fmt.Errorf("the run failed")
		default:
			blocks, err = c.take(blocks, f)
		}
		if err != nil {
			return err
		}
	}
	if c.has("cut") && lines.Err() == nil {
		return nil
	}
	return errors.Join(errors.New("the stream is cut off"), lines.Err())
}

func (c client) take(blocks []block, f frame) ([]block, error) {
	isOpen := func(kind string) bool { return f.Index < len(blocks) && blocks[f.Index].Kind == kind }
	isTaken := func(b block) bool { return b.ID == f.Block.ID }
	switch {
	case f.Type == "block.opened" && f.Index == len(blocks) && !slices.ContainsFunc(blocks, isTaken):
		return append(blocks, f.Block), nil
	case f.Type == "text.piece" && isOpen("text"):
		blocks[f.Index].Text += f.Piece
		if !c.has("toneless") || string(f.Tone) != "null" {
			fmt.Print(f.Piece)
		}
	case f.Type == "block.closed" && isOpen(f.Block.Kind) && isTaken(blocks[f.Index]):
		for _, hit := range f.Block.Hits {
			if hit.Title == nil && c.has("title") {
				return nil, fmt.Errorf("a hit has no title")
			}
		}
		blocks[f.Index] = f.Block
	case f.Type == "search.going" && isOpen("search"):
	case slices.Contains([]string{"block.opened", "block.closed", "text.piece", "search.going"}, f.Type):
		return nil, fmt.Errorf("%s is out of order", f.Type)
	case f.Type == "ping" && c.has("ping"), f.Type != "ping" && f.Type != "run.started" && c.has("closed-world"):
		return nil, fmt.Errorf("the event %s is unknown", f.Type)
	}
	return blocks, nil
}

func (c client) checkEnd(r run) error {
	switch {
	case r.Status != "completed" || r.Error != nil:
		return fmt.Errorf("the run is %s", r.Status)
	case c.has("usage") && r.Usage == nil:
		return fmt.Errorf("there is no usage")
	case c.has("tier") && r.Tier == "fast":
		return fmt.Errorf("the tier is unknown")
	case c.has("cost") && r.Usage != nil && strings.Contains(r.Usage.Cost.String(), "."):
		return fmt.Errorf("the cost is no integer")
	}
	return nil
}

// readChunks takes each chunk of HTTP for whole frames. It reads them raw, so the network cannot join two.
func readChunks(body string) error {
	conn, err := net.Dial("tcp", strings.TrimPrefix(os.Getenv("EVIDENCE_URL"), "http://"))
	if err != nil {
		return err
	}
	_, _ = fmt.Fprintf(conn, "POST /say HTTP/1.1\r\nHost: x\r\nConnection: close\r\nContent-Length: %d\r\n\r\n%s", len(body), body)
	raw, _ := io.ReadAll(conn)
	head, rest, _ := strings.Cut(string(raw), "\r\n\r\n")
	if !strings.Contains(head, " 200 ") {
		return fmt.Errorf("an error status")
	}

	var whole strings.Builder
	for {
		size, after, _ := strings.Cut(rest, "\r\n")
		length, _ := strconv.ParseInt(size, 16, 64)
		if length == 0 {
			return client{}.readStream(strings.NewReader(whole.String()))
		}
		if chunk := strings.TrimSpace(after[:length]); !strings.HasSuffix(chunk, "}") {
			return fmt.Errorf("a chunk is no whole frame")
		}
		whole.WriteString(after[:length])
		rest = after[length+2:]
	}
}
