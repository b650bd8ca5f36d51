package draft

import (
	"cmp"
	"slices"

	"evidence/eventmap"
	"evidence/internal/capture"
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
	hasFlag := guess.NewRequest(guess.Messages{Shape: request}, true).HasStreamFlag()
	wantsStream := hasFlag || d.Stream != "" || d.traffic.isStreamed()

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

	for i, found := range d.framePartners(related, request.At().File) {
		s := &setting{key: "event_schema", value: found.Root, basis: found.basis}
		switch {
		case found.basis == "":
			s.doubt = "it has text, but nothing ties it to the request"
		case i > 0:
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

// partner is a declaration that could be the frames.
type partner struct {
	shape.Decl
	guess.Likeness
	events int    // how many it gives
	basis  string // what ties it to the request, or ""
}

// framePartners lists the declarations that could be the frames, the likeliest first. Their names
// speak of a reply, and they give a text. The related text has the request's route and its name.
func (d *drafter) framePartners(related, file string) []*partner {
	var partners []*partner
	index, _ := d.library().Index(d.Pin) // what cannot be read is no candidate
	for _, decl := range index.Decls {
		if likeness := guess.FrameNameLikeness(decl.BareName(), related); likeness.Score > 0 {
			if decl.At.File == file {
				likeness.Score++
			}
			partners = append(partners, &partner{Decl: decl, Likeness: likeness})
		}
	}
	slices.SortStableFunc(partners, func(a, b *partner) int { return b.Score - a.Score })
	partners = partners[:min(len(partners), maxTried)]

	recorded := d.recordedFrames()
	for _, p := range partners {
		d.try(p, recorded)
	}
	partners = slices.DeleteFunc(partners, func(p *partner) bool { return p.events == 0 })
	slices.SortStableFunc(partners, likeliestFirst)
	return partners[:min(len(partners), maxListed)]
}

// likeliestFirst puts a partner that is tied to the request before any that is not.
func likeliestFirst(a, b *partner) int {
	switch {
	case a.basis != "" && b.basis == "":
		return -1
	case a.basis == "" && b.basis != "":
		return 1
	}
	return cmp.Compare(b.Score+b.events, a.Score+a.events)
}

// recordedFrames reads the recordings in their own framing, since the plan has none yet.
func (d *drafter) recordedFrames() []any {
	if d.traffic.stream == "" {
		return nil
	}
	surface := d.wire()
	surface.Stream = d.traffic.stream
	d.traffic.read(surface, capture.Frames)
	return d.traffic.seen(capture.Frames)
}

// try goes by the recorded frames if there are any, and else by the partner's name.
func (d *drafter) try(p *partner, recorded []any) {
	declared, err := d.resolve(p.Root)
	if err != nil {
		return
	}
	p.events = guess.NewFrames(guess.Messages{Shape: declared, Name: p.BareName()}, d.Project.Contract).Coverage()

	// Real frames often lack something, so a fault in a detail does not count.
	isOfOtherType := func(frame any) bool {
		isOnTop := func(departure shape.Departure) bool { return len(departure.Path) <= 1 }
		return slices.ContainsFunc(shape.Judge{}.Validate(declared, frame).Faults(), isOnTop)
	}
	fitting := slices.DeleteFunc(slices.Clone(recorded), isOfOtherType)
	isNamedLikeFrames := p.IsNamesake && (p.SaysStream || d.frameRoute == nil)
	switch {
	case recorded != nil && 2*len(fitting) >= len(recorded):
		p.basis = "the recorded frames fit it"
	case recorded == nil && isNamedLikeFrames:
		p.basis = "it is named like the request"
	}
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
