//go:build live

package live

import (
	"context"
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"evidence/internal/doc"
	kit "evidence/internal/testkit"
)

const (
	gatewayPort = 18789
	gatewayURL  = "http://127.0.0.1:18789"
)

func startOpenClaw(t *testing.T) *world {
	var env []string
	for _, name := range []string{"DISABLE_BONJOUR", "NO_RESPAWN", "SKIP_CHANNELS", "OFFLINE", "NO_AUTO_UPDATE"} {
		env = append(env, "OPENCLAW_"+name+"=1")
	}
	w := newWorld(t, env...)
	model := startModel(t, map[string]reply{
		"read":    {call: &call{name: "read", arguments: object{"path": "note.txt"}}},
		"weather": {call: &call{name: "weather", arguments: object{"city": "Oslo"}}},
		"replace": {text: []string{"A first ", "draft.", "</think>", "It is ", "42."}},
	})

	on := object{"enabled": true}
	off := object{"enabled": false}
	scripted := object{
		"id": "m", "name": "m", "reasoning": true, "contextWindow": 200000, "compat": object{"supportsUsageInStreaming": true},
	}
	kit.Write(t, w.Home, kit.Files{".openclaw/openclaw.json": doc.Compact(object{
		"gateway": object{
			"mode": "local", "bind": "loopback", "port": gatewayPort, "controlUi": off,
			"auth": object{"mode": "token", "token": dummyKey},
			"http": object{"endpoints": object{"responses": on, "chatCompletions": on}},
		},
		"agents": object{"defaults": object{
			"model": object{"primary": "scripted/m"}, "workspace": w.work, "skipBootstrap": true, "heartbeat": object{"every": "0m"},
		}},
		"models": object{"mode": "replace", "catalogRefresh": off, "providers": object{
			"scripted": object{"baseUrl": model + "/v1", "apiKey": dummyKey, "api": "openai-completions", "models": []any{scripted}},
		}},
		"update":    object{"checkOnStart": false},
		"discovery": object{"mdns": object{"mode": "off"}},
		"cron":      off,
		"browser":   off,
		"plugins":   off,
	})})
	w.serve(w.program(installed(t, "openclaw", ".bin/openclaw"), "gateway"), gatewayURL+"/readyz")
	return w
}

// connect opens the Gateway's socket, and answers its challenge with a device's signature.
func connect(t *testing.T, w *world, url string) (*session, *websocket.Conn) {
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	t.Cleanup(cancel)
	socket, _, err := websocket.Dial(ctx, url, nil)
	kit.Check(t, err)
	socket.SetReadLimit(-1)
	s := &session{
		t:     t,
		codec: w.codec("openclaw/gateway"),
		write: func(data []byte) error { return socket.Write(ctx, websocket.MessageText, data) },
		read: func() ([]byte, error) {
			_, data, err := socket.Read(ctx)
			return data, err
		},
	}

	challenge, _ := s.next()["payload"].(object)
	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	public := key.Public().(ed25519.PublicKey)
	id := fmt.Sprintf("%x", sha256.Sum256(public))
	scopes := []string{"operator.read", "operator.write"}
	signed := fmt.Sprintf("v2|%s|cli|cli|operator|%s|%v|%s|%v", id, strings.Join(scopes, ","), challenge["ts"], dummyKey, challenge["nonce"])
	hello := s.call(object{"type": "req", "id": "hello", "method": "connect", "params": object{
		"minProtocol": 4,
		"maxProtocol": 4,
		"client":      object{"id": "cli", "mode": "cli", "version": "1", "platform": "linux"},
		"role":        "operator",
		"scopes":      scopes,
		"caps":        []string{"tool-events"},
		"auth":        object{"token": dummyKey},
		"device": object{
			"id":        id,
			"publicKey": base64.RawURLEncoding.EncodeToString(public),
			"signature": base64.RawURLEncoding.EncodeToString(ed25519.Sign(key, []byte(signed))),
			"signedAt":  challenge["ts"],
			"nonce":     challenge["nonce"],
		},
	}})
	if hello["ok"] != true {
		t.Fatalf("the Gateway refused: %s", doc.Compact(hello))
	}
	return s, socket
}

func chat(key, input string) object {
	return object{"idempotency_key": key, "context_ref": "agent:main:" + key, "input": input}
}

func TestOpenClaw(t *testing.T) {
	w := startOpenClaw(t)
	gatewayScenes(w)
	endpointScenes(w, "openclaw/responses", func(text string) any { return text })
	endpointScenes(w, "openclaw/chat", func(text string) any { return messages(text) })

	w.scene("openclaw/responses", "tool", gatewayURL, func(t *testing.T, c *client) {
		function := weather["function"].(object)
		tool := object{"type": "function", "name": "weather", "parameters": function["parameters"], "strict": false}
		events := c.ask(object{"model_ref": "openclaw/default", "input": "script:weather", "tools": []any{tool}})
		kit.Contains(t, events.only(t, "tool_call"), `"arguments":{"city":"Oslo"}`, `"name":"weather"`)
	})
	w.scene("openclaw/responses", "history", gatewayURL, func(t *testing.T, c *client) {
		first := c.ask(object{"model_ref": "openclaw/default", "input": "script:think"})
		// This prompt names no script, so the model follows the first one only if it gets the history.
		c.ask(object{"model_ref": "openclaw/default", "input": "Again.", "context_ref": first[0].RunID}).says(t, answer)
	})
	w.scene("openclaw/chat", "tool", gatewayURL, func(t *testing.T, c *client) {
		events := c.ask(object{"model_ref": "openclaw/default", "input": messages("script:weather"), "tools": []any{weather}})
		kit.Contains(t, doc.Compact(events.ofType("tool_call_delta")), `"name":"weather"`, "Oslo")
	})
	w.publish("openclaw/gateway", "openclaw/responses", "openclaw/chat")
}

