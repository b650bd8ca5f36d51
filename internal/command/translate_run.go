package command

import (
	"cmp"

	"evidence/eventmap"
	"evidence/internal/conform"
)

// decoding is one run that is being written out. It stops at its first error.
type decoding struct {
	*translation
	run     *eventmap.Run
	isMuted bool // it is followed only so that its frames go to no other run
	line    int
	err     error
}

func (t *translation) newDecoding(run *eventmap.Run) *decoding {
	run.Observe = t.unread.Observe
	return &decoding{translation: t, run: run}
}

func (d *decoding) push(data []byte, line int) {
	if d.isMuted {
		_, _ = d.run.Push(data)
		return
	}
	if d.err != nil {
		return
	}
	d.line = line
	events, err := d.run.Push(data)
	if err == nil && d.unread.MayHaveLost() {
		d.lookForText(data)
	}
	d.write(events, err)
}

func (d *decoding) lookForText(data []byte) {
	frame, _ := eventmap.ParseJSON(data) // the run has parsed it
	if d.run.Owns(frame) {
		d.unread.Search(frame, d.line)
	} else if conform.MayBeAnyones(d.codec, frame) {
		d.unread.Disown(d.line)
	}
}

func (d *decoding) finish() {
	if !d.isMuted && d.err == nil {
		d.write(d.run.Finish())
	}
}

func (d *decoding) write(events []eventmap.Event, err error) {
	for _, event := range events {
		d.err = cmp.Or(d.err, writeJSONLine(d.out, event))
	}
	d.err = cmp.Or(d.err, atLine(err, d.line))
}
