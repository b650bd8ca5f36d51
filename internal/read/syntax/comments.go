//go:build cgo

package syntax

import "bytes"

// joinComments returns a copy of some Python in which each run of comment lines is one line:
//
//	# one
//	# two     becomes    # one # two
//	x = 1                x = 1
//
// At every line break the grammar looks past all the comments that follow, to
// see whether a block ends there. So n lines would cost n² steps.
//
// Only blanks and line breaks change, and every byte keeps its offset. It does no
// harm if the lines are really inside a string, since a node takes its text and
// its line from the original.
func joinComments(text []byte) []byte {
	const noComment = -1
	joined := bytes.Clone(text)

	offset := 0
	commentEnd := noComment // where the comment on the last line that was not blank ends
	for line := range bytes.Lines(text) {
		content := bytes.TrimLeft(line, " \t\r\n")
		switch {
		case bytes.HasPrefix(content, []byte("#")):
			if commentEnd != noComment {
				copy(joined[commentEnd:], bytes.Repeat([]byte(" "), offset-commentEnd))
			}
			commentEnd = offset + len(bytes.TrimRight(line, "\r\n"))
		case len(content) > 0:
			commentEnd = noComment
		}
		offset += len(line)
	}
	return joined
}
