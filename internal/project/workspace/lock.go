package workspace

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"evidence/internal/digest"
	"evidence/internal/finding"
)

const lockRetryDelay = 20 * time.Millisecond

// Lock keeps other runs from writing the project until unlock is called. If
// another run has the lock, it calls waiting once, and then waits for its turn.
func (w *Workspace) Lock(ctx context.Context, waiting func()) (unlock func(), err error) {
	lock := w.newLock()
	locked, err := lock.TryLock()
	if !locked && err == nil {
		waiting()
		_, err = lock.TryLockContext(ctx, lockRetryDelay)
	}
	if err != nil {
		return nil, finding.New(finding.WriteFailed, "the project cannot be locked: %v", cause(err))
	}
	return func() { _ = lock.Close() }, nil
}

// newLock makes a lock on the folder itself, which leaves no file behind and dies
// with the process. Windows cannot lock a folder, so there it is on a temporary
// file that is named after the folder.
func (w *Workspace) newLock() *flock.Flock {
	if runtime.GOOS != "windows" {
		return flock.New(w.Dir, flock.SetFlag(os.O_RDONLY))
	}

	const idLength = 16
	id := digest.SHA256([]byte(strings.ToLower(w.Dir)))[:idLength] // its paths ignore case
	return flock.New(filepath.Join(os.TempDir(), "evidence-"+id+".lock"))
}
