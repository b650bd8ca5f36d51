package eventmap

import "strings"

// jsonCodec is the one codec that a [Conversion] may name.
const jsonCodec = "json"

// Decode returns the canonical form of a wire value.
//
//	Values [{"end_turn", "stop"}]   "end_turn" becomes "stop"
//	StripPrefix "agent/"            "main" becomes "agent/main"
//	Codec "json"                    "[1]" becomes [1], and "" becomes null
func (c Conversion) Decode(v any) (any, error) {
	for _, pair := range c.Values {
		if Equal(pair.Wire, v) {
			return pair.Canonical, nil
		}
	}
	if c.Codec == "" && c.StripPrefix == "" {
		return v, nil
	}

	text, isText := v.(string)
	if !isText {
		return nil, fail(InvalidRequest, "it must be a string, not %s", TypeOf(v))
	}
	if c.Codec == "" {
		return c.StripPrefix + text, nil
	}
	if text == "" {
		return nil, nil
	}
	return ParseJSON([]byte(text))
}

// Encode returns the wire form of a canonical value. A value that Decode would not
// give back is a [CapabilityMismatch].
func (c Conversion) Encode(v any) (any, error) {
	switch {
	case c.Codec != "":
		data, err := marshal(v)
		return string(data), err
	case c.StripPrefix != "":
		return c.withoutPrefix(v)
	default:
		return c.wireSpelling(v)
	}
}

func (c Conversion) withoutPrefix(v any) (any, error) {
	text, _ := v.(string)
	name, hasPrefix := strings.CutPrefix(text, c.StripPrefix)
	if !hasPrefix || name == "" {
		return nil, fail(CapabilityMismatch, "%s is not of the form %sNAME", shortJSON(v), c.StripPrefix)
	}
	return name, nil
}

// wireSpelling looks a canonical value up in Values. One that is not listed goes as
// it is, unless that is how the wire spells another value.
func (c Conversion) wireSpelling(v any) (any, error) {
	for _, pair := range c.Values {
		if Equal(pair.Canonical, v) {
			return pair.Wire, nil
		}
	}

	decoded, _ := c.Decode(v) // with only Values, it cannot fail
	if !Equal(decoded, v) {
		return nil, fail(CapabilityMismatch, "%s would be read back as %s", shortJSON(v), shortJSON(decoded))
	}
	return v, nil
}
