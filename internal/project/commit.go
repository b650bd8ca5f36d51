package project

import (
	"bytes"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"evidence/internal/finding"
)

// commitFiles is the project's folder in one commit of its git repository.
type commitFiles struct {
	revision string // as the user typed it
	git      func(args ...string) ([]byte, error)
	entries  map[string]treeEntry // by path from the project's folder
}

type treeEntry struct {
	id     string
	isLink bool
}

const symlinkMode = "120000"

func listCommit(git func(args ...string) ([]byte, error), revision, commit string) (*commitFiles, error) {
	listing, err := git("ls-tree", "-r", "-z", commit)
	if err != nil {
		return nil, finding.New(finding.CheckIncomplete, "could not list the files at %s: %v", revision, err)
	}
	files := &commitFiles{revision: revision, git: git, entries: map[string]treeEntry{}}
	for line := range strings.SplitSeq(string(listing), "\x00") {
		// A line is MODE TYPE ID, a tab, and the path.
		about, name, _ := strings.Cut(line, "\t")
		if fields := strings.Fields(about); len(fields) == 3 && fields[1] == "blob" {
			files.entries[name] = treeEntry{id: fields[2], isLink: fields[0] == symlinkMode}
		}
	}
	return files, nil
}

// maxLinks ends a circle of links.
const maxLinks = 8

// resolve follows the links on a path, as a checkout would. A path that leaves the project leads to no entry.
func (c *commitFiles) resolve(name string, linksLeft int) string {
	steps := strings.Split(path.Clean(name), "/")
	for i := range steps {
		link := path.Join(steps[:i+1]...)
		if !c.entries[link].isLink {
			continue
		}
		target, err := c.git("cat-file", "blob", c.entries[link].id)
		if err != nil || linksLeft == 0 || path.IsAbs(string(target)) {
			return ".."
		}
		return c.resolve(path.Join(path.Dir(link), string(target), path.Join(steps[i+1:]...)), linksLeft-1)
	}
	return path.Clean(name)
}

func (c *commitFiles) entry(name string) (treeEntry, bool) {
	entry, exists := c.entries[c.resolve(name, maxLinks)]
	return entry, exists
}

// Read returns one of the project's files. If there was none, the error is fs.ErrNotExist.
func (c *commitFiles) Read(name string) ([]byte, error) {
	entry, exists := c.entry(name)
	if !exists {
		return nil, fs.ErrNotExist
	}
	data, err := c.git("cat-file", "blob", entry.id)
	if err != nil {
		return nil, finding.New(finding.CheckIncomplete, "could not read %s at %s: %v", name, c.revision, err)
	}
	return data, nil
}

// Open is [commitFiles.Read] as a stream.
func (c *commitFiles) Open(name string) (io.ReadCloser, error) {
	data, err := c.Read(name)
	return io.NopCloser(bytes.NewReader(data)), err
}

// List names the files below a folder, sorted. A file stands for itself.
func (c *commitFiles) List(dir string) ([]string, error) {
	top := c.resolve(dir, maxLinks)
	var names []string
	for name := range c.entries {
		below, isBelow := strings.CutPrefix(name, top+"/")
		switch {
		case name == top:
			names = append(names, dir)
		case isBelow || top == ".":
			names = append(names, path.Join(dir, below))
		}
	}
	slices.Sort(names)
	return names, nil
}

// FilesIn names the files that lie directly in a folder, sorted.
func (c *commitFiles) FilesIn(dir string) ([]string, error) {
	names, err := c.List(dir)
	return slices.DeleteFunc(names, func(name string) bool { return path.Dir(name) != path.Clean(dir) }), err
}
