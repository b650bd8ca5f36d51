package eventmap

import (
	"errors"
	"fmt"
)

// Code says what kind of fault an [Error] is.
type Code string

// The codes.
const (
	InvalidMap         Code = "INVALID_MAP"          // the map cannot be loaded
	InvalidRequest     Code = "INVALID_REQUEST"      // a request, an event or a frame is nil or of the wrong shape
	CapabilityMismatch Code = "CAPABILITY_MISMATCH"  // the input is sound, but the surface cannot carry it exactly
	SequenceGap        Code = "SEQUENCE_GAP"         // a sequence number is not one more than the last
	ForeignRunID       Code = "FOREIGN_RUN_ID"       // a frame, an event or a reply belongs to another run
	EventAfterTerminal Code = "EVENT_AFTER_TERMINAL" // the run goes on after its terminal event
	StreamTruncated    Code = "STREAM_TRUNCATED"     // the stream ends inside a frame, or with no terminal event
	HTTPStatus         Code = "HTTP_STATUS"          // the reply is an error, and the contract has no event for one
)

// Error is a fault in an input.
type Error struct {
	Code    Code
	Message string
	Line    int // where the frame starts, if it came from a stream
}

func (e *Error) Error() string {
	if e.Line > 0 {
		return fmt.Sprintf("%s: line %d: %s", e.Code, e.Line, e.Message)
	}
	return string(e.Code) + ": " + e.Message
}

// CodeOf returns the code of the [*Error] that err is or wraps, or "" if there is none.
func CodeOf(err error) Code {
	if e := asError(err); e != nil {
		return e.Code
	}
	return ""
}

func fail(code Code, format string, args ...any) error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// atLine gives an [*Error] a line, unless it has one. Any other error, and nil, passes through.
func atLine(err error, line int) error {
	if e := asError(err); e != nil && e.Line == 0 {
		e.Line = line
	}
	return err
}

// withPrefix puts the name of what went wrong in front of an [*Error]'s message.
func withPrefix(name string, err error) error {
	if e := asError(err); e != nil {
		e.Message = name + ": " + e.Message
	}
	return err
}

// asError is the [*Error] that err is or wraps, or nil.
func asError(err error) *Error {
	var e *Error
	errors.As(err, &e)
	return e
}
