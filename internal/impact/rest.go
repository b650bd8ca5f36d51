package impact

import (
	"bytes"
	"slices"

	"evidence/internal/finding"
	"evidence/internal/read/source"
	"evidence/internal/shape"
)

// Revision is a pin's files, and what they declare.
type Revision struct {
	Pin   *source.Pin
	Index source.Index
}

// Rest counts what changed and went unreported: the declarations whose text
// differs, and the other files that do.
func Rest(before, after Revision, reported finding.List) (declarations, files int) {
	var was, now []shape.Place
	for _, f := range reported {
		was, now = append(was, f.Was), append(now, f.Upstream)
	}
	rename := func(path string) string {
		if f, err := after.Pin.Find(path); err == nil && (f.Path == path || after.Pin.Aliases[path] != "") {
			return f.Path
		}
		return path
	}
	old, current := before.spans(was, rename), after.spans(now, rename)
	count := func(key spanKey) {
		if key.name == "" {
			files++
		} else {
			declarations++
		}
	}
	for key, s := range current {
		if o, existed := old[key]; !s.reported && !o.reported && (!existed || !bytes.Equal(o.text, s.text)) {
			count(key)
		}
	}
	for key, o := range old {
		if _, remains := current[key]; !remains && !o.reported {
			count(key)
		}
	}
	return declarations, files
}

type spanKey struct{ file, name string }

// span is the text from one declaration to the next, or a whole file that has none.
type span struct {
	text     []byte
	reported bool
}

func (r Revision) spans(reported []shape.Place, rename func(string) string) map[spanKey]span {
	byFile := map[string][]shape.Decl{}
	for _, d := range r.Index.Decls {
		d.Root = d.Root[len(d.At.File):]
		byFile[d.At.File] = append(byFile[d.At.File], d)
	}
	for _, route := range r.Index.Routes {
		byFile[route.At.File] = append(byFile[route.At.File], shape.Decl{Root: route.String(), At: route.At})
	}
	spans := map[spanKey]span{}
	for path, file := range r.Pin.Files {
		starts := []int{0, 0} // by line number
		for line := range bytes.Lines(file.Data) {
			starts = append(starts, starts[len(starts)-1]+len(line))
		}
		decls := byFile[path]
		if decls == nil {
			decls = []shape.Decl{{At: file.At(1)}}
		}
		slices.SortStableFunc(decls, func(a, b shape.Decl) int { return a.At.Line - b.At.Line })
		var lines []int
		for _, at := range reported {
			if at.File == path && at.Pin == r.Pin.Name {
				lines = append(lines, at.Line)
			}
		}
		slices.Sort(lines)
		for i, d := range decls {
			first, end := min(d.At.Line, len(starts)-1), len(starts)-1
			if i+1 < len(decls) {
				end = min(max(decls[i+1].At.Line, first+1), end)
			}
			next, _ := slices.BinarySearch(lines, first)
			spans[spanKey{rename(path), d.Root}] = span{file.Data[starts[first]:starts[end]], next < len(lines) && lines[next] < end}
		}
	}
	return spans
}
