package typescript

import (
	"slices"

	"evidence/internal/shape"
)

// judgedFormats gives the format for each of zod's kinds of string that the judge can hold a text to.
var judgedFormats = map[string]string{
	"datetime": "date-time",
	"date":     "date",
	"uuid":     "uuid",
	"guid":     "uuid",
	"url":      "uri",
	"email":    "email",
	"base64":   "byte",
}

// moreZodFormats lists the kinds of string that are not in zodFormats.
var moreZodFormats = []string{
	"uuidv6", "xid", "ksuid", "cidr", "cidrv4", "cidrv6", "mac", "e164", "hex", "hash", "stringFormat",
	"lowercase", "uppercase",
}

// withoutOffset matches a date-time in UTC. zod refuses 10:00:00+02:00 unless it is told otherwise.
const withoutOffset = `^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?Z$`

// withoutOffsetOrSeconds is the same for the versions that let the seconds be left out.
const withoutOffsetOrSeconds = `^\d{4}-\d\d-\d\dT\d\d:\d\d(?::\d\d(?:\.\d+)?)?Z$`

func isZodFormat(name string) bool {
	_, ok := zodFormats[name]
	return ok || slices.Contains(moreZodFormats, name)
}

// zodFormat holds a term's strings to the kind that a call such as .email() names.
func (r *reader) zodFormat(t *term, c call) *term {
	format, isJudged := judgedFormats[c.name]
	if !isJudged {
		return r.guard(t, c.nameAt, c.name+" checks it in a way that is not worked out")
	}

	return lazyTerm(c.at, func() *term {
		options := c.arg(0)
		limits := shape.Limits{Format: format}
		if c.name == "datetime" && r.decodes() && allowsOnlyUTC(options) {
			limits.Pattern = withoutOffsetOrSeconds
			if c.zod.are(laterZod4) {
				limits.Pattern = withoutOffset
			}
		}

		formatted := r.limitUnchanged(t, c, func(v *variant) { v.restrict(limits) })
		if !hasOnlyOptions(options, "message", "error", "abort", "offset") {
			return r.guard(formatted, c.nameAt, c.name+" has options that are not worked out")
		}
		return formatted
	})
}

// allowsOnlyUTC reports whether the options of a date-time certainly ask for the Z at its end.
func allowsOnlyUTC(options *value) bool { return isOff(options, "offset") && isOff(options, "local") }

// isOff reports whether an option is certainly false or not given.
func isOff(options *value, name string) bool {
	if options.mayHaveUnknownEntries() {
		return false
	}
	option := options.entry(name)
	return option == nil || option.isFalse()
}

// hasOnlyOptions reports whether a check is given no more than a message, or options of the allowed names.
func hasOnlyOptions(options *value, allowed ...string) bool {
	if options.mayHaveUnknownEntries() {
		return false
	}
	if offset := options.entry("offset"); offset != nil && offset.kind != constantKind {
		return false
	}
	return !slices.ContainsFunc(options.entries, func(e entry) bool { return !slices.Contains(allowed, e.name) })
}
