package record

import (
	"bytes"
	"sync"

	"evidence/eventmap"
	"evidence/internal/capture"
	"evidence/internal/capture/redact"
)

// connection writes the messages of both directions to one capture. It follows their
// runs, to know at the end whether one was cut short.
type connection struct {
	*Recorder
	label string // what it is called if it is not kept

	mu       sync.Mutex
	file     *file // nil if it cannot be written, or is closed
	cleaners map[bool]*redact.Stream
	runs     capture.Runs[*followed]
	isEmpty  bool
	lostSome bool
}

type followed struct {
	*eventmap.Run
	failed bool
}

// newConnection starts the capture of a WebSocket at a path or, with none, of a program.
func (r *Recorder) newConnection(target, label string) *connection {
	c := &connection{
		Recorder: r,
		label:    label,
		file:     r.create(),
		cleaners: map[bool]*redact.Stream{true: r.redactor.NewStream(), false: r.redactor.NewFrameStream()},
		isEmpty:  true,
	}
	c.runs = capture.Runs[*followed]{
		Codec:  r.codec,
		Start:  func(run *eventmap.Run) *followed { return &followed{Run: run} },
		Finish: func(*followed) {},
	}
	if c.file != nil {
		c.file.Connection(target)
	}
	return c
}

// add writes a message. It comes before the message is passed on, so that no reply is written before its request.
func (c *connection) add(sent bool, data []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.file == nil || len(bytes.TrimSpace(data)) == 0 {
		return
	}
	if len(data) > eventmap.MaxFrame {
		c.lostSome = true
		return
	}
	c.isEmpty = false
	data = c.cleaners[sent].Clean(data)
	c.file.Message(sent, data)
	_ = c.file.Flush() // Close reports it

	// What is wrong with a message is for the check of the capture to say.
	value, _ := eventmap.ParseJSON(data)
	if sent {
		_, _ = c.runs.Send(value)
		return
	}
	for _, run := range c.runs.Owners(value) {
		_, err := run.Push(data)
		run.failed = err != nil
	}
}

func (c *connection) loseSome() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lostSome = true
}

// abandon ends a capture that is not to be kept.
func (c *connection) abandon() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.file != nil {
		c.discard(c.file)
		c.file = nil
	}
}

// close ends the capture. The cause counts only if a run was still going. Where the
// map cannot tell that, it counts if the end was abrupt.
func (c *connection) close(cause capture.Gap, isAbrupt bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	f := c.file
	c.file = nil
	if f == nil {
		return
	}
	hasOnlyOtherTraffic := c.codec.Shared() && c.runs.Requests == 0
	if !c.lostSome && (c.isEmpty || hasOnlyOtherTraffic) {
		c.discard(f)
		c.passOver(c.label)
		return
	}

	isCutShort := isAbrupt && !c.codec.BindsTerminal()
	c.runs.Finish = func(run *followed) {
		isGoing := !run.Ended() && c.codec.BindsTerminal()
		if isGoing && (isAbrupt || !run.failed) {
			isCutShort = true
		}
	}
	c.runs.Close()
	switch {
	case c.lostSome:
		c.finish(f, capture.Unrecordable)
	case isCutShort:
		c.finish(f, cause)
	default:
		c.finish(f, capture.Whole)
	}
}
