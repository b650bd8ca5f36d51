package python

import (
	"strings"

	"evidence/internal/shape"
)

// textFormat is a library's type that JSON lacks, and that pydantic writes as a text.
type textFormat struct {
	format    string // the judge's name for it, if it has one
	isChecked bool   // pydantic asks more of the text than that
}

var textFormats = map[string]textFormat{
	"builtins.bytes":         {},
	"datetime.date":          {format: "date"},
	"datetime.datetime":      {format: "date-time"},
	"datetime.time":          {isChecked: true},
	"datetime.timedelta":     {isChecked: true},
	"decimal.Decimal":        {},
	"ipaddress.IPv4Address":  {isChecked: true},
	"ipaddress.IPv6Address":  {isChecked: true},
	"pathlib.Path":           {},
	"pydantic.AnyHttpUrl":    {format: "uri", isChecked: true},
	"pydantic.AnyUrl":        {format: "uri"},
	"pydantic.AwareDatetime": {format: "date-time"},
	"pydantic.Base64Bytes":   {isChecked: true},
	"pydantic.Base64Str":     {isChecked: true},
	"pydantic.DirectoryPath": {isChecked: true},
	"pydantic.EmailStr":      {format: "email", isChecked: true},
	"pydantic.FilePath":      {isChecked: true},
	"pydantic.FileUrl":       {format: "uri", isChecked: true},
	"pydantic.HttpUrl":       {format: "uri", isChecked: true},
	"pydantic.IPvAnyAddress": {isChecked: true},
	"pydantic.NaiveDatetime": {},
	"pydantic.SecretBytes":   {},
	"pydantic.SecretStr":     {},
	"pydantic.StrictBytes":   {},
	"pydantic.UUID1":         {format: "uuid", isChecked: true},
	"pydantic.UUID4":         {format: "uuid", isChecked: true},
	"pydantic.UUID5":         {format: "uuid", isChecked: true},
	"pydantic.UUID7":         {format: "uuid", isChecked: true},
	"uuid.UUID":              {format: "uuid"},
}

// The further texts that pydantic takes for these types.
const (
	day           = `^\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])`
	minute        = `([01]\d|2[0-3]):[0-5]\d`
	timestampText = `^[+-]?(\d{1,14}(\.\d*)?|\.\d+)$`
	midnightText  = day + `[Tt _]00:00(:00([.,]0+)?)?([Zz]|[+-]\d\d:?\d\d)?$`
	naiveText     = day + `([Tt _]` + minute + `(:[0-5]\d([.,]\d+)?)?)?$`
	underscored   = day + `_` + minute + `(:[0-5]\d([.,]\d+)?)?([Zz]|[+-]\d\d:?\d\d)?$`
	decimalText   = `^[\s_]*[+-]?_*(\d[\d_]*(\.[\d_]*)?|\._*\d[\d_]*)([eE][+-]?_*\d[\d_]*)?\s*$`

	secondsInDay = "86400"
)

// formatted reads a type that JSON lacks, such as datetime. It returns nil for a name that it does not know.
func (c *codeReader) formatted(name string, in reading) *shape.Shape {
	format, ok := textFormats[name]
	if !ok {
		return nil
	}
	at := c.at(in.node)
	text := shape.Of(&shape.Alt{Type: shape.String, At: at, Limits: shape.Limits{Format: format.format}})

	switch {
	case !in.rules.isPydantic:
		return shape.Unresolved(at, "JSON has no "+lastPart(name)+", and no model says how it is converted")
	case !c.decodes():
		return c.writtenFormat(name, text, in)
	case in.rules.version == version1:
		return shape.Union(text, shape.Unresolved(at, "pydantic 1 has its own ways to read a "+lastPart(name)))
	}

	s := c.acceptedFormat(name, text, in)
	isDecoded := isBytes(name) && in.rules.settings["val_json_bytes"] != nil
	if format.isChecked || isDecoded {
		s = c.guard(s, in.node, "pydantic checks it as "+lastPart(name))
	}
	return c.guardLimits(s, in.demands.limits)
}

func isBytes(name string) bool { return strings.HasSuffix(strings.ToLower(name), "bytes") }

// acceptedFormat adds the other values that pydantic 2 takes for a type to its usual text.
func (c *codeReader) acceptedFormat(name string, text *shape.Shape, in reading) *shape.Shape {
	at := c.at(in.node)
	numbers := shape.Plain(shape.Number, at)
	timestamps := textLike(timestampText, at)
	lax := func(always *shape.Shape, others ...*shape.Shape) *shape.Shape {
		if !c.coerces(in) {
			return always
		}
		return shape.Union(always, shape.Union(others...))
	}

	switch name {
	case "decimal.Decimal":
		return shape.Union(numbers, textLike(decimalText, at))
	case "datetime.datetime":
		days := shape.Of(&shape.Alt{Type: shape.String, At: at, Limits: shape.Limits{Format: "date"}})
		return lax(shape.Union(text, timestamps, textLike(underscored, at)), days, numbers)
	case "pydantic.AwareDatetime":
		return lax(shape.Union(text, timestamps), numbers)
	case "pydantic.NaiveDatetime":
		return textLike(naiveText, at)
	case "datetime.date":
		const why = "a timestamp is a date only at midnight"
		midnights := shape.Of(&shape.Alt{Type: shape.Integer, At: at, Limits: shape.Limits{MultipleOf: secondsInDay}})
		always := shape.Union(text, c.guard(timestamps, in.node, why))
		return lax(always, textLike(midnightText, at), c.guard(midnights, in.node, why))
	case "datetime.time":
		return lax(text, numbers)
	case "datetime.timedelta", "ipaddress.IPv4Address", "ipaddress.IPv6Address", "pydantic.IPvAnyAddress":
		return shape.Union(text, numbers, shape.Plain(shape.Boolean, at))
	case "pydantic.SecretStr":
		return c.text(in.item(in.node))
	}
	return text
}

// writtenFormat returns what is written for a type, which is its usual text unless a setting says otherwise.
func (c *codeReader) writtenFormat(name string, text *shape.Shape, in reading) *shape.Shape {
	at := c.at(in.node)
	settings := in.rules.settings
	isTemporal := strings.Contains(strings.ToLower(name), "date")
	isSpan := name == "datetime.timedelta"

	switch {
	case settings["json_encoders"] != nil:
		return shape.Unresolved(c.at(settings["json_encoders"]), "json_encoders may decide how it is written")
	case isTemporal && settings["ser_json_temporal"] != nil:
		return shape.Unresolved(c.at(settings["ser_json_temporal"]), "ser_json_temporal decides how it is written")
	case isSpan && settings["ser_json_timedelta"] != nil:
		return shape.Unresolved(c.at(settings["ser_json_timedelta"]), "ser_json_timedelta decides how it is written")
	case !isSpan && name != "decimal.Decimal":
		return text
	case in.rules.version == version1:
		return shape.Plain(shape.Number, at)
	case in.rules.version == eitherVersion:
		return shape.Unresolved(at, "pydantic 1 writes it as a number, and pydantic 2 as a string")
	}
	return text
}
