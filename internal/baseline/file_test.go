package baseline_test

import (
	"slices"
	"strings"
	"testing"

	"evidence/internal/baseline"
	kit "evidence/internal/testkit"
)

func TestAFileIsWrittenInOneWay(t *testing.T) {
	text := kit.Read(t, "testdata", "baseline.json")
	fromWindows := "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n")
	for _, saved := range []string{text, fromWindows} {
		file, err := baseline.Parse("b.json", []byte(saved))
		kit.Check(t, err)
		kit.Equal(t, file.Entries[1].At.String(), "b.json:6")
		slices.Reverse(file.Entries)
		kit.Equal(t, string(file.Bytes()), text)
	}
}

func TestABadFileAcceptsNothing(t *testing.T) {
	text := kit.Read(t, "testdata", "baseline.json")
	firstEntry := strings.Split(text, "\n")[4]
	for _, c := range []struct{ name, old, new, want string }{
		{"a missing comma", `1,`, `1`, "b.json:4: "},
		{"a merge conflict", firstEntry, "<<<<<<< ours", "b.json:5: the file has merge conflict markers"},
		{"a newer format", `"format": 1`, `"format": 2, "more": 1`, "b.json:3: the baseline is in format 2"},
		{"a format in quotes", `"format": 1`, `"format": "1"`, "b.json:3: format must be the number 1"},
		{"an unknown key", `"count"`, `"line"`, `b.json:5: unknown key "line"`},
		{"an empty subject", `text is integer`, ``, `b.json:5: the entry has no "subject"`},
		{"a capture with no file", `"file": "a.sse", `, ``, `b.json:5: the entry has no "file"`},
		{"a count of none", `"count": 2`, `"count": 0`, "b.json:5: count must be"},
		{"a repeat", firstEntry, firstEntry + "\n" + firstEntry, "b.json:6: this entry is already on line 5"},
		{"a rule about maps", `field-absent`, `map-drift`, `b.json:7: a baseline cannot accept "map-drift"`},
		{"a rule of another check", `case-failed`, `field-absent`, `b.json:6: the check "case" cannot accept`},
		{"an unknown check", `"code"`, `"claim"`, `b.json:7: check cannot be "claim"`},
	} {
		t.Run(c.name, func(t *testing.T) {
			file, err := baseline.Parse("b.json", []byte(strings.Replace(text, c.old, c.new, 1)))
			if err == nil || len(file.Entries) > 0 {
				t.Fatal("it was read")
			}
			kit.Contains(t, err.Error(), c.want)
		})
	}
}

// FuzzFile requires that a baseline which is read is the same once it has been written and read again.
func FuzzFile(f *testing.F) {
	f.Add(kit.Read(f, "testdata", "baseline.json"))
	f.Add(`{"format": 1, "accepted": []}`)
	f.Fuzz(func(t *testing.T, text string) {
		file, err := baseline.Parse("b.json", []byte(text))
		if err != nil {
			kit.Equal(t, file.Entries, nil)
			return
		}
		again, err := baseline.Parse("b.json", file.Bytes())
		kit.Check(t, err)
		kit.Equal(t, string(again.Bytes()), string(file.Bytes()))
	})
}
