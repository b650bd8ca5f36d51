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
	var tokens []string
	for _, token := range netrcToken.FindAllString(netrcAside.ReplaceAllString(text, ""), -1) {
		if unquoted, err := strconv.Unquote(token); err == nil && token[0] == '"' {
			token = unquoted
		}
		tokens = append(tokens, token)
	}

	entries := map[string]map[string]string{}
	current := map[string]string{}
	start := func(machine string) {
		current = map[string]string{}
		if entries[machine] == nil {
			entries[machine] = current
		}
	}
	for i := 0; i < len(tokens); i++ {
		switch keyword := tokens[i]; {
		case keyword == "default":
			start("")
		case i+1 == len(tokens):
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
