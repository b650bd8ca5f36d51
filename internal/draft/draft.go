// Package draft proposes a whole definition for a route or for some schemas.
//
// A draft is a plan (plan.go) that is filled in step by step:
//
//   - pins.go loads upstream's files.
//   - roots.go settles where the shapes come from, and partners.go looks for one that the user has not named.
//   - traffic.go reads the recordings, and stream.go and sse.go tell how the reply is framed.
//   - bindings.go asks package guess for the request and the events.
//   - code.go and code_match.go find the user's own types.
//   - settle.go has the plan judged until all that is left of it holds, with the exceptions of witnesses.go.
//
// text.go, page.go and spell.go write the plan as YAML, and guide.go adds what upstream has as comments.
package draft

import (
	"context"

	"evidence/internal/draft/guess"
	"evidence/internal/finding"
	"evidence/internal/project"
	"evidence/internal/report"
	"evidence/internal/shape"
)

// Input is what the user asks for.
type Input struct {
	Project   *project.Project
	Name, Pin string
	Role      string
	Stream    string // empty to work it out

	// Root is a route, or a declaration of either side. The other two have what request_schema
	// and event_schema take. Any of the three may be empty.
	Root             string
	Requests, Events []string

	Captures []Capture
	Code     string // a file or a folder of the project, or ""
}

// Capture is a recording.
type Capture struct {
	Name string // its path in the project, or an absolute one if it lies outside
	Data []byte
}

// Result is a definition that generates as it is, unless upstream's files are broken there.
type Result struct {
	Text     []byte
	Summary  report.Proposal
	Findings finding.List // warnings, of broken roots and of recordings that were of no use
}

// drafter is one call of [Propose].
type drafter struct {
	Input
	snapshot *project.Snapshot
	plan     *plan
	traffic  *traffic
	imports  map[string]string
	texts    []pinnedText // see [drafter.pinnedTexts]

	// Upstream's declarations of the routes. Each is nil if there is none.
	requestRoute, frameRoute *shape.Route

	declaredFrames   *shape.Shape // without an envelope that only the plan puts around them
	requests, frames guess.Messages
	laidOut          *guess.Frames
}

// Propose drafts a definition. It writes no file.
func Propose(ctx context.Context, in Input) (*Result, error) {
	d := &drafter{Input: in, plan: &plan{pin: in.Pin, role: in.Role}}
	if err := d.loadPins(ctx); err != nil {
		return nil, err
	}
	if err := d.chooseRoots(); err != nil {
		return nil, err
	}
	if err := d.proposeBindings(); err != nil {
		return nil, err
	}
	if err := d.proposeCode(); err != nil {
		return nil, err
	}
	findings := append(d.settle(), d.traffic.unused()...)

	return &Result{Text: d.plan.page(d.guide()).text(), Summary: d.plan.summary(), Findings: findings}, nil
}
