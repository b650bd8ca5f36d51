package draft

import (
	"cmp"
	"slices"

	"evidence/eventmap"
	"evidence/internal/capture"
	"evidence/internal/draft/guess"
	"evidence/internal/mapgen"
	"evidence/internal/project"
	"evidence/internal/shape"
)

// proposeBindings fills in the request, the events and the body of an error.
func (d *drafter) proposeBindings() error {
	p := d.plan
	surface, err := d.resolveSides()
	if err != nil {
		return err
	}
	d.traffic.read(d.wire(), capture.Frames, capture.Requests, capture.ErrorBodies)
	p.captures = d.traffic.patterns(project.CapturesDir(d.Name, p.surface))

	var request guess.Request
	if side := surface.Request; side != nil {
		d.requests = guess.Messages{Shape: side.Shape, Seen: d.traffic.seen(capture.Requests)}
		request = d.proposeRequest(side)
	}
	if side := surface.Frames; side != nil {
		d.declaredFrames = side.AsDeclared().Shape
		d.frames = guess.Messages{Shape: side.Shape, Seen: d.traffic.seen(capture.Frames), Name: side.Label}
		d.laidOut = guess.NewFrames(d.frames, d.Project.Contract)
		p.events = d.laidOut.Events()
		d.proposeMarker(side, "run_id", d.laidOut.RunID())
		d.proposeMarker(side, "sequence", d.laidOut.Sequence())
		d.proposeSSE(request)
	}
	d.proposeHTTPError()
	return nil
}

// resolveSides has the judge find the shapes of a plan that binds nothing yet.
func (d *drafter) resolveSides() (*mapgen.Surface, error) {
	v := d.judge()
	hasNewWitness := d.addWitnesses(v)
	if hasNewWitness {
		v = d.judge()
	}
	if v.surface != nil && v.surface.Frames != nil && d.needsEnvelope(v.surface.Frames.Shape) {
		d.plan.sse = []*setting{{key: envelopeKey, value: "true", isYAML: true}}
		v = d.judge()
	}

	s := v.surface
	if s == nil {
		return nil, outsideDraft(v.findings)
	}
	lacksRequest := s.Request == nil && (d.requestRoute != nil || d.plan.requestRoots != nil)
	lacksFrames := s.Frames == nil && (d.frameRoute != nil || d.namesFrames())
	if lacksRequest || lacksFrames {
		return nil, outsideDraft(v.findings)
	}
	return s, nil
}

func (d *drafter) proposeRequest(side *mapgen.Side) guess.Request {
	p := d.plan
	route, _ := shape.ParseRoute(p.route.value)
	streams := p.stream.value != eventmap.JSON
	request := guess.NewRequest(d.requests, streams)
	p.request = request.Binding(d.Project.Contract, eventmap.NewTemplate(route.Path).Names(), streams)
	if p.request != nil {
		for _, field := range p.request.Fields {
			field.Doubt = cmp.Or(field.Doubt, d.doubtIfBorrowed(side, field.Path[0].Key))
		}
	}
	return request
}

// doubtIfBorrowed doubts a key that only the lender of a shape is known to have.
func (d *drafter) doubtIfBorrowed(side *mapgen.Side, key string) string {
	if !side.IsBorrowed() || d.pinMentions("`"+key+"`", `"`+key+`"`, "'"+key+"'") {
		return ""
	}
	return "the shape is borrowed, and no file of the pin " + d.Pin + " names " + key
}

func (d *drafter) proposeMarker(side *mapgen.Side, key string, path eventmap.Path) {
	if path == nil {
		return
	}
	marker := &setting{key: key, value: path.String()}
	isThere := func(frame any) bool { return path.Values(frame) != nil }
	if d.frames.Seen != nil && !slices.ContainsFunc(d.frames.Seen, isThere) {
		marker.doubt = "no recorded frame has it"
	} else if d.frames.Seen == nil {
		marker.doubt = d.doubtIfBorrowed(side, path[len(path)-1].Key)
	}
	d.plan.markers = append(d.plan.markers, marker)
}

// proposeHTTPError takes the route's own errors, or else a schema by its name, or else what was recorded.
func (d *drafter) proposeHTTPError() {
	p := d.plan
	if p.route.key == "" || d.Role == eventmap.Server {
		return
	}
	bodies := guess.Messages{Seen: d.traffic.seen(capture.ErrorBodies)}
	if route := d.requestRoute; route != nil && route.LoadErrors != nil {
		bodies.Shape = route.LoadErrors()
	}
	if bodies.Shape == nil {
		p.errorSchema = d.errorSchema()
		if p.errorSchema != "" {
			bodies.Shape, _ = d.resolve(p.errorSchema) // a fault is reported when the plan is judged
		}
	}
	p.httpError = guess.NewFrames(bodies, d.Project.Contract).HTTPError()
}
