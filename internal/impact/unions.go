package impact

import (
	"cmp"
	"slices"
	"sort"

	"evidence/internal/doc"
	"evidence/internal/finding/suggest"
	"evidence/internal/shape"
)

const (
	// maxCandidates bounds the new variants that are weighed for one old one,
	// so that a large union does not cost the square of its size.
	maxCandidates = 200

	// unmatchedBonus breaks a tie in favour of a variant that has no counterpart yet.
	unmatchedBonus = 0.01

	// minPairSimilarity is how alike two variants must be to be paired where one has no tag.
	minPairSimilarity = 0.5

	// A lost variant may have been renamed to a new one whose fields are this
	// similar, or whose tag is within this many edits of its own.
	minRenameSimilarity = 0.6
	maxRenameDistance   = 2
)

// compareObjects compares the objects that one location allows at each revision.
//
// Where there are several, it must first work out which new variant each old
// one became. The names of their schemas and their order play no part. Given
//
//	before: {type: "text", text}  |  {type: "ping"}   |  {id, result}
//	after:  {id, result, meta}    |  {type: "image"}  |  {type: "text", delta}
//
// it pairs the two texts by their tag, and the two untagged variants by their
// fields. Each pair is compared field by field. That leaves ping as lost, and
// image as gained.
func (d *differ) compareObjects(before, after []*shape.Alt, at location) {
	if len(before) == 1 && len(after) == 1 {
		d.compareFields(before[0], after[0], at)
		return
	}

	u := newUnionDiff(d, before, after, at)
	start := len(d.changes)
	u.comparePairs()
	u.markUnavoidable(d.changes[start:])
	u.addUnpaired()
}

// unionDiff is the comparison of the old and the new variants at one location.
type unionDiff struct {
	differ        *differ
	at            location
	before, after []*variant

	// These index the new variants.
	byLayout    map[string][]*variant
	bySignature map[string][]*variant
	byTag       shape.TagIndex[*variant]
}

func newUnionDiff(d *differ, before, after []*shape.Alt, at location) *unionDiff {
	oldKey := shape.TagOf(before)
	newKey := shape.TagOf(after)
	u := &unionDiff{
		differ:      d,
		at:          at,
		before:      variantsOf(before, cmp.Or(oldKey, newKey)),
		after:       variantsOf(after, cmp.Or(newKey, oldKey)),
		byLayout:    map[string][]*variant{},
		bySignature: map[string][]*variant{},
		byTag:       shape.TagIndex[*variant]{Key: cmp.Or(newKey, oldKey)},
	}
	for _, v := range u.after {
		u.byLayout[v.layout] = append(u.byLayout[v.layout], v)
		u.bySignature[v.signature] = append(u.bySignature[v.signature], v)
		u.byTag.Add(v, v.Alt)
	}
	return u
}

// comparePairs finds the old variants' counterparts in four rounds, from the
// surest sign to the weakest, so that a guess never comes before a sure match.
func (u *unionDiff) comparePairs() {
	for _, old := range u.before {
		u.pair(old, u.byLayout[old.layout])
	}
	for _, old := range u.before {
		u.pair(old, u.bySignature[old.signature])
	}
	// The tag's key may have been renamed, or another constant may have changed.
	for _, old := range u.before {
		u.pair(old, u.withTagOf(old))
	}
	for _, old := range u.before {
		u.pair(old, u.after)
	}
}

// withTagOf lists the new variants that have a variant's tag, or like it have none.
func (u *unionDiff) withTagOf(v *variant) []*variant {
	if !v.isTagged() {
		return u.byTag.Untagged
	}
	return u.byTag.Select(v.tag.V)
}

// pair compares an old variant with the best of the candidates, unless it has
// a counterpart already or none of them will do.
func (u *unionDiff) pair(old *variant, candidates []*variant) {
	if old.matched {
		return
	}
	counterpart := u.bestMatch(old, candidates)
	if counterpart == nil {
		return
	}
	old.matched = true
	counterpart.matched = true

	here := u.inOldVariant()
	if old.isTagged() {
		here.variants = append(slices.Clip(here.variants), old.name(u.at))
	}
	u.differ.compareFields(old.Alt, counterpart.Alt, here)
}

// inOldVariant is the union's location, for a change that concerns only one of its old variants.
func (u *unionDiff) inOldVariant() location {
	here := u.at
	here.avoidable = u.at.avoidable || len(u.before) > 1
	return here
}

// bestMatch is the most similar of the candidates that an old variant may have become, or nil.
func (u *unionDiff) bestMatch(old *variant, candidates []*variant) *variant {
	var best *variant
	var bestScore float64
	for _, candidate := range capped(candidates) {
		if !u.mayPair(old, candidate) {
			continue
		}
		score := u.differ.similarity(old, candidate)
		if !candidate.matched {
			score += unmatchedBonus
		}
		if best == nil || score > bestScore {
			best = candidate
			bestScore = score
		}
	}
	return best
}

