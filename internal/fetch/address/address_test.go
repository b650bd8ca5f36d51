package address_test

import (
	"testing"

	"evidence/internal/fetch/address"
	kit "evidence/internal/testkit"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"github.com/a/b":                   "https://github.com/a/b",
		"https://u:p@Example.com/a/b.git/": "https://example.com/a/b.git",
		"git@example.com:a/b.git":          "git@example.com:a/b.git",
		"ssh://git@[::1]:22/a":             "ssh://git@[::1]:22/a",
		"file:///srv/a b":                  "/srv/a b",
		"../up":                            "../up",
		`C:\repos\up`:                      `C:\repos\up`,
		"ssh://-oProxyCommand=x/a":         "refused",
		"ssh://-l@example.com/a":           "refused",
		"ssh://example.com/a';x'":          "refused",
		"https://example.com/a/../b":       "refused",
		"https://example.com/a?token=x":    "refused",
		"git://example.com/a":              "refused",
	} {
		a, err := address.Parse(text)
		got := a.String()
		if err != nil {
			got = "refused"
		}
		kit.Equal(t, text+" "+got, text+" "+want)
	}
}
