package workspace

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
)

// Create opens a new file, for what is written as it comes and is worth keeping even in part.
// It never replaces one: if the name is taken, the error is fs.ErrExist.
func (w *Workspace) Create(name string) (io.WriteCloser, error) {
	if err := w.locate(path.Dir(name)).refuseLinks(); err != nil {
		return nil, unwritable(name, err)
	}
	if err := w.root.MkdirAll(path.Dir(name), folderMode); err != nil {
		return nil, unwritable(name, err)
	}
	file, err := w.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, fileMode)
	switch {
	case errors.Is(err, fs.ErrExist):
		return nil, fs.ErrExist
	case err != nil:
		return nil, unwritable(name, err)
	}
	return file, nil
}

// Discard removes a file that [Workspace.Create] has made.
func (w *Workspace) Discard(name string) error { return w.root.Remove(name) }
