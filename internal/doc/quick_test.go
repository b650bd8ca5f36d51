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

// twins pairs the nodes of the quick reader's tree with those of the library's.
type twins map[*doc.Node]*doc.Node

// difference describes the first way in which two trees differ, and is empty if
// they do not. They must also share the same nodes through their aliases.
func (seen twins) difference(quick, library *doc.Node) string {
	if seen[quick] == library {
		return ""
	}
	if seen[quick] != nil || seen[library] != nil {
		return fmt.Sprintf("only one reader shares the node on line %d", library.Line)
	}
	seen[quick] = library
	seen[library] = quick

	if summarize(quick) != summarize(library) {
		return fmt.Sprintf("%+v; the library has %+v", summarize(quick), summarize(library))
	}
	for i, got := range quick.Entries {
		want := library.Entries[i]
		if got.Key != want.Key || got.Line != want.Line {
			return fmt.Sprintf("the key %q on line %d; the library has %q on %d",
				got.Key, got.Line, want.Key, want.Line)
		}
		if difference := seen.difference(got.Value, want.Value); difference != "" {
			return difference
		}
	}
	return ""
}

// summary is a node without its children.
type summary struct {
	kind, text    string
	line, entries int
}

func summarize(n *doc.Node) summary {
	return summary{kind: n.Kind.String(), text: n.Text, line: n.Line, entries: len(n.Entries)}
}

// readBothWays reports whether the quick reader took a text. If it did, the
// library must give the same tree.
func readBothWays(t *testing.T, text string) (taken bool) {
	t.Helper()
	quick, taken := doc.ParseQuickly([]byte(text))
	if !taken {
		return false
	}

	library, err := doc.ParseYAML([]byte(text))
	if err != nil {
		t.Fatalf("the library refuses it: %v\n%.500q", err, text)
	}
	if difference := make(twins).difference(quick, library); difference != "" {
		t.Fatalf("%s\n%.500q", difference, text)
	}
	return true
}

const scalarSample = `# comment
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

// anchorSample also has empty values, and no line feed at its end.
const anchorSample = `a: &x
  b: &y |
    text
  c: *y
  d:
e: &y
- &z 1
-
  *x
- &w
  f: &w [g, {h: i}]
-
- *w
j:
  &x
  k: *z
l: &v
  "m"
n: *x
o: *y`

// fragments are what a mutation inserts. Line feeds are there three times, to be chosen more often.
var fragments = []string{
	"\n", "\n", "\n", "\n  ", "\n    ", "\n ", " ", "  ", "\t",
	"a: ", "b:", ":", "- ", "-", "? ", "<<: ",
	"w", "1", "true", "~", "é",
	"#", " #", `"`, "'", `\`,
	"|", ">", "|-", ">+", "2",
	"[", "]", "{", "}", ",",
	"&x ", "&y", "&", "*x", "*y", "*", "!t ",
	"---", "...", "%",
}

// mutate makes up to three edits. Each inserts a fragment, and may cut a few bytes after it.
func mutate(random *rand.Rand, text string) string {
	for range random.IntN(4) {
		start := random.IntN(len(text) + 1)
		fragment := fragments[random.IntN(len(fragments))]
		end := min(start+random.IntN(3)*random.IntN(6), len(text))
		text = text[:start] + fragment + text[end:]
	}
	return text
}

func TestTheQuickPathAgreesWithTheLibraryOnMutations(t *testing.T) {
	const rounds = 40_000
	tests := []struct {
		name       string
		sample     string
		leastTaken int
	}{
		{name: "scalars", sample: scalarSample, leastTaken: 15_000},
		{name: "anchors", sample: anchorSample, leastTaken: 13_000},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			random := rand.New(rand.NewPCG(7, 8))
			taken := 0
			for range rounds {
				text := mutate(random, test.sample)
				if utf8.ValidString(text) && readBothWays(t, text) {
					taken++
				}
			}
			if taken < test.leastTaken {
				t.Errorf("the quick path took only %d texts", taken)
			}
		})
	}
}

