package adapter

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"evidence/internal/doc"
)

// captures reads the patterns of a surface's further captures. One that starts with ! leaves files out.
func (p *parser) captures(s *Surface, entry doc.Entry) {
	for _, item := range p.Each(entry) {
		text, leavesOut := strings.CutPrefix(p.String(item), "!")
		pattern := path.Clean(text)
		switch {
		case text == "":
			p.Fail(item.Line, `a pattern that starts with ! or * goes in quotes, as in "!**/*.png"`,
				"the pattern is empty")
		case !filepath.IsLocal(pattern):
			p.Fail(item.Line, "write it from the top of the project, as in tests/cassettes/**",
				"%q leads outside the project", text)
		case !doublestar.ValidatePattern(pattern):
			p.Fail(item.Line, "close each [ and {", "%q is not a pattern", text)
		case leavesOut:
			s.NotCaptures = append(s.NotCaptures, pattern)
		default:
			s.Captures = append(s.Captures, Glob{Pattern: pattern, At: p.At(item.Line)})
		}
	}
}

// hosts reads the hosts that a surface's captures are of.
func (p *parser) hosts(entry doc.Entry) []string {
	hosts := p.Strings(entry)
	for _, host := range hosts {
		if strings.ContainsAny(host, "/@ ") {
			p.Fail(entry.Line, "write its name alone, as in api.example.com", "one of the hosts is an address")
		}
	}
	return hosts
}
