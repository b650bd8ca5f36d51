package remote

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"evidence/internal/fetch/secret"
)

const extraHeaderKey = "http.extraheader"

// headerTransport adds git's http.extraHeader. It decides for each request, so that no header follows
// a redirect out of its URL. One that is set for no URL goes only to a host that the user has typed.
type headerTransport struct {
	config    *Config
	typedHost string // with its scheme; empty if the address is from a ledger
	next      http.RoundTripper
}

func (t headerTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	host := req.URL.Scheme + "://" + strings.ToLower(req.URL.Host)
	keys := scopedKeys(host+req.URL.Path, "extraheader")
	if host == t.typedHost {
		keys = append(keys, extraHeaderKey)
	}

	var lines []string
	for _, key := range slices.Backward(keys) {
		for _, line := range t.config.lists[key] {
			lines = append(lines, line)
			if line == "" {
				lines = nil // as in git, an empty value takes back those before it
			}
		}
	}

	extra := http.Header{}
	for _, line := range lines {
		name, value, _ := strings.Cut(line, ":")
		value = secret.Keep(strings.TrimSpace(value))
		secret.Keep(value[strings.LastIndexByte(value, ' ')+1:]) // without a word such as Bearer
		extra.Add(name, value)
	}
	req = req.Clone(req.Context())
	maps.Copy(req.Header, extra)
	return t.next.RoundTrip(req)
}
