package subprocess

import (
	"regexp"
	"strings"
	"sync"
)

// Output keeps what a program writes, up to a limit. It may be read while the program runs.
type Output struct {
	Limit    int    // in bytes
	Overflow func() // called, if set, on each write past the limit

	mu       sync.Mutex
	data     []byte
	exceeded bool
}

// Write keeps as much as there is room for. It never fails, so that the program does
// not see a broken pipe. To stop the program at the limit, set Overflow.
func (o *Output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()

	kept := min(len(p), o.Limit-len(o.data))
	o.data = append(o.data, p[:kept]...)
	if kept < len(p) {
		o.exceeded = true
	}

	if o.exceeded && o.Overflow != nil {
		o.Overflow()
	}
	return len(p), nil
}

// Bytes returns what was kept.
func (o *Output) Bytes() []byte {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.data
}

// Exceeded reports whether anything was dropped.
func (o *Output) Exceeded() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.exceeded
}

// maxLineBytes is how much of a line a message shows.
const maxLineBytes = 300

// LastLine returns the last line of a program's output that is not blank, cut to fit in
// a message. That is where most programs say why they failed.
func LastLine(output []byte) string {
	text := strings.TrimSpace(string(output))
	line := text[strings.LastIndexByte(text, '\n')+1:]
	line = line[:min(len(line), maxLineBytes)]
	return strings.ToValidUTF8(line, "") // the cut may have split a character
}

// errorLine is how Node, Python and Go start the line that says what was thrown.
var errorLine = regexp.MustCompile(`(?m)^(panic|[\w.]*(Error|Exception))( \[.*?\])?(:.*|$)`)

// Cause picks the line of a crash's output that says most. The last one may be only a stack frame, or Node's version.
func Cause(stderr []byte) string {
	if lines := errorLine.FindAll(stderr, -1); lines != nil {
		return LastLine(lines[len(lines)-1])
	}
	return LastLine(stderr)
}
