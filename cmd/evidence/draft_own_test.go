//go:build cgo

package main

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/doc"
	"evidence/internal/project"
	kit "evidence/internal/testkit"
)

// score compares drafts with our own definitions.
type score struct {
	bindings, proposed int // of ours
	lines, wrong       int // of the drafts
}

// The drafts get what a user would name: the pin, the route and the schemas. They see nothing else of ours,
// but for the recordings in one of the two runs.
func TestDraftsProposeMostOfOurOwnBindings(t *testing.T) {
	for _, run := range []struct {
		name         string
		withCaptures bool
	}{
		{"with captures", true},
		{"from the pins alone", false},
	} {
		var total score
		var lock sync.Mutex
		t.Run(run.name, func(t *testing.T) {
			ours, err := project.ReadyAdapters()
			kit.Check(t, err)
			for _, ready := range ours {
				for _, surface := range ready.Surfaces {
					t.Run(ready.Name+"/"+surface.Name, func(t *testing.T) {
						s := scoreDraft(t, ready, surface, run.withCaptures)
						lock.Lock()
						defer lock.Unlock()
						total = score{total.bindings + s.bindings, total.proposed + s.proposed,
							total.lines + s.lines, total.wrong + s.wrong}
					})
				}
			}
		})
		t.Logf("%s: %d of %d bindings proposed; %d of %d lines wrong",
			run.name, total.proposed, total.bindings, total.wrong, total.lines)

		const fewestForAShare = 200 // some pins cannot be had everywhere
		if total.bindings < fewestForAShare {
			kit.Skip(t, "it needs the pins of our adapters, and had only %d bindings", total.bindings)
		}
		if 100*total.proposed < 80*total.bindings || 100*total.wrong > 5*total.lines {
			t.Errorf("%s: %+v", run.name, total)
		}
	}
}

func scoreDraft(t *testing.T, ready project.ReadyAdapter, ours *adapter.Surface, withCaptures bool) score {
	if ready.IsCanonical() {
		return score{}
	}
	m, err := eventmap.Load(strings.NewReader(kit.Read(t, kit.Repository("generated", ready.Name+".map.json"))))
	kit.Check(t, err)
	p := recordAt(t, ".", m)
	for _, hidden := range []string{"generated", "research/adapters", "research/captures"} {
		p.Remove(hidden)
	}

	args := draftArguments(ours)
	for _, name := range slices.Sorted(maps.Keys(ready.Files)) {
		if withCaptures && strings.HasPrefix(name, project.CapturesDir(ready.Name, ours.Name)+"/") {
			copied := "tests/" + filepath.Base(name)
			p.Write(kit.Files{copied: string(ready.Files[name])})
			args = append(args, "--capture", copied)
		}
	}
	if output, err := p.Command(args...).CombinedOutput(); cannotBeHad.Match(output) {
		return score{}
	} else if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	kit.Equal(t, len(p.Findings(0, "generate")), 0)

	text := p.Read(project.DefinitionPath("new"))
	contract, err := adapter.ParseContract(nil, "canonical.json", adapter.BuiltIn)
	kit.Check(t, err)
	drafted, err := adapter.Parse("new", "new.yaml", []byte(text), contract)
	kit.Check(t, err)

	if !withCaptures {
		forgetWitnessedTags(ours, drafted.Surfaces[0])
	}
	c := comparison{t: t}
	c.surfaces(ours, drafted.Surfaces[0])
	t.Logf("%+v", c.score)
	return c.score
}

// forgetWitnessedTags takes out our tests of an envelope's name, such as a method, if the draft has no such test.
// No schema has those names, and the payload's own tag selects the same frames.
func forgetWitnessedTags(ours, drafted *adapter.Surface) {
	hasTest := func(b *adapter.Binding, path eventmap.Path) bool {
		return slices.ContainsFunc(b.When, func(test adapter.Condition) bool { return slices.Equal(test.Path, path) })
	}
	for _, exception := range ours.Exceptions {
		isTested := slices.ContainsFunc(drafted.Events, func(b *adapter.Binding) bool { return hasTest(b, exception.Path) })
		for _, our := range ours.Events {
			if exception.HasValue && len(exception.Path) == 1 && len(our.When) > 1 && !isTested {
				our.When = slices.DeleteFunc(our.When, func(test adapter.Condition) bool {
					return slices.Equal(test.Path, exception.Path)
				})
			}
		}
	}
}

func draftArguments(ours *adapter.Surface) []string {
	args := []string{"draft", "new", "--pin", ours.Pin}
	if ours.Route != nil {
		args = append(args, ours.Route.Claimed.String())
	}
	for _, route := range ours.Routes {
		if route.Name == eventmap.EventsRoute && ours.EventSchema == nil {
			args = append(args, "--events", route.Claimed.String())
		}
	}
	for _, schema := range ours.RequestSchema {
		args = append(args, "--request", typed(schema, ours.Pin))
	}
	for _, schema := range ours.EventSchema {
		args = append(args, "--events", typed(schema, ours.Pin))
	}
	return args
}

