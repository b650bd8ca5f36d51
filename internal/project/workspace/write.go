package workspace

import (
	"bytes"
	"crypto/rand"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"evidence/internal/finding"
)

// The modes of new files and folders, before the user's umask.
const (
	fileMode   = 0o666
	folderMode = 0o777
)

const temporaryPrefix = ".evidence-tmp-"

func temporaryName() string { return temporaryPrefix + rand.Text() }

func isTemporary(base string) bool { return strings.HasPrefix(base, temporaryPrefix) }

// Changes is all that one command does to the project's files.
type Changes struct {
	Write  map[string][]byte
	Remove []string
	Ledger []byte // nil leaves it alone
}

// Apply makes the changes, and names the files that it changed. The caller holds
// the lock. It goes in three steps, so that a failure does as little harm as it can:
//
//  1. It writes each new content to a temporary file. A full disk changes nothing.
//  2. It removes files.
//  3. It renames each temporary file over its target. The ledger goes last: until
//     then, running the same command again does the whole job.
func (w *Workspace) Apply(changes Changes) (changed []string, err error) {
	w.removeLeftovers()

	var staged staging
	defer staged.discard()
	for _, name := range slices.Sorted(maps.Keys(changes.Write)) {
		if err := staged.add(w.locate(name), changes.Write[name]); err != nil {
			return nil, unwritable(name, err)
		}
	}
	if changes.Ledger != nil {
		if err := staged.add(w.ledger, changes.Ledger); err != nil {
			return nil, unwritable(w.Ledger, err)
		}
	}

	for _, name := range changes.Remove {
		if err := w.remove(name); err != nil {
			return changed, unwritable(name, err)
		}
		changed = append(changed, name)
	}

	for _, file := range staged.files {
		if err := file.commit(); err != nil {
			return changed, unwritable(file.target.name, err)
		}
		changed = append(changed, file.target.name)
	}
	return changed, nil
}

// staging is the files that have been written, but not yet put in place.
type staging struct {
	files []stagedFile
}

type stagedFile struct {
	target    location
	temporary string // below the target's root
}

// add writes a target's new content to a temporary file, unless the target has it already.
func (s *staging) add(target location, data []byte) error {
	if err := target.refuseLinks(); err != nil {
		return err
	}
	if old, err := target.read(); err == nil && bytes.Equal(old, data) {
		return nil
	}

	file := stagedFile{target: target, temporary: path.Join(target.existingDir(), temporaryName())}
	s.files = append(s.files, file) // first, so that a half-written file is discarded too
	return file.write(data)
}

func (s *staging) discard() {
	for _, file := range s.files {
		file.discard()
	}
}

// write makes the temporary file, with the mode of the file that it will replace.
func (s stagedFile) write(data []byte) error {
	root := s.target.root
	file, err := root.OpenFile(s.temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, fileMode)
	if err != nil {
		return err
	}
	if old, err := root.Stat(s.target.path); err == nil && old.Mode().IsRegular() {
		_ = file.Chmod(old.Mode().Perm()) // not every file system has modes
	}

	_, err = file.Write(data)
	if err == nil {
		err = file.Sync()
	}
	return errors.Join(err, file.Close())
}

// commit puts the temporary file in its target's place.
func (s stagedFile) commit() error {
	root := s.target.root
	if err := root.MkdirAll(path.Dir(s.target.path), folderMode); err != nil {
		return err
	}
	return root.Rename(s.temporary, s.target.path)
}

// discard removes the temporary file. After commit there is none, and it does nothing.
func (s stagedFile) discard() { _ = s.target.root.Remove(s.temporary) }

// refuseLinks stops a write that goes through a symlink. One that stays inside
// the project could still lead into .git.
func (l location) refuseLinks() error {
	for name := l.path; name != "."; name = path.Dir(name) {
		info, err := l.root.Lstat(name)
		if err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return errors.New(name + " is a symlink")
		}
	}
	return nil
}

// existingDir is the deepest folder on the path that exists. Staging there
// makes no folder, so an interrupted run leaves none.
func (l location) existingDir() string {
	for dir := path.Dir(l.path); dir != "."; dir = path.Dir(dir) {
		info, err := l.root.Stat(dir)
		if err == nil && info.IsDir() {
			return dir
		}
	}
	return "."
}

// remove deletes a file, and the folders that this leaves empty. Those of the top
// two levels, such as research/sources, stay.
func (w *Workspace) remove(name string) error {
	// The file itself may be a symlink, since removing one does not follow it.
	if err := w.locate(path.Dir(name)).refuseLinks(); err != nil {
		return err
	}
	if err := w.root.Remove(name); err != nil {
		return err
	}

	for dir := path.Dir(name); strings.Count(dir, "/") > 1; dir = path.Dir(dir) {
		if err := w.root.Remove(dir); err != nil {
			break // it still holds something
		}
	}
	return nil
}

// removeLeftovers removes the temporary files of a run that was killed. It is
// only tidiness, so it reports nothing.
func (w *Workspace) removeLeftovers() {
	leftovers, _ := fs.Glob(w.root.FS(), temporaryPrefix+"*")
	for _, dir := range []string{ResearchDir, MapsDir} {
		names, _ := w.list(dir, isTemporary)
		leftovers = append(leftovers, names...)
	}
	for _, name := range leftovers {
		_ = w.root.Remove(name)
	}
}

// WriteFile replaces a file that the user named, wherever it is, in one step.
func WriteFile(name string, data []byte) error {
	if err := replaceFile(name, data); err != nil {
		return unwritable(name, err)
	}
	return nil
}

func replaceFile(name string, data []byte) error {
	if isStream(name) {
		return os.WriteFile(name, data, fileMode)
	}

	root, err := openFolder(filepath.Dir(name))
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()

	target := location{root: root, path: filepath.Base(name), name: name}
	file := stagedFile{target: target, temporary: temporaryName()}
	defer file.discard()
	if err := file.write(data); err != nil {
		return err
	}
	return root.Rename(file.temporary, target.path)
}

// isStream reports whether a file must be written to, and not replaced.
// /dev/stdout is such a file even when the shell has led it to a plain one.
func isStream(name string) bool {
	info, err := os.Stat(name)
	if err != nil {
		return false
	}
	isDescriptor := slices.Contains([]string{"/dev", "/dev/fd", "/proc/self/fd"}, filepath.Dir(name))
	return isDescriptor || !info.Mode().IsRegular()
}

func unwritable(name string, err error) error {
	return finding.New(finding.WriteFailed, "it cannot be written: %v", cause(err)).
		In(finding.Place{File: name}).
		Fix("mend that, and run the same command again")
}
