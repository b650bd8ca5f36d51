package eventmap

import (
	"slices"
	"strings"
)

// credentialEndings are how the names of credentials end, in lower case and with no separators.
var credentialEndings = []string{
	"authorization", "auth", "cookie", "apikey", "accesskey", "subscriptionkey", "secret", "password", "token",
}

// harmlessTokens are the words that make a token no secret, as in page_token. Such a
// token is a place in a list or a stream, or a piece of a model's text.
var harmlessTokens = []string{
	"page", "paging", "pagination", "next", "prev", "previous", "cursor", "continuation", "continue",
	"sync", "delta", "skip", "resume", "resumption",
	"start", "starting", "stop", "max",
}

var withoutSeparators = strings.NewReplacer("-", "", "_", "")

// Credential reports whether the path names a header or query parameter that carries a
// credential or a cookie, as far as its name can tell. No map may bind one.
func (p Path) Credential() bool {
	if len(p) == 0 {
		return false
	}
	key := withoutSeparators.Replace(strings.ToLower(p[0].Key))
	isParameter := strings.HasPrefix(key, HeaderPrefix) || strings.HasPrefix(key, QueryPrefix)
	if !isParameter || isHarmless(key) {
		return false
	}
	endsWith := func(ending string) bool { return strings.HasSuffix(key, ending) }
	return key == HeaderPrefix+"key" || slices.ContainsFunc(credentialEndings, endsWith)
}

// isHarmless reports whether a name is that of a token which is no secret.
func isHarmless(name string) bool {
	endsWith := func(word string) bool { return strings.HasSuffix(name, word+"token") }
	return strings.Contains(name, "idempotency") || slices.ContainsFunc(harmlessTokens, endsWith)
}
