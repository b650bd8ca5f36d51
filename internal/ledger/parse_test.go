package ledger_test

import (
	"fmt"
	"strings"
	"testing"

	"evidence/internal/finding"
	"evidence/internal/ledger"
	kit "evidence/internal/testkit"
)

const (
	fileName = "evidence.json"
	commit   = "0a1b2c3d4e5f0a1b2c3d4e5f0a1b2c3d4e5f0a1b"
	digestA  = "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"
	digestB  = "bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb"
)

// soundLedger uses every key, and is laid out as Encode writes it. The tests below count on its lines.
const soundLedger = `{
  "$schema": "ledger.schema.json",
  "format": 1,
  "notes": "for all",
  "pins": {
    "parrot": {
      "git": "https://example.com/acme/parrot",
      "ref": "v1",
      "commit": "` + commit + `",
      "allow_unreachable": true,
      "observed_at": "2026-01-02",
      "notes": "for one",
      "patterns": [
        "docs"
      ],
      "files": [
        {
          "path": "docs/a.md",
          "sha256": "` + digestA + `",
          "size": 12,
          "was": [
            "a.md"
          ]
        },
        {
          "path": "docs/b.md",
          "sha256": "` + digestB + `"
        }
      ]
    },
    "sdk": {
      "ref": "latest",
      "npm": "@acme/sdk",
      "version": "1.2.3",
      "integrity": "sha512-AAAA",
      "files": []
    }
  }
}
`

func line(n int) finding.Place {
	return finding.Place{File: fileName, Line: n}
}

func mustParse(t *testing.T, text string) *ledger.Ledger {
	t.Helper()
	parsed, err := ledger.Parse(fileName, []byte(text))
	kit.Check(t, err)
	return parsed
}

// edit replaces a part that the text has exactly once.
func edit(t *testing.T, text, old, replacement string) string {
	t.Helper()
	if count := strings.Count(text, old); count != 1 {
		t.Fatalf("%q occurs %d times", old, count)
	}
	return strings.Replace(text, old, replacement, 1)
}

// faults returns each finding of an error as "LINE: MESSAGE".
func faults(t *testing.T, err error) []string {
	t.Helper()
	var lines []string
	for _, fault := range finding.Of(err, finding.CheckIncomplete) {
		kit.Equal(t, fault.Rule, finding.InputInvalid)
		kit.Equal(t, fault.At.File, fileName)
		lines = append(lines, fmt.Sprintf("%d: %s", fault.At.Line, fault.Message))
	}
	return lines
}

func parseFaults(t *testing.T, text string) []string {
	t.Helper()
	_, err := ledger.Parse(fileName, []byte(text))
	return faults(t, err)
}

func TestParseReadsEveryKey(t *testing.T) {
	parrot := &ledger.Pin{
		Name:             "parrot",
		At:               line(6),
		Git:              "https://example.com/acme/parrot",
		Ref:              "v1",
		Commit:           commit,
		AllowUnreachable: true,
		ObservedAt:       "2026-01-02",
		Notes:            "for one",
		Patterns:         []string{"docs"},
		Files: []ledger.File{
			{Path: "docs/a.md", SHA256: digestA, Size: new(12), Was: []string{"a.md"}, At: line(19)},
			{Path: "docs/b.md", SHA256: digestB, At: line(27)},
		},
	}
	sdk := &ledger.Pin{
		Name:      "sdk",
		At:        line(31),
		Ref:       "latest",
		NPM:       "@acme/sdk",
		Version:   "1.2.3",
		Integrity: "sha512-AAAA",
		Files:     []ledger.File{},
	}
	kit.Equal(t, mustParse(t, soundLedger), &ledger.Ledger{
		Schema: "ledger.schema.json",
		Format: 1,
		Notes:  "for all",
		Pins:   map[string]*ledger.Pin{"parrot": parrot, "sdk": sdk},
	})
}

func TestParsePutsHexInLowerCase(t *testing.T) {
	text := edit(t, soundLedger, commit, strings.ToUpper(commit))
	text = edit(t, text, digestA, strings.ToUpper(digestA))
	kit.Equal(t, mustParse(t, text), mustParse(t, soundLedger))
}

// refusal is one edit of a sound file, and the one fault that it causes.
type refusal struct {
	name        string
	old, edited string
	want        string
}

