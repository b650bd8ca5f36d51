package typescript

// maxScanned is the length up to which scanning a list is cheaper than building an index of it.
const maxScanned = 16

// named is a member or an entry.
type named interface{ key() string }

func (m member) key() string { return m.name }
func (e entry) key() string  { return e.name }

// nameIndex has the positions of the first items of a list, whose names all differ.
// It catches up with items that were appended. After any other change it must be set to nil.
type nameIndex map[string]int

// positionOf finds the item of a name, and brings the list's index up to date if it needs one.
func positionOf[T named](list []T, index *nameIndex, name string) (int, bool) {
	if len(list) <= maxScanned {
		for i := range list {
			if list[i].key() == name {
				return i, true
			}
		}
		return 0, false
	}

	if *index == nil {
		*index = make(nameIndex, len(list))
	}
	for i := len(*index); i < len(list); i++ {
		(*index)[list[i].key()] = i
	}
	i, ok := (*index)[name]
	return i, ok
}

// put appends an item to a list, or replaces the one of the same name where it stands.
func put[T named](list []T, index *nameIndex, item T) []T {
	i, ok := positionOf(list, index, item.key())
	if !ok {
		return append(list, item)
	}
	list[i] = item
	return list
}
