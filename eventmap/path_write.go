package eventmap

// Put returns root with a copy of value at the path. It makes the objects and
// arrays on the way, and [Each] stands for the first element. It changes root in
// place where it can.
//
// Put never replaces a value. Two objects at one place are merged, and any other
// difference is a [CapabilityMismatch]. With the path a.b and the value {"y":2}:
//
//	null                  becomes {"a":{"b":{"y":2}}}
//	{"a":{"b":{"x":1}}}   becomes {"a":{"b":{"x":1,"y":2}}}
//	{"a":{"b":{"y":1}}}   is refused
func (p Path) Put(root, value any) (any, error) {
	value, err := normalize(value)
	if err != nil {
		return nil, err
	}
	updated, ok := p.put(root, value)
	if !ok {
		return nil, fail(CapabilityMismatch, "%s cannot be %s: something else is written there", p, shortJSON(value))
	}
	return updated, nil
}

// putIfAbsent is like Put, but leaves root alone if it has a value at the path, or if value is null.
func (p Path) putIfAbsent(root, value any) (any, error) {
	if value == nil || p.first(root) != nil {
		return root, nil
	}
	return p.Put(root, value)
}

// put returns what takes the place of existing once value is at the path below it.
// It is not ok if something else is in the way.
func (p Path) put(existing, value any) (updated any, ok bool) {
	switch {
	case len(p) == 0:
		return merge(existing, value)
	case p[0].isObjectKey():
		return p.putInObject(existing, value)
	default:
		return p.putInArray(existing, value)
	}
}

func (p Path) putInObject(existing, value any) (updated any, ok bool) {
	if existing == nil {
		existing = map[string]any{}
	}
	object, isObject := existing.(map[string]any)
	if !isObject {
		return existing, false
	}

	key := p[0].Key
	object[key], ok = p[1:].put(object[key], value)
	return object, ok
}

func (p Path) putInArray(existing, value any) (updated any, ok bool) {
	list, isList := existing.([]any)
	if existing != nil && !isList {
		return existing, false
	}
	index := p[0].Index
	if !indexInRange(index) {
		return existing, false
	}

	if missing := index + 1 - len(list); missing > 0 {
		list = append(list, make([]any, missing)...)
	}
	list[index], ok = p[1:].put(list[index], value)
	return list, ok
}

// merge joins two values that belong at one place.
func merge(existing, value any) (merged any, ok bool) {
	object, existingIsObject := existing.(map[string]any)
	additions, valueIsObject := value.(map[string]any)
	if !existingIsObject || !valueIsObject {
		if existing != nil && !Equal(existing, value) {
			return existing, false
		}
		return value, true
	}

	for _, key := range sortedKeys(additions) {
		object[key], ok = merge(object[key], additions[key])
		if !ok {
			return object, false
		}
	}
	return object, true
}

// take removes the value at the path from a container, and returns it. An object
// or array that this leaves empty is removed too. Taking a.b from
// {"a":{"b":1},"c":2} returns 1, and leaves {"c":2}.
func (p Path) take(container any) any {
	child := p[0].of(container)
	if len(p) == 1 || child == nil {
		p[0].removeFrom(container)
		return child
	}

	taken := p[1:].take(child)
	if taken != nil && isEmptyContainer(child) {
		p[0].removeFrom(container)
	}
	return taken
}

// clear removes the value at the path, and nothing around it.
func (p Path) clear(root any) {
	last := len(p) - 1
	p[last].removeFrom(p[:last].first(root))
}

// removeFrom deletes an object's key. An array's element becomes null instead, so
// that the others keep their indexes.
func (s Step) removeFrom(container any) {
	switch container := container.(type) {
	case map[string]any:
		delete(container, s.Key)
	case []any:
		if s.of(container) != nil {
			container[s.Index] = nil
		}
	}
}
