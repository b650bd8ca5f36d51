package python

import (
	"slices"
	"strings"

	"evidence/internal/finding"
)

// starExports has the names that "from LIBRARY import *" is known to bring.
var starExports = map[string]map[string]bool{
	"pydantic": setOf("BaseModel", "Field"),
	"typing": setOf(
		"Annotated", "Any", "ClassVar", "Dict", "Final", "FrozenSet", "Generic", "Iterable", "List", "Literal",
		"Mapping", "NotRequired", "Optional", "Required", "Sequence", "Set", "Tuple", "TypedDict", "Union",
	),
}

// unboundName looks for a name that a module does not bind itself. It may be
// lost in a syntax error, or come from a star import, of which the last one wins.
func (r *reader) unboundName(module *scope, name string, seen bindingSet) target {
	if fault := r.syntaxErrorHiding(module, name); fault != nil {
		return target{fault: fault}
	}
	if strings.HasPrefix(name, "_") {
		return target{} // a star import leaves out private names
	}

	// A module that cannot be read gets the blame for a name that nothing else
	// has. A name in lower case is spared, since it may well be a built-in type.
	var missingModule *finding.Finding
	mayBeBuiltIn := name == strings.ToLower(name)

	for _, star := range slices.Backward(r.starsThatMayHave(module, name)) {
		if seen[star] {
			continue
		}
		seen[star] = true

		from := r.importModule(module.file, star.module)
		switch {
		case from.module != nil:
			if t := r.moduleMember(from.module, name, seen); t.isKnown() {
				return t
			}
		case starExports[from.external][name], r.readsUserCode && isReadExport(from.external, name):
			return externalTarget(from.external + "." + name)
		case from.fault != nil && !mayBeBuiltIn:
			missingModule = from.fault
		}
	}
	return target{fault: missingModule}
}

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
