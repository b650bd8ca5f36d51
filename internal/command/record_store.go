package command

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"evidence/internal/conform"
	"evidence/internal/project"
	"evidence/internal/report"
)

const (
	defaultCaptureName = "recording"
	captureSuffix      = ".capture"
)

// captureStore puts recordings in a surface's folder, and checks each one when it is whole.
// The check reads the file, so it is the very one that verify will make, and no client waits for it.
type captureStore struct {
	project  *project.Project
	stem     string // a file's path, less its number and its suffix
	announce func(string)

	naming sync.Mutex
	count  int // the last number that was tried

	checks   sync.WaitGroup
	checking sync.Mutex // for the checker and the result
	checker  *conform.Checker
	result   report.Record
}

func newCaptureStore(p *project.Project, dir string, checker *conform.Checker, req RecordRequest) *captureStore {
	return &captureStore{
		project:  p,
		stem:     path.Join(dir, cmp.Or(req.Name, defaultCaptureName)),
		announce: req.Announce,
		checker:  checker,
		result:   report.Record{Conform: report.Conform{Streams: []report.Stream{}}},
	}
}

// Create takes the first name that is free: NAME.capture, NAME-2.capture and so on.
func (s *captureStore) Create() (string, io.WriteCloser, error) {
	s.naming.Lock()
	defer s.naming.Unlock()
	for {
		s.count++
		name := s.stem + captureSuffix
		if s.count > 1 {
			name = fmt.Sprintf("%s-%d%s", s.stem, s.count, captureSuffix)
		}
		file, err := s.project.Folder.Create(name)
		if !errors.Is(err, fs.ErrExist) {
			return name, file, err
		}
	}
}

func (s *captureStore) Discard(name string) {
	_ = s.project.Folder.Discard(name) // if it stays, verify names it
}

func (s *captureStore) Keep(name string) {
	s.checks.Go(func() {
		s.checking.Lock()
		defer s.checking.Unlock()
		findings, tally := checkFile(s.checker, name, s.project.Folder.Open)
		findings = append(findings, placed(s.checker.Shortfall(tally), fileStart(name))...)
		s.result.Add(findings...)
		s.result.Streams = append(s.result.Streams, report.Stream{File: name, Tally: tally})
		s.announce(fmt.Sprintf("saved %s, which %s", name, report.Verdict(findings)))
	})
}

// close waits for the checks, and gives their result.
func (s *captureStore) close() *report.Record {
	s.checks.Wait()
	slices.SortFunc(s.result.Streams, func(a, b report.Stream) int {
		return cmp.Or(len(a.File)-len(b.File), strings.Compare(a.File, b.File)) // so that 10 comes after 9
	})
	return &s.result
}
