package guess

import (
	"fmt"
	"maps"
	"slices"

	"evidence/eventmap"
	"evidence/internal/shape"
	"evidence/internal/shape/survey"
)

// How many steps of a path are followed.
const (
	frameDepth   = 8
	requestDepth = 2
)

// maxNodes bounds the work on a shape that fans out at every level. The deepest nodes are the ones left out.
const maxNodes = 4000

// node is one kind of object that a message may hold. The frames
//
//	{type: "delta", delta: {type: "text", text: string} | {type: "call", name: string}}
//
// have three: the frame, and two at the path delta, which the test of delta.type tells apart.
type node struct {
	parent *node
	path   eventmap.Path
	tags   []tag // from the outermost; those after the parent's are its own
	leaves []*leaf

	// terms is the keys and the tags on the way here, from the outermost.
	terms []words

	source   shape.Identity // of the shape that its variants are from
	variants []*shape.Alt
	seen     []map[string]any
}

// leaf is one field of a node.
type leaf struct {
	shape.Field // its Shape is nil if only a recording has it

	node     *node
	path     eventmap.Path
	folded   string // its name, as [survey.Folded] has it
	seen     []any
	children []*node // what it holds, be it in a list

	cachedSummary string
}

// layOut lists the nodes of a side, the shallowest first.
func layOut(messages Messages, depth int) []*node {
	nodes := nodesAt(nil, nil, messages)
	for i := 0; i < len(nodes); i++ {
		n := nodes[i]
		n.leaves = n.findLeaves()
		for _, l := range n.leaves {
			isAside := l.Deprecated || wordsOf(l.Name).hasAny(asideWords) || slices.Contains(echoedKeys, l.folded)
			if len(l.path) <= depth && len(nodes) < maxNodes && !isAside {
				l.children = nodesAt(n, l.path, Messages{Shape: l.Shape, Seen: l.seen})
				nodes = append(nodes, l.children...)
			}
		}
	}
	return nodes
}

// nodesAt lists the kinds of object at one path, and in a list at that path.
func nodesAt(parent *node, path eventmap.Path, at Messages) []*node {
	nodes := objectsAt(parent, path, at)

	var elements Messages
	for _, alt := range at.Shape.Alts() {
		if alt.Type == shape.Array && elements.Shape == nil {
			elements.Shape = alt.Items
		}
	}
	for _, value := range at.Seen {
		list, _ := value.([]any)
		elements.Seen = append(elements.Seen, list...)
	}
	step := eventmap.Each
	if len(path) > 0 && wordsOf(path[len(path)-1].Key).endsWithAny(firstOnlyWords) {
		step = "0"
	}
	return append(nodes, objectsAt(parent, path.Child(step), elements)...)
}

func objectsAt(parent *node, path eventmap.Path, at Messages) []*node {
	if at.Shape != nil && parent.isInside(at.Shape.Identity()) {
		return nil
	}
	whole := &node{parent: parent, path: path, source: at.Shape.Identity(), variants: at.Shape.Objects()}
	for _, value := range at.Seen {
		if object, ok := value.(map[string]any); ok {
			whole.seen = append(whole.seen, object)
		}
	}
	if parent != nil {
		whole.tags = parent.tags
		whole.terms = append(slices.Clip(parent.terms), wordsOf(path[len(parent.path)].Key))
	}
	if whole.goesByRecordings() {
		whole.variants = slices.DeleteFunc(slices.Clone(whole.variants), whole.wasNotSeen)
	}
	if len(whole.variants) == 0 && len(whole.seen) == 0 {
		return nil
	}
	return whole.split(nil)
}

// isInside reports whether a shape already holds this node, as a recursive one does.
func (n *node) isInside(source shape.Identity) bool {
	for ; n != nil; n = n.parent {
		if n.source == source && len(n.variants) > 0 {
			return true
		}
	}
	return false
}

// findLeaves gathers the fields of all the node's variants, and then the keys that only recordings have.
func (n *node) findLeaves() []*leaf {
	var leaves []*leaf
	byName := map[string]*leaf{}
	leafFor := func(field shape.Field) *leaf {
		if byName[field.Name] == nil {
			l := &leaf{Field: field, node: n, path: n.path.Child(field.Name), folded: survey.Folded(field.Name)}
			byName[field.Name] = l
			leaves = append(leaves, l)
		}
		return byName[field.Name]
	}

	type declaration struct {
		leaf  *leaf
		shape shape.Identity
	}
	isListed := map[declaration]bool{}
	shapes := map[*leaf][]*shape.Shape{}
	requiredBy := map[*leaf]int{}
	for _, variant := range n.variants {
		for _, field := range variant.Fields {
			takesNoValue := field.Shape != nil && field.Shape.Empty()
			if field.Name == "" || field.Name == eventmap.Each || takesNoValue {
				continue
			}
			l := leafFor(field)
			if key := (declaration{l, field.Shape.Identity()}); !isListed[key] {
				isListed[key] = true
				shapes[l] = append(shapes[l], field.Shape)
			}
			if field.Required {
				requiredBy[l]++
			}
		}
	}
	for l, declared := range shapes {
		l.Shape = shape.Union(declared...)
		l.Required = requiredBy[l] == len(n.variants)
	}

	for _, object := range n.seen {
		for _, key := range slices.Sorted(maps.Keys(object)) {
			if (byName[key] != nil || isName(key)) && object[key] != nil {
				l := leafFor(shape.Field{Name: key})
				l.seen = append(l.seen, object[key])
			}
		}
	}
	return leaves
}

func (n *node) depth() int { return len(n.path) }

// isTagged reports whether a tag of its own tells the node from others at its path.
func (n *node) isTagged() bool {
	return len(n.tags) > 0 && len(n.tags[len(n.tags)-1].path) > len(n.path)
}

func (n *node) lastTag() words {
	if len(n.tags) == 0 {
		return nil
	}
	return wordsOf(fmt.Sprint(n.tags[len(n.tags)-1].value))
}

func (n *node) words() words { return slices.Concat(n.terms...) }

// isDeclared is false for a key that only recordings have.
func (l *leaf) isDeclared() bool { return l.Shape != nil || l.At != shape.Place{} }

// takes reports whether upstream declares, or was seen to send, a value of a type here.
func (l *leaf) takes(t shape.Type) bool {
	isOfType := eventmap.Match{Types: []string{string(t)}}.Holds
	// Some languages have one type for all numbers.
	isNumeric := func(t shape.Type) bool { return t == shape.Integer || t == shape.Number }
	isWanted := func(declared shape.Type) bool { return declared == t || isNumeric(declared) && isNumeric(t) }
	return slices.ContainsFunc(l.seen, isOfType) || slices.ContainsFunc(l.Shape.Types(), isWanted)
}

// mayBeMissing reports whether a frame that the node's tags select may lack a value here.
func (l *leaf) mayBeMissing() bool { return !l.Required || l.Shape.Nullable() }

// constants lists the texts that upstream names for the field.
func (l *leaf) constants() []string {
	var texts []string
	values, _ := l.Shape.Constants()
	for _, value := range values {
		if text, ok := value.V.(string); ok {
			texts = append(texts, text)
		}
	}
	return texts
}
