package doc

import "fmt"

// Limits on any document.
const (
	// MaxDepth is how many levels of lists and mappings it may have.
	MaxDepth = 500
	// MaxAliasGrowth is how many times larger its YAML aliases may make it.
	MaxAliasGrowth = 100
)

func tooDeep(line int) *Error {
	message := fmt.Sprintf("nesting is past the limit of %d levels", MaxDepth)
	return &Error{Line: line, Message: message, Limit: true}
}

// extent is how large a value is with its aliases written out.
type extent struct {
	size   int // the number of values, itself included
	height int // the number of levels below it
}

// growth counts a YAML document's values as they are read, to hold its aliases to the limits.
type growth struct {
	written  int // an alias counts as one
	expanded int // an alias counts as all that it stands for
}

// countValue counts a value that is not an alias.
func (g *growth) countValue() {
	g.written++
	g.expanded++
}

// countAlias counts an alias at a depth and on a line, and refuses one that passes a limit.
func (g *growth) countAlias(target extent, depth, line int) *Error {
	g.written++
	g.expanded += target.size

	if g.expanded > MaxAliasGrowth*g.written {
		message := fmt.Sprintf("YAML aliases grow the document past the limit of %d times its size", MaxAliasGrowth)
		return &Error{Line: line, Message: message, Limit: true}
	}
	if depth+target.height > MaxDepth {
		return tooDeep(line)
	}
	return nil
}
