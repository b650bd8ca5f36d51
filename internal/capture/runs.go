package capture

import (
	"slices"

	"evidence/eventmap"
)

// Runs follows the runs on one connection, whose messages come in the order in which they passed.
// T is what the caller keeps for each run.
type Runs[T any] struct {
	Codec *eventmap.Codec

	// Start is called for each new run, and Finish for one that can get no more frames.
	Start  func(*eventmap.Run) T
	Finish func(T)

	// Requests counts the surface's requests among the messages that were sent.
	Requests int

	open []openRun[T]
}

type openRun[T any] struct {
	run     *eventmap.Run
	request any
	kept    T
}

// Send takes a message from the client. It reports whether that is the surface's request, and
// then starts its run. The error says why the request's frames cannot be told from others.
func (r *Runs[T]) Send(message any) (isRequest bool, err error) {
	if !r.Codec.Starts(message) {
		return false, nil
	}
	r.Requests++

	// Where frames do not name their run, those that came first were a greeting, and belong with the first request.
	isGreeted := r.Requests == 1 && len(r.open) == 1 && !r.open[0].run.Ended()
	if isGreeted {
		return true, nil
	}
	r.finish(func(run *eventmap.Run) bool { return run.Ended() || !r.Codec.Shared() })

	run, err := r.Codec.Follow(&eventmap.Request{Body: message})
	if err != nil {
		return true, err
	}
	r.start(run, message)
	return true, nil
}

func (r *Runs[T]) start(run *eventmap.Run, request any) {
	r.open = append(r.open, openRun[T]{run: run, request: request, kept: r.Start(run)})
}

// Owners lists the runs that a frame is to be pushed to. It is nil for other traffic.
//
// The turns of one session all have its name. A server takes them in order, so the oldest that
// has not ended gets the frame. A retry, which repeats that turn's request, gets it as well.
func (r *Runs[T]) Owners(frame any) []T {
	if r.open == nil && !r.Codec.Shared() {
		r.start(r.Codec.NewRun(), nil)
	}
	var going, ended []T
	var oldestRequest any
	for _, open := range r.open {
		switch {
		case !open.run.Owns(frame):
		case open.run.Ended():
			ended = append(ended, open.kept)
		case going == nil || eventmap.Equal(open.request, oldestRequest):
			going = append(going, open.kept)
			oldestRequest = open.request
		}
	}
	if going == nil {
		return ended
	}
	return going
}

// Close finishes the runs that are still open.
func (r *Runs[T]) Close() { r.finish(func(*eventmap.Run) bool { return true }) }

func (r *Runs[T]) finish(isOver func(*eventmap.Run) bool) {
	r.open = slices.DeleteFunc(r.open, func(open openRun[T]) bool {
		if !isOver(open.run) {
			return false
		}
		r.Finish(open.kept)
		return true
	})
}
