package audit

import (
	"evidence/eventmap"
	"evidence/internal/mapgen"
)

// Grade is a grade, with what it means and how many claims have it.
type Grade struct {
	Name    string
	Meaning string
	Count   int
}

var meanings = map[eventmap.Grade]string{
	eventmap.Declared:  "Upstream's own schema for this side, its root, declares it.",
	eventmap.Quoted:    "The root does not declare it. A passage or another schema of the same upstream shows it.",
	eventmap.Borrowed:  "Another upstream's schema stands in for the root. This upstream may differ from it.",
	eventmap.Observed:  "No pinned file shows it. A capture of real traffic does.",
	eventmap.Extension: "The name is the adapter's own, and upstream knows nothing of it.",
	eventmap.Unproven:  "Nothing shows it. It rests on the reason that its author gives.",
	mapgen.Failed:      "It does not hold.",
}

// excused is no grade of a claim's. Only a field of the user's types has it.
var excused = Grade{
	Name:    "excused",
	Meaning: "A type that is used at several places has a field that upstream has at only some.",
}

// Grades lists every grade, from the strongest.
func (r *Report) Grades() []Grade {
	counts := map[string]int{}
	for _, claim := range r.claims() {
		counts[claim.Grade]++
	}
	var grades []Grade
	for _, grade := range append(mapgen.Grades(), mapgen.Failed) {
		if grade == mapgen.Failed && counts[excused.Name] > 0 {
			grades = append(grades, Grade{Name: excused.Name, Meaning: excused.Meaning, Count: counts[excused.Name]})
		}
		name := mapgen.GradeName(grade)
		grades = append(grades, Grade{Name: name, Meaning: meanings[grade], Count: counts[name]})
	}
	return grades
}
