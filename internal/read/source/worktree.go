package source

import (
	"errors"
	"io/fs"
	"path"

	"evidence/internal/finding"
)

// Folder is the user's project. Nothing outside it can be reached through it.
type Folder interface {
	// Read returns a file. If there is none, the error is fs.ErrNotExist.
	Read(name string) ([]byte, error)
	// FilesIn names the files that lie directly in a folder, sorted. Each name is a path from the top.
	FilesIn(dir string) ([]string, error)
}

// NewWorkTree lets readers take the user's own files as they take a pin's. It has no
// name, so its places are in the user's files. A file is read when it is first asked for,
// through [Pin.Lookup] or [Pin.In]. [Pin.Files] has only those that have been.
func NewWorkTree(folder Folder) *Pin {
	pin := NewPin("", nil)
	pin.tree = &workTree{folder: folder, absent: map[string]bool{}, listed: map[string][]*File{}}
	return pin
}

// workTree is what a pin needs to read its files from the user's project.
type workTree struct {
	folder Folder
	absent map[string]bool
	listed map[string][]*File // by folder and ending
	faults finding.List
}

// IsWorkTree reports whether the files are the user's own, and not upstream's.
func (p *Pin) IsWorkTree() bool { return p.tree != nil }

// Lookup returns the file at a clean path, or nil if there is none.
func (p *Pin) Lookup(name string) *File {
	if p.Files[name] != nil || p.tree == nil {
		return p.Files[name]
	}
	if p.tree.absent[name] || !fs.ValidPath(name) {
		return nil
	}

	data, err := p.tree.folder.Read(name)
	if err != nil {
		p.tree.absent[name] = true
		p.tree.note(err)
		return nil
	}
	p.Files[name] = &File{Pin: p, Path: name, Data: data}
	return p.Files[name]
}

// ReadFaults lists the files of a work tree that a reader has asked for, and that are there but cannot be read.
func (p *Pin) ReadFaults() finding.List { return p.tree.faults }

func (t *workTree) note(err error) {
	if !errors.Is(err, fs.ErrNotExist) {
		t.faults = append(t.faults, finding.Of(err, finding.InputInvalid)...)
	}
}

// readFolder is [Pin.In] for a work tree.
func (p *Pin) readFolder(dir, ending string) []*File {
	key := path.Join(dir, "*"+ending)
	if files, ok := p.tree.listed[key]; ok || !fs.ValidPath(dir) {
		return files
	}
	names, err := p.tree.folder.FilesIn(dir)
	p.tree.note(err)

	var files []*File
	for _, name := range names {
		if path.Ext(name) != ending {
			continue
		}
		if file := p.Lookup(name); file != nil {
			files = append(files, file)
		}
	}
	p.tree.listed[key] = files
	return files
}
