package guess

import "slices"

// phase is how far the thing that a node is about has come.
type phase int

const (
	noPhase phase = iota
	starting
	inPieces
	inProgress
	ended
)

// phase goes by the innermost term that tells.
func (n *node) phase() phase {
	for _, term := range slices.Backward(n.terms) {
		switch {
		case term.hasAny(pieceWords):
			return inPieces
		case term.hasAny(startWords):
			return starting
		case term.hasAny(progressWords):
			return inProgress
		case term.hasAny(successWords), term.hasAny(failureWords), term.hasAny(cancelWords):
			return ended
		}
	}
	return noPhase
}

// phase is that of the leaf's node, unless its own name says that it is a piece.
func (l *leaf) phase() phase {
	if wordsOf(l.Name).hasAny(pieceWords) {
		return inPieces
	}
	return l.node.phase()
}