// edgeCases lie on either side of what the quick reader takes.
var edgeCases = []struct {
	name  string
	text  string
	taken bool
}{
	{name: "an alias of a mapping", text: "a: &x\n  b: 1\nc: *x\n", taken: true},
	{name: "an alias below its dash", text: "- &x 1\n-\n  *x\n", taken: true},
	{name: "an anchor on a list that is level with its key", text: "a: &x\n- 1\nb: *x\n", taken: true},
	{name: "an anchor defined again", text: "a: &x 1\nb: &x 2\nc: *x\n", taken: true},
	{name: "an anchor defined again inside itself", text: "a: &x\n  b: &x 2\nc: *x\n", taken: true},
	{name: "empty values", text: "a:\nb:\n-\n- c:\n", taken: true},
	{name: "spaces after a block scalar's header", text: "a: > \n  b\n", taken: true},
	{name: "no last line feed", text: "a: b", taken: true},

	{name: "no last line feed in a block scalar", text: "a: |\n  b"},
	{name: "an alias of nothing", text: "a: *x\n"},
	{name: "an alias inside its own anchor", text: "a: &x 1\nb: &x\n  c: *x\n"},
	{name: "an anchor on an alias", text: "a: &x 1\nb: &y *x\n"},
	{name: "an anchor on a key", text: "- &x a: 1\n- *x\n"},
	{name: "an anchor in flow style", text: "a: &x 1\nb: [&x 2]\nc: *x\n"},
	{name: "an anchor on a key in flow style", text: "a: &x 1\nb: {&x k: 2}\nc: *x\n"},
	{name: "an alias in flow style", text: "a: &x 1\nb: [*x]\n"},
	{name: "a merge key", text: "a: &x\n  b: 1\nc:\n  <<: *x\n"},
	{name: "a merge key in flow style", text: "a: {b: 1, <<: {b: [2, 3]}}\n"},
	{name: "a second document", text: "a: 1\n--- b: 2\n"},
}

func TestWhatTheQuickPathTakes(t *testing.T) {
	for _, test := range edgeCases {
		t.Run(test.name, func(t *testing.T) {
			kit.Equal(t, readBothWays(t, test.text), test.taken)
		})
	}
}

// repeatedList has a list of 200 values, and then aliases of it.
func repeatedList(aliases int) string {
	return "- &list\n" + strings.Repeat("  - a\n", 200) + strings.Repeat("- *list\n", aliases)
}

// aliasChain has lists that each hold the one before, after enough plain values
// to keep it within the limit on growth.
func aliasChain(links int) string {
	var text strings.Builder
	text.WriteString(strings.Repeat("- a\n", 1000) + "- &link0 a\n")
	for i := range links {
		fmt.Fprintf(&text, "- &link%d\n  - *link%d\n", i+1, i)
	}
	return text.String()
}

func TestTheQuickPathStopsExactlyAtTheLimitsOnAliases(t *testing.T) {
	tests := []struct {
		name    string
		text    func(n int) string
		largest int
		message string
	}{
		{name: "growth", text: repeatedList, largest: 198, message: "YAML aliases grow the document"},
		{name: "depth", text: aliasChain, largest: doc.MaxDepth - 1, message: "nesting is past the limit"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			kit.Equal(t, readBothWays(t, test.text(test.largest)), true)

			_, err := doc.Parse("a.yaml", []byte(test.text(test.largest+1)))
			if err == nil || !err.Limit {
				t.Fatalf("one more gives %v, want a limit", err)
			}
			kit.Contains(t, err.Message, test.message)
		})
	}
}

func TestTheQuickPathAgreesWithTheLibraryOnRealSpecs(t *testing.T) {
	const leastPercent = 95
	tests := []struct{ name, repository, path string }{
		{name: "openai", repository: "openai/openai-openapi", path: "openapi.yaml"},
		{name: "ollama", repository: "ollama/ollama", path: "docs/openapi.yaml"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			repo := &kit.Repo{T: t, Dir: kit.Shared(t, "upstream/github.com/"+test.repository+".git")}
			commits := strings.Fields(repo.Git("rev-list", "HEAD", "--", test.path))

			revisions := 0
			taken := 0
			for _, commit := range commits {
				text, err := repo.Raw("", "cat-file", "blob", commit+":"+test.path)
				if err != nil {
					continue // this commit deleted the file
				}
				revisions++
				if readBothWays(t, text) {
					taken++
				}
			}

			t.Logf("the quick path took %d of %d revisions", taken, revisions)
			if taken == 0 || 100*taken < leastPercent*revisions {
				t.Errorf("it must take %d%% of them", leastPercent)
			}
		})
	}
}

func FuzzYAML(f *testing.F) {
	f.Add(scalarSample)
	f.Add(anchorSample)
	f.Add(`[!!int "1 ", !!float "2.5\n"]`)
	for _, edge := range edgeCases {
		f.Add(edge.text)
	}

	f.Fuzz(func(t *testing.T, text string) {
		if utf8.ValidString(text) {
			readBothWays(t, text)
		}
		for _, name := range []string{"a.yaml", "a.json"} {
			root, _ := doc.Parse(name, []byte(text))
			doc.Compact(root.Value()) // it panics at a value that JSON cannot hold
		}
	})
}
