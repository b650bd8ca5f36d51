package script

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"evidence/eventmap"
	"evidence/internal/doc"
	"evidence/internal/shape"
)

// Delivery is a way to send a reply's frames.
type Delivery int

// The deliveries. The last three end before the reply does.
const (
	FrameByFrame Delivery = iota
	AtOnce                // all frames in one write
	InOddPieces           // cut within lines and within characters
	WithComments
	WithCRLF

	CutOff      // the body ends in good order, with no terminal frame
	CutInAFrame // it ends in the middle of a frame
	Dropped     // the connection breaks
)

// IsAboutChunks reports whether a client that fails on a case depends on how the network happens to cut a stream.
func (c *Case) IsAboutChunks() bool {
	return c.ready != nil && (c.ready.Delivery == AtOnce || c.ready.Delivery == InOddPieces)
}

// EndsEarly reports whether the reply is not whole.
func (d Delivery) EndsEarly() bool { return d >= CutOff }

// longText is past the 64 KiB at which several line readers give up.
var longText = strings.Repeat(" and so on", 10_000)

func (p *Play) addDeliveries() {
	stream := p.script.surface.Map.Stream
	hasFrames := !p.script.IsConnection() && !p.isDocument()
	isLines := hasFrames && stream != eventmap.EventStream

	p.addDelivery(InOddPieces, "sent:odd-chunks", "a reply that arrives cut at odd places", " é🌅")
	if hasFrames {
		p.addDelivery(AtOnce, "sent:one-chunk", "a reply whose frames all arrive at once", "")
	}
	if isLines {
		p.addDelivery(WithCRLF, "sent:crlf", "lines that end in CRLF", "")
	}
	if isLines && stream == eventmap.SSE {
		p.addDelivery(WithComments, "sent:comments", "comments between the events", "")
	}
	if p.script.text != nil {
		p.addDelivery(FrameByFrame, "sent:long-frame", "a frame of 100 kB", longText)
	}
}

// addDelivery adds the plain reply, sent in some way, and with more text after its first piece.
func (p *Play) addDelivery(how Delivery, name, says, moreText string) {
	reply, err := p.plainReply()
	if err != nil {
		return // it would have failed as the plain reply
	}
	reply.Delivery = how
	if len(reply.Text) > 0 && moreText != "" {
		reply.lengthen(moreText)
	}
	p.add(&Case{Name: name, Class: Legal, Says: says, Upstream: p.streamAt(), ready: reply})
}

// streamAt is where upstream says that the route replies as it does.
func (p *Play) streamAt() shape.Place {
	if route := p.script.surface.FrameRoute; route != nil {
		return route.At
	}
	return p.root.At()
}

// lengthen adds to the first piece of text, also wherever a frame repeats the text so far.
func (r *Reply) lengthen(more string) {
	first := r.Text[0]
	whole := strings.Join(r.Text, "")
	lengthened := func(text string) string {
		if rest, isStart := strings.CutPrefix(text, first); isStart && strings.HasPrefix(whole, text) {
			return first + more + rest
		}
		return text
	}
	r.Frames = withTexts(r.Frames, lengthened).([]any)
	r.Text = slices.Clone(r.Text)
	for i, piece := range r.Text {
		r.Text[i] = lengthened(piece)
	}
}

// addCuts ends the reply early. Where no frame is known to end a run, only a broken connection shows that.
func (p *Play) addCuts() {
	s := p.script
	add := func(how Delivery, frames int, name, says string) {
		reply, err := p.plainReply()
		if err != nil {
			return
		}
		reply.Frames = reply.Frames[:frames]
		reply.Delivery = how
		p.add(&Case{Name: "cut:" + name, Class: Failure, Says: says, Upstream: p.streamAt(), ready: reply})
	}

	isDocument := p.isDocument()
	if !isDocument && s.codec.BindsTerminal() {
		add(CutOff, p.end, "before-the-end", "a stream that stops before the frame that ends its run")
	}
	if !s.IsConnection() && (isDocument || s.codec.BindsTerminal()) {
		add(CutInAFrame, p.end+1, "in-a-frame", "a reply that stops in the middle of its last frame")
	}
	beforeTheBreak := 1
	if !isDocument {
		beforeTheBreak = p.firstPieces()
	}
	add(Dropped, beforeTheBreak, "connection", "a connection that breaks during the reply")
}

// ContentType is the media type of a reply over HTTP.
func (r *Reply) ContentType() string {
	switch {
	case r.Page != "":
		return "text/html"
	case r.IsDocument || r.surface.Stream == eventmap.JSON:
		return "application/json"
	case r.surface.Stream == eventmap.SSE:
		return "text/event-stream"
	case r.surface.Stream == eventmap.EventStream:
		return eventmap.EventStreamType
	}
	return "application/x-ndjson"
}

// Chunks is the body of a reply over HTTP, in the writes that it is to be sent with.
func (r *Reply) Chunks() ([][]byte, error) {
	chunks, err := r.spelled()
	if err != nil {
		return nil, err
	}
	last := len(chunks) - 1
	switch r.Delivery {
	case AtOnce:
		return [][]byte{bytes.Join(chunks, nil)}, nil
	case InOddPieces:
		return OddPieces(bytes.Join(chunks, nil)), nil
	case WithCRLF:
		for i, chunk := range chunks {
			chunks[i] = bytes.ReplaceAll(chunk, []byte("\n"), []byte("\r\n"))
		}
	case WithComments:
		for i, chunk := range chunks {
			chunks[i] = append([]byte(": keep-alive\n\n"), chunk...)
		}
	case CutInAFrame, Dropped:
		if r.Delivery == CutInAFrame || r.IsDocument {
			chunks[last] = chunks[last][:len(chunks[last])/2]
		}
	}
	return chunks, nil
}

func (r *Reply) spelled() (chunks [][]byte, err error) {
	switch {
	case r.Page != "":
		return [][]byte{[]byte(r.Page)}, nil
	case r.IsDocument:
		return [][]byte{[]byte(doc.Compact(r.Frames[0]) + "\n")}, nil
	}
	for _, frame := range r.Frames {
		text, err := r.surface.Spell(frame)
		if err != nil {
			return nil, err
		}
		chunks = append(chunks, []byte(text))
	}
	if trailer := r.surface.Trailer(); trailer != "" && !r.Delivery.EndsEarly() {
		chunks = append(chunks, []byte(trailer))
	}
	return chunks, nil
}

// maxCutsOfASort bounds the time that odd pieces take, since a pause follows each.
const maxCutsOfASort = 8

// OddPieces cuts a text inside its first characters of several bytes, on both sides of its first line ends, and just
// after its start.
func OddPieces(text []byte) (pieces [][]byte) {
	const earlyCut = 3 // within the word data, or the first key
	var start, inCharacters, atLineEnds int
	for i := 1; i < len(text); i++ {
		isInCharacter := !utf8.RuneStart(text[i]) && inCharacters < maxCutsOfASort
		isAtLineEnd := (text[i] == '\n' || text[i-1] == '\n') && atLineEnds < maxCutsOfASort
		switch {
		case isInCharacter:
			inCharacters++
		case isAtLineEnd:
			atLineEnds++
		case i != earlyCut && i != len(text)-earlyCut:
			continue
		}
		pieces = append(pieces, text[start:i])
		start = i
	}
	return append(pieces, text[start:])
}
