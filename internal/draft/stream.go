package draft

import (
	"cmp"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/draft/guess"
	"evidence/internal/mapgen"
)

// framingTerms has what upstream's texts call each framing. The terms are in lower case.
var framingTerms = []struct {
	stream string
	terms  []string
}{
	{eventmap.SSE, []string{"server-sent event", "server sent event", "text/event-stream", "ssemessage", " sse "}},
	{eventmap.NDJSON, []string{"ndjson", "newline-delimited json", "newline delimited json"}},
	{eventmap.JSONL, []string{"jsonl", "json lines", "stream-json", "stdout", "stdio"}},
	{eventmap.EventStream, []string{"smithy.api#streaming", eventmap.EventStreamType}},
	{eventmap.JSON, []string{"websocket"}},
}

// chooseStream settles how the reply is framed.
func (d *drafter) chooseStream() error {
	stream, basis := d.likeliestStream()
	d.plan.stream = setting{key: "stream", value: stream, basis: basis, isGiven: d.Stream != ""}

	route := d.frameRoute
	if route == nil || d.namesFrames() {
		return nil
	}
	isUnfounded := basis == "" && d.Stream == ""
	if len(route.Streams()) == 0 && (len(route.Replies) > 0 || isUnfounded) {
		d.plan.stream.key = "" // its reply is no JSON, so there is nothing to say
	}
	if _, declared := route.Reply(stream); !declared && len(route.Streams()) > 0 {
		return mapgen.NoSuchReply(*route, stream).
			Fix("it replies with %s; or name the frames' schema with --events", strings.Join(route.Streams(), " or "))
	}
	return nil
}

func (d *drafter) namesFrames() bool {
	return d.plan.eventRoots != nil || d.plan.otherRoots != nil && d.plan.otherRoots[0].doubt == ""
}

// likeliestStream goes by the best evidence that there is, and says which that is.
func (d *drafter) likeliestStream() (stream, basis string) {
	var offered []string
	route := cmp.Or(d.routeNamedAsEvents(), d.frameRoute)
	if route != nil {
		offered = route.Streams()
	}
	streamed := slices.DeleteFunc(slices.Clone(offered), func(stream string) bool { return stream == eventmap.JSON })
	hasOtherFrames := len(streamed) == 0 && d.namesFrames()
	isFree := len(offered) == 0 || route.MayStream || hasOtherFrames

	recorded := d.traffic.stream
	switch {
	case d.Stream != "":
		return d.Stream, ""
	case recorded != "" && (isFree || slices.Contains(offered, recorded)):
		return recorded, "the recordings have it"
	case len(streamed) > 0:
		return streamed[0], "the route declares it"
	case route != nil && route.MayStream && strings.Contains(strings.ToLower(route.Path), "stream"):
		return eventmap.SSE, "the route's name says that it streams, and this is the usual way"
	case len(offered) > 0 && !d.namesFrames():
		return eventmap.JSON, "the route declares no other reply"
	case route != nil && !d.namesFrames():
		return eventmap.JSON, ""
	}
	return d.streamByProse()
}

// streamByProse is the framing that the request's descriptions, or else the pin's files, speak of most.
func (d *drafter) streamByProse() (stream, basis string) {
	request := guess.NewRequest(guess.Messages{Shape: d.ownRequest()}, true)
	overHTTP := d.plan.route.key != "" || request.HasStreamFlag()

	if stream := mostMentioned(overHTTP, 1, request.StreamNotes()); stream != "" {
		return stream, "the request's description speaks of it"
	}
	var texts []string
	for _, file := range d.pinnedTexts() {
		texts = append(texts, file.text)
	}
	const fewestInFiles = 3 // a whole pin may well mention any of them in passing
	if stream := mostMentioned(overHTTP, fewestInFiles, texts...); stream != "" {
		return stream, "the pin's files speak of it"
	}
	if overHTTP || d.plan.requestRoots != nil {
		return eventmap.SSE, "nothing says so, but it is the usual answer to a request"
	}
	return eventmap.JSONL, "nothing says so, but it is the usual one for a program's output"
}

func mostMentioned(overHTTP bool, fewest int, texts ...string) (stream string) {
	counts := map[string]int{"": fewest - 1}
	for _, text := range texts {
		text = strings.ToLower(text)
		for _, framing := range framingTerms {
			for _, term := range framing.terms {
				counts[framing.stream] += strings.Count(text, term)
			}
		}
	}
	for _, framing := range framingTerms {
		isHTTP := framing.stream != eventmap.JSON && framing.stream != eventmap.JSONL
		if (isHTTP || !overHTTP) && counts[framing.stream] > counts[stream] {
			stream = framing.stream
		}
	}
	return stream
}
