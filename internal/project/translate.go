package project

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
	"strings"

	"evidence/eventmap"
	"evidence/internal/conform"
	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/finding/suggest"
	"evidence/internal/project/workspace"
	"evidence/internal/suite"
)

// TranslateRequest says what to translate, and which way.
type TranslateRequest struct {
	Target, File              string
	In                        io.Reader
	Out                       io.Writer
	Encode, Request, Exchange bool
}

// codec loads a surface from its committed map, with no need of the pins.
func (p *Project) codec(target string) (*eventmap.Codec, error) {
	name, _, _ := strings.Cut(target, "/")
	at := finding.Place{File: workspace.MapFile(name)}
	data, err := p.committedMap(name)
	if _, defined := p.adapters[name]; errors.Is(err, fs.ErrNotExist) && defined {
		return nil, finding.New(finding.MapMissing, "the adapter %s has no map", name).In(at).Fix("run `evidence generate %s`", name)
	} else if errors.Is(err, fs.ErrNotExist) {
		return nil, usage("there is no adapter %q", name).Fix("%s", suggest.Hint(name, p.AdapterNames()))
	} else if err != nil {
		return nil, err
	}
	m, err := eventmap.Load(bytes.NewReader(data))
	if err != nil {
		return nil, usage("%v", err).In(at).Fix("run `evidence generate %s`", name)
	}
	surface, err := surfaceOf(target, slices.Sorted(maps.Keys(m.Surfaces)))
	if err != nil {
		return nil, err
	}
	return m.Codec(surface)
}

// flushing writes out what is ready before it waits for more input, so that a live stream is not held back.
type flushing struct {
	io.Reader
	out *bufio.Writer
}

func (f flushing) Read(p []byte) (int, error) {
	if err := f.out.Flush(); err != nil {
		return 0, err
	}
	return f.Reader.Read(p)
}

// Translate runs a committed map on a stream or a request.
func (p *Project) Translate(ctx context.Context, req TranslateRequest) error {
	codec, err := p.codec(req.Target)
	if err != nil {
		return err
	}
	file, err := p.input(req.File, req.In)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	out := bufio.NewWriter(req.Out)
	translate := decodeStream
	switch {
	case req.Exchange:
		translate = suite.Serve
	case req.Request:
		translate = func(c *eventmap.Codec, in io.Reader, out io.Writer) error {
			return translateRequest(c, in, out, req.Encode)
		}
	case req.Encode:
		translate = encodeStream
	}
	// A read from a terminal cannot be interrupted, so it is left behind on Ctrl-C.
	done := make(chan error, 1)
	go func() { done <- cmp.Or(translate(codec, doc.Stream(flushing{file, out}), out), out.Flush()) }()
	select {
	case <-ctx.Done():
		return finding.New(finding.CheckIncomplete, "interrupted")
	case err = <-done:
	}
	if err == nil {
		return nil
	}
	f := conform.Refusal(err)
	if f.At.File = cmp.Or(req.File, "-"); f.Rule == finding.FrameInvalid && (req.Encode || req.Request) {
		f.Rule = finding.TranslationRefused
	}
	if req.Request && !req.Encode {
		f.Hint = "this reads a wire request; to write one from a canonical request, add --encode"
	}
	return f
}

func decodeStream(codec *eventmap.Codec, in io.Reader, out io.Writer) error {
	for decoder := codec.NewDecoder(in); ; {
		event, err := decoder.Next()
		if err == nil {
			_, err = io.WriteString(out, doc.Compact(event)+"\n")
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

func encodeStream(codec *eventmap.Codec, in io.Reader, out io.Writer) error {
	encoder := codec.NewEncoder(out)
	for lines := eventmap.NewFrameReader(eventmap.JSONL, in); ; {
		line, err := lines.Next()
		if errors.Is(err, io.EOF) {
			return encoder.Close()
		} else if err != nil {
			return err
		}
		var event eventmap.Event
		v, err := eventmap.ParseJSON(line.Data)
		if err == nil {
			event, err = eventmap.ParseEvent(v)
		}
		if err == nil {
			err = encoder.Encode(event)
		}
		if e, typed := errors.AsType[*eventmap.Error](err); typed {
			e.Line = line.Line
		}
		if err != nil {
			return err
		}
	}
}

func translateRequest(codec *eventmap.Codec, in io.Reader, out io.Writer, encode bool) error {
	data, err := io.ReadAll(io.LimitReader(in, eventmap.MaxFrame+1))
	if err != nil {
		return err
	}
	root, fault := doc.Parse(".json", data)
	if len(data) > eventmap.MaxFrame {
		return fmt.Errorf("it is past the limit of %d MiB", eventmap.MaxFrame>>20)
	} else if fault != nil {
		return fault
	}
	input, op := root.Value(), suite.EncodeRequest
	if !encode {
		op = suite.DecodeRequest
		if _, err := suite.ParseRequest(input); err != nil {
			input = map[string]any{"body": input} // a bare body
		}
	}
	output, err := suite.Answer(codec, op, input)
	if err == nil {
		_, err = io.WriteString(out, doc.Compact(output)+"\n")
	}
	return err
}
