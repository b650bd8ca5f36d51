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
	"evidence/internal/conform"
	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/finding/suggest"
	"evidence/internal/project"
	"evidence/internal/project/workspace"
	"evidence/internal/suite"
)

// TranslateRequest says what to translate, and which way.
type TranslateRequest struct {
	Target   Target
	File     string // empty for Stdin
	Stdin    io.Reader
	Out      io.Writer
	Encode   bool // from canonical to wire
	Request  bool // one request, not a stream of events
	Exchange bool // answer the suite's cases
}

// Translate runs a committed map on a stream or a request. It is a filter: a
// stream may be live or endless, so the output goes to Out as it comes, and there is no result.
func Translate(ctx context.Context, p *project.Project, req TranslateRequest) error {
	codec, err := loadCodec(p, req.Target)
	if err != nil {
		return err
	}
	p.Unlock()

	file, err := openInput(p, req.File, req.Stdin)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()

	// A read from a terminal cannot be interrupted, so on Ctrl-C the goroutine is left behind.
	done := make(chan error, 1)
	go func() {
		out := bufio.NewWriter(req.Out)
		in := doc.Stream(flushingReader{in: file, out: out})
		err := req.translate(codec, in, out)
		done <- cmp.Or(err, out.Flush())
	}()
	select {
	case <-ctx.Done():
		return finding.New(finding.CheckIncomplete, "interrupted")
	case err := <-done:
		return req.explain(err)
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

func (req TranslateRequest) translate(codec *eventmap.Codec, in io.Reader, out io.Writer) error {
	switch {
	case req.Exchange:
		return suite.Serve(codec, in, out)
	case req.Request && req.Encode:
		return translateRequest(codec, suite.EncodeRequest, in, out)
	case req.Request:
		return translateRequest(codec, suite.DecodeRequest, in, out)
	case req.Encode:
		return encodeStream(codec, in, out)
	}
	return decodeStream(codec, in, out)
}

// explain turns the codec's error, which may be nil, into a finding.
func (req TranslateRequest) explain(err error) error {
	if err == nil {
		return nil
	}
	f := conform.Refusal(err)
	f.At.File = cmp.Or(req.File, "-")
	readsFrames := !req.Encode && !req.Request
	if f.Rule == finding.FrameInvalid && !readsFrames {
		f.Rule = finding.TranslationRefused
	}
	if req.Request && !req.Encode {
		f.Hint = "this reads a wire request; to write one from a canonical request, add --encode"
	}
	return f
}

func writeJSONLine(out io.Writer, value any) error {
	_, err := io.WriteString(out, doc.Compact(value)+"\n")
	return err
}

func decodeStream(codec *eventmap.Codec, in io.Reader, out io.Writer) error {
	decoder := codec.NewDecoder(in)
	for {
		event, err := decoder.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if err := writeJSONLine(out, event); err != nil {
			return err
		}
	}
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
			// The encoder is given events, so it does not know their lines.
			if refusal, ok := errors.AsType[*eventmap.Error](err); ok {
				refusal.Line = line.Line
			}
			return err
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
		if _, err := suite.ParseRequest(input); err != nil {
			input = map[string]any{"body": input}
		}
	}
	output, err := suite.Answer(codec, operation, input)
	if err != nil {
		return err
	}
	return writeJSONLine(out, output)
}
