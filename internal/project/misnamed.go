package project

import (
	"errors"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/project/workspace"
)

// yamlFolder is a folder of which only the files called NAME.yaml are read. Its
// other files may be notes, which are welcome, or slips, which must not go unseen:
//
//	new.yaml.txt, new.yalm   a slip, by its name
//	new.json, new            a slip if it has a key that such files have
//	README.md, .new.yaml     left alone
//	old.yaml~, old.yaml.bak  left alone while old.yaml is there
type yamlFolder struct {
	holds string   // what each file is, for messages
	keys  []string // at the top of such a file
	files []string
	read  func(file string) ([]byte, error)
}

var (
	nearlyYAML   = regexp.MustCompile(`(?i)\.(ya?ml|yalm|ymal|ylm|yam)\b`)
	backupEnding = regexp.MustCompile(`(~|\.bak|\.orig|\.rej)$`)
)

// misnamed reports the slips.
func (f yamlFolder) misnamed() finding.List {
	var findings finding.List
	for _, file := range f.files {
		if f.isReadOrLeftAlone(file) || !f.looksMeant(file) {
			continue
		}
		name := meantName(file)
		findings = append(findings,
			finding.New(finding.FileIgnored, "it looks like a %s, and only NAME.yaml is read as one", f.holds).
				In(finding.Place{File: file}).
				Fix("rename it to %s.yaml, or move it out of this folder", name))
	}
	return findings
}

// meantName is "new" for new.yaml.txt, new.json and new.
func meantName(file string) string {
	base := path.Base(file)
	if ending := nearlyYAML.FindStringIndex(base); ending != nil {
		return base[:ending[0]]
	}
	return strings.TrimSuffix(base, path.Ext(base))
}

func (f yamlFolder) isReadOrLeftAlone(file string) bool {
	if _, isYAML := workspace.YAMLName(file); isYAML || isAside(file) {
		return true
	}
	original := backupEnding.ReplaceAllString(file, "")
	if base := path.Base(file); strings.HasPrefix(base, "#") { // as Emacs saves unsaved work
		original = path.Join(path.Dir(file), strings.Trim(base, "#"))
	}
	return original != file && slices.Contains(f.files, original)
}

// isAside holds for hidden files and Markdown notes, which any of the project's folders may have.
func isAside(file string) bool {
	return strings.HasPrefix(path.Base(file), ".") || strings.EqualFold(path.Ext(file), ".md")
}

func (f yamlFolder) looksMeant(file string) bool {
	if nearlyYAML.MatchString(path.Base(file)) {
		return true
	}
	data, err := f.read(file)
	if err != nil {
		return true // nothing shows that it is only a note
	}
	text, _ := doc.Text(data) // what is not text has no keys
	top, _ := doc.Parse("", text)
	return slices.ContainsFunc(f.keys, func(key string) bool {
		// The second test finds the key in a file that has a syntax error too.
		return top.Get(key) != nil || strings.Contains("\n"+string(text), "\n"+key+":")
	})
}

// named keeps the findings about files that were meant to have one of the names. No names means all.
func named(misnamed finding.List, names []string) finding.List {
	return slices.DeleteFunc(slices.Clone(misnamed), func(f finding.Finding) bool {
		return len(names) > 0 && !slices.Contains(names, meantName(f.At.File))
	})
}

// MisnamedFiles reports each file that looks like a definition or the canonical
// contract, and is not read as one. Given names, it leaves out the definitions of other adapters.
func (p *Project) MisnamedFiles(names ...string) finding.List {
	files, _ := p.Folder.List(workspace.AdaptersDir) // Open has listed them without fault
	folder := yamlFolder{holds: "definition", keys: []string{"surfaces", "pin"}, files: files, read: p.Folder.Read}
	return slices.Concat(named(folder.misnamed(), names), p.misnamedContract())
}

// misnamedContract finds a canonical contract in whose place the built-in one is used.
func (p *Project) misnamedContract() finding.List {
	if p.hasFile(workspace.CanonicalFile) {
		return nil
	}
	var findings finding.List
	for _, base := range []string{"canonical.yaml", "canonical.yml", "canonical.json.txt", "Canonical.json"} {
		file := path.Join(workspace.ResearchDir, base)
		if p.hasFile(file) {
			findings = append(findings,
				finding.New(finding.FileIgnored, "it looks like a canonical contract, and the built-in one is used").
					In(finding.Place{File: file}).
					Fix("save it as JSON in %s, or give it another name", workspace.CanonicalFile))
		}
	}
	return findings
}

func (p *Project) hasFile(name string) bool {
	_, err := p.Folder.Read(name)
	return !errors.Is(err, fs.ErrNotExist)
}
