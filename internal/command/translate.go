package command

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"

	"evidence/eventmap"
	"evidence/internal/capture"
	"evidence/internal/conform"
	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/finding/suggest"
	"evidence/internal/project"
	"evidence/internal/project/workspace"
	"evidence/internal/report"
	"evidence/internal/suite"
)

// TranslateRequest says what to translate, and which way.
type TranslateRequest struct {
	Target   Target
	File     string // empty for Stdin
	Stdin    io.Reader
	Out      io.Writer
	Encode   bool   // from canonical to wire
	Request  bool   // one request, not a stream of events
	Exchange bool   // answer the suite's cases
	For      string // the file of the request whose run is to be decoded
}

// Translate runs a committed map on a capture or a request. It is a filter: a stream may be
// live or endless, so the output goes to Out as it comes. The result is nil unless there are findings.
func Translate(ctx context.Context, p *project.Project, req TranslateRequest) (report.Result, error) {
	codec, err := loadCodec(p, req.Target)
	if err != nil {
		return nil, err
	}
	p.Unlock()
	only, err := readWireRequest(p, req.For)
	if err != nil {
		return nil, err
	}

	file, err := openInput(p, req.File, req.Stdin)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()

	// A read from a terminal cannot be interrupted, so on Ctrl-C the goroutine is left behind.
	done := make(chan finding.List, 1)
	go func() {
		out := bufio.NewWriter(req.Out)
		warnings, err := req.translate(codec, only, flushingReader{in: file, out: out}, out)
		done <- req.explain(codec, warnings, cmp.Or(err, out.Flush()))
	}()
	select {
	case <-ctx.Done():
		return nil, finding.New(finding.CheckIncomplete, "interrupted")
	case findings := <-done:
		if len(findings) == 0 {
			return nil, nil
		}
		return &report.Outcome{Findings: findings}, nil
	}
}

// loadCodec loads a surface from its committed map, with no need of the pins.
func loadCodec(p *project.Project, target Target) (*eventmap.Codec, error) {
	name := target.Adapter
	at := finding.Place{File: workspace.MapFile(name)}
	data, err := p.CommittedMap(name)
	isAbsent := errors.Is(err, fs.ErrNotExist)
	switch {
	case isAbsent && p.HasAdapter(name):
		return nil, finding.New(finding.MapMissing, "the adapter %s has no map", name).
			In(at).Fix("run `evidence generate %s`", name)
	case isAbsent:
		return nil, invalid("there is no adapter %q", name).Fix("%s", suggest.Hint(name, p.AdapterNames()))
	case err != nil:
		return nil, err
	}

	m, err := eventmap.Load(bytes.NewReader(data))
	if err != nil {
		return nil, invalid("%v", err).In(at).Fix("run `evidence generate %s`", name)
	}
	surface, err := target.pick(slices.Sorted(maps.Keys(m.Surfaces)))
	if err != nil {
		return nil, err
	}
	if m.Format == eventmap.Format {
		m.Canonical.Limits = p.Contract.Limits(nil) // the first format has no room for them
	}
	return m.Codec(surface)
}

// flushingReader writes out what is ready before it waits for more input, so that a live stream is not held back.
type flushingReader struct {
	in  io.Reader
	out *bufio.Writer
}

func (r flushingReader) Read(buffer []byte) (int, error) {
	if err := r.out.Flush(); err != nil {
		return 0, err
	}
	return r.in.Read(buffer)
}

// translate does what the flags ask. Only a decoding has warnings.
func (req TranslateRequest) translate(
	codec *eventmap.Codec, only *eventmap.Request, in io.Reader, out io.Writer,
) (warnings finding.List, err error) {
	switch {
	case req.Exchange:
		return nil, suite.Serve(codec, doc.Stream(in), out)
	case req.Request && req.Encode:
		return nil, translateRequest(codec, suite.EncodeRequest, doc.Stream(in), out)
	case req.Request:
		return nil, translateRequest(codec, suite.DecodeRequest, doc.Stream(in), out)
	case req.Encode:
		return nil, encodeStream(codec, doc.Stream(in), out)
	}
	t := newTranslation(codec, only, out)
	err = t.decode(in)
	return t.unread.Findings(), err
}

// explain joins the warnings and the codec's error, which may be nil, as findings on the file.
func (req TranslateRequest) explain(codec *eventmap.Codec, warnings finding.List, err error) finding.List {
	findings := warnings
	if err != nil {
		findings = append(findings, req.refusal(codec, err))
	}
	for i := range findings {
		findings[i].At.File = cmp.Or(req.File, "-")
	}
	return findings
}

func (req TranslateRequest) refusal(codec *eventmap.Codec, err error) finding.Finding {
	f := conform.Refusal(err)
	readsFrames := !req.Encode && !req.Request
	if f.Rule == finding.FrameInvalid && !readsFrames {
		f.Rule = finding.TranslationRefused
	}

	code := eventmap.CodeOf(err)
	mayBeMixed := code == eventmap.ForeignRunID || code == eventmap.EventAfterTerminal
	readsEveryRun := readsFrames && req.For == ""
	switch {
	case req.Request && !req.Encode:
		f.Hint = "this reads a wire request; to write one from a canonical request, add --encode"
	case readsEveryRun && codec.Shared() && mayBeMixed:
		f.Hint = "other traffic shares this connection; name your request with --for"
	}
	return f
}

func writeJSONLine(out io.Writer, value any) error {
	_, err := io.WriteString(out, doc.Compact(value)+"\n")
	return err
}

func encodeStream(codec *eventmap.Codec, in io.Reader, out io.Writer) error {
	encoder := codec.NewEncoder(out)
	lines := eventmap.NewFrameReader(eventmap.JSONL, in)
	for {
		line, err := lines.Next()
		if errors.Is(err, io.EOF) {
			return encoder.Close()
		}
		if err != nil {
			return err
		}
		if err := encodeEvent(encoder, line.Data); err != nil {
			return atLine(err, line.Line)
		}
	}
}

func encodeEvent(encoder *eventmap.Encoder, data []byte) error {
	value, err := eventmap.ParseJSON(data)
	if err != nil {
		return err
	}
	event, err := eventmap.ParseEvent(value)
	if err != nil {
		return err
	}
	return encoder.Encode(event)
}

// translateRequest runs one of the suite's two operations on a request.
func translateRequest(codec *eventmap.Codec, operation string, in io.Reader, out io.Writer) error {
	data, err := io.ReadAll(io.LimitReader(in, eventmap.MaxFrame+1))
	if err != nil {
		return err
	}
	if len(data) > eventmap.MaxFrame {
		return fmt.Errorf("it is past the limit of %d MiB", eventmap.MaxFrame>>20)
	}
	document, fault := doc.Parse(".json", data)
	if fault != nil {
		return fault
	}

	input := document.Value()
	if operation == suite.DecodeRequest {
		// What is not {method, path, body} is taken as the body alone.
		if _, err := capture.ParseRequest(input); err != nil {
			input = map[string]any{"body": input}
		}
	}
	output, err := suite.Answer(codec, operation, input)
	if err != nil {
		return err
	}
	return writeJSONLine(out, output)
}
