package conform

import (
	"maps"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/shape"
)

// A tag is a value that tells upstream's events apart. With its path, it is spelt as in "type=word".

// tagPaths gives the path of each tag, by its text.
func tagPaths(frames *shape.Shape) map[string]eventmap.Path {
	paths := map[string]eventmap.Path{}
	for _, event := range shape.EvidentEvents(frames) {
		for _, tag := range event.Tags {
			paths[tag.Path.String()] = shape.LookupResult{Path: tag.Path}.MapPath()
		}
	}
	return paths
}

// declaredTags spells each tag that upstream's events have at those paths.
func declaredTags(frames *shape.Shape, paths map[string]eventmap.Path) map[string]bool {
	declared := map[string]bool{}
	for name, path := range paths {
		for _, alt := range shape.Lookup(frames, path).Shape.Alts() {
			for _, constant := range alt.Values {
				declared[spellTag(name, constant.V)] = true
			}
		}
	}
	return declared
}

func spellTag(name string, value any) string { return name + "=" + shape.Excerpt(value) }

// tagsOf spells each of a frame's tags, with spaces between them. It is empty for a frame that has none.
func (c *Checker) tagsOf(frame any, spell func(name string, value any) string) string {
	var tags []string
	for _, name := range slices.Sorted(maps.Keys(c.tags)) {
		for _, value := range c.tags[name].Values(frame) {
			tags = append(tags, spell(name, value))
		}
	}
	return strings.Join(tags, " ")
}
