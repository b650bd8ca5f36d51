package draft

import (
	"regexp"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/doc"
	"evidence/internal/draft/guess"
	"evidence/internal/mapgen"
	"evidence/internal/shape"
)

// exception is a proposed exception. Its witness is some recordings, or a quote.
type exception struct {
	subject  []string // the lines that say what it is for
	captures []any
	file     string
	quote    string
	fault    string // why the judge has refused it
}

func (e *exception) lines() []*line {
	why := "No schema of this upstream declares it, and a recording shows it."
	witness := "{capture: " + spellOneOrList(e.captures) + "}"
	if e.captures == nil {
		why = "No schema of this upstream declares it, and this text names it."
		witness = "{file: " + doc.Spell(e.file) + ", quote: " + doc.Compact(e.quote) + "}"
	}
	var lines []*line
	for _, text := range append(slices.Clip(e.subject), "why: "+why, "witness: "+witness) {
		lines = append(lines, &line{text: text})
	}
	return lines
}

// addWitnesses proposes an exception for each claim that fails, if a recording or a pinned file shows it.
func (d *drafter) addWitnesses(v verdict) (changed bool) {
	if v.surface == nil {
		return false
	}
	before := d.witnessCount()
	for _, claim := range v.surface.Claims {
		switch {
		case !claim.Failed():
		case claim.Kind == mapgen.KindRoute:
			route, _ := shape.ParseRoute(claim.Wire)
			d.addQuote([]string{"route: " + spellText(claim.Wire)}, routePattern(route))
		case claim.Values != nil && !claim.Negated && !claim.Lookup.Shape.Takes(shape.Boolean):
			for _, value := range claim.Values {
				d.addWitness(claim, value)
			}
			if !claim.Lookup.Declared() {
				d.addWitness(claim, nil)
			}
		default:
			d.addWitness(claim, nil)
		}
	}
	return d.witnessCount() > before
}

// dropUnwitnessed takes out what no recording shows, where the same exception or the same test has more that one does.
func (d *drafter) dropUnwitnessed(v verdict) (changed bool) {
	if v.surface == nil {
		return false
	}
	for _, claim := range v.surface.Claims {
		if !claim.Failed() || !claim.Exception.CitesCapture() {
			continue
		}
		binding, _ := d.bindingAt(v, claim.At.Line)
		isUnseen := func(value any) bool { return d.traffic.witnessOf(claim, value) == "" }
		seen := slices.DeleteFunc(slices.Clone(claim.Values), isUnseen)

		showsNothing := len(seen) == 0 && (claim.Values != nil || isUnseen(nil))
		if doubt := v.page.doubts[claim.At.Line]; doubt != nil && showsNothing {
			*doubt = "no schema of this upstream declares " + claim.Wire + " here, and no recording shows it"
			changed = true
		} else if binding != nil && len(seen) < len(claim.Values) {
			isClaimed := func(test guess.Test) bool { return test.Path.String() == claim.Wire && test.Is != nil }
			if i := slices.IndexFunc(binding.When, isClaimed); i >= 0 {
				binding.When[i].Is = seen
				changed = true
			}
		}
	}
	return changed
}

func (d *drafter) witnessCount() (count int) {
	for _, e := range d.plan.exceptions {
		count += max(len(e.captures), 1)
	}
	return count
}

// addWitness looks for a witness of a claim's path or, if the value is not nil, of that constant.
func (d *drafter) addWitness(claim *mapgen.Claim, value any) {
	subject := []string{"wire: " + spellPath(claim.Lookup.Path)}
	if value != nil {
		subject = append(subject, "value: "+spellValue(value))
	}

	// What a client sends shows nothing of upstream.
	isUpstreams := !claim.Side.Request || !claim.Side.Writes
	if name := d.traffic.witnessOf(claim, value); isUpstreams && name != "" {
		e := d.exceptionFor(subject)
		if e.quote == "" && !slices.Contains(e.captures, any(name)) {
			e.captures = append(e.captures, name)
		}
		return
	}

	// Only a name with several parts is rare enough that its mention means something.
	if text, isText := value.(string); isText && strings.ContainsAny(text, "./_") {
		d.addQuote(subject, regexp.MustCompile("[\"'`]"+regexp.QuoteMeta(text)+"[\"'`]"))
	}
}

func (d *drafter) exceptionFor(subject []string) *exception {
	for _, e := range d.plan.exceptions {
		if slices.Equal(e.subject, subject) {
			return e
		}
	}
	e := &exception{subject: subject}
	d.plan.exceptions = append(d.plan.exceptions, e)
	return e
}

// routePattern matches a route's path, soon after its method.
func routePattern(route shape.Route) *regexp.Regexp {
	parts := eventmap.Parameter.Split(route.Path, -1)
	for i, part := range parts {
		parts[i] = regexp.QuoteMeta(part)
	}
	return regexp.MustCompile(`(?i:` + route.Method + `)\W{1,4}` + strings.Join(parts, `\S+?`) + "[\"'`]")
}

// addQuote cites the shortest text of the pin that a pattern matches, and that its file has only once.
// Where the match itself is not alone, that is its whole line.
func (d *drafter) addQuote(subject []string, pattern *regexp.Regexp) {
	const longest = 400 // a longer line is from a minified file
	const mostMatches = 8
	var bestFile, best string
	for _, file := range d.pinnedTexts() {
		for _, match := range pattern.FindAllStringIndex(file.text, mostMatches) {
			start := strings.LastIndexByte(file.text[:match[0]], '\n') + 1
			whole, _, _ := strings.Cut(file.text[start:], "\n")
			for _, quote := range []string{file.text[match[0]:match[1]], strings.TrimSpace(whole)} {
				isShorter := len(quote) <= longest && (best == "" || len(quote) < len(best))
				if isShorter && strings.Count(file.text, quote) == 1 {
					bestFile = file.name
					best = quote
				}
			}
		}
	}
	if best == "" {
		return
	}
	if e := d.exceptionFor(subject); e.captures == nil && e.quote == "" {
		e.file = bestFile
		e.quote = best
	}
}
