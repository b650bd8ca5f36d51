package workspace

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"evidence/internal/digest"
	"evidence/internal/finding"
)

const tempPrefix = ".evidence-tmp-"

// Lock keeps other runs from writing the project until unlock is called. It
// locks the folder itself, so that it leaves no file and dies with the process.
func (w *Workspace) Lock(ctx context.Context, waiting func()) (unlock func(), err error) {
	lock := flock.New(w.Dir, flock.SetFlag(os.O_RDONLY))
	if runtime.GOOS == "windows" { // which cannot lock a folder
		lock = flock.New(filepath.Join(os.TempDir(), "evidence-"+digest.SHA256([]byte(strings.ToLower(w.Dir)))[:16]+".lock"))
	}
	locked, err := lock.TryLock()
	if !locked && err == nil {
		waiting()
		_, err = lock.TryLockContext(ctx, 20*time.Millisecond)
	}
	if err != nil {
		return nil, finding.New(finding.WriteFailed, "the project cannot be locked: %v", cause(err))
	}
	return func() { _ = lock.Close() }, nil
}

// Changes is a set of writes.
type Changes struct {
	Write  map[string][]byte
	Remove []string
	Ledger []byte // nil leaves it alone
}

// Apply makes the changes under the lock, and names the files that differed.
//
// It writes every new file beside its target before it replaces any, so a full
// disk changes nothing. The ledger is replaced last: until then, running the
// same command again does the whole job.
func (w *Workspace) Apply(c Changes) (changed []string, err error) {
	type staged struct {
		place
		name, temp string
	}
	var pending []staged
	defer func() {
		for _, s := range pending {
			_ = s.root.Remove(s.temp) // gone already if it was renamed
		}
	}()
	w.sweep()
	stage := func(p place, name string, data []byte) error {
		if err := p.refuseLinks(); err != nil {
			return failed(name, err)
		}
		if old, err := p.read(name); err == nil && bytes.Equal(old, data) {
			return nil
		}
		s := staged{p, name, path.Join(p.existingDir(), tempPrefix+rand.Text())}
		pending = append(pending, s)
		return failed(name, p.writeTemp(s.temp, data))
	}
	for _, name := range slices.Sorted(maps.Keys(c.Write)) {
		if err := stage(place{w.root, name}, name, c.Write[name]); err != nil {
			return nil, err
		}
	}
	if c.Ledger != nil {
		if err := stage(w.ledger, w.Ledger, c.Ledger); err != nil {
			return nil, err
		}
	}
	for _, name := range c.Remove {
		err := place{w.root, path.Dir(name)}.refuseLinks()
		if err == nil {
			err = w.root.Remove(name)
		}
		if err != nil {
			return changed, failed(name, err)
		}
		changed = append(changed, name)
		prune(w.root, name)
	}
	for _, s := range pending {
		err := s.root.MkdirAll(path.Dir(s.path), 0o777)
		if err == nil {
			err = s.root.Rename(s.temp, s.path)
		}
		if err != nil {
			return changed, failed(s.name, err)
		}
		changed = append(changed, s.name)
	}
	return changed, nil
}

func failed(name string, err error) error {
	if err == nil {
		return nil
	}
	return finding.New(finding.WriteFailed, "it cannot be written: %v", cause(err)).In(finding.Place{File: name}).Fix("mend that, and run the same command again")
}

// refuseLinks stops a write that goes through a symlink. One that stays inside
// the project could still lead into .git.
func (p place) refuseLinks() error {
	for name := p.path; name != "."; name = path.Dir(name) {
		if info, err := p.root.Lstat(name); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return errors.New(name + " is a symlink")
		}
	}
	return nil
}

// existingDir is the deepest folder on the path that exists. Staging there
// makes no folder, so an interrupted run leaves none.
func (p place) existingDir() string {
	for dir := path.Dir(p.path); ; dir = path.Dir(dir) {
		if info, err := p.root.Stat(dir); dir == "." || err == nil && info.IsDir() {
			return dir
		}
	}
}

func (p place) writeTemp(temp string, data []byte) error {
	f, err := p.root.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if old, err := p.root.Stat(p.path); err == nil && old.Mode().IsRegular() {
		_ = f.Chmod(old.Mode().Perm()) // not every file system has modes
	}
	if _, err = f.Write(data); err == nil {
		err = f.Sync()
	}
	return errors.Join(err, f.Close())
}

// prune removes the empty folders above a file, below the top two levels.
func prune(root *os.Root, name string) {
	for dir := path.Dir(name); strings.Count(dir, "/") > 1 && root.Remove(dir) == nil; {
		dir = path.Dir(dir)
	}
}

// sweep removes what a killed run left. It is only tidiness, so it reports nothing.
func (w *Workspace) sweep() {
	left, _ := fs.Glob(w.root.FS(), tempPrefix+"*")
	for _, dir := range []string{path.Dir(LedgerFile), MapsDir} {
		names, _ := w.list(dir, func(base string) bool { return strings.HasPrefix(base, tempPrefix) })
		left = append(left, names...)
	}
	for _, name := range left {
		_ = w.root.Remove(name)
	}
}

// WriteFile replaces a file that the user named, wherever it is, in one step.
func WriteFile(name string, data []byte) error {
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() { // such as /dev/stdout
		return failed(name, os.WriteFile(name, data, 0o666))
	}
	root, err := os.OpenRoot(filepath.Dir(name))
	if err != nil {
		return failed(name, err)
	}
	defer func() { _ = root.Close() }()
	p, temp := place{root, filepath.Base(name)}, tempPrefix+rand.Text()
	if err = p.writeTemp(temp, data); err == nil {
		err = root.Rename(temp, p.path)
	}
	_ = root.Remove(temp) // gone already if it was renamed
	return failed(name, err)
}
