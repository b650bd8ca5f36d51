package schema

import (
	"cmp"
	"regexp"
	"slices"

	"evidence/internal/doc"
	"evidence/internal/shape"
)

func securitySchemes(op operation) cursor {
	return op.top.get("components").get("securitySchemes")
}

// apiKeys lists the headers, query parameters and cookies in which an operation's security
// schemes take a key. None is marked as required, since schemes are often alternatives.
func (r *Reader) apiKeys(op operation) []shape.Field {
	var keys []shape.Field
	schemes := securitySchemes(op)
	for _, entry := range schemes.Value.Pairs() {
		scheme, _ := r.dereference(schemes.enter(entry)) // a broken one names nothing
		if scheme.Value.Get("type").Str() != "apiKey" || !mayUseScheme(op, entry.Key) {
			continue
		}
		name := fieldName(scheme.Value.Get("in").Str(), scheme.Value.Get("name").Str())
		isRepeat := slices.ContainsFunc(keys, func(key shape.Field) bool { return key.Name == name })
		if !isRepeat {
			at := scheme.get("name").at()
			keys = append(keys, shape.Field{Name: name, Shape: shape.Plain(shape.String, at), At: at})
		}
	}
	return keys
}

// mayUseScheme reports whether an operation's security lists a scheme. If neither it nor
// its document has such a list, any scheme may be meant.
func mayUseScheme(op operation, scheme string) bool {
	security := cmp.Or(op.Value.Get("security"), op.top.Value.Get("security"))
	namesIt := func(requirement doc.Entry) bool { return requirement.Value.Get(scheme) != nil }
	return security == nil || slices.ContainsFunc(security.Items(), namesIt)
}

// secretWords matches a description that starts by calling its subject a credential,
// as in "Your API key."
var secretWords = regexp.MustCompile(`(?i)^\W*(\w+\W+){0,3}(api|access|secret|auth\w*)[ _-]?(key|token)\b`)

// describesSecret reports whether a parameter's own words say that it is a credential.
func describesSecret(parameter *doc.Node) bool {
	isPassword := parameter.Get("schema").Get("format").Str() == "password"
	return isPassword || secretWords.MatchString(parameter.Get("description").Str())
}
