package eventmap_test

import (
	"testing"

	"evidence/eventmap"
)

func TestOnlyTheNameOfASecretIsACredential(t *testing.T) {
	for name, want := range map[string]bool{
		"header:Authorization":     true,
		"header:X-Vault-Token":     true,
		"header:Key":               true,
		"query:api_key":            true,
		"query:token":              true,
		"query:page_access_token":  true,
		"query:videos_token":       true,
		"query:page_token":         false,
		"query:pageToken":          false,
		"query:$skipToken":         false,
		"query:key":                false,
		"header:X-Next-Token":      false,
		"header:Idempotency-Token": false,
		"token":                    false,
	} {
		t.Run(name, func(t *testing.T) {
			if got := eventmap.Keys(name).Credential(); got != want {
				t.Errorf("got %v, want %v", got, want)
			}
		})
	}
}