// mayPair reports whether an old variant can have become a new one. Several old
// variants may become the same new one, as when upstream merges them.
func (u *unionDiff) mayPair(old, candidate *variant) bool {
	if !old.isTagged() || !candidate.isTagged() {
		return !disjoint(old, candidate) && u.differ.similarity(old, candidate) >= minPairSimilarity
	}
	if old.tag.V != candidate.tag.V {
		return false
	}

	// The only variant with this tag is the counterpart, even if another of its constants has changed.
	isOnlyChoice := len(u.withTagOf(candidate)) == 1 && !candidate.matched
	return isOnlyChoice || !disjoint(old, candidate)
}

// markUnavoidable looks among the pairs' changes for a field that every variant
// now requires. A writer cannot get round that by choosing another variant.
func (u *unionDiff) markUnavoidable(changes []change) {
	wording := func(c change) string { return c.path.String() + c.says }

	occurrences := map[string]int{}
	for _, c := range changes {
		occurrences[wording(c)]++
	}
	for i, c := range changes {
		if c.kind == newlyRequired && occurrences[wording(c)] >= len(u.before) {
			changes[i].avoidable = u.at.avoidable
		}
	}
}

// addUnpaired records the old variants with no counterpart as lost, and the new ones as gained.
func (u *unionDiff) addUnpaired() {
	gone := unmatched(u.before)
	added := unmatched(u.after)
	someSurvive := len(gone) < len(u.before)

	noun := "variant"
	if len(u.at.path) == 0 && !u.differ.side.Request {
		noun = "event"
	}

	for _, old := range gone {
		// A reader has no tag by which to miss an untagged variant.
		goesUnmissed := !old.isTagged() && someSurvive
		removal := kind{
			name:         variantRemoved,
			breaksReader: !isBlank(old.Alt) && !goesUnmissed,
			breaksWriter: !u.isStillTaken(old),
		}
		here := u.inOldVariant()
		here.was = old.tag.At
		here.holder = old.Alt
		c := u.differ.add(removal, here, "lost the %s %s", noun, old.name(u.at))

		if renamed := u.likelyRenamedVariant(old, len(gone), added); renamed != nil {
			c.hint = renameHint(doc.Spell(renamed.tag.V))
			c.now = renamed.tag.At
			renamed.matched = true
		}
	}

	for _, gained := range unmatched(added) {
		here := u.at
		here.was = shape.Place{}
		here.now = gained.tag.At
		u.differ.add(variantAdded, here, "gained the %s %s", noun, gained.name(u.at))
	}
}

// isStillTaken reports whether some new variant takes every value of a lost one, and
// is meant to. One that only lets the old fields through as keys that it does not know is not.
func (u *unionDiff) isStillTaken(old *variant) bool {
	return slices.ContainsFunc(capped(u.byTag.Untagged), func(candidate *variant) bool {
		isMeant := isMap(candidate.Alt) || declaresAll(candidate.Alt, old.Alt)
		return isMeant && u.differ.judge.Fits(shape.Of(old.Alt), shape.Of(candidate.Alt)).Holds()
	})
}

// likelyRenamedVariant picks the new variant that is a lost one under another tag, or nil.
func (u *unionDiff) likelyRenamedVariant(old *variant, goneCount int, added []*variant) *variant {
	if !old.isTagged() {
		return nil
	}
	oldTag := doc.Spell(old.tag.V)

	var candidates []*variant
	var tags []string
	for _, candidate := range capped(added) {
		if candidate.matched || !candidate.isTagged() {
			continue
		}
		tag := doc.Spell(candidate.tag.V)
		hasLikeFields := u.differ.similarity(old, candidate) >= minRenameSimilarity
		if hasLikeFields || suggest.Distance(oldTag, tag) <= maxRenameDistance {
			candidates = append(candidates, candidate)
			tags = append(tags, tag)
		}
	}

	i, ok := likelyRename(oldTag, goneCount, tags)
	if !ok {
		return nil
	}
	return candidates[i]
}

func unmatched(variants []*variant) []*variant {
	return slices.DeleteFunc(slices.Clone(variants), func(v *variant) bool { return v.matched })
}

// capped picks the candidates that are weighed. Of too many, it starts at the first that has
// no counterpart yet, since revisions mostly keep their order.
func capped(candidates []*variant) []*variant {
	if len(candidates) <= maxCandidates {
		return candidates
	}
	// Those with a counterpart are mostly at the start, so a search by halves will do.
	start := sort.Search(len(candidates)-maxCandidates, func(i int) bool { return !candidates[i].matched })
	return candidates[start : start+maxCandidates]
}
