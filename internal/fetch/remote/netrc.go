package remote

import (
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

var (
	netrcAside = regexp.MustCompile(`(?m)^\s*#.*|^\s*macdef\s(?s:.*?)(\n\r?\n|\z)`) // a comment or a macro
	netrcToken = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\S+`)
)

// netrcLogins reads a .netrc as curl does. The default entry is under "". A word is a keyword by
// its place alone, so a user may be named default, which the libraries for this get wrong.
func netrcLogins(text string) map[string]*url.Userinfo {
	tokens := netrcTokens(text)
	entries := map[string]map[string]string{}
	current := map[string]string{}
	start := func(machine string) {
		current = map[string]string{}
		if entries[machine] == nil {
			entries[machine] = current
		}
	}
	for i := 0; i < len(tokens); i++ {
		keyword := tokens[i]
		switch {
		case keyword == "default":
			start("")
		case i+1 == len(tokens):
			// Every other keyword needs a value.
		case keyword == "machine" && tokens[i+1] != "":
			i++
			start(strings.ToLower(tokens[i]))
		case keyword == "login", keyword == "password", keyword == "account":
			i++
			current[keyword] = tokens[i]
		}
	}

	logins := map[string]*url.Userinfo{}
	for machine, entry := range entries {
		if entry["password"] != "" {
			logins[machine] = url.UserPassword(entry["login"], entry["password"])
		}
	}
	return logins
}

// netrcTokens cuts a .netrc into its words, without comments, macros and quotes.
func netrcTokens(text string) []string {
	var tokens []string
	for _, token := range netrcToken.FindAllString(netrcAside.ReplaceAllString(text, ""), -1) {
		if unquoted, err := strconv.Unquote(token); err == nil && token[0] == '"' {
			token = unquoted
		}
		tokens = append(tokens, token)
	}
	return tokens
}
