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
			p.Fail(pair.Line, "write CODE: YOUR_NAME; "+suggest.Hint(pair.Key, RefusalCodes), "there is no code %q", pair.Key)
			continue
		}
		p.Require(entry, pair.Key)
		names[eventmap.Code(pair.Key)] = p.Strings(pair)
	}
	return names
}
