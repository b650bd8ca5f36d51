package workspace

import (
	"errors"
	"io"
	"io/fs"

	"evidence/internal/finding"
	"evidence/internal/ledger"
)

const mebibyte = 1 << 20

// Read returns a file. If there is none, the error is fs.ErrNotExist.
func (w *Workspace) Read(name string) ([]byte, error) { return w.locate(name).read() }

// ReadLedger is Read for the ledger, wherever that is.
func (w *Workspace) ReadLedger() ([]byte, error) { return w.ledger.read() }

// read looks at a file before it opens it, since a pipe would block and a huge file would fill the memory.
func (l location) read() ([]byte, error) {
	info, err := l.root.Stat(l.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fs.ErrNotExist
	case err != nil:
		return nil, unreadable(l.name, err)
	case !info.Mode().IsRegular():
		return nil, unreadable(l.name, errors.New("it is not a plain file"))
	case info.Size() > ledger.MaxFileSize:
		tooLarge := finding.New(finding.InputInvalid, "it is past the limit of %d MiB", ledger.MaxFileSize/mebibyte)
		return nil, tooLarge.In(finding.Place{File: l.name})
	}

	data, err := l.root.ReadFile(l.path)
	if err != nil {
		return nil, unreadable(l.name, err)
	}
	return data, nil
}

// Open opens a file that may be too large to read whole.
func (w *Workspace) Open(name string) (io.ReadCloser, error) {
	file, err := w.root.Open(name)
	if err != nil {
		return nil, unreadable(name, err)
	}
	return file, nil
}

// List names the files below a folder, sorted. It leaves out what file managers
// and interrupted writes leave behind. A folder that is not there is empty.
func (w *Workspace) List(dir string) ([]string, error) {
	return w.list(dir, func(base string) bool {
		return !isTemporary(base) && base != ".DS_Store" && base != "Thumbs.db"
	})
}

// list names the files below a folder whose base names keep accepts.
func (w *Workspace) list(dir string, keep func(base string) bool) ([]string, error) {
	var names []string
	err := fs.WalkDir(w.root.FS(), dir, func(name string, entry fs.DirEntry, err error) error {
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		if err != nil {
			return unreadable(name, err)
		}
		if !entry.IsDir() && keep(entry.Name()) {
			names = append(names, name)
		}
		return nil
	})
	return names, err
}

func unreadable(name string, err error) error {
	return finding.New(finding.InputInvalid, "it cannot be read: %v", cause(err)).In(finding.Place{File: name})
}
