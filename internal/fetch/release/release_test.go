package release_test

import (
	"strings"
	"testing"

	"evidence/internal/fetch/release"
	kit "evidence/internal/testkit"
)

func TestNewest(t *testing.T) {
	names := strings.Fields("v0.32.9 v0.32.10 v0.33.0-rc9 v0.33.0-rc10 v2024.1.1 v2026.9.1 schema-v1.9.0 schema-v1.20.0 schema-v2.0.0-alpha.1 " +
		"2025-06-18 2025-11-25 2026-07-28-RC 1.0.0 b999 b1000 sdk2-v3.0.0 sdk2-v3.1.0 v1.0.0-lts v1.1.0-lts latest")
	for current, want := range map[string][2]string{
		"v0.32.9":       {"v0.32.10", "v1.1.0-lts"},
		"v0.32.10-rc1":  {"v0.32.10", "v1.1.0-lts"},
		"v1.0.0-lts":    {"v1.1.0-lts", "v1.1.0-lts"},
		"v2024.1.1":     {"v2026.9.1", "v2026.9.1"},
		"schema-v1.9.0": {"schema-v1.20.0", "schema-v2.0.0-alpha.1"},
		"2025-06-18":    {"2025-11-25", "2026-07-28-RC"},
		"1.0.0":         {"1.0.0", "1.0.0"},
		"b999":          {"b1000", "b1000"},
		"sdk2-v3.0.0":   {"sdk2-v3.1.0", "sdk2-v3.1.0"},
		"latest":        {"latest", "latest"},
	} {
		kit.Equal(t, [2]string{release.Newest(current, names, false), release.Newest(current, names, true)}, want)
	}
	kit.Equal(t, release.Newest("v0.32.9", names[:4], true), "v0.33.0-rc10")
}
