package suite

import (
	"errors"
	"io"

	"evidence/eventmap"
	"evidence/internal/doc"
)

// The operations of the exchange.
const (
	EncodeRequest = "encode_request"
	DecodeRequest = "decode_request"
	EncodeEvents  = "encode_events"
	DecodeEvents  = "decode_events"
	CheckCancel   = "check_cancel"
)

// Serve answers the exchange with a codec until its input ends. Each line that
// it reads is a question, and it writes one line in reply:
//
//	{"id": 0, "op": "decode_events", "input": []}
//	{"id": 0, "error": "STREAM_TRUNCATED", "message": "…"}
func Serve(codec *eventmap.Codec, in io.Reader, out io.Writer) error {
	lines := eventmap.NewFrameReader(eventmap.JSONL, in)
	for {
		line, err := lines.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}

		parsed, err := eventmap.ParseJSON(line.Data)
		if err != nil {
			return err
		}
		question, _ := parsed.(map[string]any)
		if _, err := io.WriteString(out, doc.Compact(replyTo(codec, question))+"\n"); err != nil {
			return err
		}
	}
}

func replyTo(codec *eventmap.Codec, question map[string]any) map[string]any {
	op, _ := question["op"].(string)
	output, err := Answer(codec, op, question["input"])
	if err != nil {
		return map[string]any{"id": question["id"], "error": eventmap.CodeOf(err), "message": err.Error()}
	}
	return map[string]any{"id": question["id"], "output": output}
}

// Answer does one operation with a codec, as an adapter under test must.
func Answer(codec *eventmap.Codec, op string, input any) (any, error) {
	switch op {
	case EncodeRequest:
		return codec.EncodeRequest(input)
	case DecodeRequest:
		request, err := ParseRequest(input)
		if err != nil {
			return nil, err
		}
		return codec.DecodeRequest(request)
	case EncodeEvents:
		return codec.EncodeEvents(input)
	case DecodeEvents:
		return codec.DecodeFrames(input)
	case CheckCancel:
		object, _ := input.(map[string]any)
		id, _ := object["run_id"].(string)
		return true, codec.CheckCancel(id, object["reply"])
	default:
		return nil, &eventmap.Error{Code: eventmap.InvalidRequest, Message: "there is no operation " + op}
	}
}

// ParseRequest reads a wire request in its JSON form: method, path, headers, query and body.
func ParseRequest(v any) (*eventmap.Request, error) {
	malformed := &eventmap.Error{
		Code:    eventmap.InvalidRequest,
		Message: "a wire request is an object with a body, and perhaps method, path, headers and query",
	}
	object, _ := v.(map[string]any)
	if object["body"] == nil {
		return nil, malformed
	}

	request := &eventmap.Request{Headers: map[string]string{}, Query: map[string]string{}}
	for key, value := range object {
		var ok bool
		switch key {
		case "body":
			request.Body = value
			ok = true
		case "method":
			request.Method, ok = value.(string)
		case "path":
			request.Path, ok = value.(string)
		case "headers":
			request.Headers, ok = textsOf(value)
		case "query":
			request.Query, ok = textsOf(value)
		}
		if !ok {
			return nil, malformed
		}
	}
	return request, nil
}

// textsOf reads a JSON object whose values are all strings.
func textsOf(value any) (map[string]string, bool) {
	object, ok := value.(map[string]any)
	if !ok {
		return nil, false
	}

	texts := map[string]string{}
	for name, item := range object {
		text, ok := item.(string)
		if !ok {
			return nil, false
		}
		texts[name] = text
	}
	return texts, true
}
