package eventmap

import "slices"

// Follow starts the run that answers a request, on a connection that other traffic shares.
// Push every frame that arrives to it, and it skips those that are not its own:
//
//	links      {frame: id, request: id}, {frame: params.session, request: params.session}
//	request    {"id":7, "params":{"session":"a"}}
//
//	{"params":{"session":"a"}}   is its own
//	{"params":{"session":"b"}}   is not
//	{"id":7, "result":{}}        is its own
//	{"event":"tick"}             is not, since it names no one
//
// If the surface has no [Surface.Links], every frame is the run's, as with [Codec.NewRun].
func (c *Codec) Follow(request *Request) (*Run, error) {
	if request == nil {
		return nil, fail(InvalidRequest, "the request is nil")
	}
	run := c.NewRun()
	if !c.Shared() {
		return run, nil
	}
	body, err := asObject(request.Body, "a request's body")
	if err != nil {
		return nil, err
	}

	run.follows = true
	for i, link := range c.surface.Links {
		name := link.Request.first(body)
		if isBlank(name) {
			return nil, fail(InvalidRequest, "the request has no %s, so no frame can be tied to it", link.Request)
		}
		run.names[i] = name
		if id, isText := name.(string); isText && c.isRunID(link.Frame) {
			run.ID = id
		}
	}
	return run, nil
}

// Shared reports whether the surface's connection carries other traffic besides one run.
func (c *Codec) Shared() bool { return len(c.surface.Links) > 0 }

// Starts reports whether a message that a client sent is the surface's request, and so starts
// a run. It is if it has the request's constants. One that lacks some, and contradicts none,
// is a faulty request of the surface if it has every value that frames are tied to. So is
// one that calls the request's method, whatever else it has.
func (c *Codec) Starts(message any) bool {
	if _, isObject := message.(map[string]any); !isObject {
		return false
	}
	if c.surface.Request == nil {
		return c.Shared() && c.hasLinkedValues(message)
	}

	if c.surface.Request.isCalledBy(message) {
		return true
	}

	lacksSome := false
	for _, constant := range c.surface.Request.Set {
		v := constant.Path.first(message)
		if v != nil && !Equal(v, constant.Value) {
			return false
		}
		lacksSome = lacksSome || !Equal(v, constant.Value)
	}
	return !lacksSome || c.Shared() && c.hasLinkedValues(message)
}

// isCalledBy reports whether one of a request's constants is the name of a remote procedure, and a message has it.
func (m *Message) isCalledBy(message any) bool {
	return slices.ContainsFunc(m.Set, func(constant Constant) bool {
		return slices.Equal(constant.Path, Keys("method")) && Equal(constant.Path.first(message), constant.Value)
	})
}

func (c *Codec) hasLinkedValues(request any) bool {
	return !slices.ContainsFunc(c.surface.Links, func(link Link) bool { return isBlank(link.Request.first(request)) })
}

func (c *Codec) isRunID(path Path) bool {
	return c.surface.RunID != nil && slices.Equal(c.surface.RunID.Path, path)
}

// NamingPaths lists the paths at which a frame says whose it is: that of each link, and then that
// of the run's id. An id that no link covers is one that the server chooses, and gives in its reply.
func (s *Surface) NamingPaths() []Path {
	var paths []Path
	for _, link := range s.Links {
		paths = append(paths, link.Frame)
	}
	isRunID := func(path Path) bool { return slices.Equal(path, s.RunID.Path) }
	if paths != nil && s.RunID != nil && !slices.ContainsFunc(paths, isRunID) {
		paths = append(paths, s.RunID.Path)
	}
	return paths
}

// kinship is what the names in a frame say of it, to one run.
type kinship int

const (
	nameless kinship = iota // it has no name at all
	unknown                 // it has only names that the run has not learnt
	own                     // it has one of the run's names, and no other run's
	foreign                 // it has another run's name
)

func (r *Run) kinshipOf(frame any) kinship {
	found := nameless
	for i, path := range r.codec.namingPaths {
		name := path.first(frame)
		switch {
		case isBlank(name):
		case r.names[i] == nil:
			found = max(found, unknown)
		case Equal(name, r.names[i]):
			found = max(found, own)
		default:
			return foreign
		}
	}
	return found
}

// Owns reports whether a run from [Codec.Follow] takes a frame for its own. Any other run owns every frame.
func (r *Run) Owns(frame any) bool { return !r.follows || r.kinshipOf(frame) == own }

// admit reports whether a frame from a shared connection is to be decoded.
//
// A run that knows no request takes the names of the first frames that give events. It cannot
// tell which of two runs is meant, so it refuses a second one where it might otherwise mix them.
func (r *Run) admit(frame any) (bool, error) {
	kin := r.kinshipOf(frame)
	if r.follows {
		if kin == own {
			r.learnNames(frame)
		}
		return kin == own, nil
	}

	effect := r.codec.effectOf(frame)
	if !effect.gives {
		return kin == own, nil
	}
	hasOnlyNewNames := kin != nameless && !r.sharesNameWithEnd(frame)
	endsAgain := effect.ends && r.Ended() && hasOnlyNewNames
	if kin == foreign || endsAgain {
		return false, fail(ForeignRunID, "the stream holds several runs, and no request says which is meant")
	}
	if effect.ends && !r.Ended() {
		r.endingFrame = frame
	}
	r.learnNames(frame)
	return true, nil
}

func (r *Run) sharesNameWithEnd(frame any) bool {
	return slices.ContainsFunc(r.codec.namingPaths, func(path Path) bool {
		return !isBlank(path.first(frame)) && Equal(path.first(frame), path.first(r.endingFrame))
	})
}

func (r *Run) learnNames(frame any) {
	for i, path := range r.codec.namingPaths {
		if name := path.first(frame); !isBlank(name) {
			r.names[i] = name
		}
	}
}
