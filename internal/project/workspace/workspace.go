// Package workspace is the user's folder: finding it, reading it, and writing
// it safely. No path in it, and no symlink, leads outside it.
//
// workspace.go finds and opens the folder, and layout.go says what goes where in
// it. read.go reads and lists files, and keeps.go tells the project's own files
// from others. Every command takes the lock (lock.go). One that changes the
// project hands all its changes at once to [Workspace.Apply] (write.go).
package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Workspace is one project. Its paths are relative to Dir, with forward slashes.
type Workspace struct {
	Dir    string
	Ledger string // the ledger's path, for messages

	root   *os.Root
	ledger location // the only file that may be outside root
}

// location is where a file is, whether or not it exists.
type location struct {
	root *os.Root
	path string // below root
	name string // what messages call it
}

// locate gives the location of one of the project's files.
func (w *Workspace) locate(name string) location {
	return location{root: w.root, path: name, name: name}
}

// Find opens the project in dir or, with search, the nearest one at or above it.
// A ledgerFile, if given, replaces the usual ledger, and is relative to dir.
func Find(dir, ledgerFile string, search bool) (*Workspace, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if ledgerFile != "" && !filepath.IsAbs(ledgerFile) {
		ledgerFile = filepath.Join(dir, ledgerFile)
	}
	if search {
		dir = searchProject(dir, ledgerFile)
	}

	root, err := openFolder(dir)
	if err != nil {
		return nil, unreadable(dir, err)
	}
	w := &Workspace{Dir: dir, root: root}

	w.ledger, err = w.locateLedger(ledgerFile)
	if err != nil {
		return nil, err
	}
	w.Ledger = w.ledger.name
	return w, nil
}

// openFolder looks before it opens, since opening a pipe would block.
func openFolder(dir string) (*os.Root, error) {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return nil, errors.New("not a directory")
	}
	return os.OpenRoot(dir)
}

// searchProject finds the project's folder. A ledger that the user named in a
// research folder brings its project with it.
func searchProject(start, ledgerFile string) string {
	ledgerDir := filepath.Dir(ledgerFile)
	if filepath.Base(ledgerDir) == ResearchDir {
		return filepath.Dir(ledgerDir)
	}
	return nearestWith(start, LedgerFile)
}

// nearestWith is the first folder from start upward that holds a path, or else start.
func nearestWith(start, wanted string) string {
	for dir := start; ; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, wanted)); err == nil {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return start
		}
	}
}

// locateLedger gives the location of the ledger at an absolute path, or of the
// usual one if none is given. One outside the project gets a root of its own.
func (w *Workspace) locateLedger(absolute string) (location, error) {
	if absolute == "" {
		return w.locate(LedgerFile), nil
	}
	name := w.Name(absolute)
	if !filepath.IsAbs(name) {
		return w.locate(name), nil
	}

	root, err := openFolder(filepath.Dir(absolute))
	if err != nil {
		return location{}, unreadable(absolute, err)
	}
	return location{root: root, path: filepath.Base(absolute), name: name}, nil
}

// Name is how messages name an absolute path: relative to the project if it is inside.
func (w *Workspace) Name(absolute string) string { return nameBelow(w.Dir, absolute) }

func nameBelow(dir, absolute string) string {
	relative, err := filepath.Rel(dir, absolute)
	if err != nil || !filepath.IsLocal(relative) {
		return absolute
	}
	return filepath.ToSlash(relative)
}

// Prefix is the project's folder, relative to the top of the git repository that holds it.
func (w *Workspace) Prefix() string {
	top := nearestWith(w.Dir, ".git")
	relative, _ := filepath.Rel(top, w.Dir) // it cannot fail, since one is within the other
	return filepath.ToSlash(relative)
}

// Close releases the folder.
func (w *Workspace) Close() {
	_ = w.ledger.root.Close()
	_ = w.root.Close()
}

// cause is an error without the operation and the absolute path around it.
func cause(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return cause(pathError.Err)
	}
	if linkError, ok := errors.AsType[*os.LinkError](err); ok {
		return linkError.Err
	}
	return err
}
