package script

import (
	"cmp"
	"io"
	"net/http"
	"path"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/capture"
)

// Capture is a file of recorded traffic.
type Capture struct {
	File string
	Open func() (io.ReadCloser, error)
}

// recordings is what a surface's captures hold that a mock can use.
type recordings struct {
	runs      []*recordedRun // whole and valid, and no two with the same kinds of frame
	errorBody any            // the first that came with an error status
	handshake *handshake
}

type recordedRun struct {
	file   string
	frames []any
	class  Class

	kinds      string // the names of its kinds of frame
	pieces     int    // of text
	isOnlyText bool   // it has text, and no other event in its middle
}

// maxRecordedRuns bounds the cases that replay a capture, since each takes a run of the client.
const maxRecordedRuns = 20

func (s *Script) read(captures []Capture) {
	selector := capture.NewSelector(s.surface.Map)
	selector.Hosts = s.surface.Hosts
	for _, c := range captures {
		file, err := c.Open()
		if err != nil {
			s.Unreadable = append(s.Unreadable, c.File)
			continue
		}
		for x, err := range capture.Read(file) {
			if err != nil {
				s.Unreadable = append(s.Unreadable, c.File)
			} else if selector.PartOf(x).Reply {
				s.readExchange(c.File, x)
			}
		}
		_ = file.Close()
	}
}

func (s *Script) readExchange(file string, x *capture.Exchange) {
	if x.Messages != nil {
		s.readConnection(file, x)
		return
	}
	body, stream, err := s.codec.ErrorBody(x.Status, x.Body)
	if err != nil {
		return
	}
	if stream == nil {
		if value, err := eventmap.ParseJSON(body); err == nil && x.Status >= http.StatusBadRequest {
			s.recorded.errorBody = cmp.Or(s.recorded.errorBody, value)
		}
		return
	}

	var frames []any
	reader := s.surface.Map.NewFrameReader(stream)
	for raw, err := reader.Next(); err == nil; raw, err = reader.Next() {
		frame, err := eventmap.ParseJSON(raw.Data)
		if err != nil {
			return
		}
		frames = append(frames, frame)
	}
	if x.Gap == capture.Whole {
		s.addRun(file, frames)
	}
}

// readConnection takes each run's own frames, and what was said before the first.
func (s *Script) readConnection(file string, x *capture.Exchange) {
	type gathered struct {
		run    *eventmap.Run
		frames []any
	}
	runs := &capture.Runs[*gathered]{
		Codec:  s.codec,
		Start:  func(run *eventmap.Run) *gathered { return &gathered{run: run} },
		Finish: func(g *gathered) { s.addRun(file, g.frames) },
	}
	opening := &handshake{script: s}

	for message, err := range x.Messages {
		value, parseErr := eventmap.ParseJSON(message.Data)
		if cmp.Or(err, parseErr) != nil {
			continue
		}
		if message.Sent {
			_, _ = runs.Send(value) // a request that cannot be followed gets no frames
		}
		if runs.Requests == 0 && s.IsConnection() {
			opening.take(message.Sent, value)
			continue
		}
		if message.Sent {
			continue
		}
		for _, owner := range runs.Owners(value) {
			if !owner.run.Ended() || !s.codec.Shared() {
				_, _ = owner.run.Push(message.Data) // the check of the whole run meets the same error
				owner.frames = append(owner.frames, value)
			}
		}
	}
	runs.Close()
	if runs.Requests > 0 && opening.size() > s.recorded.handshake.size() {
		s.recorded.handshake = opening
	}
}

func (s *Script) addRun(file string, frames []any) {
	class, isKnown := s.classOf(frames)
	if len(frames) == 0 || !isKnown {
		return
	}
	run := &recordedRun{file: file, frames: frames, class: class, pieces: len(s.textOf(frames))}
	run.isOnlyText = run.pieces > 0 && class == Legal

	var names []string
	for _, frame := range frames {
		names = append(names, s.kindOf(frame).name)
		for _, b := range s.effectOf(frame).fired {
			names = append(names, b.Type)
			run.isOnlyText = run.isOnlyText && (!s.isMiddle(b.Type) || b.Type == s.text.binding.Type)
		}
	}
	run.kinds = strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), " ")

	isAlike := func(other *recordedRun) bool { return other.kinds == run.kinds }
	i := slices.IndexFunc(s.recorded.runs, isAlike)
	if i >= 0 && compareRuns(s.recorded.runs[i], run) <= 0 || s.check(frames, class, strict) != nil {
		return
	}
	if i >= 0 {
		s.recorded.runs[i] = run
	} else {
		s.recorded.runs = append(s.recorded.runs, run)
	}
}

// compareRuns puts first the run that is the better plain reply: one of text alone, in several pieces, and short.
func compareRuns(a, b *recordedRun) int {
	rank := func(run *recordedRun) int {
		if !run.isOnlyText {
			return 0
		}
		return -min(run.pieces, 2)
	}
	return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(len(a.frames), len(b.frames)))
}

// plainest returns nil if no run has ended well.
func (r recordings) plainest() *recordedRun {
	legal := slices.DeleteFunc(slices.Clone(r.runs), func(run *recordedRun) bool { return run.class != Legal })
	if len(legal) == 0 {
		return nil
	}
	return slices.MinFunc(legal, compareRuns)
}

// addRecorded replays each other run as it was. Where the map binds no end, nothing says which of them are failures.
func (p *Play) addRecorded() {
	runs := p.script.recorded.runs
	if !p.script.codec.BindsTerminal() {
		return
	}
	for _, run := range runs[:min(len(runs), maxRecordedRuns)] {
		if isPlainReply := &run.frames[0] == &p.frames[0]; isPlainReply {
			continue
		}
		name := strings.TrimSuffix(path.Base(run.file), path.Ext(run.file))
		reply := p.newReply(run.frames)
		if run.class == Legal && !slices.ContainsFunc(run.frames, p.script.replacesText) {
			reply.Text = p.script.textOf(run.frames)
		}
		p.add(&Case{Name: "capture:" + name, Class: run.class, Says: "a reply of " + run.file, ready: reply})
	}
}

// replaceField is true in a piece of text that takes the place of those before it.
const replaceField = "replace"

func (s *Script) replacesText(frame any) (replaces bool) {
	_ = s.codec.Fire(frame, func(_ *eventmap.Binding, payload map[string]any) { // the run has been checked
		replaces = replaces || payload[replaceField] == true
	})
	return replaces
}
