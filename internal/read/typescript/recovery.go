package typescript

import (
	"regexp"
	"slices"
	"strings"

	"evidence/internal/finding"
	"evidence/internal/read/source"
	"evidence/internal/read/syntax"
)

// A syntax error fails only the declarations that it touches, and the rest of
// the file is still read. This file works out which ones those are.

// declarationStart finds declarations in text that did not parse. Its groups
// are the indentation, the word `export` and the name.
var declarationStart = regexp.MustCompile(`(?m)^([ \t]*)(export\s+)?(?:declare\s+)?` +
	`(?:interface|type|(?:const\s+)?enum|const|function|class|namespace)\s+` +
	`([\pL_$][\pL\pN_$]*)`)

// damageTo returns the statement whose syntax error touches statement i, or nil if none does.
func damageTo(statements []*syntax.Node, i int) *syntax.Node {
	if statements[i].Broken {
		return statements[i]
	}
	if i+1 < len(statements) && isCutShort(statements[i], statements[i+1]) {
		return statements[i+1]
	}
	return nil
}

// isCutShort reports whether the parser may have ended a statement early, and
// left the rest of it as an error. Given
//
//	type T = {a: 1} %% | {b: 1}
//
// it may find a flawless `type T = {a: 1}` and then a broken statement. To
// trust the first would be to lose half of the union without a word.
func isCutShort(statement, next *syntax.Node) bool {
	if !next.Broken {
		return false
	}
	if strings.HasSuffix(statement.Text, ";") || declarationStart.MatchString(excerpt(next)) {
		return false
	}

	lastLine := statement.Line + strings.Count(statement.Text, "\n")
	return next.Is("ERROR") || next.Is("expression_statement") || next.Line == lastLine
}

// declareSwallowed searches the text of a broken node for declarations, and
// marks each as broken. Otherwise they would be taken for absent, or for
// something else of the same name.
func (s *scope) declareSwallowed(broken *syntax.Node) {
	// In a top-level statement that the parser still recognized, such as a
	// function, an indented declaration is a local one. In a namespace or in a
	// bare error, indentation tells nothing.
	indentedIsLocal := s.parent == nil && !broken.Is("ERROR")

	for _, match := range declarationStart.FindAllStringSubmatch(broken.Text, -1) {
		indented := match[1] != ""
		exported := match[2] != ""
		name := match[3]
		if indentedIsLocal && indented && !exported {
			continue
		}

		sym := s.ensureSymbol(name, broken.Line)
		sym.fault = syntaxError(s.file, broken, name)
		if exported {
			sym.exported = everyMeaning
		}
	}
}

// syntaxError returns the finding for a name that the first error within a node touches.
func syntaxError(f *source.File, n *syntax.Node, name string) *finding.Finding {
	line := firstError(n).Line
	fault := finding.New(finding.SourceUnreadable, "%s, line %d: a syntax error touches %s", f.Path, line, name).
		From(f.At(line)).
		Fix("pin a revision in which it parses, or name another root")
	if f.Pin.IsWorkTree() {
		fault = fault.Fix("mend that line, or name another type")
	}
	return &fault
}

// firstError returns the innermost node around the first syntax error in n.
func firstError(n *syntax.Node) *syntax.Node {
	i := slices.IndexFunc(n.Children, func(child *syntax.Node) bool { return child.Broken })
	if i < 0 {
		return n
	}
	return firstError(n.Children[i])
}