// typed spells a schema as an argument.
func typed(schema adapter.Schema, ownPin string) string {
	name := schema.Name
	if schema.Pin != ownPin {
		name = schema.Pin + ":" + name
	}
	if schema.Mounts == nil {
		return name
	}
	envelope := map[string]any{".": name}
	for _, mount := range schema.Mounts {
		var payloads []any
		for _, payload := range mount.Schemas {
			payloads = append(payloads, typed(payload, ownPin))
		}
		envelope[mount.String()] = payloads
	}
	return doc.Compact(envelope)
}

// comparison takes a line for wrong unless our definition has it too, even where it may be true.
// It leaves out the lines of exceptions, which the judge has checked.
type comparison struct {
	score
	t *testing.T
}

func (c *comparison) line(isRight bool, what ...any) {
	c.lines++
	if !isRight {
		c.wrong++
		c.t.Log(append([]any{"wrong:"}, what...)...)
	}
}

func (c *comparison) binding(isProposed bool, what ...any) {
	c.bindings++
	if isProposed {
		c.proposed++
	} else {
		c.t.Log(append([]any{"missed:"}, what...)...)
	}
}

func (c *comparison) surfaces(ours, drafted *adapter.Surface) {
	ourSettings := settingsOf(ours)
	for _, setting := range settingsOf(drafted) {
		c.line(slices.Contains(ourSettings, setting), setting)
	}

	ourFields, draftedFields := fieldsOf(ours.Request), fieldsOf(drafted.Request)
	for _, field := range draftedFields {
		c.line(slices.Contains(ourFields, field), "request", field)
	}
	for _, field := range ourFields {
		c.binding(slices.Contains(draftedFields, field), "request", field)
	}

	c.events(ours.Events, drafted.Events)
	c.events(ours.Bindings()[len(ours.Events):], drafted.Bindings()[len(drafted.Events):])
}

// events takes one of our bindings for proposed if, for each of its tags, the draft binds all its fields alike.
func (c *comparison) events(ours, drafted []*adapter.Binding) {
	for _, our := range ours {
		isMissed := slices.ContainsFunc(tagsOf(our), func(tags []string) bool {
			return !slices.ContainsFunc(drafted, func(d *adapter.Binding) bool {
				hasTags := slices.ContainsFunc(tagsOf(d), func(other []string) bool { return slices.Equal(tags, other) })
				return d.Type == our.Type && hasTags && hasAll(fieldsOf(&d.Message), fieldsOf(&our.Message))
			})
		})
		c.binding(!isMissed, our.Type, tagsOf(our), fieldsOf(&our.Message))
	}

	for _, d := range drafted {
		// Ours that fire on the frames which this one selects.
		var twins []*adapter.Binding
		isWithinOurs := true
		for _, tags := range tagsOf(d) {
			before := len(twins)
			for _, our := range ours {
				selects := slices.ContainsFunc(tagsOf(our), func(other []string) bool { return hasAll(tags, other) })
				if our.Type == d.Type && selects {
					twins = append(twins, our)
				}
			}
			isWithinOurs = isWithinOurs && len(twins) > before
		}

		if d.When != nil {
			c.line(isWithinOurs, d.Type, "when", tagsOf(d))
		}
		for _, line := range linesOf(d) {
			hasLine := func(our *adapter.Binding) bool { return slices.Contains(linesOf(our), line) }
			c.line(slices.ContainsFunc(twins, hasLine), d.Type, line)
		}
	}
}

func hasAll(all, some []string) bool {
	return !slices.ContainsFunc(some, func(one string) bool { return !slices.Contains(all, one) })
}

func settingsOf(s *adapter.Surface) []string {
	settings := []string{"stream: " + s.Stream}
	for key, ref := range map[string]*adapter.Ref{"sse.event": s.SSEEvent, "run_id": s.RunID, "sequence": s.Sequence} {
		if ref != nil {
			settings = append(settings, key+": "+ref.String())
		}
	}
	for key, isSet := range map[string]bool{"sse.done": s.SSEDone, "sse.envelope": s.SSEEnvelope} {
		if isSet {
			settings = append(settings, key)
		}
	}
	for _, schema := range s.ErrorSchema {
		settings = append(settings, "http_error.schema: "+schema.Name)
	}
	if s.Request != nil {
		for _, constant := range s.Request.Set {
			settings = append(settings, fmt.Sprint("set ", constant.Ref, ": ", constant.Value))
		}
	}
	return settings
}

func fieldsOf(message *adapter.Message) []string {
	var fields []string
	for _, field := range message.CanonicalFields() {
		fields = append(fields, fmt.Sprint(field.Name, ": ", field.Wires[0], " ", field.Codec))
	}
	return fields
}

func linesOf(b *adapter.Binding) []string {
	lines := fieldsOf(&b.Message)
	if b.Once {
		lines = append(lines, "once")
	}
	if b.Merge != nil {
		lines = append(lines, "merge")
	}
	return lines
}

// tagsOf lists each combination of the constants that a binding selects.
func tagsOf(b *adapter.Binding) [][]string {
	combinations := [][]string{nil}
	for _, test := range b.When {
		if test.Is == nil {
			continue
		}
		var longer [][]string
		for _, tags := range combinations {
			for _, value := range test.Is {
				tags := append(slices.Clone(tags), fmt.Sprint(test.Ref, "=", value))
				slices.Sort(tags)
				longer = append(longer, tags)
			}
		}
		combinations = longer
	}
	return combinations
}
