package ledger_test

import (
	"slices"
	"testing"

	"evidence/internal/ledger"
	kit "evidence/internal/testkit"
)

func TestEncodeGivesBackWhatWasParsed(t *testing.T) {
	for _, test := range []struct{ name, text string }{
		{"every key", soundLedger},
		{"an empty ledger", string(ledger.New().Encode())},
		{"an empty file", edit(t, soundLedger, `"size": 12`, `"size": 0`)},
		{"a number that a float would round", edit(t, soundLedger, `"for all"`, "12345678901234567890")},
		{"characters that HTML would escape", edit(t, soundLedger, "for all", "<a> & é")},
		{"this project's own ledger", kit.Read(t, kit.Repository("research", "evidence.json"))},
	} {
		t.Run(test.name, func(t *testing.T) {
			kit.Equal(t, string(mustParse(t, test.text).Encode()), test.text)
		})
	}
}

func TestEncodeDoesNotDependOnOrder(t *testing.T) {
	parsed := mustParse(t, soundLedger)
	pin := parsed.Pins["parrot"]
	pin.Patterns = []string{"api", "docs"}
	want := string(parsed.Encode())

	slices.Reverse(pin.Patterns)
	slices.Reverse(pin.Files)
	kit.Equal(t, string(parsed.Encode()), want)
}

func TestALedgerListsItsPinsAndFiles(t *testing.T) {
	parsed := mustParse(t, soundLedger)
	kit.Equal(t, parsed.Names(), []string{"parrot", "sdk"})
	kit.Equal(t, parsed.FileCount(), 2)
	kit.Equal(t, parsed.Pins["parrot"].Paths(), []string{"docs/a.md", "docs/b.md"})
}

func TestAPinNamesItsSourceAndRevision(t *testing.T) {
	for _, test := range []struct {
		name                    string
		pin                     ledger.Pin
		source, revision, short string
	}{
		{"a tag", ledger.Pin{Git: "../up", Ref: "v1", Commit: commit}, "../up", commit, "v1 (0a1b2c3d4e5f)"},
		{"a commit alone", ledger.Pin{Git: "../up", Commit: commit}, "../up", commit, "0a1b2c3d4e5f"},
		{"a package", ledger.Pin{NPM: "sdk", Ref: "latest", Version: "1.2.3"}, "npm:sdk", "1.2.3", "1.2.3"},
	} {
		t.Run(test.name, func(t *testing.T) {
			kit.Equal(t, test.pin.Source(), test.source)
			kit.Equal(t, test.pin.Revision(), test.revision)
			kit.Equal(t, test.pin.Short(), test.short)
		})
	}
}

// checkRewrite holds a ledger that was read to this: what it writes is read again, and stays the same.
func checkRewrite(t *testing.T, read *ledger.Ledger) {
	written := string(read.Encode())
	kit.Equal(t, string(mustParse(t, written).Encode()), written)
	for _, pin := range read.Pins {
		if pin.Source() == "" || pin.Short() == "" {
			t.Errorf("%s has no source or no revision", pin.Name)
		}
	}
}

func FuzzLedger(f *testing.F) {
	const signers = `"signers": ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIGiUO12JbVDcHs4Rii5wfMLwpi03FtQhkTFk1VfgiECN"]`
	f.Add(soundLedger)
	f.Add(kit.Replace(f, soundLedger, `"ref": "v1"`, signers+`, "signed_tag": "dGFn"`))
	f.Fuzz(func(t *testing.T, text string) {
		if read, err := ledger.Parse(fileName, []byte(text)); err == nil {
			checkRewrite(t, read)
		}
	})
}
