package command

import (
	"testing"

	"evidence/internal/fetch"
	"evidence/internal/ledger"
	kit "evidence/internal/testkit"
)

func TestNewestRef(t *testing.T) {
	releases := []fetch.Release{
		{Name: "main", Revision: "c9", Branch: true},
		{Name: "v1.2", Revision: "c8", Branch: true},
		{Name: "v1.2", Revision: "c1"},
		{Name: "v1.10", Revision: "c2"},
		{Name: "schema-v5.0", Revision: "c3"},
	}
	cases := []struct {
		name string
		pin  ledger.Pin
		want string
	}{
		{"a tag, though a branch has its name too", ledger.Pin{Ref: "v1.2", Commit: "c1"}, "v1.10"},
		{"a tag of another family", ledger.Pin{Ref: "schema-v5.0", Commit: "c3"}, "schema-v5.0"},
		{"a branch", ledger.Pin{Ref: "main", Commit: "c1"}, "main"},
		{"a commit that has a tag", ledger.Pin{Commit: "c1"}, "v1.10"},
		{"any other commit", ledger.Pin{Commit: "c7"}, ""},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) { kit.Equal(t, newestRef(&c.pin, releases, false), c.want) })
	}
}
