package python

import (
	"regexp"
	"slices"
	"strings"

	"evidence/internal/finding"
)

// The parser recovers from a syntax error and goes on, so one bad statement
// does not make a whole file unreadable. The functions here decide whether an
// error bears on the part that is being read.

// syntaxErrorTouching returns the syntax error that makes a definition or an
// assignment unsafe to read, or nil.
func (r *reader) syntaxErrorTouching(n *node) *finding.Finding {
	statement := r.wholeStatement(n)
	if statement.Broken {
		return r.syntaxError(statement)
	}

	parent := r.parent(statement)
	if parent.Is("ERROR") {
		return r.syntaxError(parent)
	}
	if parent != nil && parent.Broken {
		return r.syntaxErrorAfter(statement)
	}
	return nil
}

// syntaxErrorAfter returns a syntax error that belongs to a statement, though
// the tree has it among the statement's later siblings. The parser may end a
// block early at an error:
//
//	class Pet(BaseModel):
//	    name: str
//	  age: = (
//
// Here it gives a sound class with one field, followed by an error. Only the
// indentation shows that the class has lost a field.
func (r *reader) syntaxErrorAfter(statement *node) *finding.Finding {
	siblings := r.parent(statement).Children
	lastLine := statement.Line + strings.Count(statement.Text, "\n")

	for _, next := range siblings[slices.Index(siblings, statement)+1:] {
		startsAnotherStatement := next.Line > lastLine && r.indentation(next) <= r.indentation(statement)
		if startsAnotherStatement {
			break
		}
		if next.Broken {
			return r.syntaxError(next)
		}
	}
	return nil
}

// indentation counts the blanks at the start of the line on which a node begins.
func (r *reader) indentation(n *node) int {
	lines := strings.SplitN(string(r.fileOf(n).Data), "\n", n.Line+1)
	line := lines[min(n.Line, len(lines))-1]
	return len(line) - len(strings.TrimLeft(line, " \t"))
}

// syntaxErrorHiding returns the syntax error that may have taken in a name's
// definition, or nil. Such a name must be reported as unreadable, not as absent.
// The tree is of no use within an error, so this goes by the text.
func (r *reader) syntaxErrorHiding(module *scope, name string) *finding.Finding {
	if !module.node.Broken || name == "" {
		return nil
	}

	word := regexp.QuoteMeta(strings.ToValidUTF8(name, "?"))
	definesName := regexp.MustCompile(`(?m)\b(class|def|type|import)\s+` + word + `\b|^` + word + `\s*[:=]`)

	// The whole module comes last, since a single statement gives a closer line.
	candidates := append(slices.Clip(module.node.Children), module.node)
	for _, candidate := range candidates {
		if candidate.Broken && definesName.MatchString(candidate.Text) {
			return r.syntaxError(candidate)
		}
	}
	return nil
}

// syntaxError returns the finding for the first error within a broken node.
func (r *reader) syntaxError(broken *node) *finding.Finding {
	for _, child := range broken.Children {
		if child.Broken {
			return r.syntaxError(child)
		}
	}

	at := r.at(broken)
	fault := finding.New(finding.SourceUnreadable, "%s, line %d: this is not valid Python", at.File, at.Line).
		From(at).
		Fix("pin a revision in which upstream has mended it, or name another root")
	if r.fileOf(broken).Pin.IsWorkTree() {
		fault = fault.Fix("mend the syntax error")
	}
	return &fault
}
