package eventmap

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"hash/fnv"
	"io"
	"slices"
)

// Event is a canonical event.
type Event struct {
	RunID    string         `json:"run_id"`
	Sequence int64          `json:"sequence"`
	Type     string         `json:"type"`
	Payload  map[string]any `json:"payload"`
}

// Selects reports whether a frame passes the binding's conditions.
func (b *Binding) Selects(frame any) bool { return b.selects(frame, element{}) }

func (b *Binding) selects(frame any, e element) bool {
	for _, c := range b.When {
		if !e.holds(frame, c.Path, c.Match) {
			return false
		}
	}
	return true
}

// Fire calls f with each binding that a frame fires and its payload, in the
// map's order. It knows nothing of the frames before this one.
func (c *Codec) Fire(frame any, f func(b *Binding, payload map[string]any)) (err error) {
	// Most bindings start with a test on the same tag, which is looked up once.
	var tagStep Step
	var tag any
	for i, b := range c.surface.Events {
		if len(b.When) > 0 && len(b.When[0].Path) == 1 && b.When[0].Path[0].Key != "" && b.When[0].Path[0].Key != Each {
			if step := b.When[0].Path[0]; step != tagStep {
				tagStep, tag = step, step.of(frame)
			}
			if !b.When[0].Holds(tag) {
				continue
			}
		}
		if c.arrays[i] == nil && !b.Selects(frame) {
			continue
		}
		misshapen := elements(frame, c.arrays[i], func(e element) {
			if err != nil || e.array != nil && !b.selects(frame, e) {
				return
			}
			var payload map[string]any
			if payload, err = c.payload(b, frame, e); payload != nil {
				f(b, payload)
			}
		})
		if misshapen && !slices.ContainsFunc(b.When, func(c Condition) bool {
			return !slices.Contains(c.Path, Step{Key: Each}) && !c.Holds(c.Path.first(frame))
		}) {
			return fail(InvalidRequest, "%s runs through an object where an array belongs", c.arrays[i])
		}
	}
	return err
}

// payload is nil if the binding has no conditions and the frame has nothing for its fields.
func (c *Codec) payload(b *Binding, frame any, e element) (map[string]any, error) {
	var payload map[string]any
	fires := b.When != nil
	for i := range b.Fields {
		f := &b.Fields[i]
		wire, _ := e.follow(frame, f.Path)
		for j := 0; wire == nil && j < len(f.Also); j++ {
			wire, _ = e.follow(frame, f.Also[j].Path)
		}
		// That a run began or ended is worth having even without its details.
		if wire == nil && b.When != nil && f.Required && !f.Nullable && b.Type != "started" && !c.Terminal(b.Type) && !f.Path.indexed() {
			return nil, fail(InvalidRequest, "%s is missing, and upstream requires it", f.Path)
		} else if wire == nil {
			continue
		}
		v, err := f.decode(wire, c.contract.Events[b.Type][f.Name])
		if err != nil {
			return nil, err
		}
		if payload == nil {
			payload = make(map[string]any, len(b.Fields))
		}
		if fires = fires || !empty(wire); v != nil {
			payload[f.Name] = v
		}
	}
	if !fires {
		return nil, nil
	} else if payload == nil {
		payload = map[string]any{}
	}
	return payload, nil
}

// Run decodes the frames of one run, for a transport that delivers them one by one.
//
// Events are numbered from 0. The first terminal event wins, and is held until
// End so that late usage comes before it. A later terminal event of the same
// type fills in what the first left out.
type Run struct {
	// ID, if set before the first frame, is the id that the frames must carry.
	// Otherwise it becomes the wire's, or one made from the first frame that gives an event.
	ID string

	codec    *Codec
	parser   parser
	wireID   string
	madeUp   bool
	counted  bool
	previous int64 // the wire's last sequence number, if counted
	next     int64
	terminal *Event
	err      error
}

// NewRun starts a run.
func (c *Codec) NewRun() *Run { return &Run{codec: c} }

// Push decodes one frame's JSON text. After an error, every call returns that error.
func (r *Run) Push(data []byte) ([]Event, error) { return r.push(nil, data) }

func (r *Run) push(events []Event, data []byte) ([]Event, error) {
	var frame any
	if r.err == nil {
		if err := r.parser.parse(data, &frame); err != nil {
			r.err = fail(InvalidRequest, "the frame is not JSON: %v", err)
		} else if _, ok := frame.(map[string]any); !ok {
			r.err = fail(InvalidRequest, "a frame must be an object, not %s", TypeOf(frame))
		} else {
			r.err = r.follow(frame)
		}
	}
	if r.err != nil {
		return nil, r.err
	}
	ended := r.terminal != nil
	err := r.codec.Fire(frame, func(b *Binding, payload map[string]any) {
		if r.ID == "" {
			hash := fnv.New64a()
			_, _ = hash.Write(data)
			r.ID, r.madeUp = fmt.Sprintf("run-%016x", hash.Sum64()), true
		}
		switch terminal := r.codec.Terminal(b.Type); {
		case terminal && r.terminal == nil:
			r.terminal = &Event{RunID: r.ID, Type: b.Type, Payload: payload}
		case terminal:
			for key, v := range payload {
				if b.Type == r.terminal.Type && empty(r.terminal.Payload[key]) {
					r.terminal.Payload[key] = v
				}
			}
		case ended && !r.codec.late(b.Type):
			r.err = fail(EventAfterTerminal, "%s comes after %s", b.Type, r.terminal.Type)
		default:
			events = append(events, Event{r.ID, r.next, b.Type, payload})
			r.next++
		}
	})
	if r.err = cmp.Or(err, r.err); r.err != nil {
		return nil, r.err
	}
	return events, nil
}

