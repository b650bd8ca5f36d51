package adapter

import (
	"slices"

	"evidence/eventmap"
	"evidence/internal/doc"
	"evidence/internal/finding/suggest"
)

// RefusalCodes lists the codes with which an adapter may refuse an input.
var RefusalCodes = []string{
	string(eventmap.InvalidRequest), string(eventmap.CapabilityMismatch), string(eventmap.SequenceGap),
	string(eventmap.ForeignRunID), string(eventmap.EventAfterTerminal), string(eventmap.StreamTruncated),
	string(eventmap.HTTPStatus), string(eventmap.InvalidMap),
}

// errorCodes reads the names that the user's adapter has for those codes.
func (p *parser) errorCodes(entry doc.Entry) map[eventmap.Code][]string {
	names := map[eventmap.Code][]string{}
	for _, pair := range p.Pairs(entry) {
		if !slices.Contains(RefusalCodes, pair.Key) {
			hint := "write CODE: YOUR_NAME; " + suggest.Hint(pair.Key, RefusalCodes)
			p.Fail(pair.Line, hint, "there is no code %q", pair.Key)
			continue
		}
		own := p.Strings(pair)
		if len(own) == 0 || slices.Contains(own, "") {
			p.Fail(pair.Line, "write your adapter's name for it, or remove the line", "%s has no name", pair.Key)
		}
		names[eventmap.Code(pair.Key)] = own
	}
	return names
}
