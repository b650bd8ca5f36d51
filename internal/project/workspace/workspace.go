// Package workspace is the user's folder: finding it, reading it, and writing
// it safely. No path in it, and no symlink, leads outside it.
package workspace

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"evidence/internal/finding"
	"evidence/internal/ledger"
)

// The project's layout.
const (
	LedgerFile    = "research/evidence.json"
	AdaptersDir   = "research/adapters"
	CanonicalFile = "research/canonical.json"
	CapturesDir   = "research/captures"
	ContractsDir  = "research/contracts"
	MapsDir       = "generated"
	MapSuffix     = ".map.json"
)

// Workspace is one project. Its paths are relative to Dir, with forward slashes.
type Workspace struct {
	Dir    string
	Ledger string // the ledger's path, for messages

	root   *os.Root
	ledger place
}

// place is a file below a root.
type place struct {
	root *os.Root
	path string
}

// Find opens the project in dir or, with search, the nearest one above it. A
// ledgerFile replaces the usual ledger; one in a research folder brings its project with it.
func Find(dir, ledgerFile string, search bool) (*Workspace, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if ledgerFile != "" && !filepath.IsAbs(ledgerFile) {
		ledgerFile = filepath.Join(dir, ledgerFile)
	}
	if folder := filepath.Dir(ledgerFile); search && filepath.Base(folder) == path.Dir(LedgerFile) {
		dir = filepath.Dir(folder)
	} else if search {
		dir = nearest(dir, LedgerFile)
	}
	w := &Workspace{Dir: dir, Ledger: LedgerFile}
	if w.root, err = os.OpenRoot(dir); err != nil {
		return nil, unreadable(dir, err)
	}
	w.ledger = place{w.root, LedgerFile}
	if ledgerFile != "" {
		w.Ledger = w.Name(ledgerFile)
		if w.ledger.path = w.Ledger; filepath.IsAbs(w.Ledger) {
			w.ledger.path = filepath.Base(ledgerFile)
			if w.ledger.root, err = os.OpenRoot(filepath.Dir(ledgerFile)); err != nil {
				return nil, unreadable(ledgerFile, err)
			}
		}
	}
	return w, nil
}

// nearest is the first folder upward that holds a path, or else start.
func nearest(start, holds string) string {
	for dir := start; ; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, holds)); err == nil {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return start
		}
	}
}

// Name is how messages name an absolute path: relative to the project if it is inside.
func (w *Workspace) Name(absolute string) string {
	if rel, err := filepath.Rel(w.Dir, absolute); err == nil && filepath.IsLocal(rel) {
		return filepath.ToSlash(rel)
	}
	return absolute
}

// Close releases the folder.
func (w *Workspace) Close() {
	_ = w.ledger.root.Close()
	_ = w.root.Close()
}

// cause is an error without the operation and the absolute path around it.
func cause(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return cause(e.Err)
	}
	if e, ok := errors.AsType[*os.LinkError](err); ok {
		return e.Err
	}
	return err
}

func unreadable(name string, err error) error {
	return finding.New(finding.InputInvalid, "it cannot be read: %v", cause(err)).In(finding.Place{File: name})
}

// Read returns a file. If there is none, the error is fs.ErrNotExist.
func (w *Workspace) Read(name string) ([]byte, error) { return place{w.root, name}.read(name) }

// ReadLedger is Read for the ledger, wherever that is.
func (w *Workspace) ReadLedger() ([]byte, error) { return w.ledger.read(w.Ledger) }

func (p place) read(name string) ([]byte, error) {
	info, err := p.root.Stat(p.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fs.ErrNotExist
	case err != nil:
		return nil, unreadable(name, err)
	case !info.Mode().IsRegular():
		return nil, unreadable(name, errors.New("it is not a plain file"))
	case info.Size() > ledger.MaxFileSize:
		return nil, finding.New(finding.InputInvalid, "it is past the limit of %d MiB", ledger.MaxFileSize>>20).In(finding.Place{File: name})
	}
	data, err := p.root.ReadFile(p.path)
	if err != nil {
		return nil, unreadable(name, err)
	}
	return data, nil
}

// List names the files below a folder, sorted, less what file managers and
// interrupted writes leave. A folder that is not there is empty.
func (w *Workspace) List(dir string) ([]string, error) {
	return w.list(dir, func(base string) bool {
		return !strings.HasPrefix(base, tempPrefix) && base != ".DS_Store" && base != "Thumbs.db"
	})
}

func (w *Workspace) list(dir string, keep func(base string) bool) ([]string, error) {
	var names []string
	err := fs.WalkDir(w.root.FS(), dir, func(name string, d fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return unreadable(name, err)
		case !d.IsDir() && keep(d.Name()):
			names = append(names, name)
		}
		return nil
	})
	return names, err
}

// MapFile is where an adapter's map goes.
func MapFile(adapter string) string { return MapsDir + "/" + adapter + MapSuffix }

// YAMLName is a YAML file's name without its ending. A hidden file, such as an editor's, has none.
func YAMLName(file string) (string, bool) {
	base, ending := path.Base(file), path.Ext(file)
	isYAML := strings.EqualFold(ending, ".yaml") || strings.EqualFold(ending, ".yml")
	return strings.TrimSuffix(base, ending), isYAML && !strings.HasPrefix(base, ".")
}

// Prefix is the project's folder, relative to the top of the git repository that holds it.
func (w *Workspace) Prefix() string {
	rel, _ := filepath.Rel(nearest(w.Dir, ".git"), w.Dir) // one is above the other
	return filepath.ToSlash(rel)
}

// Open opens a file that may be too large to read whole.
func (w *Workspace) Open(name string) (io.ReadCloser, error) {
	f, err := w.root.Open(name)
	if err != nil {
		return nil, unreadable(name, err)
	}
	return f, nil
}

// Keeps reports whether an absolute path is where the record keeps one of its files.
func (w *Workspace) Keeps(absolute string) bool {
	name := w.Name(absolute)
	inFolder := strings.HasPrefix(name, path.Dir(LedgerFile)+"/") && strings.Count(name, "/") > 1
	return name == w.Ledger || name == LedgerFile || name == CanonicalFile || inFolder || strings.HasSuffix(name, MapSuffix)
}
