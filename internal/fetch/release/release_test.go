package release_test

import (
	"testing"

	"evidence/internal/fetch/release"
	kit "evidence/internal/testkit"
)

// The values of Newest's last argument.
const (
	stableOnly      = false
	withPrereleases = true
)

func TestNewest(t *testing.T) {
	names := []string{
		"v0.32.9", "v0.32.10", "v0.33.0-rc9", "v0.33.0-rc10",
		"v2024.1.1", "v2026.9.1",
		"schema-v1.9.0", "schema-v1.20.0", "schema-v2.0.0-alpha.1",
		"2025-06-18", "2025-11-25", "2026-07-28-RC",
		"1.0.0",
		"b999", "b1000",
		"sdk2-v3.0.0", "sdk2-v3.1.0",
		"v1.0.0-lts", "v1.1.0-lts",
		"latest",
	}
	for _, test := range []struct{ name, current, stable, prerelease string }{
		{"numbers compare by value", "v0.32.9", "v0.32.10", "v1.1.0-lts"},
		{"a pre-release leads to its release", "v0.32.10-rc1", "v0.32.10", "v1.1.0-lts"},
		{"a flavour is kept", "v1.0.0-lts", "v1.1.0-lts", "v1.1.0-lts"},
		{"years are a family", "v2024.1.1", "v2026.9.1", "v2026.9.1"},
		{"a prefix is a family", "schema-v1.9.0", "schema-v1.20.0", "schema-v2.0.0-alpha.1"},
		{"dates", "2025-06-18", "2025-11-25", "2026-07-28-RC"},
		{"a date does not outrank a version", "1.0.0", "1.0.0", "1.0.0"},
		{"build numbers", "b999", "b1000", "b1000"},
		{"a digit in the prefix", "sdk2-v3.0.0", "sdk2-v3.1.0", "sdk2-v3.1.0"},
		{"no version", "latest", "latest", "latest"},
	} {
		t.Run(test.name, func(t *testing.T) {
			kit.Equal(t, release.Newest(test.current, names, stableOnly), test.stable)
			kit.Equal(t, release.Newest(test.current, names, withPrereleases), test.prerelease)
		})
	}
}

func TestPrereleasesCompareByTheirNumbers(t *testing.T) {
	names := []string{"v0.32.9", "v0.32.10", "v0.33.0-rc9", "v0.33.0-rc10"}
	kit.Equal(t, release.Newest("v0.32.9", names, withPrereleases), "v0.33.0-rc10")
}

func FuzzNewest(f *testing.F) {
	f.Add("v1.0.0-rc1", "v1.0.0-rc10+build5", true)
	f.Add("schema-2025-06-18", "schema-2025-11-25.1", false)
	f.Fuzz(func(t *testing.T, a, b string, prereleases bool) {
		aGivesWay := release.Newest(a, []string{b}, prereleases) != a
		bGivesWay := release.Newest(b, []string{a}, prereleases) != b
		if aGivesWay && bGivesWay {
			t.Error("each is newer than the other")
		}
	})
}
