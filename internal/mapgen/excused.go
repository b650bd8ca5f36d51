package mapgen

import (
	"slices"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/shape"
)

// exceptionUse is an exception, and whether it is the requests that some claim needs it for.
type exceptionUse struct {
	exception *adapter.Exception
	inRequest bool
}

// Judge is the judge of one side's traffic. Where a value may be of several variants, it
// does not hold against one what the definition excuses.
func (s *Surface) Judge(side *Side) shape.Judge {
	return shape.Judge{
		Request: side.Request,
		Excused: func(d shape.Departure) bool { return s.Excuses(side, d) },
	}
}

// Excuses reports whether the definition has already said that upstream's shape
// is wrong here, with one of the surface's exceptions or with an extension. So it has of
// a part of a request that a server takes whatever it is.
func (s *Surface) Excuses(side *Side, d shape.Departure) bool {
	for _, exception := range s.Exceptions {
		if s.speaksOf(exception, side) && s.covers(exception, d) {
			return true
		}
	}
	if side.Request && s.Surface.Request.TakesAnyway(d.Path, d.IsExtraKey()) {
		return true
	}
	return slices.ContainsFunc(s.judge.Definition.Extensions, func(extension adapter.Ref) bool {
		return extensionCovers(extension, d)
	})
}

// speaksOf reports whether an exception holds on a side. That upstream's frames
// have a key is no reason for a request to have it.
func (s *Surface) speaksOf(exception *adapter.Exception, side *Side) bool {
	if !side.Request || s.uses[exceptionUse{exception: exception, inRequest: true}] {
		return true
	}
	isForFrames := s.uses[exceptionUse{exception: exception}]
	citesOurOwn := side.Writes && exception.CitesCapture()
	return !isForFrames && !citesOurOwn
}

// covers reports whether an exception adds the key or the constant that departs, or waives its type.
func (s *Surface) covers(exception *adapter.Exception, d shape.Departure) bool {
	if needsCapture(exception, d) {
		return isAt(exception, d) && slices.Contains(s.shownWrong[exception], d.Upstream)
	}
	// An exception for usage.total adds usage as well.
	addsParent := d.IsExtraKey() && exception.Path != nil && shape.HasPrefix(exception.Path, d.Path)
	return addsParent || isAt(exception, d)
}

// needsCapture reports whether an exception can excuse a departure only from a declaration that its capture
// has shown to be wrong. A quote shows that a name exists: not that one may be missing, nor that any may come.
func needsCapture(exception *adapter.Exception, d shape.Departure) bool {
	return d.Kind == shape.Missing || opensObject(exception, d)
}

// opensObject reports whether a departure is a forbidden key, of an object that an exception such as payload.* opens.
func opensObject(exception *adapter.Exception, d shape.Departure) bool {
	last := len(exception.Path) - 1
	endsInStar := last >= 0 && exception.Path[last].Key == eventmap.Each
	if d.Kind != shape.Forbidden || exception.HasValue || !endsInStar {
		return false
	}
	return shape.SamePath(exception.Path[:last], d.Path[:len(d.Path)-1])
}

// isAt reports whether a departure is of the very thing that an exception names.
func isAt(exception *adapter.Exception, d shape.Departure) bool {
	switch {
	case opensObject(exception, d):
		return true
	case exception.Path == nil || !shape.SamePath(exception.Path, d.Path):
		return false
	case exception.HasValue:
		return d.Kind != shape.Missing && eventmap.Equal(exception.Value, d.Value)
	}
	return d.Kind == shape.Mistyped || d.Kind == shape.Missing || d.IsExtraKey()
}

// extensionCovers reports whether what departs is one of the adapter's own wire
// names. An extension may be a constant, a path, or a bare key at any depth.
func extensionCovers(extension adapter.Ref, d shape.Departure) bool {
	name := extension.String()
	isConstant := d.Kind == shape.Disallowed || d.Kind == shape.Untagged
	if isConstant && eventmap.Equal(name, d.Value) {
		return true
	}
	if !d.IsExtraKey() {
		return false
	}
	key := d.Path[len(d.Path)-1].Name()
	return key == name || shape.HasPrefix(extension.Path, d.Path)
}

// SelectsByException reports whether a binding needs a value at a path that only an exception vouches for.
func (s *Surface) SelectsByException(binding *adapter.Binding) bool {
	return slices.ContainsFunc(s.Claims, func(claim *Claim) bool {
		isVouched := claim.Exception != nil && !claim.Lookup.Declared()
		return claim.Binding == binding && claim.needsValue && isVouched
	})
}

// AcceptsBorrowed reports whether an exception accepts that the frames depart from
// another pin's shapes, in the parts that the adapter does not use.
func (s *Surface) AcceptsBorrowed(pin string) bool {
	return slices.ContainsFunc(s.Exceptions, func(exception *adapter.Exception) bool {
		return exception.Borrowed == pin
	})
}
