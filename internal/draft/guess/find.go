package guess

import (
	"slices"
	"strings"

	"evidence/internal/shape/survey"
)

// How many levels of plain objects below a node are searched.
const (
	here   = 0
	nearby = 1
	within = 3
)

// find is the leaf that best has a meaning, or nil.
func (n *node) find(m meaning, levels int) *leaf {
	if found := n.findAll(m, levels); len(found) > 0 {
		return found[0]
	}
	return nil
}

// findAll lists the leaves that have a meaning, by the likeliest name and then the shallowest first.
// It enters no list, and as a rule no object that needs a test of its own.
func (n *node) findAll(m meaning, levels int) []*leaf {
	var found []*leaf
	ranks := map[*leaf]int{}
	for _, l := range n.leavesWithin(levels, m.inAnyVariant) {
		if rank := m.rankOf(l); rank >= 0 {
			ranks[l] = rank
			found = append(found, l)
		}
	}
	slices.SortStableFunc(found, func(a, b *leaf) int { return ranks[a] - ranks[b] })
	return found
}

// findAbove is [node.find] in the node itself, and then in each that holds it.
func (n *node) findAbove(m meaning) *leaf {
	for ; n != nil; n = n.parent {
		if found := n.find(m, here); found != nil {
			return found
		}
	}
	return nil
}

func (n *node) leavesWithin(levels int, inAnyVariant bool) []*leaf {
	leaves := n.leaves
	level := n.leaves
	for range levels {
		var next []*leaf
		for _, l := range level {
			for _, child := range l.children {
				if (inAnyVariant || !child.isTagged()) && child.depth() == len(l.path) {
					next = append(next, child.leaves...)
				}
			}
		}
		leaves = slices.Concat(leaves, next)
		level = next
	}
	return leaves
}

// rankOf is the place of a leaf's name in the meaning's list, one more if only its description fits, or else -1.
func (m meaning) rankOf(l *leaf) int {
	rank := slices.IndexFunc(m.names, l.hasName)
	if rank < 0 && m.says == nil {
		return -1
	}
	isOfType := m.types == nil || slices.ContainsFunc(m.types, l.takes)
	if l.Deprecated || !isOfType {
		return -1
	}
	if rank < 0 && m.says.MatchString(l.summary()) {
		return len(m.names)
	}
	return rank
}

func (l *leaf) hasName(name string) bool {
	if strings.HasPrefix(l.Name, "_") {
		return false // it is private
	}
	parent, key, hasParent := strings.Cut(name, ".")
	if !hasParent {
		return foldsTo(name, l.folded)
	}
	return foldsTo(key, l.folded) && len(l.path) > 1 && foldsTo(parent, survey.Folded(l.path[len(l.path)-2].Key))
}

// foldsTo compares a name of the vocabulary, which is in snake case, with a folded one.
func foldsTo(name, folded string) bool {
	for part := range strings.SplitSeq(name, "_") {
		if !strings.HasPrefix(folded, part) {
			return false
		}
		folded = folded[len(part):]
	}
	return folded == ""
}

// summary is the start of a description, on one line and without the marks of a comment or of HTML.
func (l *leaf) summary() string {
	if l.cachedSummary != "" || l.Description == "" {
		return l.cachedSummary
	}
	const length = 120
	start := l.Description[:min(len(l.Description), length)]
	isBlank := func(r rune) bool { return r <= ' ' || r == '/' || r == '*' }
	summary := strings.Join(strings.FieldsFunc(start, isBlank), " ")
	for _, opening := range []string{"<p>", "Optional. ", "Required. ", "Output only. "} {
		summary = strings.TrimPrefix(summary, opening)
	}
	l.cachedSummary = summary
	return summary
}
