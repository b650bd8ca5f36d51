package main

import (
	"strings"
	"testing"

	"evidence/internal/read/syntax"
	kit "evidence/internal/testkit"
)

// testdata/format1 is what a user stored with the first release. Never regenerate it.
func TestAProjectInFormat1Verifies(t *testing.T) {
	p := kit.NewProject(t)
	p.Write(kit.Tree(t, kit.Repository("testdata", "format1")))
	p.Run(0, "verify", "--offline")
	p.Unchanged(func() { p.Run(0, "generate") })
	kit.Contains(t, p.Run(0, "translate", "parrot/say", "research/captures/parrot/say/hello.sse"), `"type":"completed"`)
	p.Run(0, "contract", "check")
}

func TestVersionAndCompletion(t *testing.T) {
	w := pinned(t)
	w.Run(0, "pin", "docs", w.url, "docs")
	kit.Contains(t, w.Run(0, "--version"), "evidence version ")
	cases := []struct {
		typed string
		want  []string
	}{
		{"verify", []string{"docs", "parrot"}},
		{"generate", []string{"parrot"}},
		{"conform", []string{"parrot/say"}},
		{"draft x --pin", []string{"docs", "parrot"}},
	}
	for _, c := range cases {
		t.Run(c.typed, func(t *testing.T) {
			out := w.In(t).Run(0, append(strings.Fields("__complete "+c.typed), "")...)
			offered, _, _ := strings.Cut(out, "\n:")
			kit.Equal(t, strings.Fields(offered), c.want)
		})
	}
}

func TestASourceRootIsReadOrRefusedByName(t *testing.T) {
	w := newWorld(t)
	w.upstream.Commit(kit.Files{"a.ts": "export interface A { word: string }", "a.py": "from typing import TypedDict\nclass A(TypedDict):\n    word: str\n"})
	w.Run(0, "pin", "p", w.url, "a.ts", "a.py")
	for root, language := range map[string]string{"a.ts#A": "TypeScript", "a.py#A": "Python"} {
		if syntax.Available {
			kit.Contains(t, w.Run(0, "show", "p", root), "word  string, required")
		} else {
			kit.Contains(t, w.Run(3, "show", "p", root), "no "+language+" reader")
		}
	}
}
