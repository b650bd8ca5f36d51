package eventmap_test

import (
	"encoding/json"
	"errors"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"evidence/eventmap"
	kit "evidence/internal/testkit"
)

func load(t testing.TB, file string) *eventmap.Map {
	t.Helper()
	m, err := eventmap.Load(strings.NewReader(kit.Read(t, file)))
	kit.Check(t, err)
	return m
}

// codec runs a surface of this project's own maps, given as ADAPTER/SURFACE.
func codec(t testing.TB, target string) *eventmap.Codec {
	t.Helper()
	adapter, surface, _ := strings.Cut(target, "/")
	c, err := load(t, kit.Repository("generated", adapter+".map.json")).Codec(surface)
	kit.Check(t, err)
	return c
}

// eachSurface runs a test on every surface of every map in the repository.
func eachSurface(t *testing.T, test func(t *testing.T, m *eventmap.Map, s *eventmap.Surface, c *eventmap.Codec)) {
	own, _ := filepath.Glob(kit.Repository("generated", "*.map.json"))
	examples, _ := filepath.Glob(kit.Repository("examples", "*", "generated", "*.map.json"))
	for _, file := range append(own, examples...) {
		m := load(t, file)
		for name, s := range m.Surfaces {
			c, err := m.Codec(name)
			kit.Check(t, err)
			t.Run(m.Adapter+"/"+name, func(t *testing.T) { test(t, m, s, c) })
		}
	}
}

// decodeAll returns the events of a stream, up to its end or its first fault.
func decodeAll(c *eventmap.Codec, r io.Reader) ([]eventmap.Event, error) {
	var events []eventmap.Event
	decoder := c.NewDecoder(r)
	for {
		event, err := decoder.Next()
		if errors.Is(err, io.EOF) {
			return events, nil
		}
		if err != nil {
			return events, err
		}
		events = append(events, event)
	}
}

// sse writes frames as server-sent events. They start on the lines 1, 3, 5 and so on.
func sse(frames ...string) string { return "data: " + strings.Join(frames, "\n\ndata: ") + "\n\n" }

func parse(t testing.TB, text string) any {
	t.Helper()
	v, err := eventmap.ParseJSON([]byte(text))
	kit.Check(t, err)
	return v
}

// errorOf is the error of a call whose other result does not matter.
func errorOf[T any](_ T, err error) error { return err }

func TestItUsesTheStandardLibraryAlone(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", "-f", "{{if not .Standard}}{{.ImportPath}}{{end}}", ".").Output()
	kit.Check(t, err)
	kit.Equal(t, strings.TrimSpace(string(out)), "evidence/eventmap")
}

func TestLoadRefuses(t *testing.T) {
	for _, c := range []struct{ name, text string }{
		{"nothing", ""},
		{"null", "null"},
		{"a later format", `{"format":3}`},
		{"a binding that is null", `{"format":1,"surfaces":{"s":{"stream":"sse","events":[null]}}}`},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := eventmap.Load(strings.NewReader(c.text))
			kit.Equal(t, eventmap.CodeOf(err), eventmap.InvalidMap)
		})
	}
}

func TestAWrongShapeIsAnErrorAtEveryEntry(t *testing.T) {
	cycle := map[string]any{}
	cycle["input"] = cycle
	wrongShapes := []struct {
		name  string
		value any
	}{
		{"nil", nil},
		{"a number", 5},
		{"a string", "text"},
		{"a list of nil", []any{nil}},
		{"a list of lists", []any{[]any{}}},
		{"a function", func() {}},
		{"a cycle", cycle},
		{"a nil pointer", (*eventmap.Event)(nil)},
		{"broken JSON", json.RawMessage("{")},
	}
	wantInvalid := func(t *testing.T, err error) {
		t.Helper()
		kit.Equal(t, eventmap.CodeOf(err), eventmap.InvalidRequest)
	}

	eachSurface(t, func(t *testing.T, _ *eventmap.Map, _ *eventmap.Surface, c *eventmap.Codec) {
		for _, shape := range wrongShapes {
			t.Run(shape.name, func(t *testing.T) {
				wantInvalid(t, errorOf(c.EncodeRequest(shape.value)))
				wantInvalid(t, errorOf(c.DecodeRequest(&eventmap.Request{Body: shape.value})))
				wantInvalid(t, errorOf(c.DecodeFrames(shape.value)))
				wantInvalid(t, errorOf(c.EncodeEvents(shape.value)))
			})
		}
		t.Run("nothing at all", func(t *testing.T) {
			wantInvalid(t, errorOf(c.DecodeRequest(nil)))
			wantInvalid(t, errorOf(c.NewDecoder(nil).Next()))
			wantInvalid(t, errorOf(c.NewRun().Push(nil)))
			wantInvalid(t, c.NewEncoder(nil).Encode(eventmap.Event{}))
		})
	})
}
