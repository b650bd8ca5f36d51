package capture_test

import (
	"strings"
	"testing"

	"evidence/eventmap"
	"evidence/internal/capture"
	kit "evidence/internal/testkit"
)

// setting is a surface of server-sent events, whose requests have some keys set to true.
func setting(keys ...string) *eventmap.Surface {
	surface := &eventmap.Surface{Stream: eventmap.SSE, Request: &eventmap.Message{}}
	for _, key := range keys {
		constant := eventmap.Constant{Value: true}
		constant.Path = eventmap.Keys(key)
		surface.Request.Set = append(surface.Request.Set, constant)
	}
	return surface
}

func TestOnlyItsSwitchAsksForAStream(t *testing.T) {
	for _, c := range []struct {
		name         string
		surface      *eventmap.Surface
		request      string
		isUnstreamed bool
	}{
		{"it is on", setting("store", "stream"), `{"stream":true}`, false},
		{"it is off", setting("store", "stream"), `{"stream":false}`, true},
		{"it is off, and another key is true", setting("store", "stream"), `{"store":true,"stream":false}`, true},
		{"it has a name of its own", setting("live"), `{"live":true}`, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			x := &capture.Exchange{Status: 200, Body: capture.NewText(strings.NewReader(`{"text":"Hello"}`), 1)}
			request := &eventmap.Request{Body: kit.ParseJSON(t, c.request)}
			kit.Equal(t, capture.NewSelector(c.surface).IsUnstreamed(x, request), c.isUnstreamed)
		})
	}
}
