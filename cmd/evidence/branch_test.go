package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"evidence/internal/finding"
	kit "evidence/internal/testkit"
)

// commitProject makes the project a git repository, whose one commit has its files as they are.
func (w *world) commitProject() *kit.Repo {
	repo := kit.NewRepo(w.T, w.Dir)
	repo.Git("add", "--all")
	repo.Git("commit", "--quiet", "--message", "The base")
	return repo
}

// changes is what the work tree has done to the record, one finding a line.
func (w *world) changes(exit int, more ...string) string {
	var lines []string
	for _, f := range w.Findings(exit, append([]string{"diff", "--base", "HEAD"}, more...)...) {
		lines = append(lines, string(f.Severity)+" "+string(f.Rule)+" "+f.Message)
	}
	return strings.Join(lines, "\n")
}

const sayCapture = "research/captures/parrot/say/a.sse"

func TestWhatABranchDoesToTheRecord(t *testing.T) {
	edit := func(old, new string) func(*world) { return func(w *world) { w.Edit(definitionFile, old, new) } }
	write := func(file, content string) func(*world) { return func(w *world) { w.Write(kit.Files{file: content}) } }
	remove := func(file string) func(*world) { return func(w *world) { w.Remove(file) } }
	const spanA = "      a: {open: {when: {type: squawk}}, inside: {when: {type: word}}}\n"
	const spanB = "      b: {open: {when: {type: done}}, inside: {when: {type: word}}}\n"
	const withCode = "stream: sse\n    code: {events: t.go#T}"
	const completed = "      completed:\n        when: {type: done}\n        fields: {finish_reason: reason}\n"

	cases := []struct {
		name         string
		base, branch func(*world)
		want         string
	}{
		{name: "a comment and another spelling", branch: edit("{text: text}", "\n          text: [text] # the same")},
		{
			name:   "another order of the values",
			base:   edit("{type: word}", "{type: [word, squawk]}"),
			branch: edit("[word, squawk]", "[squawk, word]"),
		},
		{
			name:   "another order of the spans",
			base:   edit("    events:\n", "    spans:\n"+spanA+spanB+"    events:\n"),
			branch: edit(spanA+spanB, spanB+spanA),
			want:   "warning binding-changed parrot/say has its spans in another order, which is the order in which they are tried",
		},
		{
			name:   "a capability is dropped",
			branch: edit(completed, ""),
			want: `warning capability-changed parrot/say loses event.completed
warning binding-changed parrot/say no longer has completed {when.type: done; fields.finish_reason: reason}`,
		},
		{
			name:   "a capability is gained",
			branch: edit(completed, completed+"      started: {when: {type: squawk}}\n"),
			want: `note capability-changed parrot/say gains event.started
note binding-changed parrot/say now has started {when.type: squawk}`,
		},
		{
			name:   "the text is bound to another field",
			branch: edit("{text: text}", "{text: type}"),
			want:   "warning binding-changed parrot/say, output_delta: fields.text was text, and is now type",
		},
		{
			name: "a binding is put before another",
			branch: edit("        when: {type: word}\n        fields: {text: text}\n",
				"        - {when: {type: done}, fields: {text: reason}}\n        - {when: {type: word}, fields: {text: text}}\n"),
			want: "note binding-changed parrot/say now has output_delta {when.type: done; fields.text: reason}",
		},
		{
			name:   "a claim comes to rest on an exception",
			base:   edit("surfaces:", "allow_unproven: true\nsurfaces:"),
			branch: edit("reason}\n", "mood}\n    exceptions: [{wire: mood, why: Trust me.}]\n"),
			want: `warning exception-changed parrot/say: adds the exception for mood: "Trust me." with no witness
warning binding-changed parrot/say, completed: fields.finish_reason was reason, and is now mood
warning grade-changed parrot/say, completed: the grade of fields.finish_reason falls from declared to unproven`,
		},
		{
			name: "a witness goes with its capture",
			base: func(w *world) {
				w.Write(kit.Files{sayCapture: sse(word, `{"type":"done","reason":"stop","mood":"calm"}`)})
				w.Edit(definitionFile, "reason}\n", "mood}\n    exceptions: [{wire: mood, why: w, witness: {capture: a.sse}}]\n")
			},
			branch: remove(sayCapture),
			want: `warning grade-changed parrot/say, completed: the grade of fields.finish_reason falls from observed to failed
warning capture-changed parrot/say is no longer checked against the capture ` + sayCapture,
		},
		{
			name: "a capture is renamed",
			base: write(sayCapture, sse(word, done)),
			branch: func(w *world) {
				w.Remove(sayCapture)
				w.Write(kit.Files{"research/captures/parrot/say/b.sse": sse(word, done)})
			},
			want: "note capture-changed parrot/say: the capture " + sayCapture + " is now research/captures/parrot/say/b.sse",
		},
		{
			name: "a pattern is dropped",
			base: func(w *world) {
				w.Write(kit.Files{"tapes/a.sse": sse(word, done)})
				w.Edit(definitionFile, "stream: sse", "stream: sse\n    captures: [tapes/*.sse]")
			},
			branch: edit("\n    captures: [tapes/*.sse]", ""),
			want:   "warning capture-changed parrot/say is no longer checked against the capture tapes/a.sse",
		},
		{
			name:   "the code is no longer checked",
			base:   edit("stream: sse", withCode),
			branch: edit(withCode, "stream: sse"),
			want:   "warning code-changed parrot/say: drops code.events: t.go#T",
		},
		{
			name:   "an extension",
			branch: edit("surfaces:", "extensions: [x_own]\nsurfaces:"),
			want:   "warning exception-changed parrot: adds the extension x_own",
		},
		{
			name:   "the baseline grows",
			base:   write(sayCapture, sse(word)),
			branch: func(w *world) { w.Run(0, "baseline") },
			want: "warning baseline-changed the baseline now accepts the error stream-truncated in " + sayCapture +
				": there is no terminal event",
		},
		{
			name:   "the adapter is removed",
			branch: remove(definitionFile),
			want: "warning capability-changed parrot/say is gone, with " +
				"event.completed, event.output_delta, request, request.input, request.model_ref",
		},
		{
			name:   "a contract of the project's own",
			branch: func(w *world) { w.Write(kit.Files{"research/canonical.json": w.Run(0, "schema", "canonical")}) },
			want:   "warning definition-changed research/canonical.json, which is of the canonical contract, is new",
		},
		{
			name:   "a CLI's requirements are removed",
			base:   write("research/contracts/c.yaml", "binary: c"),
			branch: remove("research/contracts/c.yaml"),
			want:   "warning definition-changed research/contracts/c.yaml, which says what is required of a CLI, is gone",
		},
		{
			name: "nothing, with a definition behind a link",
			base: func(w *world) {
				kit.Check(w.T, os.Rename(filepath.Join(w.Dir, "research/adapters"), filepath.Join(w.Dir, "elsewhere")))
				kit.Check(w.T, os.Symlink("../elsewhere", filepath.Join(w.Dir, "research/adapters")))
			},
			branch: func(*world) {},
		},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			w := pinned(t)
			if c.base != nil {
				c.base(w)
			}
			w.commitProject()
			c.branch(w)
			w.Unchanged(func() { kit.Equal(t, w.changes(0), c.want) })
		})
	}
}

