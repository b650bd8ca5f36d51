package eventmap_test

import (
	"testing"

	"evidence/eventmap"
	kit "evidence/internal/testkit"
)

func TestATemplateMatchesTheEndOfAPath(t *testing.T) {
	template := eventmap.NewTemplate("/v1/models/{model}:talk")
	for path, want := range map[string]string{"/v1/models/a:talk": "a", "/gateway/v1/models/a%2Fb:talk": "a/b"} {
		values, matches := template.Match(path)
		kit.Equal(t, matches, true)
		kit.Equal(t, values, map[string]string{"model": want})
	}
	for _, path := range []string{"/v1/models/a", "/v1/models/:talk", "/v1/models/a:talk/more", "/xv1/models/a:talk"} {
		if _, matches := template.Match(path); matches {
			t.Errorf("%s matches", path)
		}
	}
}
