package redact

import (
	"bytes"
	"regexp"
	"strings"
)

// tokenForms are credentials that their issuers have made easy to spot. The last group of each is the secret.
var tokenForms = []struct {
	starts  []string
	pattern *regexp.Regexp
}{
	{
		[]string{
			"sk-", "sk_", "rk_", "gsk_", "xai-", "pplx-", "hf_", "npm_", "ghp_", "gho_", "ghs_", "ghu_", "github_pat_",
			"glpat-", "xoxb-", "xoxp-", "AIza", "ya29.",
		},
		regexp.MustCompile(`^([\w.-]{19,}[\w-])`),
	},
	{[]string{"AKIA", "ASIA"}, regexp.MustCompile(`^([A-Z0-9]{20})\b`)},
	{[]string{"eyJ"}, regexp.MustCompile(`^(eyJ[\w-]{5,}\.[\w-]{5,}\.[\w-]{5,})`)},
	{[]string{"Bearer "}, regexp.MustCompile(`^Bearer ([\w.~+/=-]{16,}|[\w.~+/=-]*\d[\w.~+/=-]*)`)},
	{
		[]string{"-----BEGIN "},
		regexp.MustCompile(`^(-----BEGIN [A-Z ]*PRIVATE KEY-----(?s:.*?)(?:-----END [A-Z ]+-----|$))`),
	},
}

// mayStartToken is true for the first bytes of those forms, so that most words cost one look-up.
var mayStartToken = func() (table [256]bool) {
	for _, form := range tokenForms {
		for _, start := range form.starts {
			table[start[0]] = true
		}
	}
	return table
}()

// withDigit is a word that has a digit near its start. The bound keeps a search linear.
const withDigit = `[^\s"'\\,;(\[\d]{0,40}\d[^\s"'\\,;]*`

var (
	// assignment is what may follow a credential's name. Where that could be prose,
	// it takes a digit to tell a value from a word.
	assignment = regexp.MustCompile(`^(?:` + strings.Join([]string{
		`(?:\\*["'])? *[=:] *\\*["']([^"'\\]+)`, // name = "value", or JSON inside a JSON string
		`=([^\s"'\\&;,<>=][^\s"'\\&;,<>]*)`,     // name=value
		`: *(?:Bearer|Basic) +([\w.~+/=-]+)`,    // a header
		`(?::| +=) *(` + withDigit + `)`,        // name: value, or name = value
	}, "|") + `)`)
	flagValue = regexp.MustCompile(`^ +(` + withDigit + `)`)
	password  = regexp.MustCompile(`^://[^/\s:@"\\]*:([^/\s@"\\]+)@`)
)

func isWordByte(c byte) bool {
	isLetter := c|0x20 >= 'a' && c|0x20 <= 'z'
	isDigit := c >= '0' && c <= '9'
	return isLetter || isDigit || c == '_' || c == '-'
}

// findInText finds the credentials in a text, which may be the inside of a JSON string.
// It goes word by word, since a regular expression over all of a long stream would be too slow.
func (r *Redactor) findInText(text []byte, where string) []span {
	var found []span
	for i := 0; i < len(text); {
		if text[i] == '\\' {
			i += len(`\n`) // or the letter would join the next word
			continue
		}
		end := i
		for end < len(text) && isWordByte(text[end]) {
			end++
		}
		if end == i {
			i++
			continue
		}

		secret, isFound := secretAt(text, i, end)
		if isFound && r.meetInText(string(text[secret.start:secret.end]), string(text[i:end]), where) {
			found = append(found, secret)
		}
		i = max(end, secret.end)
	}
	return found
}

func (r *Redactor) meetInText(value, name, where string) bool {
	switch {
	case strings.HasPrefix(value, "-----BEGIN "):
		if r.Found != nil {
			r.Found(where)
		}
		return true // it has spaces, and is too long to remember
	case strings.HasPrefix(value, name) && plainName.MatchString(value):
		return false
	}
	return r.meetShort(value, name, where)
}

// secretAt finds what may be a credential that starts with the word from start to end, or that the word names.
func secretAt(text []byte, start, end int) (span, bool) {
	if pattern := tokenFormOf(text[start:]); pattern != nil {
		if secret, isFound := lastGroup(pattern, text, start); isFound {
			return secret, true
		}
	}

	word, rest := text[start:end], text[end:]
	switch {
	case len(word) > maxKeyLength:
	case bytes.HasPrefix(rest, []byte("://")):
		return lastGroup(password, text, end)
	case mayAssign(rest) && IsCredential(string(word)):
		return lastGroup(assignment, text, end)
	case bytes.HasPrefix(word, []byte("--")) && IsCredential(string(word)):
		return lastGroup(flagValue, text, end)
	}
	return span{}, false
}

// mayAssign is a quick test of what follows a word, which most words fail.
func mayAssign(rest []byte) bool {
	isSpaced := bytes.HasPrefix(rest, []byte(" ")) && bytes.HasPrefix(bytes.TrimLeft(rest, " "), []byte("="))
	return isSpaced || len(rest) > 0 && strings.IndexByte(`\"'=:`, rest[0]) >= 0
}

// plainName is what only happens to start as a token does, such as npm_config_user_agent.
var plainName = regexp.MustCompile(`^[a-z]{1,12}([._-][a-z]{1,12}){3,}$`)

func tokenFormOf(text []byte) *regexp.Regexp {
	if !mayStartToken[text[0]] {
		return nil
	}
	for _, form := range tokenForms {
		for _, start := range form.starts {
			if len(text) >= len(start) && string(text[:len(start)]) == start {
				return form.pattern
			}
		}
	}
	return nil
}

// lastGroup matches a pattern at an offset, and gives the last of its groups that took part.
func lastGroup(pattern *regexp.Regexp, text []byte, offset int) (span, bool) {
	groups := pattern.FindSubmatchIndex(text[offset:])
	for i := len(groups) - 2; i > 0; i -= 2 {
		if groups[i] >= 0 {
			return span{start: offset + groups[i], end: offset + groups[i+1]}, true
		}
	}
	return span{}, false
}
