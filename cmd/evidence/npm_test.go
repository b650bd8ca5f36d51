package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"evidence/eventmap"
	"evidence/internal/finding"
	kit "evidence/internal/testkit"
)

// onRegistry is a project whose user is logged in to a registry on loopback.
func onRegistry(t *testing.T) (*kit.Project, *kit.Registry) {
	t.Parallel()
	registry := kit.NewRegistry(t)
	p := kit.NewProject(t)
	kit.Write(t, p.Home, kit.Files{".npmrc": fmt.Sprintf("registry=%s/\n%s/:_authToken=%s\n", registry.URL, strings.TrimPrefix(registry.URL, "http:"), token)})
	return p, registry
}

func TestAnNPMPin(t *testing.T) {
	p, registry := onRegistry(t)
	marker := filepath.Join(p.Home, "ran")
	scripts := fmt.Sprintf(`, "scripts": {"prepare": "touch %s", "prepack": "touch %[1]s", "postinstall": "touch %[1]s"}`, marker)
	spec := example(t, "v1/openapi.yaml")
	registry.Publish("@acme/parrot", "1.0.0", kit.Files{"spec/openapi.yaml": spec, "link": "-> spec/openapi.yaml", "package.json": scripts})
	stranger := kit.NewHost(t, http.NotFoundHandler())
	p.Write(kit.Files{definitionFile: example(t, "parrot.yaml"), ".npmrc": "registry=" + stranger.URL, "package.json": "{}"})

	out := p.Run(0, "pin", "parrot", "npm:@acme/parrot", "spec")
	pin := recorded(p, "parrot")
	kit.Equal(t, pin.Version, "1.0.0")
	kit.Equal(t, pin.Ref, "latest")
	kit.Contains(t, pin.Integrity, "sha512-")
	kit.Equal(t, pin.Files[0].SHA256, sha256Of(spec))
	kit.Contains(t, fmt.Sprint(registry.Logins()), token)
	kit.Lacks(t, out+p.Read(ledgerFile)+fmt.Sprint(kit.Tree(t, p.Cache)), token, "127.0.0.1")
	if _, err := os.Stat(marker); err == nil || stranger.Requests.Load() > 0 {
		t.Error("a script ran, or the project's .npmrc was used")
	}
	kit.Contains(t, p.Fails(finding.PathRefused, "pin", "parrot", "link").Message, "symlink to spec/openapi.yaml")
	p.Fails(finding.CommitAbsent, "pin", "parrot", "--ref", "9.9.9")
	p.Fails(finding.InputInvalid, "pin", "parrot", "--ref", "file:../x")

	// A damaged entry is fetched again.
	for name, content := range kit.Tree(t, p.Cache) {
		kit.Write(t, p.Cache, kit.Files{name: content[:len(content)-1] + "!"})
	}
	p.Fails(finding.CheckIncomplete, "verify", "--offline")
	p.Run(0, "vendor")

	// Offline, a file and its digest can be changed together, and verify says so. Upstream settles it.
	forged := strings.Replace(spec, "Parrot", "Pirate", 1)
	p.Write(kit.Files{"research/sources/parrot/spec/openapi.yaml": forged})
	p.Fails(finding.DigestMismatch, "verify", "--offline")
	p.Edit(ledgerFile, sha256Of(spec), sha256Of(forged))
	p.Edit(mapFile, sha256Of(spec), sha256Of(forged))
	kit.Contains(t, p.Run(0, "verify", "--offline"), "rest on their digests alone")
	p.Fails(finding.DigestMismatch, "verify", "--upstream")

	registry.Publish("@acme/parrot", "1.0.0", kit.Files{"spec/openapi.yaml": forged})
	kit.Contains(t, p.Fails(finding.DigestMismatch, "verify", "--upstream").Message, "integrity")
}

func TestMistakesThatARealOpenClawAdapterShippedWith(t *testing.T) {
	m, err := eventmap.Load(strings.NewReader(kit.Read(t, kit.Repository("generated", "openclaw.map.json"))))
	kit.Check(t, err)
	p := recordAt(t, ".", m)
	p.Run(0, "verify", "--offline", "openclaw")
	const file = "research/adapters/openclaw.yaml"
	good := p.Read(file)

	p.Edit(file, "{wire: [params.idempotencyKey, id]}", "id")
	p.Edit(file, ", payload.runId: params.idempotencyKey}", "}")
	kit.Equal(t, p.Fails(finding.RequiredUnsent, "verify", "--offline", "openclaw").Wire, "params.idempotencyKey")
	for _, state := range []string{"reasoning", "tool"} {
		invented := "{when: {event: chat, payload.state: " + state + "}}"
		p.Write(kit.Files{file: kit.Replace(t, good, "    events:\n", "    events:\n      tool_call_delta: "+invented+"\n")})
		kit.Equal(t, p.Fails(finding.EventAbsent, "verify", "--offline", "openclaw").Wire, "payload.state")
	}
	p.Write(kit.Files{file: strings.Replace(good, "event: chat, payload.state: delta", "event: reasoning, payload.state: delta", 1)})
	kit.Equal(t, p.Fails(finding.EventAbsent, "verify", "--offline", "openclaw").Wire, "event")
}

func TestAPackageWithNoLatestIsOnlyANote(t *testing.T) {
	p, registry := onRegistry(t)
	registry.Publish("early", "1.0.0-rc.1", kit.Files{"a.json": "{}"})
	p.Run(0, "pin", "early", "npm:early", "a.json", "--ref", "1.0.0-rc.1")
	p.Run(0, "outdated", "--check")

	// It had one when it was pinned.
	p.Edit(ledgerFile, `"version"`, `"ref": "latest", "version"`)
	kit.Contains(t, p.Run(0, "outdated", "--check"), "note[commit-absent]")
}
