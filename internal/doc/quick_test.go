package doc_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"evidence/internal/doc"
	kit "evidence/internal/testkit"
)

func difference(a, b *doc.Node) string {
	if a.Kind != b.Kind || a.Line != b.Line || a.Text != b.Text || len(a.Entries) != len(b.Entries) {
		return fmt.Sprintf("line %d, %s %q with %d entries; the library has line %d, %s %q with %d", a.Line, a.Kind, a.Text, len(a.Entries), b.Line, b.Kind, b.Text, len(b.Entries))
	}
	for i, e := range a.Entries {
		if other := b.Entries[i]; e.Key != other.Key || e.Line != other.Line {
			return fmt.Sprintf("the key %q on line %d; the library has %q on %d", e.Key, e.Line, other.Key, other.Line)
		} else if d := difference(e.Value, other.Value); d != "" {
			return d
		}
	}
	return ""
}

// agree reports whether the quick path took a text, and fails the test if the library reads it otherwise.
func agree(t *testing.T, text string) bool {
	t.Helper()
	quick, took := doc.ParseQuickly([]byte(text))
	if !took {
		return false
	}
	if slow, err := doc.ParseYAML([]byte(text)); err != nil {
		t.Fatalf("the library refuses it: %v\n%.500q", err, text)
	} else if d := difference(quick, slow); d != "" {
		t.Fatalf("%s\n%.500q", d, text)
	}
	return true
}

const sample = `# comment
a:
  "b c": 'd'
  e: plain words
    and more

    again
  f: >-
    folded
    text

      kept
    end
  g: |2+
      literal

  h:
  - 1
  - - true
    - "x\ty
      z"
  - i: [j, {k: null}]
    l:
      m
`

var pieces = []string{
	"\n", "\n", "\n", "\n  ", "\n    ", "\n ", " ", "  ", "a: ", "b:", "- ", "-", "w", "1", "true", "~", ":", "#", " #", `"`, "'", `\`, "|", ">", "|-", ">+", "2",
	"[", "]", "{", "}", ",", "&x ", "*x", "!t ", "? ", "\t", "<<: ", "---", "é", "%",
}

func TestTheQuickPathAgreesWithTheLibraryOnMutations(t *testing.T) {
	r, took := rand.New(rand.NewPCG(7, 8)), 0
	for range 40_000 {
		text := sample
		for range r.IntN(4) {
			at := r.IntN(len(text))
			text = text[:at] + pieces[r.IntN(len(pieces))] + text[min(at+r.IntN(3)*r.IntN(6), len(text)):]
		}
		if utf8.ValidString(text) && agree(t, text) {
			took++
		}
	}
	if took < 15_000 {
		t.Errorf("the quick path took only %d texts", took)
	}
}

func TestTheQuickPathAgreesWithTheLibraryOnRealSpecs(t *testing.T) {
	for repo, path := range map[string]string{"openai/openai-openapi": "openapi.yaml", "ollama/ollama": "docs/openapi.yaml"} {
		git, took := &kit.Repo{T: t, Dir: kit.Shared(t, "upstream/github.com/"+repo+".git")}, 0
		commits := strings.Fields(git.Git("rev-list", "HEAD", "--", path))
		for _, commit := range commits {
			if text, err := git.Raw("", "cat-file", "blob", commit+":"+path); err == nil && agree(t, text) {
				took++
			}
		}
		if t.Logf("%s: the quick path took %d of %d revisions", repo, took, len(commits)); took == 0 {
			t.Error("it took none")
		}
	}
}

func FuzzYAML(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, text string) {
		if utf8.ValidString(text) {
			agree(t, text)
		}
		_, _ = doc.Parse("a.json", []byte(text))
	})
}
