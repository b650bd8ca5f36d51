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

	reply    io.Reader
	status   int
	frames   *FrameReader // nil until the reply has proved to be no error
	events   []Event      // those of the latest frame
	returned int          // how many of them Next has returned
	line     int          // where the latest frame starts
	err      error        // what Next returns once the events run out
}

// NewDecoder returns a decoder that reads the surface's kind of stream from r.
// For the reply to an HTTP request, [Codec.DecodeResponse] also sees its status.
func (c *Codec) NewDecoder(r io.Reader) *Decoder {
	return &Decoder{Run: c.NewRun(), reply: r}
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

		if d.frames == nil {
			d.err = d.start()
		} else {
			err := d.decodeFrame()
			d.err = atLine(err, d.line)
		}
	}

	event := d.events[d.returned]
	d.returned++
	return event, nil
}

// start opens the stream, or decodes the error that has come in its place.
func (d *Decoder) start() error {
	codec := d.Run.codec
	body, stream, err := codec.ErrorBody(d.status, d.reply)
	if err != nil {
		return err
	}
	if stream != nil {
		d.frames = codec.surface.NewFrameReader(stream)
		return nil
	}

	failure, err := codec.DecodeError(d.status, body)
	if err != nil {
		return err
	}
	failure.RunID = cmp.Or(d.Run.ID, failure.RunID)
	d.Run.ID = failure.RunID
	d.Run.idIsMadeUp = true
	d.Run.terminal = &failure
	d.events = append(d.events, failure)
	return io.EOF
}

// decodeFrame reads the events of the next frame or, at the stream's end, those that the run has held back.
func (d *Decoder) decodeFrame() error {
	frame, err := d.frames.Next()
	if errors.Is(err, io.EOF) {
		d.events, err = d.Run.Finish()
		return cmp.Or(err, io.EOF)
	}
	if err != nil {
		return err
	}
	d.line = frame.Line
	d.events, err = d.Run.appendEvents(d.events, frame.Data)
	return err
}

// DecodeFrames decodes a whole run. The frames are any value that marshals to a JSON array of objects.
func (c *Codec) DecodeFrames(frames any) ([]Event, error) { return c.NewRun().DecodeFrames(frames) }

// DecodeFrames pushes all the frames, as [Codec.DecodeFrames] takes them, and finishes the run.
func (r *Run) DecodeFrames(frames any) ([]Event, error) {
	list, err := asList(frames, "the frames")
	if err != nil {
		return nil, err
	}

	var events []Event
	for _, frame := range list {
		data, _ := marshal(frame) // it came from JSON
		events, err = r.appendEvents(events, data)
		if err != nil {
			return nil, err
		}
	}

	last, err := r.Finish()
	if err != nil {
		return nil, err
	}
	return slices.Concat(events, last), nil
}
