package baseline

import (
	"regexp"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/digest"
	"evidence/internal/doc"
)

const (
	digestLength = 12
	maxListed    = 4
)

// Digest stands for a value in a subject. It tells the value from others, and does not show it.
func Digest(value any) string {
	return "#" + digest.SHA256([]byte(doc.Compact(value)))[:digestLength]
}

// nameLike matches what a person would call a field, such as b64_json, and an index.
var nameLike = regexp.MustCompile(`^[A-Za-z_$@*-]{0,32}(\d{1,3}[A-Za-z_]{0,16})?$`)

// Path spells a path for a subject. A key that is no name may be data, such as a token, so it gives way to its digest.
func Path(path eventmap.Path) string {
	if len(path) == 0 {
		return "the whole value"
	}
	steps := make([]string, len(path))
	for i, step := range path {
		steps[i] = step.Name()
		if !nameLike.MatchString(steps[i]) {
			steps[i] = Digest(steps[i])
		}
	}
	return strings.Join(steps, ".")
}

// Join makes one subject of several parts, whatever their order. A digest stands for the end of a long list.
func Join(parts []string, separator string) string {
	parts = slices.Compact(slices.Sorted(slices.Values(parts)))
	if len(parts) > maxListed {
		parts = append(parts[:maxListed:maxListed], "more "+Digest(parts[maxListed:]))
	}
	return strings.Join(parts, separator)
}