func TestWhatCannotBeComparedIsNoPass(t *testing.T) {
	w := pinned(t)
	w.commitProject()

	// The bindings need no bytes of upstream's, and the grades do.
	w.Cold()
	w.host.Close()
	kit.Equal(t, w.changes(0, "--strict"), "")
	w.Edit(definitionFile, "quiet", "loud")
	kit.Contains(t, w.changes(3, "--strict"),
		"the grades and the capabilities of parrot could not be compared", "set.volume was quiet, and is now loud")

	w.Write(kit.Files{definitionFile: "["})
	kit.Contains(t, w.changes(3, "--strict"), "the adapter parrot could not be compared: on this branch")
	kit.Contains(t, w.Run(0, "diff", "--base", "HEAD"), "1 part could not be compared")
}

func TestAProjectThatHasMovedIsNotTakenForANewOne(t *testing.T) {
	w := pinned(t)
	w.commitProject()
	kit.Check(t, os.Mkdir(filepath.Join(w.Dir, "sub"), 0o700))
	kit.Check(t, os.Rename(filepath.Join(w.Dir, "research"), filepath.Join(w.Dir, "sub", "research")))
	kit.Contains(t, w.changes(3, "-C", "sub", "--strict"), "research/evidence.json is gone; if this project was there")
}

func TestABranchsLinesAreLinksAtTheirOwnRevisions(t *testing.T) {
	w := newWorld(t)
	w.upstream.Git("clone", "-q", "--bare", ".", filepath.Join(w.root, "github.com", "acme", "parrot.git"))
	w.Env = []string{"EVIDENCE_MIRROR=" + w.root}
	w.Write(kit.Files{definitionFile: example(t, "parrot.yaml")})
	w.Run(0, "pin", "parrot", "github.com/acme/parrot", "openapi.yaml", "--ref", "v1")
	w.commitProject()
	const blob = "https://github.com/acme/parrot/blob/"

	// A claim that the bump breaks is one finding, and not a weaker grade as well.
	w.Run(2, "pin", "parrot", "--ref", "v2")
	kit.Contains(t, w.Run(2, "diff", "--base", "HEAD"), "was [`parrot:openapi.yaml:37`]("+blob+w.v1+"/openapi.yaml#L37)")
	kit.Equal(t, strings.Contains(w.changes(2), string(finding.GradeChanged)), false)

	w.Edit(definitionFile, "{text: text}", "{text: type}")
	for _, f := range w.Findings(0, "diff", "--base", "HEAD") {
		if f.Rule == finding.BindingChanged {
			kit.Equal(t, f.WasLink, blob+w.v1+"/openapi.yaml#L37")
			kit.Contains(t, f.UpstreamLink, blob+w.v2+"/openapi.yaml#L")
			return
		}
	}
	t.Error("the new binding is not reported")
}
