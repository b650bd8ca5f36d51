// Package secret remembers the credentials that a run has used, so that no
// output repeats one, even when a server or a program echoes it.
package secret

import (
	"encoding/base64"
	"net/url"
	"strings"
	"sync"

	"evidence/internal/fetch/address"
)

// shortest is the least length of a secret. It keeps a placeholder such as "x" from blanking ordinary text.
const shortest = 6

// tokenIsUser is the password by which GitHub's convention says that the user name is a token.
const tokenIsUser = "x-oauth-basic"

// known holds the secrets as its keys.
var known sync.Map

// Keep records a secret, and returns it.
func Keep(value string) string {
	if len(value) >= shortest {
		known.Store(value, true)
	}
	return value
}

// KeepLogin records a login in every form in which it is sent.
func KeepLogin(login *url.Userinfo) {
	user := login.Username()
	password, _ := login.Password()
	if password == "" || password == tokenIsUser {
		Keep(user)
	}
	Keep(password)

	basicAuth := base64.StdEncoding.EncodeToString([]byte(user + ":" + password))
	Keep(basicAuth)
}

// Mask removes every known secret, and any credential in an address, from a text.
func Mask(text string) string {
	for value := range known.Range {
		text = strings.ReplaceAll(text, value.(string), "***")
	}
	// Every line of output comes through here, and few are worth a regular expression.
	if !strings.Contains(text, "@") {
		return text
	}
	return address.Redact(text)
}
