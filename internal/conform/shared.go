package conform

import (
	"slices"

	"evidence/eventmap"
	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/shape"
)

// runName is a value by which a frame says whose it is, with the position of its path among the surface's.
type runName struct {
	path  int
	value string
}

func namesIn(codec *eventmap.Codec, frame any) []runName {
	var names []runName
	for i, path := range codec.Surface().NamingPaths() {
		for _, value := range path.Values(frame) {
			if value != "" {
				names = append(names, runName{path: i, value: doc.Compact(value)})
			}
		}
	}
	return names
}

// isSelected reports whether a frame is meant to give an event, whether or not it can be decoded.
func isSelected(codec *eventmap.Codec, frame any) bool {
	fires := false
	err := codec.Fire(frame, func(*eventmap.Binding, map[string]any) { fires = true })
	return fires || err != nil
}

// MayBeAnyones reports whether a frame that no run owns may still have been ours:
// it would give an event, and names no run.
func MayBeAnyones(codec *eventmap.Codec, frame any) bool {
	return namesIn(codec, frame) == nil && isSelected(codec, frame)
}

// unattributed checks the frames of a shared connection, when no request says which run is meant.
//
// It takes each frame that gives an event, and each that has the name of one which did. While those
// can all be one run's, it holds them to the rules of a run. Once they cannot, their order is unknown.
type unattributed struct {
	*runCheck
	names    map[runName]bool
	terminal []runName // those of the frame that ended the run
	several  bool
}

// maxNames bounds the memory for a connection with very many runs.
const maxNames = 10_000

func (s *stream) newUnattributed(line int) *unattributed {
	return &unattributed{runCheck: s.newRunCheck(s.codec.NewRun(), line), names: map[runName]bool{}}
}

func (u *unattributed) take(frame parsedFrame) {
	names := namesIn(u.codec, frame.value)
	isKnown := slices.ContainsFunc(names, func(n runName) bool { return u.names[n] })
	givesEvent := frame.err == nil && isSelected(u.codec, frame.value)
	if !givesEvent && !isKnown {
		u.checkReceived(frame, nil)
		return
	}

	if givesEvent {
		u.several = u.several || u.isOfAnotherRun(names)
		u.remember(names)
	}
	failed := u.checkFrame(frame)
	if u.several {
		u.checkDecodes(frame, failed)
		return
	}

	endedEarlier := u.ended()
	u.push(frame, failed)
	if u.ended() && !endedEarlier {
		u.terminal = names
	}
}

func (u *unattributed) remember(names []runName) {
	for _, n := range names {
		if len(u.names) < maxNames {
			u.names[n] = true
		}
	}
}

// isOfAnotherRun reports whether a frame's names differ from those so far. After
// the terminal frame, it is enough that it has nothing in common with that one.
func (u *unattributed) isOfAnotherRun(names []runName) bool {
	for known := range u.names {
		if slices.ContainsFunc(names, func(n runName) bool { return n.path == known.path && n != known }) {
			return true
		}
	}
	isTerminals := func(n runName) bool { return slices.Contains(u.terminal, n) }
	return u.ended() && names != nil && !slices.ContainsFunc(names, isTerminals)
}

// checkDecodes reports a frame that no run could decode.
func (u *unattributed) checkDecodes(frame parsedFrame, frameFailed bool) {
	err := u.codec.Fire(frame.value, func(*eventmap.Binding, map[string]any) {})
	if err != nil && !frameFailed {
		u.addRefusal(err, u.refusalSubject(err, frame.data), frame.line)
	}
}

func (u *unattributed) finish() {
	if !u.several {
		u.runCheck.finish()
		return
	}
	f := finding.New(finding.CheckPartial,
		"the file holds several runs and none of their requests, so their order is not checked").
		Fix("name one with --for REQUEST, or use `evidence record`, which keeps the requests")
	u.add(f, wholeFile, shape.Place{})
}

func (u *unattributed) finishAtHangUp() (isWhole bool) {
	if !u.several {
		return u.runCheck.finishAtHangUp()
	}
	u.finish()
	return true // it has said what is not checked
}
