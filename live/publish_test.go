//go:build live

package live

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"evidence/internal/finding"
	kit "evidence/internal/testkit"
)

var update = flag.Bool("update", false, "replace the recordings in research/captures")

// ownWords matches the frames in which a program describes itself or its machine: its prompts, its
// commands and its models. No binding reads them, and they are not the project's to publish.
var ownWords = regexp.MustCompile(`(?m)^< .*("event":"(health|presence)"|"type":"hello-ok"` +
	`|"available_commands_update"|"authMethods"|"availableModes"|"configOptions").*$`)

// publish makes the surfaces' recordings fit to commit, and checks that they verify with every binding
// exercised. With -update, it then copies them to the project.
func (w *world) publish(targets ...string) {
	w.t.Helper()
	host, err := os.Hostname()
	kit.Check(w.t, err)
	// A program may spell a path without its first slash, or with dashes for all of them.
	work := strings.TrimPrefix(w.work, "/")
	home := strings.TrimPrefix(w.Home, "/")
	dashed := strings.NewReplacer("/", "-", "_", "-", ".", "-").Replace(work)
	local := strings.NewReplacer(work, "project", dashed, "project", home, "home/user", `"`+host+`"`, `"host"`)

	published := kit.Files{}
	for _, target := range targets {
		dir := "research/captures/" + target
		for name, text := range kit.Tree(w.t, filepath.Join(w.Dir, dir)) {
			text = ownWords.ReplaceAllString(text, "# A frame in which the program describes itself is left out.")
			text = local.Replace(text)
			if strings.Contains(text, dummyKey) || strings.Contains(text, filepath.Base(filepath.Dir(w.Home))) {
				w.t.Fatalf("%s/%s holds the key, or a path of this machine", dir, name)
			}
			published[dir+"/"+name] = text
		}
	}
	w.Write(published)
	if *update {
		kit.Write(w.t, kit.Repository(), published)
	}

	for _, target := range targets {
		adapter, surface, _ := strings.Cut(target, "/")
		for _, f := range w.Findings(finding.ExitHolds, "verify", "--strict", adapter) {
			isFault := f.Severity != finding.Note || f.Rule == finding.BindingUnobserved
			if f.Adapter == adapter && f.Surface == surface && isFault {
				w.t.Errorf("%s: %s", f.Rule, f.Error())
			}
		}
	}
}
