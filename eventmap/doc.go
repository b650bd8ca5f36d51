// Package eventmap runs the maps that `evidence generate` writes. A map says how
// one upstream protocol spells requests and events. With it, a program deals only
// in canonical requests and events, which are the same for every protocol.
//
// This is a client, with the handling of errors left out:
//
//	m, err := eventmap.Load(file)
//	codec, err := m.Codec("chat")
//
//	request, err := codec.EncodeRequest(map[string]any{"model_ref": "small", "input": "Hello"})
//	// Send request.Body as JSON, with request.Method, to request.Path.
//
//	decoder := codec.DecodeResponse(response)
//	for {
//		event, err := decoder.Next()
//		if err == io.EOF {
//			break
//		}
//		if event.Type == "output_delta" {
//			fmt.Print(event.Payload["text"])
//		}
//	}
//
// A server does the reverse, with [Codec.DecodeRequest], [Codec.NewEncoder] and [Codec.WriteError].
// Where frames arrive one by one, as on a WebSocket, use [Codec.NewRun] in place
// of a decoder, or [Codec.Follow] if other traffic shares the connection. The
// package opens no connection, and uses only the standard library.
//
// # Terms
//
// A surface is one way to send a request and get a stream back, such as one HTTP
// route. The stream is made of frames, each a JSON object in upstream's own form,
// which is called the wire form. A binding says which frames stand for a canonical
// event, and where in them its payload is. Such a frame is said to fire the
// binding. A run is all the events that answer one request. It ends with a
// terminal event. The map's [Contract] says which those are: in the built-in one,
// completed, cancelled and failed.
//
// # Values and errors
//
// JSON values are as encoding/json decodes them with UseNumber. A number is
// therefore a [encoding/json.Number], and a large integer keeps its digits.
//
// Whatever is wrong with an input is an [*Error], and [CodeOf] tells the kinds
// apart. An error from the caller's own reader or writer is returned as it is.
//
// # Shared with the generator
//
// The generator must compare values exactly as this package does, so some helpers
// are exported for it: [TypeOf], [Equal], [Contains], [CompareNumbers], [Carries],
// [FieldPath], [Parameter] and [Template]. So are [Map.SetContract], [Contract.InFirstFormat]
// and [Surface.NeedsLatestFormat], with which it chooses a format. A program that only runs maps does not need them.
package eventmap

// How the files fit together:
//
//	map.go, load.go                  the format of a map, and the checks that make a Codec of it
//	format.go                        the versions of that format
//	request_*.go, cancel.go          requests, in both directions
//	route.go                         the parameters in a route's path
//	frames.go, fire.go, run.go       bytes to frames, one frame to events, and the rules that span frames
//	envelope.go                      frames that hold the name of their server-sent event
//	eventstream.go                   frames that come as binary messages
//	follow.go                        one run among others on a connection
//	history.go, merge.go             events that depend on earlier ones, and events that come in parts
//	decode.go, response.go           all those joined into a Decoder, and the HTTP errors that it may meet
//	encode*.go, readback.go          events to frames, each checked by decoding it again
//	response_write.go                an event as an HTTP error
//	span.go, order*.go               frames that open and close, and the check of their order
//	spanwriter.go, spanvalues.go     the writing of those frames
//	nested.go, limits.go             what a contract of one's own may ask of payloads and requests
//	message.go, conversion.go        the fields of a request or an event, in both directions
//	path*.go, parsepath.go           places inside a JSON value
//	credential.go                    the paths that no map may bind
//	element.go                       paths that run through every element of an array
//	event.go, value.go, json.go      canonical events and JSON values
//	number.go                        the exact value of a number
//	errors.go                        the one type of error
//	older.go                         what the library of Go 1.22 lacks
