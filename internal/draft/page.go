package draft

import (
	"regexp"
	"strconv"
	"strings"

	"evidence/internal/doc"
	"evidence/internal/report"
)

// The words that start the comment beside a line.
const (
	proposedMark = "proposed"
	unsureMark   = "unsure"
)

// line is a line of YAML with those below it.
type line struct {
	text     string
	basis    string
	isGiven  bool    // the user has asked for it, or it only holds other lines, so it is no proposal
	doubt    *string // where the doubt of its part of the plan is kept; nil if it shares its parent's
	children []*line
}

// group is a key that holds some lines. It is nil if there are none.
func group(key string, children ...*line) *line {
	holder := &line{text: key + ":", isGiven: true}
	for _, child := range children {
		if child != nil {
			holder.children = append(holder.children, child)
		}
	}
	if holder.children == nil {
		return nil
	}
	return holder
}

func (l *line) isDoubted() bool { return l.doubt != nil && *l.doubt != "" }

// isComment reports whether a line is doubted, or holds nothing but comments.
func (l *line) isComment() bool {
	for _, child := range l.children {
		if !child.isComment() {
			return l.isDoubted()
		}
	}
	return l.isDoubted() || l.children != nil && l.isGiven
}

// page is the text of a definition, and which part of the plan each line is from.
type page struct {
	lines  []string
	doubts map[int]*string // by line number
	unsure int             // how many lines have that mark
}

// add writes a line at a depth. The # of a comment stands where the outermost doubted line starts,
// so that taking it away leaves valid YAML.
func (p *page) add(l *line, prefix string, isInComment bool, doubt *string) {
	if l == nil {
		return
	}
	hasParentsDoubt := l.isDoubted() && doubt != nil && *doubt == *l.doubt
	isRepeated := isInComment && hasParentsDoubt
	if l.doubt != nil {
		doubt = l.doubt
	}
	if l.isComment() && !isInComment {
		prefix += "# "
		isInComment = true
	}

	text := prefix + l.text
	switch {
	case l.isDoubted() && !isRepeated:
		text += "  # " + unsureMark + ": " + report.Plain(*l.doubt)
		p.unsure++
	case !l.isGiven && !isInComment && l.basis != "":
		text += "  # " + proposedMark + ": " + l.basis
	case !l.isGiven && !isInComment:
		text += "  # " + proposedMark
	}
	p.addText(text)
	p.doubts[len(p.lines)] = doubt
	for _, child := range l.children {
		p.add(child, prefix+"  ", isInComment, doubt)
	}
}

// addText adds a line. Prose in it must have been through [report.Plain], so that no line break ends its comment.
func (p *page) addText(text string) {
	p.lines = append(p.lines, strings.TrimRight(invisible.ReplaceAllStringFunc(doc.EscapeForYAML(text), escape), " "))
}

// invisible matches what could make a line look other than it is. Outside a comment it is always between double quotes.
var invisible = regexp.MustCompile(`\p{Cf}`)

func escape(character string) string { return strings.Trim(strconv.QuoteToASCII(character), `"`) }

func (p *page) text() []byte { return []byte(strings.Join(p.lines, "\n") + "\n") }
