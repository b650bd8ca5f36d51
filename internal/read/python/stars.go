package python

import "slices"

// maxScanned is the length up to which scanning a list is cheaper than building an index of it.
const maxScanned = 16

// starIndex sorts a module's star imports, by their positions.
type starIndex struct {
	byName map[string][]int // those of a module that binds the name
	unsure []int            // those that may bring names which their module does not bind
}

// starsThatMayHave returns a module's star imports in their order, less some that surely lack a name.
func (r *reader) starsThatMayHave(module *scope, name string) []*binding {
	if len(module.starImports) <= maxScanned {
		return module.starImports
	}
	if module.starIndex == nil {
		module.starIndex = r.indexStars(module)
	}

	positions := slices.Concat(module.starIndex.byName[name], module.starIndex.unsure)
	slices.Sort(positions)

	stars := make([]*binding, len(positions))
	for i, position := range positions {
		stars[i] = module.starImports[position]
	}
	return stars
}

func (r *reader) indexStars(module *scope) *starIndex {
	index := &starIndex{byName: map[string][]int{}}
	for i, star := range module.starImports {
		from := r.importModule(module.file, star.module).module
		if from == nil || from.starImports != nil || from.node.Broken {
			index.unsure = append(index.unsure, i)
			continue
		}
		for _, name := range from.order {
			index.byName[name] = append(index.byName[name], i)
		}
	}
	return index
}
