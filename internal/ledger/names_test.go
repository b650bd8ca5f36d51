package ledger_test

import (
	"strings"
	"testing"

	"evidence/internal/ledger"
	kit "evidence/internal/testkit"
)

// syntaxCase is a text, and whether it is valid.
type syntaxCase struct {
	name  string
	text  string
	valid bool
}

func checkSyntax(t *testing.T, isValid func(string) bool, cases []syntaxCase) {
	t.Helper()
	for _, test := range cases {
		t.Run(test.name, func(t *testing.T) {
			kit.Equal(t, isValid(test.text), test.valid)
		})
	}
}

func TestValidName(t *testing.T) {
	checkSyntax(t, ledger.ValidName, []syntaxCase{
		{name: "one letter", text: "a", valid: true},
		{name: "every kind of character", text: "9a.B_c-", valid: true},
		{name: "the longest", text: strings.Repeat("a", 100), valid: true},
		{name: "too long", text: strings.Repeat("a", 101)},
		{name: "empty", text: ""},
		{name: "an option", text: "-a"},
		{name: "a hidden file", text: ".a"},
		{name: "a final dot", text: "a."},
		{name: "a path", text: "a/b"},
		{name: "a space", text: "a b"},
		{name: "a final line end", text: "a\n"},
	})
}

func TestValidPackage(t *testing.T) {
	checkSyntax(t, ledger.ValidPackage, []syntaxCase{
		{name: "plain", text: "left-pad.js", valid: true},
		{name: "scoped", text: "@acme/sdk", valid: true},
		{name: "an option", text: "--registry"},
		{name: "a folder", text: "./sdk"},
		{name: "a repository", text: "acme/sdk"},
		{name: "a URL", text: "https://example.com/sdk"},
		{name: "with a version", text: "sdk@1.0.0"},
		{name: "an archive", text: "sdk.TGZ"},
	})
}

func TestValidVersion(t *testing.T) {
	checkSyntax(t, ledger.ValidVersion, []syntaxCase{
		{name: "plain", text: "1.20.3", valid: true},
		{name: "a pre-release with a build", text: "1.0.0-rc.1+abc", valid: true},
		{name: "two numbers", text: "1.2"},
		{name: "a leading v", text: "v1.2.3"},
		{name: "a range", text: "~1.2.3"},
		{name: "a dist-tag", text: "latest"},
		{name: "an archive", text: "1.0.0-a.tar.gz"},
	})
}

func TestValidIntegrity(t *testing.T) {
	checkSyntax(t, ledger.ValidIntegrity, []syntaxCase{
		{name: "sha512", text: "sha512-a+/9==", valid: true},
		{name: "sha1", text: "sha1-AAAA", valid: true},
		{name: "an unknown hash", text: "sha224-AAAA"},
		{name: "no value", text: "sha512-"},
		{name: "two hashes", text: "sha1-AAAA sha512-AAAA"},
	})
}

func TestCheckPathAccepts(t *testing.T) {
	for _, test := range []struct{ name, path string }{
		{"folders", "a/b/c.yaml"},
		{"spaces and accents", "my docs/é.md"},
		{"a folder that starts like .git", ".github/api.yaml"},
		{"a folder that ends like .git", "repo.git/api.yaml"},
	} {
		t.Run(test.name, func(t *testing.T) {
			kit.Check(t, ledger.CheckPath(test.path))
		})
	}
}

func TestCheckPathRefuses(t *testing.T) {
	const (
		outside   = "must be relative to the top of upstream"
		character = "a backslash or a control character"
		git       = "goes through .git"
	)
	for _, test := range []struct{ name, path, reason string }{
		{"nothing", "", outside},
		{"the top", ".", outside},
		{"an absolute path", "/a", outside},
		{"a step upward", "a/../../b", outside},
		{"an empty step", "a//b", outside},
		{"a final slash", "a/", outside},
		{"a backslash", `a\b`, character},
		{"a line end", "a\nb", character},
		{".git", "a/.git/config", git},
		{".git in capitals", ".GIT/config", git},
		{".git with a final dot and space", ".git. /config", git},
		{".git by its short name", "git~1/config", git},
		{".git with a stream", ".git:x/config", git},
	} {
		t.Run(test.name, func(t *testing.T) {
			err := ledger.CheckPath(test.path)
			if err == nil {
				t.Fatal("it was accepted")
			}
			kit.Contains(t, err.Error(), test.reason)
		})
	}
}

func TestClash(t *testing.T) {
	for _, test := range []struct {
		name          string
		first, second string
		clash         bool
	}{
		{name: "one folder", first: "docs/a.md", second: "docs/b.md"},
		{name: "one name in two folders", first: "a/x.md", second: "b/X.md"},
		{name: "a file in two cases", first: "docs/a.md", second: "docs/A.md", clash: true},
		{name: "a folder in two cases", first: "docs/a.md", second: "Docs/b.md", clash: true},
		{name: "a folder and then a file", first: "docs/a.md", second: "docs", clash: true},
		{name: "a file and then a folder", first: "docs", second: "docs/a.md", clash: true},
		{name: "a file twice", first: "a.md", second: "a.md", clash: true},
		{name: "two ways to write an accent", first: "\u00e9.md", second: "e\u0301.md", clash: true},
	} {
		t.Run(test.name, func(t *testing.T) {
			a, b, found := ledger.Clash([]string{test.first, "unrelated", test.second})
			kit.Equal(t, found, test.clash)
			if found {
				kit.Equal(t, a, test.first)
				kit.Equal(t, b, test.second)
			}
		})
	}
}
