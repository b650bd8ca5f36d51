package suite

import (
	"errors"
	"io"

	"evidence/eventmap"
	"evidence/internal/doc"
)

// ParseRequest reads a wire request in its JSON form: method, path, headers, query and body.
func ParseRequest(v any) (*eventmap.Request, error) {
	wrong := &eventmap.Error{Code: eventmap.InvalidRequest, Message: "a wire request is an object with a body, and perhaps method, path, headers and query"}
	object, _ := v.(map[string]any)
	r := &eventmap.Request{Body: object["body"], Headers: map[string]string{}, Query: map[string]string{}}
	ok := r.Body != nil
	for key, value := range object {
		text, isText := value.(string)
		pairs, isObject := value.(map[string]any)
		switch into := map[string]map[string]string{"headers": r.Headers, "query": r.Query}[key]; {
		case key == "method" && isText:
			r.Method = text
		case key == "path" && isText:
			r.Path = text
		case into != nil && isObject:
			for name, item := range pairs {
				into[name], isText = item.(string)
				ok = ok && isText
			}
		default:
			ok = ok && key == "body"
		}
	}
	if !ok {
		return nil, wrong
	}
	return r, nil
}

// Answer does one operation with a codec, as an adapter under test must.
func Answer(codec *eventmap.Codec, op string, input any) (any, error) {
	switch op {
	case EncodeRequest:
		return codec.EncodeRequest(input)
	case DecodeRequest:
		r, err := ParseRequest(input)
		if err != nil {
			return nil, err
		}
		return codec.DecodeRequest(r)
	case EncodeEvents:
		return codec.EncodeEvents(input)
	case DecodeEvents:
		return codec.DecodeFrames(input)
	case CheckCancel:
		object, _ := input.(map[string]any)
		id, _ := object["run_id"].(string)
		return true, codec.CheckCancel(id, object["reply"])
	}
	return nil, &eventmap.Error{Code: eventmap.InvalidRequest, Message: "there is no operation " + op}
}

// Serve answers the exchange with a codec until its input ends.
func Serve(codec *eventmap.Codec, in io.Reader, out io.Writer) error {
	for lines := eventmap.NewFrameReader(eventmap.JSONL, in); ; {
		line, err := lines.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		v, err := eventmap.ParseJSON(line.Data)
		if err != nil {
			return err
		}
		question, _ := v.(map[string]any)
		op, _ := question["op"].(string)
		reply := map[string]any{"id": question["id"]}
		if output, err := Answer(codec, op, question["input"]); err != nil {
			reply["error"], reply["message"] = eventmap.CodeOf(err), err.Error()
		} else {
			reply["output"] = output
		}
		if _, err := io.WriteString(out, doc.Compact(reply)+"\n"); err != nil {
			return err
		}
	}
}

// judge says what is wrong with a reply to a case, or "".
func (c Case) judge(reply map[string]any) string {
	code, _ := reply["error"].(string)
	switch output := reply["output"]; {
	case reply["error"] != nil && eventmap.Code(code) != c.Error || reply["error"] != nil && c.Error == "":
		want := "an output"
		if c.Error != "" {
			want = string(c.Error)
		}
		if message, _ := reply["message"].(string); message != "" {
			want += " (it said: " + message + ")"
		}
		return "got the error " + doc.Spell(reply["error"]) + ", want " + want
	case reply["error"] != nil:
		return ""
	case c.Error != "":
		return "got " + doc.Compact(output) + ", want the error " + string(c.Error)
	default:
		return c.check(output)
	}
}
