package suite

import (
	"encoding/json"
	"errors"
	"io"
	"strconv"

	"evidence/eventmap"
	"evidence/internal/capture"
	"evidence/internal/doc"
)

// The operations of the exchange.
const (
	EncodeRequest = "encode_request"
	DecodeRequest = "decode_request"
	EncodeEvents  = "encode_events"
	DecodeEvents  = "decode_events"
	DecodeRun     = "decode_run"
	DecodeError   = "decode_error"
	EncodeError   = "encode_error"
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
		request, err := capture.ParseRequest(input)
		if err != nil {
			return nil, err
		}
		return codec.DecodeRequest(request)
	case EncodeEvents:
		return codec.EncodeEvents(input)
	case DecodeEvents:
		return codec.DecodeFrames(input)
	case DecodeRun:
		return decodeRun(codec, members(input))
	case DecodeError:
		return decodeError(codec, members(input))
	case EncodeError:
		return encodeError(codec, input)
	case CheckCancel:
		object, _ := input.(map[string]any)
		id, _ := object["run_id"].(string)
		return true, codec.CheckCancel(id, object["reply"])
	default:
		return nil, invalidQuestion("there is no operation " + op)
	}
}

func invalidQuestion(why string) error {
	return &eventmap.Error{Code: eventmap.InvalidRequest, Message: why}
}

func decodeRun(codec *eventmap.Codec, input map[string]any) ([]eventmap.Event, error) {
	request, err := capture.ParseRequest(input["request"])
	if err != nil {
		return nil, err
	}
	run, err := codec.Follow(request)
	if err != nil {
		return nil, err
	}
	return run.DecodeFrames(input["frames"])
}

func decodeError(codec *eventmap.Codec, input map[string]any) ([]eventmap.Event, error) {
	number, _ := input["status"].(json.Number)
	status, err := strconv.Atoi(number.String())
	body, isText := input["body"].(string)
	if err != nil || !isText {
		return nil, invalidQuestion("an HTTP error is a status, and a body as text")
	}
	event, err := codec.DecodeError(status, []byte(body))
	return []eventmap.Event{event}, err
}

func encodeError(codec *eventmap.Codec, input any) (any, error) {
	event, err := eventmap.ParseEvent(input)
	if err != nil {
		return nil, err
	}
	body, err := codec.EncodeError(event)
	if err != nil {
		return nil, err
	}
	return eventmap.ParseJSON(body)
}
