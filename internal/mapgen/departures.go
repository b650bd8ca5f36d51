package mapgen

import (
	"iter"
	"slices"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/finding"
	"evidence/internal/shape"
)

// An exception need not serve a binding. It may accept what real traffic does against
// upstream's shape, such as an event that the spec lacks:
//
//	wire: type
//	value: keepalive
//	why: The service sends it on a slow reply.
//	witness: {capture: slow.sse}
//
// It is then needed for as long as a capture departs in that way, and goes stale when the spec
// catches up. With a capture as its witness, it speaks only for the side that upstream writes.

// Traffic asks for the messages of one side, from a surface's captures.
type Traffic struct {
	Surface *adapter.Surface
	Map     *eventmap.Surface // its routes and its kind of stream are known
	Side    *Side
	Files   []string // as a witness names them; nil for every capture
}

func (j *judge) traffic(side *Side, files []string) (iter.Seq[any], error) {
	if j.Capture == nil {
		return slices.Values([]any{}), nil
	}
	return j.Capture(Traffic{Surface: j.surface.Surface, Map: j.surface.Map, Side: side, Files: files})
}

// acceptDepartures looks in the captures for a use of each exception.
func (j *judge) acceptDepartures() {
	if j.rootFailed {
		return
	}
	var quoted []*adapter.Exception
	for _, exception := range j.surface.Exceptions {
		switch {
		case exception.Route != nil:
		case exception.Unbound && !j.usedExceptions[exception]:
			j.acceptUnbound(exception)
		case exception.CitesCapture():
			j.acceptCaptured(exception)
		case !j.usedExceptions[exception] && exception.Path != nil:
			quoted = append(quoted, exception)
		}
	}
	j.acceptQuoted(quoted)
}

// trafficSides lists the sides that a capture can show.
func (s *Surface) trafficSides() []*Side {
	return slices.DeleteFunc([]*Side{s.Frames, s.Errors, s.RequestSide()}, func(side *Side) bool { return side == nil })
}

// needsExcuse reports whether a departure would be a warning or an error. In a frame, an undeclared key is neither.
func (s *Side) needsExcuse(d shape.Departure) bool {
	return d.IsFault() || s.Request && d.Kind == shape.Undeclared
}

// departuresIn yields how the captured messages that pass a test depart from their side's shape.
func (j *judge) departuresIn(side *Side, messages iter.Seq[any], test *eventmap.Binding) iter.Seq[shape.Departure] {
	// A message is taken for the variant that it would be if every exception held.
	hoped := shape.Judge{Request: side.Request, Excused: func(d shape.Departure) bool {
		namesIt := func(exception *adapter.Exception) bool { return isAt(exception, d) }
		return j.surface.Excuses(side, d) || slices.ContainsFunc(j.surface.Exceptions, namesIt)
	}}
	return func(yield func(shape.Departure) bool) {
		for message := range messages {
			if !test.Selects(message) {
				continue
			}
			for _, d := range hoped.Validate(side.Shape, message) {
				if side.needsExcuse(d) && !yield(d) {
					return
				}
			}
		}
	}
}

// acceptCaptured lets an exception accept the departures that its own capture shows.
func (j *judge) acceptCaptured(exception *adapter.Exception) {
	for _, side := range j.surface.trafficSides() {
		if side.Writes {
			continue
		}
		messages, err := j.traffic(side, exception.Witness.Captures)
		if err != nil {
			j.reportAbsentCapture(exception, err)
			return
		}
		for d := range j.departuresIn(side, messages, &eventmap.Binding{}) {
			isBorrowed := exception.Borrowed != "" && d.Upstream.Pin == exception.Borrowed
			if !isBorrowed && !isAt(exception, d) {
				continue
			}
			if needsCapture(exception, d) && !slices.Contains(j.surface.shownWrong[exception], d.Upstream) {
				j.surface.shownWrong[exception] = append(j.surface.shownWrong[exception], d.Upstream)
			}
			if !j.usedExceptions[exception] {
				j.restOnCapture(j.departureClaim(side, exception, d), exception)
			}
		}
	}
}

// reportAbsentCapture reports a witness that cannot be read, unless a claim has done so.
func (j *judge) reportAbsentCapture(exception *adapter.Exception, err error) {
	if j.usedExceptions[exception] {
		return
	}
	j.usedExceptions[exception] = true
	for _, f := range finding.Of(err, finding.WitnessAbsent) {
		j.report(exception.Witness.At, exceptionWire(exception), f)
	}
}

// acceptQuoted finds a use for exceptions with other witnesses, which no claim has needed. One
// pass over the captures serves them all.
func (j *judge) acceptQuoted(unused []*adapter.Exception) {
	if len(unused) == 0 {
		return
	}
	for _, side := range j.surface.trafficSides() {
		messages, err := j.traffic(side, nil)
		if err != nil {
			continue // the check of the captures reports it
		}
		for d := range j.departuresIn(side, messages, &eventmap.Binding{}) {
			i := slices.IndexFunc(unused, func(exception *adapter.Exception) bool {
				return !needsCapture(exception, d) && isAt(exception, d)
			})
			if i < 0 {
				continue
			}
			j.vouch(j.departureClaim(side, unused[i], d), unused[i])
			unused = slices.Delete(unused, i, i+1)
			if len(unused) == 0 {
				return
			}
		}
	}
}

// departureClaim records the claim that real traffic departs as an exception says.
func (j *judge) departureClaim(side *Side, exception *adapter.Exception, d shape.Departure) *Claim {
	claim := j.newClaim(selectAll(side), KindDeparture, adapter.Ref{Path: exception.Path, At: exception.At})
	claim.Wire = exceptionWire(exception)
	claim.Upstream = d.Upstream
	if exception.HasValue {
		claim.Values = []any{exception.Value}
	}
	return claim
}

// restOnCapture is [judge.vouch] for an exception whose capture has been seen to show the claim.
func (j *judge) restOnCapture(claim *Claim, exception *adapter.Exception) {
	j.markUsed(claim, exception)
	claim.weaken(eventmap.Observed)
}

// checkLeftOut makes a bound field optional if an exception's capture shows that upstream
// leaves it out or makes it null, against its own word. A decoder would otherwise refuse those frames.
func (j *judge) checkLeftOut(claim *Claim, exception *adapter.Exception) {
	if !exception.CitesCapture() || claim.Side.Writes || claim.Kind != KindField {
		return
	}
	messages, err := j.traffic(claim.Side, exception.Witness.Captures)
	if err != nil {
		return // acceptCaptured reports it
	}
	for d := range j.departuresIn(claim.Side, messages, frameSelector(claim)) {
		isNulled := d.Kind == shape.Mistyped && d.Value == nil
		if (d.Kind == shape.Missing || isNulled) && isAt(exception, d) {
			claim.leftOut = true
			j.restOnCapture(claim, exception)
			return
		}
	}
}
