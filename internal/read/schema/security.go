package schema

import (
	"regexp"
	"slices"
	"strings"

	"evidence/internal/doc"
	"evidence/internal/shape"
)

func securitySchemes(op operation) cursor {
	if isSwagger(op.top) {
		return op.top.get("securityDefinitions")
	}
	return op.top.get("components").get("securitySchemes")
}

// apiKeys lists the headers, query parameters and cookies in which an operation's security
// schemes take a key. They are tentative, since schemes are often alternatives. See [Reader.logins].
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
			keys = append(keys, shape.Field{Name: name, Shape: shape.Plain(shape.String, at), Tentative: true, At: at})
		}
	}
	return keys
}

// security is the operation's own list of ways to log in, or else its document's.
func (op operation) security() cursor {
	if own := op.get("security"); own.Value != nil {
		return own
	}
	return op.top.get("security")
}

// logins reads an operation's security. If it has none, any of the document's schemes may be meant, or none at all.
func (r *Reader) logins(op operation) []shape.Login {
	security := op.security()
	var logins []shape.Login
	for _, requirement := range security.Value.Items() {
		login := shape.Login{At: security.enter(requirement).at()}
		for _, scheme := range requirement.Value.Pairs() {
			login.Needs = append(login.Needs, r.credentialOf(op, scheme.Key))
		}
		slices.Sort(login.Needs)
		logins = append(logins, login)
	}
	if logins != nil {
		return logins
	}

	logins = []shape.Login{{At: op.at(), Assumed: security.Value == nil}}
	if security.Value == nil {
		for _, scheme := range securitySchemes(op).Value.Pairs() {
			logins = append(logins, shape.Login{Needs: []string{r.credentialOf(op, scheme.Key)}, At: op.at()})
		}
	}
	return logins
}

// credentialOf says what a security scheme puts on the wire, so that renaming one changes nothing.
func (r *Reader) credentialOf(op operation, name string) string {
	scheme, _ := r.dereference(securitySchemes(op).get(name)) // a broken one is known by its name alone
	switch scheme.Value.Get("type").Str() {
	case "apiKey":
		return fieldName(scheme.Value.Get("in").Str(), scheme.Value.Get("name").Str())
	case "http":
		return "a " + strings.ToLower(scheme.Value.Get("scheme").Str()) + " token"
	case "basic":
		return "a basic token"
	case "oauth2", "openIdConnect":
		return "a bearer token"
	}
	return name
}

// mayUseScheme reports whether an operation's security lists a scheme. If neither it nor
// its document has such a list, any scheme may be meant.
func mayUseScheme(op operation, scheme string) bool {
	security := op.security().Value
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
