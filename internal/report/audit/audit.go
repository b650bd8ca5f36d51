// Package audit lays out the reviewer's report, as one HTML page or as Markdown.
package audit

import (
	"bytes"
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/digest"
	"evidence/internal/doc"
	"evidence/internal/fetch/address"
	"evidence/internal/fetch/hub"
	"evidence/internal/finding"
	"evidence/internal/ledger"
	"evidence/internal/mapgen"
	"evidence/internal/report"
)

// Input is what a verify worked out.
type Input struct {
	Findings  finding.List
	Events    []string // the canonical events
	Pins      []Pin
	Adapters  []Adapter
	Exercised map[*adapter.Binding]bool // by a capture
}

// Pin is a pin, and how far it was checked.
type Pin struct {
	*ledger.Pin
	Status   string
	Asked    bool              // upstream was asked for its word
	Contents map[string][]byte // nil if the bytes did not check out
	Proof    *digest.Proof
	Vendored bool
}

// Adapter is an adapter. Result is nil if it could not be judged.
type Adapter struct {
	Name, Status, Tally string
	Result              *mapgen.Result
}

// Report is the audit, ready to print.
type Report struct {
	Verdict    string       `json:"verdict"`
	Holds      bool         `json:"holds"`
	Attention  finding.List `json:"-"`
	Exceptions []Claim      `json:"exceptions"`
	Chains     []Chain      `json:"pins"`
	Events     []string     `json:"events"`
	Surfaces   []Surface    `json:"surfaces"`
	Adapters   []Adapter    `json:"-"`
}

// Chain is the way from an upstream to its bytes.
type Chain struct {
	Name     string `json:"name"`
	Status   string `json:"status"`
	Source   string `json:"source"`
	Ref      string `json:"ref,omitempty"`
	Revision string `json:"revision"`
	Observed string `json:"observed_at,omitempty"`
	Origin   string `json:"origin"`
	Proof    string `json:"proof"`
	Notes    string `json:"notes,omitempty"`
	Files    []File `json:"files"`
}

// File is a pinned file.
type File struct {
	ledger.File
	Link string `json:"link,omitempty"`
}

// Surface is one row of the matrix, with its claims.
type Surface struct {
	Name     string   `json:"name"` // ADAPTER/SURFACE
	Role     string   `json:"role"`
	Cells    []Cell   `json:"cells"` // in the order of Events
	Unmapped []string `json:"unmapped"`
	Claims   []Claim  `json:"claims"`
}

// Cell is one canonical event on one surface. Grade is empty if it is unsupported.
type Cell struct {
	Grade     string `json:"grade,omitempty"`
	Exercised bool   `json:"exercised"`
}

// Claim is a claim beside what backs it.
type Claim struct {
	Surface  string        `json:"surface"`
	About    string        `json:"about"`
	Says     string        `json:"says"`
	Grade    string        `json:"grade"`
	At       finding.Place `json:"at"`
	Why      string        `json:"why,omitempty"`
	Upstream finding.Place `json:"upstream,omitzero"`
	Link     string        `json:"link,omitempty"`
	Lines    []Line        `json:"lines,omitempty"`
}

// Line is a line of upstream's.
type Line struct {
	Number int    `json:"number"`
	Text   string `json:"text"`
	Backs  bool   `json:"backs,omitempty"`
}

const failed = "failed"

type builder struct {
	Input
	pins  map[string]Pin
	lines map[finding.Place][][]byte
}

// Build lays out the report.
func Build(in Input) *Report {
	b := builder{in, map[string]Pin{}, map[finding.Place][][]byte{}}
	r := &Report{
		Verdict: (&report.Result{Findings: in.Findings}).Verdict(), Holds: in.Findings.Holds(), Attention: report.Masked(in.Findings),
		Events: in.Events, Adapters: in.Adapters, Exceptions: []Claim{}, Chains: []Chain{}, Surfaces: []Surface{},
	}
	for _, p := range in.Pins {
		b.pins[p.Name], r.Chains = p, append(r.Chains, b.chain(p))
	}
	for _, a := range in.Adapters {
		if a.Result == nil {
			continue
		}
		for _, s := range a.Result.Surfaces {
			row := Surface{Name: a.Name + "/" + s.Name, Role: a.Result.Definition.Role, Unmapped: s.Map.Unmapped, Cells: b.cells(s)}
			listed := map[*adapter.Exception]bool{}
			for _, c := range s.Claims {
				claim := b.claim(row.Name, c)
				if row.Claims = append(row.Claims, claim); c.Exception != nil && !listed[c.Exception] {
					claim.At, listed[c.Exception] = c.Exception.At, true
					r.Exceptions = append(r.Exceptions, claim)
				}
			}
			r.Surfaces = append(r.Surfaces, row)
		}
	}
	return r
}

