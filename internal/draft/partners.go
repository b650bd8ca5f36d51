package draft

import (
	"slices"

	"evidence/eventmap"
	"evidence/internal/draft/guess"
	"evidence/internal/shape"
)

// How many declarations are tried as the frames of a request, and how many of those are written down.
const (
	maxTried  = 8
	maxListed = 3
)

// proposePartners looks for the frames' schema where nothing gives it. The user may have named only a
// request. Or the route declares only its plain reply, though its request can ask for a stream.
func (d *drafter) proposePartners() {
	p := d.plan
	if p.eventRoots != nil || d.Stream == eventmap.JSON && d.frameRoute != nil {
		return
	}
	request := d.ownRequest()
	_, hasFlag := guess.NewRequest(guess.Messages{Shape: request}, true).StreamFlag()
	wantsStream := hasFlag || d.Stream != "" || d.traffic.stream != "" && d.traffic.stream != eventmap.JSON

	related := p.route.value
	switch route := d.frameRoute; {
	case route == nil && p.requestRoots != nil:
		related += " " + nameOf(p.requestRoots[0])
	case route == nil, route.MayStream, !wantsStream, declaresStreamedFrames(route):
		return
	}
	for _, variant := range request.Objects() {
		related += " " + variant.Name
	}

	for i, partner := range d.framePartners(related, request.At().File) {
		s := &setting{key: "event_schema", value: partner, basis: "its name and its fields suit the request"}
		if i > 0 {
			s.doubt = "the line above is likelier"
		}
		p.otherRoots = append(p.otherRoots, s)
	}
}

// ownRequest is the shape of the request, if the adapter's own pin gives it outright.
func (d *drafter) ownRequest() *shape.Shape {
	if d.plan.requestRoots != nil {
		declared, _ := d.resolve(d.plan.requestRoots[0]) // a fault is reported when the plan is judged
		return declared
	}
	if d.requestRoute != nil {
		return d.requestRoute.Request
	}
	return nil
}

func declaresStreamedFrames(route *shape.Route) bool {
	return slices.ContainsFunc(route.Streams(), func(stream string) bool {
		frames, _ := route.Reply(stream)
		return stream != eventmap.JSON && len(frames.Objects()) > 0
	})
}

// framePartners lists the declarations that could be the frames, the likeliest first. Their names
// have words in common with the related text, and they give a text or an end.
func (d *drafter) framePartners(related, file string) []string {
	type partner struct {
		shape.Decl
		likeness, events int
	}
	var partners []partner
	index, _ := d.library().Index(d.Pin) // what cannot be read is no candidate
	for _, decl := range index.Decls {
		if likeness := guess.FrameNameLikeness(decl.BareName(), related); likeness > 0 {
			if decl.At.File == file {
				likeness++
			}
			partners = append(partners, partner{Decl: decl, likeness: likeness})
		}
	}
	slices.SortStableFunc(partners, func(a, b partner) int { return b.likeness - a.likeness })
	partners = partners[:min(len(partners), maxTried)]

	for i := range partners {
		if declared, err := d.resolve(partners[i].Root); err == nil {
			frames := guess.Messages{Shape: declared, Name: partners[i].BareName()}
			partners[i].events = guess.NewFrames(frames, d.Project.Contract).Coverage()
		}
	}
	partners = slices.DeleteFunc(partners, func(p partner) bool { return p.events == 0 })
	slices.SortStableFunc(partners, func(a, b partner) int { return b.likeness + b.events - a.likeness - a.events })

	var roots []string
	for _, p := range partners[:min(len(partners), maxListed)] {
		roots = append(roots, p.Root)
	}
	return roots
}

// errorSchema names the pin's one declaration for the body of an error, or is "".
func (d *drafter) errorSchema() string {
	index, _ := d.library().Index(d.Pin)
	var found []string
	for _, decl := range index.Decls {
		if slices.Contains([]string{"ErrorResponse", "ErrorBody", "ApiError"}, decl.BareName()) {
			found = append(found, decl.Root)
		}
	}
	if len(found) != 1 {
		return ""
	}
	return found[0]
}
