package redact

import (
	"regexp"
	"slices"
	"strings"

	"evidence/eventmap"
)

// furtherEndings end the names of credentials that go in bodies and variables, and so are unknown to a map.
var furtherEndings = []string{
	"privatekey", "secretkey", "apikeys", "passwd", "passphrase", "credential", "credentials", "secrets", "cookies",
	"jwt", "virtualkey", "clientassertion",
}

// credentialsInQuery are names that mean something else in other places.
var credentialsInQuery = []string{"key", "sig", "signature", "x-amz-signature", "x-goog-signature"}

var withoutSeparators = strings.NewReplacer("-", "", "_", "", ".", "")

// IsCredential reports whether a name says that its value is a credential.
func IsCredential(name string) bool {
	name = withoutSeparators.Replace(strings.ToLower(name))
	endsWith := func(ending string) bool { return strings.HasSuffix(name, ending) }
	return eventmap.Keys(eventmap.QueryPrefix+name).Credential() || slices.ContainsFunc(furtherEndings, endsWith)
}

var (
	// maskSigns show that someone has already taken a value out.
	maskSigns = []string{"redacted", "filtered", "scrubbed", "removed", "xxxx", "***", "...", "<", "${", "{{"}
	// dummyWords show that a short value with no digit was never a credential.
	dummyWords = []string{"dummy", "fake", "test", "mock", "example", "placeholder", "your", "key", "none"}
)

// longestDummy is the length past which a value may be real, whatever words it has.
const longestDummy = 24

// sourceCode is what a program assigns to a variable, as in token=next_word or key=os.getenv(name).
var sourceCode = regexp.MustCompile(`^[a-z]+([._][a-z]+)+\)*$|^[A-Za-z_.]+[(\[]`)

// looksReal reports whether a value may be a working credential, and no placeholder or prose.
func looksReal(value string) bool {
	if sourceCode.MatchString(value) {
		return false
	}
	value = strings.TrimPrefix(strings.ToLower(value), "bearer ")
	has := func(part string) bool { return strings.Contains(value, part) }
	if len(value) < shortest || has(" ") || slices.ContainsFunc(maskSigns, has) {
		return false
	}
	mayBeDummy := len(value) <= longestDummy && !strings.ContainsAny(value, "0123456789")
	return !mayBeDummy || !slices.ContainsFunc(dummyWords, has)
}