func (b builder) chain(p Pin) Chain {
	c := Chain{Name: p.Name, Status: p.Status, Source: p.Source(), Ref: p.Ref, Revision: p.Revision(), Observed: p.ObservedAt}
	if p.Notes != nil {
		c.Notes = doc.Compact(p.Notes)
	}
	for _, f := range p.Files {
		c.Files = append(c.Files, File{f, permalink(p.Pin, f.Path, 0)})
	}
	switch {
	case p.Contents == nil:
		c.Proof = "none: the bytes were not confirmed"
	case p.Proof == nil:
		c.Proof = "none: the files rest on their digests alone, unless the tarball (" + p.Integrity + ") is hashed again"
	default:
		objects := 0
		p.Proof.Each(func(digest.Kind, digest.ID, []byte) { objects++ })
		c.Proof = fmt.Sprintf("the files hash up to the commit, through %d objects of %d bytes", objects, len(p.Proof.Encode()))
	}
	if p.Vendored {
		c.Proof += "; vendored"
	}
	if c.Origin = "not checked; audit --upstream asks the host"; p.Asked && p.NPM != "" {
		c.Origin = "the registry's tarball has this integrity and these files"
	} else if p.Asked {
		c.Origin = "a branch or tag of upstream reaches the commit"
	}
	if p.Asked && p.Status != "ok" {
		c.Origin = "not confirmed"
	}
	for _, f := range b.Findings {
		if f.Pin == p.Name && slices.Contains([]finding.Rule{finding.OriginUnchecked, finding.CommitUnreachable, finding.CommitAbsent, finding.RefMoved}, f.Rule) {
			c.Origin = f.Message
			break
		}
	}
	return c
}

func (b builder) cells(s *mapgen.Surface) []Cell {
	cells := make([]Cell, len(b.Events))
	grades := map[string]eventmap.Grade{}
	for _, c := range s.Claims {
		if c.Binding == nil {
			continue
		}
		grade, known := grades[c.Binding.Type]
		if grades[c.Binding.Type] = c.Grade; known {
			grades[c.Binding.Type] = mapgen.Weaker(grade, c.Grade)
		}
		cell := &cells[slices.Index(b.Events, c.Binding.Type)]
		cell.Grade, cell.Exercised = cmp.Or(string(grades[c.Binding.Type]), failed), cell.Exercised || b.Exercised[c.Binding]
	}
	return cells
}

func (b builder) claim(surface string, c *mapgen.Claim) Claim {
	out := Claim{Surface: surface, About: "frames", Says: c.Name + " ↔ " + c.Wire, Grade: cmp.Or(string(c.Grade), failed), At: c.At, Upstream: c.Upstream}
	var values []string
	for _, v := range c.Values {
		values = append(values, doc.Spell(v))
	}
	switch {
	case c.Kind == mapgen.KindRoute:
		out.About, out.Says = strings.TrimSpace(c.Name+" route"), c.Wire
	case c.Binding != nil:
		out.About = c.Binding.Type
	case c.Side.Request:
		out.About = "request"
	}
	switch test := strings.Join(values, " or "); {
	case c.Kind == mapgen.KindSet:
		out.Says = "set " + c.Wire + ": " + test
	case c.Kind != mapgen.KindWhen:
	case test == "" && c.Negated:
		out.Says = "when " + c.Wire + " is present"
	case c.Negated:
		out.Says = "when " + c.Wire + " is not " + test
	default:
		out.Says = "when " + c.Wire + " is " + cmp.Or(test, "absent")
	}
	if c.Exception != nil {
		out.Why = c.Exception.Why
	}
	if p, ok := b.pins[c.Upstream.Pin]; ok && c.Upstream.Line > 0 {
		out.Link, out.Lines = permalink(p.Pin, c.Upstream.File, c.Upstream.Line), b.excerpt(p, c.Upstream)
	}
	return out
}

// excerpt is a line with those around it, less their common indentation.
func (b builder) excerpt(p Pin, at finding.Place) []Line {
	const widest = 160
	file := finding.Place{Pin: at.Pin, File: at.File}
	if b.lines[file] == nil {
		b.lines[file] = bytes.Split(p.Contents[at.File], []byte("\n"))
	}
	var lines []Line
	indent := widest
	for n := max(at.Line-1, 1); n <= min(at.Line+2, len(b.lines[file])); n++ {
		raw := bytes.TrimRight(b.lines[file][n-1], " \t\r")
		text := strings.ToValidUTF8(string(raw[:min(len(raw), widest)]), "")
		if len(raw) > widest {
			text += " …"
		}
		if lines = append(lines, Line{n, report.Plain(text), n == at.Line}); text != "" {
			indent = min(indent, len(text)-len(strings.TrimLeft(text, " \t")))
		}
	}
	for i, l := range lines {
		lines[i].Text = l.Text[min(indent, len(l.Text)):]
	}
	return lines
}

// permalink is the address of a line at the pinned commit, or "" where the host's form is not known.
func permalink(pin *ledger.Pin, path string, line int) string {
	a, err := address.Parse(pin.Git)
	if err != nil || a.Local != "" {
		return ""
	}
	if a.Scheme == "ssh" {
		a.Scheme, a.Host = "https", a.Hostname()
	}
	u := url.URL{Scheme: a.Scheme, Host: a.Host, Fragment: fmt.Sprint("L", line)}
	var view string
	switch _, isGitHub := hub.For(a); {
	case isGitHub:
		view = "/blob/"
	case strings.HasPrefix(a.Host, "gitlab."):
		view = "/-/blob/"
	case a.Host == "codeberg.org":
		view = "/src/commit/"
	case a.Host == "bitbucket.org":
		view, u.Fragment = "/src/", fmt.Sprint("lines-", line)
	default:
		return ""
	}
	if u.Path = "/" + a.Repository() + view + pin.Commit + "/" + path; line == 0 {
		u.Fragment = ""
	} else if strings.HasSuffix(path, ".md") || strings.HasSuffix(path, ".mdx") {
		u.RawQuery = "plain=1" // a rendered page has no line anchors
	}
	return u.String()
}
