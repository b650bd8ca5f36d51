package address_test

import (
	"testing"

	"evidence/internal/fetch/address"
	kit "evidence/internal/testkit"
)

func TestParse(t *testing.T) {
	for _, test := range []struct{ name, text, want string }{
		{"shorthand", "github.com/a/b", "https://github.com/a/b"},
		{"a login, capitals and a final slash", "https://u:p@Example.com/a/b.git/", "https://example.com/a/b.git"},
		{"user@host:path", "git@example.com:a/b.git", "git@example.com:a/b.git"},
		{"host:path", "example.com:a/b.git", "example.com:a/b.git"},
		{"IPv6 with a port", "ssh://git@[::1]:22/a", "ssh://git@[::1]:22/a"},
		{"a file URL", "file:///srv/a b", "/srv/a b"},
		{"a relative path", "../up", "../up"},
		{"a Windows path", `C:\repos\up`, `C:\repos\up`},
	} {
		t.Run(test.name, func(t *testing.T) {
			parsed, err := address.Parse(test.text)
			kit.Check(t, err)
			kit.Equal(t, parsed.String(), test.want)
		})
	}
}

func TestParseRefuses(t *testing.T) {
	for _, test := range []struct{ name, text, reason string }{
		{"nothing", "", "is empty"},
		{"a host that is an option", "ssh://-oProxyCommand=x/a", "no usable host"},
		{"a user that is an option", "ssh://-l@example.com/a", "no usable host"},
		{"quotes in the path", "ssh://example.com/a';x'", "no usable path"},
		{"a step upward", "https://example.com/a/../b", "no usable path"},
		{"a query", "https://example.com/a?token=x", "no ? or # part"},
		{"another scheme", "git://example.com/a", "only https, http, ssh and local"},
	} {
		t.Run(test.name, func(t *testing.T) {
			parsed, err := address.Parse(test.text)
			if err == nil {
				t.Fatalf("it was read as %s", parsed)
			}
			kit.Contains(t, err.Error(), test.reason)
		})
	}
}

// The ledger records what String gives, so that must be the same repository, with no login.
func FuzzParse(f *testing.F) {
	f.Add("https://u:p@Example.com:8443/a/b.git/")
	f.Add("git@example.com:a/b.git")
	f.Add("ssh://git@[::1]:22/~me/a")
	f.Add("example.com/a/b")
	f.Fuzz(func(t *testing.T, text string) {
		parsed, err := address.Parse(text)
		if err != nil || parsed.Local != "" {
			return
		}
		again, err := address.Parse(parsed.String())
		kit.Check(t, err)
		kit.Equal(t, again.Login == nil, true)
		kit.Equal(t, again.Host, parsed.Host)
	})
}
