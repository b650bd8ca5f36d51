package suggest_test

import (
	"testing"

	"evidence/internal/finding/suggest"
	kit "evidence/internal/testkit"
)

func TestNearestPutsTheClosestFirst(t *testing.T) {
	choices := []string{"temperature", "max_token_count", "max_taken", "max_tokens", "max_tokens", "maxToken"}
	want := []string{"maxToken", "max_tokens", "max_taken", "max_token_count"}
	kit.Equal(t, suggest.Nearest("max_token", choices, len(choices)), want)
}