// follow checks a frame's run id and sequence number, whether or not it is mapped.
func (r *Run) follow(frame any) error {
	if w := r.codec.surface.RunID; w != nil {
		v := w.Path.first(frame)
		id, isText := v.(string)
		if !r.madeUp {
			r.wireID = cmp.Or(r.wireID, r.ID)
		}
		switch {
		case v != nil && !isText:
			return fail(InvalidRequest, "%s must be a string, not %s", w.Path, TypeOf(v))
		case id == "":
		case r.wireID == "":
			r.wireID, r.ID = id, cmp.Or(r.ID, id)
		case id != r.wireID:
			return fail(ForeignRunID, "the frame is of the run %s, in a stream of %s", brief(id), brief(r.wireID))
		}
	}
	if w := r.codec.surface.Sequence; w != nil {
		v := w.Path.first(frame)
		n, ok := integer(v)
		if v == nil {
			return nil
		} else if !ok {
			return fail(InvalidRequest, "%s must be an integer of 64 bits", w.Path)
		}
		if r.counted && n != r.previous+1 {
			return fail(SequenceGap, "%s goes from %d to %d", w.Path, r.previous, n)
		}
		r.counted, r.previous = true, n
	}
	return nil
}

func integer(v any) (int64, bool) {
	number, ok := v.(json.Number)
	if !ok {
		return 0, false
	}
	if n, err := number.Int64(); err == nil {
		return n, true
	}
	if r := exact(number); r != nil && r.IsInt() && r.Num().IsInt64() {
		return r.Num().Int64(), true
	}
	return 0, false
}

// Ended reports whether a terminal event has come, for a transport that stays open after a run.
func (r *Run) Ended() bool { return r.terminal != nil }

// End returns the terminal event, or [StreamTruncated] if there was none.
func (r *Run) End() (Event, error) {
	if r.err == nil && r.terminal == nil {
		r.err = fail(StreamTruncated, "the stream ends with no terminal event")
		if unbound := slices.DeleteFunc(slices.Clone(r.codec.surface.Unsupported), func(t string) bool { return !r.codec.Terminal(t) }); len(unbound) > 0 && unbound[0] == r.codec.contract.Terminal[0] {
			r.err = fail(StreamTruncated, "the stream ends with no terminal event, and the map binds no %s", unbound[0])
		}
	}
	if r.err != nil {
		return Event{}, r.err
	}
	r.terminal.Sequence = r.next
	return *r.terminal, nil
}

// Decoder reads canonical events from a wire stream, in constant memory.
type Decoder struct {
	// Run is the run that it decodes. Set Run.ID to expect one.
	Run *Run

	frames  *FrameReader
	pending []Event
	at      int
	line    int
	err     error
}

// NewDecoder reads the surface's kind of stream from r.
func (c *Codec) NewDecoder(r io.Reader) *Decoder {
	return &Decoder{Run: c.NewRun(), frames: NewFrameReader(c.surface.Stream, r)}
}

// Next returns the next event, and io.EOF after the terminal one.
func (d *Decoder) Next() (Event, error) {
	for d.at == len(d.pending) {
		if d.err != nil {
			return Event{}, d.err
		}
		frame, err := d.frames.Next()
		switch d.pending, d.at, d.line = d.pending[:0], 0, max(d.line, frame.Line); {
		case errors.Is(err, io.EOF):
			terminal, err := d.Run.End()
			d.err = cmp.Or(atLine(err, d.line), io.EOF)
			return terminal, err
		case err == nil:
			d.pending, err = d.Run.push(d.pending, frame.Data)
		}
		d.err = atLine(err, d.line)
	}
	d.at++
	return d.pending[d.at-1], nil
}

// DecodeFrames decodes a whole run from a list of frames.
func (c *Codec) DecodeFrames(frames any) ([]Event, error) {
	list, err := as[[]any](frames, "the frames", "a list")
	if err != nil {
		return nil, err
	}
	run := c.NewRun()
	var events []Event
	for _, frame := range list {
		data, _ := marshal(frame) // it came from JSON
		if events, err = run.push(events, data); err != nil {
			return nil, err
		}
	}
	terminal, err := run.End()
	if err != nil {
		return nil, err
	}
	return slices.Concat(events, []Event{terminal}), nil
}
