package workspace

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"path"
	"path/filepath"

	"evidence/internal/finding"
	"evidence/internal/ledger"
)

const mebibyte = 1 << 20

// Read returns a file. If there is none, the error is fs.ErrNotExist.
func (w *Workspace) Read(name string) ([]byte, error) { return w.locate(name).read() }

// ReadLedger is Read for the ledger, wherever that is.
func (w *Workspace) ReadLedger() ([]byte, error) { return w.ledger.read() }

// ReadFile is Read for a file that is found outside the project. Its name is what messages call it.
func ReadFile(absolute, name string) ([]byte, error) {
	if resolved, err := filepath.EvalSymlinks(absolute); err == nil {
		absolute = resolved
	}
	root, err := openFolder(filepath.Dir(absolute))
	if err != nil {
		return nil, unreadable(name, err)
	}
	defer func() { _ = root.Close() }()
	return location{root: root, path: filepath.Base(absolute), name: name}.read()
}

// ReadAll reads a stream that has no size to ask for, up to the limit of a file.
func ReadAll(stream io.Reader, name string) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(stream, ledger.MaxFileSize+1))
	if err != nil {
		return nil, unreadable(name, err)
	}
	if len(data) > ledger.MaxFileSize {
		return nil, tooLarge(name)
	}
	return data, nil
}

// read looks at a file's size first, since a huge one would fill the memory.
func (l location) read() ([]byte, error) {
	info, err := l.statPlainFile()
	if err != nil {
		return nil, err
	}
	if info.Size() > ledger.MaxFileSize {
		return nil, tooLarge(l.name)
	}

	data, err := l.root.ReadFile(l.path)
	if err != nil {
		return nil, unreadable(l.name, err)
	}
	return data, nil
}

// statPlainFile comes before every open, since a pipe would block and a device might never end.
func (l location) statPlainFile() (fs.FileInfo, error) {
	info, err := l.root.Stat(l.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, cmp.Or(l.refuseDeadLinks(), fs.ErrNotExist)
	case err != nil:
		return nil, unreadable(l.name, err)
	case !info.Mode().IsRegular():
		notPlain := finding.New(finding.InputInvalid, "it cannot be read: it is not a plain file")
		return nil, notPlain.In(finding.Place{File: l.name}).Fix("put a file in its place, or remove it")
	}
	return info, nil
}

// refuseDeadLinks reports a link on the path that leads nowhere. Whoever made
// it meant something to be there, so it must not pass for an absent file.
func (l location) refuseDeadLinks() error {
	for name := l.path; name != "."; name = path.Dir(name) {
		if _, err := l.root.Stat(name); err == nil {
			break
		}
		if _, err := l.root.Lstat(name); err != nil {
			continue
		}
		if name == l.path {
			name = l.name
		}
		return finding.New(finding.InputInvalid, "it is a link that leads nowhere").
			In(finding.Place{File: name}).Fix("restore what it led to, or remove it")
	}
	return nil
}

// Open opens a file that may be too large to read whole.
func (w *Workspace) Open(name string) (io.ReadCloser, error) {
	_, err := w.locate(name).statPlainFile()
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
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

// FilesIn names the files that lie directly in a folder, sorted. If there is no such folder,
// the error is fs.ErrNotExist.
func (w *Workspace) FilesIn(dir string) ([]string, error) {
	if info, err := w.root.Stat(dir); err != nil || !info.IsDir() {
		return nil, fs.ErrNotExist
	}
	entries, err := fs.ReadDir(w.root.FS(), dir)
	if err != nil {
		return nil, unreadable(dir, err)
	}
	var names []string
	for _, entry := range entries {
		if !entry.IsDir() {
			names = append(names, path.Join(dir, entry.Name()))
		}
	}
	return names, nil
}

// list names the files below a folder whose base names keep accepts.
func (w *Workspace) list(dir string, keep func(base string) bool) ([]string, error) {
	var names []string
	err := fs.WalkDir(w.root.FS(), dir, func(name string, entry fs.DirEntry, err error) error {
		if errors.Is(err, fs.ErrNotExist) {
			return w.locate(name).refuseDeadLinks()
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

func tooLarge(name string) error {
	return finding.New(finding.InputInvalid, "it is past the limit of %d MiB", ledger.MaxFileSize/mebibyte).
		In(finding.Place{File: name})
}
