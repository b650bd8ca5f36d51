package adapter

import (
	"path"
	"path/filepath"

	"github.com/bmatcuk/doublestar/v4"

	"evidence/internal/doc"
)

// captures reads the patterns of a surface's further captures.
func (p *parser) captures(entry doc.Entry) []Glob {
	var globs []Glob
	for _, item := range p.Each(entry) {
		text := p.String(item)
		pattern := path.Clean(text)
		switch {
		case text == "":
		case !filepath.IsLocal(pattern):
			p.Fail(item.Line, "write it from the top of the project, as in tests/cassettes/**",
				"%q leads outside the project", text)
		case !doublestar.ValidatePattern(pattern):
			p.Fail(item.Line, "close each [ and {", "%q is not a pattern", text)
		default:
			globs = append(globs, Glob{Pattern: pattern, At: p.At(item.Line)})
		}
	}
	return globs
}
