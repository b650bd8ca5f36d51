package eventmap

import (
	"cmp"
	"errors"
	"io"
	"slices"
)

// Decoder reads canonical events from a wire stream, in constant memory.
type Decoder struct {
	// Run is the run that it decodes. Set Run.ID to expect one.
	Run *Run

	frames   *FrameReader
	events   []Event // those of the latest frame
	returned int     // how many of them Next has returned
	line     int     // where the latest frame starts
	err      error   // what Next returns once the events run out
}

// NewDecoder returns a decoder that reads the surface's kind of stream from r.
func (c *Codec) NewDecoder(r io.Reader) *Decoder {
	return &Decoder{Run: c.NewRun(), frames: NewFrameReader(c.surface.Stream, r)}
}

// Next returns the next event, and io.EOF after the terminal one. The terminal event
// comes only when the stream ends, since usage may still follow it on the wire.
// After an error, every call returns that error.
func (d *Decoder) Next() (Event, error) {
	for d.returned == len(d.events) {
		if d.err != nil {
			return Event{}, d.err
		}
		d.events = d.events[:0]
		d.returned = 0

		frame, err := d.frames.Next()
		if errors.Is(err, io.EOF) {
			return d.finish()
		}
		if err == nil {
			d.line = frame.Line
			d.events, err = d.Run.appendEvents(d.events, frame.Data)
		}
		d.err = atLine(err, d.line)
	}

	event := d.events[d.returned]
	d.returned++
	return event, nil
}

// finish returns the terminal event that the run has held back.
func (d *Decoder) finish() (Event, error) {
	terminal, err := d.Run.End()
	d.err = cmp.Or(atLine(err, d.line), io.EOF)
	return terminal, err
}

// DecodeFrames decodes a whole run. The frames are any value that marshals to a JSON array of objects.
func (c *Codec) DecodeFrames(frames any) ([]Event, error) {
	list, err := asList(frames, "the frames")
	if err != nil {
		return nil, err
	}

	run := c.NewRun()
	var events []Event
	for _, frame := range list {
		data, _ := marshal(frame) // it came from JSON
		events, err = run.appendEvents(events, data)
		if err != nil {
			return nil, err
		}
	}

	terminal, err := run.End()
	if err != nil {
		return nil, err
	}
	return slices.Concat(events, []Event{terminal}), nil
}
