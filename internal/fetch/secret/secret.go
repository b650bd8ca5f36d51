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

// shortest keeps a placeholder such as "x" from blanking ordinary text.
const shortest = 6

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
	password, _ := login.Password()
	if password == "" || password == "x-oauth-basic" {
		Keep(login.Username())
	}
	Keep(base64.StdEncoding.EncodeToString([]byte(login.Username() + ":" + Keep(password))))
}

// Mask removes every known secret, and any credential in an address, from a text.
func Mask(text string) string {
	known.Range(func(value, _ any) bool {
		text = strings.ReplaceAll(text, value.(string), "***")
		return true
	})
	if strings.Contains(text, "@") {
		return address.Redact(text)
	}
	return text
}
