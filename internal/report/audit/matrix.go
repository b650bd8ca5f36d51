package audit

import (
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/mapgen"
)

// Cell is one capability of one surface.
type Cell struct {
	Grade     string `json:"grade,omitempty"` // the weakest of its claims
	Exercised bool   `json:"exercised"`       // a capture has fired one of its bindings
	Claim     string `json:"claim,omitempty"` // the id of the first claim with that grade

	weakest  eventmap.Grade
	hasBound bool // it has a binding, which a capture could fire
}

// Supported reports whether the surface has the capability.
func (c Cell) Supported() bool { return c.Grade != "" }

// Unexercised reports whether the capability has bindings, and no capture has fired one.
func (c Cell) Unexercised() bool { return c.hasBound && !c.Exercised }

// countInCell lets a claim weigh on the capability that it serves.
func (b builder) countInCell(s *Surface, claim *mapgen.Claim, shown *Claim) {
	name := claim.Capability()
	if name == "" {
		return
	}
	cell := s.Capabilities[name]
	if !cell.Supported() || mapgen.Weaker(cell.weakest, claim.Grade) != cell.weakest {
		cell.weakest = claim.Grade
		cell.Grade = shown.Grade
		cell.Claim = shown.ID
	}
	if claim.Binding != nil && claim.Span == nil {
		cell.hasBound = true
		cell.Exercised = cell.Exercised || b.Exercised(claim.Binding)
	}
	s.Capabilities[name] = cell
}

// Matrix is the surfaces against the capabilities of one kind.
type Matrix struct {
	Title   string
	About   string
	Columns []string
	Rows    []Row
}

// Row is a surface's cells, in the order of the columns.
type Row struct {
	Surface string
	Cells   []Cell
	Has     string // the columns that it supports, for the page's filter
}

// Matrices lists the kinds of capability that some surface has, and the events in any case.
func (r *Report) Matrices() []Matrix {
	var routes, fields, others []string
	for _, name := range r.capabilities() {
		switch {
		case name == mapgen.KindRoute || strings.HasPrefix(name, mapgen.RoutePrefix):
			routes = append(routes, name)
		case strings.HasPrefix(name, mapgen.RequestPrefix):
			fields = append(fields, name)
		case !strings.HasPrefix(name, mapgen.EventPrefix):
			others = append(others, name)
		}
	}
	var events []string
	for _, event := range r.Events {
		events = append(events, mapgen.EventPrefix+event)
	}

	matrices := []Matrix{
		r.matrix("Routes", "What a client can call: the surface's own route, and those beside it.", routes),
		r.matrix("Request fields", "What a request can ask for.", fields),
		r.matrix("Events", "What a reply can say. A way to ask for something, as to cancel, is a route.", events),
		r.matrix("Runs and order", "What ties frames to their run and to each other, and the body of an error.", others),
	}
	return slices.DeleteFunc(matrices, func(m Matrix) bool { return m.Columns == nil })
}

// capabilities lists those that any surface has, sorted.
func (r *Report) capabilities() []string {
	var names []string
	for _, surface := range r.Surfaces {
		for name := range surface.Capabilities {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (r *Report) matrix(title, about string, capabilities []string) Matrix {
	m := Matrix{Title: title, About: about}
	for _, name := range capabilities {
		_, short, hasPrefix := strings.Cut(name, ".")
		if !hasPrefix {
			short = name
		}
		m.Columns = append(m.Columns, short)
	}
	for _, surface := range r.Surfaces {
		row := Row{Surface: surface.Name}
		for i, name := range capabilities {
			cell := surface.Capabilities[name]
			row.Cells = append(row.Cells, cell)
			if cell.Supported() {
				row.Has += " " + m.Columns[i]
			}
		}
		m.Rows = append(m.Rows, row)
	}
	return m
}