var ledgerRefusals = []refusal{
	{"a newer format", `"format": 1,`, `"format": 2, "new": 1,`,
		"3: the ledger is in format 2, and this release reads format 1"},
	{"an older format", `"format": 1`, `"format": 0`, "3: format must be the number 1"},
	{"a format in quotes", `"format": 1`, `"format": "1"`, "3: format must be the number 1"},
	{"no format", `"format": 1,`, ``, `1: the file has no "format"`},
	{"a misspelt key is not also missing", `"pins"`, `"pin"`, `5: unknown key "pin"`},
	{"a merge conflict", `  "notes": "for all",`, "<<<<<<< ours", "4: the file has merge conflict markers"},

	{"a name that is a path", `"parrot":`, `"../parrot":`, `6: "../parrot" cannot be the name of a pin`},
	{"the reserved name", `"parrot":`, `"none":`, `6: "none" cannot be the name of a pin`},
	{"a name twice", `"sdk":`, `"parrot":`, `31: "parrot" is already given on line 6`},
	{"names that differ in case", `"sdk":`, `"Parrot":`, "6: the pins Parrot and parrot differ only in letter case"},

	{"no address", `"git": "https://example.com/acme/parrot",`, ``, `6: the pin parrot has no "git"`},
	{"a credential", "https://", "https://me:hunter22@", "7: the address holds a credential"},
	{"a token as the user", "https://", "https://hunter22@", "7: the address holds a credential"},
	{"another scheme", "https://", "git://", "7: git: only https, http, ssh and local repositories can be pinned"},
	{"no commit", commit, "", `6: the pin parrot has no "commit"`},
	{"a short commit", commit, commit[:12], "9: commit must be 40 hex digits"},
	{"a commit that is not hex", commit, commit[:20] + "g" + commit[21:], "9: commit must be 40 hex digits"},
	{"an npm key in a git pin", `"ref": "v1"`, `"version": "1.0.0"`, `8: unknown key "version"`},

	{"no package", `"npm": "@acme/sdk",`, ``, `31: the pin sdk has no "npm"`},
	{"a package that is a path", "@acme/sdk", "../sdk", "33: npm is not the name of an npm package"},
	{"a range", "1.2.3", "^1.2.3", "34: version is not an exact version"},
	{"an unknown hash", "sha512-", "md5-", "35: integrity is not an integrity string"},
	{"a git key in an npm pin", `"ref": "latest"`, `"allow_unreachable": true`, `32: unknown key "allow_unreachable"`},

	{"no path", `"path": "docs/b.md",`, ``, `25: a file of parrot has no "path"`},
	{"a path through .git", "docs/b.md", ".git/config", `26: ".git/config" cannot be pinned: it goes through .git`},
	{"a file twice", "docs/b.md", "docs/a.md", "16: docs/a.md is listed twice"},
	{"files that differ in case", "docs/b.md", "docs/A.md", "16: docs/a.md and docs/A.md differ only in letter case"},
	{"no digest", digestB, "", `25: a file of parrot has no "sha256"`},
	{"a long digest", digestB, digestB + "b", "27: sha256 must be 64 hex digits"},
	{"a negative size", `"size": 12`, `"size": -1`, "20: size must be a number of bytes"},
	{"a size with a fraction", `"size": 12`, `"size": 1.5`, "20: size must be a number of bytes"},
	{"a size in quotes", `"size": 12`, `"size": "12"`, "20: size must be a number of bytes"},
}

func TestParseRefuses(t *testing.T) {
	for _, test := range ledgerRefusals {
		t.Run(test.name, func(t *testing.T) {
			text := edit(t, soundLedger, test.old, test.edited)
			kit.Equal(t, parseFaults(t, text), []string{test.want})
		})
	}
}

func TestParseReportsEveryFaultAtOnce(t *testing.T) {
	text := edit(t, soundLedger, commit, "abc")
	text = edit(t, text, digestA, "abc")
	text = edit(t, text, "1.2.3", "latest")
	kit.Equal(t, parseFaults(t, text), []string{
		"9: commit must be 40 hex digits",
		"19: sha256 must be 64 hex digits",
		"34: version is not an exact version",
	})
}

func TestTheFileLimitIsForAllPinsTogether(t *testing.T) {
	full := mustParse(t, soundLedger)
	sdk := full.Pins["sdk"]
	for i := range ledger.MaxFiles - full.FileCount() {
		sdk.Files = append(sdk.Files, ledger.File{Path: fmt.Sprint(i), SHA256: digestA})
	}
	kit.Equal(t, parseFaults(t, string(full.Encode())), nil)

	sdk.Files = append(sdk.Files, ledger.File{Path: "one-more", SHA256: digestA})
	want := []string{"5: the ledger has 10001 files, past the limit of 10000"}
	kit.Equal(t, parseFaults(t, string(full.Encode())), want)
}