func gatewayScenes(w *world) {
	scene := func(name string, play func(*testing.T, *session)) {
		w.t.Run("openclaw/gateway/"+name, func(t *testing.T) {
			w.proxy(t, "openclaw/gateway", name, strings.Replace(gatewayURL, "http", "ws", 1), func(url string) {
				s, socket := connect(t, w, url)
				play(t, s)
				_ = socket.Close(websocket.StatusNormalClosure, "")
			})
		})
	}

	scene("text", func(t *testing.T, s *session) {
		request := chat("text", "script:text")
		request["model_ref"] = "openclaw/default"
		events := s.ask(request)
		events.says(t, greeting)
		kit.Equal(t, events.only(t, "usage"), fmt.Sprintf(`{"output_tokens":%d}`, outputTokens))
	})
	scene("think", func(t *testing.T, s *session) {
		request := chat("think", "script:think")
		request["model_ref"] = "openclaw/main"
		request["reasoning"] = "high"
		events := s.ask(request)
		events.says(t, answer)
		kit.Equal(t, events.joined("reasoning_delta"), thought)
	})
	scene("tool", func(t *testing.T, s *session) {
		events := s.ask(chat("tool", "script:read"))
		events.says(t, afterTool)
		kit.Contains(t, events.only(t, "tool_call"), `"name":"read"`, `"path":"note.txt"`)
		kit.Contains(t, events.only(t, "tool_result"), `"is_error":false`)
		kit.Equal(t, events.only(t, "usage"), fmt.Sprintf(`{"output_tokens":%d}`, 2*outputTokens))
	})
	scene("replace", func(t *testing.T, s *session) {
		events := s.ask(chat("replace", "script:replace"))
		events.says(t, answer)
		kit.Contains(t, doc.Compact(events), `"replace":true`)
	})
	scene("slash", func(t *testing.T, s *session) {
		kit.Contains(t, s.ask(chat("slash", "/think off")).only(t, "output_delta"), "Thinking")
	})
	scene("fail", func(t *testing.T, s *session) {
		kit.Contains(t, s.ask(chat("fail", "script:fail")).only(t, "failed"), `"detail":`)
	})
	scene("refused", func(t *testing.T, s *session) {
		other := s.start(chat("beside", "script:text"))
		refused := s.ask(object{"idempotency_key": "refused", "model_ref": "openclaw/absent", "context_ref": "agent:absent:a", "input": "Hi"})
		kit.Contains(t, refused.only(t, "failed"), "Unknown agent id")
		s.finish(other).says(t, greeting)
	})
	scene("two-runs", func(t *testing.T, s *session) {
		first := s.start(chat("first", "script:text"))
		second := s.start(chat("second", "script:think"))
		s.finish(first).says(t, greeting)
		s.finish(second).says(t, answer)
	})
	scene("repeat", func(t *testing.T, s *session) {
		kit.Equal(t, s.ask(chat("text", "script:text")).only(t, "completed"), `{"finish_reason":"already_run"}`)
	})
	scene("cancel", func(t *testing.T, s *session) {
		slow := s.start(chat("cancel", "script:slow"))
		s.awaitText(slow)
		kit.Equal(t, s.ask(chat("cancel", "script:slow")).only(t, "failed"), `{"code":"in_flight"}`)
		s.call(object{"type": "req", "id": "stop", "method": "chat.abort", "params": object{"sessionKey": "agent:main:cancel"}})
		s.finish(slow).only(t, "cancelled")
	})
}

func endpointScenes(w *world, target string, input func(string) any) {
	request := func(text string) object { return object{"model_ref": "openclaw/default", "input": input(text)} }
	w.scene(target, "text", gatewayURL, func(t *testing.T, c *client) {
		events := c.ask(request("script:text"))
		events.says(t, greeting)
		kit.Equal(t, events.only(t, "usage"), fmt.Sprintf(`{"input_tokens":%d,"output_tokens":%d}`, inputTokens, outputTokens))
	})
	w.scene(target, "two-runs", gatewayURL, func(t *testing.T, c *client) {
		first := c.send(request("script:text"))
		second := c.send(request("script:think"))
		c.read(second, nil).says(t, answer)
		c.read(first, nil).says(t, greeting)
	})
	w.scene(target, "fail", gatewayURL, func(t *testing.T, c *client) {
		kit.Contains(t, c.ask(request("script:fail")).only(t, "failed"), refusal)
	})
	w.scene(target, "unknown-model", gatewayURL, func(t *testing.T, c *client) {
		kit.Contains(t, c.ask(object{"model_ref": "absent", "input": input("Hi")}).only(t, "failed"), "Invalid `model`")
	})
	w.scene(target, "wrong-key", gatewayURL, func(t *testing.T, c *client) {
		c.key = dummyKey + "-wrong"
		kit.Equal(t, c.ask(request("Hi")).only(t, "failed"), `{"code":"unauthorized","detail":"Unauthorized"}`)
	})
	w.cancelScene(target, gatewayURL, request("script:slow"))
}
