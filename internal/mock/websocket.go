package mock

import (
	"context"
	"net/http"
	"strings"

	"github.com/coder/websocket"

	"evidence/eventmap"
	"evidence/internal/doc"
	"evidence/internal/finding/phrase"
	"evidence/internal/listen"
	"evidence/internal/mock/script"
	"evidence/internal/shape"
)

// localPages are the origins from which a browser may connect. The replies may be from the user's captures.
var localPages = []string{"localhost", "localhost:*", "127.0.0.1", "127.0.0.1:*"}

// maxCloseReason is how much of a text fits in the frame that closes a WebSocket.
const maxCloseReason = 100

// connection is one client on a WebSocket.
type connection struct {
	*Server
	socket *websocket.Conn
}

func (s *Server) serveWebSocket(w http.ResponseWriter, request *http.Request) {
	options := &websocket.AcceptOptions{OriginPatterns: localPages, Subprotocols: listen.Subprotocols(request)}
	socket, err := websocket.Accept(w, request, options)
	if err != nil {
		return // Accept has answered
	}
	defer func() { _ = socket.CloseNow() }()
	socket.SetReadLimit(eventmap.MaxFrame)

	c := &connection{Server: s, socket: socket}
	ctx := s.stopping
	if !c.sendFrames(ctx, &script.Reply{Frames: s.mock.script.Greeting()}) {
		return
	}
	if m := s.mock.surface.Map; m.Request == nil && m.Route == nil && m.Links == nil {
		c.answer(ctx, nil, nil) // there is no request to wait for
		_ = socket.Close(websocket.StatusNormalClosure, "")
		return
	}

	for {
		_, data, err := socket.Read(ctx)
		if err != nil || !c.take(ctx, data) {
			return
		}
	}
}

// take answers one message. It reports false once the connection is over.
func (c *connection) take(ctx context.Context, data []byte) bool {
	m := c.mock
	m.redactor.NewStream().Search(data)
	message, err := eventmap.ParseJSON(data)
	isAnyRequest := m.surface.Map.Request == nil && m.surface.Map.Links == nil
	if err == nil && !isAnyRequest && !m.codec.Starts(message) {
		return c.replay(ctx, message)
	}

	if refusals := c.checkMessage(data); refusals != nil {
		reason := refusalText(refusals)
		reason = strings.ToValidUTF8(reason[:min(len(reason), maxCloseReason)], "")
		_ = c.socket.Close(websocket.StatusPolicyViolation, reason)
		return false
	}
	if err != nil {
		c.noteUnanswered("a message that is not JSON", "the surface's messages are JSON objects")
		return true
	}
	return c.answer(ctx, data, message)
}

// replay answers a message that the map does not describe as a capture's server did.
func (c *connection) replay(ctx context.Context, message any) bool {
	frames := locked(c.mock, func(own *script.Script) []any { return own.Answer(message) })
	if frames == nil {
		c.noteUnanswered(c.mock.describe(message), "no capture has an answer to one before the surface's request")
	}
	return c.sendFrames(ctx, &script.Reply{Frames: frames})
}

// describe names a message by what it has where the surface's request has its constants.
func (m *Mock) describe(message any) string {
	var parts []string
	if request := m.surface.Map.Request; request != nil {
		for _, constant := range request.Set {
			parts = append(parts, constant.Path.String()+" "+shape.Excerpt(shape.ValueAt(message, constant.Path)))
		}
	}
	if parts == nil {
		return "a message that is not the surface's request"
	}
	return "a message with " + phrase.List(parts, len(parts))
}

func (c *connection) answer(ctx context.Context, data []byte, request any) bool {
	reply, err := c.replyTo(c.mock.script.Stream, data)
	if err != nil || reply.Status != http.StatusOK {
		_ = c.socket.Close(websocket.StatusInternalError, "the mock fails")
		return false
	}
	if !c.sendFrames(ctx, c.mock.script.Addressed(reply, request)) {
		return false
	}
	if reply.Delivery == script.CutOff {
		_ = c.socket.Close(websocket.StatusNormalClosure, "")
	}
	return !reply.Delivery.EndsEarly()
}

// sendFrames sends each frame as a message. It reports false if the client has left.
func (c *connection) sendFrames(ctx context.Context, reply *script.Reply) bool {
	for i, frame := range reply.Frames {
		pieces := [][]byte{[]byte(doc.Compact(frame))}
		switch {
		case reply.Delivery == script.InOddPieces:
			pieces = script.OddPieces(pieces[0])
		case reply.Delivery == script.CutInAFrame && i == len(reply.Frames)-1:
			return true
		}
		if !c.pause(ctx, script.FrameByFrame) || c.sendMessage(ctx, pieces) != nil {
			return false
		}
	}
	return true
}

// sendMessage sends one message, with a fragment for each piece.
func (c *connection) sendMessage(ctx context.Context, pieces [][]byte) error {
	ctx, cancel := context.WithTimeout(ctx, stallLimit)
	defer cancel()
	if len(pieces) == 1 {
		return c.socket.Write(ctx, websocket.MessageText, pieces[0])
	}
	w, err := c.socket.Writer(ctx, websocket.MessageText)
	if err != nil {
		return err
	}
	for _, piece := range pieces {
		if _, err := w.Write(piece); err != nil {
			return err
		}
	}
	return w.Close()
}
