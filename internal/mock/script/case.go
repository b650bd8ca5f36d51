package script

import (
	"slices"
	"strconv"

	"evidence/eventmap"
	"evidence/internal/shape"
)

// Class says what a client should make of a case.
type Class string

// The classes.
const (
	Legal   Class = "legal"   // upstream allows it
	Later   Class = "later"   // it has something that upstream may add
	Failure Class = "failure" // it is no success
)

// Case is one change to a reply.
type Case struct {
	Name     string      `json:"name"`
	Class    Class       `json:"class"`
	Says     string      `json:"says"` // what it is, as in "note null in the event tool"
	Wire     string      `json:"wire,omitempty"`
	Upstream shape.Place `json:"upstream,omitzero"`

	// Parent is the case that it changes, and Also one that it repeats elsewhere. Either may be nil. A
	// client that fails on one of those would fail on this one too.
	Parent, Also *Case `json:"-"`

	// IsUnplaced marks an event that points to something by its number, where no span says what must come first.
	IsUnplaced bool `json:"-"`

	// A case is a scene with one frame changed, or else a reply that is ready.
	scene *scene
	index int // of that frame, in the scene
	frame any
	ready *Reply

	// anchor is where the frame departs from the scene's own. If it adds an element, that is the list's first.
	anchor     eventmap.Path
	addsToList bool
	mayMute    bool // a client may skip the frame for it

	// These say what the case itself has changed, for the count of what was covered.
	field shape.Field
	path  eventmap.Path
}

// scene is some frames, and how they go into the plain reply.
type scene struct {
	frames []any
	kinds  []string // their names, if they are a passage
	place  placement
	index  eventmap.Path // where its frames say which call they are a piece of

	originals map[int]original // of those frames that several cases have changed at once
}

type placement int

const (
	asPlain    placement = iota // they are the plain reply's own
	asEnd                       // the one frame ends the run, in place of the usual one
	asFailure                   // the one frame breaks the run off
	asRefusal                   // the one frame is the whole run
	afterHead                   // they come as soon as the run is open
	beforeText                  // they open spans of their own, and so come after those
	afterEnd
)

func (s *scene) isFailure() bool { return s != nil && (s.place == asFailure || s.place == asRefusal) }

// IsAlone reports whether the case needs a reply of its own.
func (c *Case) IsAlone() bool { return c.scene == nil || c.Class == Failure }

// applyTo makes the case's change in a frame, which other cases may have changed elsewhere. The
// number goes into the ids of an element, since a list may get several.
func (c *Case) applyTo(frame any, number int) any {
	value, isPresent := valueAt(c.frame, c.anchor)
	switch {
	case len(c.anchor) == 0:
		return c.frame
	case !isPresent:
		return without(frame, c.anchor)
	case c.addsToList:
		return withElement(frame, c.anchor, withNumberedIDs(value.([]any)[0], number))
	}
	return with(frame, c.anchor, value)
}

// add gives a case a name of its own, and enters it. With no parent, it is a change to the plain reply.
func (p *Play) add(c *Case) *Case {
	if c.Parent == nil {
		c.Parent = p.Plain
	}
	if p.isWhole {
		c.Name = wholeName + ":" + c.Name
	}
	stem := c.Name
	for n := 2; p.names[c.Name]; n++ {
		c.Name = stem + "," + strconv.Itoa(n)
	}
	p.names[c.Name] = true
	p.cases = append(p.cases, c)
	return c
}

// Find gives the cases with some names, or nil if it lacks one. A reply in one piece needs no prefix in them.
func (p *Play) Find(names []string) (found []*Case) {
	all := p.AllCases()
	for _, name := range names {
		i := slices.IndexFunc(all, func(c *Case) bool { return c.Name == name || c.Name == wholeName+":"+name })
		if i < 0 {
			return nil
		}
		if !slices.Contains(found, all[i]) {
			found = append(found, all[i])
		}
	}
	return found
}
