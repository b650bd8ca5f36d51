package draft

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/draft/guess"
	"evidence/internal/finding"
	"evidence/internal/read/source"
)

// notOwnCode matches the paths of tests, and of other people's code.
var notOwnCode = regexp.MustCompile(
	`(^|/)(\.[^/]+|node_modules|vendor|venv|site-packages|dist|build|testdata|tests?|__tests__)/` +
		`|_test\.(go|py)$|(^|/)test_[^/]*$|\.(test|spec)\.\w+$`)

// proposeCode finds the types under a path that match the request and the frames best.
func (d *drafter) proposeCode() error {
	if d.Code == "" {
		return nil
	}
	files, err := d.Project.Folder.List(d.Code)
	if err != nil {
		return err
	}
	files = slices.DeleteFunc(files, func(file string) bool {
		return notOwnCode.MatchString(strings.TrimPrefix(file, d.Code+"/")) && file != d.Code
	})

	requestUse, frameUse := source.Encodes, source.Decodes
	if d.Role == eventmap.Server {
		requestUse, frameUse = frameUse, requestUse
	}
	types := d.library().Code(d.Project.Folder)
	requests := matchTypes(types, files, requestUse, d.requests.Shape.Body(), boundPaths(d.plan.request))
	frames := matchTypes(types, files, frameUse, d.declaredFrames, d.boundFramePaths())
	if requests == nil {
		return finding.New(finding.InputInvalid, "%s has no type of Go, TypeScript, JavaScript or Python", d.Code).
			Fix("name a source file, or a folder with some")
	}
	d.proposeType("request", requests, frames)
	if len(d.plan.code) > 0 {
		favourNeighbours(frames, d.plan.code[0].value)
	}
	d.proposeType("events", frames, requests)
	return nil
}

// favourNeighbours raises the types in the folder of the request's type, since a project may have several clients.
func favourNeighbours(matches []match, request string) {
	for i, m := range matches {
		if m.shared > 0 && path.Dir(m.root) == path.Dir(request) {
			matches[i].score += forNeighbour
		}
	}
}

func boundPaths(bindings ...*guess.Binding) []eventmap.Path {
	var paths []eventmap.Path
	for _, binding := range bindings {
		if binding == nil {
			continue
		}
		for _, field := range binding.Fields {
			paths = append(paths, field.Path)
		}
	}
	return paths
}

// boundFramePaths leaves out an envelope that only the plan has, as the user's types do.
func (d *drafter) boundFramePaths() []eventmap.Path {
	paths := boundPaths(d.plan.events...)
	if d.declaredFrames != d.frames.Shape {
		for i, wire := range paths {
			paths[i] = wire[1:]
		}
	}
	return paths
}

// proposeType proposes the best match for a side, and lists the next ones. A type that suits the other side
// better is none. One that is only a part of a message is just listed.
func (d *drafter) proposeType(key string, matches, otherSide []match) {
	otherScores := map[string]int{}
	for _, m := range otherSide {
		otherScores[m.root] = m.score
	}
	matches = slices.DeleteFunc(slices.Clone(matches), func(m match) bool {
		const fewestShared = 2
		return m.shared < fewestShared || m.score <= 0 || m.score < otherScores[m.root]
	})
	slices.SortStableFunc(matches, func(a, b match) int { return b.score - a.score })

	for i, m := range matches[:min(len(matches), maxListed)] {
		basis := fmt.Sprintf("upstream has %d of its %d fields", m.shared, m.total)
		s := &setting{key: key, value: m.root, basis: basis}
		if i > 0 || m.isPartial {
			s.doubt = s.basis
		}
		d.plan.code = append(d.plan.code, s)
	}
}
