package eventmap

import (
	"errors"
	"fmt"
)

// Code says what kind of fault an [Error] is.
type Code string

// The codes.
const (
	InvalidMap         Code = "INVALID_MAP"
	InvalidRequest     Code = "INVALID_REQUEST"     // a request, an event or a frame is nil or of the wrong shape
	CapabilityMismatch Code = "CAPABILITY_MISMATCH" // it is sound, and the surface cannot carry it exactly
	SequenceGap        Code = "SEQUENCE_GAP"
	ForeignRunID       Code = "FOREIGN_RUN_ID"
	EventAfterTerminal Code = "EVENT_AFTER_TERMINAL"
	StreamTruncated    Code = "STREAM_TRUNCATED"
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

// CodeOf is the code of an error, or "" if it is not an [*Error].
func CodeOf(err error) Code {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Code
	}
	return ""
}

func fail(code Code, format string, args ...any) error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

func atLine(err error, line int) error {
	if e, ok := errors.AsType[*Error](err); ok && e.Line == 0 {
		e.Line = line
	}
	return err
}
