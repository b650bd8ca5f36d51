package draft

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/finding"
	"evidence/internal/read"
	"evidence/internal/read/source"
	"evidence/internal/shape"
)

// notOwnCode matches the paths of tests, and of other people's code.
var notOwnCode = regexp.MustCompile(
	`(^|/)(\.[^/]+|node_modules|vendor|venv|site-packages|dist|build|testdata|tests?|__tests__)/` +
		`|_test\.(go|py)$|(^|/)test_[^/]*$|\.(test|spec)\.\w+$`)

// comparedDepth is how many steps of a type's paths are compared with upstream's.
const comparedDepth = 4

// match is how well one of the user's types fits a side.
type match struct {
	root          string
	shared, total int // of its paths
	sharedOnTop   int
}

// score counts a path that upstream has for twice as much as one that it lacks, since such faults are what verify finds.
func (m match) score() int { return 2*m.shared - (m.total - m.shared) }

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
		return notOwnCode.MatchString(strings.TrimPrefix(file, d.Code))
	})

	requestUse, frameUse := source.Encodes, source.Decodes
	if d.Role == eventmap.Server {
		requestUse, frameUse = frameUse, requestUse
	}
	types := d.library().Code(d.Project.Folder)
	requests := matchTypes(types, files, requestUse, d.requests.Shape.Body())
	frames := matchTypes(types, files, frameUse, d.declaredFrames)
	if requests == nil {
		return finding.New(finding.InputInvalid, "%s has no type of Go, TypeScript, JavaScript or Python", d.Code).
			Fix("name a source file, or a folder with some")
	}
	d.proposeType("request", requests, frames)
	d.proposeType("events", frames, requests)
	return nil
}

// matchTypes compares each type in some files with one side. The result is in the order of the files.
func matchTypes(types *read.Code, files []string, use source.Use, upstream *shape.Shape) []match {
	var matches []match
	for _, file := range files {
		for _, decl := range types.Declarations(file, use) {
			m := match{root: decl.Root}
			if found, err := types.WireType(file, strings.TrimPrefix(decl.Root, file+"#"), use); err == nil {
				m.compare(found.Shape, upstream)
			}
			matches = append(matches, m)
		}
	}
	return matches
}

func (m *match) compare(own, upstream *shape.Shape) {
	isCounted := map[string]bool{}
	shape.Walk(own, func(path eventmap.Path, field shape.Field) bool {
		isShared := shape.Lookup(upstream, path).Declared()
		if !shape.IsElement(field.Name) && !isCounted[path.String()] {
			isCounted[path.String()] = true
			m.total++
			if isShared {
				m.shared++
			}
			if isShared && len(path) == 1 {
				m.sharedOnTop++
			}
		}
		return isShared && len(path) < comparedDepth
	})
}

// proposeType proposes the best match for a side, and lists the next ones. A type that suits the other side better is none.
func (d *drafter) proposeType(key string, matches, otherSide []match) {
	otherScores := map[string]int{}
	for _, m := range otherSide {
		otherScores[m.root] = m.score()
	}
	matches = slices.DeleteFunc(slices.Clone(matches), func(m match) bool {
		const fewestShared = 2
		return m.shared < fewestShared || m.score() <= 0 || m.score() < otherScores[m.root]
	})
	slices.SortStableFunc(matches, func(a, b match) int {
		return cmp.Or(b.score()-a.score(), b.sharedOnTop-a.sharedOnTop)
	})

	isTie := len(matches) > 1 && matches[0].score() == matches[1].score()
	for i, m := range matches[:min(len(matches), maxListed)] {
		s := &setting{key: key, value: m.root, basis: fmt.Sprintf("upstream has %d of its %d fields", m.shared, m.total)}
		if i > 0 || isTie {
			s.doubt = s.basis
		}
		d.plan.code = append(d.plan.code, s)
	}
}
