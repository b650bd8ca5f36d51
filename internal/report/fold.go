package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"evidence/internal/finding"
	"evidence/internal/finding/phrase"
)

// foldable is a result whose findings are shortened for people, unless they ask for all.
type foldable interface {
	fold(finding.List) finding.List
}

const (
	verboseHint     = "--verbose lists them"
	maxFoldedPlaces = 4
)

func (r *Verify) fold(findings finding.List) finding.List { return foldNotes(foldFiles(findings)) }

func (r *Conform) fold(findings finding.List) finding.List { return foldFiles(findings) }

// foldBy puts one finding in the place of each group of several, where the first of them stood.
// A finding whose key is the zero value is in no group.
func foldBy[K comparable](
	findings finding.List, keyOf func(finding.Finding) K, summarize func(finding.List) finding.Finding,
) finding.List {
	var none K
	groups := map[K]finding.List{}
	for _, f := range findings {
		key := keyOf(f)
		groups[key] = append(groups[key], f)
	}

	var folded finding.List
	for _, f := range findings {
		key := keyOf(f)
		switch group := groups[key]; {
		case key == none || len(group) == 1:
			folded = append(folded, f)
		case group != nil:
			folded = append(folded, summarize(group))
			delete(groups, key)
		}
	}
	return folded
}

// trafficRules are those that many captures of one service may all break in the same way.
var trafficRules = []finding.Rule{
	finding.FrameInvalid, finding.FrameUnknown, finding.RequestInvalid, finding.StreamTruncated, finding.StreamOrder,
	finding.TextUnread, finding.CaptureSecret, finding.CheckPartial,
}

// foldFiles makes one finding of those that say the same of several captures.
func foldFiles(findings finding.List) finding.List {
	keyOf := func(f finding.Finding) finding.Finding {
		if !slices.Contains(trafficRules, f.Rule) || f.Count == 0 {
			return finding.Finding{}
		}
		return finding.Finding{
			Rule: f.Rule, Severity: f.Severity, Adapter: f.Adapter, Surface: f.Surface, Message: f.Message,
		}.From(f.Upstream)
	}
	return foldBy(findings, keyOf, func(group finding.List) finding.Finding {
		first := group[0]
		others := fmt.Sprintf("the same is in %s; %s", phrase.Count(len(group)-1, "other file"), verboseHint)
		first.Hint = strings.TrimPrefix(first.Hint+"; "+others, "; ")
		return first
	})
}

// summariesAsNotes is for the rules whose own summary is that of an error.
var summariesAsNotes = map[finding.Rule]string{
	finding.FrameInvalid:   "Frames differ from upstream's shapes in ways that are allowed or accepted",
	finding.RequestInvalid: "Requests fit several branches of a oneOf",
}

// foldNotes makes one line of the notes of each rule.
func foldNotes(findings finding.List) finding.List {
	keyOf := func(f finding.Finding) finding.Rule {
		if f.Severity != finding.Note {
			return ""
		}
		return f.Rule
	}
	return foldBy(findings, keyOf, func(group finding.List) finding.Finding {
		rule := group[0].Rule
		summary := cmp.Or(summariesAsNotes[rule], rule.Summary())
		note := finding.New(rule, "%s%s (%s%s; %s)",
			strings.ToLower(summary[:1]), summary[1:], phrase.Count(len(group), "note"), onSurfaces(group), verboseHint)
		return note.Rated(finding.Note)
	})
}

// onSurfaces words which surfaces some findings are about, as in " on a/b, a/c".
func onSurfaces(findings finding.List) string {
	var names []string
	for _, f := range findings {
		if name := f.Adapter + "/" + f.Surface; f.Surface != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if names == nil {
		return ""
	}
	return " on " + phrase.List(names, maxFoldedPlaces)
}
