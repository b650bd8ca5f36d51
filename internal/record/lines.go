package record

import (
	"bytes"
	"errors"
	"io"

	"evidence/eventmap"
)

var errLineTooLong = errors.New("a line is past the limit")

// lineWriter cuts what is written to it into lines, which end in LF, CRLF or CR. A credential
// can be told only in a whole line. After one that is too long, it takes no more.
type lineWriter struct {
	each    func(line []byte, ended bool)
	pending []byte
	afterCR bool
	err     error
}

func (w *lineWriter) Write(data []byte) (int, error) {
	size := len(data)
	for len(data) > 0 && w.err == nil {
		if w.afterCR && data[0] == '\n' {
			data = data[1:]
		}
		end := bytes.IndexAny(data, "\r\n")
		w.afterCR = end >= 0 && data[end] == '\r'
		if end < 0 {
			w.hold(data)
			break
		}

		w.hold(data[:end])
		if w.err == nil {
			w.each(w.pending, true)
		}
		w.pending = w.pending[:0]
		data = data[end+1:]
	}
	return size, w.err
}

func (w *lineWriter) hold(part []byte) {
	w.pending = append(w.pending, part...)
	if len(w.pending) > eventmap.MaxFrame {
		w.pending = nil
		w.err = errLineTooLong
	}
}

// Close gives the last line, if no line end has followed it.
func (w *lineWriter) Close() error {
	if len(w.pending) > 0 {
		w.each(w.pending, false)
		w.pending = nil
	}
	return w.err
}

// Cleaned returns a writer for what a program prints, which takes the credentials out line by line.
func (r *Recorder) Cleaned(out io.Writer) io.WriteCloser {
	cleaner := r.redactor.NewStream()
	return forgiving{&lineWriter{each: func(line []byte, _ bool) {
		_, _ = out.Write(append(cleaner.Clean(line), '\n')) // a log that cannot be written must not stop the traffic
	}}}
}

// forgiving takes every write, so that a fault in the recording never stops what is recorded.
type forgiving struct{ io.WriteCloser }

func (f forgiving) Write(data []byte) (int, error) {
	_, _ = f.WriteCloser.Write(data) // Close reports it
	return len(data), nil
}
