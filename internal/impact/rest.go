package impact

import (
	"bytes"
	"cmp"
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
//
// It cuts each file into spans, from one declaration to the next. If a file
// declares Request on line 3 and Event on line 10, then lines 3 to 9 are
// Request's. A span counts if it is new, gone or different, unless a reported
// finding points into it at either revision.
func Rest(before, after Revision, reported finding.List) (declarations, files int) {
	var oldPlaces, newPlaces []shape.Place
	for _, f := range reported {
		oldPlaces = append(oldPlaces, f.Was)
		newPlaces = append(newPlaces, f.Upstream)
	}
	oldSpans := before.spans(oldPlaces, after.Pin)
	newSpans := after.spans(newPlaces, after.Pin)

	for _, key := range unreportedChanges(oldSpans, newSpans) {
		if key.isWholeFile() {
			files++
		} else {
			declarations++
		}
	}
	return declarations, files
}

// spanKey names a span in the same way at both revisions.
type spanKey struct{ file, declaration string }

func (k spanKey) isWholeFile() bool { return k.declaration == "" }

// span is the text from one declaration to the next, or a whole file that has none.
type span struct {
	text     []byte
	reported bool
}

func unreportedChanges(before, after map[spanKey]span) []spanKey {
	var keys []spanKey
	for key, now := range after {
		was, existed := before[key]
		changed := !existed || !bytes.Equal(was.text, now.text)
		if changed && !was.reported && !now.reported {
			keys = append(keys, key)
		}
	}
	for key, was := range before {
		if _, remains := after[key]; !remains && !was.reported {
			keys = append(keys, key)
		}
	}
	return keys
}

// spans cuts up the revision's files. Each is keyed by the path that it has in
// the newer pin, so that a file which has only moved counts as unchanged.
func (r Revision) spans(reported []shape.Place, newer *source.Pin) map[spanKey]span {
	declsByFile := r.declsByFile()
	spans := map[spanKey]span{}
	for path, file := range r.Pin.Files {
		decls := declsByFile[path]
		if decls == nil {
			decls = []shape.Decl{{At: file.At(1)}}
		}
		slices.SortStableFunc(decls, func(a, b shape.Decl) int { return cmp.Compare(a.At.Line, b.At.Line) })

		newPath := pathIn(newer, path)
		offsets := lineOffsets(file.Data)
		endOfFile := len(offsets) - 1
		reportedLines := r.linesIn(path, reported)
		for i, decl := range decls {
			first := min(decl.At.Line, endOfFile)
			end := endOfFile
			if i+1 < len(decls) {
				// Declarations that share a line each get the whole of it.
				end = min(max(decls[i+1].At.Line, first+1), endOfFile)
			}
			spans[spanKey{file: newPath, declaration: decl.Root}] = span{
				text:     file.Data[offsets[first]:offsets[end]],
				reported: anyInRange(reportedLines, first, end),
			}
		}
	}
	return spans
}

// declsByFile groups the declarations and the routes by file, under names that leave the file out.
func (r Revision) declsByFile() map[string][]shape.Decl {
	byFile := map[string][]shape.Decl{}
	for _, decl := range r.Index.Decls {
		file := decl.At.File
		decl.Root = decl.Root[len(file):]
		byFile[file] = append(byFile[file], decl)
	}
	for _, route := range r.Index.Routes {
		file := route.At.File
		byFile[file] = append(byFile[file], shape.Decl{Root: route.String(), At: route.At})
	}
	return byFile
}

// linesIn picks out the places that are in one of the revision's files, and gives their lines in order.
func (r Revision) linesIn(path string, places []shape.Place) []int {
	var lines []int
	for _, at := range places {
		if at.File == path && at.Pin == r.Pin.Name {
			lines = append(lines, at.Line)
		}
	}
	slices.Sort(lines)
	return lines
}

// pathIn is the path that a file has in a pin, which may record that it has moved.
func pathIn(pin *source.Pin, path string) string {
	if pin.Aliases[path] == "" {
		return path
	}
	file, err := pin.Find(path)
	if err != nil {
		return path
	}
	return file.Path
}

// lineOffsets gives the offset at which each line starts, by line number from 1.
// Its last entry is for the line after the last, and so is the length of the text.
func lineOffsets(text []byte) []int {
	offsets := []int{0, 0}
	offset := 0
	for line := range bytes.Lines(text) {
		offset += len(line)
		offsets = append(offsets, offset)
	}
	return offsets
}

// anyInRange reports whether one of the sorted lines is at or after first, and before end.
func anyInRange(lines []int, first, end int) bool {
	i, _ := slices.BinarySearch(lines, first)
	return i < len(lines) && lines[i] < end
}
