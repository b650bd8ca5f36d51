package report

import (
	"fmt"
	"strings"

	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/finding/phrase"
	"evidence/internal/ledger"
	"evidence/internal/shape/survey"
)

// ShowPin is the result of `evidence show PIN`.
type ShowPin struct {
	Outcome
	Pin     *ledger.Pin `json:"pin"`
	Schemas []Schema    `json:"schemas"`
	Routes  []Route     `json:"routes"`
}

// Schema is a declaration that a definition can name as a root.
type Schema struct {
	Root     string        `json:"root"`
	Upstream finding.Place `json:"upstream"`
}

// Route is a route that upstream declares, with the kinds of its replies.
type Route struct {
	Route    string        `json:"route"`
	Streams  []string      `json:"streams"`
	Upstream finding.Place `json:"upstream"`
}

// Layout lists the files, the schemas and the routes.
func (r *ShowPin) Layout() Layout {
	var files, schemas, routes [][]string
	for _, file := range r.Pin.Files {
		files = append(files, []string{file.Path})
	}
	for _, schema := range r.Schemas {
		schemas = append(schemas, []string{schema.Root, fileAndLine(schema.Upstream)})
	}
	for _, route := range r.Routes {
		routes = append(routes, []string{route.Route, strings.Join(route.Streams, ", "), fileAndLine(route.Upstream)})
	}

	var l Layout
	l.addLine("%s is %s at %s", r.Pin.Name, r.Pin.Source(), r.Pin.Short())
	l.addSection("files", files)
	l.addSection("schemas", schemas)
	l.addSection("routes", routes)
	if len(schemas)+len(routes) > 0 {
		l.addClosing("")
		l.addClosing("next: evidence show %s ROOT, where ROOT is a route in quotes or a schema", r.Pin.Name)
	}
	return l
}

// addSection adds a table with its heading, unless it is empty.
func (l *Layout) addSection(heading string, rows [][]string) {
	if len(rows) > 0 {
		l.addHeading("%s", heading)
		l.addRows(rows)
	}
}

func fileAndLine(at finding.Place) string { return fmt.Sprintf("%s:%d", at.File, at.Line) }

// ShowRoot is the result of `evidence show PIN ROOT`.
type ShowRoot struct {
	Outcome
	Root    string         `json:"root"`
	Stream  string         `json:"stream,omitempty"`  // only a route has one
	Request *FieldList     `json:"request,omitempty"` // its top level; nil if it has no fields
	Events  []survey.Event `json:"events,omitzero"`   // nil if the replies have no shape
	Fields  *FieldList     `json:"fields,omitempty"`  // of the frames, if they are all of one kind

	Pin       string        `json:"-"`
	Upstream  finding.Place `json:"-"`
	FrameType string        `json:"-"` // with Fields
}

// Layout lists the request's fields, and then the events or the fields of the only one.
func (r *ShowRoot) Layout() Layout {
	var l Layout
	if r.Stream == "" {
		l.addLine("%s  %s", r.Root, fileAndLine(r.Upstream))
	} else {
		l.addLine("%s  %s  stream: %s", r.Root, fileAndLine(r.Upstream), r.Stream)
	}

	command := "evidence show " + r.Pin + " " + phrase.ShellWord(r.Root)
	if r.Request != nil {
		l.addHeading("request (the nested fields: %s request)", command)
		l.addFields(r.Request)
	}
	switch {
	case r.Events == nil:
		l.addHeading("the route declares no shape for its replies")
	case r.Fields != nil:
		l.addHeading("one kind of frame: %s", r.FrameType)
		l.addFields(r.Fields)
		l.addVariantTip(r.Fields)
	default:
		l.addHeading("events (the fields of one: %s EVENT)", command)
		l.addEvents(r.Events)
	}
	return l
}

func (l *Layout) addEvents(events []survey.Event) {
	var rows [][]string
	for _, event := range events {
		row := []string{event.Name, fileAndLine(event.Upstream), event.Test()}
		if event.Open != "" {
			row = append(row, "open: "+event.Open)
		}
		rows = append(rows, row)
	}
	l.addRows(rows)
}

// ShowFields is the result of `evidence show PIN ROOT EVENT`.
type ShowFields struct {
	Outcome
	Fields    *FieldList `json:"fields"`
	Root      string     `json:"-"`
	Selection []string   `json:"-"` // the event's name and the tests, as they were typed
}

// Layout lists the fields of the selection.
func (r *ShowFields) Layout() Layout {
	var l Layout
	l.addLine("%s, %s", r.Root, strings.Join(r.Selection, " "))
	l.addFields(r.Fields)
	l.addVariantTip(r.Fields)
	return l
}

// FieldList is the fields of a shape. In JSON it is a plain list.
type FieldList struct {
	Fields  []survey.Field
	Open    bool // the shape may have more fields than the reader could find
	WhyOpen string
}

// MarshalJSON writes the fields alone.
func (list *FieldList) MarshalJSON() ([]byte, error) { return []byte(doc.Compact(list.Fields)), nil }

func (l *Layout) addFields(list *FieldList) {
	var rows [][]string
	for _, field := range list.Fields {
		rows = append(rows, []string{field.Wire, field.Kind(), fileAndLine(field.Upstream), field.Remark()})
	}
	l.addRows(rows)
	if list.Open {
		l.addLine("  and perhaps more: %s", list.WhyOpen)
	}
}

// addVariantTip says how to see inside the first union that the list does not enter.
func (l *Layout) addVariantTip(list *FieldList) {
	for _, field := range list.Fields {
		if len(field.Variants) > 0 {
			l.addClosing("to open one variant, add a test such as %s", phrase.ShellWord(field.Variants[0]))
			return
		}
	}
}
